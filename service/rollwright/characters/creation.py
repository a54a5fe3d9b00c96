"""Makes new characters, and the edits that have consequences for their choices."""

from msgspec.structs import replace

from rollwright import limits
from rollwright.characters.character import Character, make_character
from rollwright.characters.choosing import choose, consequences
from rollwright.characters.completion import completion
from rollwright.characters.edits import Edit, edit_of
from rollwright.characters.methods import RollCharacterInput, rolled_origin
from rollwright.characters.origin import Origin
from rollwright.characters.score_steps import Arrange, RerollScores
from rollwright.characters.state import State
from rollwright.errors import Code, RollwrightError, invalid_input, limit_exceeded, rule_violation
from rollwright.rules.system import GameSystem


def new_scores(state: State, step: Arrange | RerollScores) -> Edit:
    """The step, and what it means for the choices already made."""
    if violations := list(step.violations(state)):
        raise rule_violation(violations)
    return edit_of([step, *consequences(state, step.applied(state))])


def roll_character(game: GameSystem, request: RollCharacterInput) -> Character:
    return _made(game, rolled_origin(game, request), request)


def roll_party(game: GameSystem, request: RollCharacterInput, size: int) -> list[Character]:
    if size < 1:
        raise invalid_input("A party has at least 1 member.")
    if size > limits.PARTY_SIZE:
        raise limit_exceeded(f"A party has at most {limits.PARTY_SIZE:,} members.")
    origin, party = rolled_origin(game, request), []
    for number in range(1, size + 1):
        try:
            party.append(_made(game, replace(origin, seed=f"{origin.seed}/{number}"), request))
        except RollwrightError as error:
            if error.code is not Code.RULE_VIOLATION or "candidates" in error.details:
                raise
            message = f"Member {number} of the party: {error.message}"
            raise RollwrightError(error.code, message, **error.details) from None
    return party


def _made(game: GameSystem, origin: Origin, request: RollCharacterInput) -> Character:
    character = make_character(game, origin)
    if request.complete:
        return character.after(edit_of(*completion(character.state, request.choices or ())))
    if request.choices:
        return character.after(edit_of(choose(character.state, request.choices)))
    return character
