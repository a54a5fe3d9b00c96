"""Completes the values of several requests together, as if they were the items of one list."""

from math import inf
from typing import Any

from rollwright.meter import Exhausted, meters
from rollwright.planner.columns import LEAST_GROUP, ToColumns, json_by_column
from rollwright.turns import next_turn


class _Cohort:
    def __init__(self) -> None:
        self.values: list[Any] = []
        self.json: list[bytes] | None = None


class Cohorts:
    def __init__(self, to_columns: ToColumns, price: int) -> None:
        self._to_columns = to_columns
        self._price = price
        self._open: _Cohort | None = None

    async def json_of(self, value: Any) -> bytes | None:
        cohort = self._open = self._open or _Cohort()
        at = len(cohort.values)
        cohort.values.append(value)
        try:
            await next_turn()
        finally:
            if cohort is self._open:
                self._open = None
                cohort.json = self._completed(cohort.values)
        return cohort.json[at] if cohort.json else None

    def _completed(self, values: list[Any]) -> list[bytes] | None:
        if len(values) < LEAST_GROUP:
            return None
        meter = meters.current
        meter.left = self._price * len(values)
        try:
            return json_by_column(self._to_columns, values)
        except Exhausted:
            return None
        finally:
            meter.left = inf
