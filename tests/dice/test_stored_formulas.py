"""Formulas as the first release spelled and rolled them. Never rewrite the fixture."""

import json
from pathlib import Path

from rollwright.dice import parse, parse_typed
from tests.dice.support import roll_set

STORED = json.loads((Path(__file__).parents[1] / "fixtures/formulas-1.json").read_bytes())


def test_stored_formulas_draw_the_same_dice_and_so_does_their_new_spelling():
    for text, expected in STORED.items():
        for spelling in (text, parse_typed(parse(text).text).text):
            rolls = roll_set(spelling, "stored", "scores/0", 3)
            found = [[each.total, " ".join(str(die.face) for die in each.dice)] for each in rolls]
            assert found == expected, text
    assert sum(parse(text).text != text for text in STORED) == 30
