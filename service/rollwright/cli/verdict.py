"""What a sound transcript says, for a terminal."""

from collections import Counter
from collections.abc import Iterator

from rollwright.library.layout import paragraphs, table
from rollwright.rooms import events
from rollwright.rooms.verification import SeatVerdict, Status, Verdict
from rollwright.text import listed


def verdict_text(verdict: Verdict, head: str | None) -> str:
    opened = verdict.events[0]
    assert isinstance(opened, events.RoomOpened)
    hashes = {event.hash: event.number for event in verdict.events}
    anchored = (
        f"Nothing up to event {hashes[head.strip().lower()]} of {len(hashes)},"
        " the head that you gave, was rewritten."
        if head
        else "Without --head, this does not show that it is the transcript that the players saw."
    )
    parts = _facts(opened.rules), _seats(verdict, opened.rules)
    # A transcript is anyone's text, and must not steer the terminal.
    tables = (table([list(map(_printable, cells)) for cells in rows]) for rows in parts)
    return paragraphs(f"{_summary(verdict, opened.rules)}\n{anchored}", *tables)


def _summary(verdict: Verdict, rules: events.RoomRules) -> str:
    if verdict.status is Status.VERIFIED:
        return "The transcript is verified: the commitment, the chain and every die agree."
    if not rules.format:
        return "The chain and the dice agree, but the room is NOT YET REVEALED: no seed is proven."
    unproven = [roll.event for roll in verdict.rolls if roll.status is not Status.VERIFIED]
    return (
        "The chain and the dice agree, but the room is NOT YET REVEALED, and"
        f" {len(unproven)} of {len(verdict.rolls)} rolls had no fresh entropy."
        f" The first is event {unproven[0]}."
    )


def _facts(rules: events.RoomRules) -> Iterator[tuple[str, ...]]:
    yield "Room", rules.room
    yield "Commitment", rules.commitment
    yield "Game", listed([f"{rules.system} at revision {rules.revision}", *rules.options])
    for method in rules.methods:
        dice = method.rules and method.rules.description
        terms = dice or listed(method.scores or ()) or f"{method.budget} points"
        yield "Method", f"{method.key}: {terms}. {method.house_rule or ''}"


def _seats(verdict: Verdict, rules: events.RoomRules) -> Iterator[tuple[str, ...]]:
    by_seat: dict[int, list[events.SeatEvent]] = {seat.number: [] for seat in verdict.seats}
    for event in verdict.events:
        if isinstance(event, events.SeatEvent):
            by_seat[event.seat].append(event)
    for seat in verdict.seats:
        lines = list(_seat_lines(seat, by_seat[seat.number], rules)) or [("waiting", "")]
        yield from ((f"Seat {seat.number}", seat.name, *line) for line in lines)


def _seat_lines(
    seat: SeatVerdict, moves: list[events.SeatEvent], rules: events.RoomRules
) -> Iterator[tuple[str, str]]:
    if seat.former_names:
        yield "was named", listed(seat.former_names)
    if seat.replaced_tickets:
        yield "tickets replaced", str(seat.replaced_tickets)
    scores = None
    for event in moves:
        if isinstance(event, events.Rolled) and event.scores:
            house = " (house rule)" if event.attempt and not rules.has_reroll else ""
            yield "re-rolled" if event.attempt else "rolled", listed(event.scores) + house
            scores = None
        elif isinstance(event, events.Submitted):
            scores = seat.scores
    if scores:
        yield "handed in", listed(scores)
    counts = Counter(map(type, moves))
    for kind, words in _COUNTED.items():
        if counts[kind]:
            yield words, f"{counts[kind]:,}"
    if seat.is_retired:
        yield "retired", ""


_COUNTED = {
    events.ValuesRolled: "rolls of values",
    events.DiceRolled: "rolls of dice",
    events.CheckRolled: "checks",
    events.Changed: "changes in play",
    events.ChangesAllowed: "grants to change",
}


def _printable(text: str) -> str:
    return text if text.isprintable() else repr(text)
