"""The store interface on Redis."""

import asyncio
from abc import abstractmethod
from collections.abc import AsyncGenerator, Awaitable, Sequence
from functools import partial
from itertools import chain
from typing import Any

from rollwright.store.arguments import (
    LAST_POSITION,
    clamp_position,
    decode_entries,
    encode_entry,
    encode_key,
)
from rollwright.store.failures import Cause, UnavailableError
from rollwright.store.followers import Followers
from rollwright.store.interface import (
    TOMBSTONE,
    Appended,
    Entry,
    IndexChange,
    IndexValues,
    Store,
    StoreState,
    StoreStatus,
)
from rollwright.store.reads import SMALL_BYTES, LargeReads
from rollwright.store.redis import commands
from rollwright.store.redis.commands import PREFIX, Command
from rollwright.store.redis.node import Node
from rollwright.store.redis.wakes import Wakes
from rollwright.store.urls import RedisAddress

POLL_SECONDS = 1.0


class RedisStore(Store):
    """All but the choice of a server for each key."""

    kind = "redis"

    def __init__(self) -> None:
        self._large_reads = LargeReads()
        self._followers = Followers(
            self.read, self._measure, POLL_SECONDS, lambda: self._wakes.update()
        )
        self._wakes: Wakes = Wakes(self._followers, self.any_server)

    @abstractmethod
    def send(self, command: Command, name: bytes, *arguments: bytes | int) -> Awaitable[Any]:
        """Run a command on the primary that holds the key `name`."""

    @abstractmethod
    async def any_server(self) -> RedisAddress: ...

    @abstractmethod
    async def ping_primaries(self) -> list[StoreStatus]: ...

    async def create(self, key: str, entry: Entry, ttl: int, client: int | None = None) -> bool:
        arguments = (encode_entry(entry), ttl, b"", _optional(client))
        created: bool = await self.send(commands.CREATE, _name(key), *arguments)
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
        arguments: list[bytes | int] = [record, ttl, after, _optional(client), _optional(size)]
        arguments += [index.revision, *chain(*index.values.items())] if index else [b""]
        command = commands.APPEND_INDEXED if index else commands.APPEND
        outcome: Appended = await self.send(command, _name(key), *arguments)
        return outcome

    async def look_up(self, key: str, names: Sequence[bytes]) -> IndexValues:
        fetch = partial(self.send, commands.LOOK_UP, _name(key))
        found = await fetch(SMALL_BYTES, *names)
        length, revision, *values = found or await self._large_reads.read(
            key, partial(fetch, b"", *names)
        )
        return IndexValues(length, revision, values)

    async def delete(self, key: str, note: bytes, after: int | None = None) -> bool:
        arguments = (TOMBSTONE + note, b"", _optional(after), b"")
        deleted: bool = await self.send(commands.DELETE, _name(key), *arguments)
        return deleted

    async def read(self, key: str, start: int = 0, count: int | None = None) -> list[Entry]:
        name, first = _name(key), clamp_position(start)
        last = first + (count or LAST_POSITION) - 1
        records = await self.send(commands.READ_SMALL, name, SMALL_BYTES, first, last)
        if records is None:
            fetch = partial(self.send, commands.READ, name, first, last)
            records = await self._large_reads.read(key, fetch)
        return decode_entries(records)

    def follow(self, key: str, start: int) -> AsyncGenerator[list[Entry]]:
        return self._followers.follow(key, start)

    async def confirm(self, key: str, position: int = 0, operation: bytes = b"") -> None:
        try:
            if not await self.send(commands.TOUCH, _name(key), operation, position):
                raise UnavailableError(Cause.UNCONFIRMED)
        except UnavailableError as error:
            # Whatever became of this command, the write that it was to confirm has been made.
            raise error.for_call(may_have_been_stored=True) from None

    async def ping(self) -> StoreStatus:
        """The worst state of any primary, and the usage of the fullest."""
        statuses = await self.ping_primaries()
        problems = [problem for status in statuses for problem in status.problems]
        if self._wakes.is_forbidden:
            problems.append("The store does not allow SUBSCRIBE. Live feeds lag by up to a second.")
        usages = [status.usage for status in statuses if status.usage]
        return StoreStatus(
            max((status.state for status in statuses), key=list(StoreState).index),
            tuple(dict.fromkeys(problems)),
            max(usages, key=lambda usage: usage.used / usage.capacity, default=None),
        )

    async def close(self) -> None:
        await self._wakes.close()
        await self._followers.close()

    async def _measure(self, keys: list[str]) -> dict[str, int]:
        lengths = await asyncio.gather(*map(self._length, keys), return_exceptions=True)
        return {
            key: length
            for key, length in zip(keys, lengths, strict=True)
            if isinstance(length, int)
        }

    async def _length(self, key: str) -> object:
        return await self.send(commands.MEASURE, _name(key))


class SingleRedisStore(RedisStore):
    def __init__(self, address: RedisAddress) -> None:
        super().__init__()
        self._address = address
        self._node = Node(address)

    def send(self, command: Command, name: bytes, *arguments: bytes | int) -> Awaitable[Any]:
        return self._node.send(command, (name, *arguments))

    async def any_server(self) -> RedisAddress:
        return self._address

    async def ping_primaries(self) -> list[StoreStatus]:
        return [await self._node.ping()]

    async def close(self) -> None:
        await super().close()
        await self._node.close()


def _name(key: str) -> bytes:
    return PREFIX + encode_key(key)


def _optional(number: int | None) -> bytes | int:
    return b"" if number is None else number
