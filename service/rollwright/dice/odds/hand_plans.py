"""Prices the work of hands.py, by counting how many hands each modifier can leave."""

from collections.abc import Sequence
from math import exp, lgamma, log2

from rollwright.dice.modifiers import (
    Explode,
    Keep,
    Modifier,
    Reroll,
    inside,
    is_endless,
    share,
    values_after,
)
from rollwright.dice.odds import costs
from rollwright.dice.odds.distribution import Distribution
from rollwright.dice.odds.hands import hands_of, new_hands, totals_after
from rollwright.dice.odds.plans import OddsPlan, planned
from rollwright.dice.odds.single_die import replacements
from rollwright.dice.pool_bounds import most_explosions
from rollwright.dice.syntax import Pool

_SAMPLES = 8
_LOG_OF_TOO_MANY = 40


def following_hands(
    pool: Pool, die: OddsPlan, modifiers: Sequence[Modifier], totals: range
) -> OddsPlan:
    """`die` is one of the pool's dice as it is before these, the last of the pool's modifiers."""
    estimate = _HandEstimate(pool, die)
    first = pool.modifiers[0]
    # Fresh dice that explode are just what an explosion draws, and that is far quicker to list.
    opening = first if isinstance(first, Explode) and is_endless(first) else None
    if opening:
        estimate.open_with(opening)
        modifiers = modifiers[1:]
    estimate.visit(estimate.hands)
    for modifier in modifiers:
        estimate.apply(modifier)

    def run() -> Distribution:
        if opening:
            return totals_after(modifiers, new_hands(opening, pool.faces, pool.count), pool.faces)
        return totals_after(modifiers, hands_of(die.run(), pool.count), pool.faces)

    return planned(totals, estimate.hands, estimate.bits, die.cost + estimate.cost, run)


def count_hands(values: float, fewest: int, most: int) -> float:
    """At least the number of hands of these sizes, from so many values."""
    if not values or most <= 0:
        return float(fewest <= 0)
    largest = lgamma(values + most) - lgamma(values) - lgamma(most + 1)
    sizes = min(most - max(fewest, 0) + 1, (values + most) / values)
    return exp(min(largest, _LOG_OF_TOO_MANY)) * sizes


class _HandEstimate:
    def __init__(self, pool: Pool, die: OddsPlan) -> None:
        self.faces = pool.faces
        self.values = die.values
        self.fewest = self.most = pool.count
        self.hands = count_hands(die.size, pool.count, pool.count)
        self.bits = die.bits * pool.count
        self.cost = 0.0
        # Straight after an explosion: its target, and the most dice that can be outside it.
        self.last_explosion: tuple[range, int] | None = None

    def visit(self, hands: float) -> None:
        each = 1.5 + 0.06 * self.most + costs.product_cost(self.bits / 2, self.bits / 2)
        self.cost += 10 + hands * each

    def open_with(self, explosion: Explode) -> None:
        self.hands, extra, self.bits = self._drawn(explosion, self.most)
        self.last_explosion = explosion.target, self.most
        self.most += extra

    def apply(self, modifier: Modifier) -> None:
        self.visit(self.hands)
        if isinstance(modifier, Reroll | Explode):
            self._add_dice(modifier)
        else:
            self.last_explosion = None
        if isinstance(modifier, Keep):
            self.fewest, self.most = modifier.kept(self.fewest), modifier.kept(self.most)
        self.values = values_after(modifier, self.values, self.faces)
        self.hands = min(self.hands, count_hands(len(self.values), self.fewest, self.most))

    def _add_dice(self, modifier: Reroll | Explode) -> None:
        matching = len(inside(self.values, modifier.target))
        matches = self.most if matching else 0
        if self.last_explosion and not inside(self.last_explosion[0], modifier.target):
            matches = min(matches, self.last_explosion[1])
        most_drawn, extra, bits = self._drawn(modifier, matches)
        stride = matches // _SAMPLES + 1
        pairs = stride * sum(
            self._hands_with(matched, matching) * self._drawn(modifier, matched)[0]
            for matched in range(matches, -1, -stride)
        )
        self.hands = min(pairs, self.hands * most_drawn, exp(_LOG_OF_TOO_MANY))
        self.bits += bits
        self.last_explosion = None
        if isinstance(modifier, Explode):
            self.last_explosion = (modifier.target, self.most) if is_endless(modifier) else None
            self.most += matches + extra
            self.cost += (matches + 1) * (modifier.cap or 0) * (matches + 3)
        self.cost += (matches + 1) * (50 + len(self.faces) * costs.ENTRY / 10)
        self.visit(self.hands + most_drawn)

    def _hands_with(self, matched: int, matching_values: int) -> float:
        clear_values = len(self.values) - matching_values
        clear = count_hands(clear_values, self.fewest - matched, self.most - matched)
        return min(self.hands, clear * count_hands(matching_values, matched, matched))

    def _drawn(self, modifier: Reroll | Explode, matches: int) -> tuple[float, int, float]:
        """For `new_hands`: its hands, its most dice beyond one a match, its denominator's bits."""
        if isinstance(modifier, Explode) and modifier.cap is not None:
            if matches and not modifier.once:
                return self._drawn_up_to(modifier.cap, modifier.target, matches)
            matches = min(matches, modifier.cap)
        last_faces = sum(map(len, replacements(modifier, self.faces)))
        hands = count_hands(last_faces, matches, matches)
        if modifier.once or isinstance(modifier, Reroll) or not matches:
            return hands, 0, matches * log2(last_faces or 1)
        extra = most_explosions(matches, share(self.faces, modifier.target))
        runs = count_hands(len(self.faces) - last_faces, 0, extra)
        return hands * runs, extra, (matches + extra) * log2(len(self.faces))

    def _drawn_up_to(self, cap: int, target: range, matches: int) -> tuple[float, int, float]:
        exploding = len(inside(self.faces, target))
        last = count_hands(len(self.faces) - exploding, 0, min(matches, cap))
        hands = min(last * count_hands(exploding, 0, cap), count_hands(len(self.faces), 0, cap))
        return hands, max(cap - matches, 0), cap * log2(len(self.faces))
