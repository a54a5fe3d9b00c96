import re
from uuid import uuid4

import pytest

import rollwright
from rollwright.characters.receipts import read_receipt
from tests.support.characters import LANTERN, choices, numbers_of, picks_of
from tests.support.server import Server, refusal, score_inputs, scores_of

BASIC = ["str", "int", "wis", "dex", "con", "cha"]


def with_class(name, **picks):
    return choices(**{"class": name}, **picks)


def fixed(**scores):
    """Set rules that give just these scores."""
    return {
        "formulas": [{"attribute": key, "formula": str(n)} for key, n in scores.items()],
        "swaps": 9,
    }


def basic(api, *scores):
    rules = fixed(**dict(zip(BASIC, scores, strict=True)))
    return api.rollCharacter(system="basic-fantasy", seed="tavern", setRules=rules)


def test_every_violation_is_named_at_once_and_nothing_changes(api):
    started = basic(api, 12, 8, 12, 12, 4, 18)
    error = refusal(api.edit, "choose", started, choices=with_class("Magic-User", race="dwarf"))
    assert (error.code, error.details["violations"]) == (
        "RULE_VIOLATION",
        [
            "Dwarf needs Constitution 9; this character has 4.",
            "Dwarf needs Charisma 17 or less; this character has 18.",
            "Magic-User is not open to Dwarf, which offers Cleric, Fighter, Thief.",
            "Magic-User needs Intelligence 9; this character has 8.",
        ],
    )
    error = refusal(
        api.edit, "choose", started, choices=with_class("Figther", race="elf", guild="x")
    )
    assert [text[:42] for text in error.details["violations"]] == [
        "There is no option of Class 'Figther'. Did",
        "There is no choice 'guild'. Choose from ra",
        "Elf needs Intelligence 9; this character h",
    ]
    assert error.details["nearest"] == "fighter"
    assert api.session(id=started["session"]["id"]) == started["session"]


@pytest.mark.parametrize("complete", [False, True])
@pytest.mark.parametrize(
    ("system", "picks", "words"),
    [
        ("gaianar", choices(race="undead"), "Undead needs the option rare_races."),
        ("gaianar", choices(race=["elf", "fey"]), "Race takes 1, not 2."),
        ("gaianar", with_class("Banana"), "no option of Class 'Banana'"),
        ("gist", choices(race="elf"), "There are none to choose from"),
        ("srd", choices(species="orc", lineage="drow"), "Elven Lineage needs Elf (Species)."),
        ("srd", with_class("monk", skills=["arcana"]), "Arcana is not open to Monk"),
        ("srd", with_class("bard", background="sage", skills="arcana"), "already has Arcana"),
        ("srd", with_class("bard", skills=["arcana"] * 2), "Arcana can be picked only once"),
        (
            "srd",
            choices(background="sage", increases=["con"] * 3),
            "Constitution can be picked only 2 times",
        ),
        ("srd", choices(background="sage", increases="str"), "Strength is not open to Sage"),
    ],
)
def test_a_closed_option_is_refused_with_its_reason(api, system, picks, words, complete):
    error = refusal(api.rollCharacter, system=system, choices=picks, complete=complete)
    assert (error.code, words in error.message) == ("RULE_VIOLATION", True)


def test_a_menu_says_of_each_option_just_what_choosing_it_would(api):
    started = basic(api, 18, 8, 12, 12, 9, 12)
    receipt = api.edit("choose", started, choices=choices(race="dwarf"))["character"]["receipt"]
    menus = api.choiceMenus(receipt=receipt)
    assert [(menu["key"], menu["count"], menu["values"]) for menu in menus] == [
        ("race", 1, ["dwarf"]),
        ("class", 1, []),
    ]
    closed = []
    for menu in menus:
        for item in menu["items"]:
            fresh, picks = (
                api.restoreSession(receipt=receipt),
                choices(**{menu["key"]: item["option"]["key"]}),
            )
            if item["isOpen"]:
                api.edit("choose", fresh, choices=picks)
            else:
                assert (
                    refusal(api.edit, "choose", fresh, choices=picks).details["violations"]
                    == item["reasons"]
                )
                closed.append(item["option"]["key"])
    assert closed == ["elf", "halfling", "magic_user", "fighter_magic_user", "magic_user_thief"]


def test_a_choice_that_rests_on_an_open_one_waits(api):
    started = api.rollCharacter(system="srd-5.2")
    menus = {
        m["key"]: m for m in api.choiceMenus(receipt=started["session"]["character"]["receipt"])
    }
    assert list(menus) == started["session"]["character"]["missing"]
    assert (menus["skills"]["count"], "lineage" in menus) == (None, False)
    error = refusal(api.edit, "choose", started, choices=choices(skills="arcana"))
    assert error.message == "Class Skills first needs a choice of Class."


