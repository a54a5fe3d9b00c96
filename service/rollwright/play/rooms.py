"""The use cases of rooms."""

from collections.abc import AsyncGenerator, Callable, Sequence
from functools import partial
from typing import Annotated

from rollwright import limits
from rollwright.play.feed import Feeds, check_cursor
from rollwright.play.keys import Attempt, RequestKey, forbidden, hashed, matches, position_among
from rollwright.play.logs import Decision, Logs, Result
from rollwright.play.room_log import (
    Logged,
    RoomUpdate,
    Sealed,
    logged_events,
    room_after,
    sealed_part,
    updates_after,
)
from rollwright.play.stateless import Receipt
from rollwright.rooms import moves
from rollwright.rooms.commitments import new_secret, seat_seed
from rollwright.rooms.events import TRANSCRIPT_FORMAT, RoomEvent, Transcript
from rollwright.rooms.opening import OpenRoomInput, opening_event
from rollwright.rooms.room import Room, Seat
from rollwright.rules.catalog import Catalog
from rollwright.shapes import Id, Int, Value
from rollwright.store import Entry
from rollwright.text import clean_text

RoomId = Annotated[Id, "The room's id."]
Ticket = Annotated[str, "The seat's ticket, from the host."]
HostKey = Annotated[str, "The key that came with the room."]
Cursor = Annotated[Int | None, "The last cursor seen; by default the feed starts at the opening."]


class OpenedRoom(Value, frozen=True):
    """A new room. Its keys are shown only here."""

    room: Annotated[Room, "The room."]
    host_key: Annotated[str, "Lets its holder grant re-rolls, reveal and delete."]
    tickets: Annotated[Sequence[str], "One for each player, in the seats' order."]


