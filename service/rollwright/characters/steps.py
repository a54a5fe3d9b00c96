"""What every recorded step can do.

A step stores its effect and not just the wish for it, so that applying it needs no pack. Only
`violations` looks at the rules: when the step is made, and again to work out departures.
"""

from collections.abc import Iterator
from enum import StrEnum
from typing import ClassVar

from msgspec import Struct

from rollwright.characters.origin import Progress


class StepKind(StrEnum):
    """What happened to a character.

    ROLLED: Its scores were rolled.
    BUILT: Its scores were bought or taken from an array.
    REROLLED: The general re-roll replaced its scores.
    ARRANGED: Its scores were assigned anew.
    BONUS: A score rose for good.
    DROP: A score dropped for a while.
    RECOVERY: Dropped scores came back.
    DETAILS: Details such as a name were written down.
    SKILLS: Its skills were chosen.
    """

    ROLLED = "ROLLED"
    BUILT = "BUILT"
    REROLLED = "REROLLED"
    ARRANGED = "ARRANGED"
    BONUS = "BONUS"
    DROP = "DROP"
    RECOVERY = "RECOVERY"
    DETAILS = "DETAILS"
    SKILLS = "SKILLS"


class Step(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """Stored in receipts and sessions: a subclass's tag and fields are never changed."""

    kind: ClassVar[StepKind]

    def fits(self, progress: Progress) -> bool:
        """False for a step out of a forged receipt that cannot even be applied."""
        raise NotImplementedError

    def violations(self, progress: Progress) -> Iterator[str]:
        raise NotImplementedError

    def applied(self, progress: Progress) -> Progress:
        raise NotImplementedError

    def summary(self, before: Progress) -> str:
        raise NotImplementedError
