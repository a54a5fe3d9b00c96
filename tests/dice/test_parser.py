import random

import pytest

from rollwright.dice import Stream, parse, parse_typed, roll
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
        ("3d6x5", "3d6x=5"),
        ("3d6!5 + 3d6x5kh2 + 3d6xo5", "3d6x=5 + 3d6x5kh2 + 3d6xo5"),
        ("d66 + 2d(666) + 1d(67)", "1d(66) + 2d(666) + 1d67"),
        ("1d20+7 # initiative", "1d20 + 7"),
        ("(1 + 6)d8 + (floor(5/2))d6 + 1d(2*4)x8 + (2)dF", "7d8 + 2d6 + 1d8x + 2dF"),
        ("(@level)d6x6 + (1+1)d(@a+1)x + (@a)d(2*33)", "(@level)d6x + 2d(@a + 1)x + (@a)d(66)"),
        ("{1d8x,1d6x}k+1", "{1d8x, 1d6x}kh1 + 1"),
        ("5d10!!=10k3", "5d10!!kh3"),
        ("5d10CS>=8df1 + 6d6cf=1", "5d10cs>=8df=1 + 6d6cf1"),
        ("1d8!3=8 + 1d1x2>0", "1d8x3=8 + 1d1x2>0"),
        ("1d4 x 10 + (2d6+6)x5 + 2X3", "1d4 * 10 + (2d6 + 6) * 5 + 2 * 3"),
        ("IF(1d20+5≥15,2d6,0)", "if(1d20 + 5 >= 15, 2d6, 0)"),
        ("if((1d6x)>=5 or d6x == 5, 1, 0)", "if((1d6x) >= 5 or 1d6x = 5, 1, 0)"),
        ("if(not not((@a+1)*2>3), 1, 0)", "if((@a + 1) * 2 > 3, 1, 0)"),
        (
            "if(not(@a or @b)and(@c or(@d and @e)),1,0)",
            "if(not (@a or @b) and (@c or @d and @e), 1, 0)",
        ),
        ("if((@a)d6>@b/2,HAS( @Race.Dwarf ),0)", "if((@a)d6 > @b / 2, has(race.dwarf), 0)"),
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
        ("1d0", 1, ["at least 1"]),
        ("3d6r1", 4, ["ro1", "rr1"]),
        ("3d6r<3", 4, ["ro<3", "rr<3"]),
        ("3d6r", 4, ["ro1", "rr1"]),
        ("3d6>3", 4, ["cs>3", "rr>3"]),
        ("4d6kh3 <= 2", 8, ["cs<=2", "rr<=2"]),
        ("3d6rr<", 7, ["lacks its number"]),
        ("3d6rr", 6, ["rr=1"]),
        ("4dFrr-1", 6, ["target"]),
        ("3d6min", 7, ["min2"]),
        ("1d1x", 4, ["never end", "1d1xo"]),
        ("1d1rr1", 4, ["never end", "ro1"]),
        ("1d6rr<7", 4, ["never end"]),
        ("1d6!>=1", 4, ["never end"]),
        ("4dFx<2", 4, ["never end"]),
        ("1d1!!", 4, ["never end"]),
        ("4dF!!", 4, ["Fate"]),
        ("4d6!!x", 6, ["one way"]),
        ("4d6kh3!!", 7, ["4d6!!kh3"]),
        ("5d10df=1cs>=8", 9, ["5d10cs>=8df=1"]),
        ("5d10cs>=8df", 12, ["target"]),
        ("5d6cs>4x", 8, ["5d6xcs>4"]),
        ("2d6[slashing]rr1", 14, ["2d6rr1[slashing]"]),
        ("4d6ro1[a]kh3", 10, ["4d6ro1kh3[a]"]),
        ("2d6[a]!>=5", 7, ["2d6!>=5[a]"]),
        ("2d6[a", 4, ["]"]),
        ("2d6[ ]", 4, ["empty"]),
        ("2d6[a\nb]", 4, ["U+000A"]),
        ("2d6[\ud800]", 4, ["U+D800"]),
        ("2d6[a][b]", 7, ["one label"]),
        ("4d6 kh3", 5, ["no space"]),
        ("(1d4)d6", 1, ["'1d4' has dice"]),
        ("1d(1d4)", 1, ["'1d4' has dice"]),
        ("(1-2)d6", 1, ["-1 dice"]),
        ("(5/2)d6", 1, ["floor"]),
        ("floor((@a/2)d6)", 10, ["floor"]),
        ("floor({1d6/2, 1}kh)", 11, ["floor"]),
        ("{1d6, 1d8", 10, ["add }"]),
        ("{1d6, 1d8}rr1", 11, ["a group takes only"]),
        ("if(1d6 > 3, 1)", 14, ["lacks a value"]),
        ("if(1d6 > 3, 1, 2, 3)", 17, ["too many"]),
        ("if(1 < 1d6 < 3, 1, 2)", 12, ["and"]),
        ("if(1d6 > 3, 1d6/2, 0)", 16, ["floor"]),
        ("if((1d6 > 3) + 1, 1, 0)", 14, ["comma"]),
        ("has()", 5, ["race.dwarf"]),
        ("sqrt(4)", 1, ["no function"]),
        ("1d6 # a\0", 5, ["U+0000"]),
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
        ("2d6\u212a1", 4, ["not part of"]),
        ("1d6\0", 4, [r"'\x00'"]),
    ],
)
def test_errors_give_the_position_and_the_fix(typed, position, advice):
    error = refusal(parse, typed)
    assert error.details["position"] == position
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
        ("(10*100)d6", "(10*100+1)d6"),
        ("1d6x1000=6", "1d6x1001=6"),
        ("1d6!!*1000000", "1d6!!*100000000"),
        ("{" * 20 + "1d66" + "}" * 20, "{" * 21 + "1" + "}" * 21),
        ("if(" + "(" * 19 + "1" + ")" * 19 + ",1,0)", "if(" + "(" * 20 + "1" + ")" * 20 + ",1,0)"),
    ],
    ids=lambda text: text[:24],
)
def test_limits(allowed, refused):
    roll(parse(allowed), Stream("limits", "dice/0"))
    refusal(parse, refused, code=Code.LIMIT_EXCEEDED)


def test_printing_and_parsing_round_trip():
    for formula in valid_formulas(lambda rng: random_expression(rng, depth=3), 600):
        again = parse_typed(formula.text)
        assert again.text == formula.text
        first, second = (roll(each, Stream("trip", "dice/0")) for each in (formula, again))
        assert first.total == second.total


def test_mangled_formulas_parse_or_are_refused():
    rng = random.Random(1)
    accepted = 0
    for _ in range(4000):
        characters = list(random_expression(rng))
        for _ in range(rng.randint(1, 2)):
            characters[rng.randrange(len(characters))] = rng.choice("0129dkxro!<=()[]{}#,./*-@ %F")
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


def test_a_stored_formula_at_the_limit_of_length_outlives_its_longer_spelling():
    stored = " + ".join(["1d66x5"] * 55) + " + 1d666"
    formula = parse(stored)
    assert len(formula.text) > len(stored) == 500
    assert parse_typed(formula.text) == formula
    assert len(roll(formula, Stream("long", "dice/0")).terms) == 111


@pytest.mark.parametrize(
    ("typed", "caption"),
    [("1d4#Days", "Days"), ("1d4[a#b] #  to hit − 2 # [x] ", "to hit − 2 # [x]"), ("1d4 #", None)],
)
def test_a_caption_reaches_the_roll(typed, caption):
    assert roll(parse_typed(typed).bind({}), Stream("a", "b")).caption == caption
