"""Turns a request's variables into the values that resolvers take.

msgspec reads them in one step when they have exactly their declared types. All else, which is
GraphQL's looser coercions and every error, is left to graphql-core.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NotRequired, TypedDict

import msgspec
import strawberry
from graphql import (
    GraphQLInputObjectType,
    GraphQLList,
    GraphQLNonNull,
    VariableDefinitionNode,
    get_variable_values,
    type_from_ast,
)
from graphql.utilities import coerce_input_literal

from rollwright import limits
from rollwright.errors import Code
from rollwright.planner.errors import MOST_ERRORS, RequestError
from rollwright.planner.selections import definition_of

MALFORMED_JSON = (msgspec.DecodeError, UnicodeError, RecursionError)


def to_python(value: Any, type_: Any) -> Any:
    """Makes instances of Strawberry's input classes out of a coerced value."""
    if value is None:
        return None
    if isinstance(type_, GraphQLNonNull):
        return to_python(value, type_.of_type)
    if isinstance(type_, GraphQLList):
        return [to_python(item, type_.of_type) for item in value]
    if not isinstance(type_, GraphQLInputObjectType):
        return value
    fields = {
        definition_of(type_.fields[name]).python_name: to_python(item, type_.fields[name].type)
        for name, item in value.items()
    }
    return definition_of(type_).origin(**fields)


def _exact_type(type_: Any, scalars: Mapping[str, Any]) -> Any:
    """Raises KeyError for a type that msgspec cannot be trusted with."""
    if not isinstance(type_, GraphQLNonNull):
        return _exact_type(GraphQLNonNull(type_), scalars) | None
    inner = type_.of_type
    if isinstance(inner, GraphQLList):
        return list[_exact_type(inner.of_type, scalars)]  # type: ignore[misc]
    if isinstance(inner, GraphQLInputObjectType):
        shape = definition_of(inner).origin
        if issubclass(shape, msgspec.Struct):
            return shape
    return scalars[inner.name]


class Variables:
    def __init__(
        self,
        schema: strawberry.Schema,
        definitions: Sequence[VariableDefinitionNode],
        scalars: Mapping[str, Any],
    ) -> None:
        self._schema = schema._schema
        self._definitions = definitions
        self.types: dict[str, Any] = {}
        self._defaults: dict[str, Any] = {}
        for definition in definitions:
            name = definition.variable.name.value
            type_: Any = type_from_ast(self._schema, definition.type)
            self.types[name] = type_
            if definition.default_value:
                default = coerce_input_literal(definition.default_value, type_)
                self._defaults[name] = to_python(default, type_)
        self._decoder: msgspec.json.Decoder[Any] | None = None
        with suppress(KeyError):
            fields = {name: self._exact_field(name, scalars) for name in self.types}
            self._decoder = msgspec.json.Decoder(TypedDict("Variables", fields))  # type: ignore[operator]

    def _exact_field(self, name: str, scalars: Mapping[str, Any]) -> Any:
        exact = _exact_type(self.types[name], scalars)
        is_required = isinstance(self.types[name], GraphQLNonNull) and name not in self._defaults
        return exact if is_required else NotRequired[exact]

    def read(self, json: bytes | msgspec.Raw) -> dict[str, Any]:
        if self._decoder:
            try:
                values: dict[str, Any] = self._decoder.decode(json)
                return self._defaults | values if self._defaults else values
            except MALFORMED_JSON:
                pass
        return self._coerced(json)

    def read_strictly(self, given: dict[str, Any]) -> dict[str, Any]:
        """Takes only the declared types, as a JSON API does. Every type must suit msgspec."""
        assert self._decoder is not None
        try:
            values: dict[str, Any] = msgspec.convert(given, self._decoder.type)
        except msgspec.ValidationError as error:
            raise RequestError.of(Code.INVALID_INPUT, f"{str(error)[:200]}.") from None
        return self._defaults | values if self._defaults else values

    def _coerced(self, json: bytes | msgspec.Raw) -> dict[str, Any]:
        try:
            given = msgspec.json.decode(json, type=dict[str, Any] | None) or {}
        except MALFORMED_JSON as error:
            raise MalformedVariablesError(
                f"The variables are not a JSON object: {error}."
            ) from None
        _check_size([given[name] for name in self.types if name in given])
        result = get_variable_values(self._schema, self._definitions, given, MOST_ERRORS)
        if isinstance(result, list):
            raise RequestError.from_core(result)
        return {name: to_python(value, self.types[name]) for name, value in result.coerced.items()}


class MalformedVariablesError(RequestError):
    """The request itself is ill-formed, which HTTP tells apart from a bad value."""

    def __init__(self, message: str) -> None:
        super().__init__(*RequestError.of(Code.INVALID_INPUT, message).errors)


def _check_size(pending: list[Any]) -> None:
    for value in pending:
        if isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value
        if len(pending) > limits.QUERY_TOKENS:
            message = f"The variables hold more than {limits.QUERY_TOKENS:,} values."
            raise RequestError.of(Code.LIMIT_EXCEEDED, message)
