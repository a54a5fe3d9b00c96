"""Values worked out from scores, such as hit points."""

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from operator import itemgetter
from typing import Annotated, Any

from rollwright.dice import Formula, parse
from rollwright.errors import Code, RollwrightError, invalid_input
from rollwright.rules.attributes import Attribute
from rollwright.rules.format import DerivedRule
from rollwright.rules.problems import Problems
from rollwright.shapes import Id, Value

Exact = int | Fraction
_MOST_REMEMBERED = 4096
_MOST_INPUTS_REMEMBERED = 3


class DerivedValue(Value, frozen=True, eq=False):
    """A value worked out from a sheet's scores."""

    key: Annotated[Id, "What formulas name it by."]
    name: Annotated[str, "The name to show."]
    value: Annotated[float, "The value; it may have a fraction."]
    note: Annotated[str | None, "Remarks and rulings."]
    exact: Exact
    is_shared: bool


class Derivation(dict[tuple[Any, ...], DerivedValue | None]):
    """A derived value by its inputs, or None while one of them is unknown.

    `inputs` picks them from a sheet's current scores followed by its base scores.
    """

    def __init__(
        self, rule: DerivedRule, formula: Formula, attributes: dict[str, Attribute]
    ) -> None:
        super().__init__()
        self.rule = rule
        self._by_value: dict[tuple[int, int], DerivedValue] = {}
        sources = [_source(name, attributes) for name in formula.names]
        self._cells = [(at, cells) for at, (_, cells) in enumerate(sources) if cells]
        self._evaluate = formula.evaluator({name: at for at, name in enumerate(formula.names)})
        self._remembers = len(sources) <= _MOST_INPUTS_REMEMBERED
        self.inputs = _picker([position for position, _ in sources])
        self.stand_in = _with_stand_ins(formula, attributes)
        """Dice that can give every value that this can."""

    def __missing__(self, scores: tuple[Any, ...]) -> DerivedValue | None:
        if None in scores:
            return None
        numbers: Any = scores
        if self._cells:
            numbers = list(scores)
            for at, cells in self._cells:
                numbers[at] = cells[scores[at]]
        exact = self._evaluate(numbers)
        derived = self._by_value.get(exact.as_integer_ratio()) or self._new_value(exact)
        if self._remembers and len(self) < _MOST_REMEMBERED:
            self[scores] = derived
        return derived

    def _new_value(self, exact: Exact) -> DerivedValue:
        rule = self.rule
        is_shared = len(self._by_value) < _MOST_REMEMBERED
        derived = DerivedValue(rule.key, rule.name, float(exact), rule.note, exact, is_shared)
        if is_shared:
            self._by_value[exact.as_integer_ratio()] = derived
        return derived


def _picker(positions: list[int]) -> Callable[[tuple[Any, ...]], tuple[Any, ...]]:
    if len(positions) > 1:
        return itemgetter(*positions)
    start = sum(positions)
    return itemgetter(slice(start, start + len(positions)))


def _source(name: str, attributes: dict[str, Attribute]) -> tuple[int, dict[int, int] | None]:
    """Where a name's score stands among the inputs, and the cells that it selects, if any."""
    key, _, column = name.partition(".")
    if key not in attributes:
        raise invalid_input(f"@{name} is neither an attribute nor a derived value.")
    attribute = attributes[key]
    if column in ("", "base"):
        return attribute.position + (len(attributes) if column else 0), None
    if column not in (known.key for known in attribute.columns):
        raise invalid_input(f"{attribute.name} has no column {column}.")
    numbers = {score: row.cell(column).number for score, row in attribute.rows.items()}
    cells = {score: number for score, number in numbers.items() if number is not None}
    if len(cells) < len(numbers):
        raise invalid_input(f"@{name} is not a number at every score.")
    return attribute.position, cells


def stand_in(values: Collection[int]) -> Formula:
    """A die in place of a name, so that the dice's own checks cover all of the name's values."""
    return parse(f"1d{max(values) - min(values) + 1} + {min(values) - 1}")


def bind_stand_ins(formula: Formula, stand_ins: dict[str, Formula]) -> Formula:
    """The dice's own message would quote the stand-ins, which the pack's author never wrote."""
    try:
        return formula.bind(stand_ins)
    except RollwrightError as error:
        fault = "can grow too long or too large"
        if "fraction" in error.message:
            fault = "can give a fraction: put it inside floor(...) or ceil(...)"
        elif error.code is Code.INVALID_FORMULA:
            fault = "can divide by zero: guard the divisor with max(..., 1)"
        raise invalid_input(f"For some scores or inputs, {formula.text} {fault}.") from None


def _with_stand_ins(formula: Formula, attributes: dict[str, Attribute]) -> Formula:
    stand_ins = {}
    for name in formula.names:
        cells = _source(name, attributes)[1]
        scores = attributes[name.partition(".")[0]].rows
        stand_ins[name] = stand_in(cells.values() if cells else scores)
    return bind_stand_ins(formula, stand_ins)


def build_derivations(
    rules: Sequence[DerivedRule], attributes: dict[str, Attribute], problems: Problems, place: str
) -> list[Derivation]:
    """In the rules' order. A rule may name any other, unless that makes a cycle."""
    formulas: dict[str, Formula] = {}
    for rule in rules:
        with problems.at(f"{place}.{rule.key}"):
            formulas[rule.key] = parse(rule.formula, fractional=True)
            if formulas[rule.key].has_dice:
                raise invalid_input("A derived value has no dice. Make it a check.")
    problems.raise_any()
    needs = {key: set(formula.names) & set(formulas) for key, formula in formulas.items()}
    try:
        order = list(TopologicalSorter(needs).static_order())
    except CycleError as cycle:
        problems.add(place, f"There is a cycle: {' needs '.join(reversed(cycle.args[1]))}.")
        return []
    by_key = {rule.key: rule for rule in rules}
    built: dict[str, Derivation] = {}
    for key in order:
        if not needs[key] <= built.keys():
            continue
        with problems.at(f"{place}.{key}"):
            formulas[key] = _inlined(formulas[key], formulas)
            built[key] = Derivation(by_key[key], formulas[key], attributes)
    return [built[key] for key in by_key if key in built]


def _inlined(formula: Formula, others: dict[str, Formula]) -> Formula:
    return formula.bind({name: others.get(name) or parse(f"@{name}") for name in formula.names})