def test_a_race_leaves_the_scores_free_to_arrange_and_stops_at_1(api):
    started = api.rollCharacter(
        system="gaianar", seed="low", options=["rare_races"], setRules=fixed(com=3, con=24)
    )
    undead = api.edit("choose", started, choices=choices(race="undead"))["character"]
    assert (scores_of(undead)[4], scores_of(undead)[6], undead["canArrange"]) == (25, 1, True)
    totals = {each["attribute"]: each["assigned"] for each in undead["sheet"]["scores"]}
    shown = {each["attribute"]: each["base"] for each in undead["sheet"]["scores"]}
    assert (
        "before its choices"
        in refusal(api.edit, "arrangeScores", started, scores=score_inputs(**shown)).message
    )
    swapped = score_inputs(**totals | {"comeliness": 24, "constitution": 3})
    arranged = api.edit("arrangeScores", started, scores=swapped)["character"]
    assert (scores_of(arranged)[4], scores_of(arranged)[6]) == (6, 19)
    formulas = [each["rolledValues"][0]["roll"]["formula"] for each in (undead, arranged)]
    assert formulas == ["(1d6 + 6)", "-1d3"]


def test_new_scores_clear_the_choices_that_they_close_and_undo_brings_them_back(api):
    started = basic(api, 12, 8, 12, 12, 9, 12)
    before = api.edit("choose", started, choices=with_class("fighter", race="dwarf"))["character"]
    scores = score_inputs(**dict(zip(BASIC, (12, 9, 12, 12, 8, 12), strict=True)))
    after = api.edit("arrangeScores", started, scores=scores)["character"]
    assert (picks_of(after), after["missing"]) == ({"class": ["fighter"]}, ["race", "hit_die_roll"])
    assert after["history"][-1]["summary"] == "Cleared Race; Hit Die Roll."
    undone = api.edit("undoStep", started)
    assert (undone["character"], undone["version"]) == (before, 4)


def test_another_class_keeps_what_is_still_legal(api):
    picks = with_class("wizard", skills=["arcana", "insight"], background="soldier")
    started = api.rollCharacter(system="srd-5.2", choices=picks)
    character = api.edit("choose", started, choices=with_class("monk"))["character"]
    assert (picks_of(character)["skills"], "skills" in character["missing"]) == (["insight"], True)
    character = api.edit("choose", started, choices=choices(background="acolyte"))["character"]
    assert "skills" not in picks_of(character)
    assert (
        "background"
        in api.edit("choose", started, choices=choices(background=[]))["character"]["missing"]
    )


def test_play_voids_no_choice_and_rolls_nothing_again(api):
    started = basic(api, 12, 8, 12, 12, 9, 12)
    before = api.edit("choose", started, choices=with_class("fighter", race="dwarf"))["character"]
    after = api.edit("lowerScore", started, attribute="con", amount=5)["character"]
    assert (after["choices"], after["rolledValues"]) == (before["choices"], before["rolledValues"])
    assert (after["missing"], len(after["departures"])) == ([], 2)


def test_an_increase_cannot_carry_a_raised_score_past_the_cap(api):
    started = api.rollCharacter(system="srd-5.2", choices=choices(background="soldier"))
    api.edit("raiseScore", started, attribute="str", amount=20)
    error = refusal(api.edit, "choose", started, choices=choices(increases="str"))
    assert "Strength would be 21" in error.message
    character = api.edit("completeCharacter", started)["character"]
    assert (scores_of(character)[0], character["missing"], character["departures"]) == (20, [], [])


def test_neither_order_nor_undo_changes_the_dice(api):
    whole = api.rollCharacter(system="knave", seed="tavern", complete=True)["session"]["character"]
    started = api.rollCharacter(system="knave", seed="tavern")
    api.edit("rollFor", started, keys=["vice", "hit_points"])
    api.edit("undoStep", started)
    for key in reversed(started["session"]["character"]["missing"]):
        character = api.edit("rollFor", started, keys=[key])["character"]
    assert (character["choices"], character["sheet"]) == (whole["choices"], whole["sheet"])
    assert api.edit("rollFor", started, keys=["armor"])["character"] == character


def test_a_bought_character_gets_one_seed_which_undo_leaves(api):
    scores = score_inputs(str=10, int=10, wis=10, dex=10, con=18, cha=10, com=10, faith=10)
    started = api.buildCharacter(system="gaianar", scores=scores)
    key = str(uuid4())
    first = api.edit("completeCharacter", started, requestKey=key)
    assert api.edit("completeCharacter", started, requestKey=key) == first
    assert api.edit("undoStep", started)["character"]["choices"] == []
    assert api.edit("completeCharacter", started)["character"] == first["character"]
    kinds = [each["kind"] for each in first["character"]["history"]]
    assert (first["character"]["seed"], kinds) == (None, ["BUILT", "SEEDED", "CHOICES"])


