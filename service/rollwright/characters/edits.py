"""One edit of a character, and what it makes of the character's steps.

Sessions store their edits, so `amended` must give the same steps for ever.
"""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from rollwright.characters.choice_steps import GiveSeed
from rollwright.characters.detail_steps import ChooseSkills, Describe
from rollwright.characters.origin import Stored
from rollwright.characters.receipts import AnyStep, Steps
from rollwright.characters.score_steps import RerollScores
from rollwright.errors import rule_violation
from rollwright.meter import spend

_NOT_DECISIONS = (Describe, ChooseSkills, GiveSeed)


class Edit(Stored, frozen=True):
    steps: Steps = ()
    undo: bool = False


def edit_of(*decisions: Iterable[AnyStep]) -> Edit:
    """The steps of one decision are undone together."""
    steps: list[AnyStep] = []
    for decision in decisions:
        has_begun = False
        for step in decision:
            is_decided = not isinstance(step, _NOT_DECISIONS)
            steps.append(replace(step, follows=True) if has_begun and is_decided else step)
            has_begun |= is_decided
    return Edit(tuple(steps))


def amended(steps: Steps, edit: Edit) -> Steps:
    """Text that is replaced or erased leaves the steps, as does a decision that is undone."""
    if edit.undo:
        steps = _undone(steps)
    for step in edit.steps:
        spend(1 + len(steps) / 16)
        if isinstance(step, Describe):
            written = {key: texts for key, texts in step.details.items() if texts}
            steps = (*_without_details(steps, step), *([Describe(written)] if written else []))
        elif isinstance(step, ChooseSkills):
            steps = (*[each for each in steps if not isinstance(each, ChooseSkills)], step)
        else:
            steps = (*steps, step)
    return steps


def _without_details(steps: Sequence[AnyStep], later: Describe) -> Iterator[AnyStep]:
    for step in steps:
        if not isinstance(step, Describe) or later.details.keys().isdisjoint(step.details):
            yield step
        elif left := {
            key: texts for key, texts in step.details.items() if key not in later.details
        }:
            yield Describe(left)


def _last_decision(steps: Steps) -> int | None:
    for at in reversed(range(len(steps))):
        if not steps[at].follows and not isinstance(steps[at], _NOT_DECISIONS):
            return at
    return None


def can_undo(steps: Steps) -> bool:
    start = _last_decision(steps)
    return start is not None and not isinstance(steps[start], RerollScores)


def _undone(steps: Steps) -> Steps:
    spend(len(steps) / 8)
    if (start := _last_decision(steps)) is None:
        raise rule_violation(["There is no decision to undo."])
    if isinstance(steps[start], RerollScores):
        raise rule_violation(["The last decision was the re-roll, and dice are not taken back."])
    return (*steps[:start], *[step for step in steps[start:] if isinstance(step, _NOT_DECISIONS)])
