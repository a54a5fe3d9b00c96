"""A seat's unfinished character. It is stored outside the chain, and brought up to date on read."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from rollwright import limits
from rollwright.characters.character import Character, make_character
from rollwright.characters.choice_steps import Choose, GiveSeed
from rollwright.characters.choosing import consequences, roll_for
from rollwright.characters.detail_steps import ChooseSkills, Describe
from rollwright.characters.drawing import follows_the_dice, rolled_results
from rollwright.characters.origin import Origin, Stored
from rollwright.characters.play_steps import Bonus, Fall
from rollwright.characters.receipts import AnyStep, Steps, read_receipt
from rollwright.characters.score_steps import Arrange
from rollwright.characters.state import State
from rollwright.characters.walk import Walk, options_of
from rollwright.errors import RollwrightError, rule_violation
from rollwright.rooms.events import Draw, DrawKind
from rollwright.rooms.room import Seat
from rollwright.rooms.submissions import check_size
from rollwright.rules.choices import ChoiceRule, Decision
from rollwright.rules.system import check_list


class Draft(Stored, frozen=True):
    origin: Origin
    steps: Steps
    """Without the changes in play, which the chain holds."""
    edits: int
    submissions: int
    """The seat's, when this was written. A later hand-in replaces all but its extra details."""
    changes: int = 0
    decisions: int = 0
    """How many have been made since the seat had so many `changes`: undo takes these first."""


def draft_character(seat: Seat, draft: Draft | None) -> Character | None:
    """The seat's draft without its changes in play. None until the seat has scores."""
    state, game = seat.state, seat.game
    rolled = state.origin(seat.rules, len(state.sets) - 1) if state.sets else None
    if draft and draft.submissions >= state.submissions:
        origin, steps = draft.origin, draft.steps
    elif state.receipt:
        origin, steps = read_receipt(state.receipt)
        steps += _details_lacking(steps, draft.steps if draft else ())
    elif rolled:
        origin, steps = rolled, ()
    else:
        return None
    character = make_character(game, replace(origin, rolls_in_room=True), steps)
    if rolled and origin != rolled:
        character = carried_over(character, rolled)
    return with_draws(seat, character)


def _details_lacking(handed_in: Steps, draft: Steps) -> Steps:
    """An older receipt must not erase what the player has written since."""

    def written(steps: Steps) -> dict[str, tuple[str, ...]]:
        return {
            k: v for step in steps if isinstance(step, Describe) for k, v in step.details.items()
        }

    have = written(handed_in)
    lacking = {key: texts for key, texts in written(draft).items() if texts and key not in have}
    return (Describe(lacking),) if lacking else ()


def carried_over(old: Character, origin: Origin, first: Steps = ()) -> Character:
    """Other scores with the same details, and with the choices that are still legal."""
    game = old.state.game
    kept = first + tuple(s for s in old.steps if isinstance(s, GiveSeed | Describe | ChooseSkills))
    state = make_character(game, origin, kept).state
    state = Choose({**old.state.picks}, {**old.state.values}).applied(state)
    for step in consequences(old.state, state):
        state = step.applied(state)
    choices = (Choose({**state.picks}, {**state.values}),) if state.picks or state.values else ()
    return make_character(game, origin, kept + choices)


def condensed(character: Character) -> Character:
    """The character with few enough steps to hand in. A long history is merged into one step."""
    if (
        len(character.steps) > limits.SUBMITTED_STEPS // 2
        or len(character.receipt) > limits.SUBMITTED_RECEIPT_LENGTH
    ):
        state = character.state
        is_moved = state.assigned != state.first_scores
        order = (Arrange(state.assigned, not state.is_arranged),) if is_moved else ()
        character = carried_over(character, state.origin, order)
        check_size(character.receipt)
    return character


def with_draws(seat: Seat, character: Character) -> Character:
    """Adds what the room has rolled for the seat. It is no decision, so no undo takes it back."""
    seeds: dict[str, dict[str, str]] = {}
    for key, formula, seed in seat.state.draws:
        if (key, formula) not in character.state.draws:
            seeds.setdefault(seed, {})[key] = formula
    fresh = {key for dice in seeds.values() for key in dice}
    steps: list[AnyStep] = [GiveSeed(seed, dice) for seed, dice in seeds.items()]
    state = character.state
    for step in steps:
        state = step.applied(state)
    while keys := state.draws and [*_drawn_and_lacking(state, fresh)]:
        added = []
        with suppress(RollwrightError):  # A choice may have no open option left.
            added = roll_for(state, keys)
        if not added:
            break
        steps.append(replace(added[0], follows=True))
        state, fresh = added[0].applied(state), fresh.difference(keys)
    return (
        make_character(state.game, state.origin, (*character.steps, *steps)) if steps else character
    )


