"""A hint, when followed, is accepted and means what the player meant."""

import random

import pytest

from rollwright.dice import parse, parse_condition, parse_typed
from rollwright.errors import RollwrightError
from tests.dice.support import chances, random_expression, refusal


def suggestions(typed, read=parse_typed):
    error = refusal(read, typed)
    found = error.details.get("suggestions", [])
    assert all(f"write {each}" in error.message for each in found)
    return found


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("3d6x5", ["3d6*5", "3d6x=5"]),
        ("1d10x10", ["1d10*10", "1d10x=10"]),
        ("d100x10[gp]", ["d100*10[gp]", "d100x=10[gp]"]),
        ("3d6x5+2d6x5", ["3d6*5+2d6*5", "3d6x=5+2d6x=5"]),
        ("10d6x2d6", ["10d6*2d6"]),
        ("d66", ["1d6*10+1d6", "1d(66)"]),
        ("d666", ["1d6*100+1d6*10+1d6", "1d(666)"]),
        ("2d66kh", ["{1d6*10+1d6, 1d6*10+1d6}kh", "2d(66)kh"]),
        ("2 d6", ["2d6"]),
        ("2x3d6", ["2*3d6"]),
        ("6x4d6kh3", ["6*4d6kh3"]),
        ("3d6 x10", ["3d6*10"]),
        ("4d6 drop lowest", ["4d6dl1"]),
        ("2d6 reroll 1-2", ["2d6ro<=2", "2d6rr<=2"]),
        ("2d6 reroll 1s once", ["2d6ro1"]),
        ("2d6 reroll 1 - 2", ["2d6ro1 - 2", "2d6rr1 - 2"]),
        ("1d10 explodes on 9-10", ["1d10x>=9"]),
        ("1d10 explodes on 8+", ["1d10x>=8"]),
        ("1d10 explodes on 10+2", ["1d10x=10+2"]),
        ("2d6 x -1", ["2d6* -1"]),
        ("1d6xd6", ["1d6*d6"]),
        ("8d6xd4", ["8d6*d4", "8d6xdl4"]),
        ("1d20 damage", ["1d20 # damage"]),
        ("1d20damage", ["1d20 # damage"]),
        ("1d20+5 vs AC 15", ["1d20+5 # vs AC 15"]),
        ("2d6 fire + 1d6 cold", ["2d6[fire] + 1d6[cold]"]),
        ("d20 adv", ["2d20kh"]),
        ("4d6-L", ["4d6dl1"]),
        ("1d20+5>=15", ["if(1d20+5>=15, 1, 0)"]),
        ("3d6>3", ["if(3d6>3, 1, 0)", "3d6cs>3", "3d6rr>3"]),
        ("2d6[slashing]r<=2", ["2d6ro<=2[slashing]", "2d6rr<=2[slashing]"]),
        ("if(1d6x>=5, 1, 0)", ["if((1d6x)>=5, 1, 0)"]),
        ("if((2+1d6x=6) or 0, 1, 0)", ["if((2+(1d6x)=6) or 0, 1, 0)"]),
        ("if(1d6!=5, 1, 0)", ["if(1d6 != 5, 1, 0)", "if((1d6!)=5, 1, 0)"]),
        ("6#4d6kh3", ["4d6kh3"]),
        ("{4d6}kh3", ["4d6kh3"]),
        ("@level d6 + 1d@die", ["(@level)d6 + 1d(@die)"]),
    ],
)
def test_what_is_offered(typed, offered):
    assert suggestions(typed) == offered


@pytest.mark.parametrize(
    "typed",
    [
        *("1d20+STR", "2d6 plus 3", "1d6 per level", "2d6 twice", "2d20 take highest", "6d6even"),
        *("1d6 \uff0b 2", "1d10 or 1d12", "3d6 6 times", "{4d6+3d8}kh4", "4d6+1kh3"),
        *("1d10 explodes on 5-6", "1d6 x STR", "3d6 x ten", "4d6 drop ones", "4d6 drop 1s"),
        *("2d6 divided by two", "4d6 discard one", "1d20 disad", "3d6 rounded up"),
    ],
)
def test_nothing_is_offered_that_would_lose_part_of_the_meaning(typed):
    assert suggestions(typed) == []


def test_a_name_is_said_to_need_a_character():
    message = refusal(parse_typed, "1d20+STR").message
    assert "needs a character" in message
    assert "@str" not in message.lower()


