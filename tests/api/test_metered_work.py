"""Heavy work inside calls on the store counts against the request's budget."""

from msgspec.structs import replace

from rollwright.characters.receipts import read_receipt, write_receipt
from tests.support.bombs import aliases


def receipt_with(server, **rules):
    origin, _ = read_receipt(server.rest.rollParty(system="gist", size=1)[0]["receipt"])
    rules = replace(origin.rules, formula="3d6", **rules)
    return write_receipt(replace(origin, rules=rules, seed="tavern"), ())


def assert_stopped_by_the_budget(answer, count):
    messages = [error["message"] for error in answer["errors"]]
    assert 0 < sum("A request may cost" in message for message in messages) < count


def test_restoring_sets_that_no_roll_meets_stops_at_the_budget(server):
    query = f"mutation($r: String!) {{ {aliases('restoreSession(receipt: $r) { editKey }', 100)} }}"
    assert_stopped_by_the_budget(server.query(query, r=receipt_with(server, min_total=72)), 100)


def test_reading_a_session_with_a_rare_set_stops_at_the_budget(server):
    started = server.rest.restoreSession(receipt=receipt_with(server, min_total=61))
    read = f'session(id: "{started["session"]["id"]}") {{ version }}'
    assert_stopped_by_the_budget(server.query(f"{{ {aliases(read, 350)} }}"), 350)
