"""Whoever makes a check or a roll: a character, or just some scores."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated

from msgspec import Struct

from rollwright.characters.character import Character, replay
from rollwright.characters.methods import OptionKeys
from rollwright.dice import Formula, parse
from rollwright.errors import invalid_input
from rollwright.rules.attributes import ModifierValue
from rollwright.rules.catalog import Catalog
from rollwright.rules.sheets import ScoreInput, Sheet
from rollwright.rules.system import GameSystem
from rollwright.shapes import Id, Input
from rollwright.text import listed, quoted, same_text

Operand = int | Fraction | Formula


class ActorInput(Input, frozen=True):
    """Who rolls: give a `receipt`, or a `system` and the `scores` that the roll needs."""

    receipt: Annotated[str | None, "A character's receipt."] = None
    system: Annotated[Id | None, "A game's id or name."] = None
    scores: Annotated[list[ScoreInput] | None, "Current scores; they may be partial."] = None
    options: OptionKeys = None


class Actor(Struct, frozen=True):
    game: GameSystem
    sheet: Sheet
    character: Character | None

    def look_up(self, name: str) -> int | Fraction | ModifierValue:
        """What `@name` stands for: a score, a cell or a derived value."""
        key, _, column = name.partition(".")
        if not column and any(rule.key == key for rule in self.game.derived):
            return self._derived(key)
        attribute = self.game.attribute_named[key]
        for row, base in zip(self.sheet.attributes, self.sheet.bases, strict=True):
            if row.attribute != attribute.key:
                continue
            if column in ("", "base"):
                return base if column else row.score
            if any(cell.key == column for cell in row.modifiers):
                return row.cell(column)
            columns = listed(cell.key for cell in row.modifiers) or "none"
            raise invalid_input(
                f"{attribute.name} {row.score} has no column {quoted(column)}. It has {columns}."
            )
        raise invalid_input(f"This roll needs a score for {attribute.name}.")

    def _derived(self, key: str) -> int | Fraction:
        for derived in self.sheet.derived:
            if derived.key == key:
                return derived.exact
        rule = next(rule for rule in self.game.derived if rule.key == key)
        raise invalid_input(f"This roll needs every score in {rule.name}: {rule.formula}.")

    def bound(self, formula: Formula) -> Formula:
        return formula.bind({name: operand(self.look_up(name)) for name in formula.names})

    def skill_level(self, name: str) -> int | None:
        """The level of the character's skill, or of a detail that counts as one."""
        if not self.character:
            raise invalid_input(f"Plain scores have no skill {quoted(name)}. Give its level.")
        progress = self.character.progress
        levels: Sequence[tuple[str, int]] = [
            *progress.skills,
            *(
                (text, rule.skill_level)
                for rule in self.game.details
                if rule.skill_level is not None
                for text in (rule.key, *progress.details.get(rule.key, ()))
            ),
        ]
        return next((level for known, level in levels if same_text(known) == same_text(name)), None)


def operand(value: Operand | ModifierValue) -> Operand:
    if not isinstance(value, ModifierValue):
        return value
    if value.dice is not None:
        return parse(value.dice)
    if value.number is not None:
        return value.number
    if value.chance is not None:
        return value.percent
    raise invalid_input(f"{value.name} is {quoted(value.text)} at this score, not a number.")


def find_actor(catalog: Catalog, given: ActorInput) -> Actor:
    if given.receipt is not None:
        if given.scores is not None or given.options is not None:
            raise invalid_input("Give a receipt or scores, not both.")
        character = replay(catalog, given.receipt)
        game = catalog[character.system]
        if given.system is not None and catalog[given.system] is not game:
            raise invalid_input(f"The receipt is of a {game.name} character.")
        return Actor(game, character.sheet, character)
    if given.system is None:
        raise invalid_input("Give the actor's receipt, or a system and scores.")
    game = catalog[given.system]
    return Actor(game, game.sheet(given.scores or (), game.chosen_options(given.options)), None)
