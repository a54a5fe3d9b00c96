"""The JavaScript verifier against the server's verifier."""

import copy
import hmac
import json
import random
import re
from base64 import urlsafe_b64decode
from hashlib import sha256
from itertools import product

import msgspec
import pytest

from rollwright import limits
from rollwright.characters.detail_steps import Describe
from rollwright.characters.origin import Origin, SeatClaim
from rollwright.characters.play_steps import Bonus
from rollwright.characters.receipts import _as_text, read_receipt, write_receipt
from rollwright.characters.score_steps import Arrange
from rollwright.rooms.verification import verify_transcript
from tests.support.characters import newer_receipts
from tests.support.server import ROOT
from tests.support.transcripts import cases, without_nulls
from tests.web.support import CORS, chained

TRANSCRIPT = json.loads((ROOT / "tests/fixtures/transcript-1.json").read_text())
EVENTS = TRANSCRIPT["events"]


def verified(page, transcripts):
    """As JSON both ways, which is far quicker than Playwright's own encoding."""
    code = "(json) => JSON.stringify(JSON.parse(json).map((each) => rw.verifyTranscript(each)))"
    return json.loads(page.evaluate(code, json.dumps(transcripts)))


def forged(events, format=1):
    return {"format": format, "events": chained(events)}


def assert_agrees(transcript, verdict):
    expected = verify_transcript(json.dumps(transcript).encode())
    found = verdict["status"], verdict["failedAt"]
    assert found == (expected.status, expected.failed_at), (expected.faults, verdict["faults"])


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
    # Of three lengths, so that some have spare bits in their last character.
    for name in ("A", "Al", "Ali"):
        receipt = write_receipt(origin, (Describe({"name": (name,)}),))
        yield changed(5, receipt=receipt[:-1] + chr(ord(receipt[-1]) + 1))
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


def test_forgeries_of_format_1_are_judged_as_the_server_judges_them(shared_page):
    stories = [*alterations(), *builds(), *submissions()]
    altered = list({json.dumps(events): events for events in stories}.values())
    transcripts = [*map(forged, altered), *({"format": 1, "events": each} for each in altered)]
    verdicts = verified(shared_page, transcripts)
    for transcript, verdict in zip(transcripts, verdicts, strict=True):
        assert_agrees(transcript, verdict)
    assert {verdict["status"] for verdict in verdicts} == {"failed", "verified", "consistent"}
    assert sum(seat["status"] == "built" for each in verdicts for seat in each["seats"]) == 4


def test_generated_and_tampered_transcripts_are_judged_as_the_server_judges_them(shared_page):
    generated = list(cases(1, 400))
    verdicts = verified(shared_page, [case["transcript"] for case in generated])
    for case, verdict in zip(generated, verdicts, strict=True):
        expected = case["verdict"]
        why = case["name"], expected["faults"], verdict["faults"]
        for key in ("status", "failedAt"):
            assert verdict[key] == expected[key], why
        if expected["faults"]:
            continue
        assert verdict["head"] == expected["head"]
        for key in ("rolls", "seats"):
            for found, wanted in zip(verdict[key], expected[key], strict=True):
                assert {name: found[name] for name in wanted} == wanted, why
    assert {each["status"] for each in verdicts} == {"verified", "consistent", "failed", "newer"}


def room_of_the_vectors(server, seats=("North",)):
    """The room of docs/seeds.md, written out with no help from the service's own hashing."""
    room = server.rest.openRoom(system="gist", seats=["North"])["room"]["id"]
    (opened,) = server.rest.roomTranscript(room=room)["events"]
    commitment = "a8f5a622566342ace76db48a0754c10fb41db601a570d609d8564b8fdce80b23"
    first = "00429ac0980b11c494e5f093b97ad73250cb003a75d15dd1bcddfc3d722d78e5"
    rules = {**opened["rules"], "commitment": commitment, "seats": seats}
    return {**opened, "rules": rules, "commitments": [first] * len(seats)}


