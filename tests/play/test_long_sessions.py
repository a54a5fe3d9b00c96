"""A long session is edited from its snapshot, which must never differ from its log."""

from uuid import uuid4

from rollwright.characters.state import State
from rollwright.play.session_snapshots import SavedState
from tests.support.server import refusal


def test_a_snapshot_holds_all_of_a_state():
    assert {*SavedState.__struct_fields__, "game", "rolled"} == {*State.__struct_fields__}


def test_edits_and_retries_with_and_without_the_index(replicas, shared_redis):
    api, other = replicas[0].rest, replicas[1].graphql
    started = api.rollCharacter(system="gaianar")
    session_id = started["session"]["id"]
    api.edit("rerollScores", started)
    api.edit("completeCharacter", started)
    api.edit("lowerScore", started, attribute="str", amount=1)
    edits = [
        {"details": [{"key": "name", "values": [str(n)]}], "requestKey": str(uuid4())}
        for n in range(30)
    ]
    answers = []
    for number, edit in enumerate(edits):
        answers.append(api.edit("writeDetails", started, **edit))
        assert other.session(id=session_id) == answers[-1]
        character = answers[-1]["character"]
        assert api.replay(receipt=character["receipt"]) == character
        if number == 20:  # As when a replica of an earlier version has outlived it.
            assert shared_redis.client().delete(
                f"rollwright:index:1:{{rollwright:1:session:{session_id}}}"
            )
    assert [other.edit("writeDetails", started, **edit) for edit in edits] == answers
    assert (
        refusal(api.edit, "undoStep", started, requestKey=edits[-1]["requestKey"]).code
        == "CONFLICT"
    )
    assert api.edit("deleteSession", started, ifVersion=34) == session_id
