"""The odds of keeping some of a group's members by rank. Unlike dice, the members all differ."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import prod
from typing import NamedTuple

from rollwright.dice.modifiers import spanning
from rollwright.dice.odds import costs
from rollwright.dice.odds.distribution import Distribution
from rollwright.dice.odds.hand_plans import count_hands
from rollwright.dice.odds.plans import Plan, planned


class _Sieve(NamedTuple):
    """Takes the members one by one, and holds the few whose fate is still open, lowest first."""

    held: int
    leaving: int
    """With one too many, the index of the one that leaves."""
    kept: slice | None
    """Which of those held count in the end. If None, none does, and those that leave count."""


def keeping_members(
    members: Sequence[Plan], ranks: range, score: Callable[[int], int], totals: range
) -> Plan:
    """The sum of the scores of the members at these ranks, where rank 0 is the highest."""
    count, below = len(members), len(members) - ranks.stop
    sieves = (
        _Sieve(ranks.stop, 0, slice(0, len(ranks))),
        _Sieve(count - ranks.start, -1, slice(below, None)),
        _Sieve(count - len(ranks), below, None),
    )
    work, sieve = min(((_work(each, members), each) for each in sieves), key=lambda pair: pair[0])
    return planned(
        totals,
        prod(float(member.size) for member in members),
        sum(member.bits for member in members),
        work + sum(member.cost for member in members),
        lambda: _sifted(sieve, [member.run() for member in members], score),
    )


def _work(sieve: _Sieve, members: Sequence[Plan]) -> float:
    width = len(spanning(*(member.values for member in members)))
    values = min(width, sum(member.size for member in members))
    states, bits, work = 1.0, 0.0, 0.0
    for number, member in enumerate(members, 1):
        moves = states * member.size
        work += 5 + moves * (0.6 + 0.03 * sieve.held + costs.product_cost(bits, member.bits))
        bits += member.bits
        held = min(number, sieve.held)
        sums = 1 if sieve.kept else 1 + max(width - 1, 1) * (number - held)
        states = min(moves, count_hands(values, held, held) * sums, costs.BEYOND_COUNTING)
        work += costs.holding_cost(states, bits)
    return work


def _sifted(
    sieve: _Sieve, members: list[Distribution], score: Callable[[int], int]
) -> Distribution:
    most, leaving, kept = sieve
    states: dict[tuple[tuple[int, ...], int], int] = {((), 0): 1}
    for member in members:
        after: defaultdict[tuple[tuple[int, ...], int], int] = defaultdict(int)
        for (held, total), weight in states.items():
            for value, ways in member.weights.items():
                hand, added = sorted((*held, value)), 0
                if len(hand) > most:
                    left = hand.pop(leaving)
                    added = 0 if kept else score(left)
                after[tuple(hand), total + added] += weight * ways
        states = after
    weights: defaultdict[int, int] = defaultdict(int)
    for (held, total), weight in states.items():
        weights[sum(map(score, held[kept])) if kept else total] += weight
    return Distribution(weights, prod(member.denominator for member in members))
