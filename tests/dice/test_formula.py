import random
from fractions import Fraction
from math import ceil, floor, inf

import pytest

from rollwright.dice import Stream, distribution, odds_cost, parse, roll, rolls_of
from rollwright.errors import Code
from tests.dice.support import random_expression, refusal, roll_set, valid_formulas


@pytest.mark.parametrize(
    ("text", "lowest", "highest"),
    [
        ("3d6rr1", 6, 18),
        ("3d6ro1", 3, 18),
        ("3d6rr>4", 3, 12),
        ("4d6kh3", 3, 18),
        ("5d6dh1dl1", 3, 18),
        ("2d6dl5", 0, 0),
        ("3d6min2max5", 6, 15),
        ("10d6cs>=5", 0, 10),
        ("10d6min5cs>=5", 10, 10),
        ("4dF", -4, 4),
        ("-1d8", -8, -1),
        ("(1d6-3)*(1d4-5)", -12, 8),
        ("ceil(3d6/4)", 1, 5),
        ("2d6xo", 2, 24),
        ("2d6x", 2, inf),
        ("0d6x", 0, 0),
        ("1d6x>6", 1, 6),
        ("10-1d6x", -inf, 9),
        ("0*1d6x", 0, 0),
        ("4d6xkh3", 3, 18),
        ("1d6xdl900", 0, inf),
        ("min(18, 3d6x)", 3, 18),
        ("floor(12/1d6x)", 0, 12),
        ("3d6xcs1", 0, 3),
        ("3d6xcs6df=1", -3, inf),
        ("3d6x1df=1", -inf, 18),
        ("2d8x3=8", 2, 40),
        ("5d10!!kh3", 3, inf),
        ("5d10!!max15", 5, 75),
        ("5d10!!cs>=12", 0, 5),
        ("{1d8x, 1d6}kl", 1, 6),
        ("{1d8x, 1d6, 4}cs>=4", 1, 3),
        ("abs(1d6 - 5)", 0, 4),
        ("round(-5/2) + round(1/2)", -1, -1),
        ("if(1d6 > 3, 1d4, -2)", -2, 4),
        ("if(1d6 > 6, 1d4x, -2)", -2, -2),
    ],
)
def test_bounds(text, lowest, highest):
    assert (parse(text).lowest, parse(text).highest) == (lowest, highest)


def test_bounds_contain_every_total():
    stream = Stream("bounds", "dice/0")
    for formula in valid_formulas(random_expression, 500):
        totals = [roll(formula, stream).total for _ in range(20)]
        if odds_cost(formula) < 3_000:
            totals += distribution(formula).weights
        assert formula.lowest <= min(totals) <= max(totals) <= formula.highest, formula


@pytest.mark.parametrize(
    "text",
    [
        "5",
        "2d6+1d4",
        "3d6rr1",
        "3d6ro<3",
        "3d6x>3",
        "2d6min4xo4",
        "2d6rr1x1",
        "2d4x>2max2rr2ro1",
        "3d4ro1!!>2",
    ],
)
def test_expected_draws_match_what_is_drawn(text):
    rolls = roll_set(text, "draws", "dice/0", 3000)
    drawn = sum(len(each.dice) for each in rolls) / len(rolls)
    assert parse(text).expected_draws == pytest.approx(drawn, rel=0.04)


def test_names_are_unique_and_in_order():
    formula = parse("@B + @a.to_hit * @b")
    assert (formula.names, formula.has_dice) == (("b", "a.to_hit"), False)
    assert parse("0d6").has_dice


@pytest.mark.parametrize(
    ("text", "value", "bound"),
    [
        ("1d20 + @a", 0, "1d20 + 0"),
        ("1d20 + @a", -2, "1d20 - 2"),
        ("1d20 - @a[str]", -2, "1d20 + 2[str]"),
        ("@a + 1[@a]", Fraction(4, 2), "2 + 1[@a]"),
        ("floor(6 / @a)", Fraction(-3, 2), "floor(6 / (-3 / 2))"),
        ("1d8 + @a", parse("-1d4"), "1d8 - 1d4"),
        ("1d8 - @a", parse("1d4+1"), "1d8 - (1d4 + 1)"),
        ("@a[outer]", parse("1d4[inner]"), "(1d4[inner])[outer]"),
    ],
)
def test_binding(text, value, bound):
    assert parse(text).bind({"a": value}).text == bound


def test_binding_checks_everything_again():
    assert "use one of @b" in refusal(parse("1 + @a").bind, {"b": 1}).message
    assert "zero" in refusal(parse("floor(1d6 / @a)").bind, {"a": 0}).message
    assert "floor" in refusal(parse("1d6 + @a").bind, {"a": Fraction(1, 2)}).message
    for value in [parse("501d6"), 2**30, 10**5000]:
        refusal(parse("@a + @a").bind, {"a": value}, code=Code.LIMIT_EXCEEDED)


@pytest.mark.parametrize(
    "use",
    [
        lambda formula: roll(formula, Stream("a", "b")),
        lambda formula: rolls_of(formula.text, "a", "b", 1),
        distribution,
        odds_cost,
    ],
)
def test_names_and_loose_fractions_cannot_be_rolled(use):
    error = refusal(use, parse("1d20 + @strength"))
    assert "need a character" in error.message
    assert error.details == {"position": 8}
    assert "floor" in refusal(use, parse("1d6 / 2", fractional=True)).message


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("@a", lambda a, b: a),
        ("(@a + @b + @a + 1) / 8", lambda a, b: (a + b + a + 1) / 8),
        ("ceil((@a + @b) / 2)", lambda a, b: ceil((a + b) / 2)),
        ("floor((@a - 10) / 2)", lambda a, b: floor((a - 10) / 2)),
        ("-(@a - (3 - @b)) * 2", lambda a, b: -(a - (3 - b)) * 2),
        ("floor(@a * @b / 3) - ceil(@a)", lambda a, b: floor(a * b / 3) - ceil(a)),
        ("ceil(@a / -4 / 3 * @b / 5)", lambda a, b: ceil(a / -4 / 3 * b / 5)),
        ("@a / max(1, @b) + min(@a, @b, 0)", lambda a, b: a / max(1, b) + min(a, b, 0)),
    ],
)
def test_evaluators_are_exact(text, meaning):
    evaluate = parse(text, fractional=True).evaluator({"a": 2, "b": 0})
    rng = random.Random(0)
    for _ in range(200):
        a, b = (rng.choice([n, Fraction(n, 6)]) for n in rng.choices(range(-30, 30), k=2))
        result = evaluate([b, None, a])
        assert isinstance(result, int | Fraction)
        assert result == meaning(Fraction(a), Fraction(b))


def test_evaluators_refuse_what_has_no_value():
    positions = {"a": 0}
    assert "dice" in refusal(parse("@a + 1d6").evaluator, positions).message
    assert "@b" in refusal(parse("@b").evaluator, positions).message
    error = refusal(parse("1 / @a", fractional=True).evaluator(positions), [0])
    assert error.details == {"position": 3}
    refusal(parse("@a * @a").evaluator(positions), [50_000], code=Code.LIMIT_EXCEEDED)
