"""Makes the JSON of several objects a field at a time, which is quicker than an object at a time.

It is only for the usual case, in which nothing fails. Otherwise the caller starts again with each
object in turn, since the order of the work decides which errors an answer reports. So reading
a field must change nothing.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import Any

from msgspec import Struct
from msgspec.json import encode

type Complete = Callable[[Any], Any]
type ToColumns = Callable[[Sequence[Any]], list[Iterable[bytes]]]
"""From values that are not null to columns. Each row of them, joined, is one value's JSON."""

LEAST_GROUP = 12
"""Fewer objects are quicker one at a time."""
_CLOSING = repeat(b"}")


class CompiledField(Struct, frozen=True, gc=False):
    """One selected field of an object type."""

    key: str
    get: Complete
    complete: Complete | None
    is_required: bool
    to_columns: ToColumns | None


def json_by_column(to_columns: ToColumns, sources: Sequence[Any]) -> list[bytes] | None:
    """None if anything fails."""
    try:
        if None not in sources:
            return list(map(b"".join, zip(*to_columns(sources), strict=False)))
    except Exception:
        pass
    return None


def object_columns(fields: list[CompiledField]) -> ToColumns:
    openings = [
        repeat(b'%b"%b":' % (b"," if at else b"{", each.key.encode()))
        for at, each in enumerate(fields)
    ]

    def to_columns(sources: Sequence[Any]) -> list[Iterable[bytes]]:
        columns: list[Iterable[bytes]] = []
        for opening, field in zip(openings, fields):
            complete = field.complete
            values = list(map(field.get, sources))
            columns.append(opening)
            if (complete or field.is_required) and None in values:
                if field.is_required:
                    raise TypeError(f"{field.key} is null")
                columns.append(
                    [b"null" if each is None else encode(complete(each)) for each in values]
                )
            elif field.to_columns:
                columns += field.to_columns(values)
            else:
                columns.append(map(encode, map(complete, values) if complete else values))
        columns.append(_CLOSING)
        return columns

    return to_columns
