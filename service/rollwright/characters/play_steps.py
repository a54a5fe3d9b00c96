"""The steps that change a character's scores in play: for good, or for a while."""

from collections.abc import Iterator
from typing import ClassVar, Self

from msgspec.structs import replace

from rollwright import limits
from rollwright.characters.state import State
from rollwright.characters.steps import Step, StepKind
from rollwright.errors import invalid_input
from rollwright.rules.format import Score
from rollwright.text import listed


class _LastingChange(Step, frozen=True):
    sign: ClassVar[int]
    position: int
    amount: int

    @staticmethod
    def limit(state: State) -> int:
        """The score at which such changes stop."""
        raise NotImplementedError

    @classmethod
    def asked(cls, state: State, attribute: str, amount: int) -> Self:
        if amount < 1:
            raise invalid_input(f"A {cls.kind.lower()} is 1 or more.")
        position = state.attribute_named[attribute].position
        room = cls.sign * (cls.limit(state) - state.bases[position])
        return cls(position, max(1, min(amount, room)))

    def _result(self, state: State) -> int:
        return state.bases[self.position] + self.sign * self.amount

    def fits(self, state: State) -> bool:
        known = 0 <= self.position < len(state.bases)
        return known and self.amount > 0 and self._result(state) in limits.PACK_SCORES

    def _past_limit(self, state: State, plural: str) -> Iterator[str]:
        if self.sign * (self._result(state) - self.limit(state)) > 0:
            name, base = state.attribute_name(self.position), state.bases[self.position]
            yield f"{name} is {base}, and {plural} stop at {self.limit(state)}."

    def applied(self, state: State) -> State:
        change = state.lasting.get(self.position, 0) + self.sign * self.amount
        return state.with_scores(lasting={**state.lasting, self.position: change})

    def _in_words(self, before: State, verb: str, plural: str) -> str:
        name, result = before.attribute_name(self.position), self._result(before)
        at_limit = f", where {plural} stop" if result == self.limit(before) else ""
        return f"{verb} {name} by {self.amount} to {result}{at_limit}."


class Bonus(_LastingChange, frozen=True, tag="bonus"):
    kind: ClassVar = StepKind.BONUS
    sign: ClassVar = 1

    @staticmethod
    def limit(state: State) -> int:
        return state.game.cap(state.origin.options)

    def violations(self, state: State) -> Iterator[str]:
        if state.game.bonuses:
            yield from self._past_limit(state, "bonuses")
        else:
            yield f"{state.game.name} has no lasting bonuses."

    def summary(self, before: State) -> str:
        return self._in_words(before, "Raised", "bonuses")


class Fall(_LastingChange, frozen=True, tag="fall"):
    kind: ClassVar = StepKind.FALL
    sign: ClassVar = -1

    @staticmethod
    def limit(state: State) -> int:
        rule = state.game.falls
        return state.game.min_score if not rule or rule.floor is None else rule.floor

    def violations(self, state: State) -> Iterator[str]:
        return self._past_limit(state, "falls")

    def house_rules(self, state: State) -> Iterator[str]:
        if not state.game.falls:
            name = state.attribute_name(self.position)
            yield f"{name} fell by {self.amount} for good, where the game has no such rule."

    def summary(self, before: State) -> str:
        return self._in_words(before, "Lowered", "falls")


def _dropped_scores(state: State, position: int) -> list[int]:
    """Where a drop of one rank, two ranks and so on would leave a score."""
    current = state.current[position]
    tops = [rank.max_score for rank in state.game.ranks if rank.max_score < current]
    return tops[::-1] or [current]


class Drop(Step, frozen=True, tag="drop"):
    kind: ClassVar = StepKind.DROP
    position: int
    score: Score

    @classmethod
    def asked(cls, state: State, attribute: str, ranks: int) -> Self:
        """A drop stops at the lowest rank."""
        if ranks < 1:
            raise invalid_input("A drop is 1 rank or more.")
        position = state.attribute_named[attribute].position
        return cls(position, _dropped_scores(state, position)[:ranks][-1])

    def fits(self, state: State) -> bool:
        return 0 <= self.position < len(state.bases)

    def violations(self, state: State) -> Iterator[str]:
        if not state.game.drops:
            yield f"{state.game.name} has no temporary drops."
        elif self.score not in _dropped_scores(state, self.position):
            yield f"{self.score} is not the top of a lower rank."

    def applied(self, state: State) -> State:
        score = self.score if self.score < state.bases[self.position] else None
        return replace(state, drops={**state.drops, self.position: score})

    def summary(self, before: State) -> str:
        name = before.attribute_name(self.position)
        if before.current[self.position] == self.score:
            return f"{name} stayed at {self.score}, in the lowest rank."
        return f"Dropped {name} from {before.current[self.position]} to {self.score}."


class Recover(Step, frozen=True, tag="recover"):
    kind: ClassVar = StepKind.RECOVERY
    position: int | None = None

    @classmethod
    def asked(cls, state: State, attribute: str | None) -> Self:
        return cls(None if attribute is None else state.attribute_named[attribute].position)

    def _recovered(self, state: State) -> list[int]:
        return [position for position in state.drops if self.position in (None, position)]

    def fits(self, state: State) -> bool:
        return bool(self._recovered(state))

    def violations(self, state: State) -> Iterator[str]:
        if not self._recovered(state):
            yield "There is no such drop to recover from."

    def applied(self, state: State) -> State:
        recovered = self._recovered(state)
        drops = {at: score for at, score in state.drops.items() if at not in recovered}
        return replace(state, drops=drops)

    def summary(self, before: State) -> str:
        return f"Recovered {listed(map(before.attribute_name, self._recovered(before)))}."
