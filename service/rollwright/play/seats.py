"""The use cases of a seat's player: rolling, and handing in a character."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from rollwright.characters.receipts import read_receipt, write_receipt
from rollwright.errors import invalid_input, rule_violation
from rollwright.meter import run_metered
from rollwright.play.hosting import SeatNumber
from rollwright.play.keys import Attempt, RequestKey, RollAttempt
from rollwright.play.room_reader import RoomReader
from rollwright.play.room_writer import RoomWriter, Transaction, read_draft, seat_number
from rollwright.play.rooms import RoomId
from rollwright.rooms import events, moves
from rollwright.rooms.drafts import Draft, check_dice_kept, check_play_fits, draft_character
from rollwright.rooms.roll_terms import (
    RollTerms,
    RollTermsInput,
    RoomRollInput,
    asked_roll,
    clean_entropy,
    roll_terms,
)
from rollwright.rooms.room import RoomRoll, Seat, room_roll
from rollwright.rooms.submissions import check_submission
from rollwright.shapes import Id
from rollwright.text import Names

Ticket = Annotated[str, "The seat's ticket."]
Entropy = Annotated[str | None, "The player's own random text, new for each roll."]
Commitment = Annotated[
    str | None, "The seat's, as last seen. With it the roll can be verified at once."
]


class Seats:
    def __init__(self, reader: RoomReader, writer: RoomWriter) -> None:
        self._reader = reader
        self._move = writer.move

    async def own_seat(self, room: RoomId, ticket: Ticket) -> Seat:
        """The seat that a ticket belongs to."""
        log, snapshot, _ = await self._reader.latest(room)
        return (await log.seats(snapshot, [seat_number(snapshot, ticket)]))[0]

    async def preview_roll(
        self, room: RoomId, seat: SeatNumber, input: Annotated[RollTermsInput, "What to roll."]
    ) -> RollTerms:
        """The numbers that `rollInRoom` would fill in. Rolls nothing."""
        log, snapshot, _ = await self._reader.latest(room)
        moves.check_format(log.rules)
        moves.check_number(snapshot.room, seat)
        [found] = await log.seats(snapshot, [seat])
        draft = None if input.values is None else await read_draft(log, seat)
        return await run_metered(partial(roll_terms, found, draft, input))

    async def roll_seat(
        self,
        room: RoomId,
        ticket: Ticket,
        entropy: Entropy = None,
        method: Annotated[Id | None, "By default the room's first roll method."] = None,
        commitment: Commitment = None,
    ) -> Seat:
        """Rolls a seat's scores, once. Calling again returns the seat and rolls nothing."""

        def first_set(seat: Seat) -> events.Rolled:
            allowed = [each.key for each in seat.rules.methods if each.formula]
            if not allowed:
                raise rule_violation(["This room allows no roll. Build a character instead."])
            named = Names("roll method in this room", ((key, key, key) for key in allowed))
            key = allowed[0] if method is None else named[method]
            return events.Rolled(seat.number, 0, key, entropy=clean_entropy(entropy))

        return await self._roll_set(room, ticket, commitment, 0, first_set, entropy, method)

    async def reroll_seat(
        self, room: RoomId, ticket: Ticket, entropy: Entropy = None, commitment: Commitment = None
    ) -> Seat:
        """Takes a granted re-roll. Safe to repeat; both sets stay visible."""

        def second_set(seat: Seat) -> events.Rolled:
            if not seat.reroll_allowed:
                raise rule_violation(["The host has not granted this seat a re-roll."])
            first = seat.state.sets[0]
            is_new = entropy is not None and seat.rules.format
            used = clean_entropy(entropy) if is_new else first.entropy
            return events.Rolled(seat.number, 1, first.method, entropy=used)

        return await self._roll_set(room, ticket, commitment, 1, second_set, entropy)

    async def roll_in_room(
        self, room: RoomId, ticket: Ticket, input: Annotated[RoomRollInput, "What to roll."]
    ) -> RoomRoll:
        """Rolls a formula, a check, or a character's values, for the whole room to see.

        The same call again gives the same roll. Another against a spent commitment is a CONFLICT.
        """

        async def decide(transaction: Transaction) -> RoomRoll:
            seat = await transaction.seat_of_ticket(ticket)
            event: events.Event | None = await _rolled_before(transaction, seat, input.commitment)
            if event is None:
                draft = None if input.values is None else await transaction.draft(seat)
                await transaction.apply(
                    await run_metered(partial(asked_roll, seat, draft, input)), seat
                )
                event = transaction.event
            assert isinstance(event, events.RollEvent)
            return room_roll(event)

        return await self._move(room, RollAttempt(input.commitment, "play", input), decide)

    async def submit_seat(
        self,
        room: RoomId,
        ticket: Ticket,
        receipt: Annotated[str | None, "By default that of the seat's session."] = None,
        request_key: RequestKey = None,
    ) -> Seat:
        """Hands in a character made from the seat's roll, or by a build that the room allows."""

        async def decide(transaction: Transaction) -> Seat:
            seat = await transaction.seat_of_ticket(ticket)
            if transaction.earlier_call():
                return seat
            draft = await transaction.draft(seat) if seat.session else None
            handed = await run_metered(partial(_to_hand_in, seat, draft, receipt))
            return await transaction.apply_to_seat(events.Submitted(seat.number, handed), seat)

        attempt = Attempt("move", request_key, "submit", ticket, receipt)
        return await self._move(room, attempt, decide)

    async def _roll_set(
        self,
        room: str,
        ticket: str,
        commitment: str | None,
        attempt: int,
        ask: Callable[[Seat], events.Rolled],
        *request: object,
    ) -> Seat:
        async def decide(transaction: Transaction) -> Seat:
            seat = await transaction.seat_of_ticket(ticket)
            if commitment is not None and await _rolled_before(transaction, seat, commitment):
                return seat
            if len(seat.state.sets) <= attempt:
                return await transaction.apply_to_seat(await run_metered(partial(ask, seat)), seat)
            if commitment is not None:
                raise rule_violation(["This seat has already made that roll."])
            return seat

        call = None if commitment is None else RollAttempt(commitment, attempt, *request)
        return await self._move(room, call, decide)


