"""Formulas in a player's words, and why a character does not meet a condition."""

from collections.abc import Mapping

from rollwright.dice import Formula
from rollwright.dice.formula import make_formula
from rollwright.dice.syntax import (
    Call,
    Chain,
    Comparison,
    ComputedPool,
    Condition,
    If,
    Logic,
    Name,
    Negation,
    NonZero,
    Not,
    Number,
    Tree,
)
from rollwright.errors import RollwrightError
from rollwright.rules.names import as_text
from rollwright.rules.scope import Scope, Source, UnknownError

_COMPARISONS = {
    ">=": "{}",
    ">": "above {}",
    "<=": "{} or less",
    "<": "below {}",
    "=": "of exactly {}",
    "!=": "other than {}",
}
_FUNCTIONS = {
    "floor": "{}, rounded down",
    "ceil": "{}, rounded up",
    "round": "{}, rounded",
    "abs": "{}, without its sign",
    "min": "the least of {}",
    "max": "the greatest of {}",
    "": "{}",
}
_OPERATORS = {"*": "×", "-": "−"}


def in_words(tree: Tree, sources: Mapping[str, Source]) -> str:
    """As in "(Grit + Élan) / 2, rounded up"."""

    def inner(part: Tree) -> str:
        words = in_words(part, sources)
        return f"({words})" if isinstance(part, Call | If | Logic) else words

    match tree:
        case Name():
            return sources[tree.name].label
        case Chain():
            links = (
                f" {_OPERATORS.get(k.operator, k.operator)} {inner(k.operand)}" for k in tree.links
            )
            return inner(tree.first) + "".join(links)
        case Negation():
            return f"−{inner(tree.operand)}"
        case Call("min" | "max" as function, (Number(limit), value)):
            return f"{inner(value)}, at {'least' if function == 'max' else 'most'} {limit}"
        case Call():
            *others, last = map(inner, tree.arguments)
            return _FUNCTIONS[tree.function].format(
                f"{', '.join(others)} and {last}" if others else last
            )
        case If(condition, then, otherwise):
            return f"{inner(then)} with {inner(condition)}, otherwise {inner(otherwise)}"
        case ComputedPool(count=count, sides=sides, modifiers=()) if sides:
            dice = "a die" if str(count) == "1" else f"{inner(count)} dice"
            return f"{dice} of {inner(sides)} sides"
        case Logic():
            return f" {tree.operator} ".join(map(inner, tree.operands))
        case Comparison(left, operator, right):
            return f"{in_words(left, sources)} {_COMPARISONS[operator].format(inner(right))}"
        case Not():
            return f"no {inner(tree.operand)}"
        case NonZero():
            return inner(tree.operand)
    return str(tree)


def unmet(condition: Formula, scope: Scope) -> list[str]:
    """Each thing that is needed, as in "Constitution 9; this character has 4"."""

    def value_of(tree: Tree) -> str | None:
        part = make_formula(tree, fractional=True)
        try:
            return as_text(part.evaluator({name: name for name in part.names})(scope))
        except UnknownError, RollwrightError:
            return None

    def needs(part: Condition) -> list[str]:
        if isinstance(part, Logic) and part.operator == "and":
            return [need for each in part.operands if value_of(each) == "0" for need in needs(each)]
        words = in_words(part, scope.sources)
        has = value_of(part.left) if isinstance(part, Comparison) else None
        return [words if has is None else f"{words}; this character has {has}"]

    assert isinstance(condition.root, Condition)
    return needs(condition.root)
