import pytest

from rollwright.dice import DieStatus, Stream, TermKind, parse, roll, roller
from rollwright.dice.roller import MOST_ENTRIES
from rollwright.errors import Code
from rollwright.shapes import plain
from tests.dice.support import (
    random_expression,
    random_pool,
    refusal,
    roll_set,
    rolled,
    valid_formulas,
)

MARKS = {
    DieStatus.KEPT: "",
    DieStatus.DROPPED: "d",
    DieStatus.REROLLED: "r",
    DieStatus.COMPOUNDED: "c",
}


@pytest.mark.parametrize(
    ("text", "faces", "values", "total"),
    [
        ("3d6dh1dl1", [6, 4, 6], "6 4d 6d", 6),
        ("3d6dl1dh1", [6, 4, 6], "6 4d 6d", 6),
        ("4d6kh3kl2", [5, 1, 6, 3], "5 1d 6d 3", 8),
        ("2d20kh1 + 5", [7, 15], "7d 15", 20),
        ("2d20kl1 + 5", [7, 15], "7 15d", 12),
        *[(f"2d6{word}1", [3, 3], "3 3d", 3) for word in ("kh", "kl", "dh", "dl")],
        ("2d6kh5", [1, 2], "1 2", 3),
        ("2d6dl5", [1, 2], "1d 2d", 0),
        ("2d6kh0", [1, 2], "1d 2d", 0),
        ("2d6rr1", [1, 4, 1, 2], "1r 4 1r 2", 6),
        ("2d6ro1", [1, 4, 1], "1r 4 1", 5),
        ("2d6rr<3", [2, 3, 5], "2r 3 5", 8),
        ("2d6rr<=3", [3, 4, 5], "3r 4 5", 9),
        ("2d6rr>5", [5, 6, 1], "5 6r 1", 6),
        ("2d6rr>=5", [5, 4, 1], "5r 4 1", 5),
        ("2d6x", [6, 2, 6, 1], "6x 2 6x 1", 15),
        ("2d6xo", [6, 2, 6], "6x 2 6", 14),
        ("1d6xoxo", [6, 1, 2], "6x 1 2", 9),
        ("2d6xkl1", [6, 2, 1], "6xd 2d 1", 1),
        ("2d6kh1rr1", [1, 1, 4], "1r 1d 4", 4),
        ("2d6rr1kl1", [1, 5, 4], "1r 5d 4", 4),
        ("2d6min2rr1", [1, 3], "2 3", 5),
        ("2d6max5x", [6, 3], "5 3", 8),
        ("2d6min3kh1", [1, 2], "3 3d", 3),
        ("3d6cs>=5", [5, 4, 6], "1 0 1", 2),
        ("2d6xcs>=5", [6, 1, 5], "1x 0 1", 2),
        ("3dF", [1, 2, 3], "-1 0 1", 0),
        ("1dFrr<0", [1, 3], "-1r 1", 1),
        ("2d1000min9kl1", [1000, 2], "1000d 9", 9),
        ("3d6!!kh2", [6, 2, 6, 6, 1, 3], "13x 2d 9x 6xc 1c 3c", 22),
        ("2d6ro1!!cs>6", [1, 3, 6, 1], "1r 0 1x 1c", 1),
        ("2d8x3=8", [8, 8, 8, 8, 8], "8x 8x 8x 8 8", 40),
        ("3d6xo1>4", [5, 6, 1, 6], "5x 6 1 6", 18),
        ("4d10cs>=8df=1", [8, 1, 7, 10], "1 -1 0 1", 1),
        ("2d6cs<3df=1", [1, 2], "-1 1", 0),
        ("3d6df<3", [1, 2, 5], "-1 -1 5", 3),
        ("3d6cf<3", [1, 2, 5], "1 1 0", 2),
        ("{1d8x, 1d6x}kh + 1", [7, 6, 2], "7d 6x 2", 9),
        ("{2d6ro1, 1d6}kl", [1, 2, 3, 4], "1r 2d 3d 4", 4),
        ("{1d6, 1d8}kl", [3, 3], "3 3d", 3),
        ("{{1d4, 1d6}kl, 1d8}kh", [3, 4, 2], "3 4d 2d", 3),
        ("{2d6, 1d8, 9}cs>=7", [3, 4, 6], "3 4 6", 2),
        ("if(1d20 + 5 >= 15, 2d6, 1d4)", [10, 3, 4], "10 3 4", 7),
        ("if(1d20 + 5 >= 15, 2d6, 1d4)", [9, 3], "9 3", 3),
        ("if(1d6 > 3 or 1d8 > 3, 1, 0) + 1d4", [4, 2], "4 2", 3),
        ("if(1d6 > 3 and 1d8 > 3, {1d4, 1d4}kh, 0)", [3], "3", 0),
        ("2 * 1d4 - if(1d6 = 1, 1d8, 0) + 1d10", [4, 1, 8, 10], "4 1 8 10", 10),
        ("round(1d6 / 2) + round(-1d6 / 2)", [5, 5], "5 5", 1),
        ("abs(1d6 - 1d8)", [2, 7], "2 7", 5),
        ("0d6 + 1", [], "", 1),
        ("1d20+-5", [3], "3", -2),
        ("1d20+0", [3], "3", 3),
        ("-1d8", [3], "3", -3),
        ("+1d4+1", [3], "3", 4),
        ("1d4x - 1d6 * 2", [4, 1, 6], "4x 1 6", -7),
        ("floor((1d20 - 10) / 2)", [9], "9", -1),
        ("floor((1d20 - 10) / 2)", [7], "7", -2),
        ("ceil(-1d20 / 2)", [7], "7", -3),
        ("floor(1d6 / 49 * 49)", [1], "1", 1),
    ],
)
def test_modifiers_and_arithmetic(text, faces, values, total):
    result = rolled(text, *faces)
    shown = [f"{die.value}{'x' * die.exploded}{MARKS[die.status]}" for die in result.dice]
    assert (" ".join(shown), result.total) == (values, total)
    assert type(result.total) is int


