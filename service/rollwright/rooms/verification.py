"""Checks a transcript offline, by making each of its moves again."""

import json
import unicodedata
from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, Any, get_args

import msgspec
from msgspec.structs import asdict, replace

from rollwright import limits
from rollwright.characters.origin import Origin
from rollwright.characters.receipts import is_sound
from rollwright.errors import Code, RollwrightError, invalid_input, newer_version
from rollwright.rooms import events, moves
from rollwright.rooms.commitments import commitment_to, roll_commitment
from rollwright.rooms.events import FORMAT, Event, RollEvent, RoomOpened, RoomRules, event_hash
from rollwright.rooms.rolling import expected_dice, rolled, rolled_in_format_1
from rollwright.rooms.state import RoomState, SeatState, after, first_room, first_seat
from rollwright.rooms.transcripts import RoomEvent
from rollwright.rules.loader import absent_system
from rollwright.rules.sets import SetRules
from rollwright.shapes import Value, camel_case
from rollwright.text import listed

# msgspec has one type of error, so only its text tells a newer shape from a wrong one.
_UNKNOWN = ("Object contains unknown field", "Invalid enum value")
_NO_RULES = "The transcript does not start with a room's rules."


class Status(StrEnum):
    VERIFIED = "verified"
    CONSISTENT = "consistent"
    """Nothing is wrong, but some roll is not proved until the room is revealed."""
    FAILED = "failed"
    NEWER = "newer"
    """It holds something that only a newer version knows."""


class RollVerdict(Value, frozen=True):
    """How far one roll is proved."""

    event: Annotated[int, "Its event's number."]
    seat: Annotated[int, "Its seat's number."]
    number: Annotated[int, "Its number among the seat's rolls."]
    status: Annotated[Status, "Verified or consistent."]


class SeatVerdict(Value, frozen=True):
    """What the chain shows of one seat."""

    number: Annotated[int, "From 1."]
    name: Annotated[str, "Its last name."]
    former_names: Annotated[Sequence[str], "Oldest first."]
    is_retired: Annotated[bool, "Whether the host retired it."]
    replaced_tickets: Annotated[int, "How often the host replaced its ticket."]
    scores: Annotated[Sequence[int], "As rolled or handed in."]


class Verdict(Value, frozen=True):
    """What a transcript proves. It covers the events before any fault, and is true if verified."""

    status: Annotated[Status, "Of the whole."]
    faults: Annotated[Sequence[str], "What is wrong, or newer."]
    failed_at: Annotated[int | None, "The place of the event that stopped the check."] = None
    head: Annotated[str | None, "The hash of the last sound event."] = None
    rolls: Annotated[Sequence[RollVerdict], "In order."] = ()
    seats: Annotated[Sequence[SeatVerdict], "In order."] = ()
    events: Sequence[Event] = ()

    def __bool__(self) -> bool:
        return self.status is Status.VERIFIED


class _File(msgspec.Struct):
    format: int
    events: list[dict[str, Any]]


def verify_transcript(content: bytes, head: str | None = None) -> Verdict:
    """`head` is an event's hash that was seen earlier. Raises if this is no transcript at all."""
    file = _read(content)
    if file.format > FORMAT:
        return Verdict(Status.NEWER, [newer_version("transcript").message])
    verifier = _Verifier(file)
    for place, members in enumerate(file.events or [{}], 1):
        try:
            verifier.add(place, members)
        except RollwrightError as error:
            status = Status.NEWER if error.code is Code.NEWER_VERSION else Status.FAILED
            seat = f" (seat {members['seat']})" if type(members.get("seat")) is int else ""
            return verifier.verdict(status, [f"Event {place}{seat}: {error.message}"], place)
    if head is not None and head.strip().lower() not in {event.hash for event in verifier.events}:
        fork = "No event has the head that you gave: the transcript was rewritten or cut short."
        return verifier.verdict(Status.FAILED, [fork])
    return verifier.verdict(None, [])


