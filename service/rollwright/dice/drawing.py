"""Rolls a whole tree: which pools are drawn, in what order, and which a group drops."""

from collections.abc import Sequence

from rollwright.dice.arithmetic import Locate, compiled
from rollwright.dice.die import DICE, Die
from rollwright.dice.modifiers import Keep
from rollwright.dice.pools import DROPPED, KEPT, PoolRoller, pool_roller
from rollwright.dice.stream import FaceSource
from rollwright.dice.syntax import Group, If, Pool, Tree, walk


class Draws(dict[int, int]):
    """The totals of a formula's pools, by index. Each is rolled when it is first read."""

    __slots__ = ("_rollers", "_source", "dice")

    def __init__(self, rollers: Sequence[PoolRoller], source: FaceSource) -> None:
        self._rollers = rollers
        self._source = source
        self.dice: dict[int, list[Die]] = {}

    def __missing__(self, index: int) -> int:
        dice = self.dice[index] = []
        total = self[index] = self._rollers[index](self._source, dice)
        return total


def pools_in(tree: Tree) -> list[Pool]:
    return [part for part in walk(tree) if isinstance(part, Pool)]


def locate_among(pools: Sequence[Pool]) -> Locate:
    indexes = {id(pool): index for index, pool in enumerate(pools)}
    return lambda pool: indexes[id(pool)]


def tree_roller(root: Tree) -> PoolRoller:
    """For a tree that has no names, and whose total is whole."""
    if isinstance(root, Pool):
        return pool_roller(root)
    parts = list(walk(root))
    pools = [part for part in parts if isinstance(part, Pool)]
    locate = locate_among(pools)
    rollers, evaluate = list(map(pool_roller, pools)), compiled(root, locate)

    def roll_all(source: FaceSource, record: list[Die]) -> int:
        totals = []
        for roll_pool in rollers:
            totals.append(roll_pool(source, record))
        return evaluate(totals).numerator

    if not any(isinstance(part, If | Group) for part in parts):
        return roll_all
    groups = [_Members(part, locate) for part in parts if isinstance(part, Group)]

    def roll_as_needed(source: FaceSource, record: list[Die]) -> int:
        draws = Draws(rollers, source)
        total = evaluate(draws)
        for group in groups:
            group.mark_dropped(draws)
        for dice in draws.dice.values():
            record += dice
        return total.numerator

    return roll_as_needed


class _Members:
    def __init__(self, group: Group, locate: Locate) -> None:
        self._keeps: list[tuple[bool, int]] = []
        staying = len(group.members)
        for modifier in group.modifiers:
            if isinstance(modifier, Keep):
                staying = modifier.kept(staying)
                self._keeps.append((modifier.keeps_highest, staying))
        self._totals = [compiled(member, locate) for member in group.members]
        self._pools = [list(map(locate, pools_in(member))) for member in group.members]
        self._all_pools = {index for indexes in self._pools for index in indexes}

    def mark_dropped(self, draws: Draws) -> None:
        if self._all_pools.isdisjoint(draws):
            return
        totals = [total(draws) for total in self._totals]
        kept: Sequence[int] = range(len(totals))
        for keeps_highest, staying in self._keeps:
            # The sort is stable, so as with dice the earlier of two equal members is kept.
            ranked = sorted(kept, key=totals.__getitem__, reverse=keeps_highest)
            kept = ranked[:staying]
            for member in ranked[staying:]:
                for index in self._pools[member]:
                    _drop(draws.dice.get(index, []))


def _drop(dice: list[Die]) -> None:
    for index, die in enumerate(dice):
        if die.status is KEPT:
            dice[index] = DICE[die.sides, die.face, die.value, DROPPED, die.exploded]
