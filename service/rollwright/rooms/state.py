"""What a room's events have made of it so far. Snapshots store these shapes."""

from hashlib import sha256
from typing import NamedTuple, assert_never

from msgspec import field
from msgspec.structs import replace

from rollwright.characters.character import Character, make_character
from rollwright.characters.origin import Origin, SeatClaim, Stored
from rollwright.characters.play_steps import Bonus, Drop, Fall, Recover
from rollwright.characters.receipts import Steps, read_receipt
from rollwright.rooms import events
from rollwright.rooms.events import Change, ChangeKind, RoomRules
from rollwright.rules.loader import absent_system
from rollwright.rules.system import GameSystem
from rollwright.text import same_text

PlayStep = Bonus | Fall | Drop | Recover


class RolledScores(NamedTuple):
    method: str
    entropy: str
    seed: str


class Drawn(NamedTuple):
    key: str
    formula: str
    seed: str


class SeatState(Stored, frozen=True):
    number: int
    name: str
    commitment: str | None = None
    rolls: int = 0
    former_names: tuple[str, ...] = ()
    is_retired: bool = False
    replaced_tickets: int = 0
    sets: tuple[RolledScores, ...] = ()
    reroll_allowed: bool = False
    draws: tuple[Drawn, ...] = ()
    fixed: dict[str, str] = field(default_factory=dict)
    """The formula that each rolled key must keep, until a re-roll or a grant."""
    receipt: str | None = None
    """The latest hand-in, though a re-roll may have voided it."""
    is_submitted: bool = False
    submissions: int = 0
    changes: tuple[tuple[ChangeKind, int | None, int], ...] = ()
    """In play: each with its attribute's position, and its amount or score."""
    has_checked: bool = False
    changes_allowed: bool = False
    revision: int = 0
    """How many events have changed its character."""

    @property
    def has_character(self) -> bool:
        return self.is_submitted or bool(self.sets)

    @property
    def play_steps(self) -> Steps:
        return tuple([_play_step(*change) for change in self.changes])

    def origin(self, rules: RoomRules, attempt: int) -> Origin:
        key, _, seed = self.sets[attempt]
        method = rules.method(key)
        return Origin(
            rules.system,
            rules.revision,
            tuple(rules.attributes),
            key,
            tuple(rules.options),
            method.rules if method else None,
            seed,
            SeatClaim(rules.room, self.number, attempt),
            rolls_in_room=rules.format is not None,
        )

    def character(self, rules: RoomRules, game: GameSystem, *, in_play: bool) -> Character:
        """The one handed in, or else the latest set."""
        if self.is_submitted and self.receipt:
            origin, steps = read_receipt(self.receipt)
        else:
            origin, steps = self.origin(rules, len(self.sets) - 1), ()
        return make_character(game, origin, steps + self.play_steps if in_play else steps)


class RoomState(Stored, frozen=True):
    head: str
    cursor: int
    seats: int
    names: dict[bytes, int]
    """Every name ever used, by `name_key`, with its seat."""
    is_door_open: bool
    retired_seats: int = 0
    is_closed: bool = False
    secret: str | None = None


def name_key(name: str) -> bytes:
    return sha256(same_text(name).encode()).digest()[:12]


def _play_step(kind: ChangeKind, position: int | None, number: int) -> PlayStep:
    if position is None or kind is ChangeKind.RECOVERY:
        return Recover(position)
    if kind is ChangeKind.DROP:
        return Drop(position, number)
    return (Bonus if kind is ChangeKind.BONUS else Fall)(position, number)


def change_of(rules: RoomRules, step: PlayStep) -> Change:
    kind = ChangeKind(step.kind)
    attribute = None if step.position is None else rules.attributes[step.position]
    if isinstance(step, Bonus | Fall):
        return Change(kind, attribute, amount=step.amount)
    return Change(kind, attribute, score=step.score if isinstance(step, Drop) else None)


def first_room(event: events.RoomOpened) -> RoomState:
    names = {name_key(name): number for number, name in enumerate(event.rules.seats, 1)}
    return RoomState(event.hash, 1, len(names), names, is_door_open=not names)


