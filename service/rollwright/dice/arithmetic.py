"""Exact arithmetic, compiled once into closures over a sequence of values.

The values are those of the names in a derived value, or the totals of the pools in a roll.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from math import ceil, floor
from operator import itemgetter

from rollwright import limits
from rollwright.dice.bounds import too_large
from rollwright.dice.scanner import invalid_formula
from rollwright.dice.syntax import Call, Chain, Exact, Name, Negation, Node, Number, Pool

Evaluator = Callable[[Sequence[Exact]], Exact]
Locate = Callable[[Name | Pool], int]


def quotient(dividend: Exact, divisor: Exact) -> Exact:
    return Fraction(dividend, divisor) if dividend % divisor else dividend // divisor


def compiled(node: Node, locate: Locate) -> Evaluator:
    if isinstance(node, Number):
        number = node.value
        return lambda _: number
    if isinstance(node, Name | Pool):
        return itemgetter(locate(node))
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
    added: list[int] = []
    others: list[tuple[int, Evaluator]] = []
    for sign, addend in _addends(node, 1):
        if isinstance(addend, Number):
            constant += sign * addend.value
        elif sign > 0 and isinstance(addend, Name | Pool):
            added.append(locate(addend))
        else:
            others.append((sign, compiled(addend, locate)))
    plain = _plain_sum(added, constant)
    if not others:
        return plain

    def total(values: Sequence[Exact]) -> Exact:
        result = plain(values)
        for sign, other in others:
            result += sign * other(values)
        return result

    return total


def _plain_sum(positions: list[int], constant: int) -> Evaluator:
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

    def product(values: Sequence[Exact]) -> Exact:
        result = first(values)
        for link, factor in factors:
            operand = factor(values)
            if link.operator == "*":
                result *= operand
            elif operand:
                result = quotient(result, operand)
            else:
                raise invalid_formula(link.position, "the divisor is zero: use max(1, ...).")
            if not -limits.TOTAL <= result <= limits.TOTAL:
                raise too_large()
        return result

    return product


def _call(call: Call, locate: Locate) -> Evaluator:
    if call.function in ("min", "max"):
        choose = min if call.function == "min" else max
        arguments = [compiled(argument, locate) for argument in call.arguments]
        return lambda values: choose([argument(values) for argument in arguments])
    if not call.function:
        return compiled(call.arguments[0], locate)
    inner, divisor = _division_by_number(call.arguments[0]) or (call.arguments[0], 1)
    dividend = compiled(inner, locate)
    if call.function == "floor":
        return lambda values: floor(dividend(values)) // divisor
    return lambda values: -(-ceil(dividend(values)) // divisor)
