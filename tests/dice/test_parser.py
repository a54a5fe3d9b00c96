import random

import pytest

from rollwright.dice import Stream, parse, roll
from rollwright.errors import Code, RollwrightError
from tests.dice.support import random_expression, refusal, valid_formulas


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("d20", "1d20"),
        (" 3D6RR=1 ", "3d6rr1"),
        ("d%", "1d100"),
        ("df", "1dF"),
        ("4dfRO=-1", "4dFro=-1"),
        ("0d6", "0d6"),
        ("03d06", "3d6"),
        ("4d6k3", "4d6kh3"),
        ("4d6d1", "4d6dl1"),
        ("4d6kdkldh", "4d6kh1dl1kl1dh1"),
        ("2d6!", "2d6x"),
        ("2d6x=6", "2d6x"),
        ("2d6!>=5", "2d6x>=5"),
        ("2d6xo6", "2d6xo"),
        ("1d6x-1", "1d6x - 1"),
        ("5d6min2max5cs>=5", "5d6min2max5cs>=5"),
        ("1d20+-5", "1d20 - 5"),
        ("1d20 - -5", "1d20 + 5"),
        ("1d20+0", "1d20 + 0"),
        ("-1d8", "-1d8"),
        ("+1d4+1", "1d4 + 1"),
        ("3d4+1", "3d4 + 1"),
        ("−1d8\u00a0×\t−2", "-1d8 * -2"),
        ("-" * 499 + "1", "-1"),
        ("FLOOR ( 1d6/2 )", "floor(1d6 / 2)"),
        ("max(1,d4,( 2 ))", "max(1, 1d4, (2))"),
        ("2d6rr1 [ Fire − cold ]+1[luck]", "2d6rr1[Fire − cold] + 1[luck]"),
        ("@Strength.To_Hit+@d6", "@strength.to_hit + @d6"),
    ],
)
def test_canonical_spelling(typed, canonical):
    assert parse(typed).text == canonical


@pytest.mark.parametrize(
    ("typed", "position", "advice"),
    [
        ("", 1, ["missing"]),
        ("1d6 +", 6, ["missing"]),
        ("3d", 3, ["sides"]),
        ("1d0", 3, ["at least 1"]),
        ("3d6r1", 4, ["ro1", "rr1"]),
        ("3d6r<3", 4, ["ro<3", "rr<3"]),
        ("3d6r", 4, ["ro1", "rr1"]),
        ("3d6>3", 4, ["cs>3", "rr>3"]),
        ("4d6kh3 <= 2", 8, ["cs<=2", "rr<=2"]),
        ("3d6rr<", 7, ["lacks its number"]),
        ("3d6rr", 6, ["rr1"]),
        ("4dFrr-1", 6, ["target"]),
        ("3d6min", 7, ["min2"]),
        ("1d1x", 4, ["never end", "xo1"]),
        ("1d1rr1", 4, ["never end", "ro1"]),
        ("1d6rr<7", 4, ["never end"]),
        ("1d6!>=1", 4, ["never end"]),
        ("4dFx<2", 4, ["never end"]),
        ("1d6!!", 4, ["write x"]),
        ("5d6cs>4x", 8, ["last"]),
        ("2d6[slashing]rr1", 14, ["2d6rr1[slashing]"]),
        ("4d6ro1[a]kh3", 10, ["4d6ro1kh3[a]"]),
        ("2d6[a]!>=5", 7, ["2d6!>=5[a]"]),
        ("2d6[a", 4, ["]"]),
        ("2d6[ ]", 4, ["empty"]),
        ("2d6[a\nb]", 4, ["U+000A"]),
        ("2d6[\ud800]", 4, ["U+D800"]),
        ("2d6[a][b]", 7, ["one label"]),
        ("4d6 kh3", 5, ["no space"]),
        ("2d6 x 2", 5, ["*"]),
        ("(1+1)d6", 6, ["plain number"]),
        ("2d6 3", 5, ["operator"]),
        ("1d6*1.5", 6, ["decimals"]),
        ("1d6/2", 4, ["floor", "ceil"]),
        ("floor(1d6) + max(1, 3/2)", 22, ["floor", "ceil"]),
        ("floor(1/0)", 8, ["zero"]),
        ("floor(@a/(2-2))", 9, ["zero"]),
        ("floor(6/(1d6-3))", 8, ["zero"]),
        ("floor(6/1dF)", 8, ["zero"]),
        ("floor(6/(500-1d6x*2)) + floor(6/(9999-1d6x))", 8, ["zero"]),
        ("floor(1,2)", 8, ["comma"]),
        ("floor 2", 7, ["floor("]),
        ("(1d6", 5, ["add )"]),
        ("1d6)", 4, ["closes nothing"]),
        ("1d20+dex", 6, ["@"]),
        ("__import__('os')", 1, ["cannot start"]),
        ("٣d6", 1, ["cannot start"]),
        ("2d6\u212a1", 4, ["not expected"]),
        ("1d6\0", 4, [r"'\x00'"]),
    ],
)
def test_errors_give_the_position_and_the_fix(typed, position, advice):
    error = refusal(parse, typed)
    assert error.details == {"position": position}
    for words in [f"position {position} ", *advice]:
        assert words in error.message


@pytest.mark.parametrize(
    ("allowed", "refused"),
    [
        ("1" + " " * 499, "1" + " " * 500),
        ("1+" * 124 + "1", "1+" * 125 + "1"),
        ("(" * 20 + "1" + ")" * 20, "(" * 21 + "1" + ")" * 21),
        ("1000d6", "1001d6"),
        ("500d6+500d4", "500d6+501d4"),
        ("1d1000000", "1d1000001"),
        ("2147483647", "2147483648"),
        ("0d6", "9" * 490 + "d6"),
        ("1000d1000000*2", "1000d1000000*3"),
        ("-2147483646-1", "-2147483647-1"),
        ("floor(40000*40000/7)", "floor(50000*50000/7)"),
        ("1d6x*1000000", "1d6x*100000000"),
        ("1000d10rr>1", "1000d11rr>1"),
        ("1000d1000000ro>1", "1000d1000000rr>1"),
        ("1d100x>1x>1", "2d100x>1x>1"),
        ("1d1000000rr1", "1000d100max1x1x<100"),
        ("1d6" + "ro1" * 10, "1d6" + "ro1" * 11),
        ("1d6xoxo", "1d6xoxoxo"),
    ],
    ids=lambda text: text[:24],
)
def test_limits(allowed, refused):
    roll(parse(allowed), Stream("limits", "dice/0"))
    refusal(parse, refused, code=Code.LIMIT_EXCEEDED)


def test_printing_and_parsing_round_trip():
    for formula in valid_formulas(lambda rng: random_expression(rng, depth=3), 600):
        again = parse(formula.text)
        assert again.text == formula.text
        first, second = (roll(each, Stream("trip", "dice/0")) for each in (formula, again))
        assert first.total == second.total


def test_mangled_formulas_parse_or_are_refused():
    rng = random.Random(1)
    accepted = 0
    for _ in range(4000):
        characters = list(random_expression(rng))
        for _ in range(rng.randint(1, 2)):
            characters[rng.randrange(len(characters))] = rng.choice("0129dkxro!<=()[],./*-@ %F")
        try:
            formula = parse("".join(characters))
        except RollwrightError as error:
            assert error.code is Code.LIMIT_EXCEEDED or (
                1 <= error.details["position"] <= len(characters) + 1
            )
        else:
            accepted += 1
            assert parse(formula.text) == formula
    assert accepted > 200
