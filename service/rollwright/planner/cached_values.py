"""Completes the values of a type whose JSON is cached. A cached one costs by its length."""

from collections.abc import Iterator, Sequence
from functools import partial
from operator import itemgetter
from typing import Any

from msgspec import Raw
from msgspec.json import encode

from rollwright.meter import spend_copying
from rollwright.planner.columns import LEAST_GROUP, Columns, Complete, JsonOfEach, joined_items
from rollwright.planner.errors import encoded
from rollwright.planner.json_cache import JsonCache, SelectionCache
from rollwright.planner.selections import BYTES_PER_UNIT


class CachedValues:
    """The completer of one selection of such a type."""

    def __init__(
        self, complete: Complete, priced: int, json_cache: JsonCache, cache: SelectionCache
    ) -> None:
        """`priced` is the cost of its own fields, which the request or its list has counted."""
        self.complete_afresh = complete
        self._priced = priced
        self._json_cache = json_cache
        self._cache = cache

    def __call__(self, value: Any) -> Any:
        if json := self._cache.json.get(value):
            if (cost := len(json) / BYTES_PER_UNIT - self._priced) > 0:
                spend_copying(cost)
            return Raw(json)
        output = encoded(self.complete_afresh(value))
        if output.__class__ is Raw:
            self._json_cache.keep(self._cache, value, bytes(output))
        return output

    def for_lists(self, complete_each: Complete) -> Complete:
        """Usually every item is cached. Any other list goes to `complete_each`."""
        cache = self._cache
        known = cache.json

        def complete_cached(items: Sequence[Any]) -> Any:
            try:
                found = itemgetter(*items)(known) if len(items) > 1 else [known[x] for x in items]
            except KeyError:
                return complete_each(items)
            if len(found) > cache.most_joined:
                spend_copying(sum(map(len, found)) / BYTES_PER_UNIT)
                return list(map(Raw, found))
            json = b",".join(found)
            spend_copying(len(json) / BYTES_PER_UNIT)
            # One piece for all the items. The encoder adds the brackets.
            return [Raw(json)] if found else []

        return complete_cached

    def list_columns(
        self, complete_list: Complete, json_of_each: JsonOfEach, lists: Sequence[Any]
    ) -> Columns:
        """The same for several lists, which spends once for all that are cached."""
        known, most, join = self._cache.json, self._cache.most_joined, b",".join
        column: list[bytes] = []
        others: dict[int, Sequence[Any]] = {}
        """By position: the lists that have an uncached item, or are too long to join here."""
        for items in lists:
            try:
                if 1 < len(items) <= most:
                    column.append(join(itemgetter(*items)(known)))
                    continue
                if len(items) <= 1:
                    column.append(known[items[0]] if items else b"")
                    continue
            except KeyError:
                pass
            others[len(column)] = items
            column.append(b"")
        spend_copying(sum(map(len, column)) / BYTES_PER_UNIT)
        if len(others) < LEAST_GROUP:
            made = [encode(complete_list(items))[1:-1] for items in others.values()]
        else:
            made = joined_items(partial(self._through_cache, json_of_each), [*others.values()])
        for at, json in zip(others, made, strict=True):
            column[at] = json
        return [b"[", column, b"]"]

    def _through_cache(self, json_of_each: JsonOfEach, values: Sequence[Any]) -> Iterator[bytes]:
        """Those that are not cached are completed together, and each only once."""
        known = self._cache.json
        found = {value: known.get(value, b"") for value in values}
        missing = [value for value, json in found.items() if not json]
        made_bytes = 0
        for value, json in zip(missing, json_of_each(missing), strict=True):
            self._json_cache.keep(self._cache, value, json)
            found[value] = json
            made_bytes += len(json)
        rows = [found[value] for value in values]
        spend_copying((sum(map(len, rows)) - made_bytes) / BYTES_PER_UNIT)
        return iter(rows)
