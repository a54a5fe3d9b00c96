"""`import rollwright` gives what the API gives."""

import asyncio
import copy
import doctest
import json
import pickle
import subprocess
import sys
from contextlib import closing
from html.parser import HTMLParser
from types import MappingProxyType

import httpx
import pytest
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

import rollwright
from rollwright import plain
from rollwright.library import characters
from rollwright.server.settings import SettingError
from rollwright.shapes import Value, public_fields
from tests.support.server import ROOT, score_inputs

GIST, SRD = rollwright.game("gist"), rollwright.game("srd-5.2")
BOUGHT = {"shape": 7, "agility": 7, "mind": 7, "soul": 7}
OPTIONS = {"optionflags": doctest.ELLIPSIS, "extraglobs": {"rollwright": rollwright}}


def test_the_examples_run():
    results = [doctest.testmod(module, **OPTIONS) for module in (rollwright, characters)]
    results.append(
        doctest.testfile(str(ROOT / "docs/library.md"), False, encoding="utf-8", **OPTIONS)
    )
    assert all(result.attempted and not result.failed for result in results)


def test_it_imports_no_server_store_or_event_loop():
    script = "import sys, rollwright as r; r.game('gist').roll(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = {"asyncio", "sqlite3", "redis", "starlette", "graphql", "rollwright.store"}
    assert "rollwright.rules" in loaded and heavy.isdisjoint(loaded)


def test_games_are_found_by_id_name_and_path(catalog):
    assert [game.id for game in rollwright.games()] == list(catalog)
    assert [rollwright.game(key).id for key in catalog] == list(catalog)
    assert rollwright.game("GIST!").rules is GIST.rules
    lantern = rollwright.game(ROOT / "tests/fixtures/lantern.toml")
    hero = lantern.roll(seed=1)
    assert plain(lantern.replay(hero.receipt)) == plain(hero)
    assert plain(rollwright.replay(hero.receipt, packs=ROOT / "tests/fixtures")) == plain(hero)
    assert "no game lantern" in rollwright.replay(hero.receipt).departures[0]


def test_each_step_gives_what_a_session_gives(server):
    api = server.rest

    def follow(hero, steps):
        started = api.restoreSession(receipt=hero.receipt)
        for step, field, values in steps:
            before, earlier, hero = plain(hero), hero, step(hero)
            assert plain(hero) == api.edit(field, started, **values)["character"]
            assert plain(earlier) == before and earlier != hero

    levels, mind = {"Martial": 2, "Primal": 2, "Social": 2}, {"attribute": "mind"}
    skills = [{"name": name, "level": level} for name, level in levels.items()]
    name = [{"key": "name", "values": ["Wren"]}]
    follow(
        GIST.build(MappingProxyType(BOUGHT)),
        [
            (lambda c: c.write_details({"name": "Wren"}), "writeDetails", {"details": name}),
            (lambda c: c.choose_skills(levels), "chooseSkills", {"skills": skills}),
            (lambda c: c.raise_score("mind", 2), "raiseScore", {**mind, "amount": 2}),
            (lambda c: c.lower_score("mind"), "lowerScore", {**mind, "amount": 1}),
            (lambda c: c.drop_rank("mind"), "dropRank", mind),
            (lambda c: c.recover(), "recoverScores", {}),
        ],
    )
    hero = SRD.roll(seed="tavern")
    turned = dict(zip(hero.scores, reversed(hero.scores.values()), strict=True))
    wizard = [{"key": "class", "values": ["wizard"]}]
    follow(
        hero,
        [
            (lambda c: c.arrange(turned), "arrangeScores", {"scores": score_inputs(**turned)}),
            (lambda c: c.choose({"class": "wizard"}), "choose", {"choices": wizard}),
            (lambda c: c.roll_for("species"), "rollFor", {"keys": ["species"]}),
            (lambda c: c.undo(), "undoStep", {}),
            (lambda c: c.complete(), "completeCharacter", {}),
        ],
    )
    follow(rollwright.game("gaianar").roll(seed=1), [(lambda c: c.reroll(), "rerollScores", {})])


def test_the_other_calls_give_what_the_api_gives(server):
    api, game = server.rest, rollwright.game("gaianar")
    hero = game.roll(seed="tavern")
    actor, scores = {"receipt": hero.receipt}, score_inputs(**hero.scores)
    check = api.rollCheck(check="force_door", actor=actor, seed=1)
    assert plain(hero.check("force_door", seed=1)) == check
    assert plain(game.check("force_door", hero.scores, seed=1)) == check
    assert plain(hero.odds("d6 + @str")) == api.odds(formula="d6 + @str", actor=actor)
    assert plain(hero.choice_menus) == api.choiceMenus(**actor)
    assert plain(game.sheet(hero.scores)) == api.sheet(system="gaianar", scores=scores)
    assert plain(GIST.preview_build({"mind": 9})) == api.previewBuild(
        system="gist", scores=score_inputs(mind=9)
    )
    assert plain(SRD.method_odds(rolls=7)) == api.methodOdds(system="srd", setRules={"rolls": 7})
    assert plain(SRD.party(2, seed=1, min_total=70, complete=True)) == api.rollParty(
        system="srd", size=2, seed=1, setRules={"minTotal": 70}, complete=True
    )


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (lambda: GIST.lookup("mind", "9"), "score: Expected `int`"),
        (lambda: GIST.lookup(9, "mind"), "attribute: Expected `str`"),
        (lambda: GIST.roll(seed=1.5), "seed"),
        (lambda: GIST.roll(seed=1).raise_score("mind", 0.5), "amount"),
        (lambda: GIST.sheet([7, 7, 7, 7]), "scores: Expected `object`"),
        (lambda: GIST.replay(SRD.roll().receipt), "of the game srd-5.2"),
        (lambda: rollwright.roll(20), "formula"),
        (lambda: rollwright.game("gaiana r!x"), "Did you mean gaianar"),
        (lambda: rollwright.verify("transcript.json"), "No such file"),
    ],
)
def test_a_slip_is_named(call, told):
    with pytest.raises(rollwright.RollwrightError, match=told):
        call()


