"""A room as it is stored: an entry an event, the first with the room's sealed part."""

from collections import deque
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from rollwright.rooms.events import RoomEvent
from rollwright.rooms.room import Room, Seat, opened_room
from rollwright.rules.catalog import Catalog, system_or_stand_in
from rollwright.shapes import Value
from rollwright.store import OPERATION_BYTES, Entry


class RoomUpdate(Value, frozen=True, eq=False):
    """One item of a room's feed."""

    cursor: Annotated[int, "Send this as `after` to go on from here."]
    event: Annotated[RoomEvent, "What happened."]
    seat: Annotated[Seat | None, "The seat that it concerns, as the event left it."]


class Sealed(msgspec.Struct, frozen=True, array_like=True):
    """Never leaves the use cases."""

    secret: str
    host_key_hash: bytes
    ticket_hashes: list[bytes]
    fingerprint: bytes
    salt: bytes

    def __repr__(self) -> str:
        return "Sealed(...)"


class Logged(msgspec.Struct, frozen=True, array_like=True):
    format: Literal[1]
    expires: int
    event: RoomEvent
    sealed: Sealed | None = None

    def as_entry(self) -> Entry:
        operation = bytes.fromhex(self.event.hash)[:OPERATION_BYTES]
        return Entry(operation, msgspec.msgpack.encode(self))


_decode = msgspec.msgpack.Decoder(Logged).decode


def logged_events(entries: Iterable[Entry]) -> list[Logged]:
    return [_decode(entry.data) for entry in entries]


def sealed_part(log: list[Logged]) -> Sealed:
    sealed = log[0].sealed
    assert sealed is not None
    return sealed


def room_after(catalog: Catalog, room: Room | None, log: list[Logged]) -> Room:
    """`room` is None at the start of a log."""
    [(_, room)] = deque(_rooms(catalog, room, log), maxlen=1)
    return replace(room, expires_at=datetime.fromtimestamp(log[-1].expires, UTC))


def updates_after(
    catalog: Catalog, room: Room | None, log: list[Logged]
) -> Iterator[tuple[RoomUpdate, Room]]:
    for event, later in _rooms(catalog, room, log):
        seat = None if event.seat is None else later.seat(event.seat)
        yield RoomUpdate(event.number, event, seat), later


def _rooms(
    catalog: Catalog, room: Room | None, log: list[Logged]
) -> Iterator[tuple[RoomEvent, Room]]:
    for logged in log:
        event = logged.event
        if room is not None:
            room = room.after(event)
        else:
            assert event.rules is not None
            game = system_or_stand_in(catalog, event.rules.system)
            expires_at = datetime.fromtimestamp(logged.expires, UTC)
            room = opened_room(game, event.rules, event.hash, expires_at)
        yield event, room
