import re

import pytest

from rollwright.characters.choosing import ChoiceInput
from rollwright.characters.creation import Party, roll_character
from rollwright.characters.methods import RollCharacterInput
from rollwright.errors import RollwrightError
from rollwright.meter import meters
from rollwright.rules.loader import load_system
from tests.characters.game_rules import CHECKS, Seen
from tests.support.characters import LANTERN, choices, numbers_of, picks_of
from tests.support.server import refusal, score_inputs, scores_of

LEFT_TO_WRITE = {"gist": ["name", "age", "items"]}


def completed(game, seed, options=None, **picks):
    asked = [ChoiceInput(key, [value]) for key, value in picks.items()]
    request = RollCharacterInput(game.id, seed, options=options, choices=asked, complete=True)
    return roll_character(game, request)


@pytest.mark.parametrize("system", CHECKS)
def test_a_thousand_completed_characters_are_legal(catalog, system):
    party = [*Party(catalog[system], RollCharacterInput(system, "legal", complete=True), 1000)]
    for member in party:
        assert (member.missing, member.departures) == (LEFT_TO_WRITE.get(system, []), [])
        CHECKS[system](Seen(member))


@pytest.mark.parametrize("system", ["gaianar", "srd-5.2", "basic-fantasy", "cairn", "knave"])
def test_every_option_can_be_chosen_and_completed(catalog, system):
    game = catalog[system]
    options = ["rare_races"] if system == "gaianar" else None
    never = []
    for choice in game.choices:
        seeds = list(range(60))
        for option in choice.options:
            for seed in seeds:
                try:
                    character = completed(game, seed, options, **{choice.key: option.key})
                except RollwrightError as error:
                    assert error.code == "RULE_VIOLATION"
                    continue
                if character.missing:  # A race may leave these scores no class.
                    continue
                seeds.sort(key=lambda each: each != seed)
                assert option.key in Seen(character).picks[choice.key]
                if not choice.must_roll and choice.key != "alignment":
                    assert character.departures == []
                    CHECKS[system](Seen(character))
                break
            else:
                never.append(f"{choice.key}.{option.key}")
    # Everyone is granted Common, and a Rogue Thieves' Cant.
    assert never == (["languages.common", "languages.thieves_cant"] if system == "srd-5.2" else [])


def test_a_dwarf_priest_worked_by_hand(api):
    started = api.rollCharacter(system="gaianar", seed="tavern")
    api.edit("choose", started, choices=choices(race="Dwarf", **{"class": "priest"}))
    scores = score_inputs(str=9, int=11, wis=10, dex=13, con=15, cha=15, com=13, faith=12)
    api.edit("arrangeScores", started, scores=scores)
    priest = api.edit("completeCharacter", started)["character"]
    assert scores_of(priest) == [10, 11, 10, 12, 16, 14, 12, 12]
    assert list(numbers_of(priest).values()) == [
        *(13, 12, 11, 11, 13, 11, 12, 12.125, 0, -10),  # Secondary attributes.
        *(8 + 1, 6),  # The d8's maximum and a 1 on Constitution's d3; spirit points.
        *(14, 16, 18, 16, 16, 16, 14),
        *(5, 3, 0, 1),  # An 18 for the innate power; experience; that d3.
    ]
    assert (priest["missing"], priest["departures"]) == ([], [])
    actor = {"receipt": priest["receipt"]}
    assert api.rollCheck(check="death_magic_save", actor=actor)["fraction"] == "7/20"
    given = [{"key": "target", "value": "19"}]
    assert api.rollCheck(check="death_magic_save", actor=actor, inputs=given)["fraction"] == "1/10"
    [stage] = api.rollCheck(check="hit_points", actor=actor)["stages"]
    assert stage["roll"]["formula"] == "1d8"


