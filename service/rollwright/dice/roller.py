"""Rolls sets of scores. A small formula has few ways to fall, so each is worked out only once."""

from collections.abc import Iterator
from math import ceil
from typing import Any

from rollwright.dice.formula import Formula
from rollwright.dice.rolling import Roll, roll
from rollwright.dice.stream import (
    BYTE_SIDES,
    OutOfFacesError,
    Replay,
    Stream,
    block,
    byte_translation,
)

MOST_ENTRIES = 6_000
_MOST_EXPECTED_DRAWS = 12
_SPARE_DEPTH = 3


class _Memory:
    """What the branches of one trie have in common."""

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.depth = ceil(formula.expected_draws) + _SPARE_DEPTH
        self.entries = 0


class _Branch(dict[int, "_Branch | Roll"]):
    """An unfinished roll. The next face leads to another, or to the finished roll."""

    __slots__ = ("_drawn", "_memory")

    def __init__(self, memory: _Memory, drawn: bytes) -> None:
        self._memory = memory
        self._drawn = drawn

    def __missing__(self, face: int) -> "_Branch | Roll":
        memory, drawn = self._memory, self._drawn + bytes([face])
        is_kept = len(drawn) <= memory.depth and memory.entries < MOST_ENTRIES
        following: _Branch | Roll
        try:
            following = roll(memory.formula, Replay(drawn))
        except OutOfFacesError:
            following = _Branch(memory, drawn)
        if is_kept:
            memory.entries += 1
            self[face] = following
        return following


class Roller:
    """With `remember` it may come to hold a megabyte or two, so keep few such rollers.

    It starts to remember once it has rolled `after_sets` sets.
    """

    def __init__(self, formula: Formula, remember: bool, after_sets: int = 0) -> None:
        self._sets_to_wait = after_sets
        formula.require_rollable()
        self.formula = formula
        self._trie: _Branch | None = None
        if remember and _is_small(formula):
            self._trie = _Branch(_Memory(formula), b"")
            self._translation = byte_translation(len(formula.pools[0].faces))

    def roll_set(self, seed: str, label: str, count: int) -> tuple[Roll, ...]:
        return tuple(next(self.sets(seed, label, count)))

    def sets(self, seed: str, label: str, count: int) -> Iterator[list[Roll]]:
        """Sets of `count` rolls, one after another from one stream, without end."""
        trie = self._trie
        if trie is None or count < 1 or self._sets_to_wait > 0:
            self._sets_to_wait -= 1
            stream = Stream(seed, label)
            while True:
                yield [roll(self.formula, stream) for _ in range(count)]
        key, (table, unfair) = seed.encode(), self._translation
        rolls: list[Any] = []
        branch, index = trie, 0
        while True:
            for face in block(key, label, index).translate(table, unfair):
                following = branch[face]
                if type(following) is _Branch:
                    branch = following
                    continue
                rolls.append(following)
                branch = trie
                if len(rolls) == count:
                    yield rolls
                    rolls = []
            index += 1


def _is_small(formula: Formula) -> bool:
    dice = sum(pool.count for pool in formula.pools)
    sizes = {len(pool.faces) for pool in formula.pools}
    if not dice or len(sizes) > 1 or formula.expected_draws > _MOST_EXPECTED_DRAWS:
        return False
    sides = sizes.pop()
    return sides <= BYTE_SIDES and pow(sides, dice) <= MOST_ENTRIES // 2
