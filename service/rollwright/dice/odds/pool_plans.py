"""Chooses the quickest exact way to a pool's odds."""

from collections.abc import Sequence
from functools import reduce
from itertools import takewhile

from msgspec.structs import replace

from rollwright.dice.modifiers import (
    Clamp,
    Compound,
    Count,
    Explode,
    Keep,
    Modifier,
    Reroll,
    inside,
    is_endless,
    kept_ranks,
    values_after,
)
from rollwright.dice.odds import costs
from rollwright.dice.odds.capping import capping
from rollwright.dice.odds.distribution import Distribution
from rollwright.dice.odds.hand_plans import following_hands
from rollwright.dice.odds.keeping import keeping
from rollwright.dice.odds.plans import OddsPlan, adding, constant, planned
from rollwright.dice.odds.single_die import DieModifier, SingleDie, fair_die, replacements
from rollwright.dice.odds.sums import power
from rollwright.dice.pool_bounds import NEGLIGIBLE, expected_draws, pool_range
from rollwright.dice.syntax import Pool

# Each pool may lose one part in this. A formula has room for fewer than 100 exploding pools.
_TAIL = 10**14
# Adding every pair of so few faces is quicker than setting up the recurrence.
_FEW_FACES = 8


def pool_plan(pool: Pool) -> OddsPlan:
    lowest, highest = pool_range(pool)
    if lowest == highest:
        return constant(lowest)
    totals = range(lowest, highest + 1)
    if not pool.modifiers:
        return _summing(pool, fair_die([pool.faces]), totals)
    plan = _whole_plan(pool, totals)
    values = inside(plan.values, totals)
    if not any(map(is_endless, pool.modifiers)):
        return replace(plan, values=values)
    return planned(values, plan.size, plan.bits, plan.cost, lambda: _cut(plan.run(), totals))


def _whole_plan(pool: Pool, totals: range) -> OddsPlan:
    modifiers = pool.modifiers
    if Keep not in map(type, modifiers):
        explosions = [(at, each) for at, each in enumerate(modifiers) if isinstance(each, Explode)]
        if all(explosion.cap is None for _, explosion in explosions):
            return _summing(pool, _one_die(pool, modifiers), totals)
        if len(explosions) == 1:
            return _capping(pool, *explosions[0], totals)
    opening = tuple(takewhile(lambda each: isinstance(each, Reroll | Clamp | Compound), modifiers))
    die, rest = _one_die(pool, opening), modifiers[len(opening) :]
    if any(isinstance(modifier, Reroll | Explode) for modifier in rest):
        return following_hands(pool, die, rest, totals)
    # Clamps keep dice in their order, and a count comes last, so both can wait for the keeping.
    ranks = kept_ranks(pool.count, rest)
    scoring = [modifier for modifier in rest if isinstance(modifier, Clamp | Count)]
    if len(ranks) == pool.count:
        return _summing(pool, _one_die(pool, (*opening, *scoring)), totals)

    def score(value: int) -> int:
        for modifier in scoring:
            value = modifier.value_of(value)
        return value

    scores = reduce(lambda values, each: values_after(each, values, pool.faces), rest, die.values)
    return keeping(die, pool.count, ranks, score, scores)


def _one_die(pool: Pool, modifiers: Sequence[Modifier]) -> OddsPlan:
    steps: list[DieModifier] = [each for each in modifiers if not isinstance(each, Keep)]
    if not steps:
        return fair_die([pool.faces])
    faces = [pool.faces]
    if isinstance(first := steps[0], Reroll) and not first.once:
        # The same as a fair die with fewer faces, which has a smaller denominator.
        faces, steps = replacements(first, pool.faces), steps[1:]
    return SingleDie(pool.faces, NEGLIGIBLE / expected_draws(pool)).through(steps, fair_die(faces))


def _capping(pool: Pool, place: int, explosion: Explode, totals: range) -> OddsPlan:
    rest = [each for each in pool.modifiers[place + 1 :] if not isinstance(each, Keep)]
    single = SingleDie(pool.faces, NEGLIGIBLE)
    first = single.split(_one_die(pool, pool.modifiers[:place]), explosion.target, rest)
    added = single.split(fair_die([pool.faces]), explosion.target, rest) if place else first
    return capping(pool.count, first, added, explosion, totals)


def _summing(pool: Pool, die: OddsPlan, totals: range) -> OddsPlan:
    dice = pool.count
    if dice == 1:
        return die
    if dice == 2 and die.size <= _FEW_FACES:
        return adding(die, die)

    def run() -> Distribution:
        odds = die.run()
        return Distribution(power(odds.weights, dice, totals[-1]), odds.denominator**dice)

    values = range(die.values[0] * dice, min(die.values[-1] * dice, totals[-1]) + 1)
    explodes = not {Explode, Compound}.isdisjoint(map(type, pool.modifiers))
    terms = min(len(die.values) + 1, 3 * die.size if explodes else 3 + 4 * len(pool.modifiers))
    bits = die.bits * dice
    work = die.cost + die.size + costs.power_cost(len(values), terms, bits, die.bits)
    return planned(values, len(values), bits, work, run)


def _cut(odds: Distribution, totals: range) -> Distribution:
    """Drops the highest totals of exploding dice, for as long as next to nothing is lost."""
    weights = {total: weight for total, weight in odds.weights.items() if total in totals}
    spare = odds.denominator // _TAIL - (odds.denominator - sum(weights.values()))
    for total in sorted(weights, reverse=True):
        spare -= weights[total]
        if spare < 0:
            break
        del weights[total]
    return Distribution(weights, odds.denominator)
