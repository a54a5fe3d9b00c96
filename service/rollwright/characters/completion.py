"""Makes every open decision of a character from its seed, by the rules."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from rollwright.characters.choice_steps import GiveSeed
from rollwright.characters.choosing import (
    Asked,
    ChoiceInput,
    asked_options,
    changes,
    choose,
    consequences,
)
from rollwright.characters.detail_steps import ChooseSkills, Describe
from rollwright.characters.drawing import shuffled
from rollwright.characters.receipts import AnyStep
from rollwright.characters.score_steps import Arrange, RerollScores, allowed_swaps, can_arrange
from rollwright.characters.search import OutOfTrialsError, Search, Solution, primary_attributes
from rollwright.characters.state import Scores, State
from rollwright.characters.walk import options_of
from rollwright.dice import Stream, new_seed
from rollwright.rules.choices import ChoiceRule, Decision
from rollwright.rules.format import DetailRule, SkillRule
from rollwright.text import same_text


def completion(state: State, choices: Sequence[ChoiceInput] = ()) -> list[list[AnyStep]]:
    """The steps, a list for each decision. `choices` are kept, or else refused as by `choose`."""
    asked, errors = asked_options(state.game, choices) if choices else ({}, [])
    if errors:
        choose(state, choices)
    seed = state.seed or new_seed()
    solver = _Solver(state, seed, asked)
    solution = solver.solution(may_leave_open=False)
    if solution is None and not any(RerollScores().violations(state)) and solver.is_hopeless():
        rerolled = RerollScores().applied(state)
        steps: list[AnyStep] = [RerollScores(), *(mended := consequences(state, rerolled))]
        for step in mended:
            rerolled = step.applied(rerolled)
        return [steps, *completion(rerolled, choices)]
    solution = solution or _Solver(state, seed, asked).solution(may_leave_open=True)
    if solution is None:
        steps = [*choose(state, choices)] if choices else []
        seed = next((step.seed for step in steps if isinstance(step, GiveSeed)), seed)
    else:
        is_moved = solution.assigned != state.assigned
        steps = [Arrange(solution.assigned, automatic=True)] if is_moved else []
        steps += changes(state, solution.picks, solution.values)
    steps += _suggested_text(state, seed)
    if steps and not (state.seed or state.origin.rolls_in_room) and GiveSeed(seed) not in steps:
        steps.insert(0, GiveSeed(seed))
    return [steps]


class _Solver:
    """Adds arranging to the search for picks."""

    def __init__(self, state: State, seed: str, asked: Asked) -> None:
        self._state = state
        self._decisions = list(state.game.decision_named.values())
        made = {
            choice.key: options_of(choice, state.picks[choice.key])
            for choice in state.game.choices
            if choice.key in state.picks
        }
        self._kept = {**made, **asked}
        is_settled = state.is_arranged or state.draws  # A room's dice may depend on the order.
        self._arranges = bool(state.rolled.kept) and not is_settled and can_arrange(state)
        self._search = Search(state, seed, suits_scores=not self._arranges)

    def solution(self, *, may_leave_open: bool) -> Solution | None:
        with suppress(OutOfTrialsError):
            if suited := self._arranges and not may_leave_open and self._suited_to_primaries():
                return suited
            return self._first(self._decisions, self._state.assigned, self._kept, may_leave_open)
        return None

    def is_hopeless(self) -> bool:
        """Whether these scores allow no finished character at all."""
        with suppress(OutOfTrialsError):
            return self._first(self._decisions, self._state.assigned, {}, False) is None
        return False

    def _suited_to_primaries(self) -> Solution | None:
        """First settles the choices that name primary attributes, since the order follows them."""
        leading = [at for at, each in enumerate(self._decisions) if _names_primaries(each)]
        if not leading:
            return None
        kept, assigned = self._kept, self._state.assigned
        # A pick that was given later in the order may rule out a leading option.
        given = [at for at, each in enumerate(self._decisions) if each.key in kept]
        first = self._first(self._decisions[: max(leading + given) + 1], assigned, kept, False)
        picks = first.picks if first else {}
        for choice in (self._decisions[at] for at in leading):
            if isinstance(choice, ChoiceRule) and picks.get(choice.key):
                kept = {**kept, choice.key: options_of(choice, picks[choice.key])}
        return self._first(self._decisions, self._best_first(primary_attributes(kept)), kept, False)

    def _first(
        self, decisions: Sequence[Decision], assigned: Scores, kept: Asked, may_leave_open: bool
    ) -> Solution | None:
        solutions = (
            self._search.solve(decisions, order, kept, may_leave_open=may_leave_open)
            for order in self._orders(assigned)
        )
        return next(filter(None, solutions), None)

    def _orders(self, assigned: Scores) -> Iterator[Scores]:
        """The order itself, and then each that is one swap away."""
        yield assigned
        for one, other in combinations(range(len(assigned)), 2) if self._arranges else ():
            if assigned[one] != assigned[other]:
                order = _swapped(assigned, one, other)
                if self._is_allowed(order):
                    yield order

    def _best_first(self, primary: list[str]) -> Scores:
        order, keys = self._state.assigned, self._state.origin.attributes
        unplaced = list(range(len(order)))
        for position in (keys.index(key) for key in primary if key in keys):
            best = max(unplaced, key=lambda at: (order[at], at == position))
            if self._is_allowed(better := _swapped(order, position, best)):
                order = better
            unplaced.remove(position)
        return order

    def _is_allowed(self, order: Scores) -> bool:
        return allowed_swaps(self._state) is None or not any(Arrange(order).violations(self._state))


def _names_primaries(decision: Decision) -> bool:
    return isinstance(decision, ChoiceRule) and decision.names_primaries


def _swapped(scores: Scores, one: int, other: int) -> Scores:
    order = list(scores)
    order[one], order[other] = order[other], order[one]
    return tuple(order)


def _suggested_text(state: State, seed: str) -> Iterator[Describe | ChooseSkills]:
    written = {}
    for rule in state.game.details:
        have = state.details.get(rule.key, ())
        if rule.suggestions and (more := _suggestions(rule, have, seed)):
            written[rule.key] = have + more
    if written:
        yield Describe(written)
    rule_of_skills = state.game.skills
    if rule_of_skills and not state.skills and (skills := _skills(rule_of_skills, seed)):
        yield ChooseSkills(skills)


def _suggestions(rule: DetailRule, have: tuple[str, ...], seed: str) -> tuple[str, ...]:
    usable = [
        text
        for text in rule.suggestions
        if text not in have and (text.isdecimal() or not rule.is_number)
    ]
    texts = shuffled(usable, seed, rule.key)[: max(0, rule.count - len(have))]
    if rule.endings and not rule.is_number:
        endings = shuffled(rule.endings, seed, f"{rule.key}/ending")
        return tuple(f"{text} {endings[at % len(endings)]}" for at, text in enumerate(texts))
    return tuple(texts)


def _skills(rule: SkillRule, seed: str) -> tuple[tuple[str, int], ...]:
    distinct = list({same_text(name): name for name in rule.suggestions}.values())
    names = shuffled(distinct, seed, rule.key)[: rule.count]
    if len(names) < rule.count:
        return ()
    stream, points, levels = Stream(seed, f"pick/{rule.key}/levels"), rule.points, []
    for later in reversed(range(rule.count)):
        least = max(rule.min_level, points - later * rule.max_level)
        most = min(rule.max_level, points - later * rule.min_level)
        levels.append(least - 1 + stream.face(most - least + 1))
        points -= levels[-1]
    return tuple(zip(names, sorted(levels, reverse=True), strict=True))
