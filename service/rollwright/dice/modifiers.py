"""What may follow `3d6`. Each modifier keeps its canonical spelling as `text`."""

from collections.abc import Iterable

from msgspec import Struct

BEYOND = 2**62 - 1
"""The open end of a target such as `>3`."""
TOP_FACE = range(0)
"""The target of an explosion that names none, until the die's sides are known."""


class Keep(Struct, frozen=True):
    """`kh`, `kl`, `dh` and `dl`. To drop the lowest is to keep the highest of the rest."""

    text: str
    keeps_highest: bool
    number: int
    counts_dropped: bool

    def kept(self, dice: int) -> int:
        named = min(self.number, dice)
        return dice - named if self.counts_dropped else named


class Reroll(Struct, frozen=True):
    text: str
    target: range
    once: bool


class Explode(Struct, frozen=True):
    text: str
    target: range
    once: bool
    cap: int | None = None
    """The most dice that it adds to the whole term."""


class Compound(Struct, frozen=True):
    """`!!`: an explosion whose dice are added to the die that exploded."""

    text: str
    target: range


class Clamp(Struct, frozen=True):
    text: str
    is_minimum: bool
    bound: int

    def value_of(self, value: int) -> int:
        return max(value, self.bound) if self.is_minimum else min(value, self.bound)


class Count(Struct, frozen=True):
    """`cs` or `cf`, then `df`, or either alone. They are one step, as both judge the same value."""

    text: str
    target: range | None
    deducted: range = range(0)

    def value_of(self, value: int) -> int:
        if value in self.deducted:
            return -1
        return value if self.target is None else int(value in self.target)


Modifier = Keep | Reroll | Explode | Compound | Clamp | Count


def is_endless(modifier: Modifier) -> bool:
    """Whether it is an explosion that can go on for ever."""
    if isinstance(modifier, Explode):
        return not modifier.once and modifier.cap is None
    return isinstance(modifier, Compound)


def kept_ranks(dice: int, modifiers: Iterable[Modifier]) -> range:
    """Which of so many dice the keeps and drops leave, where rank 0 is the highest."""
    ranks = range(dice)
    for modifier in modifiers:
        if isinstance(modifier, Keep):
            kept = modifier.kept(len(ranks))
            ranks = ranks[:kept] if modifier.keeps_highest else ranks[len(ranks) - kept :]
    return ranks


def inside(values: range, target: range) -> range:
    return range(max(values.start, target.start), min(values.stop, target.stop))


def outside(values: range, target: range) -> list[range]:
    below = range(values.start, min(values.stop, target.start))
    above = range(max(values.start, target.stop), values.stop)
    return [part for part in (below, above) if part]


def spanning(*parts: range) -> range:
    """The shortest range that holds all of these."""
    whole = range(0)
    for part in parts:
        if part and whole:
            whole = range(min(whole.start, part.start), max(whole.stop, part.stop))
        elif part:
            whole = part
    return whole


def share(values: range, target: range) -> float:
    return len(inside(values, target)) / len(values)


def values_after(modifier: Modifier, values: range, faces: range) -> range:
    """What a die that still counts may be worth after a modifier, given what it was before."""
    if isinstance(modifier, Keep) or not values:
        return values
    if isinstance(modifier, Clamp):
        return range(modifier.value_of(values[0]), modifier.value_of(values[-1]) + 1)
    if isinstance(modifier, Count):
        return _counted(modifier, values)
    if not (matching := inside(values, modifier.target)):
        return values
    if isinstance(modifier, Compound):
        stop = BEYOND if inside(faces, modifier.target) else matching.stop + faces[-1]
        return spanning(*outside(values, modifier.target), range(matching.start + 1, stop))
    if isinstance(modifier, Explode):
        return spanning(values, faces)
    replacements = [faces] if modifier.once else outside(faces, modifier.target)
    return spanning(*outside(values, modifier.target), *replacements)


def _counted(count: Count, values: range) -> range:
    results = [range(-1, 0)] if inside(values, count.deducted) else []
    for part in outside(values, count.deducted):
        if count.target is None:
            results.append(part)
        else:
            matching = len(inside(part, count.target))
            results.append(range(int(matching == len(part)), 2 if matching else 1))
    return spanning(*results)
