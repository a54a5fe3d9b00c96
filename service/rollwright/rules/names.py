"""The names that a pack's formulas can use. Compiles formulas, and checks them for all values."""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from fractions import Fraction
from functools import reduce
from itertools import accumulate
from operator import itemgetter
from typing import Any

from msgspec.structs import replace

from rollwright import limits
from rollwright.dice import Formula, Span, parse_condition, parse_typed
from rollwright.dice.spans import either_span
from rollwright.dice.syntax import spelled_name
from rollwright.errors import RollwrightError, invalid_input
from rollwright.meter import spend
from rollwright.rules.attributes import ModifierValue
from rollwright.rules.errors import ErrorList, ReportedError
from rollwright.rules.scope import Scope, Source, UnknownError, composed, constant
from rollwright.text import quoted

Operand = int | Fraction | Formula
_LONGEST_NAME = 90
_SUGGESTION_COST = 10
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_LONE_NAME = re.compile(r"\s*@([\w.]+)\s*")


class Namespace(dict[str, Source]):
    """Sources by name. A definition may use any other, unless that makes a cycle."""

    def __init__(self, errors: ErrorList, known: Iterable[tuple[str, Source]] = ()) -> None:
        super().__init__(known)
        self._errors = errors
        self._pending: dict[str, tuple[str, Callable[[], Source]]] = {}
        self._under_way: list[str] = []

    def define(self, name: str, place: str, make: Callable[[], Source]) -> None:
        self._pending[name] = place, make

    def finish(self) -> None:
        """Makes every definition, and reports each error at its own place."""
        for name, (place, _) in self._pending.items():
            with self._errors.at(place):
                self[name]

    def __missing__(self, name: str) -> Source:
        if name not in self._pending:
            raise self.no_such(name)
        if name in self._under_way:
            cycle = [*self._under_way[self._under_way.index(name) :], name]
            raise invalid_input(f"There is a cycle: {' needs '.join(cycle)}.")
        place, make = self._pending[name]
        self._under_way.append(name)
        try:
            source = make() if len(self._under_way) <= limits.NAME_DEPTH else None
            if source is None or source.depth > limits.NAME_DEPTH:
                raise invalid_input("It rests on too long a chain of other values. Shorten it.")
        except (RollwrightError, ReportedError) as error:
            if isinstance(error, RollwrightError):
                self._errors.add(place, error.message)
            self._pending[name] = place, _already_reported
            raise ReportedError from None
        finally:
            self._under_way.pop()
        self[name] = source
        return source

    def nearest(self, name: str) -> str | None:
        spend(_SUGGESTION_COST * len(self))
        close = get_close_matches(name[:_LONGEST_NAME], [*self, *self._pending], n=1, cutoff=0.75)
        return spelled_name(close[0]) if close else None

    def no_such(self, name: str) -> RollwrightError:
        hint = f" Did you mean {nearest}?" if (nearest := self.nearest(name)) else ""
        return invalid_input(f"The game has no {spelled_name(name)[:_LONGEST_NAME]}.{hint}")

    def dice(self, text: str, *, fractional: bool = False) -> Source:
        """For a formula that may have dice. It reads as a formula with its names filled in."""
        formula = parse_typed(text, fractional=fractional)
        return self._compiled(
            formula, lambda scope: formula.bind(lambda name: operand(scope[name]))
        )

    def number(self, text: str, *, fractional: bool = False) -> Source:
        return self.evaluated(parse_typed(text, fractional=fractional))

    def condition(self, text: str | None) -> Source:
        """With no text it always holds."""
        return constant(1, Span(1, 1)) if text is None else self.evaluated(parse_condition(text))

    def number_or_dice(self, text: str) -> Source:
        source = self.dice(text, fractional=True)
        return self.dice(text) if has_dice(source) else self.number(text, fractional=True)

    def evaluated(self, formula: Formula) -> Source:
        for name in formula.names:
            if self[name].marks or has_dice(self[name]):
                raise invalid_input(f"@{name} is not always a plain number.")
        if formula.has_dice:
            raise invalid_input("Dice are not allowed here. Make them a rolled value or a check.")
        return self._compiled(formula, formula.evaluator({name: name for name in formula.names}))

    def template(self, text: str) -> Source:
        pieces = _PLACEHOLDER.split(text)
        if any("{" in words or "}" in words for words in pieces[::2]):
            raise invalid_input(f"A brace in {quoted(text)} has no partner.")
        parts = [
            self._placeholder(piece) if at % 2 else constant(piece, None)
            for at, piece in enumerate(pieces)
        ]

        def read(scope: Scope) -> str:
            return "".join([as_text(part.read(scope)) for part in parts])[: limits.PACK_TEXT]

        return composed(read, text, None, parts)

    def _placeholder(self, text: str) -> Source:
        lone = _LONE_NAME.fullmatch(text)
        if not lone:
            return self.number_or_dice(text)
        return replace(self[name := lone[1].lower()], read=itemgetter(name))

    def _compiled(self, formula: Formula, work_out: Callable[[Any], Any]) -> Source:
        parts = {name: self[name] for name in formula.names}
        spans = {name: part.span for name, part in parts.items() if part.span}
        for name in parts.keys() - spans.keys():
            raise invalid_input(f"@{name} is text, and a formula needs a number.")

        def read(scope: Scope) -> Any:
            try:
                return work_out(scope)
            except RollwrightError:  # Only for values from another pack, or a forged receipt.
                raise UnknownError(f"values that suit {formula.text}") from None

        source = composed(
            read if parts else work_out, formula.text, formula.span(spans), parts.values()
        )
        nesting = max(accumulate((each == "(") - (each == ")") for each in formula.text))
        return replace(source, depth=source.depth + nesting)


def _already_reported() -> Source:
    raise ReportedError


def has_dice(source: Source) -> bool:
    return bool(source.span and source.span.has_dice)


def covering(spans: Sequence[Span | None]) -> Span | None:
    """The span of a value that is any one of several. It is text if one of them is."""
    known = [span for span in spans if span]
    if len(known) < len(spans):
        return None
    return reduce(either_span, known) if known else Span(0, 0)


def operand(value: Operand | ModifierValue | str) -> Operand:
    """A name's value, as it goes into a formula."""
    if isinstance(value, str):
        raise invalid_input(f"{quoted(value)} is text, and a formula needs a number.")
    if not isinstance(value, ModifierValue):
        return value
    if value.chance is None:
        raise invalid_input(f"{value.name} is {quoted(value.text)} at this score, not a number.")
    return value.percent


def as_text(value: Operand | ModifierValue | str) -> str:
    if isinstance(value, Formula | ModifierValue):
        return value.text
    return f"{float(value):.10g}" if isinstance(value, Fraction) else str(value)
