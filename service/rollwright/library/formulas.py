"""Rolls and odds of dice formulas."""

from rollwright.characters.actors import Actor
from rollwright.dice import Formula, Odds, parse_typed
from rollwright.library.arguments import Seed, checked
from rollwright.play.stateless import SeededRoll, exact_odds, seeded_roll


def roll(formula: str, *, seed: Seed = None) -> SeededRoll:
    """Rolls a formula, such as `4d6kh3`. The same seed gives the same dice."""
    return roll_as(None, formula, seed)


def odds(formula: str) -> Odds:
    """The exact odds of each total of a formula."""
    return odds_as(None, formula)


def roll_as(actor: Actor | None, formula: str, seed: Seed) -> SeededRoll:
    return seeded_roll(_read(actor, formula), checked("seed", seed, Seed))


def odds_as(actor: Actor | None, formula: str) -> Odds:
    return exact_odds(_read(actor, formula))


def _read(actor: Actor | None, text: str) -> Formula:
    formula = parse_typed(checked("formula", text, str))
    return actor.bound(formula) if actor else formula
