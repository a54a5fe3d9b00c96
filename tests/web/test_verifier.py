"""The JavaScript verifier against the server's verifier."""

import copy
import json
from itertools import product

import msgspec
import pytest

from rollwright.characters.detail_steps import Describe
from rollwright.characters.origin import Origin, SeatClaim
from rollwright.characters.play_steps import Bonus
from rollwright.characters.receipts import read_receipt, write_receipt
from rollwright.characters.score_steps import Arrange
from rollwright.rooms.events import RoomEvent
from rollwright.rooms.verification import find_faults, read_transcript
from tests.support.server import ROOT

TRANSCRIPT = json.loads((ROOT / "tests/fixtures/transcript-1.json").read_text())
EVENTS = TRANSCRIPT["events"]


def verified(page, transcripts):
    """As JSON both ways, which is far quicker than Playwright's own encoding."""
    code = "(json) => JSON.stringify(JSON.parse(json).map((each) => rw.verifyTranscript(each)))"
    return json.loads(page.evaluate(code, json.dumps(transcripts)))


def chained(events):
    """As a forger would leave them: numbered and hashed afresh."""
    head, result = "", []
    for number, event in enumerate(events, 1):
        head = msgspec.convert({**event, "number": number}, RoomEvent).chained_to(head).hash
        result.append({**event, "number": number, "hash": head})
    return {"format": 1, "events": result}


def changed(index, **fields):
    return [{**event, **fields} if at == index else event for at, event in enumerate(EVENTS)]


def with_rules(**fields):
    return changed(0, rules={**EVENTS[0]["rules"], **fields})


def with_formula(formula):
    return with_rules(methods=[{"key": "roll", "kind": "ROLL", "formula": formula}])


def alterations():
    for index, event in enumerate(EVENTS):
        yield EVENTS[:index] + EVENTS[index + 1 :]
        for place in range(len(EVENTS) + 1):
            yield [*EVENTS[:place], event, *EVENTS[place:]]
            others = EVENTS[:index] + EVENTS[index + 1 :]
            yield [*others[:place], event, *others[place:]]
        for field in set(event) - {"number", "hash", "rules"}:
            for value in {json.dumps(other[field]) for other in EVENTS}:
                yield changed(index, **{field: json.loads(value)})
    faces = copy.deepcopy(EVENTS[1]["faces"])
    faces[0][0] = 6
    yield changed(1, faces=faces, scores=[15, *EVENTS[1]["scores"][1:]])
    yield changed(1, seat=4)
    yield changed(7, secret="ab" * 32)
    yield with_rules(hasReroll=False)
    yield with_rules(seats=["North", "nor\u200bth", "South"])
    yield with_rules(commitment="0" * 64)
    yield with_formula("3d6rr1 + 1")
    origin, _ = read_receipt(EVENTS[5]["receipt"])
    scores = EVENTS[4]["scores"]
    for step in (Arrange(tuple(sorted(scores))), Arrange((18, *scores[1:])), Bonus(0, 1)):
        yield changed(5, receipt=write_receipt(origin, (step,)))
    yield changed(5, receipt=write_receipt(msgspec.structs.replace(origin, seed="mine"), ()))
    yield changed(5, receipt=EVENTS[5]["receipt"].replace("QXNo", "QXNp")[:-2] + "AA")


def builds():
    costs = [{"score": 8, "points": 0}, {"score": 9, "points": 1}]
    methods = [
        {"key": "buy", "kind": "POINT_BUY", "budget": 2, "costs": costs},
        {"key": "array", "kind": "ARRAY", "scores": [9, *[8] * 7]},
    ]
    origin, _ = read_receipt(EVENTS[5]["receipt"])
    for key, best in product(["buy", "array", "roll"], [(8,), (9,), (9, 9), (9, 9, 9), (10,)]):
        bought = (*[8] * (8 - len(best)), *best)
        built = Origin(origin.system, origin.revision, origin.attributes, key, (), bought=bought)
        yield [with_rules(methods=methods)[0], {**EVENTS[5], "receipt": write_receipt(built, ())}]


def submissions():
    """On both sides of the limit, with and without a re-roll."""
    origin, _ = read_receipt(EVENTS[5]["receipt"])
    first = msgspec.structs.replace(
        origin, seed=EVENTS[1]["seed"], seat=SeatClaim(origin.seat.room, 1, 0)
    )
    for (start, source), count in product([(2, first), (5, origin)], [5, 6, 7]):
        steps = [(Describe({"name": (f"No. {number}",)}),) for number in range(count)]
        receipts = [write_receipt(source, each) for each in steps]
        yield [*EVENTS[:start], *({**EVENTS[5], "receipt": each} for each in receipts)]


def test_forgeries_are_judged_as_the_server_judges_them(plugin):
    stories = [*alterations(), *builds(), *submissions()]
    altered = list({json.dumps(events): events for events in stories}.values())
    transcripts = [*map(chained, altered), *({"format": 1, "events": each} for each in altered)]
    verdicts = verified(plugin, transcripts)
    for transcript, verdict in zip(transcripts, verdicts, strict=True):
        faults = list(find_faults(read_transcript(json.dumps(transcript).encode())))
        assert (verdict["status"] == "failed") == bool(faults), (faults, verdict["faults"])
    assert {verdict["status"] for verdict in verdicts} == {"failed", "verified", "consistent"}
    assert sum(seat["status"] == "built" for each in verdicts for seat in each["seats"]) == 4


def test_a_verdict_holds_its_own_scores(plugin):
    (verdict,) = verified(plugin, [TRANSCRIPT])
    assert [(seat["status"], seat["scores"]) for seat in verdict["seats"]] == [
        ("verified", EVENTS[4]["scores"]),
        ("verified", EVENTS[2]["scores"]),
        ("waiting", []),
    ]


@pytest.mark.parametrize("formula", ["3d6zz1", "1d1x", "99999999d6", "floor(1 / 0)", "(" * 1999])
def test_a_formula_that_no_server_could_roll_is_a_fault(plugin, formula):
    events = with_formula(formula)
    (verdict,) = verified(plugin, [chained(events[:3] + events[6:])])
    assert verdict["status"] == verdict["seats"][0]["status"] == "failed"
    assert "cannot be rolled" in verdict["faults"][0]


def test_what_is_no_transcript_fails(plugin):
    odd = [None, {}, {"format": 1}, {"format": 1, "events": [{"kind": "OPENED", "rules": 1}]}]
    assert {each["status"] for each in verified(plugin, odd)} == {"failed"}


def test_a_remembered_head_exposes_a_rewrite(plugin, server):
    room, served = EVENTS[0]["rules"]["room"], [chained(EVENTS[:3])]
    cors = {"access-control-allow-origin": "*"}
    plugin.route("**/transcript", lambda route: route.fulfill(json=served[-1], headers=cors))
    verify = "async ([url, room]) => (await import(url)).createClient().verifyRoom(room)"

    def status(of=room):
        plugin.reload()
        return plugin.evaluate(verify, [f"{server.url}/client.js", of])["status"]

    assert status() == "consistent"
    served.append(chained(EVENTS[:2] + EVENTS[3:]))
    assert [status(), status()] == ["failed", "failed"]
    served.append(TRANSCRIPT)
    assert [status(), status("0" * 32)] == ["verified", "failed"]
