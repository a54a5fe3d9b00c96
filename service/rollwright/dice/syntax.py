"""A formula as a tree. `str` gives a tree's canonical text. Positions count from 1."""

from collections.abc import Iterator
from fractions import Fraction

from msgspec import Struct

from rollwright.dice.modifiers import Count, Keep, Modifier

Exact = int | Fraction
FATE_FACES = range(-1, 2)
DIGIT_DICE = (66, 666)
"""Players read these sides as one d6 for each digit, so one large die is spelled `1d(66)`."""
ROUNDINGS = ("floor", "ceil", "round")


class Labelled(Struct, frozen=True, kw_only=True):
    label: str | None = None

    def children(self) -> tuple[Tree, ...]:
        """From left to right."""
        return ()

    def _spelled(self, start: str, modifiers: tuple[Modifier, ...] = ()) -> str:
        for modifier in modifiers:
            start += modifier.text
        return f"{start}[{self.label}]" if self.label else start


class Number(Labelled, frozen=True):
    value: int

    def __str__(self) -> str:
        return self._spelled(str(self.value))


class Name(Labelled, frozen=True):
    """`@strength.to_hit` has the name `strength.to_hit`. `has(race.dwarf)` is its own name."""

    name: str
    position: int

    def __str__(self) -> str:
        return self._spelled(spelled_name(self.name))


class Pool(Labelled, frozen=True):
    """Dice of one kind with their modifiers, as in `4d6kh3`. `faces` holds a die's values."""

    count: int
    faces: range
    modifiers: tuple[Modifier, ...]
    position: int

    def __str__(self) -> str:
        sides = "F" if self.faces == FATE_FACES else _sides_text(len(self.faces))
        return self._spelled(f"{self.count}d{sides}", self.modifiers)


class ComputedPool(Labelled, frozen=True):
    """Dice whose count or sides wait for a name, as in `(@level)d6`. Fate dice have no `sides`."""

    count: Node
    sides: Node | None
    modifiers: tuple[Modifier, ...]
    position: int

    def children(self) -> tuple[Tree, ...]:
        return (self.count,) if self.sides is None else (self.count, self.sides)

    def __str__(self) -> str:
        count = self.count.value if isinstance(self.count, Number) else f"({self.count})"
        if isinstance(self.sides, Number):
            sides = _sides_text(self.sides.value)
        else:
            sides = "F" if self.sides is None else f"({self.sides})"
        return self._spelled(f"{count}d{sides}", self.modifiers)


class Group(Labelled, frozen=True):
    """Totals that are kept, dropped or counted as if each were a die, as in `{1d8, 1d6}kh`."""

    members: tuple[Node, ...]
    modifiers: tuple[Keep | Count, ...]
    position: int

    def children(self) -> tuple[Tree, ...]:
        return self.members

    def __str__(self) -> str:
        return self._spelled(f"{{{', '.join(map(str, self.members))}}}", self.modifiers)


class Call(Labelled, frozen=True):
    """A function of its arguments. Plain parentheses are the function with an empty name."""

    function: str
    arguments: tuple[Node, ...]

    def children(self) -> tuple[Tree, ...]:
        return self.arguments

    def __str__(self) -> str:
        return self._spelled(f"{self.function}({', '.join(map(str, self.arguments))})")


class If(Labelled, frozen=True):
    condition: Condition
    then: Node
    otherwise: Node

    def children(self) -> tuple[Tree, ...]:
        return self.condition, self.then, self.otherwise

    def __str__(self) -> str:
        return self._spelled(f"if({self.condition!s}, {self.then!s}, {self.otherwise!s})")


class Negation(Struct, frozen=True):
    operand: Node

    def children(self) -> tuple[Tree, ...]:
        return (self.operand,)

    def __str__(self) -> str:
        return f"-{self.operand}"


class Link(Struct, frozen=True):
    operator: str
    operand: Node
    position: int


