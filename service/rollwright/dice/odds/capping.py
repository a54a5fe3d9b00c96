"""The odds of a sum of dice that share a cap on their explosions, as in `5d10x3=10`."""

import operator

from rollwright.dice.modifiers import Explode, spanning
from rollwright.dice.odds import costs
from rollwright.dice.odds.distribution import Distribution, certain, combined, either
from rollwright.dice.odds.plans import OddsPlan, planned

Split = tuple[OddsPlan, OddsPlan]
"""What a die adds if it matches the explosion's target, and if it does not."""


def capping(dice: int, first: Split, added: Split, explosion: Explode, totals: range) -> OddsPlan:
    """Follows the total so far, for each number of dice that are still owed."""
    assert explosion.cap is not None
    cap = min(explosion.cap, dice) if explosion.once else explosion.cap

    def run() -> Distribution:
        by_owed = {0: certain(0)}
        matching, clear = first[0].run(), first[1].run()
        for _ in range(dice):
            by_owed = _after_a_die(by_owed, [(matching, 1), (clear, 0)], cap)
        matching, clear = added[0].run(), added[1].run()
        finished = []
        for room in reversed(range(cap)):
            if 0 in by_owed:
                finished.append(by_owed.pop(0))
            by_owed = _after_a_die(by_owed, [(matching, -explosion.once), (clear, -1)], room)
        return either(*finished, *by_owed.values())

    values = spanning(first[0].values, first[1].values, added[0].values, added[1].values)
    size = max(first[0].size + first[1].size, added[0].size + added[1].size)
    first_bits, added_bits = max(first[0].bits, first[1].bits), max(added[0].bits, added[1].bits)
    bits = dice * first_bits + cap * added_bits
    steps, states = dice + cap, min(dice, cap) + 1
    width = min(len(totals), 1 + (len(values) - 1) * steps / 2)
    each = (size + 4) * costs.product_cost(bits / 2, max(first_bits, added_bits))
    work = first[0].cost + first[1].cost + added[0].cost + added[1].cost
    work += steps * states * (15 + width * each)
    joining = cap * len(totals) * costs.product_cost(bits, 30)
    return planned(totals, len(totals), bits, work + joining, run)


def _after_a_die(
    by_owed: dict[int, Distribution], cases: list[tuple[Distribution, int]], room: int
) -> dict[int, Distribution]:
    """Each case is what the die adds, and by how much it changes the number owed."""
    after: dict[int, Distribution] = {}
    for owed, so_far in by_owed.items():
        for die, change in cases:
            if die.weights:
                state, odds = min(owed + change, room), combined(so_far, die, operator.add)
                after[state] = either(after[state], odds) if state in after else odds
    return after
