"""The numbers and words that a sheet works out, such as hit points."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from operator import itemgetter
from typing import Annotated, Any

from msgspec.structs import replace

from rollwright.dice import Formula, parse_typed
from rollwright.dice.syntax import Exact, has_names_in_one_sum
from rollwright.errors import invalid_input
from rollwright.rules.choice_format import RolledRule
from rollwright.rules.format import DerivedRule, TextRule
from rollwright.rules.names import Namespace, covering
from rollwright.rules.scope import AbsentError, Scope, Source, UnknownError, composed
from rollwright.shapes import Id, Value

Inputs = tuple[Any, ...]
"""The current scores, then the base scores, each in the game's order, and last the options.
None stands for a score that is not given, or that the tables lack."""

_MOST_CACHED = 4096
_MOST_CACHED_IN_A_GAME = 10 * _MOST_CACHED
"""An entry takes about 120 bytes."""
_FEW_INPUTS = 3
"""The usual scores of so many attributes have few enough combinations to cache."""


class DerivedValue(Value, frozen=True, eq=False):
    """A number on a sheet."""

    key: Annotated[Id, "What formulas name it by."]
    name: Annotated[str, "The name to show."]
    value: Annotated[float, "The value; it may have a fraction."]
    note: Annotated[str | None, "Remarks and rulings."]
    exact: Exact


class TextValue(Value, frozen=True):
    """Words on a sheet, such as a title."""

    key: Annotated[Id, "The text's key."]
    name: Annotated[str, "The name to show."]
    text: Annotated[str, "The words."]


type KeyOf = Callable[[Inputs], Hashable]
type WorkOut = Callable[[Inputs], DerivedValue | None]
type Lookup = tuple[dict[Hashable, DerivedValue | None], KeyOf, WorkOut]
"""The cached values, the key to look under, and what works out any other. A plain tuple, so that
finding a value takes no method call."""


class Derivation:
    """Works out one derived value. While nothing is chosen or rolled, it goes by scores alone."""

    def __init__(
        self,
        rule: DerivedRule | RolledRule,
        names: Namespace,
        input_names: Sequence[str],
        capacity: int,
    ) -> None:
        self.rule = rule
        self.source = names[rule.key]
        self._names = names
        self._by_value: dict[tuple[int, int], DerivedValue] = {}
        """By numerator and denominator, since a Fraction is slow to hash."""
        self._positions = [at for at, name in enumerate(input_names) if name in self.source.scores]
        self._input_names = [input_names[at] for at in self._positions]
        formula = _formula_of_scores(rule, self._input_names)
        places = {name: at for at, name in enumerate(self._input_names)}
        self._evaluate = formula.evaluator(places) if formula else None
        self._by_key: dict[Hashable, DerivedValue | None] = {}
        self._capacity = capacity
        self._key_of = _key_function(self._positions, formula)
        self.lookup: Lookup = self._by_key, self._key_of, self._work_out

    def _work_out(self, inputs: Inputs) -> DerivedValue | None:
        own = [inputs[at] for at in self._positions]
        if self._evaluate is not None and None not in own:
            derived: DerivedValue | None = self._of(self._evaluate(own))
        else:
            pairs = zip(self._input_names, own, strict=True)
            given = {name: value for name, value in pairs if value is not None}
            derived = self.within(Scope(self._names, given, {}))
        if len(self._by_key) < self._capacity:
            self._by_key[self._key_of(inputs)] = derived
        return derived

    def within(self, scope: Scope) -> DerivedValue | None:
        try:
            return self._of(scope[self.rule.key])
        except UnknownError:
            return None

    def _of(self, exact: Exact) -> DerivedValue:
        if derived := self._by_value.get(ratio := exact.as_integer_ratio()):
            return derived
        rule = self.rule
        derived = DerivedValue(rule.key, rule.name, float(exact), rule.note, exact)
        if len(self._by_value) < _MOST_CACHED:
            self._by_value[ratio] = derived
        return derived


def capacity_of_each(count: int) -> int:
    """How many entries each may cache, when so many values of a game go by scores alone."""
    return min(_MOST_CACHED, _MOST_CACHED_IN_A_GAME // max(count, 1))


def derived_from(inputs: Inputs, lookups: Sequence[Lookup]) -> list[DerivedValue]:
    """The values that these scores give. Most are looked up."""
    values = []
    for cached, key_of, work_out in lookups:
        try:
            found = cached[key_of(inputs)]
        except KeyError:
            found = work_out(inputs)
        if found is not None:
            values.append(found)
    return values


def _formula_of_scores(rule: DerivedRule | RolledRule, inputs: list[str]) -> Formula | None:
    """A formula of nothing but scores needs no scope."""
    if not isinstance(rule, DerivedRule) or rule.when is not None:
        return None
    formula = parse_typed(rule.formula, fractional=True)
    return formula if {*inputs} >= {*formula.names} else None


def _key_function(positions: list[int], formula: Formula | None) -> KeyOf:
    """Inputs with equal keys give equal values."""
    if not positions:
        return lambda _: None
    pick = itemgetter(*positions)
    if len(positions) > _FEW_INPUTS and formula and has_names_in_one_sum(formula.root):
        # Their sums are far fewer than their combinations.
        return lambda inputs: own if None in (own := pick(inputs)) else sum(own)
    return pick


def define_derived(names: Namespace, rule: DerivedRule) -> None:
    def make() -> Source:
        source = names.number(rule.formula, fractional=True)
        if rule.otherwise is not None:
            source = _falling_back(source, names.number(rule.otherwise, fractional=True))
        return replace(only_when(names, rule.when, rule.name, source), label=rule.name)

    names.define(rule.key, f"derived.{rule.key}", make)


def define_text(names: Namespace, rule: TextRule) -> None:
    def make() -> Source:
        return only_when(names, rule.when, rule.name, names.template(rule.text))

    names.define(rule.key, f"texts.{rule.key}", make)


def _falling_back(first: Source, second: Source) -> Source:
    if not first.decisions:
        raise invalid_input("`otherwise` is for a formula that needs a choice or a rolled value.")

    def read(scope: Scope) -> Any:
        try:
            return first.read(scope)
        except UnknownError:
            return second.read(scope)

    source = composed(read, first.label, covering([first.span, second.span]), [first, second])
    return replace(source, waits=second.waits)


def only_when(names: Namespace, text: str | None, name: str, source: Source) -> Source:
    if text is None:
        return source
    condition = names.condition(text)
    read = partial(_read_when, condition, source, f"{name}, which this character does not have")
    return composed(read, name, source.span, [condition, source])


def _read_when(condition: Source, source: Source, lack: str, scope: Scope) -> Any:
    if condition.read(scope):
        return source.read(scope)
    raise AbsentError(lack)
