"""A character's past: each step as it happened, and where it departs from today's pack."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from rollwright.characters.methods import build_violations, house_rule
from rollwright.characters.origin import Origin, Progress, begin
from rollwright.characters.receipts import AnyStep, Steps
from rollwright.characters.steps import StepKind
from rollwright.dice import Roll
from rollwright.meter import spend
from rollwright.rules.system import GameSystem
from rollwright.shapes import Value
from rollwright.text import listed

_STEP_COST = 20


class HistoryEntry(Value, frozen=True):
    """One thing that happened to a character."""

    number: Annotated[int, "Its place in the history, from 1."]
    kind: Annotated[StepKind, "What happened."]
    summary: Annotated[str, "The same in a sentence. It may quote a player's text."]
    scores: Annotated[Sequence[int], "The current scores afterwards, in the attributes' order."]
    rolls: Annotated[Sequence[Roll], "The set that it rolled, if any."]


def _walk(start: Progress, steps: Steps) -> Iterator[tuple[int, AnyStep, Progress, Progress]]:
    spend(_STEP_COST * len(steps))
    before = start
    for number, step in enumerate(steps, 2):
        after = step.applied(before)
        yield number, step, before, after
        before = after


def history(start: Progress, steps: Steps) -> Iterator[HistoryEntry]:
    kind = StepKind.ROLLED if start.rolls else StepKind.BUILT
    how = f"Rolled {start.origin.formula}" if start.rolls else "Built the scores"
    yield HistoryEntry(1, kind, f"{how}: {listed(start.assigned)}.", start.assigned, start.rolls)
    for number, step, before, after in _walk(start, steps):
        rolls = after.rolls if step.kind is StepKind.REROLLED else ()
        yield HistoryEntry(number, step.kind, step.summary(before), after.current, rolls)


def step_departures(game: GameSystem, origin: Origin, steps: Steps) -> Iterator[str]:
    for number, step, before, _ in _walk(begin(game, origin), steps):
        for violation in step.violations(before):
            yield f"Step {number} breaks a rule: {violation}"


def origin_departures(progress: Progress) -> Iterator[str]:
    game, origin = progress.game, progress.origin
    if not game.attributes:
        yield f"This server has no game {origin.system}, so it shows the scores alone."
        return
    if origin.revision != game.revision:
        yield f"Made with revision {origin.revision} of the pack, which is now at {game.revision}."
    if origin.attributes != game.attribute_keys:
        yield f"Made with the attributes {listed(origin.attributes)}; the pack now has others."
    for key in origin.options:
        if key not in game.option_named:
            yield f"The pack has no option {key}."
    top = game.top_score(origin.options)
    if min(progress.bases) < game.min_score or max(progress.bases) > top:
        yield f"A score lies outside {game.min_score} to {top}."
    method = game.method_named.get(origin.method)
    if not method:
        yield f"The pack has no method {origin.method}."
        return
    if rule := house_rule(method, origin.formula, origin.budget):
        yield rule
    if origin.bought is not None and method.formula is not None:
        yield f"Its scores were chosen, where the method {method.key} is rolled."
    elif origin.bought is not None:
        yield from build_violations(progress.attribute_named, method, origin.bought, origin.budget)
