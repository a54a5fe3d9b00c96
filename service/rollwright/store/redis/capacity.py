"""How full one Redis server is, asked as seldom as is safe."""

import math
import time

from rollwright.store.failures import NEARLY_FULL, Condition, Fullness

CHECK_SECONDS = 1.0
# Other workers are filling the same room, and Redis needs more bytes than it is sent.
SHARE_OF_ROOM = 1 / 16


class Capacity:
    def __init__(self) -> None:
        self.fullness = Fullness()
        self.allowance = 0.0
        """The bytes that may be sent before the next check."""
        self._next_check = 0.0
        self._eviction = Condition("Redis no longer evicts keys.")

    def needs_check(self) -> bool:
        return self.allowance <= 0 or time.monotonic() >= self._next_check

    def update(self, memory: dict[str, str]) -> None:
        limit = int(memory.get("maxmemory", 0)) or math.inf
        used = int(memory["used_memory"]) - int(memory.get("mem_not_counted_for_evict", 0))
        self.fullness.measure(used, limit)
        room = limit * NEARLY_FULL - used
        self.allowance = room * SHARE_OF_ROOM if room > 0 else math.inf
        self._next_check = time.monotonic() + CHECK_SECONDS
        if memory.get("maxmemory_policy", "noeviction") == "noeviction":
            self._eviction.recover()
        else:
            self._eviction.fail(
                "Redis may evict logs before they expire. Set its maxmemory-policy to noeviction."
            )
