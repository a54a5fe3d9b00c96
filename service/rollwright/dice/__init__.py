"""Dice notation, seeded rolls and exact odds."""

from rollwright.dice.die import Die, DieStatus
from rollwright.dice.formula import Formula, parse
from rollwright.dice.odds.distribution import Distribution
from rollwright.dice.odds.formula_plans import distribution, odds_cost
from rollwright.dice.odds.report import Odds, Outcome, Percentile, fraction_text, odds_of
from rollwright.dice.roller import Roller
from rollwright.dice.rolling import Roll, roll
from rollwright.dice.stream import Stream, clean_seed, new_seed
from rollwright.dice.terms import Term, TermKind

__all__ = [
    "Die",
    "DieStatus",
    "Distribution",
    "Formula",
    "Odds",
    "Outcome",
    "Percentile",
    "Roll",
    "Roller",
    "Stream",
    "Term",
    "TermKind",
    "clean_seed",
    "distribution",
    "fraction_text",
    "new_seed",
    "odds_cost",
    "odds_of",
    "parse",
    "roll",
]
