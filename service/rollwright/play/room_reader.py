"""Reads rooms, at a cost that does not grow with their age, and only as far as they are confirmed.

An event that a failover might drop must not be seen, since its roll's secret would be used again.
Writers append only to a log that is confirmed, so only the last event can be in doubt.
"""

import asyncio
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Annotated

from msgspec.structs import replace

from rollwright import limits
from rollwright.caches import ByteCache
from rollwright.errors import Code, RollwrightError, invalid_input
from rollwright.meter import run_metered, spend
from rollwright.play.keys import forbidden, matches
from rollwright.play.logs import Logs
from rollwright.play.room_log import (
    RoomEntry,
    Snapshot,
    decode,
    decode_entry,
    encode,
    first_snapshot,
    replayed,
)
from rollwright.rooms.commitments import roll_commitment
from rollwright.rooms.events import Event, RollEvent, RoomOpened, SeatEvent
from rollwright.rooms.room import Room, Seat, seat_of
from rollwright.rooms.state import first_seat
from rollwright.rooms.transcripts import RoomEvent, shown
from rollwright.rules.catalog import Catalog, system_or_stand_in
from rollwright.shapes import Value
from rollwright.store import OPERATION_BYTES, Entry, IndexValues

_UPDATE_BYTES = 1_200
_DECODED_PER_BYTE = 8
"""The memory of a decoded entry, for each byte that it takes in the store."""
SNAPSHOTS = (b"even", b"odd")
"""Their names in the index. Writes alternate, so the one before the last event is there too."""


class RoomUpdate(Value, frozen=True, eq=False, weakref=True):
    """One item of a room's feed."""

    cursor: Annotated[int, "Send this as `after` to go on from here."]
    event: Annotated[RoomEvent, "What happened."]
    seat: Annotated[Seat | None, "The seat that it concerns, as the event left it."]
    size: int
    """About how many bytes go with it, once the earlier updates of its page have gone."""


class RoomLog:
    """One request's view of a room's entries."""

    def __init__(self, catalog: Catalog, logs: Logs, opening: RoomEntry) -> None:
        assert isinstance(opening.event, RoomOpened) and opening.sealed
        self.logs = logs
        self.opening = opening
        self.opened, self.sealed = opening.event, opening.sealed
        self.rules = opening.event.rules
        self.game = system_or_stand_in(catalog, self.rules.system)
        self.key = logs.key(self.rules.room)
        self.entries = {0: opening}
        """Those that have been read, by position."""

    def check_host(self, host_key: str) -> None:
        if not matches(host_key, self.sealed.host_key_hash):
            raise forbidden("the room's hostKey")

    async def fetch(self, positions: Iterable[int]) -> None:
        if wanted := sorted(set(positions) - self.entries.keys()):
            pages = await asyncio.gather(*(self.logs.store.read(self.key, at, 1) for at in wanted))
            if not all(pages):
                raise _incomplete()
            self.entries.update(zip(wanted, [decode_entry(page[0]) for page in pages], strict=True))

    async def replay(self, length: int | None = None) -> list[Snapshot]:
        """For format 1: the snapshot after each event."""
        entries = await self.logs.store.read(self.key, 0, length)
        found = await run_metered(partial(replayed, self.opening, entries[1:]))
        self.entries = {at: logged for at, (logged, _) in enumerate(found)}
        return [snapshot for _, snapshot in found]

    def seat(self, number: int, seat_at: int, rolls: int | None) -> Seat:
        """`seat_at` must have been fetched."""
        state = self.entries[seat_at].seat or first_seat(self.opened, number)
        if rolls is not None and rolls != state.rolls:
            commitment = roll_commitment(self.sealed.secret, number, rolls)
            state = replace(state, rolls=rolls, commitment=commitment)
        return seat_of(self.rules, self.game, state)

    async def seats(self, snapshot: Snapshot, numbers: Sequence[int]) -> list[Seat]:
        records = {number: snapshot.seats[number - 1] for number in numbers}
        await self.fetch(record.seat_at for record in records.values())
        return [
            self.seat(number, record.seat_at, record.rolls) for number, record in records.items()
        ]

    async def room(self, snapshot: Snapshot) -> Room:
        rules, state = self.rules, snapshot.room
        return Room(
            rules.room,
            rules.format or 1,
            rules.commitment,
            rules,
            await self.seats(snapshot, range(1, state.seats + 1)),
            state.head,
            state.cursor,
            datetime.fromtimestamp(snapshot.expires, UTC),
            state.is_door_open,
            state.is_closed,
            state.secret,
        )


def _incomplete() -> RollwrightError:
    message = "The store has only part of this room just now. Try again."
    return RollwrightError(Code.STORE_UNAVAILABLE, message, mayHaveBeenStored=False)


def _decoded(entries: list[Entry]) -> list[RoomEntry]:
    spend(sum(5 + len(entry.data) / 64 for entry in entries))
    return list(map(decode_entry, entries))


