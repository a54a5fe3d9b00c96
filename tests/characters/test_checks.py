from collections import Counter
from fractions import Fraction

import pytest

from rollwright.characters.actors import ActorInput
from rollwright.characters.check_inputs import CheckValueInput
from rollwright.play.stateless import Stateless
from rollwright.rules.sheets import ScoreInput
from tests.support.server import refusal, score_inputs


def check(api, key, scores, system="gaianar", seed=None, **inputs):
    return api.rollCheck(
        check=key,
        actor={"system": system, "scores": score_inputs(**scores)},
        inputs=[{"key": name, "value": str(value)} for name, value in inputs.items()],
        seed=seed,
    )


CHANCES = [
    ("gist", "check", {"mind": 7}, {"attribute": "mind", "skill": 0}, "5/12"),
    ("gist", "check", {"mind": 7}, {"attribute": "mind"}, "5/18"),
    ("gist", "check", {"mind": 12}, {"attribute": "mind", "skill": 4, "items": 2}, "35/36"),
    ("gist", "check", {"mind": 2}, {"attribute": "mind", "situation": "−2"}, "1/36"),
    ("gaianar", "ability", {"str": 9, "con": 10}, {"ability": "Endurance"}, "1/2"),
    ("gaianar", "force_door", {"str": 16}, {}, "21/50"),
    ("gaianar", "force_door", {"str": 22}, {}, "19/20"),
    ("gaianar", "force_door", {"str": 1}, {}, "1/20"),
    ("gaianar", "bend_bar", {"str": 8}, {}, "1/20"),
    ("gaianar", "learn_chance", {"int": 8}, {}, "3/10"),
    ("gaianar", "resist_illusions", {"wis": 25}, {}, "7/20"),
    ("gaianar", "resist_disease", {"con": 15}, {}, "0/1"),
    ("gaianar", "resist_death_magic", {"faith": 16}, {}, "1/20"),
    ("gaianar", "area_save", {"str": 25}, {"target": 15}, "1/2"),
    ("gaianar", "sleep_charm_save", {"wis": 24}, {"target": 99}, "19/20"),
    ("gaianar", "sleep_charm_save", {"wis": 1}, {"target": 15}, "1/20"),
    ("gaianar", "spiritual_powers_save", {"wis": 25, "faith": 25}, {"target": 22}, "1/2"),
    ("gaianar", "magic_weapon_save", {"dex": 25}, {"target": 2}, "19/20"),
    ("gaianar", "system_shock_save", {"con": 8}, {"target": 10}, "1/2"),
    ("gaianar", "poison_save", {"con": 17}, {"target": 12}, "1/2"),
    ("gaianar", "death_magic_save", {"faith": 25}, {"target": 21}, "7/10"),
    ("gaianar", "death_magic_save", {"faith": 9}, {"target": 11}, "1/2"),
]


@pytest.mark.parametrize(("system", "key", "scores", "inputs", "fraction"), CHANCES)
def test_the_chance_is_exact_and_the_dice_bear_it_out(
    catalog, system, key, scores, inputs, fraction
):
    actor = ActorInput(system=system, scores=[ScoreInput(*each) for each in scores.items()])
    values = [CheckValueInput(name, str(value)) for name, value in inputs.items()]
    results = [Stateless(catalog).roll_check(key, actor, values, seed) for seed in range(500)]
    assert {result.fraction for result in results} == {fraction}
    chance = float(Fraction(fraction))
    deviation = (500 * chance * (1 - chance)) ** 0.5
    assert abs(sum(result.success for result in results) - 500 * chance) <= 3.5 * deviation


def test_a_check_rolls_the_dice_of_its_own_seed(api):
    result = check(api, "area_save", {"str": 17}, seed="Éowyn", target=13)
    [stage] = result["stages"]
    assert (stage["roll"]["total"], stage["total"], stage["target"]) == (12, 13, 13)
    assert (result["success"], result["seed"]) == (True, "Éowyn")
    assert check(api, "area_save", {"str": 17}, seed="Éowyn", target=14)["success"] is False
    receipt = api.rollParty(system="gaianar", seed="tavern", size=1)[0]["receipt"]
    seeds = {api.rollCheck(check="force_door", actor={"receipt": receipt})["seed"] for _ in "12"}
    assert len(seeds - {"tavern/1"}) == 2


