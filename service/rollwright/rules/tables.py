"""Expands the tables of a pack's attributes into typed rows, one a score."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from rollwright.dice import Span, parse, parse_typed
from rollwright.errors import invalid_input
from rollwright.rules.attributes import Attribute, AttributeScore, ModifierValue
from rollwright.rules.cells import (
    cell_source,
    check_cover,
    check_unique,
    read_cell,
    read_range,
    runs,
)
from rollwright.rules.errors import ErrorList
from rollwright.rules.format import Column, ColumnKind, Footnote, Mark, Table
from rollwright.rules.names import covering
from rollwright.rules.pack import Pack
from rollwright.rules.scope import Scope, Source, composed, lacking
from rollwright.text import PLAIN_DASHES, listed, quoted

Cells = dict[int, list[ModifierValue]]


def tidy_table(table: Table) -> Table:
    """One spelling for each cell and range, so that equal tables have equal revisions."""

    def tidy_cell(position: int, cell: int | str) -> str:
        column = table.columns[position] if position < len(table.columns) else None
        if isinstance(cell, int):
            return f"+{cell}" if cell > 0 and column and column.is_bonus else str(cell)
        return cell if column and column.kind is ColumnKind.TEXT else cell.translate(PLAIN_DASHES)

    rows: dict[str, list[int | str]] = {}
    for label, cells in table.rows.items():
        label = label.translate(PLAIN_DASHES)
        label = label if table.by else "".join(label.split())
        while label in rows:  # Two spellings of one range must still be reported as an overlap.
            label += " "
        rows[label] = [tidy_cell(*cell) for cell in enumerate(cells)]
    return replace(table, rows=rows)


def check_width(table: Table, cells: Sequence[object]) -> None:
    if len(cells) != len(table.columns):
        raise invalid_input(
            f'It has {len(cells)} cells for {len(table.columns)} columns. A blank is "".'
        )


def build_attributes(pack: Pack, errors: ErrorList) -> list[Attribute]:
    tables = {table.key: table for table in pack.tables if table.by is None}
    cells = {key: _expand(table, pack, errors) for key, table in tables.items()}
    ranks = _ranks(pack, errors)
    attributes = []
    unused = set(tables)
    for position, rule in enumerate(pack.attributes):
        place = f"attributes.{rule.key}"
        own_table = [rule.key] if rule.key in tables else []
        wanted = own_table if rule.tables is None else rule.tables
        keys = [key for key in wanted if key in tables]
        unused.difference_update(keys)
        if len(keys) < len(wanted):
            errors.add(place, f"There is no table {listed(sorted(set(wanted) - set(keys)))}.")
        columns = [column for key in keys for column in tables[key].columns]
        check_unique(["base", *(column.key for column in columns)], f"{place}.columns", errors)
        rows = {
            score: AttributeScore(
                rule.key,
                score,
                ranks.get(score),
                tuple(cell for key in keys for cell in cells[key].get(score, ())),
            )
            for score in pack.all_scores
        }
        limits = (pack.min_score, pack.max_score)
        attributes.append(
            Attribute(rule.key, rule.name, rule.description, *limits, columns, position, rows)
        )
    for key in sorted(unused):
        message = "No attribute uses this table. Name it in `tables`, or give it a `by`."
        errors.add(f"tables.{key}", message)
    return attributes


def attribute_sources(attribute: Attribute) -> Iterator[tuple[str, Source]]:
    """`@grit`, `@grit.base` and `@grit.column`."""
    key, span = attribute.key, Span(min(attribute.rows), max(attribute.rows))
    read = lacking(f"a score for {attribute.name}")
    yield key, (score := Source(read, attribute.name, span, frozenset([key])))
    yield f"{key}.base", replace(score, scores=frozenset([f"{key}.base"]))
    for at, column in enumerate(attribute.columns):
        cells = {number: row.modifiers[at] for number, row in attribute.rows.items()}
        yield f"{key}.{column.key}", _column_source(key, score, column, cells)


def _column_source(
    key: str, score: Source, column: Column, cells: dict[int, ModifierValue]
) -> Source:
    sources = {cell: cell_source(cell) for cell in set(cells.values())}
    nowhere = Scope({}, {}, {})
    values: dict[int, Any] = {number: sources[cell].read(nowhere) for number, cell in cells.items()}
    span = covering([source.span for source in sources.values()])
    label = f"{score.label}'s {column.name}"
    return composed(lambda scope: values[scope[key]], label, span, [score, *sources.values()])


def _ranks(pack: Pack, errors: ErrorList) -> dict[int, str]:
    bands = [(rank.name, range(rank.min_score, rank.max_score + 1)) for rank in pack.ranks]
    if not all(band for _, band in bands):
        errors.add("ranks", "A rank runs backwards. Its min_score must not pass its max_score.")
    elif bands:
        _check_scores([band for _, band in bands], pack.all_scores, "ranks", errors)
    return {score: name for name, band in bands for score in band}


def _check_scores(bands: list[range], scores: range, place: str, errors: ErrorList) -> None:
    check_cover(bands, scores, place, errors)
    outside = [
        part
        for band in bands
        for part in (
            range(band.start, min(band.stop, scores.start)),
            range(max(band.start, scores.stop), band.stop),
        )
    ]
    if any(outside):
        reach = f"Scores go from {scores[0]} to {scores[-1]}"
        errors.add(place, f"{reach}, which leaves out {runs(outside)}.")


def _expand(table: Table, pack: Pack, errors: ErrorList) -> Cells:
    place = f"tables.{table.key}"
    marks = {mark.text.translate(PLAIN_DASHES): mark for mark in pack.marks}
    blank = (table.blank or "").translate(PLAIN_DASHES)
    if blank and blank not in marks:
        errors.add(f"{place}.blank", f"{quoted(blank)} is not one of the pack's `marks`.")
    marks[""] = marks.get(blank, Mark("", "not_available"))
    for note in table.notes:
        if note.column not in (None, *(column.key for column in table.columns)):
            errors.add(f"{place}.notes", f"The table has no column {note.column}.")
    # Format 1 gives a meaning to `3d6x5` and `d66`, which are refused when typed.
    read = parse if pack.format == 1 else parse_typed

    def cell(column: Column, printed: str, score: int) -> ModifierValue:
        text = printed.removesuffix("*").rstrip()
        note = _footnote(
            table.notes, column, (text, "*") if printed[-1:] == "*" else (text,), score
        )
        if text.startswith("=") and text not in marks:
            text = _computed(column, text, score)
        return replace(read_cell(column, text, marks, read), note=note)

    scores, bands = pack.all_scores, []
    expanded: Cells = {}
    for label, texts in table.rows.items():
        with errors.at(f"{place}.rows.{quoted(label)}"):
            bands.append(band := read_range(label, scores))
            check_width(table, texts)
            for score in range(max(band.start, scores.start), min(band.stop, scores.stop)):
                if score not in expanded:
                    cells = zip(table.columns, texts, strict=True)
                    expanded[score] = [cell(column, str(text), score) for column, text in cells]
    _check_scores(bands, scores, f"{place}.rows", errors)
    return expanded


def _footnote(
    notes: Iterable[Footnote], column: Column, signs: tuple[str, ...], score: int
) -> str | None:
    texts = [
        note.text
        for note in notes
        if note.column in (None, column.key)
        and (note.mark is None or note.mark.translate(PLAIN_DASHES) in signs)
        and (note.min_score is None or note.min_score <= score)
        and (note.max_score is None or score <= note.max_score)
    ]
    return " ".join(texts) or None


def _computed(column: Column, text: str, score: int) -> str:
    def look_up(name: str) -> int:
        if name != "score":
            raise invalid_input(f"A cell by score can name only @score, and not @{name}.")
        return score

    formula = parse(text[1:]).bind(look_up)
    if formula.has_dice:
        raise invalid_input(f"A computed cell has no dice: remove the = from {quoted(text)}.")
    value = int(formula.lowest)
    is_percent = column.kind in (ColumnKind.CHANCE, ColumnKind.PERCENT_CHANGE)
    return ("+" if column.is_bonus and value > 0 else "") + str(value) + "%" * is_percent
