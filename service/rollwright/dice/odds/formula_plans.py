"""From a formula to its odds, and to their price."""

import math
import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from rollwright.caches import ByteCache
from rollwright.dice.arithmetic import COMPARISONS, FUNCTIONS_OF_ONE, member_score, quotient
from rollwright.dice.bounds import Bounds, called, compared, grouped, joined
from rollwright.dice.formula import Formula
from rollwright.dice.modifiers import kept_ranks
from rollwright.dice.odds import costs
from rollwright.dice.odds.distribution import Distribution, in_order
from rollwright.dice.odds.groups import keeping_members
from rollwright.dice.odds.plans import (
    TRUTHS,
    OddsPlan,
    choosing,
    combining,
    comparing,
    constant,
    mapping,
)
from rollwright.dice.odds.pool_plans import pool_plan
from rollwright.dice.spans import Spanner
from rollwright.dice.syntax import (
    ROUNDINGS,
    Call,
    Chain,
    Comparison,
    Condition,
    Group,
    If,
    Logic,
    Negation,
    Node,
    Not,
    Number,
    Pool,
    Tree,
)

_Part = tuple[OddsPlan, Bounds]
_OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": quotient,
    "min": min,
    "max": max,
}
_distributions: ByteCache[str, Distribution] = ByteCache(4 * 1024 * 1024)
_costs: ByteCache[str, int] = ByteCache(1024 * 1024)


def odds_cost(formula: Formula) -> int:
    """Estimated microseconds to work out the odds, and to list them with their fractions."""
    formula.require_rollable()
    if cost := _costs.get(formula.text):
        return cost
    return _costs.keep(formula.text, _cost(_plan(formula)), 200 + 4 * len(formula.text))


def distribution(formula: Formula) -> Distribution:
    """The result is shared between callers: leave its weights as they are."""
    formula.require_rollable()
    if odds := _distributions.get(formula.text):
        return odds
    plan = _plan(formula)
    costs.require_affordable(_cost(plan))
    odds = in_order(plan.run())
    size = len(odds.weights) * (120 + odds.denominator.bit_length() // 7)
    return _distributions.keep(formula.text, odds, 400 + 4 * len(formula.text) + size)


def _cost(plan: OddsPlan) -> int:
    cost = plan.cost + costs.listing_cost(plan.size, plan.bits)
    return math.ceil(min(cost, costs.BEYOND_COUNTING))


def _plan(formula: Formula) -> OddsPlan:
    return _part(formula.root)[0]


def _part(tree: Tree) -> _Part:
    if type(tree) is Number:
        return constant(tree.value), (tree.value, tree.value)
    if type(tree) is Pool:
        return _with_bounds(pool_plan(tree))
    if type(tree) is Chain:
        return _chain(tree)
    if type(tree) is If:
        return _choice(tree)
    if type(tree) is Call:
        return _call(tree)
    if type(tree) is Negation:
        plan, bounds = _part(tree.operand)
        bounds = joined("-", (0, 0), bounds)
        return mapping(plan, operator.neg, _whole_numbers(bounds), plan.is_whole), bounds
    assert isinstance(tree, Group), "a formula with names has been refused"
    return _group(tree)


def _with_bounds(plan: OddsPlan) -> _Part:
    return plan, (plan.values[0], plan.values[-1])


def _chain(chain: Chain) -> _Part:
    plan, bounds = _part(chain.first)
    for link in chain.links:
        operand, operand_bounds = _part(link.operand)
        bounds = joined(link.operator, bounds, operand_bounds)
        plan = _combining(chain, link.operator, plan, operand, bounds)
    return plan, bounds


def _call(call: Call) -> _Part:
    plan, bounds = _part(call.arguments[0])
    for argument in call.arguments[1:]:
        other, other_bounds = _part(argument)
        bounds = called(call.function, [bounds, other_bounds])
        plan = _combining(call, call.function, plan, other, bounds)
    if call.function not in FUNCTIONS_OF_ONE:
        return plan, bounds
    bounds = called(call.function, [bounds])
    is_whole = plan.is_whole or call.function in ROUNDINGS
    return mapping(plan, FUNCTIONS_OF_ONE[call.function], _whole_numbers(bounds), is_whole), bounds


def _group(group: Group) -> _Part:
    members, member_bounds = zip(*map(_part, group.members), strict=True)
    bounds = grouped(group, list(member_bounds))
    ranks = kept_ranks(len(members), group.modifiers)
    if not ranks:
        return _with_bounds(constant(0))
    return keeping_members(members, ranks, member_score(group), _whole_numbers(bounds)), bounds


def _choice(choice: If) -> _Part:
    test, (always, ever) = _condition(choice.condition)
    if always == ever:
        # Parsing left the other branch out of the bounds that it checked.
        return _part(choice.then if always else choice.otherwise)
    (then, one), (otherwise, other) = _part(choice.then), _part(choice.otherwise)
    return choosing(test, then, otherwise), (min(one[0], other[0]), max(one[1], other[1]))


def _condition(condition: Condition) -> _Part:
    """The odds of 1, that it holds, and of 0. Dice that are never drawn change no odds."""
    if isinstance(condition, Comparison):
        (left, one), (right, other) = _part(condition.left), _part(condition.right)
        fraction_cost = 0 if left.is_whole and right.is_whole else _fraction_cost(condition)
        plan = comparing(left, right, COMPARISONS[condition.operator], fraction_cost)
        if compared(condition.operator, one, other) == (0, 1):
            return plan, (0, 1)
    elif isinstance(condition, Logic):
        join = operator.and_ if condition.operator == "and" else operator.or_
        operands = (_condition(operand)[0] for operand in condition.operands)
        plan = reduce(lambda left, right: combining(left, right, join, TRUTHS), operands)
    elif isinstance(condition, Not):
        plan = mapping(_condition(condition.operand)[0], operator.not_, TRUTHS, True)
    else:
        plan = mapping(_part(condition.operand)[0], bool, TRUTHS, True)
    # Plans cut explosions short, so only a strict span can show that the outcome is certain.
    span = Spanner(is_strict=True).span(condition)
    return _with_bounds(
        constant(int(span.lowest)) if span and span.lowest == span.highest else plan
    )


def _combining(
    node: Node, operation: str, left: OddsPlan, right: OddsPlan, bounds: Bounds
) -> OddsPlan:
    is_whole = left.is_whole and right.is_whole and operation != "/"
    fraction_cost = 0 if is_whole else _fraction_cost(node)
    return combining(left, right, _OPERATIONS[operation], _whole_numbers(bounds), fraction_cost)


def _fraction_cost(tree: Tree) -> float:
    # A fraction has about as many digits as its text at most, and is slower with each.
    return costs.FRACTION + len(str(tree)) / 20


def _whole_numbers(bounds: Bounds) -> range:
    return range(math.floor(bounds[0]), math.ceil(bounds[1]) + 1)
