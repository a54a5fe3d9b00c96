"""Every way to the odds, against known counts, brute force and icepool."""

import random
from fractions import Fraction
from functools import partial

import icepool
import pytest
from icepool import d

from rollwright.dice import distribution, odds_cost, parse
from tests.dice.support import (
    FINITE,
    brute_force,
    chances,
    random_expression,
    random_pool,
    valid_formulas,
)


@pytest.mark.parametrize(
    ("text", "lowest", "denominator", "counts"),
    [
        ("3d6rr1", 6, 125, "1 3 6 10 15 18 19 18 15 10 6 3 1"),
        ("4d6kh3", 3, 1296, "1 4 10 21 38 62 91 122 148 167 172 160 131 94 54 21"),
        ("floor(1d4 / if(1d6 < 7, 2, 0))", 0, 4, "1 2 1"),
        ("0d6 - 2", -2, 1, "1"),
    ],
)
def test_known_counts(text, lowest, denominator, counts):
    odds = distribution(parse(text))
    assert list(odds.weights.items()) == list(enumerate(map(int, counts.split()), lowest))
    assert odds.denominator == denominator


def test_four_gist_rolls_reach_30():
    totals = distribution(parse("2d6")).repeated(4)
    assert totals.chance(lambda total: total >= 30) == Fraction(638543, 1679616)


@pytest.mark.parametrize(
    "make",
    [
        partial(random_pool, words=FINITE),
        partial(random_pool, dice=5, words=("kh", "kl", "dh", "dl", "min", "max")),
        partial(random_expression, pool=partial(random_pool, dice=2, words=FINITE, modifiers=1)),
    ],
)
def test_finite_formulas_equal_brute_force(make):
    compared = 0
    for formula in valid_formulas(make, 200):
        expected, unexplored = brute_force(formula, rarest=1500)
        if not unexplored:
            assert chances(formula.text) == expected, formula
            compared += 1
    assert compared > 150


def test_endless_formulas_agree_with_brute_force_as_far_as_it_goes():
    words = (*FINITE, "rr", "rr", "x", "x", "x", "!!", "!!")
    make = partial(random_pool, dice=2, sides=(2, 3, "F"), words=words)
    close = 0
    for formula in valid_formulas(make, 450):
        if odds_cost(formula) > 50_000:
            continue
        found, unexplored = brute_force(formula, rarest=5000)
        exact = chances(formula.text)
        assert 0 <= 1 - sum(exact.values()) < 1e-12, formula
        for total in {*found, *exact}:
            assert -1e-12 < exact.get(total, 0) - found.get(total, 0) <= unexplored, formula
        close += 0 < unexplored < 0.01
    assert close > 30


STEPS = icepool.Pool([d(sides) for sides in (4, 6, 8, 10, 12)])


def compounding_on_5(face):
    return face + d(6).explode([5, 6], depth=35) if face >= 5 else face


def chances_of(die):
    return {total: Fraction(weight, die.denominator()) for total, weight in die.items() if weight}


