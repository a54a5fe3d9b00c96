from fractions import Fraction

import icepool
import pytest

from tests.support.server import refusal, score_inputs, scores_of

GAIANAR = ["str", "int", "wis", "dex", "con", "cha", "com", "faith"]


def faces_of(character):
    return [" ".join(str(die["face"]) for die in roll["dice"]) for roll in character["rolls"]]


def rolled(api, **values):
    return api.rollCharacter(**values)["session"]["character"]


def test_the_seed_vectors(api):
    gist = rolled(api, system="gist", seed=" tavern\u00a0")
    assert (gist["seed"], scores_of(gist)) == ("tavern", [6, 5, 9, 12])
    assert faces_of(gist) == ["2 4", "3 2", "5 4", "6 6"]
    gaianar = rolled(api, system="gaianar", seed="tavern")
    assert scores_of(gaianar) == [9, 11, 15, 13, 10, 15, 13, 12]
    assert ", ".join(faces_of(gaianar)) == (
        "2 4 3, 2 5 4, 6 6 3, 4 6 1 3, 3 5 2, 5 5 5, 1 5 4 4, 1 4 1 5 3"
    )
    statuses = [die["status"] for die in gaianar["rolls"][3]["dice"]]
    assert statuses == ["KEPT", "KEPT", "REROLLED", "KEPT"]
    assert (gaianar["departures"], gaianar["houseRule"]) == ([], None)
    assert api.rollDice(formula="3d1000", seed=42)["roll"]["total"] == 462 + 222 + 134


def test_one_seed_gives_the_same_dice_and_separate_sessions(api):
    first, second = (api.rollCharacter(system="gist", seed=seed) for seed in (42, "42"))
    assert first["session"]["character"] == second["session"]["character"]
    assert first["session"]["id"] != second["session"]["id"]
    assert first["editKey"] != second["editKey"]


def test_a_drawn_seed_repeats_its_character(api):
    drawn = rolled(api, system="srd-5.2")
    assert drawn == rolled(api, system="srd-5.2", seed=drawn["seed"])
    assert drawn["seed"] != rolled(api, system="srd-5.2")["seed"]


@pytest.mark.parametrize("seed", ["", "  ", "a\x00b", "x" * 257, 1.5, True, ["a"]])
def test_a_bad_seed_is_refused(api, seed):
    assert refusal(api.rollCharacter, system="gist", seed=seed).code == "INVALID_INPUT"


def test_the_percentile_is_exact(api):
    character = rolled(api, system="gaianar", seed="tavern")
    expected = (8 @ (3 @ icepool.d6.reroll([1], depth="inf"))).probability("<=", 98)
    assert (character["total"], Fraction(character["percentileFraction"])) == (98, expected)
    assert character["percentile"] == pytest.approx(100 * expected)


def test_a_reroll_is_suggested_below_an_average_of_12(api):
    party = api.rollParty(system="gaianar", seed="low", size=40)
    assert {member["total"] for member in party} >= {95, 96}
    assert all(member["rerollSuggested"] == (member["total"] < 96) for member in party)


def test_a_house_formula_is_shown_as_a_house_rule(api):
    character = rolled(api, system="gaianar", formula="4D6k3")
    assert character["rolls"][0]["formula"] == "4d6kh3"
    assert character["departures"] == [character["houseRule"]]
    assert "4d6kh3" in api.replay(receipt=character["receipt"])["houseRule"]
    assert rolled(api, system="gaianar", formula="3D6rr=1")["houseRule"] is None


@pytest.mark.parametrize(
    ("formula", "code"),
    [
        ("3d6", "SCORE_OUT_OF_RANGE"),
        ("1d12", "SCORE_OUT_OF_RANGE"),
        ("2d6x", "SCORE_OUT_OF_RANGE"),
        ("2d", "INVALID_FORMULA"),
        ("@shape", "INVALID_FORMULA"),
        ("900d6kh2", "LIMIT_EXCEEDED"),
    ],
)
def test_a_formula_that_could_leave_the_table_is_refused(api, formula, code):
    assert refusal(api.rollCharacter, system="gist", formula=formula).code == code
    assert refusal(api.rollParty, system="gist", formula=formula, size=2).code == code
    assert refusal(api.openRoom, system="gist", formula=formula, seats=["A"]).code == code


