"""The odds of keeping some of a pool's dice by rank, without listing the ways they can fall."""

from collections import defaultdict
from collections.abc import Callable

from rollwright.dice.odds import costs
from rollwright.dice.odds.distribution import Distribution, in_order
from rollwright.dice.odds.plans import OddsPlan, planned

Scorer = Callable[[int], int]
"""What a kept die or member adds to the total, given its value."""


def keeping(die: OddsPlan, dice: int, ranks: range, score: Scorer, scores: range) -> OddsPlan:
    """The sum of the scores of the dice at these ranks, where rank 0 is the highest."""
    from_top = ranks.stop <= dice - ranks.start
    if not from_top:
        ranks = range(dice - ranks.stop, dice - ranks.start)

    def run() -> Distribution:
        odds = die.run()
        values = sorted(odds.weights, reverse=from_top)
        faces = [(score(value), odds.weights[value]) for value in values]
        return Distribution(_kept_sum(faces, dice, ranks), odds.denominator**dice)

    kept, reach, bits = len(ranks), ranks.stop, die.bits * dice
    moves = reach * (reach + 1) / 2
    sums = moves + len(scores) / 2 * (kept**3 - kept) / 6
    early_bits = min(bits, reach * (die.bits + dice.bit_length()))
    each_face = (
        (moves + reach + 2) * (0.5 + costs.product_cost(bits, early_bits / 3))
        + costs.product_cost(bits, bits) / 2
        + sums * costs.product_cost(early_bits / 2, early_bits / 4)
        + len(scores) * kept * (kept - 1) / 4 * costs.product_cost(bits, early_bits / 2)
    )
    work = die.cost + die.size * each_face + costs.holding_cost(len(scores) * kept**2 / 8, 0)
    totals = range(scores[0] * kept, scores[-1] * kept + 1)
    return planned(totals, len(totals), bits, work, run)


def sum_of_highest(odds: Distribution, count: int, keep: int) -> Distribution:
    """The sum of the `keep` highest of `count` independent totals. The caller prices the work."""
    faces = sorted(odds.weights.items(), reverse=True)
    return in_order(Distribution(_kept_sum(faces, count, range(keep)), odds.denominator**count))


def _kept_sum(faces: list[tuple[int, int]], dice: int, ranks: range) -> dict[int, int]:
    """Goes through the faces in rank order, choosing how many dice show each.

    `placed[n]` has the weights of each sum when n dice have their faces. Once the last kept rank
    is filled, the other dice may show any later face, and all those ways are counted at once.
    """
    reach = ranks.stop
    counted = [max(0, number - ranks.start) for number in range(reach + 1)]
    placed: list[defaultdict[int, int]] = [defaultdict(int) for _ in range(reach + 1)]
    placed[0][0] = 1
    later = sum(weight for _, weight in faces)
    later_ways = _ways_for_the_rest(later, dice, reach)
    for score, weight in faces:
        later -= weight
        any_ways, later_ways = later_ways, _ways_for_the_rest(later, dice, reach)
        for before in reversed(range(reach)):
            sums = placed[before].items()
            if not sums:
                continue
            filling = any_ways[before] - later_ways[before]
            ways = 1
            for after in range(before + 1, reach + 1):
                if after < reach:
                    ways = ways * weight * (dice - after + 1) // (after - before)
                    filling -= ways * later_ways[after]
                else:
                    ways = filling
                target, added = placed[after], score * (counted[after] - counted[before])
                for total, total_weight in sums:
                    target[total + added] += total_weight * ways
    return placed[reach]


def _ways_for_the_rest(weight: int, dice: int, reach: int) -> list[int]:
    """For each n below `reach`, `weight ** (dice - n)`."""
    powers = [weight ** (dice - reach + 1)]
    for _ in range(reach - 1):
        powers.append(powers[-1] * weight)
    return powers[::-1]
