"""A character's sheet, as text for a terminal and as HTML for a notebook."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from textwrap import fill

from rollwright.characters.character import Character
from rollwright.dice import DieStatus, Roll
from rollwright.library.layout import columns, paragraphs, table
from rollwright.rules.sheets import Sheet
from rollwright.text import listed

_MOST_DISCARDED = 24
_LONG_COLUMN = 12
_NOTE_WIDTH = 100
# Notebooks would set a player's text between two dollar signs as mathematics.
_NO_MATHEMATICS = "tex2jax_ignore mathjax_ignore"


def as_text(shown: Character) -> str:
    sheet = shown.sheet
    groups = (
        f"{heading}\n" * bool(heading) + columns(numbers, 2 if len(numbers) > _LONG_COLUMN else 1)
        for heading, numbers in _numbers(shown, sheet).items()
    )
    return paragraphs(
        "\n".join([_title(shown), *shown.departures]),
        table(_facts(shown, sheet)),
        table(_scores(shown, sheet), right=[1]),
        *groups,
        "\n".join(fill(note, _NOTE_WIDTH) for note in shown.notes),
        table(_origin(shown)),
        f"Receipt: {shown.receipt}",
    )


def as_html(shown: Character) -> str:
    sheet = shown.sheet
    numbers = [_html_table(rows, heading) for heading, rows in _numbers(shown, sheet).items()]
    parts = [
        _element("h3", _title(shown)),
        *(_element("p", departure) for departure in shown.departures),
        _html_table(_facts(shown, sheet)),
        _html_table(_scores(shown, sheet)),
        '<div style="display: flex; flex-wrap: wrap; align-items: start; gap: 1em">',
        *numbers,
        "</div>",
        *(_element("p", note) for note in shown.notes),
        _html_table(_origin(shown)),
        _element("p", f"Receipt: {shown.receipt}", "word-break: break-all"),
    ]
    return f'<div class="{_NO_MATHEMATICS}">{"".join(parts)}</div>'


def _element(tag: str, text: object, style: str = "text-align: left") -> str:
    return f'<{tag} style="{style}">{escape(str(text))}</{tag}>'


def _html_table(rows: Iterable[Sequence[object]], caption: str = "") -> str:
    lines = [
        f"<tr>{_element('th', name)}{''.join(_element('td', cell) for cell in cells)}</tr>"
        for name, *cells in rows
    ]
    heading = _element("caption", caption) if caption else ""
    return f"<table>{heading}{''.join(lines)}</table>" if lines else ""


def _title(shown: Character) -> str:
    return shown.state.game.name + (f", seed {shown.seed}" if shown.seed else "")


def _numbers(shown: Character, sheet: Sheet) -> dict[str, list[tuple[str, str]]]:
    """By heading. The main ones come first, and have none."""
    game = shown.state.game
    rules = {rule.key: rule for rule in (*game.derived, *game.rolled_values)}
    groups: dict[str, list[tuple[str, str]]] = {"": []}
    for each in sheet.derived:
        rule = rules[each.key]
        text = format(each.value, "+.10g" if rule.is_bonus else ".10g")
        groups.setdefault(rule.group or "", []).append((each.name, text))
    return groups


def faces(roll: Roll) -> str:
    """Dice that do not count stand in parentheses."""
    texts = []
    for die in roll.dice:
        text = str(die.value) + "!" * die.exploded
        texts.append(text if die.status is DieStatus.KEPT else f"({text})")
    return " ".join(texts)


def _scores(shown: Character, sheet: Sheet) -> Iterator[tuple[object, ...]]:
    for at, (each, base) in enumerate(zip(sheet.attributes, sheet.bases, strict=True)):
        cells = [f"{cell.name} {cell.text}" for cell in each.modifiers if cell.text]
        score = each.score if each.score == base else f"{each.score} (base {base})"
        yield shown.state.attribute_name(at), score, listed([*filter(None, [each.rank]), *cells])


def _facts(shown: Character, sheet: Sheet) -> Iterator[tuple[str, str]]:
    yield from ((detail.name, listed(detail.values)) for detail in shown.details)
    yield from ((each.name, listed(each.names)) for each in shown.choices if not each.list)
    yield from ((each.name, listed(each.names)) for each in shown.lists)
    yield from ((each.name, each.text) for each in sheet.texts)
    yield from ((skill.name, f"{skill.level} {skill.level_name or ''}") for skill in shown.skills)


def _origin(shown: Character) -> Iterator[tuple[str, str]]:
    if shown.set_rules:
        yield f"Rolled {shown.set_rules.description}", " | ".join(map(faces, shown.rolls))
    if discarded := [each.total for each in shown.discarded_rolls]:
        more = f" and {len(discarded) - _MOST_DISCARDED} more" * (len(discarded) > _MOST_DISCARDED)
        yield "Discarded", listed(discarded[:_MOST_DISCARDED]) + more
    percentile = "" if shown.percentile is None else f", percentile {shown.percentile:.1f}"
    advice = "; the pack suggests a re-roll" if shown.reroll_suggested else ""
    yield "Total", f"{shown.total}{percentile}{advice}"
    if missing := shown.missing:
        yield "Missing", listed(part.name for part in shown.state.game.parts if part.key in missing)
