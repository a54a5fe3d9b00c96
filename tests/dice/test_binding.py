"""Names: binding them, reading them lazily, and what they can come to."""

import random
from fractions import Fraction
from itertools import product

import pytest

from rollwright.dice import (
    FractionError,
    IllegalDiceError,
    Span,
    Stream,
    TooLargeError,
    ZeroDivisorError,
    parse,
    parse_condition,
    parse_typed,
    roll,
)
from rollwright.errors import Code, RollwrightError
from rollwright.shapes import plain
from tests.dice.support import random_expression, random_pool, refusal, valid_formulas

NAMED = (
    *("@a", "@b", "-@a", "has(c)", "(@a)d4kh2", "1d(@b + 3)x", "(abs(@a))d(@b + 4)ro3"),
    *("if(@a, @b, 1d4)", "if(@a > 0 and @b, (@a - 1)d6, @b)", "if(1d2 = 1 or @a, 1, @b)"),
    *("if(@b <= 0, 0, floor(6 / @b))", "if(not has(c), 2d4kh, 1d4 + 1)"),
)


def with_names(rng):
    return random_expression(rng, lambda rng: rng.choice([*NAMED, random_pool(rng)]))


@pytest.mark.parametrize(
    ("text", "values", "bound"),
    [
        ("(@a)d6 + 1d(@b)x", {"a": 3, "b": 8}, "3d6 + 1d8x"),
        ("1d(@a)x=6 + 1d(@b)x=6", {"a": 6, "b": 66}, "1d6x + 1d(66)x=6"),
        ("(@a)d(@b)", {"a": parse("1 + 1"), "b": parse("@c")}, "2d(@c)"),
        ("if(@a, 2d20kh + 1, @never)", {"a": -1}, "2d20kh1 + 1"),
        ("2 * if(@a, @never, 1d4 + 1)", {"a": 0}, "2 * (1d4 + 1)"),
        ("1 - if(@a > 1/2, -1d4, 0)[luck]", {"a": 1}, "1 - (-1d4)[luck]"),
        ("if(has(a) and @never > 1d6, @never, 2)", {"has(a)": 0}, "2"),
        ("if(@a and 1d6 > @b, 1, 2)", {"a": 1, "b": 3}, "if(1d6 > 3, 1, 2)"),
        ("if(1d6 > 3 or @a or @never, 1, 2)", {"a": 1}, "if(1d6 > 3 or 1, 1, 2)"),
        ("if(@a, 1, 2)", {"a": parse("1d6x>=5")}, "if(1d6x>=5 != 0, 1, 2)"),
        ("@a + 1", {"a": parse_condition("@b > 2")}, "if(@b > 2, 1, 0) + 1"),
        ("{@a, @a}kh", {"a": parse("1d4")}, "{1d4, 1d4}kh1"),
    ],
)
def test_binding(text, values, bound):
    for _ in ("anew", "from the cache"):
        asked = []
        formula = parse(text).bind(lambda name: asked.append(name) or values[name])  # noqa: B023
        assert (formula.text, asked) == (bound, list(values))


def test_a_bound_formula_is_the_one_that_its_text_gives():
    rng = random.Random(0)
    values = [
        0,
        1,
        2,
        -1,
        Fraction(3, 2),
        *map(parse, ["1d4", "-1d2x=1", "1d3 + 1", "-2 * 1d2[a]"]),
    ]
    compared = 0
    for formula in valid_formulas(with_names, 1000):
        try:
            bound = formula.bind(lambda _: rng.choice(values))
        except RollwrightError:
            continue
        again = parse_typed(bound.text)
        assert (again.text, again.lowest, again.highest) == (
            bound.text,
            bound.lowest,
            bound.highest,
        )
        first, second = (plain(roll(each, Stream("bound", "dice/0"))) for each in (bound, again))
        assert first == second, formula
        compared += 1
    assert compared > 500


def test_a_bound_formula_is_held_to_the_limit_on_nesting():
    deep = parse("(" * 15 + "@a" + ")" * 15)
    refusal(deep.bind, {"a": deep}, code=Code.LIMIT_EXCEEDED)


