"""Dice notation, seeded rolls and exact odds."""

from rollwright.dice.die import Die, DieStatus
from rollwright.dice.errors import FractionError, IllegalDiceError, TooLargeError, ZeroDivisorError
from rollwright.dice.formula import Formula
from rollwright.dice.odds.distribution import Distribution, ranking_cost
from rollwright.dice.odds.formula_plans import distribution, odds_cost
from rollwright.dice.odds.keeping import sum_of_highest
from rollwright.dice.odds.report import Odds, Outcome, Percentile, fraction_text, odds_of
from rollwright.dice.reading import parse, parse_condition, parse_typed
from rollwright.dice.roller import recorded_rolls, rolls_of
from rollwright.dice.rolling import Roll, roll
from rollwright.dice.spans import Span
from rollwright.dice.stream import Stream, clean_seed, new_seed
from rollwright.dice.terms import Term, TermKind

__all__ = [
    "Die",
    "DieStatus",
    "Distribution",
    "Formula",
    "FractionError",
    "IllegalDiceError",
    "Odds",
    "Outcome",
    "Percentile",
    "Roll",
    "Span",
    "Stream",
    "Term",
    "TermKind",
    "TooLargeError",
    "ZeroDivisorError",
    "clean_seed",
    "distribution",
    "fraction_text",
    "new_seed",
    "odds_cost",
    "odds_of",
    "parse",
    "parse_condition",
    "parse_typed",
    "ranking_cost",
    "recorded_rolls",
    "roll",
    "rolls_of",
    "sum_of_highest",
]
