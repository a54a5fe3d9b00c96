import pytest

from rollwright.dice import Distribution, distribution, parse, sum_of_highest
from rollwright.errors import Code
from tests.dice.support import refusal


def odds(text):
    return distribution(parse(text))


@pytest.mark.parametrize(
    ("made", "text"),
    [
        (lambda: odds("1d6").plus(odds("-1d4")), "1d6 - 1d4"),
        (lambda: odds("1d6").map(lambda total: -(total // 2)), "-floor(1d6 / 2)"),
        (lambda: odds("1d20").ranked(3)[0], "3d20kh1"),
        (lambda: sum_of_highest(odds("2d4 * 100"), 3, 2), "{2d4, 2d4, 2d4}kh2 * 100"),
        (lambda: odds("1d8").ranked(5)[1], "5d8kh2kl1"),
        (lambda: odds("2d4").ranked(3)[2], "{2d4, 2d4, 2d4}kl"),
        (lambda: odds("2d6").ranked(1)[0], "2d6"),
        (lambda: odds("3d6rr1").repeated(8), "24d6rr1"),
        (lambda: odds("3d4kh2 - 9").repeated(2), "3d4kh2 + 3d4kh2 - 18"),
        (lambda: odds("1d6 * 3").repeated(4), "4d6 * 3"),
        (lambda: odds("1d6 * 1000000").repeated(4), "4d6 * 1000000"),
        (lambda: odds("7").repeated(3), "21"),
        (lambda: odds("1d6").repeated(1), "1d6"),
        (lambda: odds("1d6").repeated(0), "0"),
    ],
)
def test_operations_equal_the_formula_that_says_the_same(made, text):
    result = made()
    assert result == odds(text)
    assert list(result.weights) == sorted(result.weights)


def test_a_part_of_a_distribution_stays_a_part():
    part = Distribution({1: 1, 2: 1}, 6).plus(odds("1d2"))
    assert part == Distribution({2: 1, 3: 2, 4: 1}, 12)


def test_a_set_of_exploding_rolls_still_loses_next_to_nothing():
    for total in (odds("3d6x").repeated(6), odds("3d6x").ranked(20)[0]):
        assert 0 < 1 - total.chance(lambda _: True) < 1e-12


def test_operations_refuse_too_much_work():
    wide = odds("1d20000")
    refusal(wide.plus, wide, code=Code.LIMIT_EXCEEDED)
    refusal(wide.repeated, 1000, code=Code.LIMIT_EXCEEDED)
    refusal(wide.ranked, 1000, code=Code.LIMIT_EXCEEDED)
