"""Opens the database file, and makes it if it is new."""

import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

APPLICATION_ID = int.from_bytes(b"Rlwr")
FORMAT_VERSION = 1
SCHEMA = (
    """CREATE TABLE logs (
        id INTEGER PRIMARY KEY,
        key BLOB NOT NULL UNIQUE,
        length INTEGER NOT NULL,
        expires REAL NOT NULL
    )""",
    "CREATE INDEX logs_by_expiry ON logs (expires)",
    """CREATE TABLE entries (
        log INTEGER NOT NULL REFERENCES logs ON DELETE CASCADE,
        position INTEGER NOT NULL,
        record BLOB NOT NULL,
        UNIQUE (log, position)
    )""",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
# Versions that know nothing of these can share the file: their sweeps give charges back too.
SHARES_SCHEMA = (
    "CREATE TABLE clients (client INTEGER PRIMARY KEY, bytes INTEGER NOT NULL)",
    """CREATE TABLE charges (
        log INTEGER NOT NULL REFERENCES logs ON DELETE CASCADE,
        client INTEGER NOT NULL,
        bytes INTEGER NOT NULL,
        PRIMARY KEY (log, client)
    ) WITHOUT ROWID""",
    """CREATE TRIGGER refund AFTER DELETE ON charges BEGIN
        UPDATE clients SET bytes = bytes - old.bytes WHERE client = old.client;
        DELETE FROM clients WHERE client = old.client AND bytes <= 0;
    END""",
)
INDEX_SCHEMA = (
    """CREATE TABLE indexes (
        log INTEGER NOT NULL REFERENCES logs ON DELETE CASCADE,
        name BLOB NOT NULL,
        value BLOB NOT NULL,
        UNIQUE (log, name)
    )""",
)
SETTINGS = (
    "PRAGMA journal_mode = WAL",
    "PRAGMA synchronous = FULL",
    "PRAGMA foreign_keys = ON",
    "PRAGMA secure_delete = ON",
    f"PRAGMA journal_size_limit = {4 * 1024 * 1024}",
)


def connect(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Never open an existing file here: closing it would release this process's SQLite locks.
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)
    if not os.access(path, os.W_OK):
        raise PermissionError("it is not writable")
    # A finalizer may close it, on any thread.
    connection = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
    try:
        if _missing_schema(connection):
            _create_tables(connection)
        for setting in SETTINGS:
            connection.execute(setting)
    except BaseException:
        connection.close()
        raise
    return connection


def is_locked(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY


def retry_while_locked[T](attempt: Callable[[], T], deadline: float) -> T:
    """SQLite's own waiting backs off until a worker starves, and skips the switch to WAL."""
    while True:
        try:
            return attempt()
        except sqlite3.OperationalError as error:
            if not is_locked(error) or time.monotonic() > deadline:
                raise
        time.sleep(0.001)


def _missing_schema(connection: sqlite3.Connection) -> tuple[str, ...]:
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not (application or version or tables):
        return SCHEMA + SHARES_SCHEMA + INDEX_SCHEMA
    if application != APPLICATION_ID:
        raise sqlite3.DatabaseError("it is another program's database")
    if version != FORMAT_VERSION:
        raise sqlite3.DatabaseError(
            f"it has format {version}, and this version of Rollwright reads {FORMAT_VERSION}"
        )
    names = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    shares = () if "charges" in names else SHARES_SCHEMA
    return shares if "indexes" in names else shares + INDEX_SCHEMA


def _create_tables(connection: sqlite3.Connection) -> None:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for statement in _missing_schema(connection):  # Another worker may have got here first.
            connection.execute(statement)
