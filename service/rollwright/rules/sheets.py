"""Scores together with all that a game's tables and formulas make of them."""

from collections.abc import Sequence
from typing import Annotated

from rollwright.rules.attributes import AttributeScore
from rollwright.rules.derived import DerivedValue
from rollwright.shapes import Id, Input, Int, Value, published


class ScoreInput(Input, frozen=True):
    """A score for one attribute."""

    attribute: Annotated[Id, "The attribute's key, name or abbreviation."]
    score: Annotated[Int, "The score."]


class SheetScore(Value, frozen=True):
    """An attribute's lasting score beside the one in force."""

    attribute: Annotated[Id, "The attribute's key."]
    base: Annotated[int, "The score with its lasting bonuses."]
    current: Annotated[int, "The score in force: lower than `base` during a temporary drop."]


class Sheet(Value, frozen=True):
    """Scores with their modifiers and derived values."""

    attributes: Annotated[Sequence[AttributeScore], "The current scores, in the game's order."]
    derived: Annotated[Sequence[DerivedValue], "Those whose inputs are all known."]
    bases: Sequence[int]

    @published
    def scores(self) -> Sequence[SheetScore]:
        """Base and current scores side by side."""
        return [
            SheetScore(row.attribute, base, row.score)
            for row, base in zip(self.attributes, self.bases, strict=True)
        ]
