"""A parsed formula that is known to be within the limits."""

import math
from collections.abc import Mapping

from msgspec import Struct

from rollwright import limits
from rollwright.caches import ByteCache
from rollwright.dice.arithmetic import Evaluator, Locate, compiled
from rollwright.dice.bounds import Bound, bounds_of, too_large
from rollwright.dice.parser import Parser
from rollwright.dice.pool_bounds import expected_draws
from rollwright.dice.pools import PoolRoller, pool_roller
from rollwright.dice.scanner import invalid_formula
from rollwright.dice.syntax import Chain, Exact, Name, Node, Pool, leaves, text_of
from rollwright.errors import RollwrightError, limit_exceeded
from rollwright.text import listed

_BYTES_PER_CHARACTER = 400
_parsed: ByteCache[tuple[str, bool], "Formula"] = ByteCache(3 * 1024 * 1024)


class Formula(Struct, frozen=True, eq=False):
    """Made by `parse`. Two formulas are equal when their canonical texts are.

    No total is outside `lowest` and `highest`. They are infinite while there are names.
    """

    text: str
    names: tuple[str, ...]
    lowest: Bound
    highest: Bound
    expected_draws: float
    root: Node
    pools: tuple[Pool, ...]
    allows_fractions: bool
    unrounded_division: int | None
    pool_rollers: tuple[PoolRoller, ...]
    total_of_pools: Evaluator | None
    """None if the formula cannot be rolled as it stands."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"

    @property
    def has_dice(self) -> bool:
        return bool(self.pools)

    def bind(self, values: Mapping[str, "Exact | Formula"]) -> "Formula":
        """The formula with each name replaced by its value."""

        def spell(name: Name) -> str:
            if name.name not in values:
                raise _unknown_name(name, values)
            return _operand_text(values[name.name], is_labelled=bool(name.label))

        return parse(text_of(self.root, spell), fractional=self.allows_fractions)

    def evaluator(self, positions: Mapping[str, int]) -> Evaluator:
        """For a formula without dice: a function of values, which are found by `positions`."""

        def locate(leaf: Name | Pool) -> int:
            if isinstance(leaf, Pool):
                raise invalid_formula(leaf.position, "dice are not allowed here: remove them.")
            if leaf.name not in positions:
                raise _unknown_name(leaf, positions)
            return positions[leaf.name]

        return compiled(self.root, locate)

    def refusal_to_roll(self) -> RollwrightError:
        """Why there is no `total_of_pools`."""
        for leaf in leaves(self.root):
            if isinstance(leaf, Name):
                problem = f"@{leaf.name} is a name, and names need a character: write its number."
                return invalid_formula(leaf.position, problem)
        return _unrounded(self.unrounded_division or 1)


def parse(text: str, *, fractional: bool = False) -> Formula:
    """With `fractional`, a division may stand outside `floor` and `ceil`."""
    if formula := _parsed.get((text, fractional)):
        return formula
    formula = _read(text, fractional)
    size = _BYTES_PER_CHARACTER * (max(len(text), len(formula.text)) + 4)
    return _parsed.keep((text, fractional), formula, size)


def locate_among(pools: tuple[Pool, ...]) -> Locate:
    indexes = {pool.position: index for index, pool in enumerate(pools)}
    return lambda leaf: indexes[leaf.position]


def _read(typed: str, fractional: bool) -> Formula:
    _check_length(typed, "")
    parser = Parser(typed)
    root = parser.formula()
    if parser.unrounded_division and not fractional:
        raise _unrounded(parser.unrounded_division)
    text = text_of(root)
    # Receipts record the canonical text, so that too must parse.
    _check_length(text, " once it is written out in full")
    found = list(leaves(root))
    names = tuple(dict.fromkeys(leaf.name for leaf in found if isinstance(leaf, Name)))
    pools = tuple(leaf for leaf in found if isinstance(leaf, Pool))
    draws = _checked_draws(pools)
    bounds_of(root, in_practice=True)
    lowest, highest = bounds_of(root, in_practice=False) or (-math.inf, math.inf)
    can_roll = not names and not parser.unrounded_division
    return Formula(
        text=text,
        names=names,
        lowest=lowest,
        highest=highest,
        expected_draws=draws,
        root=root,
        pools=pools,
        allows_fractions=fractional,
        unrounded_division=parser.unrounded_division,
        pool_rollers=tuple(map(pool_roller, pools)),
        total_of_pools=compiled(root, locate_among(pools)) if can_roll else None,
    )


def _check_length(text: str, when: str) -> None:
    if len(text) > limits.FORMULA_LENGTH:
        raise limit_exceeded(
            f"The formula is too long{when}: use at most {limits.FORMULA_LENGTH} characters."
        )


def _checked_draws(pools: tuple[Pool, ...]) -> float:
    if sum(pool.count for pool in pools) > limits.FORMULA_DICE:
        raise limit_exceeded(f"The formula has too many dice: use at most {limits.FORMULA_DICE:,}.")
    draws = math.fsum(map(expected_draws, pools))
    if round(draws) > limits.FORMULA_DRAWS:
        raise limit_exceeded(
            f"With its re-rolls and explosions the formula would draw about {draws:,.0f} dice, "
            f"and the limit is {limits.FORMULA_DRAWS:,}: use fewer dice, or match fewer faces."
        )
    return draws


def _operand_text(value: Exact | Formula, *, is_labelled: bool) -> str:
    if isinstance(value, Formula):
        needs_parentheses = is_labelled or isinstance(value.root, Chain)
        return f"({value.text})" if needs_parentheses else value.text
    if max(abs(value.numerator), value.denominator) > limits.TOTAL:
        raise too_large()
    return str(value.numerator) if value.denominator == 1 else f"({value})"


def _unknown_name(name: Name, known: Mapping[str, object]) -> RollwrightError:
    fix = f"use one of {listed(f'@{each}' for each in known)}" if known else "write a number"
    return invalid_formula(name.position, f"@{name.name} has no value here: {fix}.")


def _unrounded(position: int) -> RollwrightError:
    return invalid_formula(
        position, "a division may leave a fraction: put it inside floor(...) or ceil(...)."
    )
