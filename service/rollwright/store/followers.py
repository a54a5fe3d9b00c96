"""Followers of logs. A wake carries no data: each follower reads on from its own cursor."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import Context

from rollwright.store.failures import UnavailableError
from rollwright.store.interface import DeletedError, Entry

Read = Callable[[str, int], Awaitable[list[Entry]]]
# The lengths of these logs, 0 for a missing or deleted one. A key that is left out has no news.
Measure = Callable[[list[str]], Awaitable[dict[str, int]]]


class Watch:
    """What the followers of one log share."""

    def __init__(self) -> None:
        self.followers = 0
        self.polled_length: int | None = None
        self.woken = asyncio.Event()
        self.reads: dict[int, asyncio.Task[list[Entry] | DeletedError | None]] = {}

    def wake(self) -> None:
        self.woken.set()
        self.woken = asyncio.Event()
        # A read that began before this wake may lack what the wake announces.
        self.reads = {}


class Followers:
    def __init__(
        self,
        read: Read,
        measure: Measure,
        poll_seconds: float,
        on_keys_changed: Callable[[], None] = lambda: None,
    ) -> None:
        self.watches: dict[str, Watch] = {}
        self._read = read
        self._measure = measure
        self._poll_seconds = poll_seconds
        self._on_keys_changed = on_keys_changed
        self._poller: asyncio.Task[None] | None = None
        self._is_closed = False

    def wake(self, key: str) -> None:
        if watch := self.watches.get(key):
            watch.wake()

    async def follow(self, key: str, start: int) -> AsyncGenerator[list[Entry]]:
        cursor = max(start, 0)
        last_seen: Entry | None = None
        with self._watching(key) as watch:
            while not self._is_closed:
                woken = watch.woken
                # Reading one entry back shows whether this is still the log that was being read.
                overlap = min(cursor, 1)
                entries = await self._read_together(key, watch, cursor - overlap)
                if entries is not None:
                    if not entries:
                        whole = await self._read_together(key, watch, 0)
                        if whole is None:
                            await woken.wait()
                            continue
                        if not whole:
                            return
                    if last_seen is not None and entries[:1] != [last_seen]:
                        return
                    last_seen = entries[-1] if entries else None
                    if news := entries[overlap:]:
                        cursor += len(news)
                        yield news
                await woken.wait()

    async def close(self) -> None:
        self._is_closed = True
        for watch in self.watches.values():
            watch.wake()
        await stop(self._poller)

    @contextmanager
    def _watching(self, key: str) -> Iterator[Watch]:
        if key not in self.watches:
            self.watches[key] = Watch()
            self._on_keys_changed()
        if self._poller is None or self._poller.done():
            self._poller = asyncio.create_task(self._poll(), context=Context())
        watch = self.watches[key]
        watch.followers += 1
        try:
            yield watch
        finally:
            watch.followers -= 1
            if not watch.followers:
                del self.watches[key]
                self._on_keys_changed()

    async def _read_together(self, key: str, watch: Watch, start: int) -> list[Entry] | None:
        """One read serves all followers at the same place. None while the store is down."""
        reads = watch.reads

        async def read() -> list[Entry] | DeletedError | None:
            try:
                return await self._read(key, start)
            except DeletedError as error:
                return error  # Not raised here: every follower may have left.
            except UnavailableError:
                watch.polled_length = None  # So the first poll that succeeds wakes them.
                return None
            finally:
                del reads[start]

        if start not in reads:
            reads[start] = asyncio.create_task(read())
        entries = await asyncio.shield(reads[start])
        if isinstance(entries, DeletedError):
            raise entries
        return entries

    async def _poll(self) -> None:
        while self.watches and not self._is_closed:
            await asyncio.sleep(self._poll_seconds)
            with suppress(UnavailableError):
                for key, length in (await self._measure(list(self.watches))).items():
                    watch = self.watches.get(key)
                    if watch and watch.polled_length != length:
                        watch.polled_length = length
                        watch.wake()


async def stop(task: asyncio.Task[None] | None) -> None:
    if task is not None:
        task.cancel()
        await asyncio.wait([task])
