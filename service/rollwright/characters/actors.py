"""Whoever makes a check or a roll: a character, or just some scores."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Struct

from rollwright.characters.character import Character, replay
from rollwright.characters.methods import OptionKeys
from rollwright.dice import Formula
from rollwright.errors import Code, RollwrightError, invalid_input
from rollwright.rules.catalog import Catalog
from rollwright.rules.names import operand
from rollwright.rules.scope import Scope, UnknownError
from rollwright.rules.sheets import ScoreInput
from rollwright.rules.system import GameSystem
from rollwright.shapes import Id, Input
from rollwright.text import listed, quoted, same_text


class ActorInput(Input, frozen=True):
    """Who rolls: give a `receipt`, or a `system` and the `scores` that the roll needs."""

    receipt: Annotated[str | None, "A character's receipt."] = None
    system: Annotated[Id | None, "A game's id or name."] = None
    scores: Annotated[list[ScoreInput] | None, "Current scores; they may be partial."] = None
    options: OptionKeys = None


class Actor(Struct, frozen=True):
    game: GameSystem
    scope: Scope
    character: Character | None

    def look_up(self, typed: str) -> Any:
        """What `@name` stands for: a number, dice, text or a table's mark."""
        name = typed if typed in self.game.names else self._full_name(typed)
        try:
            return self.scope[name]
        except UnknownError as error:
            message = f"This roll needs {error}."
            if not self.character and (source := self.game.names[name]).waits:
                message = (
                    f"{source.label} needs {error}. It depends on choices or rolled values, which"
                    " plain scores lack: give a character's receipt instead."
                )
            raise invalid_input(message) from None

    def _full_name(self, typed: str) -> str:
        """An attribute may be abbreviated, as in `@str.damage`."""
        key, dot, column = typed.partition(".")
        if typed.endswith(")") or (key in self.game.names and key not in self.game.attribute_keys):
            raise self.game.names.no_such(typed)
        try:
            attribute = self.game.attribute_named[key]
        except RollwrightError as error:
            if not (hint := self.game.names.nearest(typed)):
                raise
            raise RollwrightError(
                error.code, f"{error.message} Or write {hint}.", **error.details
            ) from None
        if (name := attribute.key + dot + column) not in self.game.names:
            columns = listed(each.key for each in attribute.columns) or "none"
            raise invalid_input(
                f"{attribute.name} has no column {quoted(column)}. It has {columns}."
            )
        return name

    def bound(self, formula: Formula) -> Formula:
        return formula.bind(lambda name: operand(self.look_up(name)))

    def skill_level(self, name: str) -> int | None:
        """The level of the character's skill, or of a detail that counts as one."""
        if not self.character:
            raise invalid_input(f"Plain scores have no skill {quoted(name)}. Give its level.")
        state = self.character.state
        levels: Sequence[tuple[str, int]] = [
            *state.skills,
            *(
                (text, rule.skill_level)
                for rule in self.game.details
                if rule.skill_level is not None
                for text in (rule.key, *state.details.get(rule.key, ()))
            ),
        ]
        wanted = same_text(name)
        return next((level for known, level in levels if same_text(known) == wanted), None)


def actor_of(character: Character) -> Actor:
    game = character.state.game
    if not game.attributes:
        message = f"This character is of the game {game.id}, which this server does not have."
        raise RollwrightError(Code.UNKNOWN_SYSTEM, message)
    return Actor(game, character.review.scope, character)


def find_actor(catalog: Catalog, given: ActorInput) -> Actor:
    if given.receipt is not None:
        if given.scores is not None or given.options is not None:
            raise invalid_input("Give a receipt or scores, not both.")
        actor = actor_of(replay(catalog, given.receipt))
        if given.system is not None and catalog[given.system] is not actor.game:
            raise invalid_input(f"The receipt is of a {actor.game.name} character.")
        return actor
    if given.system is None:
        raise invalid_input("Give the actor's receipt, or a system and scores.")
    game = catalog[given.system]
    return Actor(game, game.scope(given.scores or (), game.chosen_options(given.options)), None)
