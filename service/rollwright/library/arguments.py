"""Turns a Python caller's dicts and lists into the inputs that the API would have checked."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from rollwright.characters.check_inputs import CheckValueInput
from rollwright.characters.choosing import ChoiceInput
from rollwright.errors import invalid_input
from rollwright.rules.sheets import ScoreInput
from rollwright.shapes import Int, camel_case

Seed = str | int | None
Texts = str | Sequence[str]
"""One text, or several."""
Scores = Mapping[str, int]
Choices = Mapping[str, Texts]
CheckInputs = Mapping[str, str | int | bool]


def checked(name: str, value: object, type_: Any) -> Any:
    if type(value) is type_:
        return value
    try:
        return msgspec.convert(value, type_)
    except msgspec.ValidationError as error:
        raise invalid_input(f"{name}: {error}.") from None


def input_of[Shape](shape: type[Shape], **fields: object) -> Shape:
    given = {camel_case(name): value for name, value in fields.items() if value is not None}
    made: Shape = checked(shape.__name__.removesuffix("Input"), given, shape)
    return made


def texts(name: str, given: Texts | int | None) -> list[str]:
    if type(given) is int:
        return [str(given)]
    listed: list[str] = checked(name, [given] if isinstance(given, str) else given or (), list[str])
    return listed


def pairs(name: str, given: Mapping[str, Any] | None, type_: Any = Any) -> list[tuple[str, Any]]:
    return list(checked(name, given or {}, dict[str, type_]).items())


def score_inputs(scores: Scores) -> list[ScoreInput]:
    return [ScoreInput(*pair) for pair in pairs("scores", scores, Int)]


def choice_inputs(choices: Choices | None) -> list[ChoiceInput]:
    return [ChoiceInput(key, texts(key, options)) for key, options in pairs("choices", choices)]


def check_inputs(inputs: CheckInputs | None) -> list[CheckValueInput]:
    given = pairs("inputs", inputs, str | Int | bool)
    return [CheckValueInput(key, str(value)) for key, value in given]
