"""Makes one move in a room: checks it, rolls its dice, and stores it within its allowance."""

from collections.abc import Awaitable, Callable
from functools import partial

from msgspec.structs import replace

from rollwright import limits
from rollwright.errors import limit_exceeded
from rollwright.meter import prepaid, run_metered
from rollwright.play.keys import Attempt, forbidden, hashed, position_among
from rollwright.play.logs import Write
from rollwright.play.room_log import CallRecord, Snapshot, as_entry, decode, encode, recorded
from rollwright.play.room_reader import SNAPSHOTS, RoomLog, RoomReader
from rollwright.rooms import events, moves
from rollwright.rooms.commitments import roll_commitment, roll_secret
from rollwright.rooms.drafts import Draft
from rollwright.rooms.events import Move, RollEvent, SeatEvent
from rollwright.rooms.rolling import expected_dice, expected_sets, rolled, rolled_in_format_1
from rollwright.rooms.room import Room, Seat, seat_of
from rollwright.rooms.state import SeatState
from rollwright.store import Entry, IndexChange, IndexValues

HOST = 0
_WRITE_BYTES = 100
_ROLL_BYTES = 600
"""What a roll's proof and its place in the index add to its event."""
_DIE_BYTES = 5
_DIE_COST = 2


def draft_name(seat: int) -> bytes:
    return b"draft/%d" % seat


async def read_draft(log: RoomLog, seat: int) -> Draft | None:
    [data] = (await log.logs.store.look_up(log.key, [draft_name(seat)])).values
    return decode(data, Draft) if data else None


class Transaction:
    """One try at a move. Its results must not be shown until its `write` has been stored."""

    def __init__(
        self, log: RoomLog, snapshot: Snapshot, found: IndexValues, attempt: Attempt
    ) -> None:
        self.log = log
        self.snapshot = snapshot
        self.attempt = attempt
        self.event: Move | None = None
        self.payer = HOST
        """The seat whose allowance the write counts against."""
        self._found = found
        self._earlier = next((decode(data, CallRecord) for data in found.values if data), None)
        self._expires = log.logs.next_expiry()
        self._entry: Entry | None = None
        self._values: dict[bytes, bytes] = {}
        self._size = _WRITE_BYTES
        self._draft_size = 0
        self._is_repeat = False

    async def seat_of_ticket(self, ticket: str) -> Seat:
        self.payer = seat_number(self.snapshot, ticket)
        return await self.seat(self.payer)

    async def seat(self, number: int) -> Seat:
        moves.check_number(self.snapshot.room, number)
        return (await self.log.seats(self.snapshot, [number]))[0]

    async def room(self) -> Room:
        return await self.log.room(self.snapshot)

    def earlier_call(self) -> CallRecord | None:
        """What an earlier try of this very call did. This try then stores nothing."""
        if call := self._earlier:
            self.attempt.resume(call.fingerprint, call.salt)
            self._is_repeat = True
        return call

    def is_retry(self, seat: int) -> bool:
        """Whether this seat has made this same call before."""
        call = self._earlier
        return bool(call and (call.seat, call.fingerprint) == (seat, self.attempt.fingerprint))

    @property
    def expires(self) -> int:
        return self.snapshot.expires if self._is_repeat else self._expires

    async def draft(self, seat: Seat) -> Draft | None:
        draft = await read_draft(self.log, seat.number)
        self._draft_size = len(encode(draft))
        return draft

    def save_draft(self, seat: Seat, draft: Draft) -> None:
        data = self._values[draft_name(seat.number)] = encode(draft)
        self._size += max(len(data) - self._draft_size, 0)

    def issue_ticket(self, seat: int) -> str:
        ticket = self.attempt.key("ticket")
        self.snapshot = self.snapshot.with_seat(seat, ticket_hash=hashed(ticket))
        return ticket

    async def apply(self, event: Move, seat: Seat | None = None) -> Seat | None:
        """Gives the event's seat afterwards. A move that would change nothing is left out."""
        work = partial(self._next_entry, event, seat.state if seat else None)
        try:
            self.event, self._entry, self.snapshot, later, size = await run_metered(work)
        except moves.RepeatError:
            return seat
        self._size += size
        return seat_of(self.log.rules, self.log.game, later) if later else None

    async def apply_to_seat(self, event: Move, seat: Seat | None) -> Seat:
        later = await self.apply(event, seat)
        assert later
        return later

    def _next_entry(
        self, event: Move, seat: SeatState | None
    ) -> tuple[Move, Entry, Snapshot, SeatState | None, int]:
        log, room = self.log, self.snapshot.room
        moves.check(log.rules, log.game, room, seat, event)
        cost, size = 0.0, None
        if isinstance(event, RollEvent):
            # Price and size are fixed before the dice, or a refusal would tell of them.
            dice = expected_dice(log.rules, event)
            cost = _DIE_COST * dice * expected_sets(log.rules, event)
            size = len(encode(event)) + _ROLL_BYTES + int(_DIE_BYTES * dice)
            if seat and not _only_changes_count(seat, event):
                size += len(encode(seat))
        with prepaid(cost):
            if isinstance(event, RollEvent) and seat:
                event = self._rolled(event, seat)
            event = event.chained(room.cursor + 1, room.head)
            logged, snapshot, later = recorded(log.rules, self.snapshot, seat, event, self._expires)
            entry = as_entry(log.rules, logged)
        return event, entry, snapshot, later, size or len(entry.data) + _WRITE_BYTES

    def _rolled(self, event: RollEvent, seat: SeatState) -> RollEvent:
        rules, secret, number = self.log.rules, self.log.sealed.secret, seat.rolls
        if rules.format is None:
            return rolled_in_format_1(rules, event, number, secret)
        own = roll_secret(secret, seat.number, number)
        return rolled(rules, event, number, own, roll_commitment(secret, seat.number, number + 1))

    def write(self) -> Write | None:
        """A keyed call is recorded even if it changed nothing, or its late retry might."""
        attempt, values = self.attempt, self._values
        if self._is_repeat or not (self.event or values or attempt.fingerprint):
            return None
        is_closing = isinstance(self.event, events.RoomClosed | events.Revealed)
        snapshot = self.snapshot if is_closing else self._charged()
        cursor = snapshot.room.cursor
        if attempt.fingerprint:
            seat = self.event.seat if isinstance(self.event, SeatEvent) else self.payer
            values[attempt.operation] = encode(
                CallRecord(attempt.fingerprint, cursor, seat, attempt.salt)
            )
        if self.log.rules.format:
            values[SNAPSHOTS[cursor % 2]] = encode(replace(snapshot, expires=self._expires))
        index = (
            IndexChange(self._found.revision, values) if values or self._found.revision else None
        )
        return Write(self._entry, self._found.length, index, self._size, is_exempt=is_closing)

    def _charged(self) -> Snapshot:
        snapshot, payer, size = self.snapshot, self.payer, self._size
        used = size + (snapshot.host_used if payer == HOST else snapshot.seats[payer - 1].used)
        if used > limits.SEAT_BYTES:
            raise _used_up("The host" if payer == HOST else "This seat", limits.SEAT_BYTES)
        if payer == HOST:
            return replace(snapshot, host_used=used)
        if size + sum(record.used for record in snapshot.seats) > limits.ROOM_BYTES:
            raise _used_up("This room", limits.ROOM_BYTES)
        return snapshot.with_seat(payer, used=used)


