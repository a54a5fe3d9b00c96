"""The range of a formula's total, by interval arithmetic, and the refusals that follow from it."""

import math
from fractions import Fraction

from rollwright import limits
from rollwright.dice.pool_bounds import pool_range
from rollwright.dice.scanner import invalid_formula
from rollwright.dice.syntax import Call, Exact, Link, Name, Negation, Node, Number, Pool, text_of
from rollwright.errors import RollwrightError, limit_exceeded
from rollwright.text import quoted

Bound = Exact | float
"""A float is always infinite."""
Bounds = tuple[Bound, Bound]


def too_large() -> RollwrightError:
    return limit_exceeded(
        f"The formula, or a part of it, can pass ±{limits.TOTAL:,}: use smaller numbers."
    )


def bounds_of(node: Node, *, in_practice: bool) -> Bounds | None:
    """None where a name leaves them unknown.

    In practice, explosions end: those bounds are finite, and are held to the limit on totals.
    """
    if isinstance(node, Name):
        return None
    if isinstance(node, Number):
        return node.value, node.value
    if isinstance(node, Pool):
        return _checked(_of_pool(node, in_practice), in_practice)
    if isinstance(node, Negation):
        inner = bounds_of(node.operand, in_practice=in_practice)
        return inner and joined("-", (0, 0), inner)
    if isinstance(node, Call):
        arguments = [bounds_of(each, in_practice=in_practice) for each in node.arguments]
        known = [bounds for bounds in arguments if bounds]
        return called(node.function, known) if len(known) == len(arguments) else None
    bounds = bounds_of(node.first, in_practice=in_practice)
    for link in node.links:
        operand = bounds_of(link.operand, in_practice=in_practice)
        if link.operator == "/" and operand and operand[0] <= 0 <= operand[1]:
            raise _may_divide_by_zero(link)
        bounds = (
            bounds and operand and _checked(joined(link.operator, bounds, operand), in_practice)
        )
    return bounds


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


def _of_pool(pool: Pool, in_practice: bool) -> Bounds:
    lowest, highest, is_endless = pool_range(pool)
    if in_practice or not is_endless:
        return lowest, highest
    return -math.inf if lowest < 0 else lowest, math.inf if highest > 0 else highest


def called(function: str, arguments: list[Bounds]) -> Bounds:
    lows, highs = zip(*arguments, strict=True)
    if function == "min":
        return min(lows), min(highs)
    if function == "max":
        return max(lows), max(highs)
    return _rounded(function, lows[0]), _rounded(function, highs[0])


def _rounded(function: str, bound: Bound) -> Bound:
    if not function or isinstance(bound, float):
        return bound
    return math.floor(bound) if function == "floor" else math.ceil(bound)


def _checked(bounds: Bounds, in_practice: bool) -> Bounds:
    if in_practice and max(-bounds[0], bounds[1]) > limits.TOTAL:
        raise too_large()
    return bounds


def _may_divide_by_zero(link: Link) -> RollwrightError:
    return invalid_formula(
        link.position,
        f"the range of the divisor {quoted(text_of(link.operand))} takes in zero: "
        "keep it on one side of zero, as with max(1, ...).",
    )
