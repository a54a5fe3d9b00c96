"""A formula as a tree, and its canonical text. Positions count from 1."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from msgspec import Struct

from rollwright.dice.modifiers import Modifier

Exact = int | Fraction
FATE_FACES = range(-1, 2)


class Labelled(Struct, frozen=True, kw_only=True):
    label: str | None = None


class Number(Labelled, frozen=True):
    value: int


class Name(Labelled, frozen=True):
    name: str
    position: int


class Pool(Labelled, frozen=True):
    """Dice of one kind with their modifiers, as in `4d6kh3`. `faces` holds a die's values."""

    count: int
    faces: range
    modifiers: tuple[Modifier, ...]
    position: int


class Call(Labelled, frozen=True):
    """A function of its arguments. Plain parentheses are the function with an empty name."""

    function: str
    arguments: tuple["Node", ...]


class Negation(Struct, frozen=True):
    operand: "Node"


class Link(Struct, frozen=True):
    operator: str
    operand: "Node"
    position: int


class Chain(Struct, frozen=True):
    """Either a run of `+` and `-`, or a run of `*` and `/`. Being flat keeps trees shallow."""

    first: "Node"
    links: tuple[Link, ...]

    @property
    def is_sum(self) -> bool:
        return self.links[0].operator in "+-"


Atom = Number | Name | Pool | Call
Node = Atom | Negation | Chain


def leaves(node: Node) -> Iterator[Number | Name | Pool]:
    """From left to right."""
    if isinstance(node, Chain):
        yield from leaves(node.first)
        for link in node.links:
            yield from leaves(link.operand)
    elif isinstance(node, Call):
        for argument in node.arguments:
            yield from leaves(argument)
    elif isinstance(node, Negation):
        yield from leaves(node.operand)
    else:
        yield node


def text_of(node: Node, spell: Callable[[Name], str] = lambda name: f"@{name.name}") -> str:
    if isinstance(node, Chain):
        rest = (f" {link.operator} {text_of(link.operand, spell)}" for link in node.links)
        return text_of(node.first, spell) + "".join(rest)
    if isinstance(node, Negation):
        return "-" + text_of(node.operand, spell)
    return _unlabelled(node, spell) + (f"[{node.label}]" if node.label else "")


def _unlabelled(atom: Atom, spell: Callable[[Name], str]) -> str:
    if isinstance(atom, Number):
        return str(atom.value)
    if isinstance(atom, Name):
        return spell(atom)
    if isinstance(atom, Call):
        return f"{atom.function}({', '.join(text_of(each, spell) for each in atom.arguments)})"
    sides = "F" if atom.faces == FATE_FACES else len(atom.faces)
    return f"{atom.count}d{sides}" + "".join(modifier.text for modifier in atom.modifiers)
