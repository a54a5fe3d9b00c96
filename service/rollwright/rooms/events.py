"""What happens in a room, as a hash chain. These shapes are the stored and the exported format."""

from collections.abc import Sequence
from enum import StrEnum
from hashlib import sha256
from typing import Annotated

import msgspec
from msgspec.structs import replace

from rollwright.rules.format import MethodKind, ScoreCost
from rollwright.rules.sets import SetRules
from rollwright.shapes import Id, Value

TRANSCRIPT_FORMAT = 1


class _Record(Value, frozen=True, rename="camel", omit_defaults=True, forbid_unknown_fields=True):
    """Null fields stay out of the hash, so a field added later changes no older event."""


class RoomMethod(_Record, frozen=True):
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

    @property
    def rules(self) -> SetRules | None:
        return self.set_rules or (SetRules(self.formula) if self.formula else None)


class RoomRules(_Record, frozen=True):
    """All that is fixed when a room opens."""

    room: Annotated[Id, "The room's id."]
    commitment: Annotated[str, "The hash of the secret."]
    system: Annotated[Id, "The game's id."]
    revision: Annotated[str, "The pack's revision."]
    attributes: Annotated[Sequence[Id], "In the order in which they are rolled."]
    methods: Annotated[Sequence[RoomMethod], "Those that players may choose from."]
    options: Annotated[Sequence[Id], "The options that are on."]
    has_reroll: Annotated[bool, "Whether the host may grant a general re-roll."]
    seats: Annotated[Sequence[str], "The seats' names, in order."]


class RoomEventKind(StrEnum):
    """What happened in a room.

    OPENED: The room's rules were fixed.
    ROLLED: A seat rolled, or took its re-roll.
    REROLL_ALLOWED: The host granted a seat the general re-roll.
    SUBMITTED: A seat handed in its character.
    CLOSED: The host ended all rolling.
    REVEALED: The secret was published.
    """

    OPENED = "OPENED"
    ROLLED = "ROLLED"
    REROLL_ALLOWED = "REROLL_ALLOWED"
    SUBMITTED = "SUBMITTED"
    CLOSED = "CLOSED"
    REVEALED = "REVEALED"


class RoomEvent(_Record, frozen=True):
    """One link of a room's chain."""

    number: Annotated[int, "Its place in the chain, from 1."]
    kind: Annotated[RoomEventKind, "What happened."]
    hash: Annotated[str, "The chain's head after this event."] = ""
    rules: Annotated[RoomRules | None, "For OPENED."] = None
    seat: Annotated[int | None, "The seat's number, if it concerns one."] = None
    attempt: Annotated[int | None, "For ROLLED: 0, or 1 for the re-roll."] = None
    method: Annotated[Id | None, "For ROLLED: the method's key."] = None
    entropy: Annotated[str | None, "For ROLLED: the player's contribution."] = None
    seed: Annotated[str | None, "For ROLLED: the seat's seed."] = None
    faces: Annotated[Sequence[Sequence[int]] | None, "For ROLLED: each score's dice."] = None
    scores: Annotated[Sequence[int] | None, "For ROLLED: the totals."] = None
    receipt: Annotated[str | None, "For SUBMITTED: the character."] = None
    secret: Annotated[str | None, "For REVEALED."] = None

    def chained_to(self, head: str) -> "RoomEvent":
        content = msgspec.json.encode(replace(self, hash=""), order="sorted")
        return replace(self, hash=sha256(f"rw1-event:{head}:".encode() + content).hexdigest())


class Transcript(_Record, frozen=True):
    """A room's whole chain. Saved as JSON, it is what `rollwright verify` checks."""

    format: Annotated[int, "The version of this format."]
    events: Annotated[Sequence[RoomEvent], "Every event, in order."]