class Chain(Struct, frozen=True):
    """Either a run of `+` and `-`, or a run of `*` and `/`. Being flat keeps trees shallow."""

    first: Node
    links: tuple[Link, ...]

    @property
    def is_sum(self) -> bool:
        return self.links[0].operator in "+-"

    def children(self) -> tuple[Tree, ...]:
        return (self.first, *[link.operand for link in self.links])

    def __str__(self) -> str:
        text = str(self.first)
        for link in self.links:
            text += f" {link.operator} {link.operand!s}"
        return text


class Comparison(Struct, frozen=True):
    """The operator is `<`, `<=`, `=`, `!=`, `>=` or `>`."""

    left: Node
    operator: str
    right: Node

    def children(self) -> tuple[Tree, ...]:
        return self.left, self.right

    def __str__(self) -> str:
        return f"{self.left!s} {self.operator} {self.right!s}"


class NonZero(Struct, frozen=True):
    """A value that stands as a condition, such as `@advantage` or `has(race.dwarf)`."""

    operand: Node

    def children(self) -> tuple[Tree, ...]:
        return (self.operand,)

    def __str__(self) -> str:
        return str(self.operand)


class Not(Struct, frozen=True):
    operand: Condition

    def children(self) -> tuple[Tree, ...]:
        return (self.operand,)

    def __str__(self) -> str:
        return "not " + _operand_text(self.operand, self)


class Logic(Struct, frozen=True):
    """Two or more conditions, joined by the operator `and` or by `or`."""

    operator: str
    operands: tuple[Condition, ...]

    def children(self) -> tuple[Tree, ...]:
        return self.operands

    def __str__(self) -> str:
        return f" {self.operator} ".join(_operand_text(each, self) for each in self.operands)


Atom = Number | Name | Pool | ComputedPool | Group | Call | If
Node = Atom | Negation | Chain
Condition = Comparison | NonZero | Not | Logic
Tree = Node | Condition


def walk(tree: Tree) -> list[Tree]:
    """The tree and all its parts, in the order in which they start."""
    parts, pending = [], [tree]
    while pending:
        parts.append(part := pending.pop())
        pending += part.children()[::-1]
    return parts


def has_dice(tree: Tree) -> bool:
    return any(isinstance(part, Pool | ComputedPool) for part in walk(tree))


def has_names_in_one_sum(tree: Tree) -> bool:
    """Whether each of its names stands once, in one sum, as in `(@a + @b + @c) / 3`."""
    parts = walk(tree)
    names = tuple(part for part in parts if isinstance(part, Name))
    return len({each.name for each in names}) == len(names) and any(
        isinstance(part, Chain)
        and part.children() == names
        and all(link.operator == "+" for link in part.links)
        for part in parts
    )


def exposed_pools(node: Tree) -> Iterator[Pool | ComputedPool]:
    """The dice that are inside no function or group."""
    if isinstance(node, Pool | ComputedPool):
        yield node
    elif isinstance(node, Chain | Negation) or (isinstance(node, Call) and not node.function):
        for child in node.children():
            yield from exposed_pools(child)


def unrounded_division(tree: Tree) -> int | None:
    """The position of a `/` whose fraction can reach the tree's value."""
    if isinstance(tree, Condition) or (isinstance(tree, Call) and tree.function in ROUNDINGS):
        return None
    links = tree.links if isinstance(tree, Chain) else ()
    own = [link.position for link in links if link.operator == "/"]
    return min([*own, *filter(None, map(unrounded_division, tree.children()))], default=None)


def needs_parentheses(operand: Condition, parent: Logic | Not) -> bool:
    """`not` binds more tightly than `and`, and `and` more tightly than `or`."""
    if not isinstance(operand, Logic):
        return False
    return isinstance(parent, Not) or (parent.operator, operand.operator) != ("or", "and")


def spelled_name(name: str) -> str:
    return name if name.endswith(")") else f"@{name}"


def _operand_text(operand: Condition, parent: Logic | Not) -> str:
    return f"({operand})" if needs_parentheses(operand, parent) else str(operand)


def _sides_text(sides: int) -> str:
    return f"({sides})" if sides in DIGIT_DICE else str(sides)
