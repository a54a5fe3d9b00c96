"""The odds of any modifiers at all, by following every hand: the sorted values that still count."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from math import comb, lcm

from rollwright.dice.modifiers import Clamp, Count, Explode, Keep, Modifier, Reroll, inside, share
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


def totals_after(modifiers: Sequence[Modifier], hands: Hands, faces: range) -> Distribution:
    for modifier in modifiers:
        if isinstance(modifier, Reroll | Explode):
            hands = _with_new_dice(hands, modifier, faces)
        else:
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
