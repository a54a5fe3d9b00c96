from functools import partial

import httpx
import pytest

from tests.support.bombs import BOMBS
from tests.support.races import race
from tests.support.redis import RedisServer
from tests.support.server import Server, refusal


@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_is_refused_before_any_of_it_runs(server, name):
    answer = server.query(BOMBS[name])
    assert "data" not in answer
    assert answer["errors"][-1]["extensions"]["code"] == "LIMIT_EXCEEDED"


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
        assert len(answer.json()["errors"]) == 50
