"""A formula that is known to be within the limits."""

import math
import re
from collections.abc import Callable, Collection, Hashable, Mapping
from functools import cached_property
from itertools import accumulate

from msgspec import Struct

from rollwright import limits
from rollwright.caches import ByteCache
from rollwright.dice.arithmetic import Evaluator, compiled
from rollwright.dice.binding import Binder
from rollwright.dice.bounds import Bound
from rollwright.dice.drawing import tree_roller
from rollwright.dice.errors import FormulaError, FractionError, TooLargeError
from rollwright.dice.pool_bounds import expected_draws, pool_range
from rollwright.dice.pool_checks import check_count, check_draws
from rollwright.dice.pools import PoolRoller
from rollwright.dice.spans import Span, Spanner
from rollwright.dice.syntax import (
    ComputedPool,
    Condition,
    Exact,
    Group,
    Name,
    Number,
    Pool,
    Tree,
    spelled_name,
    unrounded_division,
    walk,
)
from rollwright.text import listed, quoted

LookUp = Callable[[str], "Exact | Formula"]

_BYTES_PER_CHARACTER = 400
_BYTES_PER_LOOK_UP = 300
# `3d6x=5` and `1d(66)` may be stored as `3d6x5` and `1d66`, so the difference counts to no limit.
_UNCOUNTED = re.compile(r"(?<=x)=|(?<=d)\((?=666?\))|(?:(?<=d\(66)|(?<=d\(666))\)")
_LABEL = re.compile(r"\[[^\]]*\]")

# By a formula and the values looked up so far: the next name to look up, or the bound formula.
_bindings: ByteCache[tuple[object, ...], str | Formula] = ByteCache(6 * 1024 * 1024)


class Formula(Struct, eq=False, dict=True):
    """Made by `parse`, `parse_typed` or `parse_condition`. Equal texts make equal formulas.

    Formulas are shared: leave their fields as they are.
    """

    text: str
    """The canonical spelling, without the caption. It can be typed back."""
    caption: str | None
    names: tuple[str, ...]
    has_dice: bool
    root: Tree
    pools: tuple[Pool, ...]
    is_condition: bool
    allows_fractions: bool
    unrounded_division: int | None
    roll_total: PoolRoller | None = None
    """Built for the first roll by `make_roller`, since most formulas are never rolled."""

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Formula)
            and self.text == other.text
            and self.is_condition == other.is_condition
        )

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"

    @cached_property
    def lowest(self) -> Bound:
        """No total is lower. Infinite while there are names; with no dice either, its value."""
        return self._strict_span.lowest

    @cached_property
    def highest(self) -> Bound:
        return self._strict_span.highest

    @cached_property
    def _strict_span(self) -> Span:
        span = None if self.names else Spanner(is_strict=True).span(self.root)
        return span or Span(-math.inf, math.inf)

    @cached_property
    def expected_draws(self) -> float:
        """With re-rolls and explosions. Of the branches of an `if`, the one with more counts."""
        span = Spanner().span(self.root) if "if(" in self.text else None
        return span.draws if span else math.fsum(map(expected_draws, self.pools))

    @property
    def roll_cost(self) -> float:
        """For the meter."""
        return self.expected_draws + len(self.text)

    @property
    def size(self) -> int:
        """About how many bytes it holds."""
        return _BYTES_PER_CHARACTER * (len(self.text) + 4) + 4 * len(self.caption or "")

    def bind(self, look_up: LookUp | Mapping[str, Exact | Formula]) -> Formula:
        """The formula with each name replaced by its value.

        A condition without dice is decided here. Each name is looked up once, from left to right,
        and not at all if such a condition rules it out.
        """
        if not callable(look_up):
            look_up = self._looking_in(look_up)
        start = key = (self.text, self.caption, self.is_condition, self.allows_fractions)
        values: dict[str, Exact | Formula] = {}
        while type(known := _bindings.get(key)) is str:
            value = values[known] = look_up(known)
            key += (value,)  # type: ignore[assignment]
        return known or self._bind_anew(look_up, start, values)  # type: ignore[return-value]

    def _bind_anew(
        self, look_up: LookUp, key: tuple[object, ...], values: dict[str, Exact | Formula]
    ) -> Formula:
        def value_of(name: Name) -> Exact | Tree:
            if name.name not in values:
                values[name.name] = look_up(name.name)
            value = values[name.name]
            return value.root if isinstance(value, Formula) else value

        bound = make_formula(Binder(value_of).tree(self.root), self.allows_fractions, self.caption)
        held = 4 * (len(self.text) + len(self.caption or ""))
        for name, value in values.items():
            _bindings.keep(key, name, _BYTES_PER_LOOK_UP + 8 * len(key) + held)
            key += (value,)
            held += value.size if isinstance(value, Formula) else 0
        return _bindings.keep(key, bound, bound.size + held)  # type: ignore[return-value]

    def _looking_in(self, values: Mapping[str, Exact | Formula]) -> LookUp:
        def look_up(name: str) -> Exact | Formula:
            if name not in values:
                raise self._unknown_name(name, values)
            return values[name]

        return look_up

    def evaluator(self, positions: Mapping[str, Hashable]) -> Evaluator:
        """For a formula without dice: a function of values, which are found by `positions`.

        It reads no value that a condition rules out.
        """

        def locate(leaf: Name | Pool | ComputedPool) -> Hashable:
            if not isinstance(leaf, Name):
                raise FormulaError(leaf.position, "dice are not allowed here", "remove them")
            if leaf.name not in positions:
                raise self._unknown_name(leaf.name, positions)
            return positions[leaf.name]

        return compiled(self.root, locate)

    def span(self, spans: Mapping[str, Span]) -> Span:
        """What the formula can come to, given what each name can. Explosions end, as in practice.

        Raises `ZeroDivisorError`, `FractionError`, `IllegalDiceError` or `TooLargeError` if
        binding could, for some values within the spans.
        """
        for name in self.names:
            if name not in spans:
                raise self._unknown_name(name, spans)
        spanner = Spanner(spans)
        span = spanner.span(self.root)
        assert span, "every name has a span"
        if span.has_fractions and not self.allows_fractions:
            raise FractionError(1, quoted(self.text))
        if span.has_dice and self.is_condition:
            raise _dice_in_condition()
        check_count(spanner.dice)
        check_draws(span.draws)
        return span

    def require_rollable(self) -> None:
        if self.names:
            problem = f"{spelled_name(self.names[0])} is a name, and names need a character"
            raise FormulaError(self._position_of(self.names[0]), problem, "write its number")
        if self.is_condition:
            raise FormulaError(1, "a condition cannot be rolled", "put it inside if(..., 1, 0)")
        if self.unrounded_division:
            raise FractionError(self.unrounded_division)

    def make_roller(self) -> PoolRoller:
        self.require_rollable()
        self.roll_total = tree_roller(self.root)
        return self.roll_total

    def _position_of(self, name: str) -> int:
        names = (part for part in walk(self.root) if isinstance(part, Name))
        return next(each.position for each in names if each.name == name)

    def _unknown_name(self, name: str, known: Collection[str]) -> FormulaError:
        advice = f"use one of {listed(map(spelled_name, known))}" if known else "write a number"
        return FormulaError(
            self._position_of(name), f"{spelled_name(name)} has no value here", advice
        )


