"""Makes Strawberry types out of the shapes that the use cases take and return."""

import re
from collections.abc import Sequence
from datetime import datetime
from enum import Enum
from functools import cache
from inspect import getdoc
from operator import attrgetter
from types import NoneType, UnionType
from typing import Annotated, Any, NewType, Union, get_args, get_origin

import msgspec
import strawberry
from graphql import GraphQLError
from strawberry.federation.schema_directives import Key
from strawberry.federation.types import FieldSet

from rollwright.planner.json_cache import SharedTypes
from rollwright.play.session_log import Session
from rollwright.rules.system import GameSystem
from rollwright.shapes import Input, Scalar, Value, public_fields

SeedScalar = NewType("SeedScalar", str)
ENTITIES = (GameSystem, Session)
_PACK_TYPES = "GameSystem", "Attribute", "ChoiceRule", "ChoiceOption"
SHARED_TYPES: SharedTypes = {
    **dict.fromkeys(_PACK_TYPES, lambda _: 0),
    **dict.fromkeys(("AttributeScore", "DerivedValue", "Die"), lambda _: 400),
    "Roll": attrgetter("size"),
    "RoomUpdate": None,
}
"""The same instances of these recur in many answers, so the planner caches their JSON.

Each has the memory that the cache would keep alive: none for what a pack holds anyway, a little for
a small value, and for an update too much, since it holds its seat.
"""


def _seed(value: Any) -> Any:
    if type(value) not in (str, int):
        raise GraphQLError("A seed is a string or an integer.")
    return value


def _iso_text(moment: datetime) -> Any:
    """What `isoformat` gives, in a fifth of its time."""
    return msgspec.to_builtins(moment).replace("Z", "+00:00")


SCALARS: dict[object, Any] = {
    SeedScalar: strawberry.scalar(
        name="Seed",
        description='A string or an integer; 42 and "42" are the same seed.',
        serialize=str,
        parse_value=_seed,
    ),
    datetime: strawberry.scalar(
        name="DateTime", description="Date with time (isoformat)", serialize=_iso_text
    ),
}
_MARKED = {"ID": strawberry.ID, "Seed": SeedScalar}


def graphql_type(annotation: Any) -> Any:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        marks = [note for note in arguments[1:] if isinstance(note, Scalar)]
        return _MARKED[marks[0].name] if marks else graphql_type(arguments[0])
    if origin in (Union, UnionType):
        [present] = [each for each in arguments if each is not NoneType]
        return graphql_type(present) | None
    if origin in (list, tuple, Sequence):
        return list[graphql_type(arguments[0])]  # type: ignore[misc]
    if issubclass(annotation, Enum):
        return _publish_enum(annotation)
    return _publish(annotation) if issubclass(annotation, Value | Input) else annotation


@cache
def _publish(shape: Any) -> Any:
    """Strawberry wants a dataclass, so a twin is defined, and its definition is handed over."""
    is_input = issubclass(shape, Input)
    fields = public_fields(shape)
    annotations = {field.name: graphql_type(field.annotation) for field in fields}
    members = {field.name: strawberry.field(description=field.description) for field in fields}
    twin = type(shape.__name__, (), {"__annotations__": annotations, **members})
    keys = [Key(fields=FieldSet("id"))] if shape in ENTITIES else []
    twin = strawberry.type(twin, is_input=is_input, description=getdoc(shape), directives=keys)
    shape.__strawberry_definition__ = twin.__strawberry_definition__  # type: ignore[attr-defined]
    shape.__strawberry_definition__.origin = shape
    return shape


@cache
def _publish_enum(choices: Any) -> Any:
    """The docstring has a summary, then a line `NAME: description` for each member."""
    text = getdoc(choices) or ""
    published: Any = strawberry.enum(choices, description=text.partition("\n\n")[0])
    described = dict(re.findall(r"^([A-Z_]+): (.+)$", text, re.MULTILINE))
    for value in published.__strawberry_definition__.values:
        value.description = described[value.name]
    return published
