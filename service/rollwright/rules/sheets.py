"""Scores together with all that a game's tables and formulas make of them."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec.structs import replace

from rollwright.rules.attributes import Attribute, AttributeScore, ModifierValue
from rollwright.rules.choice_format import RolledRule
from rollwright.rules.derived import (
    Derivation,
    DerivedValue,
    Inputs,
    TextValue,
    capacity_of_each,
    derived_from,
)
from rollwright.rules.format import DerivedRule, ModifierKind, TextRule
from rollwright.rules.names import Namespace, as_text
from rollwright.rules.scope import OPTIONS, Held, Scope
from rollwright.shapes import Id, Input, Int, Value, published


class ScoreInput(Input, frozen=True):
    """A score for one attribute."""

    attribute: Annotated[Id, "The attribute's key, name or abbreviation."]
    score: Annotated[Int, "The score."]


class SheetScore(Value, frozen=True):
    """The layers of one attribute's score."""

    attribute: Annotated[Id, "The attribute's key."]
    assigned: Annotated[int, "As rolled or bought, and arranged. `arrangeScores` takes these."]
    base: Annotated[int, "With its choices' adjustments, and lasting bonuses and falls."]
    current: Annotated[int, "The score in force: lower than `base` during a temporary drop."]


class Sheet(Value, frozen=True):
    """Scores with their modifiers and derived values."""

    attributes: Annotated[Sequence[AttributeScore], "The current scores, in the game's order."]
    derived: Annotated[
        Sequence[DerivedValue], "Every number whose inputs are known, rolled values included."
    ]
    texts: Annotated[Sequence[TextValue], "The same for words, such as a title."]
    bases: Sequence[int]
    assigned: Sequence[int]

    @published
    def scores(self) -> Sequence[SheetScore]:
        """Assigned, base and current scores side by side."""
        layers = zip(self.attributes, self.assigned, self.bases, strict=True)
        return [SheetScore(row.attribute, given, base, row.score) for row, given, base in layers]


class SheetMaker:
    """Works out a game's sheets."""

    def __init__(
        self,
        names: Namespace,
        attributes: Sequence[Attribute],
        numbers: Sequence[DerivedRule | RolledRule],
        texts: Sequence[TextRule],
    ) -> None:
        self._names = names
        keys = [attribute.key for attribute in attributes]
        self._input_names = [*keys, *(f"{key}.base" for key in keys), OPTIONS]
        capacity = capacity_of_each(sum(not names[rule.key].waits for rule in numbers))
        self._derivations = [
            Derivation(rule, names, self._input_names, capacity) for rule in numbers
        ]
        self._of_scores = [each.lookup for each in self._derivations if not each.source.waits]
        self._texts = texts
        self.keys = [rule.key for rule in numbers] + [rule.key for rule in texts]
        self._has_plain_texts = any(not names[rule.key].waits for rule in texts)
        self._overrides = {
            attribute.key: columns
            for attribute in attributes
            if (columns := {c.key: c.overridden_by for c in attribute.columns if c.overridden_by})
        }

    def scope(self, inputs: Inputs, rolled: Mapping[str, int], held: Held) -> Scope:
        given = dict(zip(self._input_names, inputs, strict=True))
        if None in inputs:
            given = {name: value for name, value in given.items() if value is not None}
        given.update(rolled)
        return Scope(self._names, given, held)

    def sheet(
        self,
        rows: Sequence[AttributeScore],
        inputs: Inputs,
        bases: Sequence[int],
        assigned: Sequence[int],
        scope: Scope | None = None,
    ) -> Sheet:
        """Give a scope once something is chosen or rolled."""
        if scope is None:
            derived = derived_from(inputs, self._of_scores)
        else:
            derived = [value for each in self._derivations if (value := each.within(scope))]
        if scope is None and self._has_plain_texts:
            scope = self.scope(inputs, {}, {})
        texts = () if scope is None else self._texts_within(scope)
        if self._overrides and derived:
            numbers = {value.key: value for value in derived}
            rows = [self._overridden(row, numbers) for row in rows]
        return Sheet(rows, derived, texts, bases, assigned)

    def _texts_within(self, scope: Scope) -> list[TextValue]:
        texts = ((rule, scope.value_of(self._names[rule.key])) for rule in self._texts)
        return [TextValue(rule.key, rule.name, text) for rule, text in texts if text]

    def _overridden(
        self, row: AttributeScore, numbers: Mapping[str, DerivedValue]
    ) -> AttributeScore:
        if not (columns := self._overrides.get(row.attribute)):
            return row
        cells = list(row.modifiers)
        for at, cell in enumerate(cells):
            value = numbers.get(columns.get(cell.key, ""))
            if value and value.exact != cell.number:
                number, kind = int(value.exact), ModifierKind.NUMBER
                cells[at] = ModifierValue(cell.key, cell.name, kind, as_text(number), number)
        return row if cells == list(row.modifiers) else replace(row, modifiers=cells)
