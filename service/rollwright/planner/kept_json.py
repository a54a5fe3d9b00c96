"""The JSON of immutable, shared values, such as a table's rows, for each way of selecting them."""

from typing import Any
from weakref import WeakValueDictionary

from msgspec import Raw

_ENTRY_OVERHEAD = 600


class Shelf(dict[Any, Raw]):
    """For one selection, whichever operations make it."""

    weight = 0


class KeptJson:
    """Bounds the bytes on all shelves together, by emptying them when they are full."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._used = 0
        self._shelves: WeakValueDictionary[str, Shelf] = WeakValueDictionary()
        self._stocked: list[Shelf] = []

    def shelf_for(self, selection: str) -> Shelf:
        shelf = self._shelves.setdefault(selection, Shelf())
        shelf.weight = len(selection) + _ENTRY_OVERHEAD
        return shelf

    def keep(self, shelf: Shelf, value: Any, json: Raw) -> None:
        if self._used > self._capacity:
            stocked, self._stocked, self._used = self._stocked, [], 0
            for each in stocked:
                each.clear()
        if not shelf:
            self._stocked.append(shelf)
            self._used += shelf.weight
        self._used += len(json) + _ENTRY_OVERHEAD
        shelf[value] = json
