"""The odds of any modifiers at all, by following every hand: the sorted values that still count."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from math import comb, lcm

from rollwright.dice.modifiers import (
    Clamp,
    Compound,
    Count,
    Explode,
    Keep,
    Modifier,
    Reroll,
    inside,
    outside,
    share,
)
from rollwright.dice.odds.distribution import Distribution
from rollwright.dice.odds.single_die import evenly, replacements
from rollwright.dice.pool_bounds import most_explosions

Hand = tuple[int, ...]
Hands = tuple[dict[Hand, int], int]
"""Weights, and their denominator."""


def hands_of(die: Distribution, dice: int) -> Hands:
    return dict(_weighted_hands(die.weights, dice)), die.denominator**dice


def _weighted_hands(weights: dict[int, int], dice: int) -> Iterator[tuple[Hand, int]]:
    for hand in combinations_with_replacement(sorted(weights), dice):
        ways, alike, previous = 1, 0, None
        for number, value in enumerate(hand, 1):
            alike = alike + 1 if value == previous else 1
            ways = ways * (number * weights[value]) // alike
            previous = value
        yield hand, ways


def new_hands(modifier: Reroll | Explode, faces: range, matches: int) -> Hands:
    """The dice that count, of those that a modifier draws for so many matching dice."""
    if isinstance(modifier, Explode) and modifier.cap is not None:
        if not modifier.once:
            return _capped_hands(modifier.target, modifier.cap, faces, matches)
        matches = min(matches, modifier.cap)
    last, denominator = hands_of(evenly(replacements(modifier, faces)), matches)
    if modifier.once or isinstance(modifier, Reroll) or not matches:
        return last, denominator
    longest = most_explosions(matches, share(faces, modifier.target))
    exploding = dict.fromkeys(inside(faces, modifier.target), 1)
    weights = {}
    for extra in range(longest + 1):
        scale = comb(matches + extra - 1, extra) * len(faces) ** (longest - extra)
        for run, run_ways in _weighted_hands(exploding, extra):
            for hand, ways in last.items():
                weights[tuple(sorted(hand + run))] = scale * run_ways * ways
    return weights, len(faces) ** (matches + longest)


def _capped_hands(target: range, cap: int, faces: range, matches: int) -> Hands:
    if not matches:
        return {(): 1}, 1
    exploding, clear = evenly([inside(faces, target)]), evenly(outside(faces, target))
    weights = {}
    # By how many dice exploded: the orders of exploding and clear dice that have not yet ended.
    orders = {0: 1}
    for drawn in range(cap + 1):
        for exploded in [each for each in orders if drawn in (cap, matches + each)]:
            scale = orders.pop(exploded) * len(faces) ** (cap - drawn)
            last = list(_weighted_hands(clear.weights, drawn - exploded))
            for run, run_ways in _weighted_hands(exploding.weights, exploded) if last else ():
                for hand, ways in last:
                    weights[tuple(sorted(hand + run))] = scale * run_ways * ways
        following = {*orders, *(exploded + 1 for exploded in orders)}
        orders = {each: orders.get(each, 0) + orders.get(each - 1, 0) for each in following}
    return weights, len(faces) ** cap


def totals_after(modifiers: Sequence[Modifier], hands: Hands, faces: range) -> Distribution:
    for modifier in modifiers:
        if isinstance(modifier, Reroll | Explode):
            hands = _with_new_dice(hands, modifier, faces)
        else:
            assert not isinstance(modifier, Compound), "only keeps and scores follow it"
            hands = _changed(hands, modifier)
    totals: defaultdict[int, int] = defaultdict(int)
    for hand, weight in hands[0].items():
        totals[sum(hand)] += weight
    return Distribution(totals, hands[1])


def _changed(hands: Hands, modifier: Keep | Clamp | Count) -> Hands:
    weights: defaultdict[Hand, int] = defaultdict(int)
    for hand, weight in hands[0].items():
        if isinstance(modifier, Keep):
            kept = modifier.kept(len(hand))
            weights[hand[len(hand) - kept :] if modifier.keeps_highest else hand[:kept]] += weight
        else:
            weights[tuple(sorted(map(modifier.value_of, hand)))] += weight
    return weights, hands[1]


def _with_new_dice(hands: Hands, modifier: Reroll | Explode, faces: range) -> Hands:
    by_matches: defaultdict[int, list[tuple[Hand, int]]] = defaultdict(list)
    for hand, weight in hands[0].items():
        clear = tuple([value for value in hand if value not in modifier.target])
        staying = clear if isinstance(modifier, Reroll) else hand
        by_matches[len(hand) - len(clear)].append((staying, weight))
    drawn = {matches: new_hands(modifier, faces, matches) for matches in by_matches}
    common = lcm(*(denominator for _, denominator in drawn.values()))
    weights: defaultdict[Hand, int] = defaultdict(int)
    for matches, (additions, denominator) in drawn.items():
        scale = common // denominator
        for staying, weight in by_matches[matches]:
            scaled = weight * scale
            for addition, ways in additions.items():
                weights[tuple(sorted(staying + addition))] += scaled * ways
    return weights, hands[1] * common
