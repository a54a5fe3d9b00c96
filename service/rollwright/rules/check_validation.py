"""Finds the errors that would make a pack's check fail for some actor or input."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from rollwright import limits
from rollwright.dice import Formula, Span, distribution, odds_cost, parse, parse_typed
from rollwright.errors import invalid_input
from rollwright.rules.attributes import ModifierValue
from rollwright.rules.check_format import NATURAL, TOTAL, Check, CheckInput, InputKind, Stage
from rollwright.rules.errors import ErrorList
from rollwright.rules.format import ModifierKind
from rollwright.rules.holders import YES_OR_NO
from rollwright.rules.names import Namespace, covering, has_dice
from rollwright.rules.scope import Source, composed, constant, lacking
from rollwright.rules.system import GameSystem

_SOME_DICE = Span(1, 6, has_dice=True, draws=1)
"""A caller's own dice are checked when they are given."""


def validate_check(system: GameSystem, check: Check, errors: ErrorList) -> None:
    place, before = f"checks.{check.key}", len(errors)
    if not check.stages:
        errors.add(place, "A check needs a stage.")
    if len(check.stages) > 1 and not all(stage.can_succeed for stage in check.stages):
        errors.add(place, "With several stages, each needs at_least, at_most or outcomes.")
    names = _CheckNames(system, check, errors)
    for wanted in check.inputs:
        with errors.at(place):
            _validate_input(system, check, wanted)
            names.update(_input_source(system, wanted))
    for number, stage in enumerate(check.stages if len(errors) == before else (), 1):
        with errors.at(f"{place}.stages.#{number}"):
            _validate_stage(check, stage, names)


def _validate_input(system: GameSystem, check: Check, wanted: CheckInput) -> None:
    numbers = {rule.key for rule in (*system.derived, *system.rolled_values)}
    if wanted.kind is InputKind.DERIVED and not (wanted.choices and numbers >= {*wanted.choices}):
        raise invalid_input(f"The choices of {wanted.key} must be keys of derived values.")
    if wanted.kind is InputKind.SKILL and not system.skills:
        raise invalid_input(f"{wanted.key} is a skill, and the pack has no `skills`.")
    if not wanted.min <= (wanted.min if wanted.default is None else wanted.default) <= wanted.max:
        raise invalid_input(f"{wanted.key} needs min, default and max in that order.")
    if wanted.otherwise is not None and wanted.kind not in (InputKind.NUMBER, InputKind.DICE):
        raise invalid_input(f"{wanted.key} is not a number or dice, so it has no `otherwise`.")
    if wanted.optional and (
        wanted.kind is not InputKind.NUMBER
        or len(check.stages) != 1
        or check.stages[0].target != f"@{wanted.key}"
    ):
        raise invalid_input(f"To be optional, @{wanted.key} must be the target of the only stage.")


def _input_source(system: GameSystem, wanted: CheckInput) -> Iterator[tuple[str, Source]]:
    """Nothing for an attribute, whose names are made as they are met."""
    spans = {InputKind.FLAG: YES_OR_NO, InputKind.DICE: _SOME_DICE}
    if wanted.kind is InputKind.DERIVED:
        yield wanted.key, _any_of([system.names[key] for key in wanted.choices])
    elif wanted.kind is not InputKind.ATTRIBUTE:
        sources = [constant(0, spans.get(wanted.kind, Span(wanted.min, wanted.max)))]
        if wanted.otherwise is not None:
            read = system.names.dice if wanted.kind is InputKind.DICE else system.names.number
            sources.append(read(wanted.otherwise))
        yield wanted.key, _any_of(sources)


def _any_of(sources: list[Source]) -> Source:
    return composed(lacking(""), "", covering([source.span for source in sources]), sources)


class _CheckNames(Namespace):
    """The game's names, and those of one check's inputs."""

    def __init__(self, system: GameSystem, check: Check, errors: ErrorList) -> None:
        super().__init__(errors, system.names.items())
        self._system = system
        self._attribute_inputs = [i.key for i in check.inputs if i.kind is InputKind.ATTRIBUTE]

    def __missing__(self, name: str) -> Source:
        key, dot, column = name.partition(".")
        if key not in self._attribute_inputs:
            return super().__missing__(name)
        for attribute in self._system.attributes:
            if attribute.key + dot + column not in self:
                raise invalid_input(f"{attribute.name} has no column {column}.")
        return _any_of([self[each + dot + column] for each in self._system.attribute_keys])


def _validate_stage(check: Check, stage: Stage, names: Namespace) -> None:
    if [stage.at_least, stage.at_most, stage.outcomes or None].count(None) < 2:
        raise invalid_input("Give only one of at_least, at_most and outcomes.")
    if set(stage.succeeds_on) & set(stage.fails_on):
        raise invalid_input("A natural roll is in both succeeds_on and fails_on.")
    flags = [None, *(each.key for each in check.inputs if each.kind is InputKind.FLAG)]
    for addition in stage.add:
        if (flag := addition.penalty_needs) not in flags:
            raise invalid_input(f"penalty_needs must name a flag among the inputs, not {flag}.")
    texts = [stage.roll, *(addition.formula for addition in stage.add)]
    parts = [names.dice(text) for text in texts]
    marks = frozenset().union(*(part.marks for part in parts))
    if stage.target is not None:
        target = names.dice(stage.target, fractional=True)
        if has_dice(target):
            raise invalid_input("A target has no dice. Move them to `add`.")
        _validate_marks(stage, parse_typed(stage.roll), marks | target.marks)
    elif blank := next((mark for mark in marks if mark.chance is None), None):
        raise invalid_input(f"{blank.name} is not a number at every score, as an amount needs.")
    own_dice = " + ".join(each for text in texts for each in _dice_of(parse_typed(text))) or "0"
    if odds_cost(parse(own_dice)) > limits.QUICK_ODDS_COST:
        raise invalid_input("The odds of these dice are too costly for a check. Use fewer.")
    if stage.outcomes:
        _validate_outcomes(stage, parts, names)


def _dice_of(part: Formula) -> list[str]:
    return [str(pool) for pool in part.pools] if part.names else [f"({part.text})"]


def _validate_outcomes(stage: Stage, parts: list[Source], names: Namespace) -> None:
    *bands, last = stage.outcomes
    if last.when is not None or any(band.when is None for band in bands):
        raise invalid_input("Each outcome needs a `when`, but for the last, which takes the rest.")
    if stage.succeeds_on or stage.fails_on:
        raise invalid_input(f"With outcomes, name natural rolls as @{NATURAL} in a `when`.")
    if len({band.key for band in stage.outcomes}) < len(stage.outcomes):
        raise invalid_input("Two outcomes have one key. Give each a key of its own.")
    spans: list[Any] = [replace(part.span, has_dice=False, draws=0) for part in parts if part.span]
    lowest, highest = sum(span.lowest for span in spans), sum(span.highest for span in spans)
    total = Span(lowest, highest if stage.minimum is None else max(highest, stage.minimum))
    rolled = {NATURAL: constant(0, spans[0]), TOTAL: constant(0, total)}
    names.update(rolled)
    try:
        for band in bands:
            names.condition(band.when)
    finally:
        for name in rolled:
            del names[name]


def _validate_marks(stage: Stage, roll: Formula, marks: frozenset[ModifierValue]) -> None:
    """A mark's stated chance must be the one that the stage's criticals give it."""
    if roll.names or not marks or odds_cost(roll) > limits.QUICK_ODDS_COST:
        return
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
