"""A roll taken apart, so that a virtual tabletop can rebuild it."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import partial
from itertools import islice
from typing import Annotated

from rollwright.dice.arithmetic import compiled
from rollwright.dice.die import Die
from rollwright.dice.drawing import Draws, locate_among, pools_in
from rollwright.dice.pools import pool_roller
from rollwright.dice.stream import Replay
from rollwright.dice.syntax import (
    FATE_FACES,
    Atom,
    Call,
    Chain,
    Comparison,
    Condition,
    Exact,
    Group,
    If,
    Logic,
    Negation,
    NonZero,
    Not,
    Number,
    Pool,
    Tree,
    children,
    needs_parentheses,
    text_of,
)
from rollwright.shapes import Value


class TermKind(StrEnum):
    """What a term of a roll is.

    DICE: Dice with numbered faces, and their modifiers.
    FATE_DICE: Fate dice, and their modifiers.
    NUMBER: A whole number, never negative.
    OPERATOR: An operator. A minus with no operand before it negates the next term.
    PARENTHESES: Parentheses. Their contents follow, one level deeper.
    FUNCTION: A call. Its arguments follow, one level deeper.
    COMMA: The break between two arguments of a function, or two members of a group.
    GROUP: Braces and their modifiers. The members follow, one level deeper.
    """

    DICE = "DICE"
    FATE_DICE = "FATE_DICE"
    NUMBER = "NUMBER"
    OPERATOR = "OPERATOR"
    PARENTHESES = "PARENTHESES"
    FUNCTION = "FUNCTION"
    COMMA = "COMMA"
    GROUP = "GROUP"


class Term(Value, frozen=True):
    """A part of a roll's formula, with its result."""

    kind: Annotated[TermKind, "What it is."]
    depth: Annotated[int, "How many parentheses, functions and groups it is inside."]
    text: Annotated[str, "Its canonical text, with its contents and label."]
    operator: Annotated[
        str | None,
        "For an operator: `+`, `-`, `*` or `/`; in a condition also "
        "`<`, `<=`, `=`, `!=`, `>=`, `>`, `and`, `or` or `not`.",
    ] = None
    function: Annotated[
        str | None, "For a function: `floor`, `ceil`, `round`, `abs`, `min`, `max` or `if`."
    ] = None
    number: Annotated[int | None, "How many dice before modifiers, or a number's value."] = None
    sides: Annotated[int | None, "For dice: their sides, 3 for Fate dice."] = None
    modifiers: Annotated[tuple[str, ...], "For dice or a group: each modifier, such as `kh3`."] = ()
    label: Annotated[str | None, "Its label, without the brackets."] = None
    total: Annotated[
        float | None,
        "Its value, without the operator before it; null for an operator, a comma, or a part that "
        "a condition ruled out. It can be a fraction only inside a rounding or a condition.",
    ] = None
    dice: Annotated[tuple[Die, ...], "For dice: each one, in the order drawn."] = ()


class Breakdown:
    """Rolls the same faces again, to learn which pool each die belongs to."""

    def __init__(self, root: Tree, dice: Sequence[Die]) -> None:
        pools = pools_in(root)
        self._locate = locate_among(pools)
        self._draws = Draws(list(map(pool_roller, pools)), Replay([die.face - 1 for die in dice]))
        self._value(root)
        # The roll's own record also knows which dice a group dropped.
        recorded = iter(dice)
        self._dice = {
            index: tuple(islice(recorded, len(drawn))) for index, drawn in self._draws.dice.items()
        }

    def _value(self, tree: Tree) -> Exact:
        return compiled(tree, self._locate)(self._draws)

    def terms(self, tree: Tree, depth: int = 0, is_used: bool = True) -> Iterator[Term]:
        """`is_used` is false for a part that a condition ruled out."""
        match tree:
            case Chain():
                yield from self.terms(tree.first, depth, is_used)
                for link in tree.links:
                    yield _operator(link.operator, depth)
                    yield from self.terms(link.operand, depth, is_used)
            case Negation():
                yield _operator("-", depth)
                yield from self.terms(tree.operand, depth, is_used)
            case NonZero():
                yield from self.terms(tree.operand, depth, is_used)
            case Comparison():
                yield from self.terms(tree.left, depth, is_used)
                yield _operator(tree.operator, depth)
                yield from self.terms(tree.right, depth, is_used)
            case Not():
                yield _operator("not", depth)
                yield from self._operand(tree.operand, tree, depth, is_used)
            case Logic():
                for index, operand in enumerate(tree.operands):
                    if index:
                        yield _operator(tree.operator, depth)
                    yield from self._operand(operand, tree, depth, is_used)
                    is_used = is_used and self._value(operand) == (tree.operator == "and")
            case _:
                yield self._atom(tree, depth, is_used)
                yield from self._contents(tree, depth + 1, is_used)

    def _total(self, tree: Tree, is_used: bool) -> float | None:
        return float(self._value(tree)) if is_used else None

    def _operand(
        self, operand: Condition, parent: Logic | Not, depth: int, is_used: bool
    ) -> Iterator[Term]:
        if needs_parentheses(operand, parent):
            total = self._total(operand, is_used)
            yield Term(TermKind.PARENTHESES, depth, f"({text_of(operand)})", total=total)
            depth += 1
        yield from self.terms(operand, depth, is_used)

    def _contents(self, atom: Atom, depth: int, is_used: bool) -> Iterator[Term]:
        ruled_out = None
        if isinstance(atom, If) and is_used:
            ruled_out = 2 if self._value(atom.condition) else 1
        for index, child in enumerate(children(atom)):
            if index:
                yield Term(TermKind.COMMA, depth, ",")
            yield from self.terms(child, depth, is_used and index != ruled_out)

    def _atom(self, atom: Atom, depth: int, is_used: bool) -> Term:
        total = self._total(atom, is_used)
        term = partial(Term, depth=depth, text=text_of(atom), label=atom.label, total=total)
        match atom:
            case Number():
                return term(TermKind.NUMBER, number=atom.value)
            case Pool():
                return term(
                    TermKind.FATE_DICE if atom.faces == FATE_FACES else TermKind.DICE,
                    number=atom.count,
                    sides=len(atom.faces),
                    modifiers=_modifier_texts(atom),
                    dice=self._dice.get(self._locate(atom), ()),
                )
            case Group():
                return term(TermKind.GROUP, modifiers=_modifier_texts(atom))
        function = atom.function if isinstance(atom, Call) else "if"
        return term(
            TermKind.FUNCTION if function else TermKind.PARENTHESES, function=function or None
        )


def _operator(operator: str, depth: int) -> Term:
    return Term(TermKind.OPERATOR, depth, operator, operator=operator)


def _modifier_texts(atom: Pool | Group) -> tuple[str, ...]:
    return tuple(
        [text for each in atom.modifiers for text in each.text.replace("df", " df").split()]
    )
