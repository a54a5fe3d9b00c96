"""The odds of what one die adds to a pool, with the dice that replace it or explode from it."""

import operator
from collections import defaultdict
from collections.abc import Sequence
from math import log2

from msgspec import Struct

from rollwright.dice.modifiers import (
    Clamp,
    Compound,
    Count,
    Explode,
    Reroll,
    inside,
    outside,
    share,
    spanning,
    values_after,
)
from rollwright.dice.odds import costs
from rollwright.dice.odds.distribution import Distribution, combined, either
from rollwright.dice.odds.plans import OddsPlan, adding, joining, mapping, planned
from rollwright.dice.pool_bounds import most_explosions

DieModifier = Reroll | Explode | Compound | Clamp | Count


def evenly(parts: Sequence[range]) -> Distribution:
    weights = {value: 1 for part in parts for value in part}
    return Distribution(weights, len(weights))


def fair_die(parts: Sequence[range]) -> OddsPlan:
    sides = sum(map(len, parts))
    return planned(spanning(*parts), sides, log2(sides), 0, lambda: evenly(parts))


def replacements(modifier: Reroll | Explode, faces: range) -> list[range]:
    """The faces on which the last die that a modifier draws may land."""
    return [faces] if modifier.once else outside(faces, modifier.target)


class SingleDie(Struct, frozen=True):
    faces: range
    risk: float
    """The probability that may be lost in cutting one run of explosions short."""

    def through(self, modifiers: Sequence[DieModifier], die: OddsPlan) -> OddsPlan:
        if not modifiers or not die.values:
            return die
        modifier, rest = modifiers[0], modifiers[1:]
        if isinstance(modifier, Clamp | Count):
            values = values_after(modifier, die.values, self.faces)
            return self.through(rest, mapping(die, modifier.value_of, values, is_whole=True))
        if not inside(die.values, modifier.target):
            return self.through(rest, die)
        if isinstance(modifier, Reroll):
            return self.through(rest, self._rerolled(die, modifier))
        if isinstance(modifier, Compound):
            # The same sum as an explosion gives, but later modifiers see it as one die.
            explosion = Explode(modifier.text, modifier.target, once=False)
            return self.through(rest, self.through([explosion], die))
        matching, clear = self.split(die, modifier.target, rest)
        return joining(clear, adding(matching, self._added_by(modifier, rest)))

    def split(
        self, die: OddsPlan, target: range, rest: Sequence[DieModifier]
    ) -> tuple[OddsPlan, OddsPlan]:
        """What the die comes to in the cases where it matches, and in those where it does not."""
        return (
            self.through(rest, _only(die, [inside(die.values, target)])),
            self.through(rest, _only(die, outside(die.values, target))),
        )

    def _added_by(self, explosion: Explode, rest: Sequence[DieModifier]) -> OddsPlan:
        fresh = fair_die([self.faces])
        chance = share(self.faces, explosion.target)
        if explosion.once or not chance:
            return self.through(rest, fresh)
        matching, clear = self.split(fresh, explosion.target, rest)
        return _run_of(matching, clear, most_explosions(1, chance, self.risk))

    def _rerolled(self, die: OddsPlan, reroll: Reroll) -> OddsPlan:
        fresh = fair_die(replacements(reroll, self.faces))

        def run() -> Distribution:
            before, new = die.run(), fresh.run()
            weights: defaultdict[int, int] = defaultdict(int)
            rerolled = 0
            for value, weight in before.weights.items():
                if value in reroll.target:
                    rerolled += weight
                else:
                    weights[value] = weight * new.denominator
            for value in new.weights if rerolled else ():
                weights[value] += rerolled
            return Distribution(weights, before.denominator * new.denominator)

        values = values_after(reroll, die.values, self.faces)
        work = die.cost + fresh.cost
        return planned(values, die.size + fresh.size, die.bits + fresh.bits, work, run)


def _only(die: OddsPlan, parts: list[range]) -> OddsPlan:
    """The cases in which the die's value is in one of these parts."""

    def run() -> Distribution:
        odds = die.run()
        weights = {
            value: weight
            for part in parts
            for value, weight in odds.weights.items()
            if value in part
        }
        return Distribution(weights, odds.denominator)

    return planned(spanning(*parts), min(die.size, sum(map(len, parts))), die.bits, die.cost, run)


def _run_of(matching: OddsPlan, clear: OddsPlan, longest: int) -> OddsPlan:
    """Up to `longest` dice that explode, and then one that does not."""

    def run() -> Distribution:
        exploding, last = matching.run(), clear.run()
        if len(exploding.weights) == 1:
            # The usual case, where each length of run has one sum, takes a single pass.
            ((value, weight),), whole = exploding.weights.items(), exploding.denominator
            runs: defaultdict[int, int] = defaultdict(int)
            for length in range(longest + 1):
                runs[value * length] += weight**length * whole ** (longest - length)
            return combined(Distribution(runs, whole**longest), last, operator.add)
        odds = last
        for _ in range(longest):
            odds = either(last, combined(exploding, odds, operator.add))
        return odds

    values = range(
        clear.values.start + longest * min(0, matching.values[0]),
        clear.values.stop + longest * max(0, matching.values[-1]),
    )
    size = clear.size * (longest + 1) if matching.size == 1 else len(values)
    bits = clear.bits + longest * matching.bits
    each = (matching.size + 2) * costs.product_cost(bits * 0.7, matching.bits)
    work = longest * (5 + (min(size, len(values)) + clear.size) / 2 * each)
    return planned(values, size, bits, matching.cost + clear.cost + work, run)
