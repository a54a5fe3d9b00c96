"""The JSON of immutable, shared values, such as a table's rows, for each way of selecting them."""

from collections.abc import MutableMapping
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from msgspec import Raw

_ENTRY_OVERHEAD = 600


class SelectionCache:
    """The JSON of values under one selection, whichever operations make it."""

    def __init__(self, selection: str, value_class: type) -> None:
        # Only the JSON is counted, so an entry must not be what keeps its value alive. A class
        # whose instances come and go allows weak references. The others last with the packs.
        is_transient = bool(value_class.__weakrefoffset__)
        self.entries: MutableMapping[Any, Raw] = WeakKeyDictionary() if is_transient else {}
        self.overhead = len(selection) + _ENTRY_OVERHEAD


class KeptJson:
    """Bounds the bytes of all selections' caches together, by emptying them when they are full."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._used = 0
        self._caches: WeakValueDictionary[str, SelectionCache] = WeakValueDictionary()
        self._filled: set[SelectionCache] = set()

    def cache_for(self, selection: str, value_class: type) -> SelectionCache:
        return self._caches.setdefault(selection, SelectionCache(selection, value_class))

    def keep(self, cache: SelectionCache, value: Any, json: Raw) -> None:
        size = len(json) + _ENTRY_OVERHEAD
        if size > self._capacity:
            return
        if self._used + size > self._capacity:
            filled, self._filled, self._used = self._filled, set(), 0
            for each in list(filled):
                each.entries.clear()
        if cache not in self._filled:
            self._filled.add(cache)
            size += cache.overhead
        self._used += size
        cache.entries[value] = json
