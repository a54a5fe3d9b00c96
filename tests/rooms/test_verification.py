import json
import unicodedata

import pytest

from tests.support.server import ROOT, run_command, score_inputs
from tests.support.transcripts import rechain

TRANSCRIPT = ROOT / "tests/fixtures/transcript-1.json"


@pytest.fixture
def events():
    """OPENED, ROLLED 1, ROLLED 2, REROLL_ALLOWED 1, ROLLED 1, SUBMITTED 1, CLOSED, REVEALED"""
    return json.loads(TRANSCRIPT.read_bytes())["events"]


def verify(events, *flags):
    format = (events[0].get("rules") or {}).get("format") or 1
    transcript = json.dumps({"format": format, "events": events})
    return run_command("verify", "-", *flags, input=transcript)


def test_a_true_transcript_is_consistent_and_no_more_without_a_head(events):
    head = events[2]["hash"]
    rechain(events)
    assert events[2]["hash"] == head
    result = verify(events)
    assert (result.returncode, "Without --head" in result.stdout) == (0, True)
    assert "Nothing up to event 3 of 8" in verify(events, "--head", head.upper()).stdout


def test_an_unrevealed_transcript_proves_no_seed(events):
    result = verify(events[:6])
    assert (result.returncode, "NOT YET REVEALED" in result.stdout) == (3, True)


def alter_die(events):
    events[1]["faces"][0][0] = events[1]["faces"][0][0] % 6 + 1


FORGERIES = {
    "Its dice are": alter_die,
    "Its scores cannot": lambda events: events[2].update(scores=[18] * 8),
    "Event 3 (seat 2): Its seed does not follow": lambda events: events[2].update(entropy="other"),
    "Event 3 (seat 3): Its seed does not follow": lambda events: events[2].update(seat=3),
    "numbered 1 to 3": lambda events: events[2].update(seat=9),
    "secret does not match": lambda events: events[7].update(secret="00" * 32),
    "has not granted": lambda events: events.pop(3),
    "only once": lambda events: events.insert(2, dict(events[1])),
    "ended the rolling": lambda events: events.insert(2, events.pop(6)),
    "must end before": lambda events: events.pop(6),
    "latest roll": lambda events: events[5].update(seat=2),
    "is or was named 'Ann'": lambda events: events[0]["rules"].update(seats=["Ann"] * 3),
    "cannot be of the kind OPENED": lambda events: events[0].update(scores=[18]),
    "does not start with": lambda events: events.pop(0),
}


@pytest.mark.parametrize("words", FORGERIES)
def test_a_forgery_is_named_even_with_a_new_chain(events, words):
    FORGERIES[words](events)
    rechain(events)
    result = verify(events)
    assert (result.returncode, result.stderr) == (1, "")
    assert words in result.stdout


def test_the_chain_catches_what_the_dice_cannot(events):
    head = events[4]["hash"]
    events[0]["rules"]["seats"].reverse()
    assert "Event 1: It does not match its hash" in verify(events).stdout
    rechain(events)
    del events[2]
    assert "Event 3 (seat 1): It has another number" in verify(events).stdout
    rechain(events)
    assert verify(events).returncode == 0
    assert "rewritten" in verify(events, "--head", head).stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_transcript_saved_by_another_tool_verifies(tmp_path, encoding):
    saved = tmp_path / "room.json"
    text = unicodedata.normalize("NFD", TRANSCRIPT.read_text(encoding="utf-8"))
    saved.write_text(text, encoding=encoding, newline="\r\n")
    assert run_command("verify", saved).stdout == run_command("verify", TRANSCRIPT).stdout != ""


@pytest.mark.parametrize("text", ["", "[]", "{", '{"format": 1}', "[" * 9000], ids=range(5))
def test_what_is_no_transcript_gets_one_line(text):
    result = run_command("verify", "-", input=text)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "not a room's transcript" in result.stderr


def test_a_key_given_twice_is_refused():
    text = TRANSCRIPT.read_text("utf-8").replace('"scores": [', '"scores": [18], "scores": [', 1)
    assert "same key twice" in run_command("verify", "-", input=text).stderr


def test_house_rules_and_builds_are_shown_and_checked(server):
    api = server.rest
    opened = api.openRoom(system="gist", seats=["Ann"], methods=["roll", "point"], formula="1d2+10")
    room, [ticket] = opened["room"]["id"], opened["tickets"]

    def built(score):
        scores = score_inputs(shape=score, agility=7, mind=7, soul=7)
        started = api.buildCharacter(system="gist", scores=scores, budget=max(30, 21 + score))
        return started["session"]["character"]["receipt"]

    api.submitSeat(room=room, ticket=ticket, receipt=built(9))
    api.revealRoom(room=room, hostKey=opened["hostKey"])
    events = api.roomTranscript(room=room)["events"]
    shown = verify(events).stdout
    for words in (room, "House rule: rolled with 1d2 + 10", "Ann  handed in  9, 7, 7, 7"):
        assert words in shown
    events[1]["receipt"] = built(12)
    rechain(events)
    assert "cost 33 points" in verify(events).stdout