def _read(content: bytes) -> _File:
    try:
        # The standard reader, because it takes the UTF-16 and the marks that Windows tools write.
        found = json.loads(content, object_pairs_hook=_members, parse_float=_number)
        # A room's texts are all NFC, so this undoes what an editor did, and nothing else.
        text = unicodedata.normalize("NFC", json.dumps(found, ensure_ascii=False))
        return msgspec.json.decode(text, type=_File)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise invalid_input(f"This is not a room's transcript: {str(error)!r}.") from None


def _members(members: list[tuple[str, object]]) -> dict[str, object]:
    """A reader might see the first of two equal keys, where the check saw the last."""
    if len(dict(members)) < len(members):
        raise ValueError("an object has the same key twice")
    return {key: value for key, value in members if value is not None}


def _number(text: str) -> float:
    """Some tools write 3 as 3.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _typed(members: dict[str, Any]) -> Event:
    try:
        kind = msgspec.convert(members, RoomEvent).kind
    except msgspec.ValidationError as error:
        if str(error).startswith(_UNKNOWN):
            raise newer_version("event") from None
        raise invalid_input(f"It is malformed: {str(error)!r}.") from None
    try:
        event: Event = msgspec.convert(members, _TYPES[kind])
    except msgspec.ValidationError as error:
        raise invalid_input(f"It cannot be of the kind {kind}: {str(error)!r}.") from None
    return event


_TYPES = {each.__struct_config__.tag: each for each in get_args(Event)}


class _Verifier:
    rules: RoomRules
    room: RoomState

    def __init__(self, file: _File) -> None:
        self.events: list[Event] = []
        self._file = file
        self._seats: dict[int, SeatState] = {}
        self._rolls: list[RollVerdict] = []
        # By seat: each commitment that it has had, with the event that gave it.
        self._commitments: dict[int, list[tuple[str, int]]] = {}
        self._entropy_seen_at = {"": 0}
        self._secret_of_format_1: str | None = None

    def add(self, place: int, members: dict[str, Any]) -> None:
        if members.get("number") != place:
            raise invalid_input("It has another number: an event was removed, added or moved.")
        content = {key: value for key, value in members.items() if key != "hash"}
        if members.get("hash") != event_hash(self.events[-1].hash if self.events else "", content):
            raise invalid_input("It does not match its hash: it was altered.")
        event = _typed(members)
        if isinstance(event, RoomOpened) != (place == 1):
            raise invalid_input(_NO_RULES if place == 1 else "The room opens a second time.")
        if isinstance(event, RoomOpened):
            self._open(event)
        else:
            self._move(event)
        self.events.append(event)

    def _open(self, event: RoomOpened) -> None:
        self.rules = rules = event.rules
        if (rules.format or 1) > FORMAT:
            raise newer_version("room")
        if (rules.format or 1) != self._file.format or not _is_sound(event):
            raise invalid_input(_NO_RULES)
        self.room, self._game = first_room(event), absent_system(rules.system)
        for number, name in enumerate(rules.seats, 1):
            moves.check_name(self.room.names, number, name)
            self._keep(first_seat(event, number), event)
        if rules.format is None:
            secrets = (str(each.get("secret")) for each in self._file.events)
            matching = (each for each in secrets if commitment_to(each) == rules.commitment)
            self._secret_of_format_1 = next(matching, None)

    def _move(self, event: events.Move) -> None:
        seat = self._seats.get(event.seat) if isinstance(event, events.SeatEvent) else None
        moves.check(self.rules, self._game, self.room, seat, event)
        if seat and isinstance(event, RollEvent):
            self._check_roll(seat, event)
        elif isinstance(event, events.Revealed):
            self._check_reveal(event.secret)
        self.room, seat = after(self.rules, self.room, seat, event)
        if seat:
            self._keep(seat, event)

    def _keep(self, seat: SeatState, event: Event) -> None:
        self._seats[seat.number] = seat
        commitments = self._commitments.setdefault(seat.number, [])
        if seat.commitment is not None and len(commitments) == seat.rolls:
            commitments.append((seat.commitment, event.number))

    def _check_roll(self, seat: SeatState, event: RollEvent) -> None:
        rules, is_proved = self.rules, False
        expected_dice(rules, event)
        if rules.format is None:
            expected = rolled_in_format_1(rules, event, seat.rolls, self._secret_of_format_1)
        else:
            commitment, committed_at = self._commitments[seat.number][-1]
            if event.secret is None or commitment_to(event.secret) != commitment:
                raise invalid_input("Its secret does not match the seat's commitment.")
            expected = rolled(rules, event, seat.rolls, event.secret, event.next_commitment or "")
            is_proved = self._entropy_seen_at.setdefault(event.entropy, event.number) > committed_at
        if expected != event:
            raise invalid_input(_difference(event, expected))
        status = Status.VERIFIED if is_proved else Status.CONSISTENT
        self._rolls.append(RollVerdict(event.number, seat.number, seat.rolls, status))

    def _check_reveal(self, secret: str) -> None:
        if commitment_to(secret) != self.rules.commitment:
            raise invalid_input("The secret does not match the commitment.")
        for seat, commitments in self._commitments.items():
            for number, (commitment, _) in enumerate(commitments):
                if commitment != roll_commitment(secret, seat, number):
                    raise invalid_input(f"The secret does not give roll {number} of seat {seat}.")
        self._rolls = [replace(each, status=Status.VERIFIED) for each in self._rolls]

    def verdict(self, status: Status | None, faults: list[str], at: int | None = None) -> Verdict:
        if not self.events:
            return Verdict(status or Status.FAILED, faults, at)
        is_proved = all(each.status is Status.VERIFIED for each in self._rolls)
        is_proved &= bool(self.rules.format or self.room.secret)
        status = status or (Status.VERIFIED if is_proved else Status.CONSISTENT)
        seats = list(map(self._seat_verdict, self._seats.values()))
        return Verdict(status, faults, at, self.room.head, self._rolls, seats, self.events)

    def _seat_verdict(self, seat: SeatState) -> SeatVerdict:
        scores: Sequence[int] = ()
        if seat.has_character:
            scores = seat.character(self.rules, self._game, in_play=False).state.assigned
        names = seat.name, seat.former_names
        return SeatVerdict(seat.number, *names, seat.is_retired, seat.replaced_tickets, scores)


def _is_sound(event: RoomOpened) -> bool:
    """A receipt's own checks bound the work that a forged formula could ask for."""
    rules = event.rules
    for method in rules.methods:
        dice, attributes = method.rules or SetRules("1"), tuple(rules.attributes)
        origin = Origin(rules.system, rules.revision, attributes, method.key, (), dice, "-")
        if not is_sound(origin) or (method.set_rules and dice.formula != method.formula):
            return False
        if (method.in_order is None) != (rules.format is None):
            return False
        if method.swaps is not None and (method.swaps < 1 or rules.format is None):
            return False
    if rules.format is None:
        has_seats = event.commitments is None and bool(rules.seats)
    else:
        has_seats = event.commitments is not None and len(event.commitments) == len(rules.seats)
    return (
        has_seats
        and rules.format in (None, FORMAT)
        and len(rules.seats) <= limits.SEATS
        and len({method.key for method in rules.methods}) == len(rules.methods)
    )


def _difference(event: RollEvent, expected: RollEvent) -> str:
    found, wanted = asdict(event), asdict(expected)
    differing = [camel_case(key) for key in found if found[key] != wanted[key]]
    if "seed" in differing:
        return "Its seed does not follow from the secret, the seat and the entropy."
    if "faces" in differing:
        return f"Its dice are {event.faces}, but its seed gives {expected.faces}."
    return f"Its {listed(differing)} cannot be right."
