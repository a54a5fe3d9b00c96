"""A roll taken apart, so that a virtual tabletop can rebuild it."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Annotated

from rollwright.dice.arithmetic import compiled
from rollwright.dice.die import Die
from rollwright.dice.formula import Formula, locate_among
from rollwright.dice.stream import Replay
from rollwright.dice.syntax import FATE_FACES, Call, Chain, Negation, Node, Number, Pool, text_of
from rollwright.shapes import Value


class TermKind(StrEnum):
    """What a term of a roll is.

    DICE: Dice with numbered faces, and their modifiers.
    FATE_DICE: Fate dice, and their modifiers.
    NUMBER: A whole number, never negative.
    OPERATOR: An operator. A minus with no operand before it negates the next term.
    PARENTHESES: A group. Its contents follow, one level deeper.
    FUNCTION: A call. Its arguments follow, one level deeper.
    COMMA: The break between two arguments of a function.
    """

    DICE = "DICE"
    FATE_DICE = "FATE_DICE"
    NUMBER = "NUMBER"
    OPERATOR = "OPERATOR"
    PARENTHESES = "PARENTHESES"
    FUNCTION = "FUNCTION"
    COMMA = "COMMA"


class Term(Value, frozen=True):
    """A part of a roll's formula, with its result."""

    kind: Annotated[TermKind, "What it is."]
    depth: Annotated[int, "How many parentheses and functions it is inside."]
    text: Annotated[str, "Its canonical text, with its contents and label."]
    operator: Annotated[str | None, "For an operator: `+`, `-`, `*` or `/`."] = None
    function: Annotated[str | None, "For a function: `floor`, `ceil`, `min` or `max`."] = None
    number: Annotated[int | None, "How many dice before modifiers, or a number's value."] = None
    sides: Annotated[int | None, "For dice: their sides, 3 for Fate dice."] = None
    modifiers: Annotated[tuple[str, ...], "For dice: each modifier, such as `kh3`."] = ()
    label: Annotated[str | None, "Its label, without the brackets."] = None
    total: Annotated[
        float | None,
        "Its value, without the operator before it; null for an operator or a comma. "
        "It can be a fraction only inside `floor` or `ceil`.",
    ] = None
    dice: Annotated[tuple[Die, ...], "For dice: each one, in the order drawn."] = ()


class Breakdown:
    """Rolls the same faces again, to learn which pool each die belongs to."""

    def __init__(self, formula: Formula, dice: Sequence[Die]) -> None:
        replay = Replay([die.face - 1 for die in dice])
        self._locate = locate_among(formula.pools)
        self._dice: list[list[Die]] = [[] for _ in formula.pools]
        self._totals = [
            roll_pool(replay, record)
            for roll_pool, record in zip(formula.pool_rollers, self._dice, strict=True)
        ]

    def terms(self, node: Node, depth: int = 0) -> Iterator[Term]:
        if isinstance(node, Chain):
            yield from self.terms(node.first, depth)
            for link in node.links:
                yield Term(TermKind.OPERATOR, depth, link.operator, operator=link.operator)
                yield from self.terms(link.operand, depth)
        elif isinstance(node, Negation):
            yield Term(TermKind.OPERATOR, depth, "-", operator="-")
            yield from self.terms(node.operand, depth)
        elif isinstance(node, Call):
            yield from self._call(node, depth)
        elif isinstance(node, Pool):
            yield self._pool(node, depth)
        elif isinstance(node, Number):
            value, text = node.value, text_of(node)
            yield Term(
                TermKind.NUMBER, depth, text, number=value, label=node.label, total=float(value)
            )

    def _call(self, call: Call, depth: int) -> Iterator[Term]:
        yield Term(
            TermKind.FUNCTION if call.function else TermKind.PARENTHESES,
            depth,
            text_of(call),
            function=call.function or None,
            label=call.label,
            total=float(compiled(call, self._locate)(self._totals)),
        )
        for index, argument in enumerate(call.arguments):
            if index:
                yield Term(TermKind.COMMA, depth + 1, ",")
            yield from self.terms(argument, depth + 1)

    def _pool(self, pool: Pool, depth: int) -> Term:
        index = self._locate(pool)
        return Term(
            TermKind.FATE_DICE if pool.faces == FATE_FACES else TermKind.DICE,
            depth,
            text_of(pool),
            number=pool.count,
            sides=len(pool.faces),
            modifiers=tuple(modifier.text for modifier in pool.modifiers),
            label=pool.label,
            total=float(self._totals[index]),
            dice=tuple(self._dice[index]),
        )
