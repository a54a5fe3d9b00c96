"""Caches the JSON of values that many answers hold, such as a table's rows.

An entry's key is the value itself, which is the quickest thing to look up. So the cache keeps its
values alive, and counts their memory with their JSON.
"""

from collections.abc import Callable, Mapping, MutableMapping
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from rollwright import limits

SizeOf = Callable[[Any], int]
SharedTypes = Mapping[str, SizeOf | None]
"""By name, the types to cache, which must be immutable. Each has a function that gives the bytes
that a value holds, or None if its values are to be held weakly, which is slower."""

_ENTRY_OVERHEAD = 200
_SELECTION_OVERHEAD = 600
_FULL_SHARE = 0.75
_LARGEST_VALUE = 4096
"""A larger one was made for one answer, and would only push out those that recur."""


class SelectionCache:
    """The JSON of values under one selection of fields, whichever operations make it."""

    def __init__(self, selection: str, size_of: SizeOf | None) -> None:
        self.json: MutableMapping[Any, bytes] = {} if size_of else WeakKeyDictionary()
        self.size_of = size_of
        self.overhead = len(selection) + _SELECTION_OVERHEAD
        self.used = 0
        self.most_joined = limits.PIECE_BYTES
        """So many of its longest entry make one piece, which is safe to copy in one go."""


class JsonCache:
    """Bounds the bytes of all selections' caches together, by emptying them when they are full."""

    def __init__(self, capacity: int, types: SharedTypes) -> None:
        self.types = types
        self._capacity = capacity
        self._used = 0
        self._caches: WeakValueDictionary[str, SelectionCache] = WeakValueDictionary()
        self._filled: set[SelectionCache] = set()
        self._lock = Lock()

    def for_selection(self, type_name: str, fields: str) -> SelectionCache:
        selection = f"{type_name} {fields}"
        return self._caches.setdefault(selection, SelectionCache(selection, self.types[type_name]))

    def keep(self, cache: SelectionCache, value: Any, json: bytes) -> None:
        held = cache.size_of(value) if cache.size_of else 0
        size = len(json) + _ENTRY_OVERHEAD + held
        if held > _LARGEST_VALUE or size > self._capacity:
            return
        with self._lock:
            if value in cache.json:
                return
            if self._used + size > self._capacity:
                # Weak entries stay counted when their values have gone, as most soon do.
                self._empty([each for each in self._filled if not each.size_of])
                if self._used + size > self._capacity * _FULL_SHARE:
                    self._empty([*self._filled])
            if cache not in self._filled:
                self._filled.add(cache)
                size += cache.overhead
            self._used += size
            cache.used += size
            cache.most_joined = min(cache.most_joined, limits.PIECE_BYTES // len(json))
            cache.json[value] = json

    def _empty(self, caches: list[SelectionCache]) -> None:
        for cache in caches:
            cache.json.clear()
            self._used -= cache.used
            cache.used = 0
            self._filled.remove(cache)
