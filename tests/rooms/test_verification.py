import json
import unicodedata
from types import MappingProxyType

import pytest

import rollwright
from rollwright.characters.receipts import read_receipt, write_receipt
from rollwright.characters.score_steps import Arrange
from rollwright.rooms.verification import Status
from tests.support.server import ROOT, refusal, run_command, score_inputs, scores_of
from tests.support.transcripts import cases, rechain, verdict_of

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


def test_a_transcript_may_be_any_mapping():
    assert rollwright.verify(json.loads(TRANSCRIPT.read_bytes(), object_hook=MappingProxyType))
    with pytest.raises(rollwright.RollwrightError, match="only JSON values, not a set"):
        rollwright.verify({"events": {1}})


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


def test_honest_rooms_pass_and_unknown_things_are_told_from_wrong_ones():
    found = list(cases(1, 240))
    for case in found:
        name, status = case["name"], case["verdict"]["status"]
        if name.endswith("honest"):
            assert status in ("verified", "consistent"), case["verdict"]
        elif "unknown" not in name:
            assert status != "newer", name
    assert {case["verdict"]["status"] for case in found} == set(Status)
    assert {case["transcript"]["format"] for case in found} == {1, 2}


@pytest.fixture
def campaign():
    return json.loads((ROOT / "tests/fixtures/transcript-2.json").read_bytes())["events"]


@pytest.mark.parametrize(
    "forge",
    [
        lambda event: event["faces"][0].__setitem__(0, event["faces"][0][0] + 1),
        lambda event: event.update(formula="1d20 + 99"),
        lambda event: event.update(entropy="other"),
        lambda event: event.update(secret="0" * 64),
        lambda event: event.update(roll=event["roll"] + 1),
        lambda event: event.update(isVoid=True, faces=None, totals=None),
    ],
)
def test_a_forged_roll_is_caught_at_that_very_roll(campaign, forge):
    event = next(each for each in campaign if each["kind"] == "DICE_ROLLED")
    forge(event)
    rechain(campaign)
    verdict = verdict_of({"format": 2, "events": campaign[: event["number"]]})
    assert (verdict["status"], verdict["failedAt"]) == ("failed", event["number"])


def test_what_is_newer_has_an_exit_status_of_its_own(campaign):
    campaign[3]["blessing"] = 1
    assert verify(campaign).returncode == 1
    rechain(campaign)
    result = verify(campaign)
    assert (result.returncode, "newer version" in result.stdout) == (4, True)


@pytest.mark.parametrize(
    ("system", "words"), [("basic-fantasy", "order rolled"), ("cairn", "1 swap")]
)
def test_a_rearranged_roll_is_held_to_its_method(server, table, system, words):
    own = [{"attribute": key, "formula": f"{score}d1"} for key, score in (("str", 9), ("dex", 10))]
    rules = {"formulas": own, "swaps": int(system == "cairn")}
    room = table(server.rest, system, formula="11d1", setRules=rules)
    ann = room.join()
    character = ann.rollSeat()["character"]
    ann.submitSeat()
    origin, _ = read_receipt(character["receipt"])
    first, *rest = scores_of(character)
    receipt = write_receipt(origin, (Arrange((*rest, first)),))
    assert words in refusal(ann.submitSeat, receipt=receipt).message
    events = room.transcript()["events"]
    events[-1]["receipt"] = receipt
    rechain(events)
    assert words in verify(events).stdout
