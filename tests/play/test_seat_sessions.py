from uuid import uuid4

from tests.support.server import refusal


def rolled_seat(api, system):
    """The arguments of a call on the seat, and those of an edit of its session."""
    opened = api.openRoom(system=system, seats=["North"])
    seat = {"room": opened["room"]["id"], "ticket": opened["tickets"][0]}
    return seat, {"session": api.rollSeat(**seat)["id"], "editKey": seat["ticket"]}


def test_a_seat_with_the_most_changes_in_play_still_has_receipts_that_open(server):
    api = server.rest
    seat, edit = rolled_seat(api, "gist")
    drop = 'dropRank(edit: $e, attribute: "mind") { version }'
    recover = "recoverScores(edit: $e) { version }"
    calls = " ".join(f"a{n}: {drop} b{n}: {recover}" for n in range(40))
    for _ in range(10):
        assert "errors" not in server.query(f"mutation($e: SessionEdit!) {{ {calls} }}", e=edit)
    error = refusal(api.dropRank, **edit, attribute="mind")
    assert (error.code, "800 changes in play" in error.message) == ("LIMIT_EXCEEDED", True)

    named = api.writeDetails(**edit, details=[{"key": "name", "values": ["Ash"]}])
    for character in (named["character"], api.submitSeat(**seat)["character"]):
        assert api.replay(receipt=character["receipt"]) == character
        assert len(character["history"]) == 802
    api.undoStep(**edit)
    assert len(api.recoverScores(**edit)["character"]["history"]) == 802


def test_a_roll_that_is_refused_for_its_request_key_rolls_no_dice(api):
    seat, edit = rolled_seat(api, "basic-fantasy")
    used = str(uuid4())
    api.completeCharacter(**edit, leaveDice=True, requestKey=used)
    before = api.room(id=seat["room"])["head"]
    for key, code in ((used, "CONFLICT"), ("short", "INVALID_INPUT")):
        assert refusal(api.rollFor, **edit, keys=["gold"], requestKey=key).code == code
        assert api.room(id=seat["room"])["head"] == before
    request = edit | {"keys": ["gold"], "requestKey": str(uuid4())}
    rolled = api.rollFor(**request)["character"]
    assert "gold" not in rolled["missing"]
    assert api.rollFor(**request)["character"] == rolled
