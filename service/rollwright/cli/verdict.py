"""What a consistent transcript says, for a terminal."""

from rollwright.characters.character import make_character
from rollwright.characters.receipts import read_receipt
from rollwright.library.layout import paragraphs, table
from rollwright.rooms.events import RoomEvent, RoomRules, Transcript
from rollwright.rules.loader import absent_system
from rollwright.text import listed


def verdict(transcript: Transcript, *, is_revealed: bool, head: str | None) -> str:
    events = transcript.events
    rules = events[0].rules
    assert rules is not None
    facts = [("Room", rules.room), ("Commitment", rules.commitment)]
    facts.append(("Game", listed([f"{rules.system} at revision {rules.revision}", *rules.options])))
    for method in rules.methods:
        dice = method.rules and method.rules.description
        terms = dice or listed(method.scores or ()) or f"{method.budget} points"
        facts.append(("Method", f"{method.key}: {terms}. {method.house_rule or ''}"))
    moves = [_move(rules, event) for event in events if event.scores or event.receipt]
    checked = (
        "The transcript is consistent: the commitment, the chain and every die agree."
        if is_revealed
        else "The chain and the dice agree, but the room is NOT YET REVEALED: no seed is proven."
    )
    seen = next((e.number for e in events if head and e.hash == head.strip().lower()), None)
    anchored = (
        f"Nothing up to event {seen} of {len(events)}, the head that you gave, was rewritten."
        if seen
        else "Without --head, this does not show that it is the transcript that the players saw."
    )
    # A transcript is anyone's text, and must not steer the terminal.
    tables = (table([list(map(_printable, cells)) for cells in rows]) for rows in (facts, moves))
    return paragraphs(f"{checked}\n{anchored}", *tables)


def _move(rules: RoomRules, event: RoomEvent) -> tuple[str, ...]:
    verb, scores = "re-rolled" if event.attempt else "rolled", event.scores or ()
    if event.receipt:
        character = make_character(absent_system(rules.system), *read_receipt(event.receipt))
        verb, scores = "handed in", character.state.assigned
    return f"Seat {event.seat}", rules.seats[(event.seat or 1) - 1], verb, listed(scores)


def _printable(text: str) -> str:
    return text if text.isprintable() else repr(text)
