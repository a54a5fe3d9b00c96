"""From a URL to a store."""

import os
import sqlite3
import ssl
import time
from pathlib import Path
from urllib.parse import quote

from platformdirs import user_data_path

from rollwright.store.interface import Store
from rollwright.store.sqlite.file import connect, retry_while_locked
from rollwright.store.sqlite.store import SqliteStore
from rollwright.store.urls import TLS_FILES, RedisAddress, parse_store_url

START_UP_SECONDS = 5


def default_store_url() -> str:
    path = user_data_path("rollwright", appauthor=False) / "rollwright.db"
    return f"sqlite:///{quote(path.as_posix().lstrip('/'), safe='/: ')}"


def open_store(url: str, *, max_bytes: int) -> Store:
    """Nothing is connected until the first call. `max_bytes` caps SQLite; Redis has its own cap."""
    address = parse_store_url(url)
    if isinstance(address, Path):
        return SqliteStore(address, max_bytes)

    # Importing redis-py is slow, and most commands never need it.
    from rollwright.store.redis.cluster import ClusterStore
    from rollwright.store.redis.store import SingleRedisStore

    return ClusterStore(address) if address.is_cluster else SingleRedisStore(address)


def check_store_url(url: str) -> None:
    """Raise ValueError if the URL cannot work. Creates an SQLite file; does not contact Redis."""
    address = parse_store_url(url)
    if isinstance(address, Path):
        _check_sqlite_file(address)
    elif address.is_tls:
        _check_tls_files(address)


def _check_sqlite_file(path: Path) -> None:
    try:
        retry_while_locked(lambda: connect(path), time.monotonic() + START_UP_SECONDS).close()
    except (OSError, sqlite3.Error) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        raise ValueError(
            f"The SQLite store {path} cannot be used: {cause}. Choose another file, "
            "such as sqlite:///./rollwright.db in the current folder."
        ) from None


def _check_tls_files(address: RedisAddress) -> None:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    options = address.options
    try:
        if "ssl_ca_certs" in options:
            context.load_verify_locations(options["ssl_ca_certs"])
        if "ssl_certfile" in options or "ssl_keyfile" in options:
            context.load_cert_chain(options.get("ssl_certfile", ""), options.get("ssl_keyfile"), "")
    except OSError:
        names = ", ".join(name for name in TLS_FILES if name in options)
        raise ValueError(f"The store URL's {names} must name readable PEM files.") from None
