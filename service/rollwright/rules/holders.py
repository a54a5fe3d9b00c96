"""Formula names for held options: `has(class.thief)`, `@class.hit_die` and `@class`."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rollwright.dice import Span
from rollwright.errors import invalid_input
from rollwright.rules.choices import ChoiceOption, Options
from rollwright.rules.names import as_text, covering
from rollwright.rules.scope import AbsentError, Scope, Source, UnknownError, composed
from rollwright.text import Names, listed

YES_OR_NO = Span(0, 1)


class Holder(Struct, frozen=True):
    """A choice or a list, under whose key a character holds options."""

    key: str
    name: str
    option_named: Names[ChoiceOption]
    fewest: int
    most: int
    decisions: frozenset[str]
    """The choices that add to it."""
    list: str | None = None

    def _held(self, scope: Scope) -> Options:
        try:
            return scope.held[self.key]
        except KeyError:
            if self.decisions <= scope.held.keys():
                return ()
            raise UnknownError(f"a choice of {self.name}") from None

    @property
    def names_source(self) -> Source:
        def read(scope: Scope) -> str:
            return listed(option.name for option in self._held(scope))

        return Source(read, self.name, None, decisions=frozenset([self.key]), waits=True)

    def has_sources(self) -> Iterator[tuple[str, Source]]:
        for option in self.option_named.values():
            yield f"has({self.key}.{option.key})", self._has_source(option)

    def _has_source(self, option: ChoiceOption) -> Source:
        def read(scope: Scope) -> int:
            # A sheet shows what a list has so far, while some of the choices from it are open.
            if self.key not in scope.held and self.list in scope.held:
                return 0
            return 1 if option in self._held(scope) else 0

        label = f"{option.name} ({self.name})"
        return Source(read, label, YES_OR_NO, decisions=frozenset([self.key]), waits=True)

    def value_source(self, label: str, cells: Mapping[str, Source]) -> Source:
        """`cells` are by option. Of several options, numbers add up and words are listed."""
        span = covering([cell.span for cell in cells.values()])
        has_dice = bool(span and span.has_dice)
        if has_dice and self.most > 1:
            raise invalid_input(f"{label} has dice, so {self.name} must take only one option.")

        def read(scope: Scope) -> Any:
            try:
                values = [cells[option.key].read(scope) for option in self._held(scope)]
            except KeyError:
                raise AbsentError(f"{label}, which the game does not give here") from None
            if len(values) == 1:
                return values[0]
            if has_dice and values:  # Only in a forged receipt.
                raise AbsentError(f"a single choice of {self.name}")
            return sum(values) if span else listed(map(as_text, values))

        totals = span and replace(
            span,
            lowest=min(span.lowest * self.fewest, span.lowest * self.most),
            highest=max(span.highest * self.fewest, span.highest * self.most),
        )
        return composed(read, label, totals, [self.names_source, *cells.values()])