class Rooms:
    def __init__(self, catalog: Catalog, logs: Logs) -> None:
        self._catalog = catalog
        self._logs = logs
        self._feeds = Feeds(catalog, logs)

    async def room(self, id: RoomId) -> Room:
        """A room as it stands."""
        return await self._view(id, partial(room_after, self._catalog, None))

    async def room_events(self, room: RoomId, after: Cursor = None) -> Sequence[RoomUpdate]:
        """A room's feed, for polling: up to 100 updates after the cursor."""
        logs, after = self._logs, after or 0
        if after > 0 and len(await logs.store.read(logs.key(logs.clean_id(room)), after - 1)) == 1:
            return []  # Most polls find nothing new, and need not read the whole log.

        def later_updates(log: list[Logged]) -> list[RoomUpdate]:
            check_cursor(after, len(log))
            log = log[: after + limits.EVENTS_PER_POLL]
            updates = updates_after(self._catalog, None, log)
            return [update for update, _ in updates][after:]

        return await self._view(room, later_updates)

    def follow_room(self, room: RoomId, after: Cursor = None) -> AsyncGenerator[RoomUpdate, None]:
        """A room's feed, live: every event after the cursor, once and in order."""
        return self._feeds.follow(self._logs.clean_id(room), after or 0)

    async def room_transcript(self, room: RoomId) -> Transcript:
        """A room's chain of events, for `rollwright verify`."""
        events = await self._view(room, lambda log: [each.event for each in log])
        return Transcript(TRANSCRIPT_FORMAT, events)

    async def open_room(
        self, input: Annotated[OpenRoomInput, "The room's rules."], request_key: RequestKey = None
    ) -> OpenedRoom:
        """Fixes a room's rules and secret, and publishes the commitment to that secret."""
        attempt = Attempt("room", request_key, input)

        def start() -> tuple[Entry, OpenedRoom]:
            secret = new_secret()
            event = opening_event(self._catalog[input.system], input, attempt.log_id, secret)
            host_key, tickets = _room_keys(attempt, len(input.seats))
            hashes = [hashed(ticket) for ticket in tickets]
            sealed = Sealed(secret, hashed(host_key), hashes, attempt.fingerprint, attempt.salt)
            logged = Logged(1, self._logs.next_expiry(), event, sealed)
            room = room_after(self._catalog, None, [logged])
            return logged.as_entry(), OpenedRoom(room, host_key, tickets)

        return await self._logs.create(attempt, start, partial(self._opened_before, attempt))

    async def roll_seat(
        self,
        room: RoomId,
        ticket: Ticket,
        entropy: Annotated[str | None, "The player's own random text, mixed into the seed."] = None,
        method: Annotated[Id | None, "By default the room's first roll method."] = None,
    ) -> Seat:
        """Rolls a seat's character, once. Calling again returns the seat and rolls nothing."""

        def move(now: Room, seat: Seat, secret: str) -> RoomEvent | None:
            if seat.rolled:
                return None
            mixed = clean_text(entropy or "", "entropy", limits.SEED_LENGTH)
            return moves.roll(now, seat, method, mixed, seat_seed(secret, seat.number, 0, mixed))

        return await self._as_player(room, ticket, move)

    async def allow_reroll(
        self, room: RoomId, host_key: HostKey, seat: Annotated[Int, "The seat's number."]
    ) -> Seat:
        """Grants a seat the game's general re-roll. Safe to repeat."""
        later = await self._as_host(
            room, host_key, lambda now, _: moves.allow_reroll(now, now.seat(seat))
        )
        return later.seat(seat)

    async def reroll_seat(self, room: RoomId, ticket: Ticket) -> Seat:
        """Takes a granted re-roll. Safe to repeat; both sets stay visible."""

        def move(now: Room, seat: Seat, secret: str) -> RoomEvent | None:
            return moves.reroll(now, seat, seat_seed(secret, seat.number, 1, seat.entropy or ""))

        return await self._as_player(room, ticket, move)

    async def submit_seat(self, room: RoomId, ticket: Ticket, receipt: Receipt) -> Seat:
        """Hands in a character made from the seat's roll, or by a build that the room allows."""
        return await self._as_player(
            room, ticket, lambda now, seat, _: moves.submit(now, seat, receipt)
        )

    async def reveal_room(self, room: RoomId, host_key: HostKey) -> Room:
        """Ends all rolling, and only then publishes the secret. Safe to repeat."""
        await self._as_host(room, host_key, lambda now, _: moves.close(now))
        return await self._as_host(room, host_key, moves.reveal)

    async def delete_room(self, room: RoomId, host_key: HostKey) -> Id:
        """Deletes a room and its transcript for good, and gives its id. Safe to repeat."""

        def check(entries: list[Entry]) -> None:
            _check_host(host_key, sealed_part(logged_events(entries[:1])))

        return await self._logs.delete(room, host_key, check)

    async def _view(self, room: str, make: Callable[[list[Logged]], Result]) -> Result:
        room_id = self._logs.clean_id(room)
        return await self._logs.view(room_id, lambda entries: make(logged_events(entries)))

    def _opened_before(self, attempt: Attempt, first: Entry) -> OpenedRoom:
        log = logged_events([first])
        sealed = sealed_part(log)
        attempt.resume(sealed.fingerprint, sealed.salt)
        room = room_after(self._catalog, None, log)
        return OpenedRoom(room, *_room_keys(attempt, len(room.seats)))

    async def _as_player(
        self, room: str, ticket: str, move: Callable[[Room, Seat, str], RoomEvent | None]
    ) -> Seat:
        number = 0

        def seated(now: Room, sealed: Sealed) -> RoomEvent | None:
            nonlocal number
            position = position_among(ticket, sealed.ticket_hashes)
            if position is None:
                raise forbidden("a ticket to this room")
            number = position + 1
            return move(now, now.seat(number), sealed.secret)

        return (await self._move(room, seated)).seat(number)

    async def _as_host(
        self, room: str, host_key: str, move: Callable[[Room, str], RoomEvent | None]
    ) -> Room:
        def hosted(now: Room, sealed: Sealed) -> RoomEvent | None:
            _check_host(host_key, sealed)
            return move(now, sealed.secret)

        return await self._move(room, hosted)

    async def _move(self, room: str, move: Callable[[Room, Sealed], RoomEvent | None]) -> Room:
        logs = self._logs
        room_id = logs.clean_id(room)

        def decide(entries: list[Entry]) -> Decision[Room]:
            log = logged_events(entries)
            now = room_after(self._catalog, None, log)
            event = move(now, sealed_part(log))
            if event is None:
                return None, now
            logged = Logged(1, logs.next_expiry(), event)
            return logged.as_entry(), room_after(self._catalog, now, [logged])

        later = await logs.change(room_id, decide)
        # Also on a repeat: the first call may have failed at just this point.
        await logs.store.confirm(logs.key(room_id))
        return later


def _check_host(host_key: str, sealed: Sealed) -> None:
    if not matches(host_key, sealed.host_key_hash):
        raise forbidden("the room's hostKey")


def _room_keys(attempt: Attempt, seats: int) -> tuple[str, list[str]]:
    return attempt.key("host"), [attempt.key(f"ticket/{seat}") for seat in range(1, seats + 1)]
