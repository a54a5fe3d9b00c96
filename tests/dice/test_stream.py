import hmac
from collections import Counter
from itertools import count
from math import sqrt

import pytest

from rollwright.dice import Stream, clean_seed, new_seed, parse, roll
from rollwright.dice.stream import block
from rollwright.errors import Code
from tests.dice.support import refusal, roll_set


def faces(result):
    return " ".join(str(die.face) for die in result.dice)


def test_first_block():
    expected = "91514ad9dcd5ad4dfe083fe330f814eef7a09434308839cf4e87d8b2f87b265c"
    assert block(b"tavern", "scores/0", 0).hex() == expected


@pytest.mark.parametrize("earlier_rolls", [0, 300])
def test_score_vectors(earlier_rolls):
    for text in ("2d6", "3d6rr1"):
        roll_set(text, "earlier", "scores/0", earlier_rolls)
    gist = roll_set("2d6", "tavern", "scores/0", 4)
    assert ", ".join(map(faces, gist)) == "2 4, 3 2, 5 4, 6 6"
    first = roll_set("3d6rr1", "tavern", "scores/0", 8)
    assert ", ".join(map(faces, first)) == (
        "2 4 3, 2 5 4, 6 6 3, 4 6 1 3, 3 5 2, 5 5 5, 1 5 4 4, 1 4 1 5 3"
    )
    assert [each.total for each in first] == [9, 11, 15, 13, 10, 15, 13, 12]
    second = roll_set("3d6rr1", "tavern", "scores/1", 8)
    assert [each.total for each in second] == [15, 12, 12, 14, 10, 9, 10, 15]


@pytest.mark.parametrize(
    ("seed", "text", "expected"),
    [
        (42, "3d1000", "462 222 134"),
        ("42", "3d1000", "462 222 134"),
        ("Éowyn", "4d20", "12 20 10 18"),
        ("\u3000E\u0301owyn\n", "4d20", "12 20 10 18"),
    ],
)
def test_dice_vectors(seed, text, expected):
    assert faces(roll(parse(text), Stream(clean_seed(seed), "dice/0"))) == expected


def test_dice_of_every_size_read_the_stream_as_documented():
    blocks = (hmac.digest(b"seed", b"rw1:any:%d" % index, "sha256") for index in count())
    stream_bytes = (byte for each in blocks for byte in each)

    def face(sides):
        width = 1 if sides <= 256 else 4
        value = int.from_bytes(bytes(next(stream_bytes) for _ in range(width)), "big")
        return value % sides + 1 if value < 256**width - 256**width % sides else face(sides)

    stream = Stream("seed", "any")
    # Nearly half of all reads are rejected for the sizes just over a half.
    for sides in [1, 2, 6, 100, 129, 255, 256, 257, 1_000_000, 2**31 + 1] * 10:
        assert stream.face(sides) == face(sides)
        assert [drawn + 1 for drawn in stream.draw(sides, 40)] == [face(sides) for _ in range(40)]


@pytest.mark.parametrize("sides", [2, 3, 6, 20, 100, 129, 256, 257, 1000])
def test_dice_are_fair_by_chi_square(sides):
    formula, stream = parse(f"500d{sides}"), Stream("fairness", f"dice/{sides}")
    seen = Counter(die.face for _ in range(100) for die in roll(formula, stream).dice)
    assert sorted(seen) == list(range(1, sides + 1))
    assert_evenly_spread(seen)


def test_neighbouring_seeds_give_unrelated_dice():
    firsts = [Stream(f"party/{number}", "scores/0").face(6) for number in range(20_000)]
    pairs = Counter(zip(firsts[::2], firsts[1::2], strict=True))
    assert len(pairs) == 36
    assert_evenly_spread(pairs)


def assert_evenly_spread(seen):
    expected, freedom = seen.total() / len(seen), len(seen) - 1
    statistic = sum((number - expected) ** 2 / expected for number in seen.values())
    # Wilson and Hilferty's approximation of the 99.9th percentile.
    assert statistic < freedom * (1 - 2 / (9 * freedom) + 3.09 * sqrt(2 / (9 * freedom))) ** 3


def test_unseeded_rolls_in_quick_succession_are_independent():
    seeds = [new_seed() for _ in range(200)]
    assert all(len(bytes.fromhex(seed)) == 16 and clean_seed(seed) == seed for seed in seeds)
    assert len({faces(roll(parse("30d20"), Stream(seed, "dice/0"))) for seed in seeds}) == 200


@pytest.mark.parametrize(
    ("seed", "cleaned"), [(0, "0"), (-7, "-7"), (" Ab ", "Ab"), (10**256 - 1, "9" * 256)]
)
def test_seeds_are_cleaned(seed, cleaned):
    assert clean_seed(seed) == cleaned


def test_bad_seeds_are_refused():
    for seed in ["", " \t", "a" * 257, "a\0b", "\ud800", 10**256, 10**9000, -(10**9000)]:
        refusal(clean_seed, seed, code=Code.INVALID_INPUT)
