"""Seeded random formulas, loaded dice, and odds by brute force."""

import random
from collections import Counter
from fractions import Fraction

import pytest

from rollwright.dice import distribution, parse, roll, rolls_of
from rollwright.dice.stream import OutOfFacesError, Replay
from rollwright.errors import Code, RollwrightError

TARGETED = ("rr", "ro", "x", "xo", "x1", "x2", "xo1", "!!")
FINITE = ("ro", "xo", "x1", "x2", "xo1", "kh", "kl", "dh", "dl", "min", "max")
MODIFIERS = (*FINITE, "rr", "x", "!!")


def roll_set(text, seed, label, count):
    return list(rolls_of(text, seed, label, count))


def rolled(text, *faces):
    """A roll on exactly these faces."""
    result = roll(parse(text), Replay([face - 1 for face in faces]))
    assert [die.face for die in result.dice] == list(faces)
    return result


def refusal(action, *arguments, code=Code.INVALID_FORMULA):
    with pytest.raises(RollwrightError) as caught:
        action(*arguments)
    assert caught.value.code is code, caught.value.message
    return caught.value


def chances(text):
    odds = distribution(parse(text))
    return {total: Fraction(weight, odds.denominator) for total, weight in odds.weights.items()}


def brute_force(formula, rarest):
    """Each total's chance by every path through the roller, and the chance of paths not taken."""
    paths = Counter()
    pending = [((), 1)]
    while pending:
        drawn, one_in = pending.pop()
        try:
            paths[roll(formula, Replay(drawn)).total, one_in] += 1
        except OutOfFacesError as error:
            (sides,) = error.args
            if one_in * sides <= rarest:
                pending += [((*drawn, face), one_in * sides) for face in range(sides)]
    found = Counter()
    for (total, one_in), number in paths.items():
        found[total] += Fraction(number, one_in)
    return dict(found), 1 - sum(found.values())


def random_pool(rng, dice=3, sides=(1, 2, 3, 4, "F"), words=MODIFIERS, modifiers=3):
    faces = rng.choice(sides)
    top = 1 if faces == "F" else faces

    def target():
        return f"{rng.choice(['=', '=', '<', '<=', '>', '>='])}{rng.randint(0, top)}"

    text = f"{rng.randint(0 if rng.random() < 0.1 else 1, dice)}d{faces}"
    for word in rng.choices(words, k=rng.randint(0, modifiers)):
        largest = top + 1 if word in ("min", "max") else dice
        text += word + (target() if word in TARGETED else str(rng.randint(0, largest)))
    if rng.random() < 0.15:
        text += rng.choice(["cs", "cs", "cf"]) + target()
    return text + (f"df{target()}" if rng.random() < 0.12 else "")


SHAPES = (
    *("{} + {}", "{}-{}", "{} * {}", "({} − {})", "-({})×+{}", "({}) x ({})"),
    *("floor({} / {})", "CEIL(({})/2 + {}/3)", "min({}, {})", "max({},{}, 2)[best]"),
    *("round(({})/2 - {}/4)", "abs({} - {})", "floor(abs(({})/2 - {}))"),
    *(
        "{{{}, {}}}kh",
        "{{{}, 2, {}}}dl[two]",
        "{{{}, {}, 3}}kl2cs>=2",
        "{{{},{},1}}dhdl",
        "{{{},{}}}",
    ),
    *("if({} > 2, {}, {})", "if(({})/2 <= {}, 1, {})[hit]", "if({} = 1 or not {} , {}, 0)"),
    *(
        "if({} != 2 and ({} < 3 or {} >= 4), 5, -1)",
        "round(if({} > 1, 1/2, {}))",
        "floor(7 / if({} < 4, {}, 0))",
    ),
)


def random_expression(rng, pool=random_pool, depth=2):
    if not depth or rng.random() < 0.2:
        leaf = pool(rng) if rng.random() < 0.7 else str(rng.randint(0, 9))
        return leaf + rng.choice(["", "", "", "[fire]", " [cold − ½]"])
    shape = rng.choice(SHAPES)
    return shape.format(*(random_expression(rng, pool, depth - 1) for _ in range(3)))


def valid_formulas(make, count, seed=0):
    rng = random.Random(seed)
    while count:
        try:
            formula = parse(make(rng))
        except RollwrightError:
            continue
        count -= 1
        yield formula