def _draw(walk: Walk, decision: Decision) -> Draw | None:
    """None if it has no dice just now."""
    if isinstance(decision, ChoiceRule):
        is_rolled = decision.roll and walk.wanted(decision)
        return Draw(decision.key, DrawKind.CHOICE, decision.roll or "") if is_rolled else None
    dice = walk.dice(decision)
    return Draw(decision.key, DrawKind.VALUE, dice.text) if dice else None


def _lacks_its_roll(walk: Walk, decision: Decision) -> bool:
    state = walk.state
    if not isinstance(decision, ChoiceRule):
        return decision.key not in state.values
    if not decision.must_roll:
        return False
    # One total may give several options, among which the player picks.
    options = options_of(decision, state.picks.get(decision.key))
    seed = state.seed_for(decision.key, decision.roll or "")
    return not (seed and options and follows_the_dice(decision, options, walk.scope, seed))


def _drawn_and_lacking(state: State, fresh: set[str]) -> Iterator[str]:
    walk = Walk(state)
    for decision in walk.decisions():
        if decision.key in fresh or _lacks_its_roll(walk, decision):
            draw = _draw(walk, decision)
            if draw and state.seed_for(draw.key, draw.formula):
                yield draw.key


def due_draws(state: State, names: Sequence[str]) -> tuple[Draw, ...]:
    """The dice that are yet to be rolled: of these keys or, with none, of all that must be."""
    check_list(names, "values")
    keys = {state.game.decision_named[name].key for name in names}
    walk, draws, violations = Walk(state), [], []
    unsettled = None
    for decision in walk.decisions():
        is_choice = isinstance(decision, ChoiceRule)
        if decision.key in keys if keys else _lacks_its_roll(walk, decision):
            draw = _draw(walk, decision)
            if not draw:
                violations += walk.why_not_now(decision)
            elif unsettled and not is_choice:
                # Its dice may depend on the scores, and would then bar most of those options.
                violations.append(f"{decision.name} first needs {unsettled}.")
            elif not state.seed_for(draw.key, draw.formula):
                draws.append(draw)
        if isinstance(decision, ChoiceRule) and decision.adjusts_scores and not unsettled:
            is_open = decision.key not in state.picks and walk.wanted(decision) != 0
            unsettled = decision.name if is_open else None
    if keys and violations:
        raise rule_violation(violations)
    return tuple(draws)


def check_picks_stand(steps: Steps, after: State) -> None:
    """Refuses a pick that `with_draws` overrode, because the room's dice give another."""
    picks = {key: pick for s in steps if isinstance(s, Choose) for key, pick in s.picks.items()}
    for key, pick in picks.items():
        if pick and after.picks.get(key) != pick:
            name = after.game.choice_named[key].name
            raise rule_violation([f"{name} has been rolled, and its dice give another option."])


def check_play_fits(seat: Seat, state: State) -> None:
    """Refuses new scores that the seat's lasting changes would take past the game's limits."""
    if not seat.state.changes:
        return
    is_same = state.bases == seat.state.character(seat.rules, seat.game, in_play=False).state.bases
    for step in () if is_same else seat.state.play_steps:
        if isinstance(step, Bonus | Fall):
            if violations := list(step.violations(state)):
                raise rule_violation(["Its changes in play do not fit these scores.", *violations])
            state = step.applied(state)


def check_dice_kept(seat: Seat, before: State, after: State) -> None:
    """A player who has seen a roll may not choose other dice for it."""
    if seat.state.fixed:
        kept = _fixed_dice(seat, after)
        if changed := [n for n, dice in _fixed_dice(seat, before).items() if kept[n] != dice]:
            raise rule_violation(
                [
                    f"{name} has been rolled, and this would change it. The host can allow that."
                    for name in changed
                ]
            )


def _fixed_dice(seat: Seat, state: State) -> dict[str, object]:
    walk = Walk(state)
    found: dict[str, object] = {}
    for decision in walk.decisions():
        if decision.key not in seat.state.fixed:
            continue
        if not isinstance(decision, ChoiceRule):
            found[decision.name] = walk.dice(decision)
        elif decision.must_roll:
            seed, wanted = state.seed_for(decision.key, decision.roll or ""), walk.wanted(decision)
            found[decision.name] = (
                seed and wanted and rolled_results(decision, walk.scope, seed, (), wanted)[1]
            )
    return found
