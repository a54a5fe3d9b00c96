"""A room's events as callers see them: one shape for all kinds, with the same members and hash."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated

from msgspec import field
from msgspec.structs import asdict

from rollwright.characters.check_plans import CheckPlan, Record
from rollwright.meter import spend
from rollwright.rooms.events import Change, Draw, Event, Faces, RoomRules
from rollwright.shapes import Id, published


class RoomEventKind(StrEnum):
    """What happened in a room.

    OPENED: The room's rules were fixed.
    JOINED: A player took a seat, by the invite.
    SEAT_ADDED: The host added a seat.
    SEAT_RENAMED: The host renamed a seat.
    SEAT_RETIRED: The host retired a seat.
    TICKET_REPLACED: The host replaced a seat's ticket.
    DOOR_OPENED: The host let players join.
    DOOR_CLOSED: The host stopped players from joining.
    INVITE_REPLACED: The host replaced the invite.
    ROLLED: A seat rolled its scores, or took its re-roll.
    VALUES_ROLLED: A seat rolled values or choices of its character, such as gold.
    DICE_ROLLED: A seat rolled a formula.
    CHECK_ROLLED: A seat made a check.
    REROLL_ALLOWED: The host granted a seat a re-roll.
    CHANGES_ALLOWED: The host let a seat change its arrangement and choices.
    SUBMITTED: A seat handed in its character.
    CHANGED: A seat's character changed in play.
    CLOSED: The host ended all rolling.
    REVEALED: The room's secret was published.
    """

    OPENED = "OPENED"
    JOINED = "JOINED"
    SEAT_ADDED = "SEAT_ADDED"
    SEAT_RENAMED = "SEAT_RENAMED"
    SEAT_RETIRED = "SEAT_RETIRED"
    TICKET_REPLACED = "TICKET_REPLACED"
    DOOR_OPENED = "DOOR_OPENED"
    DOOR_CLOSED = "DOOR_CLOSED"
    INVITE_REPLACED = "INVITE_REPLACED"
    ROLLED = "ROLLED"
    VALUES_ROLLED = "VALUES_ROLLED"
    DICE_ROLLED = "DICE_ROLLED"
    CHECK_ROLLED = "CHECK_ROLLED"
    REROLL_ALLOWED = "REROLL_ALLOWED"
    CHANGES_ALLOWED = "CHANGES_ALLOWED"
    SUBMITTED = "SUBMITTED"
    CHANGED = "CHANGED"
    CLOSED = "CLOSED"
    REVEALED = "REVEALED"


class RoomEvent(Record, frozen=True):
    """One link of a room's chain."""

    number: Annotated[int, "Its place in the chain, from 1."]
    kind: Annotated[RoomEventKind, "What happened."]
    hash: Annotated[str, "The chain's head after this event."]
    rules: Annotated[RoomRules | None, "For OPENED."] = None
    commitments: Annotated[Sequence[str] | None, "For OPENED: to each seat's first roll."] = None
    seat: Annotated[int | None, "The seat's number, if it concerns one."] = None
    name: Annotated[str | None, "For a new or renamed seat."] = None
    roll: Annotated[int | None, "For a roll: its number among the seat's, from 0."] = None
    attempt: Annotated[int | None, "For ROLLED: 0, or 1 for the re-roll."] = None
    method: Annotated[Id | None, "For ROLLED: the method's key."] = None
    formula: Annotated[str | None, "For DICE_ROLLED, with its numbers filled in."] = None
    check: Annotated[CheckPlan | None, "For CHECK_ROLLED."] = None
    draws: Annotated[Sequence[Draw] | None, "For VALUES_ROLLED."] = None
    label: Annotated[str | None, "For a roll: what the player says it is for."] = None
    entropy: Annotated[str | None, "For a roll: the player's contribution."] = None
    secret: Annotated[str | None, "For a roll: its own. For REVEALED: the room's."] = None
    seed: Annotated[str | None, "For a roll."] = None
    is_void: Annotated[bool | None, "True for a roll whose dice ran past a limit."] = None
    faces: Annotated[Faces | None, "For a roll: the dice of each score or total."] = None
    scores: Annotated[Sequence[int] | None, "For ROLLED: the totals."] = None
    totals: Annotated[Sequence[int] | None, "Of the formula, of each stage, or of each draw."] = (
        None
    )
    success: Annotated[bool | None, "For CHECK_ROLLED, unless it gives an amount."] = None
    outcome: Annotated[Id | None, "For CHECK_ROLLED: its named outcome, if it has one."] = None
    next_commitment: Annotated[str | None, "For a roll or a new seat: to its next roll."] = None
    handed_in: str | None = field(default=None, name="receipt")
    change: Annotated[Change | None, "For CHANGED."] = None

    @published
    def receipt(self) -> str | None:
        """For SUBMITTED: the character."""
        # Few events have one, so a fixed price would put a long transcript over the budget.
        spend(len(self.handed_in or "") / 16)
        return self.handed_in


class Transcript(Record, frozen=True):
    """A room's chain. Saved whole as JSON, it is what `rollwright verify` checks."""

    format: Annotated[int, "The version of this format."]
    events: Annotated[Sequence[RoomEvent], "In order."]


def shown(event: Event) -> RoomEvent:
    members = asdict(event)
    return RoomEvent(
        kind=RoomEventKind[event.tag], handed_in=members.pop("receipt", None), **members
    )
