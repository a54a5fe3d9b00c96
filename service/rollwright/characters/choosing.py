"""Makes the choices that a caller asks for, and keeps all others legal."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Annotated, NamedTuple

from rollwright.characters.choice_steps import Choose, GiveSeed
from rollwright.characters.drawing import rolled_results, rolled_total, shuffled
from rollwright.characters.state import Pick, RolledTotal, State
from rollwright.characters.walk import Walk, options_of
from rollwright.dice import Formula, new_seed
from rollwright.errors import RollwrightError, invalid_input, rule_violation
from rollwright.rules.choices import ChoiceRule, Options, RolledValueRule, net_adjustments
from rollwright.rules.system import GameSystem, check_list
from rollwright.shapes import Id, Input

Asked = Mapping[str, Options]


class ChoiceInput(Input, frozen=True):
    """What to pick for one of a game's choices."""

    key: Annotated[Id, "One of the game's `choices`, such as `class`."]
    values: Annotated[list[Id], "The options' keys or names; none clears the choice."]


def asked_options(
    game: GameSystem, choices: Sequence[ChoiceInput]
) -> tuple[Asked, list[RollwrightError]]:
    """The options that were named, and an error for each name that is not known."""
    check_list(choices, "choices")
    check_list([name for given in choices for name in given.values], "options")
    asked: dict[str, Options] = {}
    errors = []
    for given in choices:
        try:
            choice = game.choice_named[given.key]
        except RollwrightError as error:
            errors.append(error)
            continue
        if choice.key in asked:
            raise invalid_input(f"{choice.name} is given twice. Put its options in one list.")
        asked[choice.key] = ()
        for name in given.values:
            try:
                asked[choice.key] += (choice.option_named[name],)
            except RollwrightError as error:
                errors.append(error)
    return asked, errors


class _Judgement(NamedTuple):
    violations: list[str]
    adjustments: dict[str, int]


class _Walked(NamedTuple):
    picks: dict[str, _Judgement]
    dice: dict[str, Formula | None]
    """Of each rolled value."""


class Baseline:
    """How a character's choices stood before an edit.

    An edit mends only what it has itself made wrong, so that an edited pack takes nothing away.
    Most edits make nothing wrong, so the earlier state is walked only when something is in doubt.
    """

    def __init__(self, state: State) -> None:
        self._state = state

    @cached_property
    def _before(self) -> _Walked:
        walk, picks, dice = Walk(self._state), {}, {}
        for decision in walk.decisions():
            if isinstance(decision, RolledValueRule):
                dice[decision.key] = walk.dice(decision)
            elif options := options_of(decision, self._state.picks.get(decision.key)):
                violations = walk.judge(decision, options)[1]
                picks[decision.key] = _Judgement(violations, net_adjustments(options, walk.held))
        return _Walked(picks, dice)

    def had_violations(self, choice: ChoiceRule, violations: list[str]) -> bool:
        before = self._before.picks.get(choice.key)
        return before is not None and before.violations == violations

    def pick(self, walk: Walk, choice: ChoiceRule) -> Pick | None:
        """The pick that the character has, with a new effect if earlier grants have changed."""
        old = walk.state.picks.get(choice.key)
        if not old or not choice.adjusts_scores:
            return old
        options = options_of(choice, old)
        new = walk.pick(choice, options, old.totals)
        if not new or new == old or not (before := self._before.picks.get(choice.key)):
            return old
        return old if net_adjustments(options, walk.held) == before.adjustments else new

    def value(self, walk: Walk, rule: RolledValueRule, seed: str) -> RolledTotal | None:
        """The value that the character has, unless its dice have changed or it has none."""
        dice, old = walk.dice(rule), walk.state.values.get(rule.key)
        if old and ((dice and dice.text == old.formula) or dice == self._before.dice.get(rule.key)):
            return old
        own = dice and walk.state.seed_for(rule.key, dice.text, seed)
        return rolled_total(rule.key, dice, own) if dice and own else None


def changes(
    state: State, picks: Mapping[str, Pick | None], values: Mapping[str, RolledTotal | None]
) -> list[Choose]:
    """The step that records what differs, if anything does."""
    step = Choose(
        {key: pick for key, pick in picks.items() if pick != state.picks.get(key)},
        {key: value for key, value in values.items() if value != state.values.get(key)},
    )
    return [step] if step.picks or step.values else []