def test_percentile_dice_run_from_1_to_100():
    rolls = roll_set("d%", "percent", "dice/0", 2000)
    assert {each.total for each in rolls} == set(range(1, 101))


def test_a_freak_run_of_explosions_cannot_overflow_the_total():
    refusal(rolled, "1d6x * 1000000", *[6] * 400, 1, code=Code.LIMIT_EXCEEDED)


def test_small_dice_are_shared_and_large_ones_are_not():
    assert rolled("1d6", 4).dice[0] is rolled("2d6kh", 4, 1).dice[0]
    for text in ("1d1000", "1d6min77"):
        assert rolled(text, 4).dice[0] is not rolled(text, 4).dice[0]


def test_terms_describe_each_part():
    terms = rolled("-2d6ro1[fire] + max(3, floor((1dF) / 2))[b]", 1, 4, 2, 3).terms
    assert [(term.kind, term.depth, term.text, term.total) for term in terms] == [
        ("OPERATOR", 0, "-", None),
        ("DICE", 0, "2d6ro1[fire]", 6),
        ("OPERATOR", 0, "+", None),
        ("FUNCTION", 0, "max(3, floor((1dF) / 2))[b]", 3),
        ("NUMBER", 1, "3", 3),
        ("COMMA", 1, ",", None),
        ("FUNCTION", 1, "floor((1dF) / 2)", 0),
        ("PARENTHESES", 2, "(1dF)", 1),
        ("FATE_DICE", 3, "1dF", 1),
        ("OPERATOR", 2, "/", None),
        ("NUMBER", 2, "2", 2),
    ]
    dice, call = terms[1], terms[3]
    assert (dice.number, dice.sides, dice.modifiers, dice.label) == (2, 6, ("ro1",), "fire")
    assert [die.face for die in dice.dice] == [1, 4, 2]
    assert (terms[0].operator, call.function, call.label, terms[4].number) == ("-", "max", "b", 3)


