"""The use cases by which players get seats, and the host looks after them."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from msgspec.structs import replace

from rollwright import limits
from rollwright.errors import limit_exceeded
from rollwright.play.keys import Attempt, RequestKey, hashed
from rollwright.play.room_writer import RoomWriter, Transaction
from rollwright.play.rooms import HostKey, RoomId
from rollwright.rooms import events, moves
from rollwright.rooms.commitments import roll_commitment
from rollwright.rooms.opening import clean_name
from rollwright.rooms.room import Room, Seat
from rollwright.shapes import Int, Value

SeatNumber = Annotated[Int, "The seat's number."]
SeatName = Annotated[str, "A name that no other seat has had."]


class JoinedSeat(Value, frozen=True):
    """A seat with a new ticket."""

    seat: Annotated[Seat, "The seat."]
    ticket: Annotated[str, "Lets its holder play the seat. It is shown only here."]


class Hosting:
    def __init__(self, writer: RoomWriter) -> None:
        self._move = writer.move

    async def join_room(
        self,
        room: RoomId,
        invite: Annotated[str, "The room's invite, from the host."],
        name: SeatName,
        request_key: RequestKey = None,
    ) -> JoinedSeat:
        """Takes a new seat, with a ticket that the host never sees."""

        async def decide(transaction: Transaction) -> JoinedSeat:
            if call := transaction.earlier_call():
                return await _with_ticket(transaction, call.seat)
            moves.check_format(transaction.log.rules)
            transaction.snapshot.check_invite(invite)
            return await _new_seat(transaction, events.Joined, name)

        return await self._move(room, Attempt("move", request_key, "join", invite, name), decide)

    async def add_seat(
        self, room: RoomId, host_key: HostKey, name: SeatName, request_key: RequestKey = None
    ) -> JoinedSeat:
        """Adds a seat, for the host or for a player, whether or not the door is open."""

        async def decide(transaction: Transaction) -> JoinedSeat:
            if call := transaction.earlier_call():
                return await _with_ticket(transaction, call.seat)
            return await _new_seat(transaction, events.SeatAdded, name)

        return await self._as_host(room, host_key, decide, request_key, "add", name)

    async def rename_seat(
        self,
        room: RoomId,
        host_key: HostKey,
        seat: SeatNumber,
        name: SeatName,
        request_key: RequestKey = None,
    ) -> Seat:
        """Gives a seat another name. Its former names stay on show, and stay its own."""

        def renaming(now: Seat) -> events.SeatRenamed:
            cleaned = clean_name(name)
            if cleaned != now.name and len(now.former_names) + 1 >= limits.SEAT_NAMES:
                raise limit_exceeded(f"A seat has at most {limits.SEAT_NAMES} names in its time.")
            return events.SeatRenamed(seat, cleaned)

        return await self._on_seat(room, host_key, seat, renaming, request_key, "rename", name)

    async def retire_seat(
        self, room: RoomId, host_key: HostKey, seat: SeatNumber, request_key: RequestKey = None
    ) -> Seat:
        """Ends a seat's play for good. Its name and its rolls stay in the room."""
        event = events.SeatRetired(seat)
        return await self._on_seat(room, host_key, seat, lambda _: event, request_key, "retire")

    async def allow_reroll(
        self, room: RoomId, host_key: HostKey, seat: SeatNumber, request_key: RequestKey = None
    ) -> Seat:
        """Grants a seat its one re-roll: a house rule, if the game has none. Safe to repeat."""
        event = events.RerollAllowed(seat)
        return await self._on_seat(room, host_key, seat, lambda _: event, request_key, "reroll")

    async def allow_changes(
        self, room: RoomId, host_key: HostKey, seat: SeatNumber, request_key: RequestKey = None
    ) -> Seat:
        """Lets a seat hand in other scores or choices once, though checks or rolls fixed them."""
        event = events.ChangesAllowed(seat)
        return await self._on_seat(room, host_key, seat, lambda _: event, request_key, "changes")

    async def replace_ticket(
        self, room: RoomId, host_key: HostKey, seat: SeatNumber, request_key: RequestKey = None
    ) -> JoinedSeat:
        """Gives a seat a new ticket in place of a lost one. The whole room sees that."""

        async def decide(transaction: Transaction) -> JoinedSeat:
            if transaction.earlier_call():
                return await _with_ticket(transaction, seat)
            before = await transaction.seat(seat)
            later = await transaction.apply_to_seat(events.TicketReplaced(seat), before)
            return JoinedSeat(later, transaction.issue_ticket(seat))

        return await self._as_host(room, host_key, decide, request_key, "ticket", seat)

    async def set_door(
        self,
        room: RoomId,
        host_key: HostKey,
        is_open: Annotated[bool, "Whether the invite lets its holder join."],
        request_key: RequestKey = None,
    ) -> Room:
        """Opens or closes the door."""

        async def decide(transaction: Transaction) -> Room:
            if not transaction.earlier_call():
                await transaction.apply(events.DoorOpened() if is_open else events.DoorClosed())
            return await transaction.room()

        return await self._as_host(room, host_key, decide, request_key, "door", is_open)

    async def replace_invite(
        self, room: RoomId, host_key: HostKey, request_key: RequestKey = None
    ) -> str:
        """Gives a new invite. The old one stops working, and all seats stay."""

        async def decide(transaction: Transaction) -> str:
            if not transaction.earlier_call():
                await transaction.apply(events.InviteReplaced())
                invite_hash = hashed(transaction.attempt.key("invite"))
                transaction.snapshot = replace(transaction.snapshot, invite_hash=invite_hash)
            return transaction.attempt.key("invite")

        return await self._as_host(room, host_key, decide, request_key, "invite")

    async def reveal_room(self, room: RoomId, host_key: HostKey) -> Room:
        """Ends all rolling, and only then publishes the room's secret. Safe to repeat."""

        async def reveal(transaction: Transaction) -> Room:
            await transaction.apply(events.Revealed(transaction.log.sealed.secret))
            return await transaction.room()

        await self._as_host(
            room, host_key, lambda transaction: transaction.apply(events.RoomClosed())
        )
        return await self._as_host(room, host_key, reveal)

    async def _as_host[Result](
        self,
        room: str,
        host_key: str,
        decide: Callable[[Transaction], Awaitable[Result]],
        request_key: str | None = None,
        *request: object,
    ) -> Result:
        def checked(transaction: Transaction) -> Awaitable[Result]:
            transaction.log.check_host(host_key)
            return decide(transaction)

        return await self._move(room, Attempt("move", request_key, *request), checked)

    async def _on_seat(
        self,
        room: str,
        host_key: str,
        number: int,
        move: Callable[[Seat], events.SeatMove],
        request_key: str | None,
        *request: object,
    ) -> Seat:
        async def decide(transaction: Transaction) -> Seat:
            seat = await transaction.seat(number)
            if transaction.earlier_call():
                return seat
            return await transaction.apply_to_seat(move(seat), seat)

        return await self._as_host(room, host_key, decide, request_key, number, *request)


async def _with_ticket(transaction: Transaction, number: int) -> JoinedSeat:
    return JoinedSeat(await transaction.seat(number), transaction.attempt.key("ticket"))


async def _new_seat(
    transaction: Transaction, arrival: type[events.Arrival], name: str
) -> JoinedSeat:
    room = transaction.snapshot.room
    if room.seats - room.retired_seats >= limits.SEATS:
        raise limit_exceeded(f"A room has at most {limits.SEATS} seats. The host can retire one.")
    number = room.seats + 1
    commitment = roll_commitment(transaction.log.sealed.secret, number, 0)
    seat = await transaction.apply_to_seat(arrival(number, clean_name(name), commitment), None)
    return JoinedSeat(seat, transaction.issue_ticket(number))
