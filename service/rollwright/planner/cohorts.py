"""Completes the values of requests that are in step together, as if they were one list."""

from math import inf
from typing import Any

from rollwright.meter import Exhausted, meters
from rollwright.planner.columns import LEAST_GROUP, ToColumns, group_size, json_by_column
from rollwright.turns import next_turn


class _Cohort:
    def __init__(self) -> None:
        self.values: list[Any] = []
        self.json: list[bytes] | None = None
        """Empty if each value must be completed alone."""


class Cohorts:
    """Gathers the values of one root field that are made in the same turn of the event loop."""

    def __init__(self, to_columns: ToColumns | None, price: int) -> None:
        self._to_columns = to_columns
        self._price = price
        self._size = group_size(price)
        self._open: _Cohort | None = None

    async def json_of(self, value: Any) -> bytes | None:
        """Always waits a turn. None if the value has too little company, or any of them fails."""
        if (cohort := self._open) is None or len(cohort.values) == self._size:
            cohort = self._open = _Cohort()
        at = len(cohort.values)
        cohort.values.append(value)
        try:
            await next_turn()
        finally:
            if cohort is self._open:
                self._open = None
        if cohort.json is None:
            cohort.json = self._completed(cohort.values) or []
        return cohort.json[at] if cohort.json else None

    def _completed(self, values: list[Any]) -> list[bytes] | None:
        if not self._to_columns or len(values) < LEAST_GROUP:
            return None
        meter = meters.current
        meter.left = self._price * len(values)  # Each request has been admitted at that price.
        try:
            return json_by_column(self._to_columns, values)
        except Exhausted:
            return None
        finally:
            meter.left = inf
