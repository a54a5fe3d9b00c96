"""The manual's examples and vectors are true."""

import re
from pathlib import Path

from rollwright import limits
from rollwright.dice import odds_cost, parse, parse_typed
from tests.dice.support import refusal, roll_set

DOCS = Path(__file__).parents[2] / "docs"


def table(page, first_head):
    text = (DOCS / page).read_text(encoding="utf-8")
    lines = text[text.index(f"| {first_head} |") :].split("\n\n")[0].splitlines()[2:]
    assert lines
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def code_in(cell):
    return re.findall("`(.+?)`", cell)


def test_the_example_runs():
    (example,) = re.findall("```python(.+?)```", (DOCS / "dice.md").read_text("utf-8"), re.DOTALL)
    exec(example, {})


def test_what_is_refused_and_what_to_write():
    for typed, _, fixes in table("dice.md", "Input"):
        refusal(parse_typed, *code_in(typed))
        assert all(parse_typed(fix).has_dice for fix in code_in(fixes))


def test_which_odds_are_allowed():
    for *_, allowed, refused in table("dice.md", "Part | Method"):
        cheap, costly = (odds_cost(parse(*code_in(cell))) for cell in (allowed, refused))
        assert cheap <= limits.ODDS_COST < costly


def test_seed_vectors():
    for seed, label, sets, faces, totals in table("seeds.md", "Seed | Label | Rolls"):
        rolls = roll_set(*code_in(sets), *code_in(seed), *code_in(label), int(sets.split()[0]))
        assert ", ".join(" ".join(str(die.face) for die in each.dice) for each in rolls) == faces
        assert ", ".join(str(each.total) for each in rolls) == totals
