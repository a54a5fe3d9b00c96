"""The store interface on SQLite."""

from collections.abc import AsyncGenerator, Awaitable, Sequence
from math import inf
from pathlib import Path
from typing import Any

from rollwright.store.arguments import (
    LAST_POSITION,
    clamp_position,
    decode_entries,
    encode_entry,
    encode_key,
)
from rollwright.store.failures import UnavailableError
from rollwright.store.followers import Followers
from rollwright.store.interface import (
    TOMBSTONE,
    Appended,
    Entry,
    IndexChange,
    IndexValues,
    Store,
    StoreStatus,
)
from rollwright.store.reads import SMALL_BYTES, LargeReads
from rollwright.store.sqlite.tables import Tables
from rollwright.store.sqlite.thread import DatabaseThread, Job

POLL_SECONDS = 0.05

CREATE = Job(Tables.create, writes=True)
APPEND = Job(Tables.append, writes=True)
DELETE = Job(Tables.delete, writes=True)
READ = Job(Tables.read, writes=False)
LOOK_UP = Job(Tables.look_up, writes=False)
MEASURE = Job(Tables.measure, writes=False)
# Takes the write lock and sweeps, so that it sees what a write would see.
STATUS = Job(Tables.status, writes=True)


class SqliteStore(Store):
    kind = "sqlite"

    def __init__(self, path: Path, max_bytes: int) -> None:
        self._thread = DatabaseThread(path, max_bytes)
        self._large_reads = LargeReads()
        self._followers = Followers(self.read, self._measure, POLL_SECONDS)

    async def create(self, key: str, entry: Entry, ttl: int, client: int | None = None) -> bool:
        arguments = (encode_key(key), encode_entry(entry), ttl, client)
        created: bool = await self._thread.submit(CREATE, arguments)
        return created

    async def append(
        self,
        key: str,
        entry: Entry | None,
        after: int,
        ttl: int,
        client: int | None = None,
        index: IndexChange | None = None,
        size: int | None = None,
    ) -> Appended:
        record = encode_entry(entry) if entry else b""
        arguments = (encode_key(key), record, after, ttl, client, index, size)
        outcome: Appended = await self._thread.submit(APPEND, arguments)
        if entry and outcome is Appended.STORED:
            self._followers.wake(key)
        return outcome

    async def look_up(self, key: str, names: Sequence[bytes]) -> IndexValues:
        found: IndexValues = await self._read(LOOK_UP, key, names)
        return found

    async def delete(self, key: str, note: bytes, after: int | None = None) -> bool:
        arguments = (encode_key(key), TOMBSTONE + note, after)
        deleted: bool = await self._thread.submit(DELETE, arguments)
        self._followers.wake(key)
        return deleted

    async def read(self, key: str, start: int = 0, count: int | None = None) -> list[Entry]:
        return decode_entries(
            await self._read(READ, key, clamp_position(start), count or LAST_POSITION)
        )

    def follow(self, key: str, start: int) -> AsyncGenerator[list[Entry]]:
        return self._followers.follow(key, start)

    async def confirm(self, key: str, position: int = 0, operation: bytes = b"") -> None:
        """There are no replicas, and a write is on disk before it is acknowledged."""

    async def ping(self) -> StoreStatus:
        try:
            status: StoreStatus = await self._thread.submit(STATUS, ())
        except UnavailableError as error:
            return error.as_status()
        return status

    async def close(self) -> None:
        await self._followers.close()
        await self._thread.close()

    async def _read(self, job: Job, key: str, *arguments: object) -> Any:
        def fetch(most_bytes: float = inf) -> Awaitable[Any]:
            return self._thread.submit(job, (encode_key(key), *arguments, most_bytes))

        found = await fetch(SMALL_BYTES)
        return await self._large_reads.read(key, fetch) if found is None else found

    async def _measure(self, keys: list[str]) -> dict[str, int]:
        lengths: dict[str, int] = await self._thread.submit(MEASURE, (keys,))
        return lengths
