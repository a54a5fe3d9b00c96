"""What every recorded step can do.

A step stores its effect and not just the request for it, so that applying it needs no pack. Only
`violations` and `house_rules` look at the rules: when the step is made, and to work out departures.
"""

from collections.abc import Iterable
from enum import StrEnum
from typing import ClassVar

from rollwright.characters.origin import Stored
from rollwright.characters.state import State


class StepKind(StrEnum):
    """What happened to a character.

    ROLLED: Its scores were rolled.
    BUILT: Its scores were bought or taken from an array.
    REROLLED: The general re-roll replaced its scores.
    ARRANGED: Its scores were assigned anew.
    CHOICES: Choices were made or opened again, or values such as gold were rolled.
    SEEDED: A built character got the seed for its rolled values.
    BONUS: A score rose for good.
    FALL: A score fell for good.
    DROP: A score dropped for a while.
    RECOVERY: Dropped scores came back.
    DETAILS: Details such as a name were written down.
    SKILLS: Its skills were chosen.
    """

    ROLLED = "ROLLED"
    BUILT = "BUILT"
    REROLLED = "REROLLED"
    ARRANGED = "ARRANGED"
    CHOICES = "CHOICES"
    SEEDED = "SEEDED"
    BONUS = "BONUS"
    FALL = "FALL"
    DROP = "DROP"
    RECOVERY = "RECOVERY"
    DETAILS = "DETAILS"
    SKILLS = "SKILLS"


class Step(Stored, frozen=True, tag_field="step", kw_only=True):
    """A subclass's tag is never changed."""

    kind: ClassVar[StepKind]
    follows: bool = False
    """True if it came with the step before it, and is undone with it."""

    def fits(self, state: State) -> bool:
        """False for a step out of a forged receipt that cannot even be applied."""
        raise NotImplementedError

    def violations(self, state: State) -> Iterable[str]:
        return ()

    def house_rules(self, state: State) -> Iterable[str]:
        """What is allowed, though the game has no rule for it."""
        return ()

    def applied(self, state: State) -> State:
        raise NotImplementedError

    def summary(self, before: State) -> str:
        raise NotImplementedError
