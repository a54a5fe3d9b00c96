"""Keeps heavy work off the event loop, and refuses work that would only queue."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

from rollwright import limits
from rollwright.callers import is_overdrawn
from rollwright.errors import Code, RollwrightError
from rollwright.planner.errors import LocatedError, RequestError
from rollwright.turns import next_turn

HEAVY_COST = 12_000
"""Work that costs more runs on a thread, unless the excess only copies cached JSON.
A unit of cost is at most about a microsecond."""

_TURNS_FOR_A_LOOKUP = 3
"""How many turns of the event loop it takes to accept a lookup, read it and answer it."""
_MOST_QUEUED_COST = 4 * limits.REQUEST_BUDGET


def overloaded() -> RollwrightError:
    return RollwrightError(Code.OVERLOADED, "The server is busy, and did nothing. Try again soon.")


class Scheduler:
    """Admits work, and gives heavy work a thread or a turn of its own on the event loop."""

    def __init__(self, most_waiting: int) -> None:
        self._most_waiting = most_waiting
        self.waiting = 0
        self._queued_cost = 0
        # Two, so that one long job does not hold up all others; more would starve the loop.
        self._threads = ThreadPoolExecutor(2, thread_name_prefix="heavy")
        self.large_reads = asyncio.Semaphore(3)
        """Held while a large stored value waits for a thread, so that few are in memory."""
        self._turn = asyncio.Lock()
        self._heavy_turn = asyncio.Lock()
        """So that light work which takes a turn waits behind one heavy job, and not all."""
        self.owes_a_turn = False
        """Set after long work on the loop: until others have run, more such work must wait."""

    def start_waiting(self, cost: int) -> None:
        """Admits a request that waits for the store. Take one from `waiting` when it ends."""
        if self.waiting >= self._most_waiting:
            raise RequestError(LocatedError(overloaded()))
        self.admit(cost)
        self.waiting += 1

    def admit(self, cost: int) -> None:
        """Raises RequestError if the server is too busy. Call it before a request starts."""
        if cost > HEAVY_COST and (self._queued_cost + cost > _MOST_QUEUED_COST or is_overdrawn()):
            raise RequestError(LocatedError(overloaded()))

    async def take_turn(self) -> None:
        """Await this before some milliseconds of work on the loop: others run between any two."""
        async with self._turn:
            for _ in range(_TURNS_FOR_A_LOOKUP):
                await next_turn()
            self.owes_a_turn = False

    async def admit_and_take_turn(self, cost: int) -> None:
        """For heavy work, which counts as queued while it waits."""
        self.admit(cost)
        self._queued_cost += cost
        try:
            async with self._heavy_turn:
                await self.take_turn()
        finally:
            self._queued_cost -= cost

    async def run[Result](self, cost: int, work: Callable[[], Result]) -> Result:
        if cost <= HEAVY_COST:
            return work()
        self._queued_cost += cost
        job = asyncio.get_running_loop().run_in_executor(self._threads, copy_context().run, work)
        try:
            return await asyncio.shield(job)
        except asyncio.CancelledError:
            # The job keeps its place and its memory until it has run, so it still counts.
            await asyncio.gather(job, return_exceptions=True)
            raise
        finally:
            del job  # It may hold an error whose traceback holds this frame.
            self._queued_cost -= cost

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
