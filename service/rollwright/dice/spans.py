"""What a formula can come to, given what its names can, and the refusals that follow from it."""

from collections.abc import Mapping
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
    """What a name or a formula can stand for. No value is outside `lowest` and `highest`."""

    lowest: Bound
    highest: Bound
    has_fractions: bool = False
    has_dice: bool = False
    draws: float = 0
    """The most dice that it draws on average, with re-rolls and explosions."""

    @property
    def bounds(self) -> Bounds:
        return self.lowest, self.highest


def _spanning(bounds: Bounds, *parts: Span, has_fractions: bool | None = None) -> Span:
    if has_fractions is None:
        has_fractions = any(part.has_fractions for part in parts)
    has_dice = any(part.has_dice for part in parts)
    return Span(*bounds, has_fractions, has_dice, sum([part.draws for part in parts]))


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
        span = self._unchecked(tree)
        if span:
            self._check_size(span, tree)
        return span

    def whole(self, node: Node, position: int) -> Span | None:
        span = self.span(node)
        if span and span.has_fractions:
            raise FractionError(position, quoted(str(node)))
        return span

    def _check_size(self, span: Span, tree: Tree) -> None:
        if max(-span.lowest, span.highest) > limits.TOTAL and not self._is_strict:
            raise total_too_large(str(tree))

    def _unchecked(self, tree: Tree) -> Span | None:
        match tree:
            case Number():
                return Span(tree.value, tree.value)
            case Name():
                span = None if self._names is None else self._names[tree.name]
                self.dice += span.draws if span else 0
                return span
            case Pool():
                self.dice += tree.count
                return self._of_pool(tree)
            case Chain():
                return self._of_chain(tree)
            case ComputedPool():
                return self._of_computed_pool(tree)
            case If():
                return self._of_if(tree)
            case Logic():
                return self._of_logic(tree)
            case Group():
                found = [self.whole(member, tree.position) for member in tree.members]
            case _:
                found = [self.span(child) for child in tree.children()]
        parts = [part for part in found if part]
        return _of_parts(tree, parts) if len(parts) == len(found) else None

    def _of_pool(self, pool: Pool) -> Span:
        bounds = strict_pool_range(pool) if self._is_strict else pool_range(pool)
        return Span(*bounds, has_dice=True, draws=expected_draws(pool))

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
                self._check_size(span, chain)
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
        for count, size in product({counts[0], counts[-1]}, _telling(sides, pool)):
            try:
                spans.append(self._of_pool(make_pool(pool, count, size)))
            except IllegalDiceError as error:
                problem = f"{quoted(str(pool))} can be {count}d{'F' if size is None else size}"
                raise IllegalDiceError(pool.position, f"{problem}, where {error.problem}") from None
            except TooLargeError as error:
                raise TooLargeError(f"{quoted(str(pool))} can grow too large. {error}") from None
        self.dice += counts[-1]
        return _either(spans)

    def _of_if(self, choice: If) -> Span | None:
        test = self.span(choice.condition)
        before, branches = self._names, {}
        for holds, branch in ((True, choice.then), (False, choice.otherwise)):
            if self._assume(choice.condition, test, holds):
                branches[holds] = self.span(branch)
            self._names = before
        spans = [span for span in branches.values() if span]
        if not test or not spans or len(spans) < len(branches):
            return None
        either = _either(
            [span for holds, span in branches.items() if span and holds in test.bounds]
        )
        has_dice = test.has_dice or any(span.has_dice for span in spans)
        has_fractions = any(span.has_fractions for span in spans)
        return Span(*either.bounds, has_fractions, has_dice, test.draws + either.draws)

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
    tree: Call | Group | Negation | Comparison | NonZero | Not, parts: list[Span]
) -> Span:
    bounds = [part.bounds for part in parts]
    match tree:
        case Call():
            has_fractions = False if tree.function in ROUNDINGS else None
            return _spanning(called(tree.function, bounds), *parts, has_fractions=has_fractions)
        case Negation():
            return _spanning(joined("-", (0, 0), bounds[0]), *parts)
        case Group():
            result = grouped(tree, bounds)
        case Comparison():
            result = compared(tree.operator, *bounds)
        case NonZero():
            result = compared("!=", bounds[0], (0, 0))
        case Not():
            result = joined("-", (1, 1), bounds[0])
    return _spanning(result, *parts, has_fractions=False)


def _either(spans: list[Span]) -> Span:
    bounds = min(span.lowest for span in spans), max(span.highest for span in spans)
    return replace(_spanning(bounds, *spans), draws=max(span.draws for span in spans))


def _telling(sides: range | None, pool: ComputedPool) -> list[int] | list[None]:
    """The sides at which a pool is at an extreme: the ends, and those beside a target's edge."""
    if sides is None:
        return [None]
    targets = [
        each.target for each in pool.modifiers if isinstance(each, Reroll | Explode | Compound)
    ]
    edges = [edge - less for each in targets for edge in (each.start, each.stop) for less in (0, 1)]
    return sorted({sides[0], sides[-1], *filter(sides.__contains__, edges)})
