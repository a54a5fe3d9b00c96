"""Checks a transcript offline, by making each of its moves again."""

import json
import unicodedata
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

import msgspec

from rollwright import limits
from rollwright.characters.origin import Origin
from rollwright.characters.receipts import is_sound
from rollwright.errors import Code, RollwrightError, invalid_input
from rollwright.rooms import moves
from rollwright.rooms.commitments import commitment_to, seat_seed
from rollwright.rooms.events import (
    TRANSCRIPT_FORMAT,
    RoomEvent,
    RoomEventKind,
    RoomRules,
    Transcript,
)
from rollwright.rooms.opening import seat_names
from rollwright.rooms.room import Room, opened_room
from rollwright.rules.loader import absent_system
from rollwright.rules.sets import SetRules
from rollwright.shapes import plain
from rollwright.text import listed


def read_transcript(content: bytes) -> Transcript:
    try:
        # The standard reader, because it takes the UTF-16 and the marks that Windows tools write.
        text = json.dumps(
            json.loads(content, object_pairs_hook=_without_repeats), ensure_ascii=False
        )
        # A room's texts are all NFC, so this undoes what an editor did, and nothing else.
        text = unicodedata.normalize("NFC", text)
        transcript = msgspec.json.decode(text, type=Transcript, strict=False)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise invalid_input(f"This is not a room's transcript: {str(error)!r}.") from None
    if transcript.format != TRANSCRIPT_FORMAT:
        raise invalid_input(f"This transcript has format {transcript.format}. Upgrade Rollwright.")
    if len(transcript.events) > limits.LOG_ENTRIES:
        raise invalid_input(f"A room has at most {limits.LOG_ENTRIES:,} events.")
    return transcript


def _without_repeats(members: list[tuple[str, object]]) -> dict[str, object]:
    """A reader might see the first of two equal keys, where the check saw the last."""
    if len(found := dict(members)) < len(members):
        raise ValueError("an object has the same key twice")
    return found


def revealed_secret(transcript: Transcript) -> str | None:
    return next((e.secret for e in transcript.events if e.kind is RoomEventKind.REVEALED), None)


def find_faults(transcript: Transcript, head: str | None = None) -> Iterator[str]:
    events = transcript.events
    rules = events[0].rules if events and events[0].kind is RoomEventKind.OPENED else None
    bare = events and RoomEvent(events[0].number, events[0].kind, events[0].hash, rules)
    if rules is None or events[0] != bare or not _is_sound(rules):
        yield "The transcript does not start with a room's rules."
        return
    secret = revealed_secret(transcript)
    if secret is not None and commitment_to(secret) != rules.commitment:
        yield "The secret does not match the commitment."
    yield from _chain_faults(events)
    if head is not None and head.strip().lower() not in {event.hash for event in events}:
        yield "No event has the head that you gave: the transcript was rewritten or cut short."
    room = opened_room(absent_system(rules.system), rules, events[0].hash, datetime.now(UTC))
    for event in events[1:]:
        where = f"Event {event.number}" + (f" (seat {event.seat})" if event.seat else "")
        try:
            expected = _made_again(room, event, secret)
        except RollwrightError as error:
            if error.code is Code.NEWER_VERSION:
                raise
            yield f"{where} is not allowed: {error.message}"
            return
        if expected is None:
            yield f"{where} repeats a move that can be made only once."
            return
        yield from (f"{where}: {fault}" for fault in _differences(event, expected))
        room = room.after(msgspec.structs.replace(expected, hash=event.hash))


def _is_sound(rules: RoomRules) -> bool:
    """A receipt's own checks bound the work that a forged formula could ask for."""
    try:
        seat_names(rules.seats)
    except RollwrightError:
        return False
    for method in rules.methods:
        dice, attributes = method.rules or SetRules("1"), tuple(rules.attributes)
        origin = Origin(rules.system, rules.revision, attributes, method.key, (), dice, "-")
        if not is_sound(origin) or (method.set_rules and dice.formula != method.formula):
            return False
    return len({method.key for method in rules.methods}) == len(rules.methods)


def _chain_faults(events: Sequence[RoomEvent]) -> Iterator[str]:
    head = ""
    for number, event in enumerate(events, 1):
        if event.number != number:
            yield f"Event {event.number} stands at place {number}: one was removed, added or moved."
            return
        if event.chained_to(head).hash != event.hash:
            yield f"Event {number} does not match its hash: it was altered."
        head = event.hash


def _made_again(room: Room, event: RoomEvent, secret: str | None) -> RoomEvent | None:
    match event.kind:
        case RoomEventKind.ROLLED:
            seat = room.seat(event.seat)
            entropy = (seat.entropy if seat.rolled else event.entropy) or ""
            seed = event.seed or ""
            if secret is not None:
                seed = seat_seed(secret, seat.number, len(seat.rolled), entropy)
            if event.attempt:
                return moves.reroll(room, seat, seed)
            return moves.roll(room, seat, event.method, entropy, seed)
        case RoomEventKind.REROLL_ALLOWED:
            return moves.allow_reroll(room, room.seat(event.seat))
        case RoomEventKind.SUBMITTED:
            return moves.submit(room, room.seat(event.seat), event.receipt or "")
        case RoomEventKind.CLOSED:
            return moves.close(room)
        case RoomEventKind.REVEALED:
            return moves.reveal(room, event.secret or "")
    return None


def _differences(event: RoomEvent, expected: RoomEvent) -> Iterator[str]:
    found, wanted = plain(event), plain(expected)
    differing = [
        key for key in found if found[key] != wanted[key] and key not in ("hash", "number")
    ]
    if "seed" in differing:
        yield "its seed does not follow from the secret, the seat and the entropy."
    elif "faces" in differing:
        yield f"its dice are {found['faces']}, but its seed gives {wanted['faces']}."
    elif differing:
        yield f"its {listed(differing)} cannot be right."
