"""A roll taken apart, so that a virtual tabletop can rebuild it."""

from collections.abc import Iterator
from enum import StrEnum
from functools import partial
from itertools import islice
from typing import Annotated, NamedTuple

from msgspec.structs import replace

from rollwright.dice.arithmetic import Evaluator, Values, compiled
from rollwright.dice.die import Die
from rollwright.dice.drawing import Draws, locate_among, pools_in
from rollwright.dice.pools import KEPT, pool_roller
from rollwright.dice.stream import Replay
from rollwright.dice.syntax import (
    FATE_FACES,
    Atom,
    Call,
    Chain,
    Comparison,
    Condition,
    Group,
    If,
    Logic,
    Negation,
    NonZero,
    Not,
    Number,
    Pool,
    Tree,
    needs_parentheses,
    walk,
)
from rollwright.shapes import Value

Guard = tuple[Evaluator, bool]
"""A condition, and the way that it must fall for a term to be used."""
_SLOT_BYTES = 1_000
_CHARACTER_BYTES = 200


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


class _Slot(NamedTuple):
    """A term, less what only a roll can say."""

    term: Term
    value: Evaluator | None = None
    guards: tuple[Guard, ...] = ()
    pool: int | None = None


class Layout:
    """A formula's terms, worked out once. Each roll fills in their totals and dice."""

    def __init__(self, root: Tree) -> None:
        pools = pools_in(root)
        self._locate = locate_among(pools)
        self._is_one_pool = isinstance(root, Pool)
        self._slots = list(self._slots_of(root, 0, ()))
        # With one pool, and no group to drop it, its dice and its total need no second roll.
        is_simple = len(pools) == 1 and Group not in map(type, walk(root))
        self._rollers = [] if is_simple else list(map(pool_roller, pools))
        self._total = None if is_simple else compiled(root, self._locate)
        self.size = sum(_SLOT_BYTES + _CHARACTER_BYTES * len(s.term.text) for s in self._slots)

    def terms(self, total: int, dice: tuple[Die, ...]) -> tuple[Term, ...]:
        if self._is_one_pool:
            return (replace(self._slots[0].term, total=float(total), dice=dice),)
        totals, dice_of = self._by_pool(dice)
        terms = []
        for term, value, guards, pool in self._slots:
            if value and (not guards or all(bool(test(totals)) == want for test, want in guards)):
                own = () if pool is None else dice_of.get(pool, ())
                term = replace(term, total=float(value(totals)), dice=own)
            terms.append(term)
        return tuple(terms)

    def _by_pool(self, dice: tuple[Die, ...]) -> tuple[Values, dict[int, tuple[Die, ...]]]:
        if self._total is None:
            return [sum([die.value for die in dice if die.status is KEPT])], {0: dice}
        # Rolling the same faces again shows which pool each die belongs to.
        draws = Draws(self._rollers, Replay([die.face - 1 for die in dice]))
        self._total(draws)
        # The roll's own record also knows which dice a group dropped.
        recorded = iter(dice)
        return draws, {at: tuple(islice(recorded, len(own))) for at, own in draws.dice.items()}

    def _slots_of(self, tree: Tree, depth: int, guards: tuple[Guard, ...]) -> Iterator[_Slot]:
        match tree:
            case Chain():
                yield from self._slots_of(tree.first, depth, guards)
                for link in tree.links:
                    yield _operator(link.operator, depth)
                    yield from self._slots_of(link.operand, depth, guards)
            case Negation():
                yield _operator("-", depth)
                yield from self._slots_of(tree.operand, depth, guards)
            case NonZero():
                yield from self._slots_of(tree.operand, depth, guards)
            case Comparison():
                yield from self._slots_of(tree.left, depth, guards)
                yield _operator(tree.operator, depth)
                yield from self._slots_of(tree.right, depth, guards)
            case Not():
                yield _operator("not", depth)
                yield from self._operand(tree.operand, tree, depth, guards)
            case Logic():
                for index, operand in enumerate(tree.operands):
                    if index:
                        yield _operator(tree.operator, depth)
                    yield from self._operand(operand, tree, depth, guards)
                    guards += ((compiled(operand, self._locate), tree.operator == "and"),)
            case Number() if not guards:
                # The same in every roll, so it is made once.
                yield _Slot(replace(_atom(tree, depth), total=float(tree.value)))
            case _:
                pool = self._locate(tree) if isinstance(tree, Pool) else None
                yield _Slot(_atom(tree, depth), compiled(tree, self._locate), guards, pool)
                yield from self._contents(tree, depth + 1, guards)

    def _operand(
        self, operand: Condition, parent: Logic | Not, depth: int, guards: tuple[Guard, ...]
    ) -> Iterator[_Slot]:
        if needs_parentheses(operand, parent):
            term = Term(TermKind.PARENTHESES, depth, f"({operand})")
            yield _Slot(term, compiled(operand, self._locate), guards)
            depth += 1
        yield from self._slots_of(operand, depth, guards)

    def _contents(self, atom: Atom, depth: int, guards: tuple[Guard, ...]) -> Iterator[_Slot]:
        for index, child in enumerate(atom.children()):
            own = guards
            if index:
                yield _Slot(Term(TermKind.COMMA, depth, ","))
                if isinstance(atom, If):
                    own += ((compiled(atom.condition, self._locate), index == 1),)
            yield from self._slots_of(child, depth, own)


def _atom(atom: Atom, depth: int) -> Term:
    term = partial(Term, depth=depth, text=str(atom), label=atom.label)
    match atom:
        case Number():
            return term(TermKind.NUMBER, number=atom.value)
        case Pool():
            kind = TermKind.FATE_DICE if atom.faces == FATE_FACES else TermKind.DICE
            sides = len(atom.faces)
            return term(kind, number=atom.count, sides=sides, modifiers=_modifier_texts(atom))
        case Group():
            return term(TermKind.GROUP, modifiers=_modifier_texts(atom))
    function = atom.function if isinstance(atom, Call) else "if"
    return term(TermKind.FUNCTION if function else TermKind.PARENTHESES, function=function or None)


def _operator(operator: str, depth: int) -> _Slot:
    return _Slot(Term(TermKind.OPERATOR, depth, operator, operator=operator))


def _modifier_texts(atom: Pool | Group) -> tuple[str, ...]:
    return tuple(
        [text for each in atom.modifiers for text in each.text.replace("df", " df").split()]
    )