def _only_changes_count(seat: SeatState, event: RollEvent) -> bool:
    """Whether it leaves all else of its seat as it is, which then need not be stored again."""
    is_later_check = isinstance(event, events.CheckRolled) and seat.has_checked
    return is_later_check or isinstance(event, events.DiceRolled)


def _used_up(who: str, allowance: int) -> Exception:
    return limit_exceeded(
        f"{who} has stored {allowance >> 20} MiB, which is the limit."
        " The room can still be revealed. Go on in a new one."
    )


def seat_number(snapshot: Snapshot, ticket: str) -> int:
    position = position_among(ticket, [record.ticket_hash for record in snapshot.seats])
    if position is None:
        raise forbidden("a ticket to this room")
    return position + 1


class RoomWriter:
    def __init__(self, reader: RoomReader) -> None:
        self._reader = reader

    async def move[Result](
        self, room: str, attempt: Attempt | None, decide: Callable[[Transaction], Awaitable[Result]]
    ) -> Result:
        """What `decide` gives, once its move is stored and confirmed. It may run many times."""
        reader = self._reader
        room_id, attempt = reader.logs.clean_id(room), attempt or Attempt("move", None)
        names: list[bytes] = [attempt.operation] if attempt.fingerprint else []

        async def try_once() -> tuple[Write | None, tuple[Transaction, Result]]:
            transaction = Transaction(
                *await reader.latest(room_id, names, for_writing=True), attempt
            )
            result = await decide(transaction)
            return transaction.write(), (transaction, result)

        transaction, result = await reader.logs.change(room_id, try_once)
        if transaction.event:
            await reader.confirm(transaction.log, transaction.event.number, transaction.event.hash)
        return result