def test_terms_show_what_a_condition_ruled_out():
    text = "if(not (1d6 > 3 and 1d8), {1d4cs4df=1, 2}kh, 1d10)"
    terms = rolled(text, 2, 1).terms
    assert [(term.kind, term.depth, term.text, term.total) for term in terms] == [
        ("FUNCTION", 0, text.replace("kh", "kh1"), 2),
        ("OPERATOR", 1, "not", None),
        ("PARENTHESES", 1, "(1d6 > 3 and 1d8)", 0),
        ("DICE", 2, "1d6", 2),
        ("OPERATOR", 2, ">", None),
        ("NUMBER", 2, "3", 3),
        ("OPERATOR", 2, "and", None),
        ("DICE", 2, "1d8", None),
        ("COMMA", 1, ",", None),
        ("GROUP", 1, "{1d4cs4df=1, 2}kh1", 2),
        ("DICE", 2, "1d4cs4df=1", -1),
        ("COMMA", 2, ",", None),
        ("NUMBER", 2, "2", 2),
        ("COMMA", 1, ",", None),
        ("DICE", 1, "1d10", None),
    ]
    assert (terms[0].function, terms[9].modifiers) == ("if", ("kh1",))
    assert (terms[10].modifiers, terms[10].dice[0].status) == (("cs4", "df=1"), "DROPPED")


def test_terms_account_for_the_whole_formula_and_every_die():
    for formula in valid_formulas(random_expression, 200):
        result = roll(formula, Stream("terms", "dice/0"))
        outermost = [term for term in result.terms if not term.depth]
        assert parse(" ".join(term.text for term in outermost)) == formula
        sums = " ".join(term.operator or str(int(term.total)) for term in outermost)
        assert parse(sums).lowest == result.total
        assert plain([die for term in result.terms for die in term.dice]) == plain(result.dice)
        for term in result.terms:
            if term.kind in (TermKind.DICE, TermKind.FATE_DICE) and not term.depth:
                assert term.total == sum(d.value for d in term.dice if d.status is DieStatus.KEPT)


def record(rolls):
    return [
        (each.formula, each.total, [(d.face, d.value, d.status, d.exploded) for d in each.dice])
        for each in rolls
    ]


def test_shared_rolls_equal_plain_rolling():
    usual = ["3d6rr1", "4d6kh3", "1d256", "1d257", "1d129x>9", "1d3 - 1dF", "1d6 + 1d8", "7", "0d6"]
    usual += ["if(1d4 > 2, 2d4, 0)", "if(1 > 2, 1d4, 3)", "{2d4, 1d4x}kh"]
    for formula in [*map(parse, usual), *valid_formulas(random_pool, 100)]:
        roll_set(formula.text, "earlier", "scores/0", 1_500)
        for count in (0, 1, 8, 60):
            stream = Stream(f"seed {count}", "scores/0")
            expected = [roll(formula, stream) for _ in range(count)]
            found = roll_set(formula.text, f"seed {count}", "scores/0", count)
            assert record(found) == record(expected)


def test_rolls_are_shared_once_a_formula_is_in_use_and_only_so_many(monkeypatch):
    monkeypatch.setattr(roller, "_rollers", roller._Rollers(10**7))
    unshared, first, again = (roll_set("4d6rr1", "many", "scores/0", 20_000) for _ in range(3))
    assert record(unshared) == record(first) == record(again)
    assert set(unshared).isdisjoint(first)
    assert MOST_ENTRIES / 2 < len(set(first) & set(again)) < MOST_ENTRIES
    assert set(first) != set(again)


@pytest.mark.parametrize("text", ["10d6", "d6+d8"])
def test_a_large_formula_shares_nothing(text):
    _, first, again = (roll_set(text, "a", "b", 4_000) for _ in range(3))
    assert set(first).isdisjoint(again)


@pytest.mark.parametrize("text", ["1d20", "1d100", "1d6min3", "2d6", "1d6 + 1"])
def test_recorded_rolls_are_those_of_the_stream(text):
    stream = Stream("tavern", "choice/a")
    rolls = [roll(parse(text), stream) for _ in range(40)]
    totals = [each.total for each in rolls]
    assert record(roller.recorded_rolls(text, "tavern", "choice/a", totals)) == record(rolls)
