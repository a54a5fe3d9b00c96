"""Automatic persisted queries, as Apollo's clients and urql send them."""

from hashlib import sha256

import msgspec

from rollwright.caches import ByteCache
from rollwright.errors import Code, RollwrightError, invalid_input

_CAPACITY = 4 * 1024 * 1024


class PersistedQuery(msgspec.Struct, rename="camel"):
    version: int
    sha256_hash: str


class PersistedQueries:
    def __init__(self) -> None:
        self._queries: ByteCache[str, str] = ByteCache(_CAPACITY)

    def resolve(self, persisted: PersistedQuery, query: str | None) -> str:
        if persisted.version != 1:
            raise invalid_input("Only version 1 of persisted queries is supported.")
        digest = persisted.sha256_hash.lower()
        if not query:
            if known := self._queries.get(digest):
                return known
            # Clients match this very message.
            raise RollwrightError(Code.PERSISTED_QUERY_NOT_FOUND, "PersistedQueryNotFound")
        if sha256(query.encode()).hexdigest() != digest:
            raise invalid_input("The sha256Hash is not the hash of the query.")
        return self._queries.keep(digest, query, 4 * len(query) + 256)
