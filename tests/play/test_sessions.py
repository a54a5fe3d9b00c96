import re
from datetime import UTC, datetime, timedelta
from functools import partial
from uuid import uuid4

import pytest

from rollwright.characters.detail_steps import Describe
from rollwright.characters.receipts import read_receipt, write_receipt
from rollwright.characters.score_steps import Arrange
from rollwright.rules.catalog import BUILT_IN_PACKS
from tests.support.races import race
from tests.support.redis import RedisServer, wait_until
from tests.support.server import ROOT, RefusedError, Server, refusal, score_inputs, scores_of


def test_a_session_written_on_one_replica_is_read_and_edited_on_the_other(replicas):
    first, second = replicas
    started = first.graphql.rollCharacter(system="gaianar", seed="tavern")
    session = started["session"]
    assert scores_of(session["character"]) == [9, 11, 15, 13, 10, 15, 13, 12]
    assert second.rest.session(id=session["id"]) == session
    edited = second.rest.edit("rerollScores", started)
    assert first.graphql.session(id=session["id"]) == edited
    left = datetime.fromisoformat(edited["expiresAt"]) - datetime.now(UTC)
    assert edited["expiresAt"] == datetime.fromisoformat(edited["expiresAt"]).isoformat()
    assert timedelta(days=29) < left <= timedelta(days=30)


def test_twenty_rerolls_at_once_on_two_replicas_give_one(replicas):
    started = replicas[0].rest.rollCharacter(system="gaianar", seed="tavern")
    results = race([partial(replicas[n % 2].rest.edit, "rerollScores", started) for n in range(20)])
    codes = [each.code for each in results if isinstance(each, RefusedError)]
    assert codes == ["RULE_VIOLATION"] * 19
    assert replicas[1].rest.session(id=started["session"]["id"])["version"] == 2


def test_racing_edits_are_all_kept(replicas):
    started = replicas[0].rest.rollCharacter(system="gaianar", seed="tavern")
    request = {"attribute": "str", "amount": 1}
    race([partial(replicas[n % 2].rest.edit, "raiseScore", started, **request) for n in range(12)])
    assert scores_of(replicas[0].rest.session(id=started["session"]["id"])["character"])[0] == 21


def test_a_retry_never_rolls_twice_on_any_replica(replicas):
    key = str(uuid4())
    apis = [api for replica in replicas for api in (replica.graphql, replica.rest)] * 3
    results = race([partial(api.rollCharacter, system="gaianar", requestKey=key) for api in apis])
    assert all(result == results[0] for result in results)
    apis[0].edit("rerollScores", results[0])
    assert apis[3].rollCharacter(system="gaianar", requestKey=key) == results[0]
    assert refusal(apis[1].rollCharacter, system="gist", requestKey=key).code == "CONFLICT"
    assert (
        refusal(apis[1].buildCharacter, system="gist", scores=[], requestKey=key).code == "CONFLICT"
    )


def test_a_retried_edit_returns_its_first_result(api):
    key = str(uuid4())
    started = api.rollCharacter(system="gaianar", seed=42, requestKey=key)
    assert api.rollCharacter(system="gaianar", seed="42", requestKey=key) == started
    request = {"attribute": "str", "amount": 1, "ifVersion": 1, "requestKey": str(uuid4())}
    first = api.edit("raiseScore", started, **request)
    api.edit("raiseScore", started, attribute="int", amount=1)
    assert api.edit("raiseScore", started, **request) == first
    assert refusal(api.edit, "raiseScore", started, **request | {"amount": 2}).code == "CONFLICT"
    assert refusal(api.edit, "rerollScores", started, requestKey=key).code == "CONFLICT"
    assert api.session(id=first["id"])["version"] == 3


def test_an_edit_needs_its_key_and_its_version(api):
    started, other = (api.rollCharacter(system="gaianar") for _ in "12")
    foreign = started | {"editKey": other["editKey"]}
    assert refusal(api.edit, "rerollScores", foreign).code == "FORBIDDEN"
    stale = refusal(api.edit, "rerollScores", started, ifVersion=2)
    assert (stale.code, stale.details["version"]) == ("CONFLICT", 1)
    assert refusal(api.edit, "rerollScores", started, requestKey="short").code == "INVALID_INPUT"
    assert api.edit("rerollScores", started, ifVersion=1)["version"] == 2


@pytest.mark.parametrize("session_id", ["0" * 32, "nonsense", "*", "é" * 300])
def test_an_unknown_session_is_not_found(api, session_id):
    assert refusal(api.session, id=session_id).code == "NOT_FOUND"


