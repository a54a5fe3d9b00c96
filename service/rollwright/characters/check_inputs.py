"""Reads what a caller gives a check, and what the check's formulas name."""

from collections.abc import Sequence
from typing import Annotated, Any

from rollwright import limits
from rollwright.characters.actors import Actor
from rollwright.dice import Formula, odds_cost, parse_typed
from rollwright.errors import invalid_input, limit_exceeded
from rollwright.meter import spend
from rollwright.rules.check_format import Check, CheckInput, InputKind
from rollwright.rules.names import Operand, operand
from rollwright.rules.scope import UnknownError
from rollwright.shapes import Id, Input
from rollwright.text import clean_text, quoted, whole_number

_FLAGS = {"true": 1, "yes": 1, "1": 1, "false": 0, "no": 0, "0": 0, "": 0}


class CheckValueInput(Input, frozen=True):
    """A value for one of a check's inputs."""

    key: Annotated[Id, "The input's key."]
    value: Annotated[str, "Its value as text, such as `15`, `1d8`, `true` or `agility`."]


class Situation:
    """An actor together with the inputs of one check."""

    def __init__(self, actor: Actor, check: Check, values: Sequence[CheckValueInput]) -> None:
        self._actor = actor
        self._check = check
        self.notes: dict[str, str] = {}
        input_named = actor.game.input_named[check.key]
        texts: dict[str, str] = {}
        for given in values:
            wanted = input_named[given.key]
            if wanted.key in texts:
                raise invalid_input(f"{wanted.name} is given twice.")
            texts[wanted.key] = clean_text(given.value, wanted.key, limits.TEXT_LENGTH)
        self.left_out = [
            each.key for each in check.inputs if each.optional and not texts.get(each.key)
        ]
        self._inputs = {
            each.key: self._read(each, texts.get(each.key, ""))
            for each in check.inputs
            if each.key not in self.left_out
        }

    def look_up(self, name: str) -> Any:
        key, dot, column = name.partition(".")
        value = self._inputs.get(key, key)
        return self._actor.look_up(value + dot + column) if isinstance(value, str) else value

    def _read(self, wanted: CheckInput, text: str) -> Operand | str:
        """Text in the result is the key of an attribute or of a derived value."""
        game = self._actor.game
        if wanted.kind is InputKind.FLAG:
            if text.lower() not in _FLAGS:
                raise invalid_input(f"{wanted.name} is true or false, not {quoted(text)}.")
            return _FLAGS[text.lower()]
        if wanted.kind is InputKind.SKILL and whole_number(text) is None:
            return self._skill_level(wanted, text)
        if not text:
            return self._default(wanted)
        if wanted.kind is InputKind.ATTRIBUTE:
            return game.attribute_named[text].key
        if wanted.kind is InputKind.DERIVED:
            return game.input_choice_named[self._check.key, wanted.key][text].key
        if wanted.kind is InputKind.DICE:
            return _affordable(self._actor.bound(parse_typed(text)))
        number = whole_number(text)
        if number is None or not wanted.min <= number <= wanted.max:
            raise invalid_input(
                f"{wanted.name} is a whole number from {wanted.min} to {wanted.max},"
                f" not {quoted(text)}."
            )
        return number

    def _default(self, wanted: CheckInput) -> Operand:
        """The actor's own value, or else the default."""
        alternative = ""
        if wanted.otherwise is not None:
            scope = self._actor.scope
            try:
                formula = parse_typed(wanted.otherwise).bind(lambda name: operand(scope[name]))
                return _affordable(formula) if formula.has_dice else int(formula.lowest)
            except UnknownError as error:
                alternative = f", or a character with {error}"
        if wanted.kind is InputKind.NUMBER and wanted.default is not None:
            return wanted.default
        raise invalid_input(
            f"This check needs the input {wanted.key} ({wanted.name}){alternative}."
        )

    def _skill_level(self, wanted: CheckInput, name: str) -> int:
        level = self._actor.skill_level(name) if name else None
        if level is not None:
            return level
        if name:
            self.notes[wanted.key] = f"Unskilled: the character has no skill {quoted(name)}."
        skills = self._actor.game.skills
        return skills.unskilled_level if skills else 0


def _affordable(dice: Formula) -> Formula:
    if (cost := odds_cost(dice)) > limits.QUICK_ODDS_COST:
        raise limit_exceeded(f"{dice.text} is too large for a check. Use rollDice.")
    spend(cost)
    return dice
