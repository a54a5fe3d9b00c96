from collections import Counter
from fractions import Fraction
from itertools import permutations, product

import pytest

from rollwright.characters.creation import roll_character
from rollwright.characters.methods import AttributeDiceInput, RollCharacterInput, SetRulesInput
from rollwright.characters.score_steps import Arrange
from tests.support.server import refusal, score_inputs, scores_of


def rolled(api, system="srd-5.2", **rules):
    return api.rollCharacter(system=system, seed="tavern", setRules=rules)["session"]["character"]


def discarded(character):
    return [roll["total"] for roll in character["discardedRolls"]]


def test_the_vectors(api):
    seven = rolled(api, rolls=7)
    assert (scores_of(seven), discarded(seven)) == ([17, 13, 11, 15, 13, 12], [9])
    assert seven["departures"] == [seven["houseRule"]]
    assert (
        seven["houseRule"]
        == "House rule: rolled with 4d6kh3, the best of 7 rolls, where the game has 4d6kh3."
    )
    capped = rolled(api, maxTotal=75)
    assert (scores_of(capped), discarded(capped)) == (
        [12, 10, 16, 12, 15, 8],
        [9, 17, 13, 11, 15, 13],
    )
    assert api.replay(receipt=capped["receipt"]) == capped


def test_the_later_of_equal_totals_is_dropped(api):
    character = api.rollCharacter(
        system="gist", seed="tavern", formula="1d6 + 1", setRules={"rolls": 5}
    )
    character = character["session"]["character"]
    assert (scores_of(character), discarded(character)) == ([3, 5, 4, 6], [3])


def test_the_reroll_follows_the_same_rules(api):
    started = api.rollCharacter(system="gaianar", seed="tavern", setRules={"minTotal": 105})
    first, second = started["session"]["character"], api.edit("rerollScores", started)["character"]
    assert min(first["total"], second["total"]) >= 105
    assert discarded(first)[:8] == [9, 11, 15, 13, 10, 15, 13, 12]
    assert discarded(second)[:8] == [15, 12, 12, 14, 10, 9, 10, 15]


def test_dice_for_one_attribute_keep_the_scores_in_order(api):
    started = api.rollCharacter(
        system="gist",
        seed="tavern",
        setRules={"formulas": [{"attribute": "agi", "formula": "d6+6"}]},
    )
    character = started["session"]["character"]
    assert (scores_of(character), character["canArrange"]) == ([6, 9, 7, 10], False)
    scores = score_inputs(shape=9, agility=6, mind=7, soul=10)
    assert "house rule" in refusal(api.edit, "arrangeScores", started, scores=scores).message


@pytest.mark.parametrize(
    "rules",
    [{}, {"rolls": 6}, {"swaps": 99}, {"formulas": [{"attribute": "str", "formula": "4D6k3"}]}],
)
def test_rules_that_say_nothing_new_are_no_house_rule(api, rules):
    assert (
        rolled(api, **rules)
        == api.rollCharacter(system="srd", seed="tavern")["session"]["character"]
    )


@pytest.mark.parametrize(
    ("rules", "code", "words"),
    [
        ({"minTotal": 90}, "RULE_VIOLATION", "Only 1 set in 1"),
        ({"minTotal": 80, "maxTotal": 70}, "RULE_VIOLATION", "No set meets"),
        ({"rolls": 5}, "INVALID_INPUT", "at least 6"),
        ({"rolls": 2**31 - 1}, "LIMIT_EXCEEDED", "at most 40"),
        ({"swaps": -1}, "INVALID_INPUT", "0 or more"),
        (
            {"rolls": 7, "formulas": [{"attribute": "str", "formula": "3d6"}]},
            "INVALID_INPUT",
            "same dice",
        ),
        (
            {"formulas": [{"attribute": "str", "formula": "3d6"}] * 2},
            "INVALID_INPUT",
            "at most once",
        ),
        (
            {"formulas": [{"attribute": "str", "formula": "1d100"}]},
            "SCORE_OUT_OF_RANGE",
            "1 to 100",
        ),
        ({"formulas": [{"attribute": "str", "formula": "3d6x5"}]}, "INVALID_FORMULA", "3d6x=5"),
    ],
)
def test_bad_rules_are_refused_before_any_roll(api, rules, code, words):
    for call, more in (
        (api.rollCharacter, {}),
        (api.openRoom, {"seats": ["A"]}),
        (api.methodOdds, {}),
    ):
        error = refusal(call, system="srd-5.2", setRules=rules, **more)
        assert (error.code, words in error.message) == (code, True)