class RoomReader:
    def __init__(self, catalog: Catalog, logs: Logs) -> None:
        self.catalog = catalog
        self.logs = logs
        self._confirmed: ByteCache[str, bool] = ByteCache(1024 * 1024)

    async def log(self, room_id: str) -> RoomLog:
        [first] = await self.logs.read(room_id, 1)
        return RoomLog(self.catalog, self.logs, decode_entry(first))

    async def confirm(self, log: RoomLog, cursor: int, head: str) -> None:
        """Raises unless the replicas hold this event."""
        if cursor > 1 and head not in self._confirmed:  # The opening holds no roll.
            operation = bytes.fromhex(head)[:OPERATION_BYTES]
            await self.logs.store.confirm(log.key, cursor - 1, operation)
            self._confirmed.keep(head, True, 200)

    async def _is_confirmed(self, log: RoomLog, cursor: int, head: str) -> bool:
        try:
            await self.confirm(log, cursor, head)
        except RollwrightError:
            return False
        return True

    async def latest(
        self, room_id: str, names: Sequence[bytes] = (), *, for_writing: bool = False
    ) -> tuple[RoomLog, Snapshot, IndexValues]:
        """The room as far as it is confirmed, and these values of its index.

        A writer cannot go on from an earlier event, so for one that is an error.
        """
        room_id = self.logs.clean_id(room_id)
        looking_up = self.logs.store.look_up(self.logs.key(room_id), [*SNAPSHOTS, *names])
        log, found = await asyncio.gather(self.log(room_id), looking_up)
        if not found.length:
            raise self.logs.not_found()
        replay = [] if log.rules.format else await log.replay(found.length)

        def snapshot_at(cursor: int) -> Snapshot:
            if data := found.values[cursor % 2]:
                return decode(data, Snapshot)
            if cursor <= max(len(replay), 1):
                return replay[cursor - 1] if replay else first_snapshot(log.opening)
            raise _incomplete()

        snapshot = snapshot_at(found.length)
        if for_writing:
            await self.confirm(log, found.length, snapshot.room.head)
        elif not await self._is_confirmed(log, found.length, snapshot.room.head):
            snapshot = snapshot_at(found.length - 1)
        return log, snapshot, found._replace(values=found.values[len(SNAPSHOTS) :])

    async def _page(
        self, room_id: str, after: int, count: int
    ) -> tuple[RoomLog | None, list[RoomEntry]]:
        if after < 0:
            raise invalid_input("A cursor is 0 or more.")
        # One entry back shows that the cursor is sound, and one ahead that the rest is confirmed.
        back = min(after, 1)
        entries = await self.logs.store.read(self.logs.key(room_id), after - back, back + count + 1)
        if back and len(entries) == 1:
            return None, []
        log = await self.log(room_id)
        if not entries:
            latest = (await self.logs.store.look_up(log.key, ())).length
            message = f"The room has {latest} events, fewer than the cursor. Start again from 0."
            raise RollwrightError(Code.CONFLICT, message)
        page = await run_metered(partial(_decoded, entries[back:]))
        last = page[-1].event
        if len(page) > count or not await self._is_confirmed(log, last.number, last.hash):
            page.pop()
        return log, page

    async def events(self, room_id: str, after: int, count: int) -> list[Event]:
        return [logged.event for logged in (await self._page(room_id, after, count))[1]]

    async def updates(self, room_id: str, after: int, count: int) -> list[RoomUpdate]:
        log, page = await self._page(room_id, after, count)
        if not log or not page:
            return []
        if log.rules.format:
            log.entries.update(enumerate(page, after))
            await log.fetch(logged.seat_at for logged in page)
        else:
            await log.replay(after + len(page))
            page = [log.entries[at] for at in range(after, after + len(page))]
        seats, changes = [], 0
        for logged in page:
            seats.append(seat := _seat_after(log, logged))
            changes += len(seat.state.changes) if seat else 0
            if changes > limits.CHANGES_PER_POLL:
                break  # Each update's character replays them, and the page must fit a budget.
        page = page[: len(seats)]
        return [
            RoomUpdate(logged.event.number, shown(logged.event), seat, size)
            for logged, seat, size in zip(page, seats, _sizes(log, page), strict=True)
        ]


def _seat_after(log: RoomLog, logged: RoomEntry) -> Seat | None:
    event = logged.event
    if not isinstance(event, SeatEvent):
        return None
    rolls = event.roll + 1 if isinstance(event, RollEvent) and event.roll is not None else None
    return log.seat(event.seat, logged.seat_at, rolls)


def _sizes(log: RoomLog, page: list[RoomEntry]) -> list[int]:
    """Updates share their rules and seats, and go oldest first. So the last to hold one pays."""
    last_holder = {
        position: at
        for at, logged in enumerate(page)
        for position in (0, logged.seat_at, logged.event.number - 1)
    }
    sizes = [_UPDATE_BYTES] * len(page)
    for position, at in last_holder.items():
        sizes[at] += _DECODED_PER_BYTE * len(encode(log.entries[position]))
    return sizes
