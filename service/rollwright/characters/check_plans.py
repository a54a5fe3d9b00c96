"""A check with its numbers filled in, so that it can be rolled without a pack. Rooms store it."""

from enum import StrEnum
from typing import Annotated

from rollwright.shapes import Id, Int, Value


class Record(
    Value, frozen=True, rename="camel", omit_defaults=True, forbid_unknown_fields=True, gc=False
):
    """Part of a room's chain. Null fields stay out of its hash, so a new one changes no event."""


class StageMark(StrEnum):
    """A table's entry that decides a stage in place of its total. Of several, the first here does.

    NOT_AVAILABLE: It fails, and nothing is rolled.
    ONLY_ON_CRITICAL_SUCCESS: Only a critical success succeeds.
    UNLESS_CRITICAL_FAILURE: Only a critical failure fails.
    """

    NOT_AVAILABLE = "NOT_AVAILABLE"
    ONLY_ON_CRITICAL_SUCCESS = "ONLY_ON_CRITICAL_SUCCESS"
    UNLESS_CRITICAL_FAILURE = "UNLESS_CRITICAL_FAILURE"


class AdditionPlan(Record, frozen=True):
    """Something to add to a stage's dice."""

    name: Annotated[str, "What it is."]
    formula: Annotated[str, "A number, or dice."]
    note: Annotated[str | None, "Why it is what it is."] = None


class OutcomePlan(Record, frozen=True):
    """A named outcome of a stage."""

    key: Annotated[Id, "The outcome's key."]
    name: Annotated[str, "The name to show."]
    success: Annotated[bool, "Whether it counts as a success."]
    when: Annotated[str | None, "A condition on `@roll.natural` and `@roll.total`."] = None


class StagePlan(Record, frozen=True):
    """One roll of a check. With no target and no outcomes it gives an amount."""

    name: Annotated[str, "The stage's name."]
    roll: Annotated[str, "The dice. Their total is the natural roll."]
    add: Annotated[tuple[AdditionPlan, ...], "What is added, in order."]
    succeeds_on: Annotated[tuple[Int, ...], "Natural rolls that always succeed."]
    fails_on: Annotated[tuple[Int, ...], "Natural rolls that always fail."]
    outcomes: Annotated[tuple[OutcomePlan, ...], "The first that holds decides, or else the last."]
    minimum: Annotated[Int | None, "The least total."] = None
    at_least: Annotated[Int | None, "A target that the total must meet or beat."] = None
    at_most: Annotated[Int | None, "A target that the total must not pass."] = None
    mark: Annotated[StageMark | None, "Set if it decides the stage in place of the total."] = None
    note: Annotated[str | None, "The footnote or ruling of that mark."] = None


class CheckPlan(Record, frozen=True):
    """A check with its numbers filled in."""

    key: Annotated[Id, "The check's key."]
    name: Annotated[str, "The check's name."]
    stages: Annotated[tuple[StagePlan, ...], "Rolled in turn until one succeeds."]
