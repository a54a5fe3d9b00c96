"""How a store's space is shared out. docs/stores.md explains these rules to operators.

A share is a multiple of the space that is still free. So a client can take much of an empty
store, and never the last of a crowded one, however roughly its bytes are counted.
"""

from typing import NamedTuple

# Past this part of its capacity a store counts what each client adds.
CROWDED = 0.5
# Past this part it refuses new logs, so that open ones can finish.
NEARLY_FULL = 0.9
# What a log and an entry take beside their data, roughly. A tombstone costs a log's overhead.
LOG_OVERHEAD = 400
ENTRY_OVERHEAD = 30


class Allowance(NamedTuple):
    free: int
    """The most bytes that this write may add."""
    share: int | None
    """The most that its client may then hold, or None if the write is not counted."""


class Usage(NamedTuple):
    used: int
    capacity: int

    @property
    def is_nearly_full(self) -> bool:
        return self.used >= self.capacity * NEARLY_FULL

    def allowance(self, *, is_new_log: bool) -> Allowance:
        free = max(self.capacity - self.used, 0)
        if self.used < self.capacity * CROWDED:
            return Allowance(free, None)
        headroom = max(int(self.capacity * NEARLY_FULL) - self.used, 0)
        if is_new_log:
            return Allowance(free if headroom else 0, headroom)
        # A client that may open nothing more can still finish, and small ones share the reserve.
        return Allowance(free, max(2 * headroom, free // 16))
