"""What may happen in a room. The server and the verifier both go by these rules.

A move returns the room's next event, or None if it has been made already.
"""

from typing import Any

from msgspec.structs import replace

from rollwright import limits
from rollwright.characters.character import make_character
from rollwright.errors import Code, RollwrightError, rule_violation
from rollwright.rooms.events import RoomEvent, RoomEventKind
from rollwright.rooms.room import Room, Seat, rolled_origin
from rollwright.rooms.submissions import check_submission
from rollwright.text import Names


def _next(room: Room, kind: RoomEventKind, **fields: Any) -> RoomEvent:
    return RoomEvent(room.cursor + 1, kind, **fields).chained_to(room.head)


def _check_open(room: Room) -> None:
    if room.is_closed:
        raise RollwrightError(Code.CONFLICT, "The host has ended the rolling in this room.")


def _rolled(room: Room, seat: Seat, method: str | None, entropy: str, seed: str) -> RoomEvent:
    _check_open(room)
    event = RoomEvent(
        room.cursor + 1,
        RoomEventKind.ROLLED,
        seat=seat.number,
        attempt=len(seat.rolled),
        method=method,
        entropy=entropy,
        seed=seed,
    )
    rolls = make_character(seat.game, rolled_origin(room.rules, event)).rolls
    faces = [[die.face for die in roll.dice] for roll in rolls]
    return replace(event, faces=faces, scores=[roll.total for roll in rolls]).chained_to(room.head)


def roll(room: Room, seat: Seat, method: str | None, entropy: str, seed: str) -> RoomEvent | None:
    if seat.rolled:
        return None
    allowed = [each.key for each in room.rules.methods if each.formula]
    if not allowed:
        raise rule_violation(["This room allows no roll. Build a character, and hand it in."])
    if seat.is_submitted:
        raise rule_violation(["This seat has handed in a built character, so it does not roll."])
    choices = Names("roll method in this room", ((key, key, key) for key in allowed))
    return _rolled(room, seat, allowed[0] if method is None else choices[method], entropy, seed)


def allow_reroll(room: Room, seat: Seat) -> RoomEvent | None:
    if seat.reroll_allowed:
        return None
    _check_open(room)
    if not room.rules.has_reroll:
        raise rule_violation([f"{seat.game.name} has no general re-roll."])
    if not seat.rolled:
        raise rule_violation([f"Seat {seat.number} has not rolled yet."])
    return _next(room, RoomEventKind.REROLL_ALLOWED, seat=seat.number)


def reroll(room: Room, seat: Seat, seed: str) -> RoomEvent | None:
    if len(seat.rolled) > 1:
        return None
    if not seat.reroll_allowed:
        raise rule_violation(["The host has not granted this seat a re-roll."])
    return _rolled(room, seat, seat.rolled[0].method, seat.entropy or "", seed)


def submit(room: Room, seat: Seat, receipt: str) -> RoomEvent | None:
    receipt = "".join(receipt.split())
    if seat.submission == receipt:
        return None
    # A re-roll voids what was handed in, so it brings one more.
    if seat.submissions >= (most := limits.SUBMISSIONS_PER_SEAT + len(seat.rolled[1:])):
        message = f"This seat has handed in {most} characters, which is the limit."
        raise RollwrightError(Code.LIMIT_EXCEEDED, message)
    check_submission(seat, receipt)
    return _next(room, RoomEventKind.SUBMITTED, seat=seat.number, receipt=receipt)


def close(room: Room) -> RoomEvent | None:
    return None if room.is_closed else _next(room, RoomEventKind.CLOSED)


def reveal(room: Room, secret: str) -> RoomEvent | None:
    if not room.is_closed:
        raise RollwrightError(Code.CONFLICT, "The rolling must end before the secret is published.")
    return None if room.secret else _next(room, RoomEventKind.REVEALED, secret=secret)
