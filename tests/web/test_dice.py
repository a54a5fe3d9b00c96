"""Dice in the browser: rolled again for the verifier, exported to Foundry, and on the page."""

import json
import random
from functools import partial

from playwright.sync_api import expect

from rollwright.dice import parse, parse_typed
from rollwright.dice.rolling import roll
from rollwright.dice.stream import Stream
from rollwright.errors import RollwrightError
from rollwright.shapes import plain
from tests.dice.support import random_expression, random_pool

ROLL_ALL = """(json) => JSON.stringify(
    JSON.parse(json).map(([formula, seed]) => rw.roll(formula, { seed, label: "scores/0" })))"""
SPELLINGS = [
    *(
        "1d20+7 # initiative",
        "(1 + 6)d8!5 + (floor(5/2))d6k",
        "1d(2*4) x 10",
        "(2D6+6)x5 − d%",
        "4d6d1",
    ),
    *("3d6x=5 + d(66)", "5d10!!k3", "{1d8x, 1d6x}kh + 1", "5d10cs>=8df=1", "9d2x3=2", "+-2dF[# a]"),
    "if(not 2d20kh>=15 and (d6≠3 or (d4+1)*2==6), 2d6, -1)",
]


def random_formula(chance):
    sides = [1, 4, 6, 6, 20, 66, 100, 200, 256, 257, 1_000_000, "F"]
    pool = partial(random_pool, dice=5, sides=chance.choice([sides, [2, 4, "F"]]))
    return random_expression(chance, pool, chance.randrange(4))


def test_dice_agree_with_the_server(shared_page):
    chance, cases, expected = random.Random(1), [], []
    while len(cases) < 3000:
        # Of every length, to cross the hash's padding and HMAC's key size.
        seed = "é🎲"[: len(cases) % 3] + "s" * (1 + len(cases) // 2 % 140)
        text = (
            SPELLINGS[len(cases) // 2 % len(SPELLINGS)]
            if len(cases) < 240
            else random_formula(chance)
        )
        try:
            formula = parse_typed(text)
        except RollwrightError:
            continue
        rolled = plain(roll(formula, Stream(seed, "scores/0")))
        for spelling in (text, formula.text):
            cases.append([spelling, seed])
            expected.append(
                {
                    "formula": spelling,
                    "seed": seed,
                    "total": rolled["total"],
                    "dice": rolled["dice"],
                }
            )
    assert json.loads(shared_page.evaluate(ROLL_ALL, json.dumps(cases))) == expected


def test_the_roller_reads_a_seed_as_the_server_does(shared_page, server):
    for seed in (42, " tavern\u3000", "E\u0301owyn", "\ufeffmark", "🎲" * 256):
        mine = shared_page.evaluate("(seed) => rw.roll('4d20', { seed })", seed)
        served = server.rest.rollDice(formula="4d20", seed=seed)
        assert (mine["seed"], mine["dice"]) == (served["seed"], served["roll"]["dice"])
    drawn = shared_page.evaluate("rw.roll('20d20')")
    assert (
        server.rest.rollDice(formula="20d20", seed=drawn["seed"])["roll"]["dice"] == drawn["dice"]
    )
    refusal = (
        "([formula, seed]) => { try { rw.roll(formula, { seed }) } catch (e) { return e.code } }"
    )
    for seed in (" ", "a\x00b", "s" * 257, 1.5):
        assert shared_page.evaluate(refusal, ["d6", seed]) == "INVALID_INPUT"
    for formula in ("2d6 +", "d20 + @str", "1d1x", "not " * 400):
        assert shared_page.evaluate(refusal, [formula, "tavern"]) == "INVALID_FORMULA"


def test_foundry_gets_the_value_of_what_it_cannot_say(shared_page):
    text = "2d6!![a] * -{1d4ro1, 1d(66)}kh + abs(if(1d2 > 2, 1d8, -2))"
    text += " + 4dFro=-1 + 9d2x3=2cs2df=1 # hit"
    rolled = plain(roll(parse(text), Stream("foundry", "dice/0")))
    converted = shared_page.evaluate("(roll) => rw.toFoundryRoll(roll)", rolled)
    compounded, _, _, fate, counted = (
        int(term["total"]) for term in rolled["terms"] if not term["depth"] and not term["operator"]
    )
    assert converted["formula"] == (
        f"{compounded}[a] * -{{1d4r1, 1d66}}kh1 + 2 + {f'({fate})' if fate < 0 else fate}"
        " + 9d2x3=2cs2df=1"
    )
    assert converted["options"] == {"flavor": "hit"}
    assert [(each["faces"], each["modifiers"]) for each in converted["dice"]] == [
        (6, []),
        (4, ["r1"]),
        (66, []),
        (2, []),
        (3, []),
    ]
    last = converted["terms"][-1]
    assert last["modifiers"] == ["x3=2", "cs2", "df=1"]
    assert sum(each["count"] for each in last["results"]) == counted
    flags = {(each["result"], each.get("success"), each.get("failure")) for each in last["results"]}
    assert flags == {(1, None, True), (2, True, None)}
    parts = [str(term.get("operator") or term.get("number")) for term in converted["terms"][:-1]]
    assert parse(" ".join([*parts, str(counted)])).lowest == converted["total"] == rolled["total"]


def test_the_odds_view_tells_no_highest_total_from_a_list_cut_short(visit, server):
    page = visit(f"{server.url}/#view=odds&f1=4d6xkh3&f2=min(1d6x,10)&f3=2d6!!&f4=10-1d6x")
    ranges = page.get_by_role("table").first.locator("tbody td:last-child")
    expect(ranges).to_have_text(["3 to 18", "1 to 10", "2 or more", "9 or less"])


def test_the_roller_refuses_what_the_service_finds_ambiguous(shared_page):
    code_of = "(formula) => { try { rw.roll(formula) } catch (error) { return error.code } }"
    for typed in ("3d6x10", "3d6x5", "2d6d8", "8d6xd4", "6#4d6kh3", "{4d6}kh3", "d66", None):
        assert shared_page.evaluate(code_of, typed) == "INVALID_FORMULA", typed
