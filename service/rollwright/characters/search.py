"""Finds legal picks for all of a character's open choices, within a bounded number of trials."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product
from typing import NamedTuple

from rollwright import limits
from rollwright.characters.choice_steps import out_of_bounds
from rollwright.characters.choosing import Asked, Baseline, open_options
from rollwright.characters.drawing import rolled_results, shuffled
from rollwright.characters.state import Pick, RolledTotal, Scores, State
from rollwright.characters.walk import Walk, options_of
from rollwright.meter import spend
from rollwright.rules.choices import ChoiceOption, ChoiceRule, Decision, Options

_TRIAL_COST = 10


class Solution(NamedTuple):
    assigned: Scores
    picks: dict[str, Pick | None]
    values: dict[str, RolledTotal | None]


class OutOfTrialsError(Exception):
    pass


class Search:
    """Depth-first search with backjumping: a dead end returns to a choice that led to it.

    `kept` has the options that must be among the picks. With `may_leave_open`, a choice that
    cannot be filled is passed over. `suits_scores` favours options whose primary score is high.
    """

    def __init__(self, state: State, seed: str, *, suits_scores: bool) -> None:
        self._state = state
        self._seed = seed
        self._suits_scores = suits_scores
        self._baseline = Baseline(state)
        self._trials = limits.COMPLETION_TRIALS

    def solve(
        self, decisions: Sequence[Decision], assigned: Scores, kept: Asked, *, may_leave_open: bool
    ) -> Solution | None:
        """Raises OutOfTrialsError."""
        self._decisions, self._kept, self._may_leave_open = decisions, kept, may_leave_open
        self._claims: Counter[ChoiceOption] = Counter()
        for key, options in kept.items():
            choice = self._state.game.choice_named[key]
            self._claims.update(options if choice.list else ())
            self._claims.subtract(options if choice.among else ())
        self._needed: set[str] = set().union(*[each.needs for each in decisions])
        self._found = Solution(assigned, {}, {})
        # Several picks can be combined in very many ways, and the first way nearly always does.
        for most in (1, None):
            self._most_combinations = most
            if self._search_from(0, Walk(self._state, assigned)) is None:
                return self._found
        return None

    def _spend_trials(self, trials: int) -> None:
        spend(_TRIAL_COST + trials)
        self._trials -= trials
        if self._trials < 0:
            raise OutOfTrialsError

    def _search_from(self, at: int, walk: Walk) -> frozenset[str] | None:
        """None once all is decided. Otherwise, the earlier choices that might be to blame."""
        if at == len(self._decisions):
            return self._blame_for_bounds(walk)
        decision = self._decisions[at]
        if not isinstance(decision, ChoiceRule):
            self._spend_trials(1)
            value = self._baseline.value(walk, decision, self._seed)
            self._found.values[decision.key] = value
            if value:
                walk.record(decision.key, value.total)
            return self._search_from(at + 1, walk)
        blamed: frozenset[str] = frozenset()
        for options, pick in self._candidates(decision, walk):
            self._spend_trials(1 + len(options))
            self._found.picks[decision.key] = pick
            # Only a choice that can be blamed is tried again.
            is_final = decision.key not in self._needed and not decision.adjusts_scores
            later = walk if is_final else walk.branch()
            later.take(decision, options, pick)
            causes = self._search_from(at + 1, later)
            if causes is None or is_final or decision.key not in causes:
                return causes
            blamed |= causes
        own = decision.needs if walk.applies(decision) else decision.condition_needs
        return (blamed | own) - {decision.key}

    def _blame_for_bounds(self, walk: Walk) -> frozenset[str] | None:
        state = self._state
        if state.lasting:
            picks = {
                key: pick for key, pick in {**state.picks, **self._found.picks}.items() if pick
            }
            if any(out_of_bounds(state, state.with_scores(picks=picks).bases)):
                return frozenset(key for key, pick in picks.items() if pick.adjusts)
        return None

    def _candidates(self, choice: ChoiceRule, walk: Walk) -> Iterator[tuple[Options, Pick | None]]:
        kept = self._kept.get(choice.key, ())
        old = self._baseline.pick(walk, choice)
        is_old = bool(kept) and kept == options_of(choice, old)
        violations = walk.judge(choice, kept)[1] if kept else None
        if violations and not (is_old and self._baseline.had_violations(choice, violations)):
            return
        wanted = walk.wanted(choice)
        lacking = 0 if violations or wanted is None else wanted - len(kept)
        if choice.must_roll and not self._seed_for(choice):
            lacking = 0  # Its room has yet to roll it.
        if lacking:
            for more, totals in self._additions(choice, walk, kept, lacking):
                yield kept + more, walk.pick(choice, kept + more, totals)
        if not lacking or self._may_leave_open:
            yield kept, old if is_old or not kept else walk.pick(choice, kept)

    def _additions(
        self, choice: ChoiceRule, walk: Walk, kept: Options, count: int
    ) -> Iterator[tuple[Options, tuple[int, ...]]]:
        if seed := self._seed_for(choice):
            results, totals = rolled_results(choice, walk.scope, seed, kept, count)
            self._spend_trials(len(totals))
            for at, options in enumerate(product(*results) if len(results) == count else ()):
                self._spend_trials(1)
                if not at or not walk.judge(choice, kept + options)[1]:
                    yield options, totals
            if choice.must_roll:
                return
        self._spend_trials(len(choice.options))
        pool = shuffled(open_options(choice, walk, kept), self._seed, choice.key)
        if choice.names_primaries or choice.adjusts_scores:
            primary = primary_attributes(walk.held)
            pool.sort(key=lambda option: self._rank(option, primary, walk))
        if self._claims:
            pool.sort(key=self._claim_on)
        if self._may_leave_open:
            count = min(count, len(pool))
        most = self._most_combinations if count > 1 else None
        for options in islice(combinations(pool, count), most) if count else ():
            yield options, ()

    def _seed_for(self, choice: ChoiceRule) -> str | None:
        return choice.roll and self._state.seed_for(choice.key, choice.roll, self._seed)

    def _claim_on(self, option: ChoiceOption) -> int:
        """Above 0 if it would take what a kept pick needs for itself, below if it supplies one."""
        granted = (each for grant in option.grants for each in grant.options)
        return sum(self._claims[each] for each in (option, *granted))

    def _rank(self, option: ChoiceOption, primary: list[str], walk: Walk) -> tuple[int, int]:
        """Lowest first: what raises a primary attribute, and what suits the best score."""
        raised = [each.attribute for each in option.adjustments if each.amount > 0]
        place = next((at for at, key in enumerate(primary) if key in raised), len(primary))
        is_judged = self._suits_scores and option.primary
        return place, -walk.scope.get(option.primary[0], 0) if is_judged else 0


def primary_attributes(held: Asked) -> list[str]:
    keys = (key for options in held.values() for option in options for key in option.primary)
    return list(dict.fromkeys(keys))
