"""From a formula to its odds, and to their price."""

import math
import operator
from collections.abc import Callable
from typing import Any

from rollwright.caches import ByteCache
from rollwright.dice.arithmetic import quotient
from rollwright.dice.bounds import Bounds, called, joined
from rollwright.dice.formula import Formula
from rollwright.dice.odds import costs
from rollwright.dice.odds.distribution import Distribution, in_order
from rollwright.dice.odds.plans import Plan, combining, constant, mapping
from rollwright.dice.odds.pool_plans import pool_plan
from rollwright.dice.syntax import Call, Chain, Negation, Node, Number, Pool, text_of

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
    if cost := _costs.get(formula.text):
        return cost
    return _costs.keep(formula.text, _cost(_plan(formula)), 200 + 4 * len(formula.text))


def distribution(formula: Formula) -> Distribution:
    """The result is shared between callers: leave its weights as they are."""
    if odds := _distributions.get(formula.text):
        return odds
    plan = _plan(formula)
    costs.require_affordable(_cost(plan))
    odds = in_order(plan.run())
    size = len(odds.weights) * (120 + odds.denominator.bit_length() // 7)
    return _distributions.keep(formula.text, odds, 400 + 4 * len(formula.text) + size)


def _cost(plan: Plan) -> int:
    cost = plan.cost + costs.listing_cost(plan.size, plan.bits)
    return math.ceil(min(cost, costs.BEYOND_COUNTING))


def _plan(formula: Formula) -> Plan:
    if formula.total_of_pools is None:
        raise formula.refusal_to_roll()
    return _part(formula.root)[0]


def _part(node: Node) -> tuple[Plan, Bounds]:
    if isinstance(node, Number | Pool):
        plan = pool_plan(node) if isinstance(node, Pool) else constant(node.value)
        return plan, (plan.values[0], plan.values[-1])
    if isinstance(node, Negation):
        plan, bounds = _part(node.operand)
        bounds = joined("-", (0, 0), bounds)
        return mapping(plan, operator.neg, _whole_numbers(bounds), plan.is_whole), bounds
    if isinstance(node, Call):
        return _call(node)
    assert isinstance(node, Chain), "a formula with names has been refused"
    plan, bounds = _part(node.first)
    for link in node.links:
        operand, operand_bounds = _part(link.operand)
        bounds = joined(link.operator, bounds, operand_bounds)
        plan = _combining(node, link.operator, plan, operand, bounds)
    return plan, bounds


def _call(call: Call) -> tuple[Plan, Bounds]:
    plan, bounds = _part(call.arguments[0])
    for argument in call.arguments[1:]:
        other, other_bounds = _part(argument)
        bounds = called(call.function, [bounds, other_bounds])
        plan = _combining(call, call.function, plan, other, bounds)
    if call.function not in ("floor", "ceil"):
        return plan, bounds
    bounds = called(call.function, [bounds])
    rounding = math.floor if call.function == "floor" else math.ceil
    return mapping(plan, rounding, _whole_numbers(bounds), is_whole=True), bounds


def _combining(node: Node, operation: str, left: Plan, right: Plan, bounds: Bounds) -> Plan:
    is_whole = left.is_whole and right.is_whole and operation != "/"
    # A fraction has about as many digits as its text at most, and is slower with each.
    fraction_cost = 0 if is_whole else costs.FRACTION + len(text_of(node)) / 20
    return combining(left, right, _OPERATIONS[operation], _whole_numbers(bounds), fraction_cost)


def _whole_numbers(bounds: Bounds) -> range:
    return range(math.floor(bounds[0]), math.ceil(bounds[1]) + 1)
