"""The store's operations in SQL. They block, and run inside their batch's transaction."""

import sqlite3
import time
from collections.abc import Sequence

from rollwright.errors import RollwrightError
from rollwright.store.arguments import encode_key
from rollwright.store.failures import Cause, FullnessLog, UnavailableError
from rollwright.store.interface import Appended, IndexChange, IndexValues, StoreState, StoreStatus
from rollwright.store.space import ENTRY_OVERHEAD, LOG_OVERHEAD, Allowance, Usage

# More than a batch can create, so that sweeping keeps up; few enough to hold the lock briefly.
SWEPT_AT_ONCE = 500
FULL_POLL_SECONDS = 1.0
_REVISION = b""
_MISSING = (0, 0)


class Tables:
    """Refusals are returned, not raised, so that the rest of the transaction goes on."""

    def __init__(
        self, connection: sqlite3.Connection, max_bytes: int, fullness: FullnessLog
    ) -> None:
        self.connection = connection
        self._execute = connection.execute
        self._max_bytes = max_bytes
        self._fullness = fullness
        self._page_size = self._pragma("page_size")
        self._polled_version = 0
        self._next_full_poll = 0.0

    def create(
        self, key: bytes, record: bytes, ttl: int, client: int | None
    ) -> bool | RollwrightError:
        if self._find(key) != _MISSING:
            return False
        size = len(record) + LOG_OVERHEAD
        allowance = self._usage().allowance(is_new_log=True)
        if refusal := self._refusal(allowance, size, client):
            return refusal
        self._execute("DELETE FROM logs WHERE key = ?", (key,))  # Expired, and not yet swept.
        log = self._execute(
            "INSERT INTO logs (key, length, expires) VALUES (?, 1, ?)", (key, time.time() + ttl)
        ).lastrowid
        self._execute("INSERT INTO entries VALUES (?, 0, ?)", (log, record))
        if allowance.share is not None:
            self._charge(log, size, client)
        return True

    def append(
        self,
        key: bytes,
        record: bytes,
        after: int,
        ttl: int,
        client: int | None,
        index: IndexChange | None,
        size: int | None,
    ) -> Appended | RollwrightError:
        log, length = self._find(key)
        if not length:
            return Appended.MISSING
        if length != after or (index and index.revision != self._revision(log)):
            return Appended.STALE
        if size is None:
            size = len(record) + ENTRY_OVERHEAD + (self._growth(log, index) if index else 0)
        allowance = self._usage().allowance(is_new_log=False)
        if refusal := self._refusal(allowance, size, client):
            return refusal
        if allowance.share is not None:
            self._charge(log, size, client)
        if record:
            self._execute("INSERT INTO entries VALUES (?, ?, ?)", (log, length, record))
        if index:
            values = {**index.values, _REVISION: b"%d" % (index.revision + 1)}
            self.connection.executemany(
                "INSERT INTO indexes VALUES (?, ?, ?)"
                " ON CONFLICT (log, name) DO UPDATE SET value = excluded.value",
                [(log, *item) for item in values.items()],
            )
        self._execute(
            "UPDATE logs SET length = ?, expires = ? WHERE id = ?",
            (length + bool(record), time.time() + ttl, log),
        )
        return Appended.STORED

    def look_up(self, key: bytes, names: Sequence[bytes], most_bytes: float) -> IndexValues | None:
        log, length = self._find(key)
        values = [self._value(log, name) for name in names]
        is_small = sum(map(len, filter(None, values))) <= most_bytes
        return IndexValues(length, self._revision(log), values) if is_small else None

    def delete(self, key: bytes, tombstone: bytes, after: int | None) -> bool:
        log, length = self._find(key)
        if not length or after not in (None, length):
            return False
        self._execute("DELETE FROM entries WHERE log = ?", (log,))
        self._execute("DELETE FROM indexes WHERE log = ?", (log,))
        self._execute("INSERT INTO entries VALUES (?, 0, ?)", (log, tombstone))
        self._execute("UPDATE logs SET length = 0 WHERE id = ?", (log,))
        # The tombstone stays charged, or creating and deleting in turn would fill the store.
        payer, size = self._execute(
            "SELECT client, max(bytes) FROM charges WHERE log = ?", (log,)
        ).fetchone()
        self._execute("DELETE FROM charges WHERE log = ?", (log,))
        self._charge(log, min(size or 0, LOG_OVERHEAD), payer)
        return True

    def read(self, key: bytes, start: int, count: int, most_bytes: float) -> list[bytes] | None:
        rows = self._execute(
            "SELECT record FROM logs JOIN entries ON log = id"
            " WHERE key = ? AND expires > ? AND position >= ? ORDER BY position LIMIT ?",
            (key, time.time(), start, count),
        )
        records = []
        for (record,) in rows:
            most_bytes -= len(record) + ENTRY_OVERHEAD
            if most_bytes < 0:
                return None
            records.append(record)
        return records

    def measure(self, keys: list[str]) -> dict[str, int]:
        """Skipped while no other process writes, but for a slow round that notices expiry."""
        version, now = self._pragma("data_version"), time.monotonic()
        if version == self._polled_version and now < self._next_full_poll:
            return {}
        lengths = {key: self._find(encode_key(key))[1] for key in keys}
        self._polled_version, self._next_full_poll = version, now + FULL_POLL_SECONDS
        return lengths

    def status(self) -> StoreStatus:
        usage = self._usage()
        return StoreStatus(StoreState.FULL if usage.is_nearly_full else StoreState.OK, (), usage)

    def sweep(self) -> None:
        self._execute(
            "DELETE FROM logs WHERE id IN (SELECT id FROM logs WHERE expires <= ? LIMIT ?)",
            (time.time(), SWEPT_AT_ONCE),
        )

    def _find(self, key: bytes) -> tuple[int, int]:
        """A log's id and its length, which is 0 once it is deleted."""
        found: tuple[int, int] | None = self._execute(
            "SELECT id, length FROM logs WHERE key = ? AND expires > ?", (key, time.time())
        ).fetchone()
        return found or _MISSING

    def _value(self, log: int, name: bytes) -> bytes | None:
        query = "SELECT value FROM indexes WHERE log = ? AND name = ?"
        row: tuple[bytes] | None = self._execute(query, (log, name)).fetchone()
        return row[0] if row else None

    def _revision(self, log: int) -> int:
        return int(self._value(log, _REVISION) or 0)

    def _growth(self, log: int, index: IndexChange) -> int:
        growth = 0
        for name, value in index.values.items():
            old = self._value(log, name)
            if old is None:
                growth += len(name) + len(value) + ENTRY_OVERHEAD
            else:
                growth += max(len(value) - len(old), 0)
        return growth

    def _usage(self) -> Usage:
        used = (self._pragma("page_count") - self._pragma("freelist_count")) * self._page_size
        usage = Usage(used, self._max_bytes)
        self._fullness.measure(usage)
        return usage

    def _refusal(
        self, allowance: Allowance, size: int, client: int | None
    ) -> UnavailableError | None:
        if size > allowance.free:
            return UnavailableError(Cause.FULL)
        if client is None or allowance.share is None:
            return None
        [held] = self._execute(
            "SELECT total(bytes) FROM clients WHERE client = ?", (client,)
        ).fetchone()
        if held + size <= allowance.share:
            return None
        return UnavailableError(Cause.SHARE_USED if held else Cause.FULL)

    def _charge(self, log: int | None, size: int, client: int | None) -> None:
        if client is not None:
            add = "DO UPDATE SET bytes = bytes + excluded.bytes"
            self._execute(
                f"INSERT INTO charges VALUES (?, ?, ?) ON CONFLICT (log, client) {add}",
                (log, client, size),
            )
            self._execute(
                f"INSERT INTO clients VALUES (?, ?) ON CONFLICT (client) {add}", (client, size)
            )

    def _pragma(self, name: str) -> int:
        return int(self._execute(f"PRAGMA {name}").fetchone()[0])
