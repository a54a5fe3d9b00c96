"""A character's past: each step as it happened, and where it departs from today's pack."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from rollwright.characters.methods import build_violations, house_rule
from rollwright.characters.receipts import AnyStep, Steps
from rollwright.characters.review import choice_departures
from rollwright.characters.state import State, begin
from rollwright.characters.steps import StepKind
from rollwright.dice import Roll
from rollwright.meter import spend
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


def _replayed(start: State, steps: Steps) -> Iterator[tuple[int, AnyStep, State, State]]:
    spend(_STEP_COST * len(steps))
    before = start
    for number, step in enumerate(steps, 2):
        after = step.applied(before)
        yield number, step, before, after
        before = after


def history(state: State, steps: Steps) -> Iterator[HistoryEntry]:
    start = begin(state.game, state.origin) if steps else state
    rules, scores = start.origin.rules, start.assigned
    kind = StepKind.ROLLED if rules else StepKind.BUILT
    how = f"Rolled {rules.description}" if rules else "Built the scores"
    yield HistoryEntry(1, kind, f"{how}: {listed(scores)}.", scores, start.rolled.kept)
    for number, step, before, after in _replayed(start, steps):
        rolls = after.rolled.kept if step.kind is StepKind.REROLLED else ()
        yield HistoryEntry(number, step.kind, step.summary(before), after.current, rolls)


def step_departures(state: State, steps: Steps) -> Iterator[str]:
    """`state` is what the steps lead to."""
    if not steps or not state.game.attributes:
        return
    for number, step, before, _ in _replayed(begin(state.game, state.origin), steps):
        for violation in step.violations(before):
            yield f"Step {number} breaks a rule: {violation}"
        for rule in step.house_rules(before):
            yield f"House rule: {rule}"
    yield from choice_departures(state)


def granted_reroll(state: State) -> str | None:
    seat, game = state.origin.seat, state.game
    if seat and seat.attempt and not game.reroll:
        return f"House rule: the host granted a re-roll, where {game.name} has none."
    return None


def origin_departures(state: State) -> Iterator[str]:
    game, origin = state.game, state.origin
    if not game.attributes:
        yield f"This server has no game {origin.system}, so it shows the scores alone."
        return
    if origin.attributes != game.attribute_keys:
        yield f"Made with the attributes {listed(origin.attributes)}; the pack now has others."
    for key in origin.options:
        if key not in game.option_named:
            yield f"The pack has no option {key}."
    top = game.top_score(origin.options)
    if min(state.bases) < game.min_score or max(state.bases) > top:
        yield f"A score lies outside {game.min_score} to {top}."
    if not (method := state.method):
        yield f"The pack has no method {origin.method}."
        return
    if rule := house_rule(game, method, origin.rules, origin.budget):
        yield rule
    if rule := granted_reroll(state):
        yield rule
    if origin.bought is not None and method.formula is not None:
        yield f"Its scores were chosen, where the method {method.key} is rolled."
    elif origin.bought is not None:
        yield from build_violations(state.attribute_named, method, origin.bought, origin.budget)
