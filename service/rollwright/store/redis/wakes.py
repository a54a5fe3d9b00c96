"""One pub/sub connection for all followers, open only while there are any."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import Context

from redis.asyncio.connection import Connection
from redis.exceptions import RedisError, ResponseError

from rollwright.store.arguments import encode_key
from rollwright.store.failures import UnavailableError
from rollwright.store.followers import Followers, stop
from rollwright.store.redis.commands import PREFIX, pack
from rollwright.store.redis.connections import connect, hang_up, is_forbidden, new_connection
from rollwright.store.urls import RedisAddress

RECONNECT_SECONDS = 0.5
HEARTBEAT_SECONDS = 2.0
SILENCE_SECONDS = 5.0


class Wakes:
    """Failures here are silent: the followers' poll covers for them, and reports an outage."""

    def __init__(self, followers: Followers, locate: Callable[[], Awaitable[RedisAddress]]) -> None:
        self.is_forbidden = False
        self._followers = followers
        self._locate = locate
        self._keys_changed = asyncio.Event()
        self._listener: asyncio.Task[None] | None = None
        self._is_closed = False

    def update(self) -> None:
        self._keys_changed.set()
        is_listening = self._listener is not None and not self._listener.done()
        if self._followers.watches and not is_listening and not self._is_closed:
            self._listener = asyncio.create_task(self._stay_connected(), context=Context())

    async def close(self) -> None:
        self._is_closed = True
        await stop(self._listener)

    async def _stay_connected(self) -> None:
        while self._followers.watches and not self._is_closed:
            try:
                await self._listen(new_connection(await self._locate()))
            except* RedisError, OSError, UnavailableError:
                await asyncio.sleep(RECONNECT_SECONDS)

    async def _listen(self, connection: Connection) -> None:
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                await connect(connection)
            async with asyncio.TaskGroup() as tasks:
                receiver = tasks.create_task(self._receive(connection))
                await self._keep_subscribed(connection)
                receiver.cancel()
        finally:
            await hang_up(connection)

    async def _keep_subscribed(self, connection: Connection) -> None:
        subscribed: set[str] = set()
        while connection.is_connected and (wanted := set(self._followers.watches)):
            self._keys_changed.clear()
            changes = [
                pack((verb, PREFIX + encode_key(key)))
                for verb, keys in (
                    (b"SUBSCRIBE", wanted - subscribed),
                    (b"UNSUBSCRIBE", subscribed - wanted),
                )
                for key in keys
            ]
            subscribed = wanted
            await connection.send_packed_command(changes or pack((b"PING",)))
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    await self._keys_changed.wait()

    async def _receive(self, connection: Connection) -> None:
        has_subscribed = False
        while True:
            try:
                async with asyncio.timeout(SILENCE_SECONDS):
                    kind, channel, *_ = await connection.read_response(disconnect_on_error=False)
            except ResponseError as error:
                if not is_forbidden(error):
                    raise
                if has_subscribed:
                    continue  # A refused PING or UNSUBSCRIBE is a sign of life too.
                self.is_forbidden = True
                raise
            has_subscribed, self.is_forbidden = True, False
            # A new subscription wakes too, for whatever was appended before it took effect.
            if kind in (b"message", b"subscribe"):
                self._followers.wake(channel.removeprefix(PREFIX).decode("utf-8", "surrogatepass"))