class _Chooser:
    """Walks `state` with the requested picks and rolls, and collects every violation."""

    def __init__(self, before: State, state: State) -> None:
        self._baseline = Baseline(before)
        self._walk = Walk(state)
        self._seed = state.seed or new_seed()
        self.violations: list[str] = []

    def steps(
        self, asked: Asked, to_roll: Collection[str], *, rolls_values: bool
    ) -> list[GiveSeed | Choose]:
        walk, state = self._walk, self._walk.state
        picks: dict[str, Pick | None] = {}
        values: dict[str, RolledTotal | None] = {}
        for key, decision in state.game.decision_named.items():
            if key in to_roll:
                self.violations += walk.why_not_now(decision)
            if isinstance(decision, ChoiceRule):
                pick = self._rolled(decision) if key in to_roll else self._picked(decision, asked)
                picks[key] = pick
                walk.take(decision, options_of(decision, pick), pick)
            elif rolls_values or key in state.values or key in to_roll:
                value = values[key] = self._baseline.value(walk, decision, self._seed)
                if value:
                    walk.record(key, value.total)
                elif key in to_roll and walk.dice(decision):
                    self.violations.append(_is_rolled_in_room(decision.name))
        steps = changes(state, picks, values)
        is_seed_used = (to_roll or any(values.values())) and not state.origin.rolls_in_room
        return [GiveSeed(self._seed), *steps] if is_seed_used and not state.seed else [*steps]

    def _picked(self, choice: ChoiceRule, asked: Asked) -> Pick | None:
        walk = self._walk
        old = self._baseline.pick(walk, choice)
        options = asked.get(choice.key, options_of(choice, old))
        legal, violations = walk.judge(choice, options)
        if choice.key in asked:
            self.violations += violations
            is_same = old and old.options == tuple(option.key for option in options)
            return old if is_same else walk.pick(choice, options)
        if violations and not self._baseline.had_violations(choice, violations):
            return walk.pick(choice, legal)
        return old

    def _rolled(self, choice: ChoiceRule) -> Pick | None:
        walk, seed = self._walk, self._seed
        if not (wanted := walk.wanted(choice)):
            return None
        totals: tuple[int, ...] = ()
        if choice.roll:
            if not (own := walk.state.seed_for(choice.key, choice.roll, seed)):
                self.violations.append(_is_rolled_in_room(choice.name))
                return None
            results, totals = rolled_results(choice, walk.scope, own, (), wanted)
            options = [result[0] for result in results]
        else:
            options = shuffled(open_options(choice, walk, ()), seed, choice.key)[:wanted]
        if not options:
            self.violations.append(f"No option of {choice.name} is open to this character.")
        return walk.pick(choice, tuple(options), totals)


def _is_rolled_in_room(name: str) -> str:
    return f"This character's room rolls its {name}. Use rollInRoom with `values`."


def open_options(choice: ChoiceRule, walk: Walk, kept: Options) -> Options:
    """Each as often as it may still be picked."""
    return tuple(
        [
            option
            for option in choice.options
            for _ in range(choice.room_for(option, walk.scope) - kept.count(option))
        ]
    )


def choose(state: State, choices: Sequence[ChoiceInput]) -> list[GiveSeed | Choose]:
    """Also rolls every value that can now be rolled. Raises all violations at once."""
    if not choices:
        raise invalid_input("Give at least one choice.")
    asked, errors = asked_options(state.game, choices)
    chooser = _Chooser(state, state)
    steps = chooser.steps(asked, (), rolls_values=True)
    if errors or chooser.violations:
        error = rule_violation([*(each.message for each in errors), *chooser.violations])
        error.details.update(errors[0].details if errors else {})
        raise error
    return steps


def roll_for(state: State, names: Sequence[str]) -> list[GiveSeed | Choose]:
    """Leaves these choices and values to the seed. Asking again gives the same."""
    check_list(names, "keys")
    if not names:
        raise invalid_input("Give the key of at least one choice or rolled value.")
    keys = {state.game.decision_named[name].key for name in names}
    chooser = _Chooser(state, state)
    steps = chooser.steps({}, keys, rolls_values=False)
    if chooser.violations:
        raise rule_violation(chooser.violations)
    return steps


def consequences(before: State, after: State) -> list[GiveSeed | Choose]:
    """Clears the picks that new scores have closed, and rolls the values whose dice they change."""
    if not after.picks and not after.values:
        return []
    return _Chooser(before, after).steps({}, (), rolls_values=False)