async def _rolled_before(
    transaction: Transaction, seat: Seat, commitment: str
) -> events.Event | None:
    """The event of this very call, if it is a retry. Raises if it may not use this commitment."""
    moves.check_format(seat.rules)
    if commitment.strip().lower() == seat.commitment:
        return None
    call = transaction.earlier_call() if transaction.is_retry(seat.number) else None
    if call is None:
        message = "This commitment is spent, or is not this seat's, so nothing was rolled."
        raise moves.conflict(f"{message} Read the seat again.", commitment=seat.commitment)
    await transaction.log.fetch([call.cursor - 1])
    return transaction.log.entries[call.cursor - 1].event


def _to_hand_in(seat: Seat, draft: Draft | None, typed: str | None) -> str:
    """The receipt without its changes in play, which the chain already has."""
    if seat.session is None:
        if typed is None:
            raise invalid_input("Give the character's receipt.")
        return "".join(typed.split())
    before = draft_character(seat, draft)
    if typed is None:
        if before is None:
            raise rule_violation(["This seat has no character yet. Roll or build one first."])
        check_play_fits(seat, before.state)
        return before.receipt
    receipt = "".join(typed.split())
    origin, steps = read_receipt(receipt)
    if (played := seat.state.play_steps) and steps[-len(played) :] == played:
        steps = steps[: -len(played)]
        receipt = write_receipt(origin, steps)
    if before and receipt != seat.state.receipt:
        check_submission(seat.rules, seat.game, seat.state, receipt)
        handed = Draft(origin, steps, 0, seat.state.submissions)
        after = draft_character(seat, handed)
        assert after
        check_dice_kept(seat, before.state, after.state)
        check_play_fits(seat, after.state)
    return receipt
