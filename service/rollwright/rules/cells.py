"""Reads what a pack writes in a cell, and the ranges that name its rows."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from rollwright.dice import Formula, Span, parse, parse_typed
from rollwright.errors import invalid_input
from rollwright.rules.attributes import ModifierValue
from rollwright.rules.errors import ErrorList
from rollwright.rules.format import Column, ColumnKind, Mark, ModifierKind
from rollwright.rules.names import Namespace
from rollwright.rules.scope import Source, constant
from rollwright.text import PLAIN_DASHES, listed, quoted, whole_number

_RANGE = re.compile(r"([+-]?\d{1,7})(?:(?:-|to|\.\.)([+-]?\d{1,7})|(\+|ormore)|(orless))?")
_STARTS_AS_DICE = re.compile(r"[+-]?\d*d[\d%]|[+-]?\d+df", re.IGNORECASE)


def read_cell(
    column: Column, text: str, marks: Mapping[str, Mark], read: Callable[[str], Formula]
) -> ModifierValue:
    is_chance = column.kind is ColumnKind.CHANCE
    if mark := marks.get(text):
        chance = mark.percent / 100 if is_chance else None
        kind = ModifierKind(mark.kind)
        return ModifierValue(column.key, column.name, kind, text and mark.text, chance=chance)
    if column.kind is ColumnKind.TEXT:
        return ModifierValue(column.key, column.name, ModifierKind.TEXT, text)
    is_percent = column.kind is not ColumnKind.NUMBER
    number = whole_number(text.removesuffix("%") if is_percent else text)
    if number is not None:
        if is_chance and not 0 <= number <= 100:
            raise invalid_input(f"{column.name} is a chance, so {text} must be 0% to 100%.")
        kind = ModifierKind(column.kind)
        chance = number / 100 if is_chance else None
        return ModifierValue(column.key, column.name, kind, text, number, chance=chance)
    if not is_percent and re.search(r"d[\d%f(]", text, re.IGNORECASE) and "@" not in text:
        return ModifierValue(column.key, column.name, ModifierKind.DICE, text, dice=read(text).text)
    expected = "a whole percentage" if is_percent else "a whole number, dice"
    raise invalid_input(
        f"{column.name} cannot be {quoted(text)}. Write {expected}, an =formula, or one of `marks`."
        ' For words, give the column `kind = "text"`.'
    )


def cell_source(cell: ModifierValue) -> Source:
    if cell.number is not None:
        return constant(cell.number, Span(cell.number, cell.number))
    if cell.dice is not None:
        return constant(dice := parse(cell.dice), dice.span({}))
    if cell.kind is ModifierKind.TEXT:
        return constant(cell.text, None)
    return Source(lambda _: cell, "", Span(cell.percent, cell.percent), marks=frozenset([cell]))


def value_source(text: str, names: Namespace) -> Source:
    """For an option's value, which has no column to say what it is."""
    if text.startswith("="):
        return names.number_or_dice(text[1:])
    plain = text.translate(PLAIN_DASHES)
    is_words = whole_number(plain) is None and not _STARTS_AS_DICE.match(plain)
    column = Column("value", "A value", kind=ColumnKind.TEXT if is_words else ColumnKind.NUMBER)
    return cell_source(read_cell(column, text if is_words else plain, {}, parse_typed))


def read_range(text: str, whole: range) -> range:
    """Reads `8`, `2-3`, `41+` or `8 or less`. An open end reaches as far as `whole`."""
    found = _RANGE.fullmatch("".join(text.translate(PLAIN_DASHES).lower().split()))
    if not found:
        raise invalid_input("Write a number or a range, such as `8`, `2-3` or `19+`.")
    # Tables for percentile dice print 100 as 00.
    ends = (found[1], found[2] or found[1])
    first, last = (100 if end == "00" and whole == range(1, 101) else int(end) for end in ends)
    if last < first:
        raise invalid_input("The range runs backwards. Write its lower end first.")
    start = min(first, whole.start) if found[4] else first
    return range(start, max(last + 1, whole.stop) if found[3] else last + 1)


def check_cover(bands: Sequence[range], whole: range, place: str, errors: ErrorList) -> None:
    """The bands must cover each number of `whole` exactly once."""
    gaps, overlaps = [], []
    covered = min([whole.start, *(band.start for band in bands)])
    for band in sorted(bands, key=lambda band: band.start):
        gaps.append(range(max(covered, whole.start), min(band.start, whole.stop)))
        overlaps.append(range(band.start, min(covered, band.stop)))
        covered = max(covered, band.stop)
    gaps.append(range(max(covered, whole.start), whole.stop))
    for message, found in (("a gap: nothing covers", gaps), ("an overlap at", overlaps)):
        if any(found):
            errors.add(place, f"There is {message} {runs(found)}.")


def runs(bands: Iterable[range]) -> str:
    return listed(f"{band[0]} to {band[-1]}" if band[1:] else band[0] for band in bands if band)


def check_unique(keys: Iterable[object], place: str, errors: ErrorList) -> None:
    for key, uses in Counter(keys).items():
        if uses > 1:
            errors.add(place, f"The key {key} is taken. Give each a key of its own.")
