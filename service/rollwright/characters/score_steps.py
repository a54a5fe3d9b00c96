"""The steps that change a character's scores."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import ClassVar, Self

from msgspec.structs import replace

from rollwright import limits
from rollwright.characters.origin import Progress, roll_scores
from rollwright.characters.steps import Step, StepKind
from rollwright.errors import invalid_input, rule_violation
from rollwright.rules.format import Score
from rollwright.rules.sheets import ScoreInput
from rollwright.rules.system import scores_in_order
from rollwright.text import listed

# A forged receipt may show a few re-rolls as departures, but not make the server roll for ever.
_MOST_FORGED_REROLLS = 3


def _unsettled(progress: Progress) -> Iterator[str]:
    if progress.bases != progress.assigned:
        yield "The scores are settled: a lasting bonus has been given."
    if progress.drops:
        yield "A score has dropped: recover it first."


def set_faults(scores: Sequence[int | None], wanted: Sequence[int], what: str) -> Iterator[str]:
    """Where `scores` use more than the set `wanted`."""
    if extra := Counter(score for score in scores if score is not None) - Counter(wanted):
        yield (
            f"Use each of {what} once: {listed(sorted(wanted, reverse=True))}."
            f" No {' or '.join(map(str, extra))} is left to assign."
        )


class Reroll(Step, frozen=True, tag=1):
    kind: ClassVar = StepKind.REROLLED

    def fits(self, progress: Progress) -> bool:
        return bool(progress.rolls) and progress.rerolls < _MOST_FORGED_REROLLS

    def violations(self, progress: Progress) -> Iterator[str]:
        if not progress.game.reroll:
            yield f"{progress.game.name} has no general re-roll."
        if not progress.rolls:
            yield "These scores were not rolled, so they cannot be re-rolled."
        if progress.origin.seat:
            yield "These scores were rolled in a room: only its host can grant a re-roll."
        if progress.rerolls:
            yield "The one general re-roll has been used."
        yield from _unsettled(progress)

    def applied(self, progress: Progress) -> Progress:
        rerolls = progress.rerolls + 1
        rolls = roll_scores(progress.game, progress.origin, rerolls)
        totals = tuple(roll.total for roll in rolls)
        return replace(progress, rolls=rolls, assigned=totals, bases=totals, rerolls=rerolls)

    def summary(self, before: Progress) -> str:
        return "Took the general re-roll."


class Arrange(Step, frozen=True, tag=2):
    kind: ClassVar = StepKind.ARRANGED
    scores: tuple[Score, ...]

    @classmethod
    def asked(cls, progress: Progress, scores: Sequence[ScoreInput]) -> Self:
        ordered = scores_in_order(progress.attribute_named, scores)
        if None in ordered:
            lacking = [progress.attribute_name(at) for at, s in enumerate(ordered) if s is None]
            faults = _arrangement_faults(progress, ordered)
            raise rule_violation([f"Give a score for {listed(lacking)}.", *faults])
        return cls(tuple(score for score in ordered if score is not None))

    def fits(self, progress: Progress) -> bool:
        return len(self.scores) == len(progress.assigned)

    def violations(self, progress: Progress) -> Iterator[str]:
        return _arrangement_faults(progress, self.scores)

    def applied(self, progress: Progress) -> Progress:
        return replace(progress, assigned=self.scores, bases=self.scores)

    def summary(self, before: Progress) -> str:
        placed = (f"{before.attribute_name(at)} {score}" for at, score in enumerate(self.scores))
        return f"Arranged the scores: {listed(placed)}."


def _arrangement_faults(progress: Progress, scores: Sequence[int | None]) -> Iterator[str]:
    game = progress.game
    method = game.method_named.get(progress.origin.method)
    freeing = [option.key for option in game.options if option.allows_arranging]
    if method and method.in_order and set(freeing).isdisjoint(progress.origin.options):
        way_out = f" unless the option {freeing[0]} is on from the start" if freeing else ""
        yield f"In {game.name} these scores stay in the order rolled{way_out}."
    yield from set_faults(scores, progress.assigned, "the character's totals")
    yield from _unsettled(progress)


def _cap(progress: Progress) -> int | None:
    rule = progress.game.bonuses
    return progress.game.raised_by(progress.origin.options, rule.cap) if rule else None


class Bonus(Step, frozen=True, tag=3):
    kind: ClassVar = StepKind.BONUS
    position: int
    amount: int

    @classmethod
    def asked(cls, progress: Progress, attribute: str, amount: int) -> Self:
        """A bonus stops at the cap."""
        if amount < 1:
            raise invalid_input("A bonus is 1 or more.")
        position = progress.attribute_named[attribute].position
        room = (_cap(progress) or 0) - progress.bases[position]
        return cls(position, max(1, min(amount, room)))

    def fits(self, progress: Progress) -> bool:
        known = 0 <= self.position < len(progress.bases)
        return known and self.amount > 0 and self._raised(progress) in limits.PACK_SCORES

    def _raised(self, progress: Progress) -> int:
        return progress.bases[self.position] + self.amount

    def violations(self, progress: Progress) -> Iterator[str]:
        cap = _cap(progress)
        if cap is None:
            yield f"{progress.game.name} has no lasting bonuses."
        elif self._raised(progress) > cap:
            name, base = progress.attribute_name(self.position), progress.bases[self.position]
            yield f"{name} is {base}, and bonuses stop at {cap}."

    def applied(self, progress: Progress) -> Progress:
        bases = list(progress.bases)
        bases[self.position] += self.amount
        return replace(progress, bases=tuple(bases))

    def summary(self, before: Progress) -> str:
        raised = self._raised(before)
        at_cap = ", where bonuses stop" if raised == _cap(before) else ""
        return (
            f"Raised {before.attribute_name(self.position)} by {self.amount} to {raised}{at_cap}."
        )


def _dropped_scores(progress: Progress, position: int) -> list[int]:
    """Where a drop of one rank, two ranks and so on would leave a score."""
    current = progress.current[position]
    tops = [rank.max_score for rank in progress.game.ranks if rank.max_score < current]
    return tops[::-1] or [current]


class Drop(Step, frozen=True, tag=4):
    kind: ClassVar = StepKind.DROP
    position: int
    score: Score

    @classmethod
    def asked(cls, progress: Progress, attribute: str, ranks: int) -> Self:
        """A drop stops at the lowest rank."""
        if ranks < 1:
            raise invalid_input("A drop is 1 rank or more.")
        position = progress.attribute_named[attribute].position
        return cls(position, _dropped_scores(progress, position)[:ranks][-1])

    def fits(self, progress: Progress) -> bool:
        return 0 <= self.position < len(progress.bases)

    def violations(self, progress: Progress) -> Iterator[str]:
        if not progress.game.drops:
            yield f"{progress.game.name} has no temporary drops."
        elif self.score not in _dropped_scores(progress, self.position):
            yield f"{self.score} is not the top of a lower rank."

    def applied(self, progress: Progress) -> Progress:
        return replace(progress, drops={**progress.drops, self.position: self.score})

    def summary(self, before: Progress) -> str:
        name = before.attribute_name(self.position)
        if before.current[self.position] == self.score:
            return f"{name} stayed at {self.score}, in the lowest rank."
        return f"Dropped {name} from {before.current[self.position]} to {self.score}."


class Recover(Step, frozen=True, tag=5):
    kind: ClassVar = StepKind.RECOVERY
    position: int | None

    @classmethod
    def asked(cls, progress: Progress, attribute: str | None) -> Self:
        return cls(None if attribute is None else progress.attribute_named[attribute].position)

    def _recovered(self, progress: Progress) -> list[int]:
        return [position for position in progress.drops if self.position in (None, position)]

    def fits(self, progress: Progress) -> bool:
        return bool(self._recovered(progress))

    def violations(self, progress: Progress) -> Iterator[str]:
        if not self._recovered(progress):
            yield "There is no such drop to recover from."

    def applied(self, progress: Progress) -> Progress:
        recovered = self._recovered(progress)
        drops = {at: score for at, score in progress.drops.items() if at not in recovered}
        return replace(progress, drops=drops)

    def summary(self, before: Progress) -> str:
        return f"Recovered {listed(map(before.attribute_name, self._recovered(before)))}."