def test_undo_skips_text_and_erased_text_is_nowhere(api):
    started = api.rollCharacter(system="gaianar", seed="tavern")
    assert "no decision to undo" in refusal(api.edit, "undoStep", started).message
    api.edit("writeDetails", started, details=[{"key": "name", "values": ["Secret"]}])
    api.edit("choose", started, choices=choices(race="elf"))
    api.edit("writeDetails", started, details=[{"key": "name", "values": ["Wren"]}])
    session = api.edit("undoStep", started, ifVersion=4)
    character = session["character"]
    assert (character["choices"], character["details"][0]["values"]) == ([], ["Wren"])
    assert "Secret" not in str(session) + str(read_receipt(character["receipt"]))
    assert refusal(api.edit, "undoStep", started, ifVersion=4).code == "CONFLICT"


def test_picking_against_the_dice_is_a_house_rule(api):
    started = api.rollCharacter(system="cairn", seed="tavern", complete=True)
    character = api.edit("choose", started, choices=choices(body_armor="plate"))["character"]
    assert character["departures"] == [
        "House rule: Body Armor was picked, where the game rolls 1d20."
    ]
    assert api.edit("rollFor", started, keys=["body_armor"])["character"]["departures"] == []


def test_an_edited_pack_takes_nothing_away_and_a_grown_one_is_no_departure(tmp_path):
    (pack := tmp_path / "lantern.toml").write_text(LANTERN, encoding="utf-8")
    with Server(tmp_path, "--packs", tmp_path) as server:
        picks = choices(calling="lamplighter")
        started = server.rest.rollCharacter(
            system="lantern", seed="tavern", choices=picks, complete=True
        )
        before, session = started["session"]["character"], started["session"]["id"]
        grown = LANTERN + '[[choices]]\nkey = "oath"\nname = "Oath"\noptions = ["Dawn", "Dusk"]\n'
        pack.write_text(grown, encoding="utf-8")
        server.restart()
        character = server.rest.session(id=session)["character"]
        assert (character["departures"], character["missing"]) == ([], ["oath"])
        assert (character["sheet"], character["notes"][0][:18]) == (
            before["sheet"],
            "Made with revision",
        )

        harsher = grown.replace("elan = +1", "elan = -1").replace("purse = 10", "purse = 2")
        pack.write_text(
            harsher.replace('"Lamplighter",', '"Lamplighter", requires = "@grit > 9",'),
            encoding="utf-8",
        )
        server.restart()
        server.rest.edit("choose", started, choices=choices(oath="dawn"))
        character = server.rest.edit("completeCharacter", started)["character"]
        assert (scores_of(character), numbers_of(character)) == (
            scores_of(before),
            numbers_of(before),
        )
        assert character["departures"] == [
            "Lamplighter needs Grit above 9; this character has 3.",
            "Calling adjusts the scores otherwise than the pack does.",
            "Coins was rolled with 1d10 + 5, where the game has 1d2 + 5.",
        ]


def test_a_room_takes_a_completed_character_but_no_house_rule_of_the_player_s(api):
    opened = api.openRoom(system="cairn", seats=["North"])
    seat = {"room": opened["room"]["id"], "ticket": opened["tickets"][0]}
    session = api.rollSeat(**seat)["session"]
    character = api.completeCharacter(session=session, editKey=seat["ticket"])["character"]
    assert api.submitSeat(**seat)["character"]["sheet"] == character["sheet"]
    started = api.restoreSession(receipt=character["receipt"])
    other = "none" if picks_of(character)["body_armor"] == ["plate"] else "plate"
    picked = api.edit("choose", started, choices=choices(body_armor=other))["character"]
    assert refusal(api.submitSeat, **seat, receipt=picked["receipt"]).code == "RULE_VIOLATION"


def test_completing_keeps_to_the_dice_around_a_pick_that_they_gave(api):
    rolled = api.rollCharacter(system="knave", seed="a", complete=True)["session"]["character"]
    first, second = picks_of(rolled)["dungeoneering_gear"]
    started = api.rollCharacter(system="knave", seed="a")
    api.edit("choose", started, choices=choices(dungeoneering_gear=first))
    finished = api.edit("completeCharacter", started)["character"]
    assert picks_of(finished)["dungeoneering_gear"] == [first, second]
    assert finished["departures"] == []
    assert "healing" in [each["key"] for each in finished["sheet"]["texts"]]


def test_ability_increases_wait_for_a_background(api):
    started = api.rollCharacter(system="srd", seed="a")
    error = refusal(api.edit, "rollFor", started, keys=["increases"])
    assert "first needs a choice of Background" in error.message


def test_a_choice_whose_key_has_become_a_list_s_locks_nobody_out(tmp_path):
    (pack := tmp_path / "lantern.toml").write_text(LANTERN, encoding="utf-8")
    made = rollwright.game(pack).roll(seed="tavern", choices={"calling": "warden"}, complete=True)
    edited = LANTERN.replace('key = "find"', 'key = "loot"')
    pack.write_text(re.sub(r"\bgear\b", "find", edited), encoding="utf-8")
    shown = rollwright.plain(rollwright.game(pack).replay(made.receipt))
    assert "The pack has no choice find." in shown["departures"]
