"""Expands a pack's printed tables into typed rows, one a score."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from msgspec.structs import replace

from rollwright.dice import parse
from rollwright.errors import invalid_input
from rollwright.rules.attributes import Attribute, AttributeScore, ModifierValue
from rollwright.rules.format import Column, ColumnKind, Footnote, Mark, ModifierKind, Table
from rollwright.rules.pack import Pack
from rollwright.rules.problems import Problems
from rollwright.text import PLAIN_DASHES, listed, quoted, whole_number

Cells = dict[int, list[ModifierValue]]
_RANGE = re.compile(r"([+-]?\d{1,4})(?:\s*(?:-|to|\.\.)\s*([+-]?\d{1,4}))?")


def tidy_table(table: Table) -> Table:
    """One spelling for each cell and range, so that equal tables have equal revisions."""
    bonuses = [column.is_bonus for column in table.columns]

    def tidy_cell(position: int, cell: int | str) -> str:
        if isinstance(cell, str):
            return cell.translate(PLAIN_DASHES).strip()
        return f"+{cell}" if cell > 0 and any(bonuses[position : position + 1]) else str(cell)

    rows: dict[str, list[int | str]] = {}
    for scores, cells in table.rows.items():
        scores = "".join(scores.translate(PLAIN_DASHES).split())
        while scores in rows:  # Two spellings of one range must still be reported as an overlap.
            scores += " "
        rows[scores] = [tidy_cell(*cell) for cell in enumerate(cells)]
    return replace(table, rows=rows)


def build_attributes(pack: Pack, problems: Problems) -> list[Attribute]:
    tables = {table.key: table for table in pack.tables}
    cells = {table.key: _expand(table, pack, problems) for table in pack.tables}
    ranks = _ranks(pack, problems)
    attributes = []
    unused = set(tables)
    for position, rule in enumerate(pack.attributes):
        place = f"attributes.{rule.key}"
        own_table = [rule.key] if rule.key in tables else []
        wanted = own_table if rule.tables is None else rule.tables
        keys = [key for key in wanted if key in tables]
        unused.difference_update(keys)
        if len(keys) < len(wanted):
            problems.add(place, f"There is no table {listed(sorted(set(wanted) - set(keys)))}.")
        columns = [column for key in keys for column in tables[key].columns]
        check_unique(["base", *(column.key for column in columns)], f"{place}.columns", problems)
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
        problems.add(f"tables.{key}", "No attribute uses this table. Name it in `tables`.")
    return attributes


def check_unique(keys: Iterable[object], place: str, problems: Problems) -> None:
    for key, uses in Counter(keys).items():
        if uses > 1:
            problems.add(place, f"The key {key} is taken. Give each a key of its own.")


def _ranks(pack: Pack, problems: Problems) -> dict[int, str]:
    bands = [(rank.name, range(rank.min_score, rank.max_score + 1)) for rank in pack.ranks]
    if bands:
        _check_cover([band for _, band in bands], pack.all_scores, "ranks", problems)
    return {score: name for name, band in bands for score in band}


def _check_cover(bands: list[range], scores: range, place: str, problems: Problems) -> None:
    uses = Counter(score for band in bands for score in band)
    faults = {
        "There is a gap: nothing covers": [score for score in scores if not uses[score]],
        "There is an overlap at": [score for score in scores if uses[score] > 1],
        f"Scores go from {scores[0]} to {scores[-1]}, which leaves out": sorted(
            set(uses) - set(scores)
        ),
    }
    for message, found in faults.items():
        if found:
            problems.add(place, f"{message} {_runs(found)}.")
    if not all(bands):
        problems.add(place, "A range runs backwards. Write its lower score first.")


def _runs(scores: list[int]) -> str:
    runs = [list(run) for _, run in groupby(enumerate(scores), lambda pair: pair[1] - pair[0])]
    return listed(f"{run[0][1]} to {run[-1][1]}" if run[1:] else run[0][1] for run in runs)


def _expand(table: Table, pack: Pack, problems: Problems) -> Cells:
    place = f"tables.{table.key}"
    marks = {mark.text.translate(PLAIN_DASHES): mark for mark in pack.marks}
    blank = (table.blank or "").translate(PLAIN_DASHES)
    if blank and blank not in marks:
        problems.add(f"{place}.blank", f"{quoted(blank)} is not one of the pack's `marks`.")
    marks[""] = marks.get(blank, Mark("", "not_available"))
    for note in table.notes:
        if note.column not in (None, *(column.key for column in table.columns)):
            problems.add(f"{place}.notes", f"The table has no column {note.column}.")
    bands = []
    expanded: Cells = {}
    for scores, texts in table.rows.items():
        row_place = f"{place}.rows.{quoted(scores)}"
        if not (found := _RANGE.fullmatch(scores.strip())):
            problems.add(row_place, "Name a row by a score or a range, such as `8` or `2-3`.")
            continue
        bands.append(band := range(int(found[1]), int(found[2] or found[1]) + 1))
        if len(texts) != len(table.columns):
            message = f'It has {len(texts)} cells for {len(table.columns)} columns. A blank is "".'
            problems.add(row_place, message)
            continue
        with problems.at(row_place):
            for score in band:
                if score in pack.all_scores and score not in expanded:
                    expanded[score] = [
                        _noted_cell(column, str(text), score, marks, table.notes)
                        for column, text in zip(table.columns, texts, strict=True)
                    ]
    _check_cover(bands, pack.all_scores, f"{place}.rows", problems)
    return expanded


def _noted_cell(
    column: Column, printed: str, score: int, marks: dict[str, Mark], notes: Iterable[Footnote]
) -> ModifierValue:
    text = printed.removesuffix("*").rstrip()
    signs = (text, "*") if printed.endswith("*") else (text,)
    note = " ".join(
        note.text
        for note in notes
        if note.column in (None, column.key)
        and (note.mark is None or note.mark.translate(PLAIN_DASHES) in signs)
        and (note.min_score is None or note.min_score <= score)
        and (note.max_score is None or score <= note.max_score)
    )
    return replace(_cell(column, text, score, marks), note=note or None)


def _cell(column: Column, text: str, score: int, marks: dict[str, Mark]) -> ModifierValue:
    is_chance = column.kind is ColumnKind.CHANCE
    is_percent = column.kind is not ColumnKind.NUMBER
    if mark := marks.get(text):
        chance = mark.percent / 100 if is_chance else None
        kind = ModifierKind(mark.kind)
        return ModifierValue(column.key, column.name, kind, text and mark.text, chance=chance)
    if text.startswith("="):
        computed = parse(text[1:]).bind({"score": score})
        if computed.has_dice:
            raise invalid_input(f"A computed cell has no dice: remove the = from {quoted(text)}.")
        value = int(computed.lowest)
        text = ("+" if column.is_bonus and value > 0 else "") + str(value) + "%" * is_percent
    number = whole_number(text.removesuffix("%") if is_percent else text)
    if number is not None:
        if is_chance and not 0 <= number <= 100:
            raise invalid_input(f"{column.name} is a chance, so {text} must be 0% to 100%.")
        kind = ModifierKind(column.kind)
        chance = number / 100 if is_chance else None
        return ModifierValue(column.key, column.name, kind, text, number, chance=chance)
    if not is_percent and re.search(r"d[\d%f]", text, re.IGNORECASE) and "@" not in text:
        return ModifierValue(
            column.key, column.name, ModifierKind.DICE, text, dice=parse(text).text
        )
    expected = "a whole percentage" if is_percent else "a whole number, dice"
    raise invalid_input(
        f"{column.name} cannot be {quoted(text)}. Write {expected}, an =formula, or one of `marks`."
    )
