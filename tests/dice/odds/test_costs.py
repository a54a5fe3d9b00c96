from functools import partial

import pytest

from rollwright import limits
from rollwright.dice import distribution, odds_cost, parse
from rollwright.dice.odds.pool_plans import pool_plan
from rollwright.errors import Code
from tests.dice.support import random_expression, random_pool, refusal, valid_formulas


@pytest.mark.parametrize(
    "text",
    [
        "100d100",
        "20d20kh10",
        "20d6x",
        "50d10xcs>=8",
        "4d6rr1xkh3",
        "10d10!!kh5",
        "12d10x5=10cs>=8df=1",
        "{" + "4d6kh3, " * 6 + "3d6}dl",
    ],
)
def test_large_pools_that_players_use_are_well_within_the_limit(text):
    assert odds_cost(parse(text)) < limits.ODDS_COST / 5
    assert distribution(parse(text)).chance(lambda _: True) > 1 - 1e-12


@pytest.mark.parametrize(
    "text",
    [
        "1d1000000",
        "1000d1000000",
        "1000d1000kh500",
        "1000d6x",
        "100d10!!kh50",
        "100d100x1000>50",
        "{" + "1d100, " * 19 + "1d100}kh10",
        "if(100d100 > 100d100, 1, 0)",
        "1d10000x>1cs1",
        "100d100 * 100d100",
        "1000d1000000kh3rr1xo",
        "500d6x>1kh3",
        "1000d100" + "ro1" * 8 + "kh1cs1",
        "floor(" + "/".join(["1d1000000"] * 40) + ")",
    ],
    ids=lambda text: text[:24],
)
def test_too_much_work_is_refused(text):
    assert odds_cost(parse(text)) > limits.ODDS_COST
    assert "fewer" in refusal(distribution, parse(text), code=Code.LIMIT_EXCEEDED).message


def test_any_formula_can_be_priced():
    pool = partial(random_pool, dice=300, sides=(1, 2, 6, 100, 10**6, "F"), modifiers=6)
    for formula in valid_formulas(partial(random_expression, pool=pool), 500):
        assert type(odds_cost(formula)) is int
        assert odds_cost(formula) > 0


def test_plans_do_not_understate_the_size_of_their_results():
    checked = 0
    for formula in valid_formulas(partial(random_pool, dice=6, sides=(2, 6, 10, "F")), 500):
        plan = pool_plan(formula.pools[0])
        if plan.cost < 20_000:
            odds = plan.run()
            assert all(total in plan.values for total in odds.weights), formula
            assert all(weight > 0 for weight in odds.weights.values()), formula
            assert len(odds.weights) <= plan.size + 0.01, formula
            assert odds.denominator.bit_length() <= plan.bits + 1.01, formula
            checked += 1
    assert checked > 400
