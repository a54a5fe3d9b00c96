"""Rules that ordinary games have, in which choices bear on one another."""

# ruff: noqa: E501  # A table in TOML stands on one line.

import pytest

from rollwright.characters.character import make_character
from rollwright.characters.choice_steps import Choose
from rollwright.characters.choosing import ChoiceInput, choose
from rollwright.characters.completion import completion
from rollwright.characters.edits import edit_of
from rollwright.characters.methods import RollCharacterInput, rolled_origin
from rollwright.characters.state import Pick
from rollwright.characters.trial import try_pack
from rollwright.errors import RollwrightError
from rollwright.rules.loader import load_system

HEAD = """
format = 2
id = "odd"
name = "Odd"
min_score = 3
max_score = 18
attributes = [{ key = "str", name = "Strength" }]
credit = { source = "A test", licence = "MIT", attribution = "Ours" }
methods = [{ key = "roll", name = "Ten", kind = "roll", formula = "1d1 + 9" }]
"""


def start(rules):
    game = load_system((HEAD + rules).encode())
    return make_character(game, rolled_origin(game, RollCharacterInput("odd", "a")))


def picked(character, **picks):
    asked = [ChoiceInput(key, names.split()) for key, names in picks.items()]
    return character.after(edit_of(choose(character.state, asked)))


def numbers(character):
    return {each.key: each.value for each in character.sheet.derived}


def test_a_text_shows_a_score_and_a_rolled_value():
    character = start("""
    rolled = [{ key = "gold", name = "Gold", formula = "1d1 + 4" }]
    texts = [{ key = "purse", name = "Purse", text = "{@gold} gp at {@str}" }]""")
    finished = character.after(edit_of(*completion(character.state)))
    assert [each.text for each in finished.sheet.texts] == ["5 gp at 10"]


SHIELDS = """
derived = [{ key = "ac", name = "AC", formula = "10 + 2 * has(gear.shield)" }]
lists = [{ key = "gear", name = "Gear", options = ["Shield"] }]
[[choices]]
key = "job"
name = "Job"
options = [{ name = "Knight", grants = { gear = ["Shield"] } }, { name = "Mage", values = { magic = 1 } }]
[[choices]]
key = "feat"
name = "Feat"
options = [{ name = "Bash", requires = "has(gear.shield)" }, { name = "Spark", requires = "@job.magic >= 1" }]
"""


def test_a_list_that_nothing_added_to_is_empty():
    mage = picked(start(SHIELDS), job="mage")
    assert numbers(mage) == {"ac": 10}
    with pytest.raises(RollwrightError, match="Bash needs Shield"):
        picked(mage, feat="bash")


def test_a_value_that_the_character_never_gets_meets_no_requirement():
    with pytest.raises(RollwrightError, match="Spark needs Job's magic, which the game does not"):
        picked(start(SHIELDS), job="knight", feat="spark")
    assert picked(picked(start(SHIELDS), feat="spark"), job="knight").missing == ["feat"]


def test_trying_a_pack_finds_what_no_sheet_shows():
    game = start(SHIELDS.replace('shield)" }]', 'shield)", when = "@str > 10" }]', 1)).state.game
    assert try_pack(game, 5, ()).unshown == ["ac"]


def test_what_is_granted_twice_adjusts_once():
    both = picked(
        start("""
        lists = [{ key = "feats", name = "Feats", options = [{ name = "Strong", adjusts = { str = 2 } }] }]
        choices = [
          { key = "race", name = "Race", options = [{ name = "Orc", grants = { feats = ["Strong"] } }, "Elf"] },
          { key = "job", name = "Job", options = [{ name = "Brute", grants = { feats = ["Strong"] } }] },
        ]"""),
        race="orc",
        job="brute",
    )
    elf = picked(both, race="elf")
    for character in (both, elf, picked(elf, race="orc")):
        assert (character.state.bases, character.departures) == ((12,), [])


def test_one_feat_may_need_another():
    character = start("""
    choices = [{ key = "first", name = "First", list = "feats" }, { key = "second", name = "Second", list = "feats" }]
    [[lists]]
    key = "feats"
    name = "Feats"
    options = ["Dodge", "Tough", { name = "Mobile", requires = "has(feats.dodge)" }]""")
    assert picked(character, first="dodge", second="mobile").departures == []
    for picks in ({"first": "mobile"}, {"first": "tough", "second": "mobile"}):
        with pytest.raises(RollwrightError, match="Mobile needs Dodge"):
            picked(character, **picks)
    asked = [ChoiceInput("second", ["mobile"])]
    finished = character.after(edit_of(*completion(character.state, asked)))
    assert finished.state.picks["first"].options == ("dodge",)


def test_choices_that_each_need_and_adjust_a_score_go_in_the_order_written():
    rules = """
    [[choices]]
    key = "race"
    name = "Race"
    options = [{ name = "Dwarf", requires = "@str >= 10", adjusts = { str = 1 } }, "Elf"]
    [[choices]]
    key = "job"
    name = "Job"
    options = [{ name = "Tank", requires = "@str >= 11", adjusts = { str = 1 } }]"""
    assert picked(start(rules), race="dwarf", job="tank").state.bases == (12,)
    with pytest.raises(RollwrightError, match="Tank needs Strength 11"):
        picked(start(rules), race="elf", job="tank")


def test_a_table_for_percentile_dice_as_it_is_printed():
    [omen] = start("""
    [[choices]]
    key = "omen"
    name = "Omen"
    roll = "d100"
    options = [{ name = "Crow", on = "01-49, 51" }, { name = "Owl", on = "50, 52-00" }]""").state.game.choices
    names = [omen.results[total][0].name for total in (1, 50, 51, 100)]
    assert names == ["Crow", "Owl", "Crow", "Owl"]


def test_a_forged_pick_of_two_dice_values_is_a_departure():
    character = start("""
    texts = [{ key = "blow", name = "Blow", text = "{@arm.die}" }]
    [[choices]]
    key = "arm"
    name = "Arm"
    options = [{ name = "Bow", values = { die = "d6" } }, { name = "Sling", values = { die = "d4" } }]""")
    forged = make_character(
        character.state.game, character.state.origin, (Choose({"arm": Pick(("bow", "sling"))}),)
    )
    assert (forged.sheet.texts, forged.departures) == ([], ["Arm takes 1, not 2."])