def test_the_vectors_of_a_room(shared_page, server):
    secrets = [hmac.new(b"ab" * 32, b"rw1-roll:1:%d" % k, "sha256").hexdigest() for k in range(3)]
    assert secrets[0] == "5fdac395ccf22e7aa4ed51cd68e741b40b60ea131817ebe4d5e5e64424df1313"
    opened = room_of_the_vectors(server)
    seed = "a5b3c162cb05007fb6f195e2272e8e8d0c945cfa275ca938d82e72364bf45e0b"
    rolls = server.rest.rollCharacter(system="gist", seed=seed)["session"]["character"]["rolls"]
    scores = {"kind": "ROLLED", "attempt": 0, "method": opened["rules"]["methods"][0]["key"]}
    scores |= {"entropy": "lucky", "seed": seed, "scores": [7, 5, 6, 9]}
    scores["faces"] = [[die["face"] for die in roll["dice"]] for roll in rolls]
    dice = {"kind": "DICE_ROLLED", "formula": "2d20", "entropy": "again"}
    dice["seed"] = "8c5de580ee3cb0a412e31a59eae7c23b58a5cd5721dd6899f391fa14102b374d"
    dice |= {"faces": [[16, 10]], "totals": [26]}
    for k, event in enumerate([scores, dice]):
        event |= {"seat": 1, "roll": k, "secret": secrets[k]}
        event["nextCommitment"] = sha256(f"rw1-commit:{secrets[k + 1]}".encode()).hexdigest()
    events = [opened, scores, dice, {"kind": "CLOSED"}, {"kind": "REVEALED", "secret": "ab" * 32}]
    for verdict in verified(shared_page, [forged(events[:3], 2), forged(events, 2)]):
        assert verdict["faults"] == []
        assert [roll["status"] for roll in verdict["rolls"]] == ["verified"] * 2


def test_the_vectors_of_dice(shared_page):
    row = r"^\| `(\S+)` \| `(\S+)` \| \d+ × `(.+?)` \| ([\d ]+)[^|]*\| (\d+)"
    vectors = re.findall(row, (ROOT / "docs/seeds.md").read_text(), re.MULTILINE)
    assert len(vectors) > 10
    for seed, label, formula, faces, total in vectors:
        rolled = shared_page.evaluate(
            "([f, o]) => rw.roll(f, o)", [formula, {"seed": seed, "label": label}]
        )
        assert [die["face"] for die in rolled["dice"]] == list(map(int, faces.split()))
        assert rolled["total"] == int(total)


def test_both_verifiers_take_the_same_names_for_one(shared_page, server):
    opened = room_of_the_vectors(server, ["", ""])
    same = [
        ("Strauß", "STRAUSS"),
        ("ΟΔΟΣ", "οδος"),
        ("ﬁn", "FIN"),
        ("A  B", "a\u200b b"),
        ("ẞ", "ss"),
    ]
    others = [("Iş\u0131k", "Isik"), ("\u0131l\u0131k", "ilik"), ("Rene", "René"), ("İ", "I")]
    rules = [{**opened["rules"], "seats": seats} for seats in same + others]
    transcripts = [forged([{**opened, "rules": each}], 2) for each in rules]
    verdicts = verified(shared_page, transcripts)
    for transcript, verdict in zip(transcripts, verdicts, strict=True):
        assert_agrees(transcript, verdict)
    assert [each["status"] for each in verdicts] == ["failed"] * 5 + ["verified"] * 4


def test_a_roll_is_rearranged_no_more_than_its_method_allows(shared_page, server):
    opened = server.rest.openRoom(system="basic-fantasy", seats=["North"])
    room = {"room": opened["room"]["id"]}
    seat = server.rest.rollSeat(**room, ticket=opened["tickets"][0], entropy="lucky")
    first, rolled = server.rest.roomTranscript(**room)["events"]
    origin, _ = read_receipt(seat["character"]["receipt"])
    method, chance, transcripts = first["rules"]["methods"][0], random.Random(1), []
    for swaps, _ in product([0, 1, 2, 3, None], range(30)):
        allowed = {**method, "inOrder": swaps == 0, "swaps": swaps or None}
        receipt = write_receipt(origin, (Arrange(tuple(chance.sample(rolled["scores"], 6))),))
        rules = {**first, "rules": {**first["rules"], "methods": [allowed]}}
        handed_in = {"kind": "SUBMITTED", "seat": 1, "receipt": receipt}
        transcripts.append(forged([rules, rolled, handed_in], 2))
    verdicts = verified(shared_page, transcripts)
    for transcript, verdict in zip(transcripts, verdicts, strict=True):
        assert_agrees(transcript, verdict)
    in_order_faults = "".join(fault for each in verdicts[:30] for fault in each["faults"])
    assert ("rearranged" in in_order_faults) == (len(set(rolled["scores"])) > 1)
    assert {each["status"] for each in verdicts[-30:]} == {"verified"}


