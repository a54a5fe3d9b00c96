"""What may happen in a room. The server and the verifier both go by these rules.

None of them looks at a roll's dice, so the server asks them before it draws any.
"""

from typing import assert_never

from rollwright import limits
from rollwright.errors import Code, RollwrightError, invalid_input, limit_exceeded, rule_violation
from rollwright.rooms import events
from rollwright.rooms.events import Change, ChangeKind, RoomRules
from rollwright.rooms.state import RoomState, SeatState, name_key
from rollwright.rooms.submissions import check_submission
from rollwright.rules.system import GameSystem
from rollwright.text import is_clean, listed, quoted, same_text

_OF_FORMAT_1 = (
    events.Rolled | events.RerollAllowed | events.Submitted | events.RoomClosed | events.Revealed
)
_ONLY_WHILE_OPEN = (
    events.RollEvent | events.Arrival | events.RerollAllowed | events.DoorOpened | events.RoomClosed
)


class RepeatError(RollwrightError):
    """The move would change nothing. A server takes it for a retry; a chain may not hold it."""

    def __init__(self) -> None:
        super().__init__(Code.CONFLICT, "It repeats a move that can be made only once.")


def conflict(message: str, **details: object) -> RollwrightError:
    return RollwrightError(Code.CONFLICT, message, **details)


def check_format(rules: RoomRules) -> None:
    if rules.format is None:
        raise conflict("This room is of format 1, which only makes characters. Open a new room.")


def check_number(room: RoomState, number: int) -> None:
    if not 1 <= number <= room.seats:
        raise invalid_input(
            f"The room's seats are numbered 1 to {room.seats}."
            if room.seats
            else "It has no seats."
        )


def check_active(seat: SeatState) -> None:
    if seat.is_retired:
        raise conflict(f"The host has retired seat {seat.number}.")


def check_name(names: dict[bytes, int], number: int, name: str) -> None:
    if not is_clean(name, limits.TEXT_LENGTH) or not same_text(name):
        raise invalid_input("Each seat needs a name.")
    # Two seats of one name would give one player two rolls to choose from, unnoticed.
    if names.get(name_key(name), number) != number:
        raise conflict(f"Another seat is or was named {quoted(name)}. Choose another name.")


def check(
    rules: RoomRules, game: GameSystem, room: RoomState, seat: SeatState | None, event: events.Move
) -> None:
    """Raises unless the event may come next. `seat` is the one that it concerns, if that exists."""
    if not isinstance(event, _OF_FORMAT_1):
        check_format(rules)
    if _is_repeat(room, seat, event):
        raise RepeatError
    if room.is_closed and isinstance(event, _ONLY_WHILE_OPEN):
        raise conflict("The host has ended the rolling in this room.")
    match event:
        case events.Joined() | events.SeatAdded():
            _check_arrival(room, event)
        case events.Revealed():
            if not room.is_closed:
                raise conflict("The rolling must end before the secret is published.")
        case (
            events.DoorOpened()
            | events.DoorClosed()
            | events.InviteReplaced()
            | events.RoomClosed()
        ):
            pass
        case _:
            check_number(room, event.seat)
            assert seat is not None
            check_active(seat)
            _check_seat_move(rules, game, room, seat, event)


def _is_repeat(room: RoomState, seat: SeatState | None, event: events.Move) -> bool:
    match event:
        case events.DoorOpened() | events.DoorClosed():
            return room.is_door_open == isinstance(event, events.DoorOpened)
        case events.RoomClosed():
            return room.is_closed
        case events.Revealed():
            return room.secret is not None
        case events.Rolled() if seat:
            return event.attempt < len(seat.sets)
        case events.RerollAllowed() if seat:
            return seat.reroll_allowed
        case events.ChangesAllowed() if seat:
            return seat.changes_allowed and not seat.fixed
        case events.Submitted() if seat:
            return seat.is_submitted and seat.receipt == event.receipt
        case events.SeatRenamed() if seat:
            return seat.name == event.name
        case events.SeatRetired() if seat:
            return seat.is_retired
    return False


