"""The store's operations in SQL. They block, and run inside their batch's transaction."""

import sqlite3
import time

from rollwright import limits
from rollwright.errors import RollwrightError
from rollwright.store.arguments import encode_key
from rollwright.store.failures import (
    NEARLY_FULL,
    Fullness,
    Problem,
    UnavailableError,
    log_too_long,
)
from rollwright.store.interface import OPERATION_BYTES, Appended, StoreState

# More than a batch can create, so that sweeping keeps up; few enough to hold the lock briefly.
SWEPT_AT_ONCE = 500
FULL_POLL_SECONDS = 1.0


class Tables:
    """Refusals are returned, not raised, so that the rest of the transaction goes on."""

    def __init__(self, connection: sqlite3.Connection, max_bytes: int, fullness: Fullness) -> None:
        self.connection = connection
        self._execute = connection.execute
        self._max_bytes = max_bytes
        self._fullness = fullness
        self._page_size = self._pragma("page_size")
        self._polled_version = 0
        self._next_full_poll = 0.0

    def create(self, key: bytes, record: bytes, ttl: int) -> bool | RollwrightError:
        if self._find(key):
            return False
        used = self._used_bytes()
        if used >= self._max_bytes * NEARLY_FULL or used + len(record) > self._max_bytes:
            return UnavailableError(Problem.FULL)
        self._execute("DELETE FROM logs WHERE key = ?", (key,))  # Expired, and not yet swept.
        log = self._execute(
            "INSERT INTO logs (key, length, expires) VALUES (?, 1, ?)", (key, time.time() + ttl)
        ).lastrowid
        self._execute("INSERT INTO entries VALUES (?, 0, ?)", (log, record))
        return True

    def append(self, key: bytes, record: bytes, after: int, ttl: int) -> Appended | RollwrightError:
        found = self._find(key)
        if not found or not found[1]:
            return Appended.MISSING
        log, length = found
        if self._execute(
            "SELECT 1 FROM entries WHERE log = ? AND substr(record, 1, ?) = ?",
            (log, OPERATION_BYTES, record[:OPERATION_BYTES]),
        ).fetchall():
            return Appended.DUPLICATE
        if length != after:
            return Appended.MOVED
        if length >= limits.LOG_ENTRIES:
            return log_too_long()
        if self._used_bytes() + len(record) > self._max_bytes:
            return UnavailableError(Problem.FULL)
        self._execute("INSERT INTO entries VALUES (?, ?, ?)", (log, length, record))
        self._execute(
            "UPDATE logs SET length = ?, expires = ? WHERE id = ?",
            (length + 1, time.time() + ttl, log),
        )
        return Appended.STORED

    def delete(self, key: bytes, tombstone: bytes, after: int | None) -> bool:
        log, length = self._find(key) or (0, 0)
        if not length or after not in (None, length):
            return False
        self._execute("DELETE FROM entries WHERE log = ?", (log,))
        self._execute("INSERT INTO entries VALUES (?, 0, ?)", (log, tombstone))
        self._execute("UPDATE logs SET length = 0 WHERE id = ?", (log,))
        return True

    def read(self, key: bytes, start: int) -> list[bytes]:
        rows = self._execute(
            "SELECT record FROM logs JOIN entries ON log = id"
            " WHERE key = ? AND expires > ? AND position >= ? ORDER BY position",
            (key, time.time(), start),
        )
        return [record for (record,) in rows]

    def measure(self, keys: list[str]) -> dict[str, int]:
        """Skipped while no other process writes, but for a slow round that notices expiry."""
        version, now = self._pragma("data_version"), time.monotonic()
        if version == self._polled_version and now < self._next_full_poll:
            return {}
        lengths = {key: found[1] if (found := self._find(encode_key(key))) else 0 for key in keys}
        self._polled_version, self._next_full_poll = version, now + FULL_POLL_SECONDS
        return lengths

    def state(self) -> StoreState:
        self._used_bytes()
        return StoreState.FULL if self._fullness.is_failing else StoreState.OK

    def sweep(self) -> None:
        self._execute(
            "DELETE FROM logs WHERE id IN (SELECT id FROM logs WHERE expires <= ? LIMIT ?)",
            (time.time(), SWEPT_AT_ONCE),
        )

    def _find(self, key: bytes) -> tuple[int, int] | None:
        found: tuple[int, int] | None = self._execute(
            "SELECT id, length FROM logs WHERE key = ? AND expires > ?", (key, time.time())
        ).fetchone()
        return found

    def _used_bytes(self) -> int:
        used = (self._pragma("page_count") - self._pragma("freelist_count")) * self._page_size
        self._fullness.measure(used, self._max_bytes)
        return used

    def _pragma(self, name: str) -> int:
        return int(self._execute(f"PRAGMA {name}").fetchone()[0])
