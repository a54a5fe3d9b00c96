"""Completes several objects a field at a time, which is quicker than an object at a time.

It is only for the usual case, in which nothing fails. Otherwise the caller starts again with each
object in turn, since the order of the work decides which errors an answer reports. So reading
a field must change nothing.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct

Complete = Callable[[Any], Any]


class CompiledField(Struct, frozen=True, gc=False):
    """One selected field of an object type."""

    key: str
    get: Complete
    complete: Complete | None
    is_required: bool
    below: Sequence[CompiledField]
    """Its value's own columns, if that is an object whose JSON is not cached."""


def completed_by_column(
    columns: Sequence[CompiledField], sources: Sequence[Any]
) -> list[Any] | None:
    try:
        return None if None in sources else _objects(columns, sources)
    except Exception:
        return None


def _objects(columns: Sequence[CompiledField], sources: Sequence[Any]) -> list[Any]:
    outputs: list[dict[str, Any]] = [{} for _ in sources]
    for column in columns:
        key = column.key
        for output, value in zip(outputs, _values(column, sources), strict=False):
            output[key] = value
    return outputs


def _values(column: CompiledField, sources: Sequence[Any]) -> Iterable[Any]:
    complete, is_required = column.complete, column.is_required
    values = list(map(column.get, sources))
    if (complete or is_required) and None in values:
        if is_required:
            raise TypeError(f"{column.key} is null")
        return [complete(value) if complete and value is not None else None for value in values]
    if column.below:
        return _objects(column.below, values)
    return list(map(complete, values)) if complete else values
