"""Values as text for a terminal."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from rollwright.characters.character import Character
from rollwright.dice import DieStatus, Odds, Roll
from rollwright.play.stateless import SeededRoll
from rollwright.rules.attributes import AttributeScore
from rollwright.rules.system import GameSystem
from rollwright.text import listed

_BAR_WIDTH = 40
_MOST_BARS = 60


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


def character(shown: Character) -> str:
    game, sheet = shown.progress.game, shown.sheet
    title = game.name + (f", seed {shown.seed}" if shown.seed else "")
    scores = (
        (
            shown.progress.attribute_name(at),
            each.score if each.score == base else f"{each.score} (base {base})",
            listed(
                [
                    *filter(None, [each.rank]),
                    *(f"{c.name} {c.text}" for c in each.modifiers if c.text),
                ]
            ),
        )
        for at, (each, base) in enumerate(zip(sheet.attributes, sheet.bases, strict=True))
    )
    facts = [(detail.name, listed(detail.values)) for detail in shown.details]
    facts += [(skill.name, f"{skill.level} {skill.level_name or ''}") for skill in shown.skills]
    if shown.rolls:
        facts.append((f"Rolled {shown.rolls[0].formula}", " | ".join(map(_dice, shown.rolls))))
    percentile = "" if shown.percentile is None else f", percentile {shown.percentile:.1f}"
    advice = "; the pack suggests a re-roll" if shown.reroll_suggested else ""
    facts.append(("Total", f"{shown.total}{percentile}{advice}"))
    return paragraphs(
        "\n".join([title, *shown.departures, *shown.notes]),
        table(scores, right=[1]),
        table(((value.name, f"{value.value:.10g}") for value in sheet.derived), right=[1]),
        table(facts),
        f"Receipt: {shown.receipt}",
    )


def seeded_roll(rolled: SeededRoll) -> str:
    roll = rolled.roll
    return f"{roll.formula} = {roll.total}\n" + table(
        [("Dice", _dice(roll)), ("Seed", rolled.seed)]
    )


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
        f"{found.formula}: mean {found.mean:.6g}, deviation {found.deviation:.4g},"
        f" from {found.lowest} to {found.highest}",
        table([("Total", "Chance", "At least"), *bars], right=[0, 1, 2]),
        "Percentiles: " + listed(f"{each.percent}%: {each.total}" for each in found.percentiles),
        "Tails below one in a million are not drawn." * (len(outcomes) < len(found.outcomes)),
        f"Cut off: {found.remainder:.1e} of all rolls explode further." * (found.remainder > 0),
    )
