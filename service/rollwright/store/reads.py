"""Reads logs in a way that keeps large ones from holding up other calls.

Calls share a batch and its deadline, so no read in it may be large. A read first asks for a few
entries. If the log has more, it waits for its turn: a process reads one large log at a time, which
also spreads the work of decoding over many turns of the event loop.
"""

import asyncio
from collections.abc import Awaitable, Callable
from weakref import WeakValueDictionary

from rollwright.store.arguments import LAST_INDEX, clamp_index, decode_entries, encode_key
from rollwright.store.failures import Problem, UnavailableError
from rollwright.store.interface import Entry

# Up to this many records of a log, from this index on.
Fetch = Callable[[bytes, int, int], Awaitable[list[bytes]]]

FIRST_ENTRIES = 16
SMALL_BYTES = 64 * 1024
REMEMBERED_LOGS = 4096


class Reader:
    def __init__(self, fetch: Fetch) -> None:
        self._fetch = fetch
        self._turn = asyncio.Lock()
        # Readers of one log queue among themselves, and so take one place in the queue for a turn.
        self._queues: WeakValueDictionary[bytes, asyncio.Lock] = WeakValueDictionary()
        self._timeouts = 0
        # How many of a log's first entries are known to be small, which saves it a round trip.
        self._small_entries: dict[str, int] = {}

    async def read(self, key: str, start: int, count: int | None) -> list[Entry]:
        name, start = encode_key(key), clamp_index(start)
        count = count or LAST_INDEX
        first = min(max(self._small_entries.get(key, 0) - start, 0) + FIRST_ENTRIES, count)
        records = await self._fetch(name, start, first)
        if len(records) == first < count:
            del records  # Not held while waiting.
            records = await self._fetch_in_turn(name, start, count)
            if start == 0 and sum(map(len, records)) <= SMALL_BYTES:
                if len(self._small_entries) >= REMEMBERED_LOGS:
                    self._small_entries.clear()
                self._small_entries[key] = len(records)
        return decode_entries(records)

    async def _fetch_in_turn(self, name: bytes, start: int, count: int) -> list[bytes]:
        timeouts = self._timeouts
        async with self._queues.setdefault(name, asyncio.Lock()):
            await self._turn.acquire()
            # A reader who hangs up must not pass the turn on while its read is still under way.
            fetch = asyncio.create_task(self._fetch_whole(name, start, count, timeouts))
            records = await asyncio.shield(fetch)
        if isinstance(records, UnavailableError):
            raise records
        return records

    async def _fetch_whole(
        self, name: bytes, start: int, count: int, timeouts: int
    ) -> list[bytes] | UnavailableError:
        try:
            # Those who waited behind a timeout must not each wait for one of their own.
            if self._timeouts != timeouts:
                return UnavailableError(Problem.SLOW)
            return await self._fetch(name, start, count)
        except UnavailableError as error:
            self._timeouts += error.problem is Problem.SLOW
            return error.for_call(False)
        finally:
            self._turn.release()
