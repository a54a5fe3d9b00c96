"""How a value declares its public fields, once, for GraphQL, REST and the command line.

A field is public when its annotation carries a description, as in `Annotated[int, "The score."]`.
A property is public when it is `@published`; it is computed only when a caller selects it.
"""

from collections.abc import Iterator
from enum import Enum
from functools import cache
from inspect import getdoc
from reprlib import Repr
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, get_origin, get_type_hints

import msgspec

if TYPE_CHECKING:
    from builtins import property as published
else:

    class published(property):  # noqa: N801
        """A property that callers of the API can select. Its docstring describes it."""


__all__ = ["Id", "Input", "Int", "Scalar", "Seed", "Value", "published"]

_JSON_SCALARS = {str, int, float, bool, type(None)}
_MOST_FIELDS_SHOWN = 6
_short = Repr()
_short.maxstring = 48


class Scalar(NamedTuple):
    """Marks an annotation as the API scalar of this name."""

    name: str


Id = Annotated[str, Scalar("ID")]
Seed = Annotated[str | int, Scalar("Seed")]
Int = Annotated[int, msgspec.Meta(ge=-(2**31), le=2**31 - 1)]


class Value(msgspec.Struct, frozen=True):
    """What a use case returns. Its docstring describes it."""

    def __repr__(self) -> str:
        """One short line: a value may hold a whole game."""
        names = [field.name for field in public_fields(type(self))]
        shown = [f"{n}={_brief(getattr(self, n))}" for n in self.__struct_fields__ if n in names]
        more = ["..."] * (len(shown) > _MOST_FIELDS_SHOWN)
        return f"{type(self).__name__}({', '.join(shown[:_MOST_FIELDS_SHOWN] + more)})"


def _brief(value: object) -> str:
    if isinstance(value, Value):
        return f"{type(value).__name__}(...)"
    if isinstance(value, list | tuple) and value and isinstance(value[0], Value):
        return f"[{len(value)} {type(value[0]).__name__}]"
    return value.name if isinstance(value, Enum) else _short.repr(value)


class Input(
    msgspec.Struct, frozen=True, rename="camel", forbid_unknown_fields=True, omit_defaults=True
):
    """What a use case is given. Whole numbers are `Int`; optional fields default to None."""


class PublicField(NamedTuple):
    name: str
    annotation: Any
    description: str


def description_of(annotation: Any) -> str | None:
    notes = annotation.__metadata__ if get_origin(annotation) is Annotated else ()
    return next((note for note in reversed(notes) if isinstance(note, str)), None)


@cache
def public_fields(shape: type) -> tuple[PublicField, ...]:
    return (*_stored_fields(shape), *_computed_fields(shape))


def _stored_fields(shape: type) -> Iterator[PublicField]:
    for name, annotation in get_type_hints(shape, include_extras=True).items():
        if description := description_of(annotation):
            yield PublicField(name, annotation, description)


def _computed_fields(shape: type) -> Iterator[PublicField]:
    members = {name: each for base in shape.__mro__[::-1] for name, each in vars(base).items()}
    for name, member in members.items():
        if isinstance(member, published):
            annotation = get_type_hints(member.fget, include_extras=True)["return"]
            yield PublicField(name, annotation, getdoc(member.fget) or "")


def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.title() for word in rest)


def plain(value: object) -> Any:
    """Every public field of a value as dicts and lists: what REST answers with."""
    if type(value) in _JSON_SCALARS:
        return value
    if isinstance(value, Value):
        return {key: plain(getattr(value, name)) for key, name in _json_keys(type(value))}
    return list(map(plain, value)) if isinstance(value, (list, tuple)) else value


@cache
def _json_keys(shape: type) -> list[tuple[str, str]]:
    return [(camel_case(field.name), field.name) for field in public_fields(shape)]