def test_random_pools_equal_icepool():
    rng = random.Random(0)
    for _ in range(120):
        dice, sides = rng.randint(1, 8), rng.choice([4, 6, 8, 12])
        die, text = d(sides), f"{dice}d{sides}"
        for word in rng.choices(["rr", "ro", "min", "max"], k=rng.randint(0, 2)):
            number = rng.randint(1, sides)
            text += f"{word}{number}"
            fresh = d(sides).reroll([number], depth="inf") if word == "rr" else d(sides)
            if word in ("rr", "ro"):
                die = die.map({number: fresh})
            else:
                die = die.clip(number, None) if word == "min" else die.clip(None, number)
        low = rng.randint(0, dice - 1)
        high = rng.randint(low + 1, dice)
        text += f"dl{low}dh{dice - high}"
        assert chances(text) == chances_of(die.pool(dice)[low:high].sum()), text


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("30d6", lambda: 30 @ d(6)),
        ("12d10rr5ro<3", lambda: 12 @ d(10).reroll([5], depth="inf").map({1: d(10), 2: d(10)})),
        ("12d20kh6", lambda: d(20).highest(12, 6)),
        ("5d10cs>=8df=1", lambda: 5 @ d(10).map(lambda face: (face >= 8) - (face == 1))),
        ("6d6df<3", lambda: 6 @ d(6).map({1: -1, 2: -1})),
        ("6d6cf<3", lambda: 6 @ d(6).map(lambda face: int(face < 3))),
        ("1d8x3=8", lambda: d(8).explode(depth=3)),
        ("{4d6kh3, 3d6}kl", lambda: icepool.lowest(d(6).highest(4, 3), 3 @ d(6))),
        ("{d4, d6, d8, d10, d12}kh2", lambda: STEPS.highest(2).sum()),
        ("{d4, d6, d8, d10, d12}kl2", lambda: STEPS.lowest(2).sum()),
        ("{d4, d6, d8, d10, d12}dl", lambda: STEPS.highest(4).sum()),
        ("{d4, d6, d8, d10, d12}dldh", lambda: STEPS[1:4].sum()),
        ("{d4, d6, d8, d10, d12}kh2kl", lambda: STEPS[3:4].sum()),
        ("{d4, d6, d8, d10, d12}kl2kh", lambda: STEPS[1:2].sum()),
        ("if(1d20+5 >= 15, 2d6, 0)", lambda: (d(20) + 5 >= 15).if_else(2 @ d(6), 0)),
        ("abs(2d6 - 1d12)", lambda: abs(2 @ d(6) - d(12))),
        ("4dF", lambda: 4 @ (d(3) - 2)),
        ("9d10kl5cs>=4", lambda: d(10).pool(9).lowest(5).keep_outcomes(range(4, 11)).size()),
        ("5d6xo", lambda: 5 @ d(6).explode(depth=1)),
        ("floor((2d6 - 9) / 1d4) * 1d3", lambda: ((2 @ d(6) - 9) // d(4)) * d(3)),
        ("max(1d8, 2d4, 3) - 1d6", lambda: icepool.highest(d(8), 2 @ d(4), 3) - d(6)),
    ],
)
def test_formulas_equal_icepool(text, oracle):
    assert chances(text) == chances_of(oracle())


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("3d6x", lambda: 3 @ d(6).explode(depth=25)),
        ("2d10x>=9", lambda: 2 @ d(10).explode([9, 10], depth=25)),
        ("1d8x - 1d6x", lambda: d(8).explode(depth=25) - d(6).explode(depth=25)),
        ("5d10!!k3", lambda: d(10).explode(depth=16).highest(5, 3)),
        ("3d6ro1!!>=5", lambda: 3 @ d(6).reroll([1], depth=1).map(compounding_on_5)),
        ("{1d8x, 1d6x}kh", lambda: icepool.highest(*(d(n).explode(depth=25) for n in (8, 6)))),
        ("2dFx", lambda: 2 @ (d(3) - 2).explode(depth=35)),
        ("2d20xkh2", lambda: d(20).explode_to_pool(2, depth=12).highest(2).sum()),
    ],
)
def test_exploding_dice_equal_icepool_but_for_the_remainder(text, oracle):
    ours, theirs = chances(text), chances_of(oracle())
    assert sum(abs(ours.get(t, 0) - theirs.get(t, 0)) for t in {*ours, *theirs}) < 1e-12
    assert 0 < 1 - sum(ours.values()) < 1e-12


@pytest.mark.parametrize(
    ("one", "same"),
    [
        ("3d6x>4", "3d6x>4kh999"),
        ("4d6x3>4", "4d6x3>4kh999"),
        ("3d6ro1xo2>4rr2cs>3df=1", "3d6ro1xo2>4rr2kh999cs>3df=1"),
        ("3d6rr1x", "3d6rr1xkh999"),
        ("2d6xrr1", "2d6xrr1kh999"),
        ("1d6x1x6", "1d6x1x6kh999"),
        ("2d6xro<3min2cs>2", "2d6xro<3min2kh999cs>2"),
    ],
)
def test_following_one_die_equals_following_every_hand(one, same):
    first, second = chances(one), chances(same)
    assert sum(abs(first.get(t, 0) - second.get(t, 0)) for t in {*first, *second}) < 1e-12


def test_the_listed_totals_of_an_exploding_die_are_exact():
    for total, chance in chances("1d6x").items():
        assert total % 6
        assert chance == Fraction(1, 6 ** (total // 6 + 1))
