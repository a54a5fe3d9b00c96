"""How a set of scores is rolled: its dice, and the rules for the set as a whole."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from rollwright import limits
from rollwright.dice import Formula, Roll, Stream, parse, roll, rolls_of
from rollwright.errors import invalid_input, limit_exceeded
from rollwright.meter import spend
from rollwright.rules.format import AttributeDice, Method
from rollwright.shapes import Int, Value
from rollwright.text import listed

_ROLL_COST = 6


class RolledSet(Struct, frozen=True, gc=False):
    kept: tuple[Roll, ...]
    discarded: tuple[Roll, ...] = ()


class SetRules(Value, frozen=True, rename="camel", omit_defaults=True, forbid_unknown_fields=True):
    """How a set of scores is rolled. Receipts, sessions and rooms store it."""

    formula: Annotated[str, "The dice of one score."]
    formulas: Annotated[tuple[AttributeDice, ...] | None, "Attributes with dice of their own."] = (
        None
    )
    rolls: Annotated[Int | None, "How many totals are rolled; the lowest are dropped."] = None
    min_total: Annotated[Int | None, "A set with a lower total is rolled again."] = None
    max_total: Annotated[Int | None, "A set with a higher total is rolled again."] = None
    swaps: Annotated[Int | None, "A house rule: how many pairs of scores may be swapped."] = None

    @property
    def bounds_total(self) -> bool:
        return self.min_total is not None or self.max_total is not None

    @property
    def is_plain(self) -> bool:
        """Whether it is one roll of one formula for each attribute."""
        return self.formulas is None and self.rolls is None and not self.bounds_total

    def accepts(self, total: int) -> bool:
        is_too_low = self.min_total is not None and total < self.min_total
        return not is_too_low and (self.max_total is None or total <= self.max_total)

    def dice(self, attributes: Sequence[str]) -> list[Formula]:
        """One formula for each total that is rolled."""
        dice = [parse(self.formula)] * max(self.rolls or 0, len(attributes))
        if self.formulas:
            own = {each.attribute: each.formula for each in self.formulas}
            dice[: len(attributes)] = [parse(own.get(key, self.formula)) for key in attributes]
        return dice

    def check_shape(self, attributes: Sequence[str]) -> None:
        """Refuses rules that no game with these attributes could follow."""
        count = len(attributes)
        if self.rolls is not None and self.rolls < count:
            raise invalid_input(f"There are {count} attributes, so roll at least {count} totals.")
        if (self.rolls or 0) > limits.SET_ROLLS:
            raise limit_exceeded(f"A set has at most {limits.SET_ROLLS} rolls.")
        if self.rolls is not None and self.formulas:
            raise invalid_input("Totals can be dropped only if all attributes have the same dice.")
        if self.swaps is not None and self.swaps < 0:
            raise invalid_input("The number of swaps is 0 or more.")
        own = [each.attribute for each in self.formulas or ()]
        if len(set(own)) < len(own) or not set(own) <= set(attributes):
            raise invalid_input(f"Give dice at most once for each of {listed(attributes)}.")

    def normalised(self, attributes: Sequence[str]) -> SetRules:
        """The one spelling that all rules with the same meaning have."""
        dice = dict(zip(attributes, [each.text for each in self.dice(attributes)], strict=False))
        common = dice[attributes[0]] if len(set(dice.values())) == 1 else parse(self.formula).text
        own = [AttributeDice(key, each) for key, each in dice.items() if each != common]
        rolls = None if self.rolls == len(attributes) else self.rolls
        return replace(self, formula=common, formulas=tuple(own) or None, rolls=rolls)

    def roll(self, attributes: Sequence[str], seed: str, label: str) -> RolledSet:
        if self.is_plain:
            return RolledSet(tuple(rolls_of(self.formula, seed, label, len(attributes))))
        count = max(self.rolls or 0, len(attributes))
        if self.formulas:
            drawn = _in_turn(self.dice(attributes), Stream(seed, label))
        else:
            drawn = rolls_of(self.formula, seed, label, count * limits.SETS)
        discarded: list[Roll] = []
        for _ in range(limits.SETS):
            rolls = list(islice(drawn, count))
            kept, dropped = _keeping_highest(rolls, len(attributes))
            if self.accepts(sum([each.total for each in kept])):
                return RolledSet(tuple(kept), (*discarded, *dropped))
            spend(_ROLL_COST * count)
            discarded += rolls
        raise limit_exceeded(f"None of {limits.SETS:,} sets has a total that these rules accept.")

    @property
    def description(self) -> str:
        words = [parse(self.formula).text]
        if self.formulas:
            own = listed(f"{each.attribute} {parse(each.formula).text}" for each in self.formulas)
            words[0] += f" ({own})"
        if self.rolls is not None:
            words.append(f"the best of {self.rolls} rolls")
        if self.min_total is not None and self.max_total is not None:
            words.append(f"a total of {self.min_total} to {self.max_total}")
        elif self.min_total is not None:
            words.append(f"a total of at least {self.min_total}")
        elif self.max_total is not None:
            words.append(f"a total of at most {self.max_total}")
        if self.swaps is not None:
            words.append(swaps_in_words(self.swaps) if self.swaps else "in order")
        return listed(words)


def _in_turn(formulas: list[Formula], stream: Stream) -> Iterator[Roll]:
    for formula in cycle(formulas):
        spend(formula.roll_cost)
        yield roll(formula, stream)


def swaps_in_words(swaps: int) -> str:
    return "1 swap" if swaps == 1 else f"{swaps} swaps"


def rules_of(method: Method) -> SetRules | None:
    """None for a method that is not rolled. Its arranging is the pack's affair, and not stored."""
    if method.formula is None:
        return None
    own = method.formulas or None
    return SetRules(method.formula, own, method.rolls, method.min_total, method.max_total)


def _keeping_highest(rolls: list[Roll], count: int) -> tuple[list[Roll], list[Roll]]:
    """Of equal totals the later is dropped first. Both lists keep their order."""
    if len(rolls) == count:
        return rolls, []
    best_first = sorted(range(len(rolls)), key=lambda at: -rolls[at].total)
    kept, dropped = sorted(best_first[:count]), sorted(best_first[count:])
    return [rolls[at] for at in kept], [rolls[at] for at in dropped]
