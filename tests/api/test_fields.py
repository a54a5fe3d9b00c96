"""A REST caller's choice of fields, and the answers that are cached."""

import pytest
from graphql import get_introspection_query

from tests.support.server import binding_of

ROLL = {"system": "gist", "seed": "tavern"}


def rolled(server, fields):
    return server.http.post("/v1/sessions", params={"fields": fields}, json=ROLL)


def test_only_the_chosen_fields_are_sent(server):
    answer = rolled(server, "session.version, session.character.rolls.total,session.version")
    totals = [{"total": total} for total in (6, 5, 9, 12)]
    assert answer.json() == {"session": {"version": 1, "character": {"rolls": totals}}}


def test_a_path_gives_all_below_it_less_what_is_left_out(server):
    whole = rolled(server, "").json()["session"]["character"]
    chosen = rolled(server, "session.character,-session.character.history").json()
    assert whole.pop("history")
    assert chosen == {"session": {"character": whole}}
    assert list(rolled(server, "-session").json()) == ["editKey"]


def test_a_get_takes_fields_beside_its_other_values(server):
    answer = server.http.get("/v1/odds?formula=2d6&fields=mean&fields=formula")
    assert answer.json() == {"formula": "2d6", "mean": 7}
    summaries = server.http.get("/v1/systems?fields=-credit,-description,-revision").json()
    assert summaries[0] == {"id": "gist", "name": "GIST!"}


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ("session.versoin", "under session: Unknown field 'versoin'. Did you mean version?"),
        ("editKey.length", "Known: none"),
        ("-editKey,-session", "leaves nothing"),
        ("editKey} x {", "Unknown field"),
        ("editKey," * 300, "at most 2,000"),
    ],
)
def test_bad_fields_are_refused_before_anything_is_stored(server, fields, told):
    key = {"idempotency-key": f"a key for the fields {fields[:20]}!"}
    refused = server.http.post("/v1/sessions", params={"fields": fields}, json=ROLL, headers=key)
    assert told in refused.json()["detail"]
    other = server.http.post("/v1/sessions", json={"system": "gaianar"}, headers=key)
    assert other.status_code == 201


def test_a_cached_answer_is_the_same_in_every_form(server):
    for formula, mean in (("3d6", 10.5), ("5d6", 17.5)):
        answers = [
            server.http.get(f"/v1/odds?formula={formula}", headers={"accept-encoding": encoding})
            for encoding in ("gzip", "identity", "gzip", "identity")
        ]
        assert {(each.content, each.headers["etag"]) for each in answers} == {
            (answers[0].content, answers[0].headers["etag"])
        }
        assert answers[-1].json()["mean"] == mean
    first, again = (server.query(get_introspection_query()) for _ in range(2))
    assert first == again and first["data"]["__schema"]["types"]


def test_rest_and_graphql_do_not_get_each_others_cached_bodies(server):
    for _ in range(3):
        by_rest = server.http.get("/v1/systems/gist?fields=attributes").json()
        by_graphql = server.query(binding_of("system").operation_for("attributes"), id="gist")
        assert by_graphql == {"data": {"system": by_rest}}