def test_a_wood_elf_rogue_worked_by_hand(api):
    scores = score_inputs(str=8, dex=15, con=14, int=12, wis=13, cha=10)
    started = api.buildCharacter(system="srd-5.2", method="array", scores=scores)
    picks = choices(
        expertise=["stealth", "perception"],
        skills=["acrobatics", "deception", "investigation", "persuasion"],
        background="criminal",
        increases=["dex", "dex", "con"],
        species="elf",
        lineage="Wood Elf",
        species_skill="perception",
        languages=["elvish", "goblin", "orc"],
        **{"class": "rogue"},
    )
    rogue = api.edit("choose", started, choices=picks)["character"]
    assert (scores_of(rogue), rogue["missing"], rogue["seed"]) == (
        [8, 17, 15, 12, 13, 10],
        [],
        None,
    )
    assert list(numbers_of(rogue).values()) == [
        *(120, 240, 13, 15, 10, 2, 5, 35, 60, 150),  # Loads, AC, passive Perception, hit points...
        *(-1, 5, 2, 3, 1, 0),  # Saves.
        *(5, 1, 1, -1, 2, 1, 1, 0, 3, 1, 1, 5, 0, 2, 1, 5, 7, 1),  # Skills, from Acrobatics on.
    ]

    def chance(check, **inputs):
        values = [{"key": key, "value": str(value)} for key, value in inputs.items()]
        return api.rollCheck(check=check, actor={"receipt": rogue["receipt"]}, inputs=values)

    assert chance("skill", skill="Stealth", target=18)["fraction"] == "1/2"
    assert chance("skill", skill="Stealth", target=18, advantage=True)["fraction"] == "3/4"
    assert chance("save", ability="dexterity", target=16, disadvantage=True)["fraction"] == "1/4"
    both = chance("ability", ability="str", target=10, advantage=True, disadvantage=True)
    assert (both["fraction"], both["stages"][0]["roll"]["formula"]) == ("1/2", "1d20")
    for amount in (chance("initiative"), chance("skill", skill="acrobatics")):
        assert (amount["success"], amount["stages"][0]["contributions"][0]["value"]) == (None, 5)


def test_a_halfling_cleric_worked_by_hand(api):
    picks = choices(race="halfling", **{"class": "cleric"})
    started = api.rollCharacter(system="basic-fantasy", seed="tavern", choices=picks)
    cleric = started["session"]["character"]
    assert (scores_of(cleric), cleric["missing"]) == ([9, 11, 15, 11, 11, 12], [])
    assert list(numbers_of(cleric).values()) == [
        *(2, 11, 1),  # A 2 on the d6; AC; attack bonus.
        *(11, 12, 14, 16, 15, 4, 4, 4, 3, 4),
        *(50, 100, 0, 1, 0, 0),  # Loads; darkvision, initiative, experience, languages.
        *(2, (5 + 4 + 2) * 10),
    ]
    assert [cell["text"] for cell in cleric["sheet"]["attributes"][0]["modifiers"]] == [
        "0",
        "50",
        "100",
    ]

    def chance(check, **inputs):
        values = [{"key": key, "value": str(value)} for key, value in inputs.items()]
        return api.rollCheck(check=check, actor={"receipt": cleric["receipt"]}, inputs=values)[
            "fraction"
        ]

    assert (chance("spells_save"), chance("spells_save", charm=True)) == ("1/2", "11/20")
    assert (chance("attack", target=12), chance("attack", target=12, ranged=True)) == (
        "1/2",
        "11/20",
    )
    assert (chance("attack", target=99), chance("ability", ability="wis")) == ("1/20", "1/4")


def test_a_cairn_character_worked_by_hand(api):
    started = api.rollCharacter(system="cairn", seed="tavern", complete=True)
    character = api.edit("choose", started, choices=choices(weapon="axe"))["character"]
    assert (scores_of(character), character["departures"]) == ([9, 11, 15], [])
    picks = picks_of(character)
    assert [picks[key] for key in ("background", "body_armor", "helmet_and_shield")] == [
        ["ranger"],
        ["brigandine"],
        ["both"],
    ]
    assert numbers_of(character) == {
        "armor": 3,
        "slots": 10,
        "slots_used": 11,
        "hit_protection": 2,
        "gold": 5 + 4 + 2,
        "age": 20 + 9 + 10,
    }
    assert "Hit Protection is 0" in character["notes"][0]
    inputs = [{"key": "ability", "value": "wil"}]
    save = api.rollCheck(check="save", actor={"receipt": character["receipt"]}, inputs=inputs)
    assert save["fraction"] == "3/4"


def test_a_knave_worked_by_hand(api):
    picks = choices(weapon="halberd")
    knave = api.rollCharacter(system="knave", seed="tavern", choices=picks, complete=True)
    knave = knave["session"]["character"]
    assert scores_of(knave) == [2, 2, 3, 1, 3, 2]
    assert picks_of(knave)["dungeoneering_gear"] == ["spikes_5", "pole_10ft"]
    assert list(numbers_of(knave).values()) == [
        12,
        12,
        13,
        11,
        13,
        12,
        15,
        5,
        13,
        13,
        2,
        120,
        40,
        6,
    ]
    inputs = [{"key": "ability", "value": "con"}]
    save = api.rollCheck(check="save", actor={"receipt": knave["receipt"]}, inputs=inputs)
    assert save["fraction"] == "2/5"


