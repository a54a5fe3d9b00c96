"""Values as text for a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from textwrap import fill

from rollwright.characters.character import Character
from rollwright.characters.trial import Trial
from rollwright.dice import DieStatus, Odds, Roll
from rollwright.play.stateless import SeededRoll
from rollwright.rules.attributes import AttributeScore
from rollwright.rules.sheets import Sheet
from rollwright.rules.system import GameSystem
from rollwright.text import listed

_BAR_WIDTH = 40
_MOST_BARS = 60
_MOST_DISCARDED = 24
_LONG_COLUMN = 12
_NOTE_WIDTH = 100


def table(rows: Iterable[Sequence[object]], *, right: Sequence[int] = ()) -> str:
    texts = [[str(cell) for cell in cells] for cells in rows]
    widths = [max(map(len, column)) for column in zip_longest(*texts, fillvalue="")]
    return "\n".join(
        "  ".join(
            cell.rjust(widths[at]) if at in right else cell.ljust(widths[at])
            for at, cell in enumerate(cells)
        ).rstrip()
        for cells in texts
    )


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def systems(games: Sequence[GameSystem]) -> str:
    return table((game.id, game.name, game.description) for game in games)


def row(game: GameSystem, found: AttributeScore) -> str:
    rank = f" ({found.rank})" if found.rank else ""
    title = f"{game.name}: {game.attribute_named[found.attribute].name} {found.score}{rank}"
    cells = ((cell.name, cell.text or "-", cell.note or "") for cell in found.modifiers)
    return paragraphs(title, table(cells, right=[1]))


def _dice(roll: Roll) -> str:
    """Dice that do not count stand in parentheses."""
    texts = []
    for die in roll.dice:
        text = str(die.value) + "!" * die.exploded
        texts.append(text if die.status is DieStatus.KEPT else f"({text})")
    return " ".join(texts)


def columns(pairs: Sequence[Sequence[str]], count: int) -> str:
    """Names and numbers, down each column in turn."""
    height = -(-len(pairs) // count)
    rows = (
        [cell for name, value in pairs[at::height] for cell in (name, value, "")]
        for at in range(height)
    )
    return table(rows, right=range(1, 3 * count, 3))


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
        yield f"Rolled {shown.set_rules.description}", " | ".join(map(_dice, shown.rolls))
    if discarded := [each.total for each in shown.discarded_rolls]:
        more = f" and {len(discarded) - _MOST_DISCARDED} more" * (len(discarded) > _MOST_DISCARDED)
        yield "Discarded", listed(discarded[:_MOST_DISCARDED]) + more
    percentile = "" if shown.percentile is None else f", percentile {shown.percentile:.1f}"
    advice = "; the pack suggests a re-roll" if shown.reroll_suggested else ""
    yield "Total", f"{shown.total}{percentile}{advice}"
    if missing := shown.missing:
        yield "Missing", listed(part.name for part in shown.state.game.parts if part.key in missing)


def character(shown: Character) -> str:
    sheet = shown.sheet
    title = shown.state.game.name + (f", seed {shown.seed}" if shown.seed else "")
    numbers = [(value.name, f"{value.value:.10g}") for value in sheet.derived]
    return paragraphs(
        "\n".join([title, *shown.departures]),
        table(_facts(shown, sheet)),
        table(_scores(shown, sheet), right=[1]),
        columns(numbers, 2 if len(numbers) > _LONG_COLUMN else 1),
        "\n".join(fill(note, _NOTE_WIDTH) for note in shown.notes),
        table(_origin(shown)),
        f"Receipt: {shown.receipt}",
    )


def trial(found: Trial, count: int) -> str:
    stuck = sum(map(len, found.unfinished.values()))
    lines = [f"{count - stuck:,} of {count:,} characters were finished."]
    for missing, seeds in found.unfinished.items():
        lines.append(
            f"{len(seeds):,} could not get {listed(missing)}, such as the seed {seeds[0]}."
        )
    if found.free_text:
        lines.append(f"Left for players to write: {listed(found.free_text)}.")
    for heading, options in (
        ("Never reached, but can be chosen", found.unreached),
        ("Never reached, and could not be chosen", found.closed),
    ):
        lines += [f"{heading}, in {key}: {listed(keys)}." for key, keys in options.items()]
    if not found.unreached and not found.closed:
        lines.append("Every option was reached.")
    return "\n".join(lines)


def seeded_roll(rolled: SeededRoll) -> str:
    roll = rolled.roll
    caption = f"{roll.caption}: " if roll.caption else ""
    return f"{caption}{roll.formula} = {roll.total}\n" + table(
        [("Dice", _dice(roll)), ("Seed", rolled.seed)]
    )


def _reach(found: Odds) -> str:
    lowest, highest = found.lower_bound, found.upper_bound
    if lowest is None:
        return "with no lowest or highest total" if highest is None else f"from {highest:.0f} down"
    return f"from {lowest:.0f} " + ("up, with no limit" if highest is None else f"to {highest:.0f}")


def odds(found: Odds) -> str:
    outcomes = list(found.outcomes)
    if len(outcomes) > _MOST_BARS:
        outcomes = [
            o for o in outcomes if o.at_least > 1e-6 and o.at_least - o.probability < 1 - 1e-6
        ]
    step = -(-len(outcomes) // _MOST_BARS)
    groups = [outcomes[start : start + step] for start in range(0, len(outcomes), step)]
    chances = [sum(outcome.probability for outcome in group) for group in groups]
    bars = (
        (
            f"{group[0].total} to {group[-1].total}" if len(group) > 1 else group[0].total,
            f"{chance:.2%}",
            f"{group[0].at_least:.2%}",
            "█" * round(_BAR_WIDTH * chance / max(chances)),
        )
        for group, chance in zip(groups, chances, strict=True)
    )
    return paragraphs(
        f"{found.formula}: mean {found.mean:.6g}, deviation {found.deviation:.4g}, {_reach(found)}",
        table([("Total", "Chance", "At least"), *bars], right=[0, 1, 2]),
        "Percentiles: " + listed(f"{each.percent}%: {each.total}" for each in found.percentiles),
        "Tails below one in a million are not drawn." * (len(outcomes) < len(found.outcomes)),
        f"Cut off: {found.remainder:.1e} of all rolls explode further." * (found.remainder > 0),
    )
