"""Rolls a pack's check, and works out its exact chance."""

from collections.abc import Sequence
from enum import StrEnum
from fractions import Fraction
from functools import reduce
from typing import Annotated

from msgspec import Struct

from rollwright.caches import ByteCache
from rollwright.characters.actors import Actor
from rollwright.characters.check_inputs import CheckValueInput, Situation
from rollwright.characters.outcomes import Bands, OutcomeChance
from rollwright.dice import (
    Distribution,
    Formula,
    Roll,
    Stream,
    distribution,
    fraction_text,
    parse,
    roll,
)
from rollwright.rules.attributes import ModifierValue
from rollwright.rules.check_format import Addition, Check, Stage
from rollwright.rules.format import ModifierKind
from rollwright.rules.names import Operand, operand
from rollwright.shapes import Id, Value

# Where a stage meets several marks, the least favourable decides.
_MARKS_WORST_FIRST = (
    ModifierKind.NOT_AVAILABLE,
    ModifierKind.ONLY_ON_CRITICAL_SUCCESS,
    ModifierKind.UNLESS_CRITICAL_FAILURE,
)
_chances: ByteCache[tuple[object, ...], Fraction] = ByteCache(1024 * 1024)


class Critical(StrEnum):
    """A natural roll that decides a stage by itself.

    SUCCESS: It always succeeds.
    FAILURE: It always fails.
    """

    SUCCESS = "SUCCESS"
    FAILURE = "FAILURE"


class Contribution(Value, frozen=True):
    """Something that was added to a check's dice."""

    name: Annotated[str, "What it is."]
    value: Annotated[int, "What it added."]
    roll: Annotated[Roll | None, "Its own dice, if it has any."]
    note: Annotated[str | None, "Why it is what it is."]


class StageResult(Value, frozen=True):
    """One roll of a check."""

    name: Annotated[str, "The stage's name."]
    note: Annotated[str | None, "The footnote or ruling that decided it."]
    success: Annotated[bool | None, "Null for an amount, such as damage."]
    roll: Annotated[Roll | None, "The natural roll; null where there was no chance."] = None
    contributions: Annotated[Sequence[Contribution], "What was added, in order."] = ()
    total: Annotated[int | None, "The roll and its contributions together."] = None
    target: Annotated[float | None, "What the total was compared with."] = None
    critical: Annotated[Critical | None, "Set if the natural roll decided it."] = None
    outcome: Annotated[Id | None, "For a stage with named outcomes: the key of this one."] = None
    outcomes: Annotated[Sequence[OutcomeChance], "All its named outcomes, with their chances."] = ()


class CheckResult(Value, frozen=True):
    """A check that has been rolled."""

    check: Annotated[Id, "The check's key."]
    seed: Annotated[str, "The check's own seed, which repeats it."]
    success: Annotated[bool | None, "Null for an amount, such as damage."]
    total: Annotated[int | None, "The last stage's total."]
    chance: Annotated[float, "The probability of success or, for an amount, of this very total."]
    fraction: Annotated[str, "The same exactly, in lowest terms."]
    stages: Annotated[Sequence[StageResult], "Those that were reached, in order."]
    outcome: Annotated[Id | None, "The last stage's named outcome, if it has one."]


class _Term(Struct, frozen=True):
    name: str
    formula: Formula
    note: str | None


