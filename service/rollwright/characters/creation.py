"""Makes new characters, and the edits that have consequences for their choices."""

from collections.abc import Iterator, Sequence
from typing import Any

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


class Party(Sequence[Character]):
    """Its members are made as they are read, so that a large party is never all in memory."""

    def __init__(self, game: GameSystem, request: RollCharacterInput, size: int) -> None:
        if size < 1:
            raise invalid_input("A party has at least 1 member.")
        if size > limits.PARTY_SIZE:
            raise limit_exceeded(f"A party has at most {limits.PARTY_SIZE:,} members.")
        self._game, self._request, self._numbers = game, request, range(1, size + 1)
        self._origin = rolled_origin(game, request)

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, at: int | slice) -> Any:
        if isinstance(at, slice):
            return list(map(self._member, self._numbers[at]))
        return self._member(self._numbers[at])

    def __iter__(self) -> Iterator[Character]:
        return map(self._member, self._numbers)

    def _member(self, number: int) -> Character:
        origin = replace(self._origin, seed=f"{self._origin.seed}/{number}")
        try:
            return _made(self._game, origin, self._request)
        except RollwrightError as error:
            if error.code is not Code.RULE_VIOLATION or "candidates" in error.details:
                raise
            message = f"Member {number} of the party: {error.message}"
            raise RollwrightError(error.code, message, **error.details) from None


def _made(game: GameSystem, origin: Origin, request: RollCharacterInput) -> Character:
    character = make_character(game, origin)
    if request.complete:
        return character.after(edit_of(*completion(character.state, request.choices or ())))
    if request.choices:
        return character.after(edit_of(choose(character.state, request.choices)))
    return character