def test_a_bought_characters_own_seed_is_allowed_in_format_1_only(shared_page, server):
    room = server.rest.openRoom(system="gaianar", seats=["North"], methods=["point_buy"])["room"]
    (opened,) = server.rest.roomTranscript(room=room["id"])["events"]
    rules = opened["rules"]
    scores = [{"attribute": key, "score": 10} for key in rules["attributes"]]
    started = server.rest.buildCharacter(system="gaianar", scores=scores)
    receipt = server.rest.edit("completeCharacter", started)["character"]["receipt"]
    handed_in = {"kind": "SUBMITTED", "seat": 1, "receipt": receipt}
    methods = [{**each, "inOrder": None, "swaps": None} for each in rules["methods"]]
    old = {"kind": "OPENED", "rules": {**rules, "format": None, "methods": methods}}
    transcripts = [forged([old, handed_in]), forged([opened, handed_in], 2)]
    verdicts = verified(shared_page, transcripts)
    assert [each["status"] for each in verdicts] == ["consistent", "failed"]
    for transcript, verdict in zip(transcripts, verdicts, strict=True):
        assert_agrees(transcript, verdict)


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def with_one_change(receipt, chance):
    content = msgspec.msgpack.decode(urlsafe_b64decode(receipt[2:] + "==")[:-4])
    holder, key = chance.choice(list(places(content)))
    old = holder[key]
    others = {
        int: lambda: [old + 1, 0, -1, 10**6, 2**40],
        str: lambda: ["", old + "x", "1d6", " " + old],
        bool: lambda: [not old],
    }.get(type(old), lambda: [type(old)()])()
    holder[key] = chance.choice(others)
    if chance.random() < 0.25:
        del holder[key]
    return _as_text("r2", msgspec.msgpack.encode(content))


@pytest.mark.parametrize("system", ["gaianar", "srd-5.2", "basic-fantasy"])
def test_altered_receipts_are_judged_as_the_server_judges_them(shared_page, server, system):
    opened = server.rest.openRoom(system=system, seats=["North"])
    room, ticket = opened["room"]["id"], opened["tickets"][0]
    seat = server.rest.rollSeat(room=room, ticket=ticket)
    session = server.rest.completeCharacter(session=seat["session"], editKey=ticket)
    receipt, chance = session["character"]["receipt"], random.Random(1)
    events = server.rest.roomTranscript(room=room)["events"]
    receipts = [receipt, f" {receipt}", *(with_one_change(receipt, chance) for _ in range(100))]
    handed_in = [{"kind": "SUBMITTED", "seat": 1, "receipt": each} for each in receipts]
    transcripts = [forged([*events, each], 2) for each in handed_in]
    verdicts = verified(shared_page, transcripts)
    for transcript, verdict in zip(transcripts, verdicts, strict=True):
        assert_agrees(transcript, verdict)
    assert {each["status"] for each in verdicts} == {"consistent", "failed", "newer"}


def test_what_a_later_release_wrote_is_newer_and_never_verified(shared_page):
    method = {**EVENTS[0]["rules"]["methods"][0], "luck": 1}
    stories = [changed(1, luck=1), changed(6, kind="PAUSED"), with_rules(methods=[method])]
    stories += [changed(5, receipt=receipt) for receipt in newer_receipts()]
    transcripts = [*map(forged, stories), {**TRANSCRIPT, "format": 3}]
    for transcript, verdict in zip(transcripts, verified(shared_page, transcripts), strict=True):
        assert verdict["status"] == "newer"
        assert_agrees(transcript, verdict)


def test_stored_receipts_read_as_the_server_reads_them(shared_page):
    texts = [path.read_text() for path in (ROOT / "tests/fixtures").glob("*.json")]
    receipts = sorted(set(re.findall(r'"(r[12][\w-]{40,})"', "".join(texts))))
    assert {receipt[:2] for receipt in receipts} == {"r1", "r2"}
    read = shared_page.evaluate("(receipts) => receipts.map(rw.readReceipt)", receipts)
    for receipt, found in zip(receipts, read, strict=True):
        origin, steps = json.loads(msgspec.json.encode(read_receipt(receipt)))
        assert without_nulls(found) == without_nulls({"options": [], **origin, "steps": steps})


def test_a_verdict_holds_its_own_scores(shared_page):
    (verdict,) = verified(shared_page, [TRANSCRIPT])
    assert [(seat["status"], seat["scores"]) for seat in verdict["seats"]] == [
        ("verified", EVENTS[4]["scores"]),
        ("verified", EVENTS[2]["scores"]),
        ("waiting", []),
    ]


