"""The range of a formula's values, given those of its names, and the errors that a range shows."""

from collections.abc import Mapping
from functools import reduce
from itertools import product
from math import ceil, floor

from msgspec import Struct
from msgspec.structs import replace

from rollwright import limits
from rollwright.dice.bounds import Bound, Bounds, called, compared, grouped, joined
from rollwright.dice.errors import (
    FractionError,
    IllegalDiceError,
    TooLargeError,
    ZeroDivisorError,
    total_too_large,
)
from rollwright.dice.modifiers import Compound, Explode, Reroll
from rollwright.dice.pool_bounds import expected_draws, pool_range, strict_pool_range
from rollwright.dice.pool_checks import make_pool
from rollwright.dice.syntax import (
    ROUNDINGS,
    Call,
    Chain,
    Comparison,
    ComputedPool,
    Condition,
    Group,
    If,
    Logic,
    Name,
    Negation,
    Node,
    NonZero,
    Not,
    Number,
    Pool,
    Tree,
    walk,
)
from rollwright.text import quoted

_OPPOSITES = {"<": ">=", "<=": ">", "=": "!=", "!=": "=", ">=": "<", ">": "<="}
_MIRRORED = str.maketrans("<>", "><")


class Span(Struct, frozen=True):
    """The range of a name or a formula. No value is outside `lowest` and `highest`."""

    lowest: Bound
    highest: Bound
    has_fractions: bool = False
    has_dice: bool = False
    draws: float = 0
    """The most dice that it draws on average, with re-rolls and explosions."""

    @property
    def bounds(self) -> Bounds:
        return self.lowest, self.highest


_RULED_OUT = Span(0, 0)


def _spanning(bounds: Bounds, *parts: Span, has_fractions: bool | None = None) -> Span:
    """Of a value that is made from all of these parts. By default it keeps their fractions."""
    any_fractions, has_dice, draws = False, False, 0.0
    for part in parts:
        any_fractions |= part.has_fractions
        has_dice |= part.has_dice
        draws += part.draws
    has_fractions = any_fractions if has_fractions is None else has_fractions
    return Span(bounds[0], bounds[1], has_fractions, has_dice, draws)


def either_span(one: Span, other: Span) -> Span:
    """Of a value that is one or the other."""
    return Span(
        min(one.lowest, other.lowest),
        max(one.highest, other.highest),
        one.has_fractions or other.has_fractions,
        one.has_dice or other.has_dice,
        max(one.draws, other.draws),
    )


