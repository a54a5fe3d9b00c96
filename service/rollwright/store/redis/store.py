"""The store interface on Redis."""

import asyncio
from abc import abstractmethod
from collections.abc import AsyncGenerator, Awaitable
from typing import Any

from rollwright.store.arguments import clamp_index, decode_entries, encode_entry, encode_key
from rollwright.store.failures import UnavailableError
from rollwright.store.followers import Followers
from rollwright.store.interface import TOMBSTONE, Appended, Entry, Store, StoreState
from rollwright.store.redis import commands
from rollwright.store.redis.commands import PREFIX, Command, pack
from rollwright.store.redis.node import Node
from rollwright.store.redis.wakes import Wakes
from rollwright.store.urls import RedisAddress

POLL_SECONDS = 1.0


class RedisStore(Store):
    """All but the choice of a server for each key."""

    kind = "redis"

    def __init__(self) -> None:
        self._followers = Followers(
            self.read, self._measure, POLL_SECONDS, lambda: self._wakes.update()
        )
        self._wakes: Wakes = Wakes(self._followers, self.any_server)

    @abstractmethod
    def send(self, name: bytes, command: Command, packed: bytes) -> Awaitable[Any]:
        """Run a command on the primary that holds the key `name`."""

    @abstractmethod
    async def any_server(self) -> RedisAddress: ...

    async def create(self, key: str, entry: Entry, ttl: int) -> bool:
        name = PREFIX + encode_key(key)
        words = (b"EVALSHA", commands.CREATE_SHA, b"1", name, encode_entry(entry), ttl)
        created: bool = await self.send(name, commands.CREATE, pack(words))
        return created

    async def append(self, key: str, entry: Entry, after: int, ttl: int) -> Appended:
        name = PREFIX + encode_key(key)
        words = (b"EVALSHA", commands.APPEND_SHA, b"1", name, encode_entry(entry), ttl, after)
        outcome: Appended = await self.send(name, commands.APPEND, pack(words))
        return outcome

    async def delete(self, key: str, note: bytes, after: int | None = None) -> bool:
        name, length = PREFIX + encode_key(key), b"" if after is None else after
        words = (b"EVALSHA", commands.DELETE_SHA, b"1", name, TOMBSTONE + note, length)
        deleted: bool = await self.send(name, commands.DELETE, pack(words))
        return deleted

    async def read(self, key: str, start: int = 0) -> list[Entry]:
        name = PREFIX + encode_key(key)
        words = (b"LRANGE", name, clamp_index(start), b"-1")
        return decode_entries(await self.send(name, commands.READ, pack(words)))

    def follow(self, key: str, start: int) -> AsyncGenerator[list[Entry], None]:
        return self._followers.follow(key, start)

    async def confirm(self, key: str) -> None:
        name = PREFIX + encode_key(key)
        words = (b"EVALSHA", commands.TOUCH_SHA, b"1", name)
        try:
            await self.send(name, commands.TOUCH, pack(words))
        except UnavailableError as error:
            # Whatever became of this command, the write that it was to confirm has been made.
            raise UnavailableError(error.problem, may_have_been_stored=True) from None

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
        name = PREFIX + encode_key(key)
        return await self.send(
            name, commands.MEASURE, pack((b"EVALSHA", commands.MEASURE_SHA, b"1", name))
        )


class SingleRedisStore(RedisStore):
    def __init__(self, address: RedisAddress) -> None:
        super().__init__()
        self._address = address
        self._node = Node(address)

    def send(self, name: bytes, command: Command, packed: bytes) -> Awaitable[Any]:
        return self._node.send(command, packed)

    async def any_server(self) -> RedisAddress:
        return self._address

    async def ping(self) -> StoreState:
        return await self._node.ping()

    async def close(self) -> None:
        await super().close()
        await self._node.close()
