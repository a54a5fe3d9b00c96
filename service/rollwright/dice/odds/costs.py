"""The price of each kind of work, in microseconds. `benchmarks.dice --costs` checks them."""

import math

from rollwright import limits
from rollwright.errors import limit_exceeded

# Well above its time, so that the limit on cost also bounds memory, and the longest C call.
ENTRY = 2.5
FRACTION = 4.0
BEYOND_COUNTING = 10**15
_DIGIT_BITS = 30


def product_cost(bits: float, other_bits: float) -> float:
    """To multiply two weights and add the result to a third."""
    digits, other_digits = 1 + bits / _DIGIT_BITS, 1 + other_bits / _DIGIT_BITS
    return 0.12 + 0.0015 * digits * other_digits + 0.003 * (digits + other_digits)


def holding_cost(size: float, bits: float) -> float:
    return size * (ENTRY + bits / 400)


def power_cost(size: float, terms: float, bits: float, die_bits: float) -> float:
    return size * (terms + 2) * (0.08 + product_cost(bits, die_bits + _DIGIT_BITS))


def listing_cost(size: float, bits: float) -> float:
    """To make the outcomes, and to reduce and print their fractions, which is quadratic."""
    if bits > limits.ODDS_DENOMINATOR_BITS:
        return math.inf
    digits = bits / _DIGIT_BITS
    return 60 + size * (4 + 0.17 * digits + 0.004 * digits**2)


def require_affordable(cost: float) -> None:
    if cost > limits.ODDS_COST:
        raise limit_exceeded(
            "The exact odds would take too much work: use fewer dice, fewer sides or fewer "
            "modifiers. The formula can still be rolled."
        )
