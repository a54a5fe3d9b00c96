"""A plan is a deferred calculation of odds, with its price and the size of its result."""

import operator
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from rollwright.dice.modifiers import spanning
from rollwright.dice.odds import costs
from rollwright.dice.odds.distribution import (
    Distribution,
    certain,
    combined,
    either,
    mapped,
)

TRUTHS = range(2)
_STEP = 2.0


class OddsPlan(Struct, frozen=True):
    values: range
    """Holds every total."""
    size: float
    """The most totals that there can be."""
    bits: float
    """The length of the denominator."""
    cost: float
    run: Callable[[], Distribution]
    is_whole: bool = True


def planned(
    values: range,
    size: float,
    bits: float,
    work: float,
    run: Callable[[], Distribution],
    is_whole: bool = True,
) -> OddsPlan:
    """`work` includes that of earlier steps. The price of holding the result is added here."""
    size = min(size, len(values) if is_whole else costs.BEYOND_COUNTING)
    return OddsPlan(
        values, size, bits, work + _STEP + costs.holding_cost(size, bits), run, is_whole
    )


def constant(total: int) -> OddsPlan:
    return OddsPlan(range(total, total + 1), 1, 0, _STEP, lambda: certain(total))


def mapping(
    plan: OddsPlan, function: Callable[[Any], Any], values: range, is_whole: bool
) -> OddsPlan:
    work = plan.cost + plan.size * (0.5 if plan.is_whole else costs.FRACTION)
    return planned(
        values, plan.size, plan.bits, work, lambda: mapped(plan.run(), function), is_whole
    )


def combining(
    left: OddsPlan,
    right: OddsPlan,
    operation: Callable[[Any, Any], Any],
    values: range,
    fraction_cost: float = 0,
) -> OddsPlan:
    """`fraction_cost` is the price of the operation, if its results may be fractions."""
    pairs = left.size * right.size
    each = costs.product_cost(left.bits, right.bits) + fraction_cost
    return planned(
        values,
        pairs,
        left.bits + right.bits,
        left.cost + right.cost + pairs * each,
        lambda: combined(left.run(), right.run(), operation),
        is_whole=not fraction_cost,
    )


def comparing(
    left: OddsPlan, right: OddsPlan, comparison: Callable[[Any, Any], bool], fraction_cost: float
) -> OddsPlan:
    each = costs.product_cost(left.bits, right.bits) + fraction_cost
    work = left.cost + right.cost + left.size * right.size * each
    bits = left.bits + right.bits
    return planned(TRUTHS, 2, bits, work, lambda: combined(left.run(), right.run(), comparison))


def adding(left: OddsPlan, right: OddsPlan) -> OddsPlan:
    values = range(left.values.start + right.values.start, left.values.stop + right.values.stop - 1)
    return combining(left, right, operator.add, values)


def joining(one: OddsPlan, other: OddsPlan) -> OddsPlan:
    """For cases where one denominator divides the other."""
    size, bits = one.size + other.size, max(one.bits, other.bits)
    work = one.cost + other.cost + size * costs.product_cost(bits, min(one.bits, other.bits))
    values = spanning(one.values, other.values)
    return planned(values, size, bits, work, lambda: either(one.run(), other.run()))


def choosing(test: OddsPlan, then: OddsPlan, otherwise: OddsPlan) -> OddsPlan:
    """`test` gives 1 for `then`, and 0 for `otherwise`."""

    def run() -> Distribution:
        odds = test.run()
        cases = []
        for holds, weight in odds.weights.items():
            chance = Distribution({0: weight}, odds.denominator)
            cases.append(combined((then if holds else otherwise).run(), chance, operator.add))
        return either(*cases)

    size, bits = then.size + otherwise.size, test.bits + then.bits + otherwise.bits
    is_whole = then.is_whole and otherwise.is_whole
    each = 2 * costs.product_cost(bits, bits) + (0 if is_whole else 2 * costs.FRACTION)
    work = test.cost + then.cost + otherwise.cost + (size + 5) * each
    return planned(spanning(then.values, otherwise.values), size, bits, work, run, is_whole)
