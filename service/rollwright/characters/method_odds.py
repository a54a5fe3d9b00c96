"""The odds of a way to get scores, so that methods and house rules can be compared."""

from collections.abc import Sequence
from typing import Annotated

from rollwright import limits
from rollwright.characters.methods import (
    Budget,
    HouseFormula,
    HouseSetRules,
    OptionKeys,
    SystemId,
    house_budget,
    house_rule,
    house_set_rules,
    points_spent,
)
from rollwright.dice import Distribution, Odds, fraction_text, odds_of
from rollwright.dice.odds.distribution import certain
from rollwright.errors import invalid_input, limit_exceeded, rule_violation
from rollwright.meter import spend
from rollwright.rules.format import Method, Rank
from rollwright.rules.set_odds import SetOdds, any_of, ranked_cost
from rollwright.rules.system import GameSystem
from rollwright.shapes import Id, Input, Value
from rollwright.text import listed


class MethodOddsInput(Input, frozen=True):
    """A way to get scores."""

    system: SystemId
    method: Annotated[Id | None, "By default the game's first method."] = None
    formula: HouseFormula = None
    budget: Budget = None
    options: OptionKeys = None
    set_rules: HouseSetRules = None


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
    score: Annotated[Odds, "Of a score picked at random from the set."]
    ranks: Annotated[Sequence[RankOdds], "Of any one score's rank."]
    best: Annotated[Odds, "Of the set's best score."]
    ranked: Annotated[Sequence[Odds], "Of the set's best score, its second best, and so on."]
    total: Annotated[Odds, "Of the set's total."]


def method_odds(game: GameSystem, request: MethodOddsInput) -> MethodOdds:
    method = game.methods[0] if request.method is None else game.method_named[request.method]
    options = game.chosen_options(request.options)
    budget = house_budget(method, request.budget)
    rules = None
    fixed: Sequence[int] = ()
    if method.formula is not None:
        rules = house_set_rules(game, method, request.formula, request.set_rules, options)
        label = rules.description
        if (cost := ranked_cost(rules, game.attribute_keys)) > limits.ODDS_COST:
            raise limit_exceeded(f"The odds of a set of {label} are too costly. Use fewer dice.")
        spend(cost)
        odds = SetOdds(rules, game.attribute_keys)
        ranked, total = odds.ranked(), odds.total()
    elif request.formula is not None or request.set_rules is not None:
        raise invalid_input(f"{method.name} is not rolled. Leave the formula and set rules out.")
    else:
        fixed = method.scores or _most_even_buy(method, len(game.attributes), budget or 0)
        label, total = listed(fixed), certain(sum(fixed))
        ranked = [certain(each) for each in sorted(fixed, reverse=True)]
    score = any_of(ranked)
    ranked_odds = [odds_of(label, each) for each in ranked]
    return MethodOdds(
        method.key,
        house_rule(game, method, rules, budget),
        fixed,
        odds_of(label, score),
        [_rank_odds(rank, score) for rank in game.ranks],
        ranked_odds[0],
        ranked_odds,
        odds_of(label, total),
    )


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
