"""Rolls a formula, with a record of every die."""

from typing import Annotated

from rollwright import limits
from rollwright.caches import ByteCache
from rollwright.dice.die import Die
from rollwright.dice.errors import total_too_large
from rollwright.dice.formula import Formula
from rollwright.dice.reading import parse
from rollwright.dice.stream import FaceSource
from rollwright.dice.terms import Layout, Term
from rollwright.shapes import Value, published

_PART_BYTES = 140
_layouts: ByteCache[str, Layout] = ByteCache(2 * 1024 * 1024)


class Roll(Value, frozen=True, eq=False, gc=False):
    """One roll of a formula."""

    formula: Annotated[str, "The formula, in its canonical spelling."]
    total: Annotated[int, "The result."]
    dice: Annotated[tuple[Die, ...], "Every die in the order drawn, whether or not it counts."]
    caption: Annotated[str | None, "What followed `#` in the formula."] = None

    @property
    def size(self) -> int:
        """About how many bytes it holds, if it shares nothing with other rolls."""
        return _PART_BYTES * (1 + len(self.dice)) + len(self.formula) + 4 * len(self.caption or "")

    @published
    def terms(self) -> tuple[Term, ...]:
        """The formula's parts from left to right, with their dice: enough to rebuild the roll."""
        if (layout := _layouts.get(self.formula)) is None:
            layout = Layout(parse(self.formula).root)
            _layouts.keep(self.formula, layout, layout.size)
        return layout.terms(self.total, self.dice)


def roll(formula: Formula, stream: FaceSource) -> Roll:
    roll_total = formula.roll_total or formula.make_roller()
    dice: list[Die] = []
    total = roll_total(stream, dice)
    # Only a freak run of explosions can pass the bounds that parsing checked.
    if abs(total) > limits.TOTAL:
        raise total_too_large()
    return Roll(formula.text, total, tuple(dice), formula.caption)