def make_formula(root: Tree, fractional: bool, caption: str | None = None) -> Formula:
    parts, text = walk(root), str(root)
    division = _checked_division(root, parts, fractional) if "/" in text else None
    # Receipts record the canonical text, so that too must parse.
    check_length(text, " once it is written out in full")
    _check_depth(text)
    names: dict[str, None] = {}
    pools, dice, draws, magnitude, has_computed_dice = [], 0, 0.0, 0, False
    for part in parts:
        if type(part) is Number:
            magnitude += part.value
        elif type(part) is Pool:
            pools.append(part)
            dice, draws = dice + part.count, draws + expected_draws(part)
        elif type(part) is Name:
            names[part.name] = None
        elif type(part) is ComputedPool:
            has_computed_dice = True
    has_dice, is_condition = bool(pools) or has_computed_dice, isinstance(root, Condition)
    if is_condition and has_dice:
        raise _dice_in_condition()
    check_count(dice)
    check_draws(draws)
    for pool in pools:
        lowest, highest = pool_range(pool)
        magnitude += max(-lowest, highest)
    # Spanning refuses zero divisors and totals past the limit. Small terms that only add have none.
    if "*" in text or "/" in text or has_computed_dice or magnitude > limits.TOTAL // 2:
        Spanner().span(root)
    if "/" in text and pools and not names:
        Spanner(is_strict=True).span(root)  # However long the run of explosions in a divisor.
    return Formula(
        text,
        caption,
        tuple(names),
        has_dice,
        root,
        tuple(pools),
        is_condition,
        fractional,
        division,
    )


def check_length(text: str, when: str = "") -> None:
    longest = limits.FORMULA_LENGTH
    if len(text) > longest and (len(text) > 2 * longest or len(_UNCOUNTED.sub("", text)) > longest):
        raise TooLargeError(f"The formula is too long{when}: use at most {longest} characters.")


def too_deep() -> TooLargeError:
    return TooLargeError(
        f"The formula is nested too deeply: use at most {limits.FORMULA_DEPTH} levels."
    )


def _check_depth(text: str) -> None:
    if text.count("(") + text.count("{") > limits.FORMULA_DEPTH:
        bare = _UNCOUNTED.sub("", _LABEL.sub("", text))
        if max(accumulate((each in "({") - (each in ")}") for each in bare)) > limits.FORMULA_DEPTH:
            raise too_deep()


def _checked_division(root: Tree, parts: list[Tree], fractional: bool) -> int | None:
    for part in parts:
        if isinstance(part, Group | ComputedPool):
            for position in filter(None, map(unrounded_division, part.children())):
                raise FractionError(position)
    division = unrounded_division(root)
    if division and not fractional:
        raise FractionError(division)
    return division


def _dice_in_condition() -> FormulaError:
    return FormulaError(1, "a condition that stands alone has dice", "remove them")
