"""Where a character's scores came from."""

from typing import Annotated

from msgspec import Struct

from rollwright.rules.sets import SetRules
from rollwright.shapes import Id, Int, Value


class Stored(
    Struct, frozen=True, rename="camel", omit_defaults=True, forbid_unknown_fields=True, gc=False
):
    """Kept in receipts and sessions. A field may be added, with a default, and never changed."""


class SeatClaim(Value, frozen=True, array_like=True):
    """The room roll that a receipt says it came from. Only the room can confirm it."""

    room: Annotated[Id, "The room's id."]
    seat: Annotated[Int, "The seat's number."]
    attempt: Annotated[Int, "0 for the first roll, 1 for the re-roll."]


class Origin(Stored, frozen=True):
    """A rolled character has `rules` and a `seed`; a built one has `bought`."""

    system: str
    revision: str
    attributes: tuple[str, ...]
    method: str
    options: tuple[str, ...] = ()
    rules: SetRules | None = None
    seed: str | None = None
    seat: SeatClaim | None = None
    bought: tuple[int, ...] | None = None
    budget: Int | None = None
    rolls_in_room: bool = False
    """If so it has no seed of its own for values and choices: its room rolls them."""
