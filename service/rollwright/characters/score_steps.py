"""The steps that give a new character its scores: the re-roll, and arranging."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import ClassVar, Self

from rollwright.characters.state import Scores, State, roll_scores
from rollwright.characters.steps import Step, StepKind
from rollwright.characters.walk import Walk
from rollwright.dice import parse_condition
from rollwright.errors import rule_violation
from rollwright.meter import spend
from rollwright.rules.format import Score
from rollwright.rules.sets import swaps_in_words
from rollwright.rules.sheets import ScoreInput
from rollwright.rules.system import scores_in_order
from rollwright.rules.wording import unmet
from rollwright.text import listed

# A forged receipt may show a few re-rolls as departures, but not make the server roll for ever.
_MOST_FORGED_REROLLS = 3


def _settled(state: State) -> Iterator[str]:
    if any(state.lasting.values()):
        yield "The scores are settled: one has changed for good."
    if any(score is not None for score in state.drops.values()):
        yield "A score has dropped: recover it first."


def set_violations(scores: Sequence[int | None], wanted: Sequence[int], what: str) -> Iterator[str]:
    """Where `scores` use more than the set `wanted`."""
    if extra := Counter(score for score in scores if score is not None) - Counter(wanted):
        yield (
            f"Use each of {what} once: {listed(sorted(wanted, reverse=True))}."
            f" No {' or '.join(map(str, extra))} is left to assign."
        )


class RerollScores(Step, frozen=True, tag="reroll"):
    kind: ClassVar = StepKind.REROLLED

    def fits(self, state: State) -> bool:
        return bool(state.rolled.kept) and state.rerolls < _MOST_FORGED_REROLLS

    def violations(self, state: State) -> Iterator[str]:
        game = state.game
        if not game.reroll:
            yield f"{game.name} has no general re-roll."
        if not state.rolled.kept:
            yield "These scores were not rolled, so they cannot be re-rolled."
        if state.origin.seat:
            yield "These scores were rolled in a room: only its host can grant a re-roll."
        if state.rerolls:
            yield "The one general re-roll has been used."
        yield from _settled(state)
        if game.reroll and game.reroll.when:
            scope = Walk(state).scope
            if not scope.value_of(game.may_reroll):
                needs = unmet(parse_condition(game.reroll.when), scope)
                yield f"A re-roll needs {' and '.join(needs) or game.reroll.when}."

    def applied(self, state: State) -> State:
        rerolls = state.rerolls + 1
        rolled = roll_scores(state.origin, rerolls)
        totals = tuple(roll.total for roll in rolled.kept)
        return state.with_scores(
            rolled=rolled, assigned=totals, rerolls=rerolls, is_arranged=False, lasting={}
        )

    def summary(self, before: State) -> str:
        return "Took the general re-roll."


def is_low_set(state: State) -> bool:
    """Whether the pack would suggest a re-roll for these scores."""
    game = state.game
    if not game.reroll or not state.rolled.kept:
        return False
    average = game.reroll.suggested_below_average
    if average is not None and sum(state.assigned) < average * len(state.assigned):
        return True
    return bool(game.reroll.suggested_when and Walk(state).scope.value_of(game.should_reroll))


class Arrange(Step, frozen=True, tag="arrange"):
    kind: ClassVar = StepKind.ARRANGED
    scores: tuple[Score, ...]
    automatic: bool = False
    """True if `complete` made it, and so may make it anew."""

    @classmethod
    def asked(cls, state: State, scores: Sequence[ScoreInput]) -> Self:
        ordered = scores_in_order(state.attribute_named, scores)
        if None in ordered:
            lacking = [state.attribute_name(at) for at, s in enumerate(ordered) if s is None]
            violations = _arrangement_violations(state, ordered)
            raise rule_violation([f"Give a score for {listed(lacking)}.", *violations])
        return cls(tuple(score for score in ordered if score is not None))

    def fits(self, state: State) -> bool:
        return len(self.scores) == len(state.assigned)

    def violations(self, state: State) -> Iterator[str]:
        return _arrangement_violations(state, self.scores)

    def applied(self, state: State) -> State:
        return state.with_scores(assigned=self.scores, is_arranged=not self.automatic, lasting={})

    def summary(self, before: State) -> str:
        placed = (f"{before.attribute_name(at)} {score}" for at, score in enumerate(self.scores))
        return f"Arranged the scores: {listed(placed)}."


def allowed_swaps(state: State) -> int | None:
    """None if arranging is free."""
    rules = state.origin.rules
    swaps = rules.swaps if rules else None
    swaps = state.game.swaps(state.method, state.origin.options) if swaps is None else swaps
    return None if swaps is None or 0 < swaps >= len(state.assigned) - 1 else swaps


def can_arrange(state: State) -> bool:
    return allowed_swaps(state) != 0 and not any(_settled(state))


def _arrangement_violations(state: State, scores: Sequence[int | None]) -> Iterator[str]:
    swaps = allowed_swaps(state)
    if swaps == 0:
        yield _in_order(state)
    # Totals that are taken from a changed sheet cannot match, so saying so would mislead.
    if settled := list(_settled(state)):
        yield from settled
    elif violations := list(set_violations(scores, state.assigned, "the character's totals")):
        hint = " Arrange them as they were before its choices adjusted them."
        yield violations[0] + hint * (state.bases != state.assigned)
    elif swaps and None not in scores and not is_within_swaps(state.first_scores, scores, swaps):
        first = listed(state.first_scores)
        yield f"Only {swaps_in_words(swaps)} of two scores may be made, from {first}."


def _in_order(state: State) -> str:
    game, rules = state.game, state.origin.rules
    if rules and rules.swaps == 0:
        return "By a house rule these scores stay in the order rolled."
    freeing = [option.key for option in game.options if option.allows_arranging or option.swaps]
    alternative = (
        f" unless the option {' or '.join(freeing)} is on from the start" if freeing else ""
    )
    return f"In {game.name} these scores stay in the order rolled{alternative}."


def is_within_swaps(first: Scores, wanted: Sequence[int | None], swaps: int) -> bool:
    """Whether so many swaps can turn one order into the other. Equal scores give several ways."""

    @cache
    def fewest(wrong: tuple[tuple[int, int], ...]) -> int:
        spend(10 * len(wrong))
        if not wrong:
            return 0
        (has, needs), *rest = wrong
        if (needs, has) in rest:
            rest.remove((needs, has))
            return 1 + fewest(tuple(rest))
        sources = {at for at, (other, _) in enumerate(rest) if other == needs}
        after = ([*rest[:at], (has, rest[at][1]), *rest[at + 1 :]] for at in sources)
        return 1 + min((fewest(tuple(sorted(each))) for each in after), default=len(first))

    pairs = zip(first, wanted, strict=True)
    wrong = sorted((has, needs) for has, needs in pairs if has != needs and needs is not None)
    return len(wrong) <= 2 * swaps and (len(wrong) <= swaps + 1 or fewest(tuple(wrong)) <= swaps)