def _check_arrival(room: RoomState, event: events.Arrival) -> None:
    if isinstance(event, events.Joined) and not room.is_door_open:
        raise conflict("The room's door is closed. Ask the host to open it.")
    if event.seat != room.seats + 1:
        raise invalid_input(f"The next seat is number {room.seats + 1}.")
    if event.seat > limits.SEATS_EVER:
        raise limit_exceeded(
            f"A room has at most {limits.SEATS_EVER} seats, retired ones included."
        )
    check_name(room.names, event.seat, event.name)


def _check_seat_move(
    rules: RoomRules, game: GameSystem, room: RoomState, seat: SeatState, event: events.SeatMove
) -> None:
    match event:
        case events.Rolled():
            _check_set(rules, seat, event)
        case events.ValuesRolled():
            _check_draws(seat, event)
        case events.CheckRolled():
            check_has_character(seat)
        case events.Changed():
            check_has_character(seat)
            _check_change(rules, seat, event.change)
        case events.Submitted():
            check_submission(rules, game, seat, event.receipt)
        case events.RerollAllowed():
            if rules.format is None and not rules.has_reroll:
                raise rule_violation([f"{game.name} has no general re-roll."])
            if not seat.sets:
                raise rule_violation([f"Seat {seat.number} has not rolled yet."])
        case events.SeatRenamed():
            check_name(room.names, seat.number, event.name)
        case (
            events.DiceRolled()
            | events.SeatRetired()
            | events.TicketReplaced()
            | events.ChangesAllowed()
        ):
            pass
        case _:
            assert_never(event)


def check_has_character(seat: SeatState) -> None:
    if not seat.has_character:
        raise rule_violation(["This seat has no character yet. Roll one, or hand in a build."])


def _check_set(rules: RoomRules, seat: SeatState, event: events.Rolled) -> None:
    if event.attempt != len(seat.sets) or event.attempt > seat.reroll_allowed:
        raise rule_violation(["The host has not granted this seat a re-roll."])
    if not (method := rules.method(event.method)) or not method.formula:
        raise rule_violation(["This room allows no such roll. Build a character, and hand it in."])
    if seat.sets:
        first = seat.sets[0]
        if first.method != event.method or (not rules.format and first.entropy != event.entropy):
            raise rule_violation(["A re-roll is made as the first roll was."])
    elif seat.is_submitted:
        raise rule_violation(["This seat has handed in a built character, so it does not roll."])
    elif seat.draws:
        raise rule_violation(
            ["This seat has rolled values for a built character, so it keeps that."]
        )


def _check_draws(seat: SeatState, event: events.ValuesRolled) -> None:
    if not event.draws or len({draw.key for draw in event.draws}) < len(event.draws):
        raise rule_violation(["This character has nothing to roll just now."])
    drawn = {(each.key, each.formula) for each in seat.draws}
    if again := [d.key for d in event.draws if d.key in seat.fixed or (d.key, d.formula) in drawn]:
        raise rule_violation([f"This seat has already rolled {listed(again)}."])


def _check_change(rules: RoomRules, seat: SeatState, change: Change) -> None:
    kind, is_named = change.kind, change.attribute in rules.attributes
    match kind:
        case ChangeKind.BONUS | ChangeKind.FALL:
            is_sound = is_named and (change.amount or 0) > 0 and change.score is None
        case ChangeKind.DROP:
            is_sound = is_named and change.amount is None and change.score is not None
        case ChangeKind.RECOVERY:
            is_sound = change == Change(kind, change.attribute if is_named else None)
        case ChangeKind.UNDO:
            is_sound = change == Change(kind) and bool(seat.changes)
        case _:
            assert_never(kind)
    if not is_sound:
        raise rule_violation(["No character can change in this way."])
