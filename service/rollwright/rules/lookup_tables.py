"""Tables whose row is picked by a formula, by dice or by a choice."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Annotated, Any

from rollwright.dice import parse_typed
from rollwright.errors import RollwrightError, invalid_input
from rollwright.rules.cells import cell_source, check_cover, read_cell, read_range
from rollwright.rules.choice_format import RolledRule
from rollwright.rules.errors import ErrorList, ReportedError
from rollwright.rules.format import Column, Table
from rollwright.rules.holders import Holder
from rollwright.rules.names import Namespace, covering
from rollwright.rules.scope import AbsentError, Scope, Source, composed
from rollwright.rules.tables import check_width
from rollwright.shapes import Id, Value
from rollwright.text import listed, quoted


class TableRow(Value, frozen=True):
    """One row of a lookup table."""

    label: Annotated[str, "A number, a range, or the options that it is for."]
    cells: Annotated[Sequence[str], "As printed, in the order of the columns."]


class LookupTable(Value, frozen=True):
    """A table whose cells formulas name as `@table.column`."""

    key: Annotated[Id, "What formulas name it by."]
    by: Annotated[str, "What picks the row: a formula, dice, or `@choice`."]
    columns: Annotated[Sequence[Column], "Left to right."]
    rows: Annotated[Sequence[TableRow], "Top to bottom."]


def lookup_table(table: Table) -> LookupTable:
    rows = [TableRow(label, list(map(str, cells))) for label, cells in table.rows.items()]
    return LookupTable(table.key, table.by or "", table.columns, rows)


def own_roll(table: Table) -> RolledRule | None:
    """A table by dice rolls them once, as a rolled value with the table's key."""
    with suppress(RollwrightError):
        if table.by and parse_typed(table.by).has_dice:
            return RolledRule(table.key, table.name or table.key, table.by)
    return None


def define_table(
    names: Namespace, table: Table, holders: Mapping[str, Holder], errors: ErrorList
) -> None:
    place = f"tables.{table.key}"
    if table.notes or table.blank:
        errors.add(place, "`notes` and `blank` are for an attribute's table. Remove them.")
    for label, cells in table.rows.items():
        with errors.at(f"{place}.rows.{quoted(label)}"):
            check_width(table, cells)
    holder = holders.get((table.by or "").lower().removeprefix("@"))
    rows: _NumberedRows | _OptionRows
    rows = _OptionRows(table, holder) if holder else _NumberedRows(table, names, errors)

    def make(at: int, column: Column) -> Source:
        cells = {}
        for label, texts in table.rows.items():
            if text := "".join(map(str, texts[at : at + 1])):
                try:
                    cells[label] = _cell(names, column, text)
                except RollwrightError as error:
                    errors.add(f"{place}.rows.{quoted(label)}", error.message)
                    raise ReportedError from None
        return rows.source(column, cells)

    for at, column in enumerate(table.columns):
        names.define(f"{table.key}.{column.key}", place, partial(make, at, column))


def _cell(names: Namespace, column: Column, text: str) -> Source:
    if text.startswith("="):
        return names.number_or_dice(text[1:])
    return cell_source(read_cell(column, text, {}, parse_typed))


class _OptionRows:
    def __init__(self, table: Table, holder: Holder) -> None:
        self._labels = list(table.rows)
        self._holder = holder

    def source(self, column: Column, cells: Mapping[str, Source]) -> Source:
        options = self._holder.option_named
        rows: dict[str, str] = {}
        for label in self._labels:
            for name in label.split(","):
                if rows.setdefault(options[name].key, label) != label:
                    raise invalid_input(f"There is an overlap: {name.strip()} has two rows.")
        if lacking := [key for key in options if key not in rows]:
            raise invalid_input(f"There is a gap: no row is for {listed(lacking)}.")
        filled = {key: cells[label] for key, label in rows.items() if label in cells}
        return self._holder.value_source(f"{self._holder.name}'s {column.name}", filled)


class _NumberedRows:
    def __init__(self, table: Table, names: Namespace, errors: ErrorList) -> None:
        self._table = table
        self._names = names
        self._errors = errors
        self._layout = cache(self._read_layout)

    def _read_layout(self) -> tuple[Source, list[tuple[range, str]]]:
        table, errors = self._table, self._errors
        by = self._names.number(f"@{table.key}" if own_roll(table) else table.by or "")
        assert by.span
        whole, bands = range(int(by.span.lowest), int(by.span.highest) + 1), []
        for label in table.rows:
            with errors.at(f"tables.{table.key}.rows.{quoted(label)}"):
                bands.append((read_range(label, whole), label))
        check_cover([band for band, _ in bands], whole, f"tables.{table.key}.rows", errors)
        return by, sorted(bands, key=lambda row: row[0].start)

    def source(self, column: Column, cells: Mapping[str, Source]) -> Source:
        by, bands = self._layout()
        filled = [(band, cells[label]) for band, label in bands if label in cells]
        starts = [band.start for band, _ in filled]

        def read(scope: Scope) -> Any:
            number = by.read(scope)
            at = bisect_right(starts, number) - 1
            if at < 0 or number not in filled[at][0]:
                raise AbsentError(f"{column.name}, which the game leaves blank here")
            return filled[at][1].read(scope)

        span = covering([cell.span for cell in cells.values()])
        return composed(read, column.name, span, [by, *cells.values()])