def test_death_magic_is_resisted_before_it_is_saved_against(api):
    seen = set()
    for seed in range(12):
        stages = check(api, "death_magic_save", {"faith": 25}, seed=seed, target=15)["stages"]
        resisted = stages[0]["roll"]["total"] <= 40
        assert [stage["name"] for stage in stages] == ["Resistance", "Saving throw"][: 2 - resisted]
        seen.add(resisted)
    assert seen == {True, False}


@pytest.mark.parametrize(
    ("key", "scores", "inputs", "chances"),
    [
        ("damage", {"str": 8}, {"die": "1d2"}, {1: "1/2", 2: "1/2"}),
        ("damage", {"str": 8}, {"die": "1d3", "bludgeoning": True}, {1: "2/3", 2: "1/3"}),
        ("damage", {"str": 1}, {"die": "1d1", "bludgeoning": "yes"}, {1: "1/1"}),
        ("damage", {"str": 16}, {"die": "1"}, {2: "1/3", 3: "1/3", 4: "1/3"}),
        ("hit_points", {"con": 6}, {"die": "1d4"}, {1: "3/4", 2: "1/6", 3: "1/12"}),
    ],
)
def test_amounts_keep_their_minimum(server, key, scores, inputs, chances):
    results = [check(server.rest, key, scores, seed=seed, **inputs) for seed in range(50)]
    assert {result["total"]: result["fraction"] for result in results} == chances
    assert Counter(result["success"] for result in results) == {None: 50}
    for [stage] in (result["stages"] for result in results):
        added = sum(each["value"] for each in stage["contributions"])
        assert stage["roll"]["total"] + added == stage["total"]


@pytest.mark.parametrize(
    ("key", "scores", "inputs", "words"),
    [
        ("jump", {}, {}, "no check 'jump'"),
        ("poison_save", {"con": 9}, {}, "needs the input target"),
        ("poison_save", {"con": 9}, {"target": "hard"}, "whole number"),
        ("poison_save", {"str": 9}, {"target": 9}, "needs a score for Constitution"),
        ("ability", {"str": 9}, {"ability": "endurance"}, "needs a score for Constitution"),
        ("ability", {"str": 9}, {"ability": "item_price"}, "no ability"),
        ("damage", {"str": 9}, {"die": "d6", "bludgeoning": "maybe"}, "true or false"),
    ],
)
def test_a_bad_check_names_its_cause(api, key, scores, inputs, words):
    error = refusal(check, api, key, scores, **inputs)
    assert (error.code, words in error.message) == ("INVALID_INPUT", True)


@pytest.mark.parametrize(
    ("key", "inputs"),
    [("skill", {"skill": "stealth"}), ("save", {"ability": "dex"}), ("initiative", {})],
)
def test_a_check_that_depends_on_choices_asks_for_a_character(api, key, inputs):
    error = refusal(check, api, key, {"dex": 14}, "srd-5.2", **inputs)
    assert "needs a choice of" in error.message
    assert error.message.endswith("give a character's receipt instead.")


def test_formulas_name_an_actors_scores_and_cells(api):
    actor = {"system": "gaianar", "scores": score_inputs(str=17, con=10)}
    rolled = api.rollDice(formula="1d8 + @str.damage + @endurance", actor=actor)
    assert rolled["roll"]["formula"] == "1d8 + 1d4 + 14"
    assert api.odds(formula="1d20 + @strength", actor=actor)["mean"] == 27.5
    assert refusal(api.rollDice, formula="@strength").code == "INVALID_FORMULA"


@pytest.mark.parametrize(
    ("system", "value", "key"),
    [
        ("gist", "mind", "check"),
        ("gaianar", "strength.force_door", "force_door"),
        ("gaianar", "poison_save_target", "poison_save"),
        ("srd-5.2", "stealth", "skill"),
        ("basic-fantasy", "attack_bonus", "attack"),
        ("cairn", "willpower", "save"),
        ("knave", "wisdom", "save"),
    ],
)
def test_every_shortcut_can_be_rolled_as_it_stands(server, system, value, key):
    api = server.rest
    shortcuts = {each.pop("value"): each for each in api.system(id=system)["shortcuts"]}
    assert shortcuts[value]["check"] == key
    [character] = api.rollParty(system=system, seed="tavern", size=1, complete=True)
    for shortcut in shortcuts.values():
        assert api.rollCheck(**shortcut, actor={"receipt": character["receipt"]})["stages"]