def test_every_value_prints_briefly():
    pending, seen = [rollwright.odds("100d6"), rollwright.roll("1000d6")], set()
    for game in rollwright.games():
        hero = game.roll(seed="tavern", complete=True)
        pending += [game.rules, hero, *hero.choice_menus, game.method_odds()]
    for value in pending:
        if isinstance(value, Value):
            assert len(repr(value)) < 400
            seen.add(type(value))
            pending += [getattr(value, field.name) for field in public_fields(type(value))]
        elif isinstance(value, list | tuple):
            pending += value[:2]
    assert len(seen) > 30
    assert repr(GIST.lookup("mind", 9)) == (
        "AttributeScore(attribute='mind', score=9, rank='Good', modifiers=[1 ModifierValue])"
    )


def test_a_notebook_shows_a_players_text_as_text():
    text = '<img src=x onerror="alert(1)"> & $1'
    hero = GIST.roll(seed=text).write_details({"name": text})
    tags, words = set(), []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), words.append
    parser.feed(hero._repr_html_())
    assert "table" in tags and "img" not in tags
    assert {f"GIST!, seed {text}", text, "Mind"} <= set(words)


def test_a_transcript_is_verified_in_any_form(server, tmp_path):
    opened = server.rest.openRoom(system="gist", seats=["North"])
    room = opened["room"]["id"]
    server.rest.rollSeat(room=room, ticket=opened["tickets"][0])
    sealed = rollwright.verify(server.rest.roomTranscript(room=room))
    assert not sealed and not sealed.faults
    server.rest.revealRoom(room=room, hostKey=opened["hostKey"])
    text = json.dumps(server.rest.roomTranscript(room=room))
    (file := tmp_path / "room.json").write_text(text)
    assert all(map(rollwright.verify, (text, text.encode(), json.loads(text), file)))
    assert not rollwright.verify(text.replace("North", "South"))
    assert not rollwright.verify(text, head="0" * 64)


@pytest.mark.parametrize("mount", ["", "/dice", "/v1"])
@pytest.mark.parametrize("has_lifespan", [True, False])
def test_the_app_runs_under_a_test_client_and_mounted(tmp_path, mount, has_lifespan):
    app = rollwright.create_app(store=f"sqlite:///{tmp_path}/store.db", cache_seconds=7)
    client = TestClient(Starlette(routes=[Mount(mount, app)]) if mount else app)
    with client if has_lifespan else closing(client):
        row = client.get(f"{mount}/v1/systems/gist/attributes/mind/9")
        assert row.json() == plain(GIST.lookup("mind", 9))
        assert row.headers["cache-control"] == "public, max-age=7"
        started = client.post(f"{mount}/v1/sessions", json={"system": "gist"}).json()
        read = client.get(f"{mount}/v1/sessions/{started['session']['id']}")
        assert read.json() == started["session"]
        party = client.post(f"{mount}/v1/parties", json={"system": "gaianar", "size": 200})
        assert len(party.json()) == 200
        assert client.get(f"{mount}/").headers["content-type"].startswith("text/html")
        assert client.get(f"{mount}/openapi.json").json()["servers"] == [{"url": mount or "/"}]
        with client.websocket_connect(f"{mount}/graphql", ["graphql-transport-ws"]) as socket:
            socket.send_json({"type": "connection_init"})
            assert socket.receive_json()["type"] == "connection_ack"
            query = '{ system(id: "gist") { name } }'
            socket.send_json({"type": "subscribe", "id": "1", "payload": {"query": query}})
            assert socket.receive_json()["payload"] == {"data": {"system": {"name": "GIST!"}}}


@pytest.mark.anyio
async def test_the_app_runs_on_redis_under_httpx(shared_redis):
    app = rollwright.create_app(store=shared_redis.url)
    inbox, outbox = asyncio.Queue(), asyncio.Queue()
    inbox.put_nowait({"type": "lifespan.startup"})
    lifespan = asyncio.create_task(app({"type": "lifespan", "state": {}}, inbox.get, outbox.put))
    transport = httpx.ASGITransport(app)
    async with httpx.AsyncClient(transport=transport, base_url="http://app") as client:
        started = (await client.post("/v1/sessions", json={"system": "gist"})).json()
        read = await client.get(f"/v1/sessions/{started['session']['id']}")
    inbox.put_nowait({"type": "lifespan.shutdown"})
    await lifespan
    assert read.json() == started["session"]


def test_a_wrong_setting_is_named():
    with pytest.raises(SettingError, match="Did you mean store"):
        rollwright.create_app(stor="sqlite:///store.db")


def test_values_and_errors_behave_as_python_users_expect():
    hero = rollwright.game("gist").roll(seed="tavern").write_details({"age": 30})
    assert (hero.details[0].values, copy.deepcopy(hero)) == (("30",), hero)
    with pytest.raises(TypeError, match="Keep its `receipt`"):
        pickle.dumps(hero)
    assert len({rollwright.roll("1d6", seed=seed) for seed in (1, 1, 2)}) == 2
    with pytest.raises(rollwright.RollwrightError, match="Did you mean") as caught:
        rollwright.game("gist").lookup("mind", 9).cell("modifer")
    assert pickle.loads(pickle.dumps(caught.value)).message == caught.value.message
    assert rollwright.verify(str(ROOT / "tests/fixtures/transcript-2.json")).status == "verified"
