"""Caches the JSON of values that many answers hold, such as a table's rows.

An entry goes by its value's identity, and lasts only as long as the value. So nobody has to say
which instances are long-lived: those made for one answer take their entries with them.
"""

from collections.abc import Callable, Container
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary, ref

from msgspec import Raw

_ENTRY_OVERHEAD = 600


class _Watcher(ref[Any]):
    """One object an entry, where a callback of its own would give the collector three more."""

    __slots__ = ("cache", "key")
    cache: "SelectionCache"
    key: int


class SelectionCache:
    """The JSON of values under one selection of fields, whichever operations make it."""

    def __init__(self, selection: str) -> None:
        self.by_id: dict[int, Raw] = {}
        self.watchers: dict[int, _Watcher] = {}
        """Each removes its entry before another value can get the same `id`."""
        self.overhead = len(selection) + _ENTRY_OVERHEAD


class JsonCache:
    """Bounds the bytes of all selections' caches together, by emptying them when they are full."""

    def __init__(self, capacity: int, type_names: Container[str]) -> None:
        """Values of the named types must be immutable, and allow weak references."""
        self.type_names = type_names
        self._capacity = capacity
        self._used = 0
        self._caches: WeakValueDictionary[str, SelectionCache] = WeakValueDictionary()
        self._filled: set[SelectionCache] = set()
        self._lock = Lock()
        self._on_death: Callable[[Any], None] = self._forget

    def for_selection(self, selection: str) -> SelectionCache:
        return self._caches.setdefault(selection, SelectionCache(selection))

    def keep(self, cache: SelectionCache, value: Any, json: Raw) -> None:
        size, key = len(json) + _ENTRY_OVERHEAD, id(value)
        if size > self._capacity:
            return
        with self._lock:  # Or emptying on another thread could leave an entry unwatched.
            if self._used + size > self._capacity:
                self._empty()
            if cache not in self._filled:
                self._filled.add(cache)
                size += cache.overhead
            self._used += size
            watcher = cache.watchers[key] = _Watcher(value, self._on_death)
            watcher.cache, watcher.key = cache, key
            cache.by_id[key] = json

    def _forget(self, watcher: _Watcher) -> None:
        cache, key = watcher.cache, watcher.key
        cache.watchers.pop(key, None)
        if json := cache.by_id.pop(key, None):
            self._used -= len(json) + _ENTRY_OVERHEAD

    def _empty(self) -> None:
        for cache in self._filled:
            cache.by_id.clear()
            cache.watchers.clear()
        self._filled, self._used = set(), 0
