"""The one kind of in-process cache: bounded in bytes, and as quick to read as a dict."""


class ByteCache[Key, Item](dict[Key, Item]):
    """Starts afresh when full, so that a read needs no bookkeeping and threads need no lock."""

    def __init__(self, capacity: int) -> None:
        super().__init__()
        self.capacity = capacity
        self.used = 0

    def charge(self, size: int) -> None:
        """Count memory that a kept item has come to hold."""
        self.used += size
        if self.used > self.capacity:
            self.clear()
            self.used = size

    def keep(self, key: Key, item: Item, size: int) -> Item:
        """`size` covers the key too. Gives the item that was already kept, if there is one."""
        if (kept := self.get(key)) is not None:
            return kept
        if size <= self.capacity:
            self.charge(size)
            self[key] = item
        return item
