"""Rolls a pack's check, and works out its exact chance."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from fractions import Fraction
from functools import reduce
from math import ceil, floor
from typing import Annotated, Self

from msgspec import Struct

from rollwright.caches import ByteCache
from rollwright.characters.actors import Actor
from rollwright.characters.check_inputs import CheckValueInput, Situation
from rollwright.characters.check_plans import (
    AdditionPlan,
    CheckPlan,
    OutcomePlan,
    StageMark,
    StagePlan,
)
from rollwright.characters.outcomes import Bands, OutcomeChance, bound_conditions, natural_condition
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
from rollwright.dice.odds.distribution import certain
from rollwright.rules.attributes import ModifierValue
from rollwright.rules.check_format import Addition, Band, Check, Stage
from rollwright.rules.names import Operand, operand
from rollwright.shapes import Id, Value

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


class _Addend(Struct, frozen=True):
    name: str
    formula: Formula
    note: str | None


class _StageBinder:
    """Fills in the names of a pack's stage."""

    def __init__(self, stage: Stage, situation: Situation) -> None:
        self.stage = stage
        self._situation = situation
        self._marks: list[ModifierValue] = []

    def bind(self) -> _BoundStage:
        stage, situation = self.stage, self._situation
        dice = self._bound(parse(stage.roll))
        addends = [self._addend(addition) for addition in stage.add]
        target = None
        if stage.target is not None and not situation.left_out:
            target = self._bound(parse(stage.target, fractional=True)).lowest
        bands = (
            Bands(stage.outcomes, bound_conditions(stage, situation)) if stage.outcomes else None
        )
        if not self._marks:
            return _BoundStage(stage, dice, addends, target, bands)
        worst = min(self._marks, key=_precedence)
        return _BoundStage(stage, dice, addends, target, bands, StageMark(worst.kind), worst.note)

    def _bound(self, formula: Formula) -> Formula:
        return formula.bind(self._operand) if formula.names else formula

    def _operand(self, name: str) -> Operand:
        """A mark decides a stage with a target by itself, so its number only serves for show."""
        value = self._situation.look_up(name)
        if isinstance(value, ModifierValue) and self.stage.target:
            self._marks.append(value)
            return value.percent
        return operand(value)

    def _addend(self, addition: Addition) -> _Addend:
        written = parse(addition.formula)
        formula = self._bound(written)
        flag = addition.penalty_needs
        if flag and formula.lowest < 0 and not self._situation.look_up(flag):
            return _Addend(addition.name, parse("0"), f"{formula.text} applies only with {flag}.")
        notes = (self._situation.notes.get(name) for name in written.names)
        return _Addend(addition.name, formula, next(filter(None, notes), None))


