"""Checks a character that a seat hands in."""

from collections.abc import Iterator

from rollwright import limits
from rollwright.characters.character import Character, make_character
from rollwright.characters.choice_steps import GiveSeed
from rollwright.characters.history import step_departures
from rollwright.characters.methods import build_violations
from rollwright.characters.receipts import damaged, read_receipt
from rollwright.characters.review import forged_dice
from rollwright.characters.score_steps import is_within_swaps
from rollwright.characters.state import State
from rollwright.characters.steps import StepKind
from rollwright.errors import limit_exceeded, rule_violation
from rollwright.rooms.events import RoomRules
from rollwright.rooms.state import SeatState, rolled_formulas
from rollwright.rules.format import Method
from rollwright.rules.sets import swaps_in_words
from rollwright.rules.system import GameSystem

_CREATION_STEPS = {
    StepKind.ARRANGED,
    StepKind.DETAILS,
    StepKind.SKILLS,
    StepKind.CHOICES,
    StepKind.SEEDED,
}


def check_size(receipt: str) -> None:
    if (
        len(receipt) > limits.SUBMITTED_RECEIPT_LENGTH
        or len(read_receipt(receipt)[1]) > limits.SUBMITTED_STEPS
    ):
        raise limit_exceeded(
            f"A room takes receipts of at most {limits.SUBMITTED_STEPS} steps and"
            f" {limits.SUBMITTED_RECEIPT_LENGTH:,} characters. Shorten the character's details,"
            " or start again from the seat's receipt."
        )


def check_submission(rules: RoomRules, game: GameSystem, seat: SeatState, receipt: str) -> None:
    """Without the game's pack, as in a verifier, this leaves out the rules for steps."""
    # A re-roll voids what was handed in, so it brings one more.
    most = limits.SUBMISSIONS_PER_SEAT + len(seat.sets[1:])
    if rules.format is None and seat.submissions >= most:
        raise limit_exceeded(f"This seat has handed in {most} characters, which is the limit.")
    if receipt.split() != [receipt]:
        raise damaged()  # A server takes out the white space of a receipt that was pasted.
    check_size(receipt)
    character = make_character(game, *read_receipt(receipt))
    violations = (
        list(source_violations(rules, seat, character))
        or list(_step_violations(rules, character))
        or list(_chain_violations(rules, seat, character, receipt) if rules.format else ())
    )
    if violations:
        raise rule_violation(violations)


def source_violations(rules: RoomRules, seat: SeatState, character: Character) -> Iterator[str]:
    origin = character.state.origin
    if seat.sets:
        if origin != seat.origin(rules, len(seat.sets) - 1):
            yield "This character does not come from the seat's latest roll."
        return
    allowed = rules.method(origin.method)
    if origin.bought is None or origin.system != rules.system or not allowed or allowed.formula:
        yield "The seat has not rolled, and this is not a build that the room allows."
        return
    if not set(origin.options) <= set(rules.options):
        yield "This character uses an option that the room does not."
    if origin.attributes != tuple(rules.attributes):
        yield "This character has other attributes than the room's game."
    method = Method(
        allowed.key,
        allowed.key,
        allowed.kind,
        costs=allowed.costs or (),
        scores=allowed.scores or (),
    )
    named = character.state.attribute_named
    yield from build_violations(named, method, origin.bought, allowed.budget)
    if character.house_rule and origin.budget != allowed.budget:
        yield f"This character has a house budget that the room does not. Use {allowed.budget}."


def _step_violations(rules: RoomRules, character: Character) -> Iterator[str]:
    state = character.state
    method = rules.method(state.origin.method)
    swaps = method.allowed_swaps if method else None
    if any(step.kind not in _CREATION_STEPS for step in character.steps):
        yield "Hand in the character as it was made, with no re-roll, bonus or drop of its own."
    elif sorted(state.assigned) != sorted(state.first_scores):
        yield "The character's scores are not the ones that it started with."
    elif swaps is not None and not is_within_swaps(state.first_scores, state.assigned, swaps):
        yield (
            f"This room allows only {swaps_in_words(swaps)} of two scores."
            if swaps
            else "In this room the scores stay in the order rolled."
        )
    elif state.game.attributes:
        yield from step_departures(state, character.steps)
    else:
        yield from forged_dice(state)


def _chain_violations(
    rules: RoomRules, seat: SeatState, character: Character, receipt: str
) -> Iterator[str]:
    seeds = [step for step in character.steps if isinstance(step, GiveSeed)]
    draws = {(*dice, step.seed) for step in seeds for dice in (step.dice or {"": ""}).items()}
    if not draws <= set(seat.draws):
        yield (
            "This character has a seed that the room did not roll."
            " Make it in the seat's own session, starting with buildSeat."
        )
    for key, formula in rolled_formulas(rules, receipt).items():
        if seat.fixed.get(key, formula) != formula:
            yield f"This seat's {key} is rolled with {seat.fixed[key]}."
    if seat.has_checked and not seat.changes_allowed:
        before = seat.character(rules, character.state.game, in_play=False)
        if _decisions(before.state) != _decisions(character.state):
            yield "This seat has made a check. Other scores or choices need the host's grant."


def _decisions(state: State) -> object:
    picks = {key: pick.options for key, pick in state.picks.items() if pick.formula is None}
    return state.assigned, picks, tuple(state.skills)
