"""Goes through a game's choices and rolled values in order, so that each sees those before it.

They see the scores as they were at creation, so a change in play invalidates no choice.
"""

from collections.abc import Iterator
from typing import Self

from rollwright.characters.state import Pick, Scores, State
from rollwright.dice import Formula, parse_condition
from rollwright.meter import spend
from rollwright.rules.choices import (
    ChoiceRule,
    Decision,
    Options,
    RolledValueRule,
    hold,
    net_adjustments,
)
from rollwright.rules.scope import AbsentError, UnknownError
from rollwright.rules.wording import unmet

_DECISION_COST = 5


class Walk:
    """A pass through the decisions. `scope` has the values that the next decision may read."""

    def __init__(self, state: State, assigned: Scores | None = None) -> None:
        self.state = state
        self.assigned = assigned or state.assigned
        self.adjusting: tuple[Pick, ...] = ()
        self.held: dict[str, Options] = dict.fromkeys(state.game.growing_lists, ())
        self.totals: dict[str, int] = {}
        self._start_scope()

    def _start_scope(self) -> None:
        scores = self.state.adjusted(self.assigned, self.adjusting)
        inputs = self.state.inputs(scores, scores)
        self.scope = self.state.game.sheets.scope(inputs, self.totals, self.held)

    def branch(self) -> Self:
        """A copy, in which to try a pick."""
        other = object.__new__(type(self))
        other.state, other.assigned, other.adjusting = self.state, self.assigned, self.adjusting
        other.held, other.totals = dict(self.held), dict(self.totals)
        other.scope = self.scope.holding(other.held)
        return other

    def take(self, choice: ChoiceRule, options: Options, pick: Pick | None) -> None:
        """A choice that does not apply counts as made, with nothing."""
        if options or self.wanted(choice) == 0:
            hold(self.held, choice, options)
        if pick and pick.adjusts:
            self.adjusting += (pick,)
        if (pick and pick.adjusts) or self.state.game.growing_lists:
            self._start_scope()

    def record(self, key: str, total: int) -> None:
        self.totals[key] = self.scope[key] = total

    def decisions(self) -> Iterator[Decision]:
        """Yields each decision in order, and then applies the character's pick or roll for it."""
        state = self.state
        spend(_DECISION_COST * len(state.game.decision_named))
        for key, decision in state.game.decision_named.items():
            yield decision
            if isinstance(decision, ChoiceRule):
                pick = state.picks.get(key)
                self.take(decision, options_of(decision, pick), pick)
            elif key in state.values:
                self.record(key, state.values[key].total)

    def wanted(self, choice: ChoiceRule) -> int | None:
        """None while it waits for an earlier choice."""
        try:
            return choice.wanted(self.scope)
        except UnknownError:
            return None

    def applies(self, decision: Decision) -> bool:
        return bool(self.scope.value_of(decision.condition))

    def dice(self, rule: RolledValueRule) -> Formula | None:
        """None if it does not apply, or cannot be rolled yet."""
        dice: Formula | None = self.scope.value_of(rule.dice) if self.applies(rule) else None
        return dice

    def why_not_now(self, decision: Decision) -> list[str]:
        """Why nothing can be picked or rolled for it."""
        try:
            if not decision.condition.read(self.scope):
                needs = unmet(parse_condition(decision.when or ""), self.scope)
                return [f"{decision.name} needs {need}." for need in needs]
            if isinstance(decision, RolledValueRule):
                decision.dice.read(self.scope)
            elif not decision.wanted(self.scope):
                return [f"This character has no picks of {decision.name}."]
        except UnknownError as error:
            verb = "needs" if isinstance(error, AbsentError) else "first needs"
            return [f"{decision.name} {verb} {error}."]
        return []

    def judge(self, choice: ChoiceRule, options: Options) -> tuple[Options, list[str]]:
        """Those of the options that may stay, and why the others may not."""
        if not options:
            return (), []
        if not (wanted := self.wanted(choice)):
            return (), self.why_not_now(choice)
        legal: Options = ()
        violations: list[str] = []
        for option in options:
            room = choice.room_for(option, self.scope)
            if legal.count(option) < room:
                legal += (option,)
            elif room:
                times = "once" if room == 1 else f"{room} times"
                violations.append(f"{option.name} can be picked only {times}.")
            else:
                violations += choice.why_closed(option, self.scope)
        if len(options) > wanted:
            violations.append(f"{choice.name} takes {wanted}, not {len(options)}.")
        return legal[:wanted], violations and list(dict.fromkeys(violations))

    def pick(
        self, choice: ChoiceRule, options: Options, totals: tuple[int, ...] = ()
    ) -> Pick | None:
        """The options as they are stored, with their effect by today's pack."""
        if not options:
            return None
        game, origin = self.state.game, self.state.origin
        adjusts = choice.adjusts_scores and {
            key: amount
            for key, amount in net_adjustments(options, self.held).items()
            if amount and key in origin.attributes
        }
        return Pick(
            tuple([option.key for option in options]),
            adjusts or None,
            (game.min_score, game.cap(origin.options)) if adjusts else None,
            choice.roll if totals else None,
            totals,
        )


def options_of(choice: ChoiceRule, pick: Pick | None) -> Options:
    """Leaves out those that today's pack lacks."""
    return tuple(filter(None, map(choice.option_named.get, pick.options))) if pick else ()
