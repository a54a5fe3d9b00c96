"""The store interface on SQLite."""

from collections.abc import AsyncGenerator
from pathlib import Path

from rollwright.store.arguments import clamp_index, decode_entries, encode_entry, encode_key
from rollwright.store.failures import UnavailableError
from rollwright.store.followers import Followers
from rollwright.store.interface import TOMBSTONE, Appended, Entry, Store, StoreState
from rollwright.store.sqlite.tables import Tables
from rollwright.store.sqlite.worker import Query, Worker

POLL_SECONDS = 0.05

CREATE = Query(Tables.create, writes=True)
APPEND = Query(Tables.append, writes=True)
DELETE = Query(Tables.delete, writes=True)
READ = Query(Tables.read, writes=False)
MEASURE = Query(Tables.measure, writes=False)
# Takes the write lock and sweeps, so that it sees what a write would see.
STATE = Query(Tables.state, writes=True)


class SqliteStore(Store):
    kind = "sqlite"

    def __init__(self, path: Path, max_bytes: int) -> None:
        self._worker = Worker(path, max_bytes)
        self._followers = Followers(self.read, self._measure, POLL_SECONDS)

    async def create(self, key: str, entry: Entry, ttl: int) -> bool:
        arguments = (encode_key(key), encode_entry(entry), ttl)
        created: bool = await self._worker.submit(CREATE, arguments)
        return created

    async def append(self, key: str, entry: Entry, after: int, ttl: int) -> Appended:
        arguments = (encode_key(key), encode_entry(entry), after, ttl)
        outcome: Appended = await self._worker.submit(APPEND, arguments)
        if outcome is Appended.STORED:
            self._followers.wake(key)
        return outcome

    async def delete(self, key: str, note: bytes, after: int | None = None) -> bool:
        arguments = (encode_key(key), TOMBSTONE + note, after)
        deleted: bool = await self._worker.submit(DELETE, arguments)
        self._followers.wake(key)
        return deleted

    async def read(self, key: str, start: int = 0) -> list[Entry]:
        arguments = (encode_key(key), clamp_index(start))
        return decode_entries(await self._worker.submit(READ, arguments))

    def follow(self, key: str, start: int) -> AsyncGenerator[list[Entry], None]:
        return self._followers.follow(key, start)

    async def confirm(self, key: str) -> None:
        """There are no replicas, and a write is on disk before it is acknowledged."""

    async def ping(self) -> StoreState:
        try:
            return StoreState(await self._worker.submit(STATE, ()))
        except UnavailableError as error:
            return error.state

    async def close(self) -> None:
        await self._followers.close()
        await self._worker.close()

    async def _measure(self, keys: list[str]) -> dict[str, int]:
        lengths: dict[str, int] = await self._worker.submit(MEASURE, (keys,))
        return lengths