def test_a_condition_is_1_or_0():
    condition = parse_condition("@constitution>=9 AND NOT has(@class.thief)")
    assert condition.text == "@constitution >= 9 and not has(class.thief)"
    assert condition.names == ("constitution", "has(class.thief)")
    evaluate = condition.evaluator({"constitution": 0, "has(class.thief)": 1})
    assert [evaluate(values) for values in ([9, 0], [9, 1], [8])] == [1, 0, 0]
    assert condition.bind({"constitution": 12, "has(class.thief)": 1}).lowest == 0
    assert parse_condition("@a").bind({"a": 7}).lowest == 1
    assert parse("@a").bind({"a": 7}).lowest == 7
    assert "dice" in refusal(parse_condition, "1d6 > 3").message


def test_formulas_are_equal_by_their_text():
    one, same = parse("d6 # mine"), parse("1d6")
    assert (one == same, one != same, hash(one) == hash(same)) == (True, False, True)
    assert parse("@a") != parse_condition("@a")


def test_an_evaluator_reads_only_the_branch_taken():
    formula = parse("if(@a or @b, @c, {@d, 1, @e}kh2)")
    evaluate = formula.evaluator({name: name for name in formula.names})
    assert evaluate({"a": 1, "c": 5}) == 5
    assert evaluate({"a": 0, "b": 0, "d": -3, "e": 4}) == 5


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("@score - 2 * @bonus", Span(-3, 24)),
        ("(@score)d6rr1 + @damage", Span(7, 116, has_dice=True, draws=22.6)),
        ("if(@bonus > 0, (@bonus)d4, 1d6)", Span(1, 12, has_dice=True, draws=3)),
        ("if(@bonus >= 1, floor(6 / @bonus), 0)", Span(0, 6)),
        ("if(@score < 3, floor(1 / @bonus), 5)", Span(5, 5)),
        ("round(@half)", Span(1, 9)),
    ],
)
def test_spans(text, span):
    found = parse(text).span(SPANS)
    assert (found.bounds, found.has_fractions, found.has_dice) == (
        span.bounds,
        False,
        span.has_dice,
    )
    assert found.draws == pytest.approx(span.draws)


SPANS = {
    "score": Span(3, 18),
    "bonus": Span(-3, 3),
    "half": Span(Fraction(1, 2), 9, has_fractions=True),
    "damage": Span(1, 8, has_dice=True, draws=1),
}


@pytest.mark.parametrize(
    ("text", "kind", "quote"),
    [
        ("floor(6 / @bonus)", ZeroDivisorError, "@bonus"),
        ("if(1d2 = 1 and @bonus > 0, floor(6 / @bonus), 0)", ZeroDivisorError, "@bonus"),
        ("1 + @half", FractionError, "1 + @half"),
        ("floor((@half)d6)", FractionError, "@half"),
        ("@score * 200000000", TooLargeError, "@score * 200000000"),
        ("(@score * 100)d6", TooLargeError, "(@score * 100)d6"),
        ("(@score * 50)d6 + (@score * 50)d4", TooLargeError, "too many dice"),
        ("(@bonus)d6", IllegalDiceError, "(@bonus)d6"),
        ("1d(@score - 3)", IllegalDiceError, "1d(@score - 3)"),
        ("1d(@score)rr<4", IllegalDiceError, "never end"),
        ("(@damage)d6", IllegalDiceError, "@damage"),
    ],
)
def test_spans_refuse_in_the_formula_s_own_words(text, kind, quote):
    with pytest.raises(kind) as caught:
        parse(text).span(SPANS)
    assert quote in caught.value.message


def test_deeply_nested_conditions_are_spanned():
    nested = parse("if(@score<9*" * 19 + "1" + ", 2, 1)" * 19)
    assert nested.span(SPANS).bounds == (1, 2)


def test_a_span_holds_for_every_value_of_the_names():
    rng = random.Random(0)
    stream, spanned = Stream("spans", "dice/0"), 0
    for formula in valid_formulas(with_names, 400):
        ranges = {
            "a": range(rng.randint(-1, 1), 3),
            "b": range(rng.randint(-1, 1), 3),
            "has(c)": (0, 1),
        }
        try:
            span = formula.span({name: Span(each[0], each[-1]) for name, each in ranges.items()})
        except RollwrightError:
            continue
        spanned += 1
        for values in product(*ranges.values()):
            bound = formula.bind(dict(zip(ranges, values, strict=True)))
            assert span.lowest <= roll(bound, stream).total <= span.highest, (formula, values)
            assert bound.expected_draws <= span.draws + 1e-9, (formula, values)
    assert spanned > 250