def first_seat(event: events.RoomOpened, number: int) -> SeatState:
    commitment = event.commitments[number - 1] if event.commitments else None
    return SeatState(number, event.rules.seats[number - 1], commitment)


def after(
    rules: RoomRules, room: RoomState, seat: SeatState | None, event: events.Move
) -> tuple[RoomState, SeatState | None]:
    """The room and the event's seat, after an event that `moves.check` allows."""
    room = replace(room, head=event.hash, cursor=event.number)
    match event:
        case events.Joined() | events.SeatAdded() | events.SeatRenamed():
            names = {**room.names, name_key(event.name): event.seat}
            room = replace(room, names=names, seats=max(room.seats, event.seat))
        case events.SeatRetired():
            room = replace(room, retired_seats=room.retired_seats + 1)
        case events.DoorOpened() | events.DoorClosed():
            room = replace(room, is_door_open=isinstance(event, events.DoorOpened))
        case events.RoomClosed():
            room = replace(room, is_closed=True, is_door_open=False)
        case events.Revealed():
            room = replace(room, secret=event.secret)
        case events.SeatEvent() | events.InviteReplaced():
            pass
        case _:
            assert_never(event)
    if isinstance(event, events.Arrival):
        return room, SeatState(event.seat, event.name, event.next_commitment)
    if isinstance(event, events.SeatMove):
        assert seat is not None
        return room, _seat_after(rules, seat, event)
    return room, None


def _seat_after(rules: RoomRules, seat: SeatState, event: events.SeatMove) -> SeatState:
    if isinstance(event, events.RollEvent):
        seat = replace(seat, rolls=seat.rolls + 1, commitment=event.next_commitment)
        if event.is_void:
            return seat
    if isinstance(event, events.Rolled | events.ValuesRolled | events.Submitted | events.Changed):
        seat = replace(seat, revision=seat.revision + 1)
    match event:
        case events.Rolled():
            return replace(
                seat,
                sets=(*seat.sets, RolledScores(event.method, event.entropy, event.seed)),
                fixed={},
                is_submitted=False,
                changes=(),
                has_checked=False,
                changes_allowed=False,
            )
        case events.ValuesRolled():
            draws = [Drawn(draw.key, draw.formula, event.seed) for draw in event.draws]
            fixed = {**seat.fixed, **{draw.key: draw.formula for draw in draws}}
            return replace(seat, draws=(*seat.draws, *draws), fixed=fixed)
        case events.DiceRolled():
            return seat
        case events.CheckRolled():
            return replace(seat, has_checked=True)
        case events.Submitted():
            return replace(
                seat,
                receipt=event.receipt,
                is_submitted=True,
                submissions=seat.submissions + 1,
                fixed={**seat.fixed, **rolled_formulas(rules, event.receipt)},
                changes_allowed=False,
            )
        case events.Changed(change=change):
            if change.kind is ChangeKind.UNDO:
                return replace(seat, changes=seat.changes[:-1])
            position = rules.attributes.index(change.attribute) if change.attribute else None
            added = change.kind, position, change.amount or change.score or 0
            return replace(seat, changes=(*seat.changes, added))
        case events.SeatRenamed():
            return replace(seat, name=event.name, former_names=(*seat.former_names, seat.name))
        case events.SeatRetired():
            return replace(seat, is_retired=True)
        case events.TicketReplaced():
            return replace(seat, replaced_tickets=seat.replaced_tickets + 1)
        case events.RerollAllowed():
            return replace(seat, reroll_allowed=True)
        case events.ChangesAllowed():
            return replace(seat, changes_allowed=True, fixed={})
        case _:
            assert_never(event)


def rolled_formulas(rules: RoomRules, receipt: str) -> dict[str, str]:
    """Of the values and choices that the room rolled for this character."""
    origin, steps = read_receipt(receipt)
    if not origin.rolls_in_room:
        return {}
    state = make_character(absent_system(rules.system), origin, steps).state
    picked = {key: pick.formula for key, pick in state.picks.items() if pick.formula}
    return picked | {key: value.formula for key, value in state.values.items()}
