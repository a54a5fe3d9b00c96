from functools import partial
from itertools import groupby
from math import inf

import httpx
import pytest

from rollwright.characters.methods import RollCharacterInput, rolled_origin
from rollwright.characters.receipts import write_receipt
from rollwright.characters.score_steps import Arrange
from rollwright.meter import Exhausted, meters
from tests.support.bombs import BOMBS, aliases
from tests.support.hostile import padded_options, padded_seats
from tests.support.races import race
from tests.support.redis import RedisServer
from tests.support.server import ROOT, Server, refusal


@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_is_refused_before_any_of_it_runs(server, name):
    answer = server.query(BOMBS[name])
    assert "data" not in answer
    assert answer["errors"][-1]["extensions"]["code"] == "LIMIT_EXCEEDED"


def padded_odds():
    query = f"query($a: ActorInput) {{ {aliases('odds(formula: $f, actor: $a) { mean }', 300)} }}"
    actor = {"system": "gist", "options": padded_options()["variables"]["i"]["options"]}
    return {"query": query.replace("$f", '"d6"'), "variables": {"a": actor}}


def test_estimates_are_metered(server):
    answer = server.http.post("/graphql", json=padded_odds()).json()
    assert ("data" in answer, answer["errors"][0]["extensions"]["code"]) == (
        False,
        "LIMIT_EXCEEDED",
    )


@pytest.mark.parametrize("request_", [padded_options(), padded_seats()], ids=["options", "seats"])
def test_the_work_of_refused_writes_counts_against_one_budget(server, request_):
    errors = server.http.post("/graphql", json=request_).json()["errors"]
    codes = [error["extensions"]["code"] for error in errors]
    assert [code for code, _ in groupby(codes)] == ["INVALID_INPUT", "LIMIT_EXCEEDED"]


def test_a_write_that_is_too_heavy_for_the_loop_is_stored_once(api):
    seats = ["\ufdfa" * 190 + str(number) for number in range(100)]
    opened = api.openRoom(system="gist", seats=seats)
    assert api.rollSeat(room=opened["room"]["id"], ticket=opened["tickets"][99])["number"] == 100


def test_matching_names_is_metered(catalog):
    options = catalog["gist"].option_named
    for name in ("\u0f73" * 190 + "superhuman", "a misspelling"):
        meters.current.left = 40
        try:
            with pytest.raises(Exhausted):
                options[name]
        finally:
            meters.current.left = inf


def test_huge_variables_are_refused(server):
    query = 'query($o: [ID!]) { sheet(system: "gist", scores: [], options: $o) { __typename } }'
    for options in ([1] * 100_000, ["a"] * 50_000):
        assert server.query(query, o=options)["errors"][0]["extensions"]["code"] == "LIMIT_EXCEEDED"


@pytest.mark.parametrize(("formula", "mean"), [("100d100", 5050), ("20d20kh10", 152.619)])
def test_large_odds_are_allowed(api, formula, mean):
    assert api.odds(formula=formula)["mean"] == pytest.approx(mean, abs=0.1)


def test_costly_formulas_are_refused(api):
    assert refusal(api.odds, formula="1000d1000").code == "LIMIT_EXCEEDED"
    assert refusal(api.rollDice, formula="1001d6").code == "LIMIT_EXCEEDED"
    error = refusal(api.rollDice, formula="2d6 + + * 3")
    assert (error.code, error.details["position"]) == ("INVALID_FORMULA", 9)


def test_too_much_heavy_work_gets_503s_and_lookups_go_on(tmp_path):
    with Server(tmp_path) as server:
        party = partial(server.http.post, "/v1/parties", json={"system": "gaianar", "size": 1000})
        lookup = partial(server.http.get, "/v1/systems/gist/attributes/mind/9")
        *parties, row = race([party] * 20 + [lookup])
        assert {response.status_code for response in parties} == {200, 503}
        busy = max(parties, key=lambda response: response.status_code)
        assert (busy.json()["code"], busy.headers["retry-after"]) == ("OVERLOADED", "1")
        assert row.json()["rank"] == "Good"


def test_waiting_for_a_frozen_store_is_bounded(tmp_path):
    with (
        RedisServer(tmp_path) as redis,
        Server(tmp_path, "--max-waiting", 3, store=redis.url) as server,
    ):
        server.rest.rollCharacter(system="gist")
        redis.freeze()
        errors = race([partial(server.graphql.rollCharacter, system="gist")] * 12)
        assert {error.code for error in errors} == {"OVERLOADED", "STORE_UNAVAILABLE"}
        with httpx.Client(trust_env=False, timeout=20) as client:
            writes = " ".join(
                f'a{n}: rollCharacter(input: {{system: "gist"}}) {{ editKey }}' for n in range(50)
            )
            answer = client.post(
                f"{server.url}/graphql", json={"query": f"mutation {{ {writes} }}"}
            )
        skipped = ["was not run" in error["message"] for error in answer.json()["errors"]]
        assert skipped == [False] + [True] * 49


def test_stored_steps_count_against_the_budget(server, catalog):
    origin = rolled_origin(catalog["gist"], RollCharacterInput("gist", "tavern"))
    receipt = write_receipt(origin, (Arrange((6, 5, 9, 12)),) * 999)
    started = server.rest.restoreSession(receipt=receipt)
    assert len(started["session"]["character"]["history"]) == 1000
    read = f'session(id: "{started["session"]["id"]}") {{ character {{ departures }} }}'
    assert "errors" not in server.query(f"{{ {aliases(read, 10)} }}")
    [error] = server.query(f"{{ {aliases(read, 220)} }}")["errors"]
    assert error["extensions"]["code"] == "LIMIT_EXCEEDED"
    assert refusal(server.rest.edit, "rerollScores", started).code == "RULE_VIOLATION"
    request = {"attribute": "mind", "amount": 1}
    assert refusal(server.rest.edit, "raiseScore", started, **request).code == "LIMIT_EXCEEDED"


def test_a_large_pack_changes_no_other_games_limits(tmp_path):
    text = (ROOT / "tests/fixtures/lantern.toml").read_text(encoding="utf-8")
    more = "".join(f'{{ key = "a{n}", name = "A{n}", tables = ["edge"] }},' for n in range(18))
    (tmp_path / "wide.toml").write_text(
        text.replace("attributes = [", f"attributes = [{more}"), "utf-8"
    )
    with Server(tmp_path, "--packs", tmp_path) as server:
        assert len(server.rest.rollParty(system="gaianar", formula="4d6kh3", size=1000)) == 1000
        assert len(server.rest.openRoom(system="lantern", seats=["a"])["tickets"]) == 1
        assert len(server.rest.rollParty(system="lantern", size=100)[0]["rolls"]) == 20


def test_a_store_that_is_nearly_full_lets_an_edit_follow_a_refused_roll(tmp_path):
    with Server(tmp_path, "--sqlite-megabytes", 1) as server:
        started = server.rest.rollCharacter(system="gaianar")
        roll = 'rollCharacter(input: {system: "gaianar"}) { editKey }'
        assert any(
            "errors" in server.query(f"mutation {{ {aliases(roll, 200)} }}") for _ in range(40)
        )
        edit = {"session": started["session"]["id"], "editKey": started["editKey"]}
        both = f"mutation($e: SessionEdit!) {{ {roll} rerollScores(edit: $e) {{ version }} }}"
        assert server.query(both, e=edit)["data"] == {
            "rollCharacter": None,
            "rerollScores": {"version": 2},
        }