def test_a_refusal_is_the_same_the_second_time():
    first, second = (refusal(parse_typed, "2d8 x3") for _ in range(2))
    assert first is not second
    assert (type(first), str(first), first.details) == (type(second), str(second), second.details)


def test_conditions_get_hints_too():
    assert suggestions("@a && !@b", parse_condition) == ["@a and not @b"]


@pytest.mark.parametrize("text", ["3d6x5kh3", "5d10x10cs>=8", "3d6!5", "3d6xo5", "1d(66)", "d67"])
def test_what_has_one_meaning_is_accepted_as_typed(text):
    assert parse_typed(text) == parse(text)


# How a player may type a term, and what the player means. n dice have s sides, and k is below n.
HABITS = [
    ("{n} d{s}", "{n}d{s}"),
    ("{n} D {s}", "{n}d{s}"),
    ("{n}d{s}x{k}", "{n}d{s} * {k}"),
    ("{n}d{s}x{k}", "{n}d{s}x={k}"),
    ("{n}d{s} x{k}0", "{n}d{s} * {k}0"),
    ("{n}d{s}x {k}", "{n}d{s} * {k}"),
    ("{k}x{n}d{s}", "{k} * {n}d{s}"),
    ("{k}({n}d{s})", "{k} * {n}d{s}"),
    ("{n}d{s} drop lowest", "{n}d{s}dl1"),
    ("{n}d{s}drop the highest die", "{n}d{s}dh1"),
    ("{n}d{s} keep best {k}", "{n}d{s}kh{k}"),
    ("{n}d{s} keep {k} lowest", "{n}d{s}kl{k}"),
    ("{n}d{s}-L", "{n}d{s}dl1"),
    ("{n}d{s} - H", "{n}d{s}dh1"),
    ("{n}d{s} kh{k}", "{n}d{s}kh{k}"),
    ("{n}d{s}kl {k}", "{n}d{s}kl{k}"),
    ("{n}d{s} min {k}", "{n}d{s}min{k}"),
    ("{n}d{s}mi{k}", "{n}d{s}min{k}"),
    ("{n}d{s}e{s}", "{n}d{s}x"),
    ("{n}d{s} exploding", "{n}d{s}x"),
    ("{n}d{s}r{k}", "{n}d{s}ro{k}"),
    ("{n}d{s} reroll {k}s", "{n}d{s}rr{k}"),
    ("{n}d{s}[cold]r<={k}", "{n}d{s}ro<={k}"),
    ("{n}d{s}>{k}", "{n}d{s}cs>{k}"),
    ("{n}d{s}cs>{k}ro1", "{n}d{s}ro1cs>{k}"),
    ("{n}d{s} fire", "{n}d{s}"),
    ("{n}d{s} 1d4", "({n}d{s} + 1d4)"),
    ("{n}d{s}*1,000", "{n}d{s} * 1000"),
    ("d20 adv", "2d20kh"),
    ("1d20dis", "2d20kl"),
    ("d66", "(10 * 1d6 + 1d6)"),
    ("d66", "1d(66)"),
    ("if({n}d{s}x>={s}, 1, 0)", "if(({n}d{s}x) >= {s}, 1, 0)"),
]
SETTINGS = ["{}", "{} + 3", "1d4 + {}", "max({}, 2)", "{{{}, 1d8}}kh", "/r {}", "{} # loot"]


@pytest.mark.parametrize(("habit", "meaning"), HABITS)
def test_a_hint_means_what_the_player_meant(habit, meaning):
    rng = random.Random(habit)
    for setting in SETTINGS:
        count = rng.randint(2, 4)
        numbers = {"n": count, "s": rng.choice([4, 6, 8]), "k": rng.randrange(1, count)}
        typed = setting.format(habit.format(**numbers))
        meant = chances(setting.removeprefix("/r").format(meaning.format(**numbers)))
        assert any(chances(parse_typed(each).text) == meant for each in suggestions(typed)), typed


def test_every_suggestion_is_accepted():
    rng = random.Random(0)
    slips = [*" x!#[(,=>dr", " x5", "x5", " adv", "-L", " kh", "r1", " fire", "d66", ">=3", "[a]kh"]
    offered = 0
    for _ in range(2500):
        text = random_expression(rng, depth=1)
        at = rng.choice([len(text), rng.randrange(len(text))])
        try:
            parse_typed(text[:at] + rng.choice(slips) + text[at:])
        except RollwrightError as error:
            for suggestion in error.details.get("suggestions", ()):
                parse_typed(suggestion)
                offered += 1
    assert offered > 300
