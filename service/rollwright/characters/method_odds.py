"""The odds of a way to get scores, so that methods and house rules can be compared."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Annotated

from rollwright import limits
from rollwright.caches import ByteCache
from rollwright.characters.methods import (
    Budget,
    HouseFormula,
    OptionKeys,
    SystemId,
    house_budget,
    house_formula,
    house_rule,
    points_spent,
)
from rollwright.dice import (
    Distribution,
    Formula,
    Odds,
    distribution,
    fraction_text,
    odds_cost,
    odds_of,
    parse,
    ranking_cost,
)
from rollwright.errors import invalid_input, limit_exceeded, rule_violation
from rollwright.meter import spend
from rollwright.rules.format import Method, Rank
from rollwright.rules.system import GameSystem
from rollwright.shapes import Id, Input, Value
from rollwright.text import listed

_shares: ByteCache[tuple[str, int], dict[int, Fraction]] = ByteCache(2 * 1024 * 1024)


class MethodOddsInput(Input, frozen=True):
    """A way to get scores."""

    system: SystemId
    method: Annotated[Id | None, "By default the game's first method."] = None
    formula: HouseFormula = None
    budget: Budget = None
    options: OptionKeys = None


class RankOdds(Value, frozen=True):
    """How likely a score is to have one rank."""

    rank: Annotated[str, "The rank's name."]
    probability: Annotated[float, "From 0 to 1."]
    fraction: Annotated[str, "The same exactly, in lowest terms."]


class MethodOdds(Value, frozen=True):
    """What a method gives. A point-buy is judged by the most even scores that it can buy."""

    method: Annotated[Id, "The method's key."]
    house_rule: Annotated[str | None, "The house rule in force, if any."]
    fixed_scores: Annotated[Sequence[int], "The array, or the most even buy; empty for a roll."]
    score: Annotated[Odds, "Of any one score."]
    ranks: Annotated[Sequence[RankOdds], "Of any one score's rank."]
    best: Annotated[Odds, "Of the set's best score."]
    ranked: Annotated[Sequence[Odds], "Of the set's best score, its second best, and so on."]
    total: Annotated[Odds, "Of the set's total."]


def set_cost(formula: Formula, count: int) -> int:
    """Estimated microseconds for the odds of a set's total."""
    totals = (int(formula.highest - formula.lowest) + 1) * count
    words = 1 + formula.expected_draws * count / 16
    return odds_cost(formula) + int(totals**2 * words / 40)


def method_odds_cost(formula: Formula, count: int) -> int:
    """The same, with the odds of each ranked score."""
    scores = formula.highest - formula.lowest + 1
    bits = 4 * formula.expected_draws
    return set_cost(formula, count) + int(min(ranking_cost(float(scores), bits, count), 10**15))


def share_at_or_below(formula_text: str, count: int, total: int) -> Fraction | None:
    shares = _shares.get((formula_text, count))
    if shares is None:
        shares = _cumulative_shares(formula_text, count)
        size = 1024 + sum(200 + share.denominator.bit_length() // 3 for share in shares.values())
        _shares.keep((formula_text, count), shares, size)
    return shares.get(total)


def _cumulative_shares(formula_text: str, count: int) -> dict[int, Fraction]:
    formula = parse(formula_text)
    if (cost := set_cost(formula, count)) > limits.QUICK_ODDS_COST:
        return {}
    spend(cost)
    totals = distribution(formula).repeated(count)
    running = zip(totals.weights, accumulate(totals.weights.values()), strict=True)
    return {total: Fraction(weight, totals.denominator) for total, weight in running}


def method_odds(game: GameSystem, input: MethodOddsInput) -> MethodOdds:
    method = game.methods[0] if input.method is None else game.method_named[input.method]
    options = game.chosen_options(input.options)
    budget = house_budget(method, input.budget)
    count = len(game.attributes)
    formula = None
    fixed: Sequence[int] = ()
    if method.formula is not None:
        label = formula = house_formula(game, method, input.formula, options)
        if method_odds_cost(parse(formula), count) > limits.ODDS_COST:
            raise limit_exceeded(f"The odds of a set of {formula} are too costly. Use fewer dice.")
        score = distribution(parse(formula))
        ranked, total = score.ranked(count), score.repeated(count)
    elif input.formula is not None:
        raise invalid_input(f"{method.name} is not rolled. Leave the formula out.")
    else:
        fixed = method.scores or _most_even_buy(method, count, budget or 0)
        label = listed(fixed)
        score, total = _any_of(fixed), _any_of([sum(fixed)])
        ranked = [_any_of([each]) for each in sorted(fixed, reverse=True)]
    ranked_odds = [odds_of(label, each) for each in ranked]
    return MethodOdds(
        method.key,
        house_rule(method, formula, budget),
        fixed,
        odds_of(label, score),
        [_rank_odds(rank, score) for rank in game.ranks],
        ranked_odds[0],
        ranked_odds,
        odds_of(label, total),
    )


def _any_of(scores: Sequence[int]) -> Distribution:
    return Distribution(dict(Counter(sorted(scores))), len(scores))


def _rank_odds(rank: Rank, score: Distribution) -> RankOdds:
    chance = score.chance(lambda total: rank.min_score <= total <= rank.max_score)
    return RankOdds(rank.name, float(chance), fraction_text(chance))


def _most_even_buy(method: Method, count: int, budget: int) -> list[int]:
    scores = [method.costs[0].score] * count
    if points_spent(method, scores) > budget:
        raise rule_violation([f"A budget of {budget} cannot buy even the lowest scores."])
    for cost in method.costs[1:]:
        for position in range(count):
            raised = [*scores[:position], cost.score, *scores[position + 1 :]]
            if points_spent(method, raised) > budget:
                return scores
            scores = raised
    return scores
