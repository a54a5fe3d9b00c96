"""Live room feeds. All of a process's listeners to one room share one reader of the store."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from sys import getsizeof

from rollwright.errors import Code, RollwrightError, invalid_input
from rollwright.memory import Charge, holding
from rollwright.play.logs import Logs
from rollwright.play.room_log import RoomUpdate, logged_events, updates_after
from rollwright.rooms.room import Room
from rollwright.rules.catalog import Catalog
from rollwright.store import Entry

_CHANNEL_BYTES = 12 * 1024
_SEAT_BYTES = 400
_UPDATE_BYTES = 800


def check_cursor(after: int, latest: int) -> None:
    if after < 0:
        raise invalid_input("A cursor is 0 or more.")
    if after > latest:
        message = f"The room has {latest} events, fewer than the cursor. Start again from 0."
        raise RollwrightError(Code.CONFLICT, message)


class _Channel:
    """One room's updates so far. A listener is only an index into them, and buffers nothing."""

    def __init__(self, catalog: Catalog, logs: Logs, room_id: str) -> None:
        self.updates: list[RoomUpdate] = []
        self.listeners = 0
        self.charge = Charge(_CHANNEL_BYTES)
        self.grown = asyncio.Event()
        self.failure: Exception | None = None
        self._catalog = catalog
        self._room: Room | None = None
        self.reader = asyncio.create_task(self._read(logs, room_id))

    async def _read(self, logs: Logs, room_id: str) -> None:
        try:
            self._publish(await logs.read(room_id))
            async with aclosing(logs.store.follow(logs.key(room_id), len(self.updates))) as batches:
                async for entries in batches:
                    self._publish(entries)
        except asyncio.CancelledError:
            pass  # Left in the task, its traceback would hold this frame's entries in a cycle.
        except Exception as error:
            self.failure = error
        finally:
            self.grown.set()

    def _publish(self, entries: list[Entry]) -> None:
        log = logged_events(entries)
        size = sum(_UPDATE_BYTES + len(entry.data) for entry in entries)
        if rules := log[0].event.rules:
            size += sum(_SEAT_BYTES + getsizeof(name) for name in rules.seats)
        self.charge.resize(self.charge.size + size)
        for update, room in updates_after(self._catalog, self._room, log):
            self.updates.append(update)
            self._room = room
        grown, self.grown = self.grown, asyncio.Event()
        grown.set()

    def close(self) -> None:
        self.reader.cancel()
        self.failure = None  # Its traceback refers to this channel.


class Feeds:
    def __init__(self, catalog: Catalog, logs: Logs) -> None:
        self._catalog = catalog
        self._logs = logs
        self._channels: dict[str, _Channel] = {}

    async def follow(self, room_id: str, after: int) -> AsyncGenerator[RoomUpdate, None]:
        channel = self._channels.get(room_id)
        if channel is None or channel.reader.done():
            channel = self._channels[room_id] = _Channel(self._catalog, self._logs, room_id)
        channel.listeners += 1
        try:
            with holding(channel.charge):
                if not channel.updates:
                    await channel.grown.wait()
                if channel.updates and not 0 <= after <= len(channel.updates):
                    # The listener may come from a replica that was quicker to see an event.
                    check_cursor(after, len(await self._logs.read(room_id)))
                while channel.updates[after : after + 1] or not channel.grown.is_set():
                    if after < len(channel.updates):
                        yield channel.updates[after]
                        after += 1
                    else:
                        await channel.grown.wait()
                if channel.failure:
                    raise channel.failure.with_traceback(None)
        finally:
            channel.listeners -= 1
            if not channel.listeners:
                channel.close()
                if self._channels.get(room_id) is channel:
                    del self._channels[room_id]
