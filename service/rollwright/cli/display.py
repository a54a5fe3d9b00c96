"""Values as text for a terminal."""

from collections.abc import Sequence

from rollwright.characters.trial import Trial
from rollwright.dice import Odds
from rollwright.library.layout import paragraphs, table
from rollwright.library.sheets import faces
from rollwright.play.stateless import SeededRoll
from rollwright.rules.attributes import AttributeScore
from rollwright.rules.system import GameSystem
from rollwright.text import listed

_BAR_WIDTH = 40
_MOST_BARS = 60


def systems(games: Sequence[GameSystem]) -> str:
    return table((game.id, game.name, game.description) for game in games)


def row(game: GameSystem, found: AttributeScore) -> str:
    rank = f" ({found.rank})" if found.rank else ""
    title = f"{game.name}: {game.attribute_named[found.attribute].name} {found.score}{rank}"
    cells = ((cell.name, cell.text or "-", cell.note or "") for cell in found.modifiers)
    return paragraphs(title, table(cells, right=[1]))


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
    if found.unshown:
        lines.append(f"On no sheet: {listed(found.unshown)}.")
    if not found.unreached and not found.closed:
        lines.append("Every option was reached.")
    return "\n".join(lines)


def seeded_roll(rolled: SeededRoll) -> str:
    roll = rolled.roll
    caption = f"{roll.caption}: " if roll.caption else ""
    return f"{caption}{roll.formula} = {roll.total}\n" + table(
        [("Dice", faces(roll)), ("Seed", rolled.seed)]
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