def test_sessions_outlast_a_restart_and_an_edit_of_their_pack(tmp_path):
    packs = tmp_path / "packs"
    packs.mkdir()
    lantern = packs / "lantern.toml"
    lantern.write_bytes((ROOT / "tests/fixtures/lantern.toml").read_bytes())
    with Server(tmp_path, "--packs", packs) as server:
        request = {"system": "gist", "seed": "tavern", "formula": "2d6", "requestKey": str(uuid4())}
        gist = server.rest.rollCharacter(**request)
        own = server.rest.rollCharacter(system="lantern", seed="tavern")
        assert scores_of(own["session"]["character"]) == [4, 3]
        server.restart()
        assert server.rest.session(id=gist["session"]["id"]) == gist["session"]

        lantern.unlink()
        text = (BUILT_IN_PACKS / "1-gist.toml").read_text(encoding="utf-8")
        text = text.replace('"agility"', '"speed"').replace('formula = "2d6"', 'formula = "1d6+1"')
        text = text.replace("max_score = 12\n", "max_score = 11\n").replace("cap = 12", "cap = 11")
        text = re.sub(r".*score = 12, points.*\n", "", text)
        (packs / "gist.toml").write_text(text, encoding="utf-8")
        server.restart()
        character = server.rest.session(id=gist["session"]["id"])["character"]
        assert scores_of(character) == [6, 5, 9, 12]
        assert [len(row["modifiers"]) for row in character["sheet"]["attributes"]] == [1, 0, 1, 1]
        assert len(character["departures"]) == 3
        assert character["notes"][0].startswith("Made with revision")
        assert server.rest.rollCharacter(**request)["editKey"] == gist["editKey"]
        scores = score_inputs(shape=12, agility=9, mind=5, soul=6)
        arranged = server.rest.edit("arrangeScores", gist, scores=scores)["character"]
        assert scores_of(arranged) == [12, 9, 5, 6]
        assert scores_of(server.rest.session(id=own["session"]["id"])["character"]) == [4, 3]


def test_an_expired_session_is_restored_from_its_receipt(tmp_path):
    with Server(tmp_path, "--ttl-seconds", 1) as server:
        session = server.rest.rollCharacter(system="gist")["session"]
        path = f"/v1/sessions/{session['id']}"
        wait_until(lambda: server.http.get(path).status_code == 404, "the session to expire")
        restored = server.rest.restoreSession(receipt=session["character"]["receipt"])
        assert restored["session"]["character"] == session["character"]


def test_without_redis_writes_fail_and_lookups_go_on(tmp_path):
    with RedisServer(tmp_path) as redis, Server(tmp_path, store=redis.url) as server:
        session = server.rest.rollCharacter(system="gist")["session"]
        redis.kill()
        for api in (server.graphql, server.rest):
            error = refusal(api.rollCharacter, system="gist")
            assert (error.code, error.details["mayHaveBeenStored"]) == ("STORE_UNAVAILABLE", False)
            assert refusal(api.session, id=session["id"]).code == "STORE_UNAVAILABLE"
            assert api.replay(receipt=session["character"]["receipt"]) == session["character"]
        ready = server.http.get("/readyz")
        assert (ready.status_code, ready.json()["store"]) == (
            200,
            {"kind": "redis", "state": "down"},
        )
        assert (
            server.http.post("/v1/sessions", json={"system": "gist"}).headers["retry-after"] == "1"
        )
        redis.start()
        wait_until(lambda: server.http.get("/readyz").json()["status"] == "ok", "recovery")
        assert server.rest.rollCharacter(system="gist")["session"]["version"] == 1


def test_a_full_character_is_refused_and_still_takes_corrections(server):
    api = server.rest
    origin, _ = read_receipt(
        api.rollCharacter(system="gist", seed="tavern")["session"]["character"]["receipt"]
    )
    steps = (Describe({"name": ("Asj",)}), *[Arrange((6, 5, 9, 12))] * 998)
    started = api.restoreSession(receipt=write_receipt(origin, steps))
    error = refusal(api.edit, "dropRank", started, attribute="mind")
    assert (error.code, "full" in error.message) == ("LIMIT_EXCEEDED", True)
    named = api.edit("writeDetails", started, details=[{"key": "name", "values": ["Ash"]}])
    assert api.replay(receipt=named["character"]["receipt"]) == named["character"]
    api.edit("undoStep", started)
    assert scores_of(api.edit("dropRank", started, attribute="mind")["character"])[2] == 8


def test_corrections_of_a_name_grow_no_receipt_and_count_as_no_steps(server):
    started = server.rest.rollCharacter(system="gist", seed="tavern")
    edit = {"session": started["session"]["id"], "editKey": started["editKey"]}
    for batch in range(11):
        names = (
            f'n{n}: writeDetails(edit: $e, details: {{key: "name", values: "Ash {batch}.{n}"}})'
            for n in range(100)
        )
        query = (
            "mutation($e: SessionEdit!) {" + " ".join(f"{name} {{version}}" for name in names) + "}"
        )
        assert "errors" not in server.query(query, e=edit)
    session = server.rest.session(id=edit["session"])
    _, steps = read_receipt(session["character"]["receipt"])
    assert (session["version"], steps) == (1101, (Describe({"name": ("Ash 10.99",)}),))
    erased = server.rest.writeDetails(**edit, details=[{"key": "name", "values": []}])
    assert erased["character"] == started["session"]["character"]
