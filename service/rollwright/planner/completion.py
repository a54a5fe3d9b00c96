"""Compiles a tree of selected fields into closures that turn values into JSON-ready data."""

from collections.abc import Callable, Sequence
from functools import cache
from operator import attrgetter
from typing import Any

import msgspec
from graphql import (
    GraphQLEnumType,
    GraphQLInt,
    GraphQLList,
    GraphQLNonNull,
    GraphQLObjectType,
    get_nullable_type,
    is_leaf_type,
    is_non_null_type,
    is_specified_scalar_type,
)

from rollwright.meter import spend
from rollwright.planner.errors import FieldError, field_error_at, take_errors
from rollwright.planner.json_cache import JsonCache
from rollwright.planner.selections import BYTES_PER_UNIT, Prices, SelectedField

Complete = Callable[[Any], Any]

encode = msgspec.json.Encoder().encode
_LONG_LIST = 64
_ERROR_COST = 20
_INTEGERS_PER_UNIT = 8


def definition_of(element: Any) -> Any:
    return element.extensions["strawberry-definition"]


def _encoded(output: Any) -> Any:
    try:
        return msgspec.Raw(encode(output))
    except TypeError:  # It holds a FieldError.
        return output


class _CachedValues:
    """Completes the values of a type whose JSON is cached."""

    def __init__(self, complete: Complete, json_cache: JsonCache, selection: str) -> None:
        self._complete = complete
        self._json_cache = json_cache
        self._cache = json_cache.for_selection(selection)
        self.json_by_id = self._cache.by_id

    def complete(self, value: Any) -> Any:
        if json := self.json_by_id.get(id(value)):
            return json
        output = _encoded(self._complete(value))
        if isinstance(output, msgspec.Raw):
            self._json_cache.keep(self._cache, value, output)
        return output


class Compiler:
    def __init__(self, json_cache: JsonCache, prices: Prices) -> None:
        self._prices = prices
        self._json_cache = json_cache

    def completer(self, selected: SelectedField, type_: Any = None) -> Complete | None:
        """For a value that is not null. None where the value is its own output."""
        type_ = get_nullable_type(type_ or selected.field.type)
        if isinstance(type_, GraphQLList):
            return self._list(selected, type_.of_type)
        if isinstance(type_, GraphQLEnumType):
            return _enum_names(type_)
        if is_leaf_type(type_):
            return None if is_specified_scalar_type(type_) else type_.coerce_output_value
        by_type = {each: self._object(each, fields) for each, fields in selected.children.items()}
        if isinstance(type_, GraphQLObjectType):
            return by_type[type_]
        by_class = {definition_of(each).origin: complete for each, complete in by_type.items()}

        def complete_member(value: Any) -> Any:
            if isinstance(value, Exception):
                spend(_ERROR_COST)
                raise value
            return by_class[type(value)](value)

        return complete_member

    def _object(self, type_: GraphQLObjectType, fields: list[SelectedField]) -> Complete:
        steps = [
            (each.key, _getter(each), self.completer(each), is_non_null_type(each.field.type), each)
            for each in fields
        ]

        def complete_object(source: Any) -> dict[str, Any]:
            output: dict[str, Any] = {}
            for key, get, complete, is_required, selected in steps:
                try:
                    value = get(source)
                    if value is None:
                        if is_required:
                            check_nullable(selected.field.type, selected)
                    elif complete:
                        value = complete(value)
                except Exception as error:
                    value = handle_error(error, key, selected.field.type, selected, output)
                output[key] = value
            return output

        if type_.name in self._json_cache.type_names:
            selection = f"{type_.name} {_selection_key(fields)}"
            return _CachedValues(complete_object, self._json_cache, selection).complete
        return complete_object

    def _list(self, selected: SelectedField, item_type: Any) -> Complete:
        complete = self.completer(selected, item_type)
        text_cost = self._prices.texts.get(f"{selected.parent.name}.{selected.name}", 0)
        item_cost = 1 + text_cost + selected.item_cost(self._prices, with_lists=False)

        def complete_each(items: Sequence[Any]) -> list[Any]:
            if not items:
                return []
            spend(item_cost * len(items))
            output: list[Any] = []
            # Encoded as they come, so that neither the collector nor the encoder has a long turn.
            is_long = len(items) > _LONG_LIST
            for item in items:
                try:
                    if item is None:
                        check_nullable(item_type, selected)
                    elif complete:
                        item = _encoded(complete(item)) if is_long else complete(item)
                except Exception as error:
                    item = handle_error(error, len(output), item_type, selected, output)
                output.append(item)
            return output

        def pass_integers(items: Sequence[Any]) -> Sequence[Any]:
            if not isinstance(items, (list, tuple)) or None in items:
                return complete_each(items)
            spend(len(items) / _INTEGERS_PER_UNIT)
            return items

        if get_nullable_type(item_type) is GraphQLInt:
            return pass_integers
        cached = getattr(complete, "__self__", None)
        if not isinstance(cached, _CachedValues) or not isinstance(item_type, GraphQLNonNull):
            return complete_each
        json_by_id = cached.json_by_id.__getitem__

        def complete_cached(items: Sequence[Any]) -> list[Any]:
            try:
                output = list(map(json_by_id, map(id, items)))
            except KeyError:
                hits = map(cached.json_by_id.get, map(id, items))
                spend(sum(map(len, filter(None, hits))) / BYTES_PER_UNIT)
                return complete_each(items)
            spend(sum(map(len, output)) / BYTES_PER_UNIT)
            return output

        return complete_cached


@cache
def _enum_names(type_: GraphQLEnumType) -> Complete:
    return cache(type_.coerce_output_value)


def _selection_key(fields: list[SelectedField]) -> str:
    """Equal for two selections exactly when they give the same JSON."""
    return " ".join(
        f"{each.key}:{each.name}"
        + "".join(f"{{{type_} {_selection_key(below)}}}" for type_, below in each.children.items())
        for each in fields
    )


def _getter(selected: SelectedField) -> Complete:
    if selected.name == "__typename":
        return lambda _: selected.parent.name
    definition = definition_of(selected.field)
    if definition.base_resolver:
        raise TypeError(f"{selected.parent.name}.{selected.name}: only root fields have resolvers")
    return attrgetter(definition.python_name)


def check_nullable(type_: Any, selected: SelectedField) -> None:
    if type_.__class__ is GraphQLNonNull:
        raise TypeError(f"{selected.parent.name}.{selected.name} is null where it must not be")


def handle_error(
    error: Exception, key: str | int, type_: Any, selected: SelectedField, output: Any
) -> FieldError:
    """The placeholder for a field or item that failed. If it is non-null, its parent fails too."""
    failure = field_error_at(key, error, selected.nodes)
    if isinstance(type_, GraphQLNonNull):
        raise FieldError(take_errors(output) + failure.errors) from None
    return failure
