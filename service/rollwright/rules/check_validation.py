"""Finds the faults that would make a pack's check fail for some actor or input."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor, isfinite

from rollwright import limits
from rollwright.dice import Formula, distribution, odds_cost, parse
from rollwright.dice.syntax import text_of
from rollwright.errors import invalid_input
from rollwright.rules.attributes import ModifierValue
from rollwright.rules.check_format import Check, CheckInput, InputKind, Stage
from rollwright.rules.derived import bind_stand_ins, stand_in
from rollwright.rules.format import ModifierKind
from rollwright.rules.system import GameSystem


def check_faults(system: GameSystem, check: Check) -> Iterator[str]:
    if not check.stages:
        yield "A check needs a stage."
    if len(check.stages) > 1 and any(stage.target is None for stage in check.stages):
        yield "With several stages, each needs at_least or at_most."
    derived = {rule.key for rule in system.derived}
    for wanted in check.inputs:
        if wanted.kind is InputKind.DERIVED and not (
            wanted.choices and derived >= {*wanted.choices}
        ):
            yield f"The choices of {wanted.key} must be keys of derived values."
        if wanted.kind is InputKind.SKILL and not system.skills:
            yield f"{wanted.key} is a skill, and the pack has no `skills`."
        if (
            not wanted.min
            <= (wanted.min if wanted.default is None else wanted.default)
            <= wanted.max
        ):
            yield f"{wanted.key} needs min, default and max in that order."


def check_stage(system: GameSystem, check: Check, stage: Stage) -> None:
    inputs = {wanted.key: wanted for wanted in check.inputs}
    if stage.at_least is not None and stage.at_most is not None:
        raise invalid_input("Give at_least or at_most, not both.")
    if set(stage.succeeds_on) & set(stage.fails_on):
        raise invalid_input("A natural roll is in both succeeds_on and fails_on.")
    for addition in stage.add:
        flag = addition.penalty_needs
        if flag is not None and (flag not in inputs or inputs[flag].kind is not InputKind.FLAG):
            raise invalid_input(f"penalty_needs must name a flag among the inputs, not {flag}.")
    names = _Names(system, inputs, stage)
    parts = [parse(text) for text in (stage.roll, *(addition.formula for addition in stage.add))]
    for part in parts:
        bind_stand_ins(part, {name: names.stand_in(name) for name in part.names})
    if stage.target is not None:
        target = parse(stage.target, fractional=True)
        names.with_dice.clear()
        bind_stand_ins(target, {name: names.stand_in(name) for name in target.names})
        if target.has_dice or names.with_dice:
            raise invalid_input("A target has no dice. Move them to `add`.")
    own_dice = " + ".join(pool_text for part in parts for pool_text in _dice_of(part)) or "0"
    if odds_cost(parse(own_dice)) > limits.QUICK_ODDS_COST:
        raise invalid_input("The odds of these dice are too costly for a check. Use fewer.")
    if not parts[0].names:
        _check_marks(stage, parts[0], names.marks)


def _dice_of(part: Formula) -> list[str]:
    if not part.names:
        return [f"({part.text})"]
    return [text_of(pool) for pool in part.pools]


def _check_marks(stage: Stage, roll: Formula, marks: set[ModifierValue]) -> None:
    """A mark's stated chance must be the one that the stage's criticals give it."""
    naturals = distribution(roll)
    chances = {
        ModifierKind.NOT_AVAILABLE: Fraction(0),
        ModifierKind.ONLY_ON_CRITICAL_SUCCESS: naturals.chance(stage.succeeds_on.__contains__),
        ModifierKind.UNLESS_CRITICAL_FAILURE: 1 - naturals.chance(stage.fails_on.__contains__),
    }
    for mark in marks:
        given = round(100 * chances[mark.kind])
        if mark.chance is not None and given != mark.percent:
            raise invalid_input(
                f"A mark in {mark.name} stands for {mark.chance:.0%}, but succeeds_on and"
                f" fails_on give it {given}%. Make them agree."
            )


class _Names:
    """What the names in one stage's formulas can stand for."""

    def __init__(self, system: GameSystem, inputs: dict[str, CheckInput], stage: Stage) -> None:
        self._system = system
        self._inputs = inputs
        self._stage = stage
        self._derived = {each.rule.key: each.stand_in for each in system.derivations}
        self.with_dice: set[str] = set()
        self.marks: set[ModifierValue] = set()

    def stand_in(self, name: str) -> Formula:
        key, _, column = name.partition(".")
        wanted = self._inputs.get(key)
        if wanted and wanted.kind is InputKind.ATTRIBUTE:
            return self._of_attributes(name, list(self._system.attribute_keys), column)
        if key in self._system.attribute_keys:
            return self._of_attributes(name, [key], column)
        if column or not (wanted or key in self._derived):
            raise invalid_input(
                f"@{name} is not an attribute, a cell, a derived value or an input."
            )
        if not wanted or wanted.kind is InputKind.DERIVED:
            keys = wanted.choices if wanted else [key]
            return _covering([self._derived[each] for each in keys if each in self._derived])
        if wanted.kind is InputKind.DICE:
            self.with_dice.add(name)
            return parse("1d6")
        if wanted.kind is InputKind.FLAG:
            return stand_in([0, 1])
        return stand_in([wanted.min, min(wanted.max, wanted.min + limits.DIE_SIDES - 1)])

    def _of_attributes(self, name: str, keys: list[str], column: str) -> Formula:
        attributes = [self._system.attribute_named[key] for key in keys]
        if column in ("", "base"):
            return stand_in(attributes[0].rows)
        for attribute in attributes:
            if all(known.key != column for known in attribute.columns):
                raise invalid_input(f"{attribute.name} has no column {column}.")
        cells = {row.cell(column) for each in attributes for row in each.rows.values()}
        return _covering([parse(self._text_of(name, cell)) for cell in cells])

    def _text_of(self, name: str, cell: ModifierValue) -> str:
        if cell.dice is not None:
            self.with_dice.add(name)
            return cell.dice
        if cell.number is not None:
            return str(cell.number)
        if self._stage.target is not None:
            self.marks.add(cell)
        elif cell.chance is None:
            raise invalid_input(f"@{name} is not a number at every score, as an amount needs.")
        return str(cell.percent)


def _covering(formulas: list[Formula]) -> Formula:
    ends = [end for each in formulas for end in (each.lowest, each.highest) if isfinite(end)] or [1]
    whole = stand_in([floor(min(ends)), ceil(max(ends))])
    has_fractions = any(each.unrounded_division for each in formulas)
    return parse(f"({whole.text}) / 1", fractional=True) if has_fractions else whole
