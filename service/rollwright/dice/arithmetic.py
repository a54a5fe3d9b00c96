"""Exact arithmetic, compiled once into closures over a sequence of values.

The values are those of the names in a derived value, or the totals of the pools in a roll. They are
read from left to right, and only where they matter, so reading one may be what rolls it.
"""

import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor
from operator import itemgetter
from typing import Any, Protocol

from rollwright import limits
from rollwright.dice.errors import ZeroDivisorError, total_too_large
from rollwright.dice.modifiers import Count, kept_ranks
from rollwright.dice.syntax import (
    Call,
    Chain,
    Comparison,
    ComputedPool,
    Condition,
    Exact,
    Group,
    If,
    Name,
    Negation,
    Node,
    NonZero,
    Not,
    Number,
    Pool,
    Tree,
)


class Values(Protocol):
    def __getitem__(self, position: Any, /) -> Exact: ...


Evaluator = Callable[[Values], Exact]
Locate = Callable[[Name | Pool | ComputedPool], Any]

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
FUNCTIONS_OF_ONE: dict[str, Callable[[Any], Any]] = {
    "floor": floor,
    "ceil": ceil,
    # Halves go up, as in JavaScript and so in Foundry. Python's own `round` goes to even.
    "round": lambda value: (2 * value + 1) // 2,
    "abs": abs,
}


_fraction = lru_cache(maxsize=1024)(Fraction)


def quotient(dividend: Exact, divisor: Exact) -> Exact:
    return _fraction(dividend, divisor) if dividend % divisor else dividend // divisor


def compiled(node: Tree, locate: Locate) -> Evaluator:
    if isinstance(node, Number):
        number = node.value
        return lambda _: number
    if isinstance(node, Name | Pool | ComputedPool):
        return itemgetter(locate(node))
    if isinstance(node, Condition):
        holds = _test(node, locate)
        return lambda values: 1 if holds(values) else 0
    if isinstance(node, If):
        holds = _test(node.condition, locate)
        then, otherwise = compiled(node.then, locate), compiled(node.otherwise, locate)
        return lambda values: then(values) if holds(values) else otherwise(values)
    if isinstance(node, Group):
        return _group(node, locate)
    if isinstance(node, Call):
        return _call(node, locate)
    if isinstance(node, Negation) or node.is_sum:
        return _sum(node, locate)
    if division := _division_by_number(node):
        dividend, divisor = compiled(division[0], locate), division[1]
        return lambda values: quotient(dividend(values), divisor)
    return _product(node, locate)


def _addends(node: Node, sign: int) -> Iterator[tuple[int, Node]]:
    if isinstance(node, Negation):
        yield from _addends(node.operand, -sign)
    elif isinstance(node, Call) and not node.function:
        yield from _addends(node.arguments[0], sign)
    elif isinstance(node, Chain) and node.is_sum:
        yield from _addends(node.first, sign)
        for link in node.links:
            yield from _addends(link.operand, sign if link.operator == "+" else -sign)
    else:
        yield sign, node


def _sum(node: Node, locate: Locate) -> Evaluator:
    constant = 0
    added: list[Any] = []
    others: list[tuple[int, Evaluator]] = []
    for sign, addend in _addends(node, 1):
        if isinstance(addend, Number):
            constant += sign * addend.value
        elif sign > 0 and not others and isinstance(addend, Name | Pool):
            added.append(locate(addend))
        else:
            others.append((sign, compiled(addend, locate)))
    plain = _plain_sum(added, constant)
    if not others:
        return plain

    def total(values: Values) -> Exact:
        result = plain(values)
        for sign, other in others:
            result += sign * other(values)
        return result

    return total


def _plain_sum(positions: list[Any], constant: int) -> Evaluator:
    if not positions:
        return lambda _: constant
    if len(positions) == 1:
        position = positions[0]
        return lambda values: values[position] + constant
    pick = itemgetter(*positions)
    return lambda values: sum(pick(values), constant)


def _division_by_number(node: Node) -> tuple[Node, int] | None:
    """The usual division. Parsing has already refused a divisor of 0."""
    if not isinstance(node, Chain):
        return None
    last = node.links[-1]
    if last.operator != "/" or not isinstance(last.operand, Number) or len(node.links) > 2:
        return None
    dividend = Chain(node.first, node.links[:-1]) if len(node.links) > 1 else node.first
    return dividend, last.operand.value


def _product(chain: Chain, locate: Locate) -> Evaluator:
    first = compiled(chain.first, locate)
    factors = [(link, compiled(link.operand, locate)) for link in chain.links]

    def product(values: Values) -> Exact:
        result = first(values)
        for link, factor in factors:
            operand = factor(values)
            if link.operator == "*":
                result *= operand
            elif operand:
                result = quotient(result, operand)
            else:
                raise ZeroDivisorError(link.position, "the divisor is zero", "use max(1, ...)")
            if not -limits.TOTAL <= result <= limits.TOTAL:
                raise total_too_large()
        return result

    return product


def _call(call: Call, locate: Locate) -> Evaluator:
    if call.function in ("min", "max"):
        choose = min if call.function == "min" else max
        arguments = [compiled(argument, locate) for argument in call.arguments]
        return lambda values: choose([argument(values) for argument in arguments])
    if not call.function:
        return compiled(call.arguments[0], locate)
    if call.function not in ("floor", "ceil"):
        function, only = FUNCTIONS_OF_ONE[call.function], compiled(call.arguments[0], locate)
        return lambda values: function(only(values))
    inner, divisor = _division_by_number(call.arguments[0]) or (call.arguments[0], 1)
    dividend = compiled(inner, locate)
    if call.function == "floor":
        return lambda values: floor(dividend(values)) // divisor
    return lambda values: -(-ceil(dividend(values)) // divisor)


def _test(condition: Condition, locate: Locate) -> Callable[[Values], object]:
    if isinstance(condition, NonZero):
        return compiled(condition.operand, locate)
    if isinstance(condition, Comparison):
        compare = COMPARISONS[condition.operator]
        left, right = compiled(condition.left, locate), compiled(condition.right, locate)
        return lambda values: compare(left(values), right(values))
    if isinstance(condition, Not):
        holds = _test(condition.operand, locate)
        return lambda values: not holds(values)
    combine = all if condition.operator == "and" else any
    tests = [_test(operand, locate) for operand in condition.operands]
    return lambda values: combine(test(values) for test in tests)


def _group(group: Group, locate: Locate) -> Evaluator:
    members = [compiled(member, locate) for member in group.members]
    ranks, score = kept_ranks(len(members), group.modifiers), member_score(group)
    kept = slice(ranks.start, ranks.stop)

    def total(values: Values) -> Exact:
        totals = [member(values).numerator for member in members]
        totals.sort(reverse=True)
        return sum(map(score, totals[kept]))

    return total


def member_score(group: Group) -> Callable[[int], int]:
    """What a kept member adds to its group."""
    return next((each.value_of for each in group.modifiers if isinstance(each, Count)), int)
