"""Reading and changing the logs of sessions and rooms."""

import asyncio
import random
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from weakref import WeakValueDictionary

from rollwright.errors import Code, RollwrightError
from rollwright.meter import run_metered
from rollwright.play.clients import client_label
from rollwright.play.keys import Attempt, hashed, matches
from rollwright.store import Appended, DeletedError, Entry, IndexChange, Store


class Write(NamedTuple):
    """What to append. `Store.append` explains the fields."""

    entry: Entry | None
    after: int
    index_change: IndexChange | None = None
    size: int | None = None
    is_exempt: bool = False
    """From the caller's share of the store."""


type Decide[Result] = Callable[[], Awaitable[tuple[Write | None, Result]]]

_ID = re.compile(r"[0-9a-f]{32}")
_MOST_TRIES = 200


class _Queue:
    """This process's writers of one log, who would otherwise spoil each other's appends."""

    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.outages = 0


class Logs:
    """The logs of one kind, by id. What is made of a log goes through `run_metered`."""

    def __init__(self, store: Store, kind: str, ttl: int) -> None:
        self.store = store
        self._kind = kind
        self._ttl = ttl
        self._queues: WeakValueDictionary[str, _Queue] = WeakValueDictionary()

    def key(self, log_id: str) -> str:
        return f"{self._kind}:{log_id}"

    def clean_id(self, typed: str) -> str:
        log_id = typed.strip().lower()
        if not _ID.fullmatch(log_id):
            raise self.not_found()
        return log_id

    def not_found(self) -> RollwrightError:
        return RollwrightError(
            Code.NOT_FOUND,
            f"There is no such {self._kind}: its id is wrong, or it has expired."
            " Its characters can still be restored from their receipts.",
        )

    def next_expiry(self) -> int:
        return int(time.time()) + self._ttl

    async def read(self, log_id: str, count: int | None = None) -> list[Entry]:
        if entries := await self.store.read(self.key(log_id), 0, count):
            return entries
        raise self.not_found()

    async def create[Result](
        self,
        attempt: Attempt,
        start: Callable[[], tuple[Entry, Result]],
        resume: Callable[[Entry], Result],
    ) -> Result:
        """Creates a log once, however often the request is repeated.

        `start` makes the first entry and the result. If an earlier attempt stored its own first
        entry, `resume` makes the result from that.
        """
        try:
            entry, result = await run_metered(start)
        except RollwrightError:
            # An earlier attempt may have been stored under a pack that allowed it.
            if first := await self._stored_before(attempt):
                return await run_metered(partial(resume, first))
            raise
        if await self.store.create(self.key(attempt.log_id), entry, self._ttl, client_label()):
            return result
        return await run_metered(partial(resume, (await self.read(attempt.log_id, 1))[0]))

    async def delete(
        self, log_id: str, key: str, check: Callable[[str], Awaitable[int | None]]
    ) -> str:
        """Deletes a log, and gives its id. A repeat with the same `key` does so too.

        `check` gets the clean id, and raises if `key` gives no right to.
        It may return a length that the log must keep.
        """
        log_id = self.clean_id(log_id)
        try:
            while not await self.store.delete(self.key(log_id), hashed(key), await check(log_id)):
                pass  # The log has changed, and the next read or check says how.
        except DeletedError as error:
            if not matches(key, error.note):
                raise
        await self.store.confirm(self.key(log_id))
        return log_id

    async def change[Result](self, log_id: str, decide: Decide[Result]) -> Result:
        """Stores what `decide` makes of the log, deciding again whenever the log has moved on."""
        queue = self._queues.setdefault(log_id, _Queue())
        outages = queue.outages
        async with queue.lock:
            # Those who waited behind a timeout must not each wait for one of their own.
            if queue.outages != outages:
                message = "The store is unavailable, and nothing was stored. Try again."
                raise RollwrightError(Code.STORE_UNAVAILABLE, message, mayHaveBeenStored=False)
            try:
                return await self._append(log_id, decide)
            except RollwrightError as error:
                queue.outages += error.code is Code.STORE_UNAVAILABLE
                raise

    async def _stored_before(self, attempt: Attempt) -> Entry | None:
        if attempt.fingerprint:
            with suppress(RollwrightError):
                return (await self.read(attempt.log_id, 1))[0]
        return None

    async def _append[Result](self, log_id: str, decide: Decide[Result]) -> Result:
        for tries in range(_MOST_TRIES):
            write, result = await decide()
            if write is None:
                return result
            entry, after, index, size, is_exempt = write
            key, client = self.key(log_id), None if is_exempt else client_label()
            outcome = await self.store.append(key, entry, after, self._ttl, client, index, size)
            if outcome is Appended.STORED:
                return result
            await asyncio.sleep(random.uniform(0, 0.001 * min(tries, 20)))
        raise RollwrightError(Code.OVERLOADED, f"This {self._kind} is too busy. Try again.")
