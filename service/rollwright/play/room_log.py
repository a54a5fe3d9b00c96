"""A room as it is stored: an entry for each event, and a snapshot in the log's index.

An entry of format 1 is a MessagePack array, and one of format 2 a map, which can grow.
"""

from collections.abc import Iterable
from typing import Literal

import msgspec
from msgspec.structs import replace

from rollwright.characters.origin import Stored
from rollwright.errors import newer_version
from rollwright.meter import spend
from rollwright.play.keys import forbidden, matches
from rollwright.rooms.events import Event, Move, RoomOpened, RoomRules, SeatEvent
from rollwright.rooms.state import RoomState, SeatState, after, first_room, first_seat
from rollwright.store import OPERATION_BYTES, Entry

encode = msgspec.msgpack.Encoder().encode


class Sealed(msgspec.Struct, frozen=True, array_like=True):
    """The room's secret and the hashes of its keys. No answer includes them."""

    secret: str
    host_key_hash: bytes
    ticket_hashes: list[bytes]
    fingerprint: bytes
    salt: bytes
    invite_hash: bytes = b""

    def __repr__(self) -> str:
        return "Sealed(...)"


class RoomEntry(Stored, frozen=True):
    """An event with its seat afterwards, so that no reader has to go through earlier events."""

    expires: int
    event: Event
    sealed: Sealed | None = None
    seat: SeatState | None = None
    seat_at: int = 0
    """The position of the entry that holds the seat, since most rolls only add to its count."""

    @property
    def operation(self) -> bytes:
        return bytes.fromhex(self.event.hash)[:OPERATION_BYTES]


class SeatRecord(msgspec.Struct, frozen=True, array_like=True):
    """What the snapshot keeps of a seat."""

    ticket_hash: bytes
    seat_at: int = 0
    rolls: int = 0
    used: int = 0
    """The bytes that count against its allowance."""


class Snapshot(Stored, frozen=True):
    """The room after its last event, so that a move need not read the earlier ones."""

    expires: int
    room: RoomState
    seats: tuple[SeatRecord, ...] = msgspec.field(name="places")
    invite_hash: bytes
    host_used: int = 0

    def check_invite(self, invite: str) -> None:
        if not matches(invite, self.invite_hash):
            raise forbidden("the room's invite")

    def with_seat(self, number: int, **changes: int | bytes) -> Snapshot:
        records = [*self.seats, SeatRecord(b"")][: max(number, len(self.seats))]
        records[number - 1] = replace(records[number - 1], **changes)
        return replace(self, seats=tuple(records))


class CallRecord(Stored, frozen=True):
    """Kept in the index under a request key or a commitment, so that a retry finds its call."""

    fingerprint: bytes
    cursor: int
    seat: int = 0
    salt: bytes = b""


_RoomEntry1 = tuple[Literal[1], int, Event, Sealed | None]
_decode_entry = msgspec.msgpack.Decoder(RoomEntry | _RoomEntry1).decode


def decode[Shape](data: bytes, shape: type[Shape]) -> Shape:
    spend(1 + len(data) / 64)
    try:
        return msgspec.msgpack.decode(data, type=shape)
    except msgspec.ValidationError:
        raise newer_version("room") from None


def decode_entry(entry: Entry) -> RoomEntry:
    try:
        found = _decode_entry(entry.data)
    except msgspec.ValidationError:
        raise newer_version("room") from None
    return found if isinstance(found, RoomEntry) else RoomEntry(*found[1:])


def as_entry(rules: RoomRules, logged: RoomEntry) -> Entry:
    """A room keeps its format, so that the version which opened it can still serve it."""
    first_format = 1, logged.expires, logged.event, None
    return Entry(logged.operation, encode(logged if rules.format else first_format))


def first_snapshot(opening: RoomEntry) -> Snapshot:
    assert isinstance(opening.event, RoomOpened) and opening.sealed
    records = tuple(map(SeatRecord, opening.sealed.ticket_hashes))
    return Snapshot(opening.expires, first_room(opening.event), records, opening.sealed.invite_hash)


def recorded(
    rules: RoomRules, snapshot: Snapshot, seat: SeatState | None, event: Move, expires: int
) -> tuple[RoomEntry, Snapshot, SeatState | None]:
    """The entry for a chained event, and the snapshot and the seat after it."""
    room, later = after(rules, snapshot.room, seat, event)
    snapshot = replace(snapshot, room=room, expires=expires)
    if later is None:
        return RoomEntry(expires, event), snapshot, None
    if seat and replace(seat, rolls=later.rolls, commitment=later.commitment) == later:
        logged = RoomEntry(expires, event, seat_at=snapshot.seats[later.number - 1].seat_at)
    else:
        logged = RoomEntry(expires, event, seat=later, seat_at=event.number - 1)
    return (
        logged,
        snapshot.with_seat(later.number, seat_at=logged.seat_at, rolls=later.rolls),
        later,
    )


def replayed(opening: RoomEntry, entries: Iterable[Entry]) -> list[tuple[RoomEntry, Snapshot]]:
    """Format 1 stores neither seats nor a snapshot, but its logs are short."""
    first, snapshot = opening.event, first_snapshot(opening)
    assert isinstance(first, RoomOpened)
    seats = {at + 1: first_seat(first, at + 1) for at in range(len(snapshot.seats))}
    found = [(opening, snapshot)]
    for logged in map(decode_entry, entries):
        spend(30)
        event = logged.event
        assert not isinstance(event, RoomOpened)
        seat = seats[event.seat] if isinstance(event, SeatEvent) else None
        logged, snapshot, seat = recorded(first.rules, snapshot, seat, event, logged.expires)
        seats |= {seat.number: seat} if seat else {}
        found.append((logged, snapshot))
    return found
