"""The use cases that open, read and delete rooms."""

from collections.abc import AsyncGenerator, Sequence
from functools import partial
from typing import Annotated

from rollwright import limits
from rollwright.callers import holding
from rollwright.errors import invalid_input
from rollwright.memory import Charge
from rollwright.meter import run_metered, spend
from rollwright.play.feed import Feeds
from rollwright.play.keys import Attempt, RequestKey, hashed
from rollwright.play.room_log import (
    RoomEntry,
    Sealed,
    as_entry,
    decode_entry,
    encode,
    first_snapshot,
)
from rollwright.play.room_reader import RoomLog, RoomReader, RoomUpdate
from rollwright.rooms.commitments import new_secret
from rollwright.rooms.events import Event, RollEvent
from rollwright.rooms.opening import OpenRoomInput, opening_event
from rollwright.rooms.room import Room
from rollwright.rooms.transcripts import RoomEvent, Transcript, shown
from rollwright.shapes import Id, Int, Value
from rollwright.store import Entry

RoomId = Annotated[Id, "The room's id."]
HostKey = Annotated[str, "The key that came with the room."]
Cursor = Annotated[Int | None, "The last cursor seen; by default the feed starts at the opening."]

_EVENT_BYTES = 1_000
_DIE_BYTES = 8


class OpenedRoom(Value, frozen=True):
    """A new room. Its keys are shown only here."""

    room: Annotated[Room, "The room."]
    host_key: Annotated[str, "Lets its holder look after the seats, reveal and delete."]
    tickets: Annotated[Sequence[str], "One for each seat that was named, in order."]
    invite: Annotated[str, "Lets its holder join, while the door is open."]


class Rooms:
    def __init__(self, reader: RoomReader) -> None:
        self._reader = reader
        self._logs = reader.logs
        self._feeds = Feeds(reader)

    async def room(self, id: RoomId) -> Room:
        """A room as it stands."""
        log, snapshot, _ = await self._reader.latest(id)
        return await log.room(snapshot)

    async def hosted_room(
        self,
        room: RoomId,
        host_key: HostKey,
        invite: Annotated[str | None, "If given, it must be the room's current invite."] = None,
    ) -> Room:
        """A room as it stands, if this is its host's key."""
        log, snapshot, _ = await self._reader.latest(room)
        log.check_host(host_key)
        if invite is not None:
            snapshot.check_invite(invite)
        return await log.room(snapshot)

    async def room_events(self, room: RoomId, after: Cursor = None) -> Sequence[RoomUpdate]:
        """A room's feed, for polling: up to 100 updates after the cursor."""
        room_id = self._logs.clean_id(room)
        return await self._reader.updates(room_id, after or 0, limits.EVENTS_PER_POLL)

    def follow_room(self, room: RoomId, after: Cursor = None) -> AsyncGenerator[RoomUpdate]:
        """A room's feed, live: every event after the cursor, once and in order."""
        return self._feeds.follow(self._logs.clean_id(room), after or 0)

    async def room_transcript(
        self,
        room: RoomId,
        after: Annotated[Int | None, "For a page: the number of the last event seen."] = None,
        first: Annotated[Int | None, "For a page: how many events, up to 1,000."] = None,
    ) -> Transcript:
        """A room's chain of events, for `rollwright verify`. It is whole unless a page is asked."""
        if first is not None and not 1 <= first <= limits.EVENTS_PER_PAGE:
            raise invalid_input(f"A page has 1 to {limits.EVENTS_PER_PAGE:,} events.")
        room_id = self._logs.clean_id(room)
        rules = (await self._reader.log(room_id)).rules
        events: list[RoomEvent] = []
        with holding(charge := Charge(0)):
            while len(events) != first:
                count = limits.EVENTS_PER_POLL
                if first:
                    count = min(count, first - len(events))
                page = await self._reader.events(room_id, (after or 0) + len(events), count)
                events += await run_metered(partial(_all_shown, page))
                charge.resize(charge.size + sum(map(_size, page)))
                if len(page) < count:
                    break
        return Transcript(rules.format or 1, events)

    async def open_room(
        self, input: Annotated[OpenRoomInput, "The room's rules."], request_key: RequestKey = None
    ) -> OpenedRoom:
        """Fixes a room's rules and secret, and publishes the commitment to that secret."""
        attempt, catalog = Attempt("room", request_key, input), self._reader.catalog

        def start() -> tuple[Entry, RoomEntry]:
            secret = new_secret()
            event = opening_event(catalog[input.system], input, attempt.log_id, secret)
            host_key, tickets, invite = _room_keys(attempt, len(event.rules.seats))
            keys = hashed(host_key), list(map(hashed, tickets))
            sealed = Sealed(secret, *keys, attempt.fingerprint, attempt.salt, hashed(invite))
            logged = RoomEntry(self._logs.next_expiry(), event, sealed)
            return as_entry(event.rules, logged), logged

        log = RoomLog(catalog, self._logs, await self._logs.create(attempt, start, decode_entry))
        attempt.resume(log.sealed.fingerprint, log.sealed.salt)
        room = await log.room(first_snapshot(log.opening))
        return OpenedRoom(room, *_room_keys(attempt, len(room.seats)))

    async def delete_room(self, room: RoomId, host_key: HostKey) -> Id:
        """Deletes a room and its transcript for good, and gives its id. Safe to repeat."""

        async def check(room_id: str) -> None:
            (await self._reader.log(room_id)).check_host(host_key)

        return await self._logs.delete(room, host_key, check)


def _room_keys(attempt: Attempt, seats: int) -> tuple[str, list[str], str]:
    tickets = [attempt.key(f"ticket/{seat}") for seat in range(1, seats + 1)]
    return attempt.key("host"), tickets, attempt.key("invite")


def _all_shown(events: list[Event]) -> list[RoomEvent]:
    spend(3 * len(events))
    return list(map(shown, events))


def _size(event: Event) -> int:
    faces = event.faces if isinstance(event, RollEvent) else None
    return _EVENT_BYTES + len(encode(event)) + _DIE_BYTES * sum(map(len, faces or ()))
