"""Keeps heavy work off the event loop, and refuses work that would only queue."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from rollwright import limits
from rollwright.errors import Code
from rollwright.planner.faults import RequestError

Result = TypeVar("Result")

HEAVY_COST = 12_000
"""Dearer work leaves the event loop. A unit of cost is at most about a microsecond."""

_MOST_QUEUED_COST = 4 * limits.REQUEST_BUDGET


def overloaded() -> RequestError:
    return RequestError.of(Code.OVERLOADED, "The server is busy, and did nothing. Try again soon.")


class Capacity:
    def __init__(self, most_waiting: int) -> None:
        self._most_waiting = most_waiting
        self.waiting = 0
        self._queued_cost = 0
        # Two, so that one long job does not hold up all others; more would starve the loop.
        self._threads = ThreadPoolExecutor(2, thread_name_prefix="heavy")

    def admit(self, cost: int, *, waits: bool = False) -> None:
        """Asked before a request starts, so that none is refused half done."""
        if waits and self.waiting >= self._most_waiting:
            raise overloaded()
        if cost > HEAVY_COST and self._queued_cost + cost > _MOST_QUEUED_COST:
            raise overloaded()

    async def run(self, cost: int, work: Callable[[], Result]) -> Result:
        if cost <= HEAVY_COST:
            return work()
        self._queued_cost += cost
        try:
            loop = asyncio.get_running_loop()
            return await loop.run_in_executor(self._threads, copy_context().run, work)
        finally:
            self._queued_cost -= cost

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
