"""Rolls a formula, with a record of every die."""

from typing import Annotated

from rollwright import limits
from rollwright.dice.bounds import too_large
from rollwright.dice.die import Die
from rollwright.dice.formula import Formula, parse
from rollwright.dice.stream import Source
from rollwright.dice.terms import Breakdown, Term
from rollwright.shapes import Value, published


class Roll(Value, frozen=True, eq=False):
    """One roll of a formula."""

    formula: Annotated[str, "The formula, in its canonical spelling."]
    total: Annotated[int, "The result."]
    dice: Annotated[tuple[Die, ...], "Every die in the order drawn, whether or not it counts."]
    is_shared: bool = False

    @published
    def terms(self) -> tuple[Term, ...]:
        """The formula's parts from left to right, with their dice: enough to rebuild the roll."""
        formula = parse(self.formula)
        return tuple(Breakdown(formula, self.dice).terms(formula.root))


def roll(formula: Formula, stream: Source) -> Roll:
    total_of_pools = formula.total_of_pools
    if total_of_pools is None:
        raise formula.refusal_to_roll()
    dice: list[Die] = []
    totals = []
    for roll_pool in formula.pool_rollers:
        totals.append(roll_pool(stream, dice))
    total = total_of_pools(totals).numerator
    # Only a freak run of explosions can pass the bounds that parsing checked.
    if abs(total) > limits.TOTAL:
        raise too_large()
    return Roll(formula.text, total, tuple(dice))
