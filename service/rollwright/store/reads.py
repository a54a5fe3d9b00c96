"""Reads in a way that keeps large logs from holding up other calls.

Calls share a batch and its deadline, so no read in it may be large. A read first asks for a few
kilobytes. If there is more, it waits for its turn: a process makes one large read at a time, which
also spreads the work of decoding over many turns of the event loop.
"""

import asyncio
from collections.abc import Awaitable, Callable
from weakref import WeakValueDictionary

from rollwright.store.failures import Cause, UnavailableError

SMALL_BYTES = 16 * 1024


class LargeReads:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        # Readers of one log queue among themselves, and so take one place in the queue for a turn.
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._timeouts = 0

    async def read[Found](self, key: str, fetch: Callable[[], Awaitable[Found]]) -> Found:
        timeouts = self._timeouts
        async with self._queues.setdefault(key, asyncio.Lock()):
            await self._turn.acquire()
            # A reader who hangs up must not pass the turn on while its read is still under way.
            whole = await asyncio.shield(asyncio.create_task(self._fetch_whole(fetch, timeouts)))
        if isinstance(whole, UnavailableError):
            raise whole
        return whole

    async def _fetch_whole[Found](
        self, fetch: Callable[[], Awaitable[Found]], timeouts: int
    ) -> Found | UnavailableError:
        try:
            # Those who waited behind a timeout must not each wait for one of their own.
            if self._timeouts != timeouts:
                return UnavailableError(Cause.SLOW)
            return await fetch()
        except UnavailableError as error:
            self._timeouts += error.cause is Cause.SLOW
            return error.for_call(False)
        finally:
            self._turn.release()
