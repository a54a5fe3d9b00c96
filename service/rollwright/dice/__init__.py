"""Dice notation, seeded rolls and exact odds."""

from rollwright.dice.die import Die, DieStatus
from rollwright.dice.formula import Formula, parse
from rollwright.dice.roller import Roller
from rollwright.dice.rolling import Roll, roll
from rollwright.dice.stream import Stream, clean_seed, new_seed
from rollwright.dice.terms import Term, TermKind

__all__ = [
    "Die",
    "DieStatus",
    "Formula",
    "Roll",
    "Roller",
    "Stream",
    "Term",
    "TermKind",
    "clean_seed",
    "new_seed",
    "parse",
    "roll",
]
