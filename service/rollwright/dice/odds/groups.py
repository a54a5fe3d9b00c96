"""The odds of keeping some of a group's members by rank. Unlike dice, the members all differ."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from math import prod

from rollwright.dice.modifiers import BEYOND, spanning
from rollwright.dice.odds import costs
from rollwright.dice.odds.distribution import Distribution
from rollwright.dice.odds.hand_plans import count_hands
from rollwright.dice.odds.hands import Hand
from rollwright.dice.odds.keeping import Scorer
from rollwright.dice.odds.plans import OddsPlan, planned


def keeping_members(
    members: Sequence[OddsPlan], ranks: range, score: Scorer, totals: range
) -> OddsPlan:
    """The sum of the scores of the members at these ranks, where rank 0 is the highest."""
    count, bits = len(members), sum(member.bits for member in members)
    width = len(spanning(*(member.values for member in members)))
    values = min(width, sum(member.size for member in members))
    # Members are ranked from the end that is nearer to the kept ones.
    sign = 1 if ranks.stop <= count - ranks.start else -1
    near = ranks if sign > 0 else range(count - ranks.stop, count - ranks.start)
    method: Callable[[list[Distribution]], dict[int, int]]
    if len(ranks) == 1:
        each = 0.3 + 2 * costs.product_cost(bits, max(member.bits for member in members))
        work = values * count * (near.stop + 1) * each + costs.holding_cost(values, bits)
        method = partial(_at_rank, rank=near.start, sign=sign, score=score)
    else:
        work = _work(members, near.stop, values, 0)
        method = partial(_holding_kept, ranks=near, sign=sign, score=score)
        if (other := _work(members, count - len(ranks), values, max(width - 1, 1))) < work:
            work, method = other, partial(_holding_dropped, ranks=ranks, score=score)

    def run() -> Distribution:
        odds = [member.run() for member in members]
        return Distribution(method(odds), prod(each.denominator for each in odds))

    size = prod(float(member.size) for member in members)
    return planned(totals, size, bits, work + sum(member.cost for member in members), run)


def _work(members: Sequence[OddsPlan], held: int, values: float, spread: int) -> float:
    """To follow each hand of `held` members, and a sum that each other widens by `spread`."""
    states, bits, work = 1.0, 0.0, 0.0
    for number, member in enumerate(members, 1):
        moves = states * member.size
        work += 5 + moves * (0.6 + 0.03 * held + costs.product_cost(bits, member.bits))
        bits += member.bits
        hand = min(number, held)
        sums = 1 + spread * (number - hand)
        states = min(moves, count_hands(values, hand, hand) * sums, costs.BEYOND_COUNTING)
        work += costs.holding_cost(states, bits)
    return work


def _at_rank(members: list[Distribution], rank: int, sign: int, score: Scorer) -> dict[int, int]:
    """The member at a rank is no further than a value if at most `rank` members are beyond it."""
    beyond = [sum(member.weights.values()) for member in members]
    within = [0] * len(members)
    weights: defaultdict[int, int] = defaultdict(int)
    before = 0
    for value in sorted({value for each in members for value in each.weights}, reverse=sign < 0):
        # By how many members are beyond the value.
        ways = [1] + [0] * rank
        for index, member in enumerate(members):
            weight = member.weights.get(value, 0)
            within[index] += weight
            beyond[index] -= weight
            for number in range(rank, 0, -1):
                ways[number] = ways[number] * within[index] + ways[number - 1] * beyond[index]
            ways[0] *= within[index]
        if (now := sum(ways)) > before:
            weights[score(value)] += now - before
            before = now
    return weights


def _holding_kept(
    members: list[Distribution], ranks: range, sign: int, score: Scorer
) -> dict[int, int]:
    """Follows the best members so far, lowest first, as far as the last kept rank.

    Each member competes for the lowest place, so running sums give the odds of that place's winner.
    """
    hands: dict[Hand, int] = {(-BEYOND,) * ranks.stop: 1}
    for member in members:
        ways = {sign * value: weight for value, weight in member.weights.items()}
        by_rest: defaultdict[Hand, dict[int, int]] = defaultdict(dict)
        for hand, weight in hands.items():
            by_rest[hand[1:]][hand[0]] = weight
        hands = {}
        for rest, lowest in by_rest.items():
            held_below = new_up_to = 0
            for value in sorted(lowest | ways):
                held, new = lowest.get(value, 0), ways.get(value, 0)
                new_up_to += new
                if weight := held * new_up_to + held_below * new:
                    at = bisect(rest, value)
                    hand = (*rest[:at], value, *rest[at:])
                    hands[hand] = hands.get(hand, 0) + weight
                held_below += held
    weights: defaultdict[int, int] = defaultdict(int)
    for hand, weight in hands.items():
        weights[sum([score(sign * value) for value in hand[: len(ranks)]])] += weight
    return weights


def _holding_dropped(members: list[Distribution], ranks: range, score: Scorer) -> dict[int, int]:
    """Follows the lowest and highest members so far, and the sum of those between them."""
    dropped, below = len(members) - len(ranks), len(members) - ranks.stop
    states: dict[tuple[Hand, int], int] = {((), 0): 1}
    for member in members:
        after: defaultdict[tuple[Hand, int], int] = defaultdict(int)
        for (held, total), weight in states.items():
            for value, ways in member.weights.items():
                hand = sorted((*held, value))
                added = score(hand.pop(below)) if len(hand) > dropped else 0
                after[tuple(hand), total + added] += weight * ways
        states = after
    weights: defaultdict[int, int] = defaultdict(int)
    for (_, total), weight in states.items():
        weights[total] += weight
    return weights
