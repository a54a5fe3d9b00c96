"""A remembered derived value is the one that its formula gives."""

from itertools import product

import pytest

from rollwright.dice import parse_typed
from rollwright.dice.syntax import has_names_in_one_sum
from rollwright.rules.loader import load_system
from rollwright.rules.sheets import ScoreInput

KEYS = ("aa", "bb", "cc", "dd")
PACK = """
format = 2
id = "odd"
name = "Odd"
min_score = 1
max_score = 9
attributes = [%s]
credit = { source = "A test", licence = "MIT", attribution = "Ours" }
methods = [{ key = "roll", name = "Roll", kind = "roll", formula = "1d9" }]
derived = [{ key = "it", name = "It", formula = "%s" }]
"""
SUM = "@aa + @bb + @cc + @dd"
FORMULAS = [
    (f"({SUM}) / 4", lambda a, b, c, d: (a + b + c + d) / 4, True),
    (f"if({SUM} > 9, 1, 0)", lambda a, b, c, d: a + b + c + d > 9, True),
    ("@aa + @bb + @cc - @dd", lambda a, b, c, d: a + b + c - d, False),
    ("@aa + @bb + @cc + 2 * @dd", lambda a, b, c, d: a + b + c + 2 * d, False),
    ("@aa * @bb * @cc * @dd", lambda a, b, c, d: a * b * c * d, False),
    (f"{SUM} + @aa", lambda a, b, c, d: 2 * a + b + c + d, False),
    (f"({SUM}) * @aa", lambda a, b, c, d: (a + b + c + d) * a, False),
    ("(@aa + @bb + @cc) * @dd", lambda a, b, c, d: (a + b + c) * d, False),
]


@pytest.mark.parametrize(("formula", "expected", "is_one_sum"), FORMULAS, ids=range(len(FORMULAS)))
def test_every_set_of_scores_twice(formula, expected, is_one_sum):
    attributes = ", ".join(f'{{ key = "{key}", name = "{key.title()}" }}' for key in KEYS)
    game = load_system((PACK % (attributes, formula)).encode())
    for scores in [*product([None, 1, 2, 5], repeat=len(KEYS))] * 2:
        given = [ScoreInput(key, score) for key, score in zip(KEYS, scores, strict=True) if score]
        values = [each.value for each in game.sheet(given, ()).derived]
        assert values == ([] if None in scores else [expected(*scores)])
    assert has_names_in_one_sum(parse_typed(formula, fractional=True).root) == is_one_sum
