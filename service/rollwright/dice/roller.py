"""Rolls one formula again and again from a stream.

A small formula has few ways to fall. Once it has been rolled that many times, each way is worked
out only once, and everyone who rolls it shares the `Roll`, and so its JSON.
"""

from collections.abc import Iterator, Sequence
from math import ceil, inf
from typing import Any

from rollwright.caches import ByteCache
from rollwright.dice.formula import Formula
from rollwright.dice.reading import parse
from rollwright.dice.rolling import Roll, roll
from rollwright.dice.stream import (
    BYTE_SIDES,
    OutOfFacesError,
    Replay,
    Stream,
    block,
    byte_translation,
)
from rollwright.meter import spend

MOST_ENTRIES = 6_000
_MOST_EXPECTED_DRAWS = 12
_SPARE_DEPTH = 3
_ENTRY_BYTES = 250
_CACHE_BYTES = 8 * 1024 * 1024

_Branch = list[Any]
"""An unfinished roll. At each face is the next branch, the finished roll, or None if that is not
yet known. Last come the faces drawn so far."""


class _Roller:
    def __init__(self, formula: Formula) -> None:
        formula.require_rollable()
        self._formula = formula
        self._cost = formula.roll_cost
        self._rolls_to_wait = _ways_to_fall(formula)
        self._entries = 0
        self.by_total: dict[int, Roll] = {}
        """Only for one plain die, whose total tells all of its roll."""
        if self._rolls_to_wait < inf:
            sides = len(formula.pools[0].faces)
            self._translation = byte_translation(sides)
            self._unknown = [None] * sides
            self._trie: _Branch = [*self._unknown, b""]
            if formula.text == f"1d{sides}":
                self.by_total = {face + 1: self._follow(self._trie, face) for face in range(sides)}
                self._rolls_to_wait = 0

    def rolls(self, seed: str, label: str, count: int) -> Iterator[Roll]:
        if self._rolls_to_wait > 0:
            stream = Stream(seed, label)
            for _ in range(count):
                spend(self._cost)
                self._rolls_to_wait -= 1
                yield roll(self._formula, stream)
            return
        key, (table, unfair) = seed.encode(), self._translation
        branch = trie = self._trie
        index = 0
        while count:
            for face in block(key, label, index).translate(table, unfair):
                if (following := branch[face]) is None:
                    following = self._follow(branch, face)
                match following:  # A list is an unfinished roll. This is quicker than `type`.
                    case [*_]:
                        branch = following
                    case _:
                        yield following
                        branch, count = trie, count - 1
                        if not count:
                            return
            index += 1

    def _follow(self, branch: _Branch, face: int) -> Any:
        spend(self._cost)
        drawn = branch[-1] + bytes([face])
        following: _Branch | Roll
        try:
            following, size = roll(self._formula, Replay(drawn)), _ENTRY_BYTES
        except OutOfFacesError:
            following, size = [*self._unknown, drawn], _ENTRY_BYTES + 8 * len(self._unknown)
        depth = ceil(self._formula.expected_draws) + _SPARE_DEPTH
        if len(drawn) <= depth and self._entries < MOST_ENTRIES:
            self._entries += 1
            _rollers.charge(size)
            branch[face] = following
        return following


class _Rollers(ByteCache[str, _Roller]):
    def __missing__(self, text: str) -> _Roller:
        formula = parse(text)
        return self.keep(text, _Roller(formula), formula.size + 16 * BYTE_SIDES)


_rollers = _Rollers(_CACHE_BYTES)


def rolls_of(formula_text: str, seed: str, label: str, count: int) -> Iterator[Roll]:
    """The first rolls from the stream of a clean seed. Each is made when it is asked for."""
    return _rollers[formula_text].rolls(seed, label, count)


def recorded_rolls(formula_text: str, seed: str, label: str, totals: Sequence[int]) -> list[Roll]:
    """The first rolls of a stream, whose totals were written down."""
    roller = _rollers[formula_text]
    try:
        return [roller.by_total[total] for total in totals]
    except KeyError:
        return list(roller.rolls(seed, label, len(totals)))


def _ways_to_fall(formula: Formula) -> float:
    """Before re-rolls and explosions. Infinite unless a trie of its rolls would be small."""
    dice = sum(pool.count for pool in formula.pools)
    sizes = {len(pool.faces) for pool in formula.pools}
    if not dice or len(sizes) > 1 or formula.expected_draws > _MOST_EXPECTED_DRAWS:
        return inf
    ways: int = (sides := sizes.pop()) ** dice
    return ways if sides <= BYTE_SIDES and ways <= MOST_ENTRIES // 2 else inf