def shares(odds):
    return {each["total"]: Fraction(each["fraction"]) for each in odds["outcomes"]}


def shares_of(values):
    counts = Counter(values)
    return {value: Fraction(count, counts.total()) for value, count in counts.items()}


@pytest.mark.parametrize(
    ("rules", "sides"),
    [
        ({"rolls": 6}, [4] * 6),
        ({"minTotal": 15}, [4] * 4),
        ({"rolls": 6, "minTotal": 14, "maxTotal": 17}, [4] * 6),
        ({"formulas": [{"attribute": "mind", "formula": "1d7+1"}]}, [4, 4, 7, 4]),
        ({"formulas": [{"attribute": "soul", "formula": "1d9+1"}], "maxTotal": 14}, [4, 4, 4, 9]),
    ],
)
def test_the_odds_are_those_of_brute_force(server, rules, sides):
    every_set = (sorted(each)[::-1][:4] for each in product(*(range(2, n + 2) for n in sides)))
    sets = [s for s in every_set if rules.get("minTotal", 0) <= sum(s) <= rules.get("maxTotal", 99)]
    request = {"system": "gist", "formula": "1d4+1", "setRules": rules}
    odds = server.rest.methodOdds(**request)
    totals = shares_of(map(sum, sets))
    assert shares(odds["total"]) == totals
    assert shares(odds["score"]) == shares_of(score for each in sets for score in each)
    assert list(map(shares, odds["ranked"])) == list(map(shares_of, zip(*sets, strict=True)))
    for member in server.rest.rollParty(**request, seed="odds", size=5):
        no_better = sum(share for total, share in totals.items() if total <= member["total"])
        assert Fraction(member["percentileFraction"]) == no_better


@pytest.mark.parametrize("first", [(3, 4, 5, 6, 7, 8), (3, 3, 4, 4, 5, 5), (3, 3, 3, 4, 5, 5)])
@pytest.mark.parametrize("swaps", [1, 2, 3])
def test_so_many_swaps_allow_just_the_orders_that_they_reach(catalog, first, swaps):
    game = catalog["basic-fantasy"]
    dice = list(map(AttributeDiceInput, game.attribute_keys, map(str, first), strict=True))
    rules = SetRulesInput(formulas=dice, swaps=swaps)
    state = roll_character(game, RollCharacterInput(game.id, set_rules=rules)).state
    reached = {first}
    for _ in range(swaps):
        for order, one, other in list(product(reached, range(6), range(6))):
            scores = list(order)
            scores[one], scores[other] = scores[other], scores[one]
            reached.add(tuple(scores))
    assert {
        each for each in permutations(first) if not any(Arrange(each).violations(state))
    } == reached


def test_one_swap_can_be_changed_but_not_repeated(api):
    started = api.rollCharacter(system="cairn", seed="tavern")
    api.edit("arrangeScores", started, scores=score_inputs(str=15, dex=11, wil=9))
    error = refusal(api.edit, "arrangeScores", started, scores=score_inputs(str=15, dex=9, wil=11))
    assert error.message == "Only 1 swap of two scores may be made, from 9, 11, 15."
    changed = api.edit("arrangeScores", started, scores=score_inputs(str=11, dex=9, wil=15))
    assert (changed["character"]["departures"], changed["character"]["swaps"]) == ([], 1)
