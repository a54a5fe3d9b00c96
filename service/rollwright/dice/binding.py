"""Puts values in place of names, giving the tree that the resulting text would parse to."""

from collections.abc import Callable

from msgspec.structs import replace

from rollwright import limits
from rollwright.dice.errors import total_too_large
from rollwright.dice.modifiers import Compound, Explode
from rollwright.dice.pool_checks import make_pool, plain_pool
from rollwright.dice.spans import Spanner
from rollwright.dice.syntax import (
    Call,
    Chain,
    Comparison,
    ComputedPool,
    Condition,
    Exact,
    Group,
    If,
    Link,
    Logic,
    Name,
    Negation,
    Node,
    NonZero,
    Not,
    Number,
    Pool,
    Tree,
    exposed_pools,
)


def resolved(pool: ComputedPool) -> Pool | ComputedPool:
    """Plain dice, unless the count or the sides still hold a name."""
    spanner = Spanner()
    counts = spanner.size_of(pool.count, pool)
    sides = pool.sides and spanner.size_of(pool.sides, pool)
    if counts and (sides or not pool.sides):
        return make_pool(pool, counts[0], sides[0] if sides else None)
    # The half that is known is checked now, and spelled as a plain number.
    if counts:
        return replace(pool, count=Number(plain_pool(counts[0], 1, pool.position).count))
    if sides or not pool.sides:
        modifiers = make_pool(pool, 1, sides[0] if sides else None).modifiers
        return replace(pool, sides=Number(sides[0]) if sides else None, modifiers=modifiers)
    return pool


class Binder:
    """`value_of` gives what a name stands for, or None to leave it as it is."""

    def __init__(self, value_of: Callable[[Name], Exact | Tree | None], position: int = 0) -> None:
        self._value_of = value_of
        self._position = position
        """If set, errors in what is bound point here: at the name that it replaced."""

    def tree(self, tree: Tree) -> Tree:
        if not isinstance(tree, Condition):
            return self.node(tree)
        return _as_condition(self._condition(tree))

    def node(self, node: Node) -> Node:
        match node:
            case Number():
                return node
            case Name():
                return self._name(node)
            case Pool():
                # Always a new object, since a pool's identity is what its dice are recorded under.
                return replace(node, position=self._position or node.position)
            case Chain():
                return Chain(self._operand(node.first), tuple(map(self._link, node.links)))
            case Negation():
                return _negated(self._operand(node.operand))
            case Call():
                return replace(node, arguments=tuple(map(self.node, node.arguments)))
            case Group():
                return replace(node, members=tuple(map(self.node, node.members)))
            case ComputedPool():
                count, sides = self.node(node.count), node.sides and self.node(node.sides)
                position = self._position or node.position
                return resolved(replace(node, count=count, sides=sides, position=position))
            case If():
                return self._choice(node)

    def _operand(self, node: Node) -> Node:
        bound = self.node(node)
        return Call("", (bound,)) if isinstance(bound, Chain) and isinstance(node, If) else bound

    def _link(self, link: Link) -> Link:
        operator, operand = link.operator, self._operand(link.operand)
        first = operand.first if isinstance(operand, Chain) else operand
        if operator in "+-" and isinstance(first, Negation):
            operator = "-" if operator == "+" else "+"
            operand = (
                Chain(first.operand, operand.links) if isinstance(operand, Chain) else first.operand
            )
        return Link(operator, operand, self._position or link.position)

    def _name(self, name: Name) -> Node:
        value = self._value_of(name)
        if value is None:
            return replace(name, position=self._position or name.position)
        if isinstance(value, Exact):
            return _number(value, name)
        if isinstance(value, Condition):
            value = If(value, Number(1), Number(0))
        node = Binder(lambda _: None, name.position).node(value)
        return (
            Call("", (node,), label=name.label) if name.label or isinstance(node, Chain) else node
        )

    def _choice(self, choice: If) -> Node:
        condition = self._condition(choice.condition)
        if isinstance(condition, bool):
            taken = self.node(choice.then if condition else choice.otherwise)
            return _labelled(taken, choice.label) if choice.label else taken
        then, otherwise = self.node(choice.then), self.node(choice.otherwise)
        return If(condition, then, otherwise, label=choice.label)

    def _condition(self, condition: Condition) -> Condition | bool:
        bound: Condition
        match condition:
            case Logic():
                return self._logic(condition)
            case Not():
                inner = self._condition(condition.operand)
                return not inner if isinstance(inner, bool) else opposite(inner)
            case Comparison(left, operator, right):
                bound = Comparison(self.node(left), operator, self.node(right))
            case NonZero():
                value = self.node(condition.operand)
                is_ambiguous = any(map(_ends_in_explosion_target, exposed_pools(value)))
                bound = Comparison(value, "!=", Number(0)) if is_ambiguous else NonZero(value)
        span = Spanner().span(bound)
        return bound if not span or span.has_dice else bool(span.lowest)

    def _logic(self, logic: Logic) -> Condition | bool:
        decisive = logic.operator == "or"
        operands: list[Condition] = []
        for operand in logic.operands:
            bound = self._condition(operand)
            if bound is decisive:
                # Dice to its left are still drawn, so they stay.
                return (
                    Logic(logic.operator, (*operands, _as_condition(bound))) if operands else bound
                )
            if not isinstance(bound, bool):
                operands.append(bound)
        if len(operands) > 1:
            return Logic(logic.operator, tuple(operands))
        return operands[0] if operands else not decisive


def opposite(condition: Condition) -> Condition:
    return condition.operand if isinstance(condition, Not) else Not(condition)


def _as_condition(condition: Condition | bool) -> Condition:
    return NonZero(Number(int(condition))) if isinstance(condition, bool) else condition


def _ends_in_explosion_target(pool: Pool | ComputedPool) -> bool:
    last = pool.modifiers[-1] if pool.modifiers else None
    return isinstance(last, Explode | Compound) and last.text[-1].isdigit()


def _negated(node: Node) -> Node:
    return node.operand if isinstance(node, Negation) else Negation(node)


def _labelled(node: Node, label: str) -> Node:
    if isinstance(node, Chain | Negation) or node.label:
        return Call("", (node,), label=label)
    return replace(node, label=label)


def _number(value: Exact, name: Name) -> Node:
    if max(abs(value.numerator), value.denominator) > limits.TOTAL:
        raise total_too_large()
    is_whole = value.denominator == 1
    number = Number(abs(value.numerator), label=name.label if is_whole else None)
    signed = Negation(number) if value < 0 else number
    if is_whole:
        return signed
    division = Chain(signed, (Link("/", Number(value.denominator), name.position),))
    return Call("", (division,), label=name.label)
