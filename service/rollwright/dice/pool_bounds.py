"""What can be known of a pool without rolling it: its range, and how many dice it draws."""

from bisect import bisect_left
from collections import defaultdict
from math import inf, log

from rollwright.dice.modifiers import (
    BEYOND,
    Clamp,
    Compound,
    Explode,
    Keep,
    Reroll,
    inside,
    is_endless,
    outside,
    share,
    spanning,
    values_after,
)
from rollwright.dice.syntax import Pool

NEGLIGIBLE = 1e-16


def most_explosions(dice: int, chance: float, risk: float = NEGLIGIBLE) -> int:
    """A number of explosions that these dice pass with a probability below `risk`."""
    if not dice or not chance:
        return 0

    def is_rare(extra: int) -> bool:
        # Chernoff's bound on the tail of the negative binomial distribution.
        draws = dice + extra
        exponent = dice * log((1 - chance) * draws / dice) + extra * log(chance * draws / extra)
        return exponent < log(risk)

    above_mean = int(dice * chance / (1 - chance)) + 1
    candidates = range(above_mean, 2 * above_mean + int(-4 * log(risk) / (1 - chance)))
    return above_mean + bisect_left(candidates, True, key=is_rare)


def dice_after(modifier: Explode, dice: int, faces: range) -> int:
    """The most dice that an explosion leaves, in practice."""
    chance = 0 if modifier.once else share(faces, modifier.target)
    if modifier.cap is None:
        return 2 * dice + most_explosions(dice, chance)
    return dice + (modifier.cap if dice and chance else min(dice, modifier.cap))


def _beyond_compounding(compound: Compound, values: range, pool: Pool) -> int:
    """A value that no compounding die reaches, in practice."""
    risk = NEGLIGIBLE / max(pool.count, 1)
    added = 1 + most_explosions(1, share(pool.faces, compound.target), risk)
    return values.stop + added * pool.faces[-1]


def pool_range(pool: Pool) -> tuple[int, int]:
    """The lowest and highest total in practice, where every run of explosions ends."""
    if not pool.modifiers:
        return pool.count * pool.faces[0], pool.count * pool.faces[-1]
    bounds = _PoolRange(pool)
    return bounds.lowest(bounds.most), bounds.highest(bounds.most)


def strict_pool_range(pool: Pool) -> tuple[int | float, int | float]:
    """The same in theory: infinite where explosions can carry the total past any number."""
    bounds = _PoolRange(pool, is_strict=True)
    if not bounds.repeating:
        lowest, highest = bounds.lowest(bounds.most), bounds.highest(bounds.most)
        return lowest, inf if highest >= BEYOND // 2 else highest
    return (
        -inf if bounds.repeating[0] < 0 else bounds.lowest(bounds.most_others),
        inf if bounds.repeating[-1] > 0 else bounds.highest(bounds.most_others),
    )


class _PoolRange:
    """How many of a pool's dice can count in the end, and what each can be worth."""

    def __init__(self, pool: Pool, is_strict: bool = False) -> None:
        self.fewest = self.most = pool.count
        self.values = pool.faces
        # Of the dice that can come without end: their values, and how many other dice there are.
        self.repeating = range(0)
        self.most_others = pool.count
        for modifier in pool.modifiers:
            before = self.values
            self.values = values_after(modifier, before, pool.faces)
            self.repeating = values_after(modifier, self.repeating, pool.faces)
            if isinstance(modifier, Keep):
                self._keep(modifier)
            elif isinstance(modifier, Explode) and inside(before, modifier.target):
                self._explode(modifier, inside(before, modifier.target), pool.faces)
            elif isinstance(modifier, Compound) and not is_strict:
                stop = min(self.values.stop, _beyond_compounding(modifier, before, pool))
                self.values = range(self.values.start, stop)

    def _keep(self, keep: Keep) -> None:
        self.fewest = keep.kept(self.fewest)
        if self.repeating and not keep.counts_dropped:
            self.most, self.repeating = keep.number, range(0)
        else:
            self.most = max(keep.kept(self.most), bool(self.repeating))
        if not self.repeating:
            self.most_others = self.most

    def _explode(self, explosion: Explode, matching: range, faces: range) -> None:
        if is_endless(explosion) and self.most and inside(faces, explosion.target):
            # Each run of explosions ends in one other die.
            self.repeating = spanning(self.repeating, matching, inside(faces, explosion.target))
        else:
            self.most_others += self.most_others if explosion.cap is None else explosion.cap
        self.most = dice_after(explosion, self.most, faces)

    def lowest(self, most: int) -> int:
        return self.values[0] * (most if self.values[0] < 0 else self.fewest)

    def highest(self, most: int) -> int:
        return self.values[-1] * (most if self.values[-1] > 0 else self.fewest)


def expected_draws(pool: Pool) -> float:
    """Exact, or too high where there is a cap or where dropped dice would have drawn more."""
    draws = float(pool.count)
    if not pool.modifiers:
        return draws
    # How many dice are expected in each run of equally likely values.
    runs = {pool.faces: draws}
    for modifier in pool.modifiers:
        if isinstance(modifier, Clamp):
            runs = _clamped(runs, modifier)
        elif isinstance(modifier, Reroll | Explode | Compound):
            drawn = sum(dice * share(run, modifier.target) for run, dice in runs.items())
            if drawn and (isinstance(modifier, Compound) or not modifier.once):
                clear = 1 - share(pool.faces, modifier.target)
                drawn = drawn / clear if clear else inf
            if isinstance(modifier, Explode) and modifier.cap is not None:
                drawn = min(drawn, modifier.cap)
            draws += drawn
            if not isinstance(modifier, Compound):
                runs = _with_new_dice(runs, modifier, pool.faces, drawn)
    return draws


def _without(runs: dict[range, float], target: range) -> defaultdict[range, float]:
    rest: defaultdict[range, float] = defaultdict(float)
    for run, dice in runs.items():
        for part in outside(run, target):
            rest[part] += dice * len(part) / len(run)
    return rest


def _clamped(runs: dict[range, float], clamp: Clamp) -> dict[range, float]:
    moved = range(-1, clamp.bound) if clamp.is_minimum else range(clamp.bound + 1, 2**32)
    rest = _without(runs, moved)
    rest[range(clamp.bound, clamp.bound + 1)] += sum(
        dice * share(run, moved) for run, dice in runs.items()
    )
    return rest


def _with_new_dice(
    runs: dict[range, float], modifier: Reroll | Explode, faces: range, drawn: float
) -> dict[range, float]:
    is_reroll = isinstance(modifier, Reroll)
    after = _without(runs, modifier.target) if is_reroll else defaultdict(float, runs)
    after[faces] += drawn
    return _without(after, modifier.target) if is_reroll and not modifier.once else after