def test_a_party_keeps_the_choices_given_and_favours_the_primary_score(api):
    request = {"system": "srd", "choices": choices(**{"class": "wizard"}), "complete": True}
    party = api.rollParty(**request, seed="inn", size=30)
    for member in party:
        intelligence = member["sheet"]["scores"][3]
        assert intelligence["assigned"] == max(roll["total"] for roll in member["rolls"])
        may_rise = picks_of(member)["background"] != ["soldier"]
        assert intelligence["base"] == intelligence["assigned"] + 2 * may_rise
    assert party[2] == api.rollCharacter(**request, seed="inn/3")["session"]["character"]
    error = refusal(
        api.rollParty, system="basic", seed="inn", size=30, choices=choices(race="dwarf")
    )
    assert error.message.startswith("Member ") and "Dwarf needs" in error.message


def test_completing_twice_changes_nothing_and_a_new_class_gets_the_best_score(api):
    started = api.rollCharacter(system="srd-5.2", seed="tavern", complete=True)
    assert api.edit("completeCharacter", started)["character"] == started["session"]["character"]
    for name, position in (("barbarian", 0), ("cleric", 4)):
        api.edit("choose", started, choices=choices(**{"class": name}))
        character = api.edit("completeCharacter", started)["character"]
        assert (character["sheet"]["scores"][position]["assigned"], character["missing"]) == (
            17,
            [],
        )


def test_bought_scores_stay_where_they_are_and_get_a_class_that_suits_them(api):
    scores = score_inputs(str=8, dex=10, con=14, int=15, wis=13, cha=12)
    started = api.buildCharacter(system="srd-5.2", method="array", scores=scores)
    character = api.edit("completeCharacter", started)["character"]
    assert [each["assigned"] for each in character["sheet"]["scores"]] == [8, 10, 14, 15, 13, 12]
    assert picks_of(character)["class"] == ["wizard"]


def classless_seeds(game):
    party = [*Party(game, RollCharacterInput(game.id, "weak"), 1000)]
    weak = [each for each in party if max(each.state.assigned[:4]) < 9]
    assert len(weak) > 1 and all(each.reroll_suggested for each in weak)
    assert sum(each.can_reroll for each in party) == len(weak)
    return [each.seed for each in weak]


def test_with_no_legal_class_the_game_s_reroll_is_taken_and_stays_taken(api, catalog):
    seed = classless_seeds(catalog["basic-fantasy"])[0]
    started = api.rollCharacter(system="basic-fantasy", seed=seed, complete=True)
    character = started["session"]["character"]
    assert [each["kind"] for each in character["history"]] == ["ROLLED", "REROLLED", "CHOICES"]
    assert (character["missing"], character["departures"]) == ([], [])
    undone = api.edit("undoStep", started)["character"]
    assert (undone["rolls"], undone["choices"], undone["canUndo"]) == (
        character["rolls"],
        [],
        False,
    )
    assert "dice are not taken back" in refusal(api.edit, "undoStep", started).message


def test_arranging_is_tried_before_the_reroll(catalog):
    game = catalog["basic-fantasy"]
    for seed in classless_seeds(game):
        character = completed(game, seed, ["one_swap"])
        first = completed(game, seed).history[0].scores
        assert character.state.rerolls == (max(first) < 9)
        assert (character.missing, character.departures) == ([], [])


def test_what_is_impossible_stays_missing(api):
    weak = {"system": "basic-fantasy", "formula": "3 + 1d4", "seed": "tavern", "complete": True}
    character = api.rollCharacter(**weak)["session"]["character"]
    assert (character["missing"], picks_of(character)) == (
        ["class", "hit_die_roll"],
        {"race": ["human"]},
    )
    assert character["departures"] == [character["houseRule"]]


def test_no_pack_makes_completing_run_without_bound():
    """Twelve pigeons in eleven holes: there are 11! ways to fail."""
    holes = [f"Hole {number}" for number in range(11)]
    pigeons = "".join(
        f'[[choices]]\nkey = "pigeon_{number}"\nname = "Pigeon"\nlist = "holes"\n'
        for number in range(12)
    )
    text = f'{LANTERN}\n[[lists]]\nkey = "holes"\nname = "Holes"\noptions = {holes}\n{pigeons}'
    game = load_system(text.encode())
    meters.current.left = 1_000_000
    try:
        character = completed(game, "tavern")
    finally:
        meters.current.left = float("inf")
    assert (character.missing, character.departures) == (["pigeon_11"], [])


def test_a_party_fails_as_a_whole_at_the_first_member_that_breaks_a_rule(api):
    request = {"system": "basic-fantasy", "seed": "tavern", "choices": choices(race="dwarf")}
    error = refusal(api.rollParty, **request, size=200)
    number = int(re.match(r"Member (\d+) of the party: ", error.message)[1])
    assert error.code == "RULE_VIOLATION"
    assert len(api.rollParty(**request, size=number - 1)) == number - 1
