"""What may follow `3d6`. Each modifier keeps its canonical spelling as `text`."""

from msgspec import Struct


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


class Clamp(Struct, frozen=True):
    text: str
    is_minimum: bool
    bound: int

    def value_of(self, value: int) -> int:
        return max(value, self.bound) if self.is_minimum else min(value, self.bound)


class Count(Struct, frozen=True):
    text: str
    target: range

    def value_of(self, value: int) -> int:
        return int(value in self.target)


Modifier = Keep | Reroll | Explode | Clamp | Count


def inside(values: range, target: range) -> range:
    return range(max(values.start, target.start), min(values.stop, target.stop))


def outside(values: range, target: range) -> list[range]:
    below = range(values.start, min(values.stop, target.start))
    above = range(max(values.start, target.stop), values.stop)
    return [part for part in (below, above) if part]


def spanning(*parts: range) -> range:
    """The shortest range that holds all of these."""
    filled = [part for part in parts if part]
    if not filled:
        return range(0)
    return range(min(part.start for part in filled), max(part.stop for part in filled))


def share(values: range, target: range) -> float:
    return len(inside(values, target)) / len(values)


def values_after(modifier: Modifier, values: range, faces: range) -> range:
    """What a die that still counts may be worth after a modifier, given what it was before."""
    if isinstance(modifier, Keep) or not values:
        return values
    if isinstance(modifier, Clamp):
        return range(modifier.value_of(values[0]), modifier.value_of(values[-1]) + 1)
    matching = inside(values, modifier.target)
    if isinstance(modifier, Count):
        return range(int(len(matching) == len(values)), 2 if matching else 1)
    if not matching:
        return values
    if isinstance(modifier, Explode):
        return spanning(values, faces)
    replacements = [faces] if modifier.once else outside(faces, modifier.target)
    return spanning(*outside(values, modifier.target), *replacements)