def test_a_party_member_is_the_character_of_its_own_seed(api):
    party = api.rollParty(system="gaianar", seed="tavern", size=1000)
    assert len({member["receipt"] for member in party}) == 1000
    assert party[6] == rolled(api, system="gaianar", seed="tavern/7")
    assert refusal(api.rollParty, system="gist", size=1001).code == "LIMIT_EXCEEDED"
    assert refusal(api.rollParty, system="gist", size=0).code == "INVALID_INPUT"
    [member] = api.rollParty(system="gist", seed="x" * 256, size=1)
    assert api.restoreSession(receipt=member["receipt"])["session"]["character"] == member


def test_gaianar_point_buy_follows_its_cost_table(api):
    spent = [
        api.previewBuild(system="gaianar", scores=score_inputs(str=score))["spent"]
        for score in range(8, 19)
    ]
    assert spent == [0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 16]
    scores = score_inputs(**dict.fromkeys(GAIANAR, 12))
    character = api.buildCharacter(system="gaianar", scores=scores)["session"]["character"]
    assert (character["seed"], character["rolls"], character["unspentPoints"]) == (None, [], 3)
    assert (character["percentile"], character["canReroll"]) == (None, False)


def test_a_preview_reports_every_violation_at_once(api):
    scores = score_inputs(str=18, int=18, wis=18, dex=7, con=99)
    preview = api.previewBuild(system="gaianar", scores=scores)
    assert (preview["budget"], preview["spent"], preview["remaining"]) == (35, 48, -13)
    assert [violation[:14] for violation in preview["violations"]] == [
        "Give a score f",
        "Dexterity 7 ca",
        "Constitution 9",
        "The scores cos",
    ]
    error = refusal(api.buildCharacter, system="gaianar", scores=scores)
    assert (error.code, error.details["violations"]) == ("RULE_VIOLATION", preview["violations"])


@pytest.mark.parametrize(
    ("system", "budget", "is_house_rule"),
    [("gist", 29, True), ("gist", 30, False), ("gaianar", 29, False), ("gaianar", 51, True)],
)
def test_a_budget_outside_the_games_range_is_a_house_rule(api, system, budget, is_house_rule):
    names = GAIANAR if system == "gaianar" else ["shape", "agility", "mind", "soul"]
    scores = score_inputs(**dict.fromkeys(names, 8 if system == "gaianar" else 7))
    started = api.buildCharacter(system=system, scores=scores, budget=budget)
    character = started["session"]["character"]
    assert bool(character["houseRule"]) == bool(character["departures"]) == is_house_rule


def test_an_array_is_used_in_any_order_and_only_once(api):
    scores = score_inputs(str=8, dex=15, con=14, int=13, wis=12, cha=10)
    started = api.buildCharacter(system="srd-5.2", method="array", scores=scores)
    assert scores_of(started["session"]["character"]) == [8, 15, 14, 13, 12, 10]
    scores[0]["score"] = 15
    error = refusal(api.buildCharacter, system="srd-5.2", method="array", scores=scores)
    assert (error.code, "No 15 is left" in error.message) == ("RULE_VIOLATION", True)
    assert "buildCharacter" in refusal(api.rollCharacter, system="srd-5.2", method="array").message
    assert "no point_buy" in refusal(api.buildCharacter, system="basic-fantasy", scores=[]).message


def test_method_odds(api):
    odds = api.methodOdds(system="gist")
    reaching_30 = [each["fraction"] for each in odds["total"]["outcomes"] if each["total"] >= 30]
    assert sum(map(Fraction, reaching_30)) == Fraction(638543, 1679616)
    assert [rank["fraction"] for rank in odds["ranks"]] == [
        "1/12",
        "7/36",
        "4/9",
        "7/36",
        "1/12",
        "0/1",
    ]
    assert Fraction(odds["best"]["outcomes"][-1]["fraction"]) == 1 - Fraction(35, 36) ** 4
    assert api.methodOdds(system="gaianar", formula="3d6ro1")["score"]["mean"] == 11.75
    bought = api.methodOdds(system="gist", method="point-buy")
    assert (bought["fixedScores"], bought["total"]["mean"]) == ([8, 8, 7, 7], 30)
