"""Exact odds of each total."""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from itertools import accumulate
from math import comb, lcm
from typing import Any

from msgspec import Struct

from rollwright.dice.odds import costs
from rollwright.dice.odds.sums import power


class Distribution(Struct, frozen=True):
    """Each total's probability is its weight over the denominator.

    Totals ascend, and no weight is 0. Where exploding dice were cut short, the weights add up to
    a little less than the denominator. The methods refuse work that would pass the limit on cost.
    """

    weights: dict[int, int]
    denominator: int

    def chance(self, predicate: Callable[[int], bool]) -> Fraction:
        favourable = sum(weight for total, weight in self.weights.items() if predicate(total))
        return Fraction(favourable, self.denominator)

    def map(self, function: Callable[[int], int]) -> Distribution:
        return in_order(mapped(self, function))

    def plus(self, other: Distribution) -> Distribution:
        """The sum of two independent totals."""
        pairs = len(self.weights) * len(other.weights)
        size = min(pairs, _span(self) + _span(other) + 1)
        work = pairs * costs.product_cost(_bits(self), _bits(other))
        costs.require_affordable(work + costs.holding_cost(size, _bits(self) + _bits(other)))
        return in_order(combined(self, other, operator.add))

    def repeated(self, count: int) -> Distribution:
        """The sum of `count` independent totals."""
        size = len(self.weights)
        if count < 2 or _span(self) > size**2:
            # The recurrence visits every total in the range, which is slow if few of them occur.
            return reduce(Distribution.plus, [self] * count, certain(0))
        totals, bits = _span(self) * count + 1, _bits(self) * count
        work = costs.power_cost(totals, min(3 * size, _span(self) + 2), bits, _bits(self))
        costs.require_affordable(work + costs.listing_cost(totals, bits))
        weights = power(self.weights, count, max(self.weights) * count)
        return Distribution(weights, self.denominator**count)

    def ranked(self, count: int) -> list[Distribution]:
        """Of `count` independent totals: the highest, the second highest, and so on."""
        costs.require_affordable(ranking_cost(len(self.weights), _bits(self), count))
        ranks: list[dict[int, int]] = [{} for _ in range(count)]
        covered, before = sum(self.weights.values()), [0] * count
        for total, at_most in zip(self.weights, accumulate(self.weights.values()), strict=True):
            # The total at rank r, from 0, is at most this one if at most r totals are above it.
            ways = list(
                accumulate(
                    comb(count, above) * (covered - at_most) ** above * at_most ** (count - above)
                    for above in range(count)
                )
            )
            for weights, now, earlier in zip(ranks, ways, before, strict=True):
                weights[total] = now - earlier
            before = ways
        return [Distribution(weights, self.denominator**count) for weights in ranks]


def ranking_cost(size: float, bits: float, count: int) -> float:
    """For `Distribution.ranked`, and for listing what it gives."""
    return 1.5 * count * costs.listing_cost(size, bits * count)


def certain(total: int) -> Distribution:
    return Distribution({total: 1}, 1)


def in_order(odds: Distribution) -> Distribution:
    weights = odds.weights
    return Distribution({total: weights[total] for total in sorted(weights)}, odds.denominator)


# The steps below are for work that has been priced. They leave totals out of order, and between a
# division and its rounding the totals are fractions.


def mapped(odds: Distribution, function: Callable[[Any], Any]) -> Distribution:
    weights: dict[int, int] = {}
    for value, weight in odds.weights.items():
        total = function(value)
        weights[total] = weights.get(total, 0) + weight
    return Distribution(weights, odds.denominator)


def combined(
    left: Distribution, right: Distribution, operation: Callable[[Any, Any], Any]
) -> Distribution:
    weights: dict[int, int] = {}
    for right_total, right_weight in right.weights.items():
        for left_total, left_weight in left.weights.items():
            total = operation(left_total, right_total)
            weights[total] = weights.get(total, 0) + left_weight * right_weight
    return Distribution(weights, left.denominator * right.denominator)


def either(*cases: Distribution) -> Distribution:
    """Joins the odds of cases that exclude each other."""
    denominator = 1
    for odds in cases:
        denominator = lcm(denominator, odds.denominator)
    weights: dict[int, int] = {}
    for odds in cases:
        scale = denominator // odds.denominator
        for total, weight in odds.weights.items():
            weights[total] = weights.get(total, 0) + weight * scale
    return Distribution(weights, denominator)


def _span(odds: Distribution) -> int:
    return max(odds.weights, default=0) - min(odds.weights, default=0)


def _bits(odds: Distribution) -> int:
    return odds.denominator.bit_length()
