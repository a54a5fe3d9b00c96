"""One rolled die."""

from enum import StrEnum
from typing import Annotated

from rollwright.shapes import Value

SHARED_SIDES = frozenset([*range(1, 21), 100])


class DieStatus(StrEnum):
    """Whether a die counts towards the total.

    KEPT: It counts.
    DROPPED: A keep or drop modifier set it aside, alone or with its member of a group.
    REROLLED: A later die replaced it.
    COMPOUNDED: Its face was added to the value of an earlier die, by `!!`.
    """

    KEPT = "KEPT"
    DROPPED = "DROPPED"
    REROLLED = "REROLLED"
    COMPOUNDED = "COMPOUNDED"


class Die(Value, frozen=True, eq=False, gc=False):
    """One die of a roll, whether or not it counts."""

    sides: Annotated[int, "Its number of sides: 3 for a Fate die."]
    face: Annotated[int, "The face as drawn, from 1 to `sides`."]
    value: Annotated[
        int,
        "What it counts as if it is kept: the face, less 2 for a Fate die, after `!!`, `min` "
        "and `max`; or 1 if `cs` or `cf` counts it, else 0; or -1 if `df` deducts it.",
    ]
    status: Annotated[DieStatus, "Whether it counts towards the total."]
    exploded: Annotated[bool, "Whether it added another die."]


_Fields = tuple[int, int, int, DieStatus, bool]


class _Dice(dict[_Fields, Die]):
    """Any die, by its fields. The usual ones, some thousands at most, are made only once."""

    def __missing__(self, fields: _Fields) -> Die:
        sides, face, value, _, _ = fields
        if sides not in SHARED_SIDES or value not in (face, -1, 0, 1):
            return Die(*fields)
        return self.setdefault(fields, Die(*fields))


DICE = _Dice()