UNROLLABLE = {
    "3d6zz1": "is unknown",
    "floor(1 / 0)": "divides by zero",
    "(" * 999: "nested too deeply",
    "1+" * 260 + "1": "too long",
    "1000d6 + 1d6": "1001 dice",
    "3d6" + "kh3" * 12: "too many modifiers",
    "1d1x": "draws too many dice",
}


def test_a_formula_that_no_server_could_roll_is_a_fault(shared_page):
    stories = map(with_formula, UNROLLABLE)
    transcripts = [forged(events[:3] + events[6:]) for events in stories]
    for verdict, reason in zip(
        verified(shared_page, transcripts), UNROLLABLE.values(), strict=True
    ):
        assert verdict["status"] == verdict["seats"][0]["status"] == "failed"
        assert reason in verdict["faults"][0]


def test_the_formulas_of_one_event_share_one_limit_on_dice(shared_page, server):
    opened = server.rest.openRoom(system="gist", seats=["North"])
    room, (seat,) = opened["room"]["id"], opened["room"]["seats"]
    keys = {"ticket": opened["tickets"][0], "commitment": seat["commitment"]}
    server.rest.rollInRoom(room=room, **keys, entropy="lucky", formula="d6")
    first, rolled = server.rest.roomTranscript(room=room)["events"]
    draws = [{"key": f"v{n}", "kind": "VALUE", "formula": "1000d10rr>1"} for n in range(5000)]
    transcript = forged(
        [first, {**rolled, "kind": "VALUES_ROLLED", "formula": None, "draws": draws}], 2
    )
    (verdict,) = verified(shared_page, [transcript])
    assert "draws too many dice" in verdict["faults"][0]
    assert_agrees(transcript, verdict)


def test_formulas_at_the_services_limits_are_verified(shared_page, server):
    opened = server.rest.openRoom(system="gist", seats=["North"])
    room, ticket = opened["room"]["id"], opened["tickets"][0]
    server.rest.rollSeat(room=room, ticket=ticket)
    nested = "(" * limits.FORMULA_DEPTH + "{}" + ")" * limits.FORMULA_DEPTH
    formulas = [f"1d6[{'🎲' * 495}]", nested.format("1d(66)"), "1000d6", f"9d6{'min1' * 9}cs>3df1"]
    check = {"check": "check", "inputs": [{"key": "attribute", "value": "mind"}]}
    for number, terms in enumerate([*({"formula": each} for each in formulas), check]):
        commitment = server.rest.room(id=room)["seats"][0]["commitment"]
        server.rest.rollInRoom(
            room=room, ticket=ticket, commitment=commitment, entropy=str(number), **terms
        )
    *events, last = server.rest.roomTranscript(room=room)["events"]
    when = nested.format("@roll.total") + " > -99"
    outcomes = [{"key": "any", "name": "Any", "success": True, "when": when}]
    outcomes += [{"key": "else", "name": "Else", "success": False}]
    last["check"]["stages"][0]["outcomes"] = outcomes
    transcript = forged([*events, {**last, "success": True, "outcome": "any"}], 2)
    (verdict,) = verified(shared_page, [transcript])
    assert_agrees(transcript, verdict)
    assert verdict["faults"] == []


def test_what_is_no_transcript_fails(shared_page):
    odd = [None, {}, {"format": 1}, {"format": 1, "events": [{"kind": "OPENED", "rules": 1}]}]
    odd += [
        {"format": {"toString": 1}},
        {"format": 1, "events": [EVENTS[0], None, {"secret": {"toString": 1}}]},
    ]
    assert {each["status"] for each in verified(shared_page, odd)} == {"failed"}


def test_a_remembered_head_exposes_a_rewrite(plugin, server):
    room, served = EVENTS[0]["rules"]["room"], [forged(EVENTS[:3])]
    plugin.route("**/transcript?*", lambda route: route.fulfill(json=served[-1], headers=CORS))
    verify = "async ([url, room]) => (await import(url)).createClient().verifyRoom(room)"

    def status(of=room):
        plugin.reload()
        return plugin.evaluate(verify, [f"{server.url}/client.js", of])["status"]

    assert status() == "consistent"
    served.append(forged(EVENTS[:2] + EVENTS[3:]))
    assert [status(), status()] == ["failed", "failed"]
    served.append(TRANSCRIPT)
    assert [status(), status("0" * 32)] == ["verified", "failed"]
