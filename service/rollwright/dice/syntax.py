"""A formula as a tree, and its canonical text. Positions count from 1."""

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


class Number(Labelled, frozen=True):
    value: int


class Name(Labelled, frozen=True):
    """`@strength.to_hit` has the name `strength.to_hit`. `has(race.dwarf)` is its own name."""

    name: str
    position: int


class Pool(Labelled, frozen=True):
    """Dice of one kind with their modifiers, as in `4d6kh3`. `faces` holds a die's values."""

    count: int
    faces: range
    modifiers: tuple[Modifier, ...]
    position: int


class ComputedPool(Labelled, frozen=True):
    """Dice whose count or sides wait for a name, as in `(@level)d6`. Fate dice have no `sides`."""

    count: "Node"
    sides: "Node | None"
    modifiers: tuple[Modifier, ...]
    position: int


class Group(Labelled, frozen=True):
    """Totals that are kept, dropped or counted as if each were a die, as in `{1d8, 1d6}kh`."""

    members: tuple["Node", ...]
    modifiers: tuple[Keep | Count, ...]
    position: int


class Call(Labelled, frozen=True):
    """A function of its arguments. Plain parentheses are the function with an empty name."""

    function: str
    arguments: tuple["Node", ...]


class If(Labelled, frozen=True):
    condition: "Condition"
    then: "Node"
    otherwise: "Node"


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


class Comparison(Struct, frozen=True):
    """The operator is `<`, `<=`, `=`, `!=`, `>=` or `>`."""

    left: "Node"
    operator: str
    right: "Node"


class NonZero(Struct, frozen=True):
    """A value that stands as a condition, such as `@advantage` or `has(race.dwarf)`."""

    operand: "Node"


class Not(Struct, frozen=True):
    operand: "Condition"


class Logic(Struct, frozen=True):
    """Two or more conditions, joined by the operator `and` or by `or`."""

    operator: str
    operands: tuple["Condition", ...]


Atom = Number | Name | Pool | ComputedPool | Group | Call | If
Node = Atom | Negation | Chain
Condition = Comparison | NonZero | Not | Logic
Tree = Node | Condition


def children(tree: Tree) -> tuple[Tree, ...]:
    """From left to right."""
    match tree:
        case Number() | Name() | Pool():
            return ()
        case Chain():
            return (tree.first, *[link.operand for link in tree.links])
        case Call():
            return tree.arguments
        case Negation() | NonZero() | Not():
            return (tree.operand,)
        case If():
            return tree.condition, tree.then, tree.otherwise
        case Comparison():
            return tree.left, tree.right
        case Logic():
            return tree.operands
        case Group():
            return tree.members
        case ComputedPool():
            return (tree.count,) if tree.sides is None else (tree.count, tree.sides)


def walk(tree: Tree) -> Iterator[Tree]:
    """The tree and all its parts, in the order in which they start."""
    pending = [tree]
    while pending:
        yield (part := pending.pop())
        pending += reversed(children(part))


def has_dice(tree: Tree) -> bool:
    return any(isinstance(part, Pool | ComputedPool) for part in walk(tree))


def exposed_pools(node: Tree) -> Iterator[Pool | ComputedPool]:
    """The dice that are inside no function or group."""
    if isinstance(node, Pool | ComputedPool):
        yield node
    elif isinstance(node, Chain | Negation) or (isinstance(node, Call) and not node.function):
        for child in children(node):
            yield from exposed_pools(child)


def unrounded_division(tree: Tree) -> int | None:
    """The position of a `/` whose fraction can reach the tree's value."""
    if isinstance(tree, Condition) or (isinstance(tree, Call) and tree.function in ROUNDINGS):
        return None
    links = tree.links if isinstance(tree, Chain) else ()
    own = [link.position for link in links if link.operator == "/"]
    return min([*own, *filter(None, map(unrounded_division, children(tree)))], default=None)


def needs_parentheses(operand: Condition, parent: Logic | Not) -> bool:
    """`not` binds more tightly than `and`, and `and` more tightly than `or`."""
    if not isinstance(operand, Logic):
        return False
    return isinstance(parent, Not) or (parent.operator, operand.operator) != ("or", "and")


def text_of(tree: Tree) -> str:
    match tree:
        case Chain():
            rest = [f" {link.operator} {text_of(link.operand)}" for link in tree.links]
            return text_of(tree.first) + "".join(rest)
        case Labelled():
            return f"{_unlabelled(tree)}[{tree.label}]" if tree.label else _unlabelled(tree)
        case Negation():
            return "-" + text_of(tree.operand)
        case Comparison():
            return f"{text_of(tree.left)} {tree.operator} {text_of(tree.right)}"
        case NonZero():
            return text_of(tree.operand)
        case Not():
            return "not " + _operand_text(tree.operand, tree)
        case Logic():
            return f" {tree.operator} ".join(_operand_text(each, tree) for each in tree.operands)


def spelled_name(name: str) -> str:
    return name if name.endswith(")") else f"@{name}"


def _operand_text(operand: Condition, parent: Logic | Not) -> str:
    return f"({text_of(operand)})" if needs_parentheses(operand, parent) else text_of(operand)


def _unlabelled(atom: Atom) -> str:
    match atom:
        case Number():
            return str(atom.value)
        case Name():
            return spelled_name(atom.name)
        case Call() | If():
            function = atom.function if isinstance(atom, Call) else "if"
            return f"{function}({', '.join(map(text_of, children(atom)))})"
        case Pool():
            sides = "F" if atom.faces == FATE_FACES else _sides_text(len(atom.faces))
            start = f"{atom.count}d{sides}"
        case Group():
            start = f"{{{', '.join(map(text_of, atom.members))}}}"
        case ComputedPool(count=count, sides=computed):
            start = str(count.value) if isinstance(count, Number) else f"({text_of(count)})"
            if isinstance(computed, Number):
                start += f"d{_sides_text(computed.value)}"
            else:
                start += "dF" if computed is None else f"d({text_of(computed)})"
    return start + "".join([modifier.text for modifier in atom.modifiers])


def _sides_text(sides: int) -> str:
    return f"({sides})" if sides in DIGIT_DICE else str(sides)
