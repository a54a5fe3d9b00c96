"""Odds as callers see them."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from math import isfinite, sqrt
from typing import Annotated

from rollwright.dice.bounds import Bound
from rollwright.dice.odds.distribution import Distribution
from rollwright.dice.reading import parse
from rollwright.shapes import Value, published

PERCENTS = (1, 5, 10, 25, 50, 75, 90, 95, 99)


class Outcome(Value, frozen=True):
    """One possible total."""

    total: Annotated[int, "The total."]
    probability: Annotated[float, "The probability of exactly this total, from 0 to 1."]
    at_least: Annotated[float, "The probability of this total or a higher one."]
    weight: int
    denominator: int

    @published
    def fraction(self) -> str:
        """The exact probability in lowest terms, as in `19/125`."""
        return fraction_text(Fraction(self.weight, self.denominator))


class Percentile(Value, frozen=True):
    """A point in the spread of totals."""

    percent: Annotated[int, "A share of all rolls, in percent."]
    total: Annotated[int, "The lowest total that at least this share of rolls do not exceed."]


class Odds(Value, frozen=True):
    """The exact odds of a formula."""

    formula: Annotated[str, "The formula, in its canonical spelling."]
    mean: Annotated[float, "The average total."]
    deviation: Annotated[float, "The standard deviation of the total."]
    lowest: Annotated[int, "The lowest total among the outcomes."]
    highest: Annotated[int, "The highest total among the outcomes. Exploding dice can pass it."]
    remainder: Annotated[
        float,
        "The probability that the outcomes leave out, since exploding dice have no last total. "
        "It is below 1e-12, and 0 for other dice.",
    ]
    percentiles: Annotated[Sequence[Percentile], "At 1, 5, 10, 25, 50, 75, 90, 95 and 99 percent."]
    outcomes: Annotated[Sequence[Outcome], "Every possible total, from the lowest up."]

    @published
    def lower_bound(self) -> float | None:
        """No total is lower, even in the remainder. Null if there is no lowest total."""
        return _finite(parse(self.formula).lowest if self.remainder else self.lowest)

    @published
    def upper_bound(self) -> float | None:
        """No total is higher, even in the remainder. Null if there is no highest total."""
        return _finite(parse(self.formula).highest if self.remainder else self.highest)


def _finite(bound: Bound) -> float | None:
    return float(bound) if isfinite(bound) else None


def fraction_text(fraction: Fraction) -> str:
    # `str` refuses an integer of more than 4,300 digits, and `Decimal` does not.
    return f"{Decimal(fraction.numerator)!s}/{Decimal(fraction.denominator)!s}"


def odds_of(formula_text: str, distribution: Distribution) -> Odds:
    weights, denominator = distribution.weights, distribution.denominator
    outcomes = []
    covered = weighted = squares = 0
    for total, weight in weights.items():
        at_least = (denominator - covered) / denominator
        outcomes.append(Outcome(total, weight / denominator, at_least, weight, denominator))
        covered += weight
        weighted += total * weight
        squares += total * total * weight
    return Odds(
        formula=formula_text,
        mean=weighted / covered,
        deviation=sqrt((squares * covered - weighted**2) / covered**2),
        lowest=outcomes[0].total,
        highest=outcomes[-1].total,
        remainder=(denominator - covered) / denominator,
        percentiles=tuple(_percentiles(distribution)),
        outcomes=tuple(outcomes),
    )


def _percentiles(distribution: Distribution) -> Iterator[Percentile]:
    remaining = iter(distribution.weights.items())
    total, covered = next(remaining)
    for percent in PERCENTS:
        needed = percent * distribution.denominator
        while covered * 100 < needed:
            total, weight = next(remaining)
            covered += weight
        yield Percentile(percent, total)
