"""Makes the JSON of several objects a field at a time, which is quicker than an object at a time.

It is only for the usual case, in which nothing fails. Otherwise the caller starts again with each
object in turn, since the order of the work decides which errors an answer reports. So reading
a field must change nothing.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import batched, chain, islice, repeat
from typing import Any

from msgspec import Struct
from msgspec.json import encode

from rollwright.meter import spend
from rollwright.planner.selections import SelectedField

type Complete = Callable[[Any], Any]
type Columns = list[bytes | Iterable[bytes]]
"""Each row, joined, is the JSON of one value. Plain bytes stand in every row."""
type ToColumns = Callable[[Sequence[Any]], Columns]
"""For values that are not null."""
type JsonOfEach = Callable[[Sequence[Any]], Iterator[bytes]]

LEAST_GROUP = 12
"""Fewer objects are quicker one at a time."""
LARGEST_GROUP = 128
_GROUP_COST = 64_000
"""The most that is completed together, lest it start a collection."""


class CompiledField(Struct, frozen=True, gc=False):
    """One selected field of an object type."""

    selected: SelectedField
    get: Complete
    complete: Complete | None
    is_required: bool
    to_columns: ToColumns | None


def group_size(cost_of_each: int) -> int:
    return min(1 + _GROUP_COST // cost_of_each, LARGEST_GROUP)


def json_by_column(to_columns: ToColumns, sources: Sequence[Any]) -> list[bytes] | None:
    """None if anything fails."""
    with suppress(Exception):
        return list(_rows(to_columns, _without_nulls(sources)))
    return None


def _without_nulls(values: Sequence[Any]) -> Sequence[Any]:
    if None in values:
        raise TypeError("A value is null.")
    return values


def _rows(to_columns: ToColumns, sources: Sequence[Any]) -> Iterator[bytes]:
    return map(b"".join, zip(*_merged(to_columns(sources)), strict=False))


def _merged(columns: Columns) -> Iterator[Iterable[bytes]]:
    """The fewer pieces a row has, the quicker it is joined."""
    constant = b""
    for column in columns:
        if isinstance(column, bytes):
            constant += column
        else:
            yield from (repeat(constant), column)
            constant = b""
    yield repeat(constant)


def object_columns(fields: list[CompiledField], sources: Sequence[Any]) -> Columns:
    columns: Columns = []
    for field in fields:
        columns.append(b'%b"%b":' % (b"," if columns else b"{", field.selected.key.encode()))
        columns += _field_columns(field, list(map(field.get, sources)))
    return [*columns, b"}"]


def _field_columns(field: CompiledField, values: list[Any]) -> Columns:
    complete = field.complete
    if (complete or field.is_required) and None in values:
        if field.is_required:
            raise TypeError(f"{field.selected.key} is null")
        values = [complete(value) if complete and value is not None else None for value in values]
    elif field.to_columns:
        return field.to_columns(values)
    elif complete:
        values = list(map(complete, values))
    return [map(encode, values)]


def scalar_list_columns(item_cost: float, lists: Sequence[Any]) -> Columns:
    spend(item_cost * len(_without_nulls([*chain.from_iterable(lists)])))
    return [map(encode, map(tuple, lists))]


def object_list_columns(json_of_each: JsonOfEach, lists: Sequence[Any]) -> Columns:
    return [b"[", joined_items(json_of_each, lists), b"]"]


def joined_items(json_of_each: JsonOfEach, lists: Sequence[Any]) -> list[bytes]:
    """Each list's JSON, less its brackets. The items of all of them are completed together."""
    rows = json_of_each([*chain.from_iterable(lists)])
    return [b",".join(islice(rows, len(items))) for items in lists]


def json_of_items(
    to_columns: ToColumns, item_cost: float, size: int, items: Sequence[Any]
) -> Iterator[bytes]:
    """Spends for all the items, and completes `size` of them at a time."""
    spend(item_cost * len(_without_nulls(items)))
    groups = batched(items, size, strict=False)
    return chain.from_iterable(_rows(to_columns, group) for group in groups)
