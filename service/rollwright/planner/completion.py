"""Compiles a tree of selected fields into closures that turn values into JSON-ready data."""

from collections.abc import Sequence
from functools import cache, partial
from operator import attrgetter
from typing import Any

from graphql import (
    GraphQLEnumType,
    GraphQLInt,
    GraphQLList,
    GraphQLObjectType,
    get_nullable_type,
    is_leaf_type,
    is_non_null_type,
    is_specified_scalar_type,
)
from msgspec import Raw

from rollwright.meter import spend
from rollwright.planner.cached_values import CachedValues
from rollwright.planner.columns import (
    LARGEST_GROUP,
    LEAST_GROUP,
    CompiledField,
    Complete,
    ToColumns,
    group_size,
    json_by_column,
    json_of_items,
    object_columns,
    object_list_columns,
    scalar_list_columns,
)
from rollwright.planner.errors import FieldError, encoded, field_error_at, take_errors
from rollwright.planner.json_cache import JsonCache
from rollwright.planner.selections import Prices, SelectedField, definition_of

_attribute_getter = cache(attrgetter)
_ERROR_COST = 20
_INTEGER_COST = 1 / 8
_EMPTY = ()
"""Python has only one, and it needs no completing."""


class Compiler:
    def __init__(self, json_cache: JsonCache, prices: Prices) -> None:
        self._prices = prices
        self._json_cache = json_cache
        self.to_columns: dict[Complete | None, ToColumns] = {}
        """By completer, for those that have a quicker way with several values."""

    def cost_when_cached(self, selected: SelectedField) -> int:
        """A field's cost, less what is only copying once the JSON cache has its values."""
        return selected.cost(self._prices._replace(free_items=self._json_cache.types))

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
        compiled = list(map(self._field, fields))
        # Plain tuples are the quickest to take apart.
        readers = [(each.selected.key, each.get, each.complete, each) for each in compiled]

        def complete_object(source: Any) -> dict[str, Any]:
            output: dict[str, Any] = {}
            for key, get, complete, field in readers:
                try:
                    if (value := get(source)) is None:
                        if field.is_required:
                            raise wrongly_null(field.selected)
                    elif complete is not None and value is not _EMPTY:
                        value = complete(value)
                except Exception as error:
                    value = _failure(error, key, field.selected, field.is_required, output)
                output[key] = value
            return output

        if compiled:
            self.to_columns[complete_object] = partial(object_columns, compiled)
        if type_.name in self._json_cache.types:
            cache = self._json_cache.for_selection(type_.name, _selection_key(fields))
            priced = sum(each.cost(self._prices, with_lists=False) for each in fields)
            return CachedValues(complete_object, priced, self._json_cache, cache)
        return complete_object

    def _field(self, selected: SelectedField) -> CompiledField:
        complete, is_required = self.completer(selected), is_non_null_type(selected.field.type)
        to_columns = self.to_columns.get(complete)
        return CompiledField(selected, _getter(selected), complete, is_required, to_columns)

    def _list(self, selected: SelectedField, item_type: Any) -> Complete:
        complete, is_required = self.completer(selected, item_type), is_non_null_type(item_type)
        text_cost = self._prices.texts.get(f"{selected.parent.name}.{selected.name}", 0)
        item_cost = 1 + text_cost + selected.item_cost(self._prices, with_lists=False)
        scalar_cost = _INTEGER_COST if get_nullable_type(item_type) is GraphQLInt else item_cost
        to_columns = self.to_columns.get(complete)
        size = group_size(1 + selected.item_cost(self._prices, with_lists=True))

        def complete_each(items: Sequence[Any]) -> list[Any]:
            if not items:
                return []
            spend(item_cost * len(items))
            output: list[Any] = []
            # Encoded as they come, so that neither the collector nor the encoder has a long turn.
            is_long = len(items) > LARGEST_GROUP
            for start in range(0, len(items), size):
                group = items[start : start + size]
                is_many = len(group) >= LEAST_GROUP
                if is_many and to_columns and (json := json_by_column(to_columns, group)):
                    output += map(Raw, json)
                    continue
                for item in group:
                    try:
                        if item is None:
                            if is_required:
                                raise wrongly_null(selected)
                        elif complete:
                            item = encoded(complete(item)) if is_long else complete(item)
                    except Exception as error:
                        item = _failure(error, len(output), selected, is_required, output)
                    output.append(item)
            return output

        def pass_scalars(items: Sequence[Any]) -> Sequence[Any]:
            if not isinstance(items, (list, tuple)) or None in items:
                return complete_each(items)
            spend(scalar_cost * len(items))
            return items

        if not is_required:
            return complete_each if complete else pass_scalars
        if complete is None:
            self.to_columns[pass_scalars] = partial(scalar_list_columns, scalar_cost)
            return pass_scalars
        return self._list_of_required(complete, complete_each, item_cost, size)

    def _list_of_required(
        self, complete: Complete, complete_each: Complete, item_cost: int, size: int
    ) -> Complete:
        """The list's completer, with the quicker ways that its items allow."""
        cached = complete if isinstance(complete, CachedValues) else None
        to_columns = self.to_columns.get(cached.complete_afresh if cached else complete)
        if to_columns is None:
            return complete_each
        json_of_each = partial(json_of_items, to_columns, item_cost, size)
        if cached is None:
            self.to_columns[complete_each] = partial(object_list_columns, json_of_each)
            return complete_each
        complete_list = cached.for_lists(complete_each)
        self.to_columns[complete_list] = partial(cached.list_columns, complete_list, json_of_each)
        return complete_list


@cache
def _enum_names(type_: GraphQLEnumType) -> Complete | None:
    if all(each.value == name for name, each in type_.values.items()):
        return None  # A member is encoded as its value.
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
    return _attribute_getter(definition.python_name)


def wrongly_null(selected: SelectedField) -> TypeError:
    return TypeError(f"{selected.parent.name}.{selected.name} is null where it must not be")


def _failure(
    error: Exception, key: str | int, selected: SelectedField, is_required: bool, output: Any
) -> FieldError:
    """The placeholder for a field or item that failed. If it is required, its parent fails too."""
    failure = field_error_at(key, error, selected.locations)
    if is_required:
        raise FieldError(take_errors(output) + failure.errors) from None
    return failure
