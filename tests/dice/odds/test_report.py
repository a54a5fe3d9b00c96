from fractions import Fraction
from math import sqrt

import icepool
import pytest

from rollwright.characters.method_odds import MethodOddsInput
from rollwright.dice import distribution, fraction_text, odds_of, parse
from rollwright.play.stateless import Stateless
from rollwright.rules.catalog import load_catalog
from rollwright.shapes import plain


def report(text):
    return odds_of(text, distribution(parse(text)))


def test_gaianar_scores():
    odds = report("3d6rr1")
    assert (odds.mean, odds.lowest, odds.highest, odds.remainder) == (12, 6, 18, 0)
    assert odds.deviation == pytest.approx(sqrt(6))
    assert plain(odds.outcomes[6]) == {
        "total": 12,
        "probability": 19 / 125,
        "atLeast": 72 / 125,
        "fraction": "19/125",
    }
    assert odds.outcomes[3].fraction == "2/25"
    assert report("3d6ro1").mean == 11.75


def test_a_percentile_is_the_first_total_that_reaches_its_share():
    percents = [1, 5, 10, 25, 50, 75, 90, 95, 99]
    assert [(p.percent, p.total) for p in report("d%").percentiles] == [(n, n) for n in percents]
    assert [each.total for each in report("1d2").percentiles] == [1, 1, 1, 1, 1, 2, 2, 2, 2]


def test_a_certain_total_has_real_floats():
    odds = report("5")
    (outcome,) = odds.outcomes
    floats = [odds.mean, odds.deviation, odds.remainder, outcome.probability, outcome.at_least]
    assert list(map(repr, floats)) == ["5.0", "0.0", "0.0", "1.0", "1.0"]
    assert outcome.fraction == "1/1"


def test_exploding_dice_report_their_remainder():
    odds = report("1d6x")
    assert 0 < odds.remainder < 1e-12
    assert odds.mean == pytest.approx(4.2, abs=1e-10)
    assert [odds.outcomes[0].at_least, odds.outcomes[5].at_least] == [1, 1 / 6]


def test_weights_beyond_the_range_of_floats():
    odds = report("1000d6")
    assert (odds.mean, odds.outcomes[0].probability, odds.outcomes[0].at_least) == (3500, 0, 1)
    assert odds.deviation == pytest.approx(sqrt(1000 * 35 / 12))
    assert odds.outcomes[0].fraction == f"1/{6**1000}"


def test_fractions_beyond_what_python_prints():
    assert fraction_text(Fraction(3, 10**5000)) == "3/1" + "0" * 5000
    assert fraction_text(Fraction(0)) == "0/1"


def test_method_odds_give_every_ranked_score():
    service = Stateless(load_catalog())
    odds = service.method_odds(MethodOddsInput("srd-5.2", formula="4d6kh3"))
    scores = icepool.d6.highest(4, 3).pool(6)
    means = [float(scores[rank].mean()) for rank in reversed(range(6))]
    assert [each.mean for each in odds.ranked] == pytest.approx(means)
    assert odds.best == odds.ranked[0]
    bought = service.method_odds(MethodOddsInput("gist", "point-buy"))
    assert [each.mean for each in bought.ranked] == [8, 8, 7, 7]


@pytest.mark.parametrize(
    ("text", "lower", "upper"),
    [
        ("3d6", 3, 18),
        ("3d6x", 3, None),
        ("10 - 1d6!!", None, 9),
        ("4d6xkh3", 3, 18),
        ("min(1d6x, 10)", 1, 10),
        ("min(1d6x, 1000)", 1, 1000),
    ],
)
def test_no_highest_total_is_told_from_a_list_cut_short(text, lower, upper):
    odds = odds_of(parse(text).text, distribution(parse(text)))
    assert (odds.lower_bound, odds.upper_bound) == (lower, upper)
