"""One thread does all of a process's SQLite work, a batch at a time."""

import asyncio
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple
from weakref import finalize

from rollwright.store.batches import Batch, Batcher
from rollwright.store.failures import Cause, FullnessLog, UnavailableError
from rollwright.store.sqlite.file import connect, is_locked, retry_while_locked
from rollwright.store.sqlite.tables import Tables

# Stop waiting for the lock a little early, so that callers learn that nothing was stored.
LOCK_MARGIN_SECONDS = 0.1
CAUSES = {
    sqlite3.SQLITE_BUSY: Cause.LOCKED,
    sqlite3.SQLITE_FULL: Cause.FULL,
    sqlite3.SQLITE_READONLY: Cause.READ_ONLY,
}


class Job(NamedTuple):
    method: Callable[..., object]
    writes: bool


Jobs = Batch[Job, tuple[object, ...]]


class DatabaseThread(Batcher[Job, tuple[object, ...]]):
    def __init__(self, path: Path, max_bytes: int) -> None:
        super().__init__()
        self._path = path
        self._max_bytes = max_bytes
        self._fullness = FullnessLog()
        self._tables: Tables | None = None
        self._executor = ThreadPoolExecutor(1, "rollwright-sqlite")

    async def run(self, batch: Jobs) -> list[Any]:
        seconds_left = batch.deadline - batch.loop.time() - LOCK_MARGIN_SECONDS
        deadline = time.monotonic() + seconds_left
        transaction = self._executor.submit(
            retry_while_locked, lambda: self._transact(batch), deadline
        )
        try:
            return await asyncio.wrap_future(transaction)
        except asyncio.CancelledError:
            # A thread cannot be interrupted, so a transaction that has begun may yet commit.
            batch.may_have_run = not transaction.cancel()
            raise

    def diagnose(self, error: Exception) -> UnavailableError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        return UnavailableError(CAUSES.get(code, Cause.UNUSABLE))

    async def close(self) -> None:
        was_closed = self._is_closed
        await super().close()
        if not was_closed:
            await asyncio.wrap_future(self._executor.submit(self._disconnect))
            self._executor.shutdown()

    def _transact(self, batch: Jobs) -> list[Any]:
        if self._tables is None:
            self._tables = Tables(connect(self._path), self._max_bytes, self._fullness)
            # A mounted app is not told when to stop, so nothing may ever call `close`.
            finalize(self._tables, self._tables.connection.close)
        tables = self._tables
        writes = any(job.writes for job, _ in batch.calls)
        try:
            with tables.connection:
                tables.connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                if writes:
                    tables.sweep()
                results = [job.method(tables, *arguments) for job, arguments in batch.calls]
                batch.may_have_run = True  # A commit that fails may still have reached the disk.
            if any(job.method is Tables.delete for job, _ in batch.calls):
                # The write-ahead log still holds the deleted pages. This never waits for a lock.
                tables.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        except sqlite3.Error as error:
            if not is_locked(error):
                self._disconnect()  # The next batch opens the file afresh.
            raise
        return results

    def _disconnect(self) -> None:
        if self._tables is not None:
            self._tables.connection.close()
        self._tables = None
