"""What can be known of a pool without rolling it: its range, and how many dice it draws."""

from bisect import bisect_left
from collections import defaultdict
from math import log

from rollwright.dice.modifiers import (
    Clamp,
    Explode,
    Keep,
    Reroll,
    inside,
    outside,
    share,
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
    return 2 * dice + (0 if modifier.once else most_explosions(dice, share(faces, modifier.target)))


def pool_range(pool: Pool) -> tuple[int, int, bool]:
    """The lowest and highest total in practice, and whether there may be dice without end."""
    fewest = most = pool.count
    values = pool.faces
    is_endless = False
    for modifier in pool.modifiers:
        if isinstance(modifier, Keep):
            fewest = modifier.kept(fewest)
            if is_endless and not modifier.counts_dropped:
                most, is_endless = modifier.number, False
            else:
                most = max(modifier.kept(most), is_endless)
        elif isinstance(modifier, Explode) and inside(values, modifier.target):
            repeats = not modifier.once and bool(inside(pool.faces, modifier.target))
            is_endless = is_endless or (repeats and most > 0)
            most = dice_after(modifier, most, pool.faces)
        values = values_after(modifier, values, pool.faces)
    lowest = values[0] * (most if values[0] < 0 else fewest)
    highest = values[-1] * (most if values[-1] > 0 else fewest)
    return lowest, highest, is_endless


def expected_draws(pool: Pool) -> float:
    """Exact, but for counting dropped dice as if they could still be re-rolled or explode."""
    draws = float(pool.count)
    # How many dice are expected in each run of equally likely values.
    runs = {pool.faces: draws}
    for modifier in pool.modifiers:
        if isinstance(modifier, Clamp):
            runs = _clamped(runs, modifier)
        elif isinstance(modifier, Reroll | Explode):
            drawn = sum(dice * share(run, modifier.target) for run, dice in runs.items())
            if not modifier.once:
                drawn /= 1 - share(pool.faces, modifier.target)
            draws += drawn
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
