"""The one bound on the memory that a worker holds for its callers.

Whatever is kept for a caller (a request, an unsent answer, a room's feed) is a `Charge`, held by
the `Account` of that caller's connection. When the charges pass the `MemoryLimit`, connections are
dropped, starting with the client address that holds the most. Use this on the event loop only.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from heapq import heapify, heapreplace

from rollwright.addresses import network_of

MEGABYTE = 1024 * 1024
_CHECKS_PER_CAPACITY = 32


class Charge:
    """The size of one thing in bytes. It counts once, however many accounts hold it."""

    __slots__ = ("holders", "limit", "size")

    def __init__(self, size: int) -> None:
        self.size = size
        self.holders = 0
        self.limit: MemoryLimit | None = None

    def resize(self, size: int) -> None:
        change, self.size = size - self.size, size
        if self.holders and self.limit:
            self.limit.add(change)


class Account(ABC):
    """All that is held for one connection."""

    def __init__(self, limit: MemoryLimit, address: str) -> None:
        self.limit = limit
        self.address = address
        self.is_open = True
        self._charges: list[Charge] = []
        limit.accounts.add(self)

    @abstractmethod
    def stalled_seconds(self) -> float:
        """How long the caller has kept the worker waiting."""

    @abstractmethod
    def drop(self) -> None:
        """Ends the connection at once, and closes the account."""

    def close(self) -> None:
        """What is still held goes on counting until it is released."""
        self.is_open = False
        self.limit.accounts.discard(self)

    def hold(self, charge: Charge) -> None:
        self._charges.append(charge)
        charge.limit = self.limit
        charge.holders += 1
        if charge.holders == 1:
            self.limit.add(charge.size)

    def release(self, charge: Charge) -> None:
        self._charges.remove(charge)
        charge.holders -= 1
        if not charge.holders:
            self.limit.add(-charge.size)

    @contextmanager
    def holding(self, charge: Charge) -> Iterator[None]:
        self.hold(charge)
        try:
            yield
        finally:
            self.release(charge)

    def share(self) -> float:
        """In bytes. What several accounts hold is split between them."""
        return sum([charge.size / charge.holders for charge in self._charges])


class MemoryLimit:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.used = 0
        self.accounts: set[Account] = set()
        self._added_since_check = 0

    def add(self, change: int) -> None:
        self.used += change
        if change > 0 and self.used > self.capacity:
            # A check visits every account, so it is not made for every few bytes.
            self._added_since_check += change
            if self._added_since_check > self.capacity / _CHECKS_PER_CAPACITY:
                self._added_since_check = 0
                self._make_room()

    def _make_room(self) -> None:
        """Within an address, the first to go has the most bytes stalled for the longest."""
        shares = {account: account.share() for account in self.accounts}
        by_address: defaultdict[bytes, list[Account]] = defaultdict(list)
        for account in sorted(shares, key=lambda a: shares[a] * (0.1 + a.stalled_seconds())):
            by_address[network_of(account.address)].append(account)
        heaviest = [(-sum(map(shares.__getitem__, own)), key) for key, own in by_address.items()]
        heapify(heaviest)
        excess = sum(shares.values()) - self.capacity
        while excess > 0:
            negated_total, address = heaviest[0]
            account = by_address[address].pop()
            heapreplace(heaviest, (negated_total + shares[account], address))
            excess -= shares[account]
            account.drop()