class _BoundStage(Struct, frozen=True):
    """A stage with its names filled in."""

    stage: Stage | StagePlan
    dice: Formula
    addends: list[_Addend]
    target: Fraction | float | None
    bands: Bands | None
    mark: StageMark | None = None
    note: str | None = None

    @classmethod
    def from_plan(cls, plan: StagePlan) -> Self:
        addends = [_Addend(each.name, parse(each.formula), each.note) for each in plan.add]
        target = plan.at_most if plan.at_least is None else plan.at_least
        conditions = [natural_condition(each.when or "0") for each in plan.outcomes[:-1]]
        bands = Bands(plan.outcomes, conditions) if plan.outcomes else None
        return cls(plan, parse(plan.roll), addends, target, bands, plan.mark, plan.note)

    def plan(self) -> StagePlan:
        stage, target = self.stage, self.target
        conditions = [each.text for each in self.bands.conditions] if self.bands else []
        outcomes: Sequence[Band | OutcomePlan] = stage.outcomes
        return StagePlan(
            stage.name,
            self.dice.text,
            tuple(AdditionPlan(each.name, each.formula.text, each.note) for each in self.addends),
            stage.succeeds_on,
            stage.fails_on,
            tuple(
                OutcomePlan(band.key, band.name, band.success, when)
                for band, when in zip(outcomes, [*conditions, None], strict=False)
            ),
            stage.minimum,
            None if target is None or stage.at_least is None else ceil(target),
            None if target is None or stage.at_least is not None else floor(target),
            self.mark,
            self.note,
        )

    def _at_least_minimum(self, total: int) -> int:
        return total if self.stage.minimum is None else max(total, self.stage.minimum)

    def _passes(self, total: int) -> bool:
        """Whether a total succeeds when the natural roll is not a critical."""
        if self.mark is not None:
            return self.mark is StageMark.UNLESS_CRITICAL_FAILURE
        assert self.target is not None
        total = self._at_least_minimum(total)
        return total <= self.target if self.stage.at_least is None else total >= self.target

    def _critical(self, natural: int) -> Critical | None:
        if natural in self.stage.succeeds_on:
            return Critical.SUCCESS
        return Critical.FAILURE if natural in self.stage.fails_on else None

    def rolled(self, stream: Stream, with_odds: bool) -> StageResult:
        name, note = self.stage.name, self.note
        if self.mark is StageMark.NOT_AVAILABLE:
            return StageResult(name, note, success=False)
        natural = roll(self.dice, stream)
        total, contributions = natural.total, []
        for addend in self.addends:
            added = roll(addend.formula, stream)
            dice = added if added.dice else None
            contributions.append(Contribution(addend.name, added.total, dice, addend.note))
            total += added.total
        if (raised := self._at_least_minimum(total)) > total:
            contributions.append(Contribution(f"Minimum {raised}", raised - total, None, None))
        facts = natural, contributions, raised
        if self.bands:
            band = self.bands.band(natural.total, raised)
            chances = self._band_chances() if with_odds else ()
            return StageResult(name, note, band.success, *facts, outcome=band.key, outcomes=chances)
        if self.target is None:
            return StageResult(name, note, None, *facts)
        critical = self._critical(natural.total)
        success = critical is Critical.SUCCESS if critical else self._passes(total)
        return StageResult(name, note, success, *facts, float(self.target), critical)

    def _added(self) -> Distribution:
        addends = (distribution(addend.formula) for addend in self.addends)
        return reduce(Distribution.plus, addends, certain(0))

    def _band_chances(self) -> list[OutcomeChance]:
        assert self.bands
        return self.bands.chances(distribution(self.dice), self._added(), self._at_least_minimum)

    def chance(self, amount: int | None) -> Fraction:
        """Of success or, for a stage that gives an amount, of this one."""
        if self.mark is StageMark.NOT_AVAILABLE:
            return Fraction(0)
        if self.bands:
            return sum((each.exact for each in self._band_chances() if each.success), Fraction(0))
        stage = self.stage
        texts = (self.dice.text, *[addend.formula.text for addend in self.addends])
        rules = stage.succeeds_on, stage.fails_on, stage.minimum, stage.at_least is None
        key = (rules, self.mark, self.target, amount, texts)
        if (chance := _chances.get(key)) is None:
            chance = self._chance_against_target() if amount is None else self._chance_of(amount)
            size = 900 + 100 * len(texts) + 4 * sum(map(len, texts))
            _chances.keep(key, chance, size + chance.denominator.bit_length() // 3)
        return chance

    def _chance_of(self, amount: int) -> Fraction:
        totals = distribution(self.dice).plus(self._added())
        return totals.chance(lambda total: self._at_least_minimum(total) == amount)

    def _chance_against_target(self) -> Fraction:
        naturals = distribution(self.dice)
        ordinary = {n: weight for n, weight in naturals.weights.items() if not self._critical(n)}
        chance = naturals.chance(lambda natural: self._critical(natural) is Critical.SUCCESS)
        if not ordinary:
            return chance
        totals = Distribution(ordinary, naturals.denominator).plus(self._added())
        return chance + totals.chance(self._passes)


def _precedence(mark: ModifierValue) -> tuple[int, str]:
    return list(StageMark).index(StageMark(mark.kind)), mark.note or ""


def _bound_stages(
    actor: Actor, check: Check, values: Sequence[CheckValueInput]
) -> list[_BoundStage]:
    situation = Situation(actor, check, values)
    return [_StageBinder(stage, situation).bind() for stage in check.stages]


def _rolled(stages: Iterable[_BoundStage], seed: str, *, with_odds: bool) -> list[StageResult]:
    stream, results = Stream(seed, "dice/0"), []
    for stage in stages:
        results.append(last := stage.rolled(stream, with_odds))
        if last.success:
            break
    return results


def _result(key: str, stages: list[_BoundStage], seed: str) -> CheckResult:
    results = _rolled(stages, seed, with_odds=True)
    last = results[-1]
    chance = stages[0].chance(last.total if last.success is None else None)
    for later in stages[1:]:
        chance += (1 - chance) * later.chance(None)
    odds = float(chance), fraction_text(chance)
    return CheckResult(key, seed, last.success, last.total, *odds, results, last.outcome)


def roll_check(
    actor: Actor, check: Check, values: Sequence[CheckValueInput], seed: str
) -> CheckResult:
    return _result(check.key, _bound_stages(actor, check, values), seed)


def plan_check(actor: Actor, check: Check, values: Sequence[CheckValueInput]) -> CheckPlan:
    stages = tuple(stage.plan() for stage in _bound_stages(actor, check, values))
    return CheckPlan(check.key, check.name, stages)


def roll_plan(plan: CheckPlan, seed: str) -> CheckResult:
    return _result(plan.key, list(map(_BoundStage.from_plan, plan.stages)), seed)


def roll_stages(plan: CheckPlan, seed: str) -> list[StageResult]:
    """As `roll_plan`, without the work of its odds."""
    return _rolled(map(_BoundStage.from_plan, plan.stages), seed, with_odds=False)
