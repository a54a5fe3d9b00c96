"""The exact odds of a set of scores under its rules."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import accumulate
from math import lcm

from rollwright import limits
from rollwright.caches import ByteCache
from rollwright.dice import Distribution, distribution, odds_cost, ranking_cost, sum_of_highest
from rollwright.errors import limit_exceeded, rule_violation
from rollwright.meter import spend
from rollwright.rules.sets import SetRules

_totals: ByteCache[tuple[SetRules, tuple[str, ...]], Totals | None] = ByteCache(2 * 1024 * 1024)


class Totals:
    """The cumulative odds of a set's total, for percentiles."""

    def __init__(self, rules: SetRules, every_set: Distribution) -> None:
        accepted = _accepted(rules, every_set)
        self.acceptance = Fraction(accepted.denominator, every_set.denominator)
        """The share of sets that the rules accept."""
        running = zip(accepted.weights, accumulate(accepted.weights.values()), strict=True)
        self.at_or_below = {total: Fraction(w, accepted.denominator) for total, w in running}
        self.size = len(self.at_or_below) * (200 + accepted.denominator.bit_length() // 3)


def totals_of(rules: SetRules, attributes: tuple[str, ...]) -> Totals | None:
    """None if they are too costly to work out while answering a request."""
    key = rules, attributes
    if key in _totals:
        return _totals.get(key)
    most = limits.QUICK_ODDS_COST if rules.is_plain else limits.SET_ODDS_COST
    totals = None
    if (cost := total_cost(rules, attributes)) <= most:
        spend(cost)
        totals = Totals(rules, SetOdds(rules, attributes).sum_of(lambda score: score))
    own_size = 1024 + 4 * len(rules.description) + 100 * len(attributes)
    return _totals.keep(key, totals, own_size + (totals.size if totals else 0))


def expected_sets(rules: SetRules, attributes: tuple[str, ...]) -> float:
    """How many sets are rolled on average. Refuses rules that too few sets meet."""
    if not rules.bounds_total:
        return 1
    totals = totals_of(rules, attributes)
    if totals is None:
        raise limit_exceeded(f"{rules.description} has too many dice for a bound on its total.")
    if totals.acceptance * limits.RAREST_SET < 1:
        share = f"Only 1 set in {round(1 / totals.acceptance):,}" if totals.acceptance else "No set"
        raise rule_violation(
            [
                f"{share} meets these rules: {rules.description}."
                f" Widen the total, so that at least 1 in {limits.RAREST_SET} does."
            ]
        )
    return float(1 / totals.acceptance)


def total_cost(rules: SetRules, attributes: Sequence[str]) -> int:
    """Estimated microseconds for the odds of a set's total."""
    dice = rules.dice(attributes)
    scores = max(int(each.highest - each.lowest) + 1 for each in dice)
    totals = scores * len(attributes)
    words = 1 + sum(each.expected_draws for each in dice) / 16
    pairs = totals**2 / (12 if rules.formulas or rules.rolls else 40)
    return sum(map(odds_cost, set(dice))) + int(pairs * words * (rules.rolls or 4) / 4)


def ranked_cost(rules: SetRules, attributes: Sequence[str]) -> int:
    """Estimated microseconds for the odds of the total and of each ranked score."""
    dice = rules.dice(attributes)
    scores = int(max(each.highest for each in dice) - min(each.lowest for each in dice)) + 1
    total = total_cost(rules, attributes)
    listing = ranking_cost(scores, 4 * max(each.expected_draws for each in dice), len(dice))
    each = total * len(attributes) if rules.bounds_total else len(dice) ** 2 * bool(rules.formulas)
    return int(min(total + listing + scores * each, 10**15))


class SetOdds:
    """Each method gives the distribution of something about one set."""

    def __init__(self, rules: SetRules, attributes: Sequence[str]) -> None:
        self._rules = rules
        self._count = len(attributes)
        dice = Counter(rules.dice(attributes))
        self._dice = [(distribution(formula), rolls) for formula, rolls in dice.items()]

    def sum_of(self, worth: Callable[[int], int]) -> Distribution:
        """The sum of `worth` over the kept scores, in any set. `worth` must never decrease."""
        dice = [(odds.map(worth), rolls) for odds, rolls in self._dice]
        if self._rules.rolls:
            return sum_of_highest(*dice[0], self._count)
        return reduce(Distribution.plus, [odds.repeated(rolls) for odds, rolls in dice])

    def total(self) -> Distribution:
        return _accepted(self._rules, self.sum_of(lambda score: score))

    def ranked(self) -> list[Distribution]:
        """The best score, the second best, and so on."""
        if len(self._dice) == 1 and not self._rules.bounds_total:
            [(odds, rolls)] = self._dice
            return odds.ranked(rolls)[: self._count]
        scores = sorted({score for odds, _ in self._dice for score in odds.weights})
        reaching = [self._reaching(score) for score in scores]
        return [
            _from_chances(scores, [each.chance(rank.__lt__) for each in reaching])
            for rank in range(self._count)
        ]

    def _reaching(self, least: int) -> Distribution:
        """How many kept scores are `least` or more, in an accepted set."""
        if not self._rules.bounds_total:
            return self.sum_of(lambda score: int(score >= least))
        # One sum holds both the count and the total, as its high and its low digits.
        lowest = min(min(odds.weights) for odds, _ in self._dice)
        base = len(limits.PACK_SCORES) * self._count
        sums = self.sum_of(partial(_counted, least, lowest, base))
        weights: Counter[int] = Counter()
        for packed, weight in sums.weights.items():
            count, above_lowest = divmod(packed, base)
            if self._rules.accepts(above_lowest + lowest * self._count):
                weights[count] += weight
        return Distribution(dict(weights), weights.total())


def any_of(ranked: Sequence[Distribution]) -> Distribution:
    """The distribution of a score picked at random from a set."""
    chances: dict[int, Fraction] = {}
    for odds in ranked:
        for score, weight in odds.weights.items():
            chances[score] = chances.get(score, 0) + Fraction(weight, odds.denominator)
    return _weighted({score: chances[score] / len(ranked) for score in sorted(chances)})


def _counted(least: int, lowest: int, base: int, score: int) -> int:
    return score - lowest + base * (score >= least)


def _accepted(rules: SetRules, totals: Distribution) -> Distribution:
    weights = {total: weight for total, weight in totals.weights.items() if rules.accepts(total)}
    return Distribution(weights, sum(weights.values()))


def _from_chances(scores: list[int], at_least: list[Fraction]) -> Distribution:
    pairs = zip(scores, at_least, [*at_least[1:], Fraction(0)], strict=True)
    return _weighted({score: chance - above for score, chance, above in pairs if chance > above})


def _weighted(chances: dict[int, Fraction]) -> Distribution:
    denominator = lcm(*(chance.denominator for chance in chances.values()))
    weights = {score: int(chance * denominator) for score, chance in chances.items()}
    return Distribution(weights, denominator)
