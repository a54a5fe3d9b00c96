"""An attribute and the rows of its table."""

from collections.abc import Sequence
from typing import Annotated

from rollwright.errors import invalid_input
from rollwright.rules.format import Column, ModifierKind
from rollwright.shapes import Id, Value, published
from rollwright.text import misspelt


class ModifierValue(Value, frozen=True):
    """One cell of an attribute's table."""

    key: Annotated[Id, "The column's key."]
    name: Annotated[str, "The column's name."]
    kind: Annotated[ModifierKind, "How to read the cell."]
    text: Annotated[str, "The cell as printed, less a footnote's asterisk. May be empty."]
    number: Annotated[int | None, "For NUMBER, and in percent for CHANCE and PERCENT_CHANGE."] = (
        None
    )
    dice: Annotated[str | None, "For DICE: a formula that `rollDice` accepts."] = None
    chance: Annotated[
        float | None,
        "In a percentile column, the probability of success, for marks and blanks too.",
    ] = None
    note: Annotated[str | None, "The footnote or ruling that governs this cell."] = None

    @property
    def percent(self) -> int:
        """What a mark counts as in a formula: its chance, or 0 outside a percentile column."""
        return round(100 * (self.chance or 0))


class AttributeScore(Value, frozen=True, eq=False):
    """What one score in one attribute gives."""

    attribute: Annotated[Id, "The attribute's key."]
    score: Annotated[int, "The score."]
    rank: Annotated[str | None, "The name of the score's band, in a game with ranks."]
    modifiers: Annotated[Sequence[ModifierValue], "In the order of the columns."]

    def cell(self, column: str) -> ModifierValue:
        for cell in self.modifiers:
            if cell.key == column:
                return cell
        raise invalid_input(misspelt("column", column, [cell.key for cell in self.modifiers]))


class Attribute(Value, frozen=True, eq=False):
    """One of the scores that every character of a game has."""

    key: Annotated[Id, "The lower-case name that calls use."]
    name: Annotated[str, "The name to show."]
    description: Annotated[str, "What it measures."]
    min_score: Annotated[int, "The lowest score."]
    max_score: Annotated[int, "The highest score with no option on."]
    columns: Annotated[Sequence[Column], "The table's columns, left to right."]
    position: int
    rows: dict[int, AttributeScore]

    @published
    def table(self) -> Sequence[AttributeScore]:
        """A row a score, from `minScore` to `maxScore`."""
        return [row for row in self.rows.values() if row.score <= self.max_score]

    @published
    def optional_table(self) -> Sequence[AttributeScore]:
        """The rows above `maxScore`, which only an option opens."""
        return [row for row in self.rows.values() if row.score > self.max_score]
