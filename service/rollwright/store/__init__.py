"""Append-only logs that expire, each with an index, kept in Redis or in SQLite."""

from rollwright.store.interface import (
    OPERATION_BYTES,
    Appended,
    DeletedError,
    Entry,
    IndexChange,
    IndexValues,
    Store,
    StoreState,
    StoreStatus,
)
from rollwright.store.opening import check_store_url, default_store_url, open_store

__all__ = [
    "OPERATION_BYTES",
    "Appended",
    "DeletedError",
    "Entry",
    "IndexChange",
    "IndexValues",
    "Store",
    "StoreState",
    "StoreStatus",
    "check_store_url",
    "default_store_url",
    "open_store",
]
