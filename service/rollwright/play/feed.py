"""Live room feeds. All of a process's listeners to one room share one reader of the store."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator
from contextlib import aclosing
from contextvars import Context

from rollwright import limits
from rollwright.callers import holding
from rollwright.errors import Code, RollwrightError
from rollwright.memory import Charge
from rollwright.play.room_reader import RoomReader, RoomUpdate

_CHANNEL_BYTES = 12 * 1024
_PAGE = limits.EVENTS_PER_POLL
_RECENT_BYTES = 512 * 1024
_RETRY_SECONDS = 0.2


class _Channel:
    """A room's latest updates. A listener is only a cursor, and buffers nothing."""

    def __init__(self, reader: RoomReader, room_id: str) -> None:
        self.recent: deque[RoomUpdate] = deque()
        self.cursor: int | None = None
        """That of the last of `recent`, once the room has been found."""
        self.listeners = 0
        self.charge = Charge(_CHANNEL_BYTES)
        self.changed = asyncio.Event()
        self.failure: Exception | None = None
        self._reader = reader
        self._room_id = room_id
        # It serves many requests, so it takes the context of none.
        self.task = asyncio.create_task(self._follow(), context=Context())

    async def _follow(self) -> None:
        reader, room_id = self._reader, self._room_id
        try:
            log, snapshot, found = await reader.latest(room_id)
            start = max(snapshot.room.cursor - _PAGE, 0)
            self._publish(await reader.updates(room_id, start, _PAGE), start)
            await self._catch_up(length := found.length)
            async with aclosing(reader.logs.store.follow(log.key, length)) as batches:
                async for entries in batches:
                    await self._catch_up(length := length + len(entries))
        except asyncio.CancelledError:
            pass  # Left in the task, its traceback would hold this frame's entries in a cycle.
        except Exception as error:
            self.failure = error
        finally:
            self.changed.set()

    async def _catch_up(self, length: int) -> None:
        """Waits for the last event to be confirmed, and through outages."""
        while (cursor := self.cursor or 0) < length:
            try:
                updates = await self._reader.updates(self._room_id, cursor, _PAGE)
            except RollwrightError as error:
                if error.code is not Code.STORE_UNAVAILABLE:
                    raise
                updates = []
            if updates:
                self._publish(updates, cursor)
            else:
                await asyncio.sleep(_RETRY_SECONDS)

    def _publish(self, updates: list[RoomUpdate], after: int) -> None:
        recent, size = self.recent, self.charge.size + sum(update.size for update in updates)
        recent += updates
        while len(recent) > _PAGE or (size > _RECENT_BYTES and len(recent) > 1):
            size -= recent.popleft().size
        self.cursor = after + len(updates)
        self.charge.resize(size)
        changed, self.changed = self.changed, asyncio.Event()
        changed.set()

    def close(self) -> None:
        self.task.cancel()
        self.failure = None  # Its traceback refers to this channel.


class Feeds:
    def __init__(self, reader: RoomReader) -> None:
        self._reader = reader
        self._channels: dict[str, _Channel] = {}

    async def follow(self, room_id: str, after: int) -> AsyncGenerator[RoomUpdate]:
        channel = self._channels.get(room_id)
        if channel is None or channel.task.done():
            channel = self._channels[room_id] = _Channel(self._reader, room_id)
        channel.listeners += 1
        try:
            with holding(channel.charge):
                if channel.cursor is None:
                    await channel.changed.wait()
                if channel.cursor is not None and not 0 <= after <= channel.cursor:
                    # It may come from a replica that was quicker. If not, this raises.
                    await self._reader.events(room_id, after, 1)
                while (behind := (channel.cursor or 0) - after) > 0 or not channel.changed.is_set():
                    if behind <= 0:
                        await channel.changed.wait()
                    elif behind <= len(channel.recent):
                        yield channel.recent[-behind]
                        after += 1
                    else:
                        async with aclosing(self._older(room_id, after)) as page:
                            async for update in page:
                                yield update
                                after += 1
                if channel.failure:
                    raise channel.failure.with_traceback(None)
        finally:
            channel.listeners -= 1
            if not channel.listeners:
                channel.close()
                if self._channels.get(room_id) is channel:
                    del self._channels[room_id]

    async def _older(self, room_id: str, after: int) -> AsyncGenerator[RoomUpdate]:
        """A listener that is far behind reads a page of its own, and is charged for it."""
        page = await asyncio.create_task(
            self._reader.updates(room_id, after, _PAGE), context=Context()
        )
        if not page:
            raise RollwrightError(Code.CONFLICT, "The room has lost events. Start again from 0.")
        with holding(Charge(sum(update.size for update in page))):
            for update in page:
                yield update
