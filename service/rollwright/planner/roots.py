"""One root field of a plan: its resolver, its price and its completion."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from inspect import iscoroutinefunction
from typing import Any

import msgspec
from graphql import ArgumentNode, is_non_null_type
from msgspec.json import encode

from rollwright.errors import RollwrightError
from rollwright.planner.arguments import Values, keywords_builder
from rollwright.planner.cohorts import Cohorts
from rollwright.planner.completion import Compiler, wrongly_null
from rollwright.planner.errors import LocatedError, encoded, take_errors
from rollwright.planner.selections import Prices, SelectedField, definition_of


class RootField:
    """Reads four optional keys of a Strawberry field's metadata.

    `work` is the cost of resolving it, `estimate(source, **arguments)` gives further work and the
    number of values, and `is_cacheable` says that equal arguments give an equal, public answer.
    `bind(source)` gives a function to call in place of a resolver that only hands on its arguments.
    """

    def __init__(
        self,
        selected: SelectedField,
        arguments: Sequence[ArgumentNode],
        source: Any,
        compiler: Compiler,
        prices: Prices,
        types: Mapping[str, Any],
    ) -> None:
        self.selected = selected
        self.key = selected.key
        self.is_required = is_non_null_type(selected.field.type)
        self._value_cost = selected.cost(prices)
        self._repeats = selected.repeats()
        self._complete: Callable[[Any], Any] | None = None
        self._source = source
        self.resolver: Callable[..., Any] = lambda: selected.parent.name
        self.arguments: Callable[[Values], Values] = lambda _: {}
        metadata: Mapping[str, Any] = {"is_cacheable": True}
        if not selected.name.startswith("__"):
            definition = definition_of(selected.field)
            metadata = definition.metadata
            function, bind = definition.base_resolver.wrapped_func, metadata.get("bind")
            self.resolver = bind(source) if bind else partial(function, source)
            self.arguments = keywords_builder(arguments, selected.field.args, types)
            self._complete = compiler.completer(selected)
        self.cohorts = Cohorts(compiler.to_columns.get(self._complete), self._value_cost)
        self.waits = iscoroutinefunction(self.resolver)
        self.is_cacheable: bool = metadata.get("is_cacheable", False)
        self.estimate: Callable[..., tuple[int, int]] | None = metadata.get("estimate")
        when_cached = compiler.cost_when_cached(selected) if self.estimate else self._value_cost
        self._copying_cost = self._value_cost - when_cached
        # Work stands for the parts whose size only the arguments or the store know.
        self.cost: int = self._value_cost + metadata.get("work", 0) * self._repeats

    def further_cost(self, variables: Values) -> tuple[int, int]:
        """What the arguments add to the cost, and how much of that is copying."""
        assert self.estimate
        try:
            work, values = self.estimate(self._source, **self.arguments(variables))
        except RollwrightError:  # The resolver will report it, as cheaply.
            return 0, 0
        more = max(values - 1, 0)
        return work * self._repeats + more * self._value_cost, more * self._copying_cost

    def finish(self, value: Any, errors: list[LocatedError]) -> Any:
        """The field's JSON. Errors inside it are added to `errors`."""
        if value is None:
            if self.is_required:
                raise wrongly_null(self.selected)
            return None
        output = value if self._complete is None else self._complete(value)
        if output.__class__ is msgspec.Raw:
            return output
        if output.__class__ is list and all(item.__class__ is msgspec.Raw for item in output):
            return output  # Left in pieces, since it may be too large to copy in one go.
        if (json := encoded(output)).__class__ is msgspec.Raw:
            return json
        errors += take_errors({self.key: output})
        return msgspec.Raw(encode(output))