class Spanner:
    """Finds spans by interval arithmetic. A span is None where a name leaves it unknown.

    In practice explosions end, so spans are finite, and are held to the limit on totals. Strict
    spans are infinite where explosions have no end.
    """

    def __init__(self, names: Mapping[str, Span] | None = None, *, is_strict: bool = False) -> None:
        self._names = names
        self._is_strict = is_strict
        self.dice: float = 0
        """The most dice that are written in all that has been spanned."""

    def span(self, tree: Tree) -> Span | None:
        span: Span | None
        match tree:
            case Number():
                return Span(tree.value, tree.value)
            case Pool():
                self.dice += tree.count
                span = self._of_pool(tree)
            case Chain():
                return self._of_chain(tree)
            case Name():
                span = None if self._names is None else self._names[tree.name]
                self.dice += span.draws if span else 0
            case If():
                return self._of_if(tree)
            case Logic():
                return self._of_logic(tree)
            case ComputedPool():
                span = self._of_computed_pool(tree)
            case Group():
                span = _of_parts(tree, [self.whole(each, tree.position) for each in tree.members])
            case _:
                span = _of_parts(tree, list(map(self.span, tree.children())))
        return span and self._checked(span, tree)

    def whole(self, node: Node, position: int) -> Span | None:
        span = self.span(node)
        if span and span.has_fractions:
            raise FractionError(position, quoted(str(node)))
        return span

    def _checked(self, span: Span, tree: Tree) -> Span:
        if (span.lowest < -limits.TOTAL or span.highest > limits.TOTAL) and not self._is_strict:
            raise total_too_large(str(tree))
        return span

    def _of_pool(self, pool: Pool) -> Span:
        lowest, highest = strict_pool_range(pool) if self._is_strict else pool_range(pool)
        return Span(lowest, highest, has_dice=True, draws=expected_draws(pool))

    def _of_chain(self, chain: Chain) -> Span | None:
        span = self.span(chain.first)
        for link in chain.links:
            operand = self.span(link.operand)
            if link.operator == "/" and operand and operand.lowest <= 0 <= operand.highest:
                raise ZeroDivisorError(
                    link.position,
                    f"the range of the divisor {quoted(str(link.operand))} takes in zero",
                    "keep it on one side of zero, as with max(1, ...)",
                )
            if span and operand:
                bounds = joined(link.operator, span.bounds, operand.bounds)
                span = _spanning(bounds, span, operand, has_fractions=link.operator == "/" or None)
                self._checked(span, chain)
            else:
                span = None
        return span

    def size_of(self, node: Node, pool: ComputedPool) -> range | None:
        """What a pool's count or sides can be."""
        if isinstance(node, Number):
            return range(node.value, node.value + 1)
        span = self.whole(node, pool.position)
        if span and span.has_dice:
            problem = f"{quoted(str(node))} has dice, so it cannot be a count or sides"
            raise IllegalDiceError(pool.position, problem)
        return range(ceil(span.lowest), floor(span.highest) + 1) if span else None

    def _of_computed_pool(self, pool: ComputedPool) -> Span | None:
        counts = self.size_of(pool.count, pool)
        sides = self.size_of(pool.sides, pool) if pool.sides else None
        if not counts or (pool.sides and not sides):
            return None
        spans = []
        for count, size in product({counts[0], counts[-1]}, _extreme_sides(sides, pool)):
            try:
                spans.append(self._of_pool(make_pool(pool, count, size)))
            except IllegalDiceError as error:
                problem = f"{quoted(str(pool))} can be {count}d{'F' if size is None else size}"
                raise IllegalDiceError(pool.position, f"{problem}, where {error.problem}") from None
            except TooLargeError as error:
                raise TooLargeError(f"{quoted(str(pool))} can grow too large. {error}") from None
        self.dice += counts[-1]
        return reduce(either_span, spans)

    def _of_if(self, choice: If) -> Span | None:
        test, before = self.span(choice.condition), self._names
        then: Span | None = _RULED_OUT
        otherwise: Span | None = _RULED_OUT
        if self._assume(choice.condition, test, holds=True):
            then = self.span(choice.then)
        self._names = before
        if self._assume(choice.condition, test, holds=False):
            otherwise = self.span(choice.otherwise)
        self._names = before
        if not (test and then and otherwise):
            return None
        both = taken = either_span(then, otherwise)
        if test.lowest == test.highest:
            taken = then if test.lowest else otherwise
        has_dice, draws = test.has_dice or both.has_dice, test.draws + taken.draws
        return Span(taken.lowest, taken.highest, both.has_fractions, has_dice, draws)

    def _of_logic(self, logic: Logic) -> Span | None:
        before, found = self._names, []
        for operand in logic.operands:
            found.append(test := self.span(operand))
            if not self._assume(operand, test, holds=logic.operator == "and"):
                break
        self._names = before
        parts = [part for part in found if part]
        if len(parts) < len(found):
            return None
        function = "min" if logic.operator == "and" else "max"
        return _spanning(called(function, [part.bounds for part in parts]), *parts)

    def _assume(self, condition: Condition, test: Span | None, holds: bool) -> bool:
        """Narrows the names to fit the outcome, and says whether what follows must be checked.

        Binding leaves out what a condition without dice rules out, so `if(@a > 0, 6 / @a, 0)` is
        safe. Where dice decide, both branches stay in the formula.
        """
        if self._names is None or not test or test.has_dice:
            return True
        if holds not in test.bounds:
            return False
        self._narrow(condition, holds)
        return True

    def _narrow(self, condition: Condition, holds: bool) -> None:
        match condition:
            case Not():
                self._narrow(condition.operand, not holds)
            case Logic() if holds == (condition.operator == "and"):
                for operand in condition.operands:
                    self._narrow(operand, holds)
            case NonZero():
                self._narrow(Comparison(condition.operand, "!=", Number(0)), holds)
            case Comparison(left, operator, right):
                operator = operator if holds else _OPPOSITES[operator]
                self._restrict(left, operator, right)
                self._restrict(right, operator.translate(_MIRRORED), left)

    def _restrict(self, name: Node, operator: str, other: Node) -> None:
        if not self._names or not isinstance(name, Name):
            return
        # Spanning a nested `if` again at each level would take exponential time.
        if any(isinstance(part, If) for part in walk(other)):
            return
        if not (limit := Spanner(self._names).span(other)):
            return
        span = self._names[name.name]
        lowest, highest = span.bounds
        step = int("=" not in operator and not span.has_fractions and not limit.has_fractions)
        if operator == "!=":
            if limit.lowest == limit.highest and not span.has_fractions:
                lowest += lowest == limit.lowest
                highest -= highest == limit.lowest
        else:
            if "<" not in operator:
                lowest = max(lowest, limit.lowest + step)
            if ">" not in operator:
                highest = min(highest, limit.highest - step)
        if not span.has_fractions:
            lowest, highest = ceil(lowest), floor(highest)
        if lowest <= highest:
            self._names = {**self._names, name.name: replace(span, lowest=lowest, highest=highest)}


def _of_parts(
    tree: Call | Group | Negation | Comparison | NonZero | Not, found: list[Span | None]
) -> Span | None:
    parts = list(filter(None, found))
    if len(parts) < len(found):
        return None
    bounds = [(part.lowest, part.highest) for part in parts]
    match tree:
        case Comparison():
            result = compared(tree.operator, *bounds)
        case Call():
            has_fractions = False if tree.function in ROUNDINGS else None
            return _spanning(called(tree.function, bounds), *parts, has_fractions=has_fractions)
        case Negation():
            return _spanning(joined("-", (0, 0), bounds[0]), *parts)
        case Group():
            result = grouped(tree, bounds)
        case NonZero():
            result = compared("!=", bounds[0], (0, 0))
        case Not():
            result = joined("-", (1, 1), bounds[0])
    return _spanning(result, *parts, has_fractions=False)


def _extreme_sides(sides: range | None, pool: ComputedPool) -> list[int] | list[None]:
    """The sides at which a pool is at an extreme: the ends, and those beside a target's edge."""
    if sides is None:
        return [None]
    targets = [
        each.target for each in pool.modifiers if isinstance(each, Reroll | Explode | Compound)
    ]
    edges = [edge - less for each in targets for edge in (each.start, each.stop) for less in (0, 1)]
    return sorted({sides[0], sides[-1], *filter(sides.__contains__, edges)})