class _ReadyStage:
    """A stage with its names filled in."""

    def __init__(self, stage: Stage, situation: Situation) -> None:
        self.stage = stage
        self._situation = situation
        self._marks: list[ModifierValue] = []
        self._dice = self._bound(parse(stage.roll))
        self._terms = [self._term(addition) for addition in stage.add]
        self._target = None
        if stage.target is not None and not situation.left_out:
            self._target = self._bound(parse(stage.target, fractional=True)).lowest
        self._mark = min(self._marks, key=_how_bad, default=None)
        self._bands = Bands(stage, situation) if stage.outcomes else None

    def _bound(self, formula: Formula) -> Formula:
        return formula.bind(self._operand) if formula.names else formula

    def _operand(self, name: str) -> Operand:
        """A mark decides a stage with a target by itself, so its number only serves for show."""
        value = self._situation.look_up(name)
        if isinstance(value, ModifierValue) and self.stage.target:
            self._marks.append(value)
            return value.percent
        return operand(value)

    def _term(self, addition: Addition) -> _Term:
        written = parse(addition.formula)
        formula = self._bound(written)
        flag = addition.penalty_needs
        if flag and formula.lowest < 0 and not self._situation.look_up(flag):
            return _Term(addition.name, parse("0"), f"{formula.text} applies only with {flag}.")
        notes = (self._situation.notes.get(name) for name in written.names)
        return _Term(addition.name, formula, next(filter(None, notes), None))

    @property
    def _is_hopeless(self) -> bool:
        return self._mark is not None and self._mark.kind is ModifierKind.NOT_AVAILABLE

    def _at_least_minimum(self, total: int) -> int:
        return total if self.stage.minimum is None else max(total, self.stage.minimum)

    def _passes(self, total: int) -> bool:
        """Whether a total succeeds when the natural roll is not a critical."""
        if self._mark is not None:
            return self._mark.kind is ModifierKind.UNLESS_CRITICAL_FAILURE
        assert self._target is not None
        total = self._at_least_minimum(total)
        return total <= self._target if self.stage.at_least is None else total >= self._target

    def _critical(self, natural: int) -> Critical | None:
        if natural in self.stage.succeeds_on:
            return Critical.SUCCESS
        return Critical.FAILURE if natural in self.stage.fails_on else None

    def rolled(self, stream: Stream) -> StageResult:
        stage = self.stage
        note = self._mark.note if self._mark else None
        if self._is_hopeless:
            return StageResult(stage.name, note, success=False)
        natural = roll(self._dice, stream)
        contributions = []
        for term in self._terms:
            added = roll(term.formula, stream)
            dice = added if added.dice else None
            contributions.append(Contribution(term.name, added.total, dice, term.note))
        total = natural.total + sum(each.value for each in contributions)
        if (raised := self._at_least_minimum(total)) > total:
            contributions.append(Contribution(f"Minimum {raised}", raised - total, None, None))
        if self._bands:
            band, chances = self._bands.band(natural.total, raised), self._band_chances()
            facts = natural, contributions, raised
            return StageResult(
                stage.name, note, band.success, *facts, outcome=band.key, outcomes=chances
            )
        if self._target is None:
            return StageResult(stage.name, note, None, natural, contributions, raised)
        critical = self._critical(natural.total)
        success = critical is Critical.SUCCESS if critical else self._passes(total)
        target = float(self._target)
        return StageResult(
            stage.name, note, success, natural, contributions, raised, target, critical
        )

    def _added(self) -> Distribution:
        terms = (distribution(term.formula) for term in self._terms)
        return reduce(Distribution.plus, terms, Distribution({0: 1}, 1))

    def _band_chances(self) -> list[OutcomeChance]:
        assert self._bands
        return self._bands.chances(distribution(self._dice), self._added(), self._at_least_minimum)

    def chance_of_amount(self, amount: int) -> Fraction:
        totals = distribution(self._dice).plus(self._added())
        return totals.chance(lambda total: self._at_least_minimum(total) == amount)

    def chance_of_success(self) -> Fraction:
        if self._is_hopeless:
            return Fraction(0)
        if self._bands:
            return sum((each.exact for each in self._band_chances() if each.success), Fraction(0))
        stage, mark = self.stage, self._mark and self._mark.kind
        texts = (self._dice.text, *[term.formula.text for term in self._terms])
        key = (stage, mark, self._target, texts)
        if (chance := _chances.get(key)) is None:
            chance = self._chance_against_target()
            size = 600 + 100 * len(texts) + 4 * sum(map(len, texts))
            _chances.keep(key, chance, size + chance.denominator.bit_length() // 3)
        return chance

    def _chance_against_target(self) -> Fraction:
        naturals = distribution(self._dice)
        ordinary = {n: weight for n, weight in naturals.weights.items() if not self._critical(n)}
        chance = naturals.chance(lambda natural: self._critical(natural) is Critical.SUCCESS)
        if not ordinary:
            return chance
        totals = Distribution(ordinary, naturals.denominator).plus(self._added())
        return chance + totals.chance(self._passes)


def _how_bad(mark: ModifierValue) -> tuple[int, str]:
    return _MARKS_WORST_FIRST.index(mark.kind), mark.note or ""


def roll_check(
    actor: Actor, check: Check, values: Sequence[CheckValueInput], seed: str
) -> CheckResult:
    situation = Situation(actor, check, values)
    stages = [_ReadyStage(stage, situation) for stage in check.stages]
    stream = Stream(seed, "dice/0")
    results = []
    for stage in stages:
        results.append(last := stage.rolled(stream))
        if last.success:
            break
    if last.success is None:
        chance = stages[0].chance_of_amount(last.total or 0)
    else:
        chances = [stage.chance_of_success() for stage in stages]
        chance = reduce(lambda either, later: either + (1 - either) * later, chances)
    odds = float(chance), fraction_text(chance)
    return CheckResult(check.key, seed, last.success, last.total, *odds, results, last.outcome)
