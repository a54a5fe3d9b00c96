"""Interval arithmetic: the lowest and highest result of each operation."""

import math
from fractions import Fraction

from rollwright.dice.arithmetic import COMPARISONS, FUNCTIONS_OF_ONE
from rollwright.dice.modifiers import BEYOND, Count, kept_ranks, values_after
from rollwright.dice.syntax import Exact, Group

Bound = Exact | float
"""A float is always infinite."""
Bounds = tuple[Bound, Bound]


def joined(operator: str, left: Bounds, right: Bounds) -> Bounds:
    if operator == "+":
        return left[0] + right[0], left[1] + right[1]
    if operator == "-":
        return left[0] - right[1], left[1] - right[0]
    if operator == "/":
        right = _reciprocal(right[1]), _reciprocal(right[0])
    corners = [_times(one, other) for one in left for other in right]
    return min(corners), max(corners)


def _times(one: Bound, other: Bound) -> Bound:
    if not one or not other:
        return 0
    if isinstance(one, float) or isinstance(other, float):
        return math.inf if (one > 0) == (other > 0) else -math.inf
    product = one * other
    return product.numerator if product.denominator == 1 else product


def _reciprocal(bound: Bound) -> Exact:
    return 0 if isinstance(bound, float) else Fraction(1, bound)


def called(function: str, arguments: list[Bounds]) -> Bounds:
    lows, highs = zip(*arguments, strict=True)
    if function == "min":
        return min(lows), min(highs)
    if function == "max":
        return max(lows), max(highs)
    if function == "abs":
        return max(lows[0], -highs[0], 0), max(-lows[0], highs[0])
    return _rounded(function, lows[0]), _rounded(function, highs[0])


def _rounded(function: str, bound: Bound) -> Bound:
    if not function or isinstance(bound, float):
        return bound
    return int(FUNCTIONS_OF_ONE[function](bound))


def compared(operator: str, left: Bounds, right: Bounds) -> Bounds:
    """Whether the comparison always holds, and whether it ever does, each as 1 or 0."""
    holds = COMPARISONS[operator]
    results = [holds(left[0], right[1]), holds(left[1], right[0])]
    if left[0] <= right[1] and right[0] <= left[1]:
        results.append(holds(0, 0))
    return int(all(results)), int(any(results))


def grouped(group: Group, members: list[Bounds]) -> Bounds:
    """The member at each rank lies between the lowest and the highest bound of that rank."""
    lows, highs = (sorted(ends, reverse=True) for ends in zip(*members, strict=True))
    total: Bounds = (0, 0)
    for rank in kept_ranks(len(members), group.modifiers):
        bounds = lows[rank], highs[rank]
        if group.modifiers and isinstance(count := group.modifiers[-1], Count):
            start, last = (int(max(-BEYOND, min(end, BEYOND - 1))) for end in bounds)
            scores = values_after(count, range(start, last + 1), range(0))
            bounds = scores[0], scores[-1]
        total = joined("+", total, bounds)
    return total
