"""What happens in a room, as a hash chain. These shapes are stored: a field may only be added."""

from collections.abc import Sequence
from enum import StrEnum
from hashlib import sha256
from typing import Annotated, Self

import msgspec
from msgspec.structs import replace

from rollwright.characters.check_plans import CheckPlan, Record
from rollwright.rules.format import MethodKind, ScoreCost
from rollwright.rules.sets import SetRules
from rollwright.shapes import Id, Int

FORMAT = 2
Faces = Sequence[Sequence[int]]
canonical = msgspec.json.Encoder(order="sorted").encode


def event_hash(head: str, content: object) -> str:
    return sha256(f"rw1-event:{head}:".encode() + canonical(content)).hexdigest()


class RoomMethod(Record, frozen=True):
    """A method that a room allows."""

    key: Annotated[Id, "The method's key."]
    kind: Annotated[MethodKind, "How it gives scores."]
    formula: Annotated[str | None, "For a roll: the dice of one score."] = None
    budget: Annotated[int | None, "For a point-buy: the points."] = None
    house_rule: Annotated[str | None, "Set if that formula or budget is a house rule."] = None
    costs: Annotated[tuple[ScoreCost, ...] | None, "For a point-buy: the scores on sale."] = None
    scores: Annotated[tuple[int, ...] | None, "For an array: its scores."] = None
    set_rules: Annotated[SetRules | None, "For a roll: set if it has rules beyond `formula`."] = (
        None
    )
    in_order: Annotated[bool | None, "Whether its scores stay in order. Null in format 1."] = None
    swaps: Annotated[int | None, "Set if only so many pairs of its scores may be swapped."] = None

    @property
    def rules(self) -> SetRules | None:
        return self.set_rules or (SetRules(self.formula) if self.formula else None)

    @property
    def allowed_swaps(self) -> int | None:
        """None if arranging is free."""
        if self.in_order:
            return 0
        return self.set_rules.swaps if self.swaps is None and self.set_rules else self.swaps


class RoomRules(Record, frozen=True):
    """All that is fixed when a room opens."""

    room: Annotated[Id, "The room's id."]
    commitment: Annotated[str, "The hash of the secret."]
    system: Annotated[Id, "The game's id."]
    revision: Annotated[str, "The pack's revision."]
    attributes: Annotated[Sequence[Id], "In the order in which they are rolled."]
    methods: Annotated[Sequence[RoomMethod], "Those that players may choose from."]
    options: Annotated[Sequence[Id], "The options that are on."]
    has_reroll: Annotated[bool, "Whether the game has a re-roll. If not, one is a house rule."]
    seats: Annotated[Sequence[str], "The names of the seats that it opened with, in order."]
    format: Annotated[int | None, "The format of the room's events. Null for format 1."] = None

    def method(self, key: str) -> RoomMethod | None:
        return next((method for method in self.methods if method.key == key), None)


class DrawKind(StrEnum):
    """What a character has dice for, beside its scores.

    VALUE: A value such as gold.
    CHOICE: A choice such as a trait.
    """

    VALUE = "VALUE"
    CHOICE = "CHOICE"


class Draw(Record, frozen=True):
    """The dice of one of a character's values or choices."""

    key: Annotated[Id, "The value's or the choice's key."]
    kind: Annotated[DrawKind, "Which of the two it is."]
    formula: Annotated[str, "Its dice, with their numbers filled in."]


class ChangeKind(StrEnum):
    """How a character changed in play.

    BONUS: A score rose for good.
    FALL: A score fell for good.
    DROP: A score dropped for a while.
    RECOVERY: Dropped scores came back.
    UNDO: The last change was taken back.
    """

    BONUS = "BONUS"
    FALL = "FALL"
    DROP = "DROP"
    RECOVERY = "RECOVERY"
    UNDO = "UNDO"


class Change(Record, frozen=True):
    """A change to a seat's character in play."""

    kind: Annotated[ChangeKind, "What happened."]
    attribute: Annotated[Id | None, "Null for an undo, and for a recovery of all."] = None
    amount: Annotated[Int | None, "For a bonus or a fall: by how much."] = None
    score: Annotated[Int | None, "For a drop: to what."] = None


class _Event(Record, frozen=True, tag_field="kind", kw_only=True):
    number: int = 0
    hash: str = ""

    @property
    def tag(self) -> str:
        return str(self.__struct_config__.tag)

    def chained(self, number: int, head: str) -> Self:
        event = replace(self, number=number, hash="")
        return replace(event, hash=event_hash(head, event))


class SeatEvent(_Event, frozen=True):
    seat: int


class _RollEvent(SeatEvent, frozen=True, kw_only=True):
    """What has a default is filled in by rolling it. Format 1 has only `seed` and `faces`."""

    entropy: str
    seed: str = ""
    roll: int | None = None
    secret: str | None = None
    next_commitment: str | None = None
    is_void: bool | None = None
    faces: Faces | None = None


class RoomOpened(_Event, frozen=True, tag="OPENED"):
    rules: RoomRules
    commitments: Sequence[str] | None = None


class Joined(SeatEvent, frozen=True, tag="JOINED"):
    name: str
    next_commitment: str


class SeatAdded(SeatEvent, frozen=True, tag="SEAT_ADDED"):
    name: str
    next_commitment: str


class SeatRenamed(SeatEvent, frozen=True, tag="SEAT_RENAMED"):
    name: str


class SeatRetired(SeatEvent, frozen=True, tag="SEAT_RETIRED"): ...


class TicketReplaced(SeatEvent, frozen=True, tag="TICKET_REPLACED"): ...


class RerollAllowed(SeatEvent, frozen=True, tag="REROLL_ALLOWED"): ...


class ChangesAllowed(SeatEvent, frozen=True, tag="CHANGES_ALLOWED"): ...


class Submitted(SeatEvent, frozen=True, tag="SUBMITTED"):
    receipt: str


class Changed(SeatEvent, frozen=True, tag="CHANGED"):
    change: Change


class Rolled(_RollEvent, frozen=True, tag="ROLLED"):
    attempt: int
    method: str
    scores: Sequence[int] | None = None


class DiceRolled(_RollEvent, frozen=True, tag="DICE_ROLLED"):
    formula: str
    label: str | None = None
    totals: Sequence[int] | None = None


class CheckRolled(_RollEvent, frozen=True, tag="CHECK_ROLLED"):
    check: CheckPlan
    label: str | None = None
    totals: Sequence[int] | None = None
    success: bool | None = None
    outcome: str | None = None


class ValuesRolled(_RollEvent, frozen=True, tag="VALUES_ROLLED"):
    draws: tuple[Draw, ...]
    label: str | None = None
    totals: Sequence[int] | None = None


class DoorOpened(_Event, frozen=True, tag="DOOR_OPENED"): ...


class DoorClosed(_Event, frozen=True, tag="DOOR_CLOSED"): ...


class InviteReplaced(_Event, frozen=True, tag="INVITE_REPLACED"): ...


class RoomClosed(_Event, frozen=True, tag="CLOSED"): ...


class Revealed(_Event, frozen=True, tag="REVEALED"):
    secret: str


RollEvent = Rolled | DiceRolled | CheckRolled | ValuesRolled
Arrival = Joined | SeatAdded
SeatMove = (
    RollEvent
    | SeatRenamed
    | SeatRetired
    | TicketReplaced
    | RerollAllowed
    | ChangesAllowed
    | Submitted
    | Changed
)
RoomMove = DoorOpened | DoorClosed | InviteReplaced | RoomClosed | Revealed
Move = Arrival | SeatMove | RoomMove
Event = RoomOpened | Move
