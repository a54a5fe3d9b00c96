"""Checks a character that a seat hands in."""

from collections.abc import Iterator

from rollwright import limits
from rollwright.characters.character import Character, make_character
from rollwright.characters.history import step_departures
from rollwright.characters.methods import build_violations
from rollwright.characters.receipts import read_receipt
from rollwright.characters.review import forged_dice
from rollwright.characters.steps import StepKind
from rollwright.errors import RollwrightError, limit_exceeded, rule_violation
from rollwright.rooms.room import Seat, rolled_origin
from rollwright.rules.format import Method

_CREATION_STEPS = {
    StepKind.ARRANGED,
    StepKind.DETAILS,
    StepKind.SKILLS,
    StepKind.CHOICES,
    StepKind.SEEDED,
}


def check_submission(seat: Seat, receipt: str) -> None:
    """Without the game's pack, as in a verifier, this leaves out the rules for steps."""
    if len(receipt) > limits.SUBMITTED_RECEIPT_LENGTH:
        raise _too_long()
    origin, steps = read_receipt(receipt)
    if len(steps) > limits.SUBMITTED_STEPS:
        raise _too_long()
    character = make_character(seat.game, origin, steps)
    violations = list(_source_faults(seat, character)) or list(_step_faults(character))
    if violations:
        raise rule_violation(violations)


def _too_long() -> RollwrightError:
    return limit_exceeded(
        f"A room takes receipts of at most {limits.SUBMITTED_STEPS} steps and"
        f" {limits.SUBMITTED_RECEIPT_LENGTH:,} characters. Start again from the seat's receipt."
    )


def _source_faults(seat: Seat, character: Character) -> Iterator[str]:
    origin, rules = character.state.origin, seat.rules
    if seat.rolled:
        if origin != rolled_origin(rules, seat.rolled[-1]):
            yield "This character does not come from the seat's latest roll."
        return
    builds = {method.key: method for method in rules.methods if not method.formula}
    if origin.bought is None or origin.system != rules.system or origin.method not in builds:
        yield "The seat has not rolled, and this is not a build that the room allows."
        return
    if not set(origin.options) <= set(rules.options):
        yield "This character uses an option that the room does not."
    if origin.attributes != tuple(rules.attributes):
        yield "This character has other attributes than the room's game."
    allowed = builds[origin.method]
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


def _step_faults(character: Character) -> Iterator[str]:
    state = character.state
    if any(step.kind not in _CREATION_STEPS for step in character.steps):
        yield "Hand in the character as it was made, with no re-roll, bonus or drop of its own."
    elif state.game.attributes:
        yield from step_departures(state, character.steps)
    elif sorted(state.assigned) != sorted(state.first_scores):
        yield "The character's scores are not the ones that it started with."
    else:
        yield from forged_dice(state)
