"""Expected values come from the games' printed tables, read here without the pack loader."""

import re

import pytest

from tests.support.server import ROOT, refusal, score_inputs

COLUMNS = {
    "strength": "to_hit area_save damage max_lift force_door bend_bar",
    "intelligence": "bonus_proficiencies native_languages learn_chance max_song_level",
    "wisdom": "sleep_charm_save spiritual_powers_save resist_illusions",
    "dexterity": "initiative magic_weapon_save armor_class missile_attack",
    "constitution": "hit_points system_shock_save poison_save resist_disease",
    "charisma": "henchmen morale loyalty item_price",
    "comeliness": "initial_reaction item_price",
    "faith": "death_magic_save spiritual_powers_save resist_death_magic",
}
PERCENTILE = re.compile("force_door|bend_bar|learn_chance|resist_.*")


def printed_cells():
    page = (ROOT / "tests/fixtures/gaianar-tables.tsv").read_text(encoding="utf-8")
    tables = re.split(r"(?m)^(?=Attribute Score)", page)[1:]
    for (attribute, keys), table in zip(COLUMNS.items(), tables, strict=True):
        head, *lines = (line.split("\t") for line in table.splitlines())
        for line in lines:
            for heading, text in zip(head, line + [""] * len(head), strict=False):
                if heading == "Attribute Score":
                    ends, columns = [int(end) for end in text.split("-")], iter(keys.split())
                elif heading:
                    column = next(columns)
                    for score in range(ends[0], ends[-1] + 1):
                        yield attribute, score, column, text.removesuffix("*")


def typed(attribute, column, text):
    """kind, number, dice, chance"""
    is_percentile = PERCENTILE.fullmatch(column)
    if text == "†":
        return "UNLESS_CRITICAL_FAILURE", None, None, 0.95 if is_percentile else None
    if text == "‡" or (text == "" and attribute in ("strength", "intelligence", "wisdom")):
        return "ONLY_ON_CRITICAL_SUCCESS", None, None, 0.05
    if text in ("", "None"):
        return "NOT_AVAILABLE", None, None, 0 if is_percentile else None
    if "d" in text:
        return "DICE", None, text.lstrip("+").replace("+", " + "), None
    number = int(text.replace(",", "").rstrip("%"))
    if is_percentile:
        return "CHANCE", number, None, number / 100
    return (
        "PERCENT_CHANGE" if column in ("henchmen", "item_price") else "NUMBER",
        number,
        None,
        None,
    )


def test_all_750_gaianar_cells_equal_the_page(api):
    served = {
        (attribute["key"], row["score"], cell["key"]): tuple(
            cell[field] for field in ("text", "kind", "number", "dice", "chance")
        )
        for attribute in api.system(id="gaianar")["attributes"]
        for row in attribute["table"]
        for cell in row["modifiers"]
    }
    printed = {
        (attribute, score, column): (text, *typed(attribute, column, text))
        for attribute, score, column, text in printed_cells()
    }
    assert len(printed) == 750
    assert served == printed


def test_one_query_may_alias_all_200_lookups(server):
    fields = [
        f'{attribute}{score}: lookup(system: "gaianar", attribute: "{attribute}", score: {score})'
        " { attribute score rank modifiers { key name kind text number dice chance note } }"
        for attribute in COLUMNS
        for score in range(1, 26)
    ]
    data = server.query("{" + " ".join(fields) + "}")["data"]
    for attribute, score, column, text in printed_cells():
        cells = {cell["key"]: cell["text"] for cell in data[f"{attribute}{score}"]["modifiers"]}
        assert list(cells) == COLUMNS[attribute].split()
        assert cells[column] == text


@pytest.mark.parametrize(
    ("attribute", "score", "column", "words"),
    [
        ("strength", 1, "damage", "bludgeoning"),
        ("strength", 8, "damage", "Ruling"),
        ("strength", 1, "force_door", "Ruling"),
        ("strength", 22, "force_door", "critical failure"),
        ("wisdom", 24, "sleep_charm_save", "critical failure"),
        ("faith", 15, "resist_death_magic", "critical success"),
        ("constitution", 3, "resist_disease", "no chance"),
        ("strength", 16, "damage", None),
    ],
)
def test_footnotes_stand_on_their_cells(api, attribute, score, column, words):
    row = api.lookup(system="gaianar", attribute=attribute, score=score)
    [note] = [cell["note"] for cell in row["modifiers"] if cell["key"] == column]
    assert note is None if words is None else words in note


def test_gist_modifiers_and_ranks(api):
    ranks = ["Poor"] * 2 + ["Mediocre"] * 2 + ["Fair"] * 3 + ["Good"] * 2 + ["Great"] * 2
    texts = ["-2"] * 2 + ["-1"] * 2 + ["0"] * 3 + ["+1"] * 2 + ["+2"] * 2
    ranks += ["Superhuman"] * 24
    texts += [f"+{modifier}" for modifier in range(3, 15) for _ in "12"]
    for attribute in api.system(id="gist")["attributes"]:
        rows = attribute["table"] + attribute["optionalTable"]
        assert (attribute["minScore"], attribute["maxScore"], len(attribute["table"])) == (
            2,
            12,
            11,
        )
        assert [row["rank"] for row in rows] == ranks
        assert [row["modifiers"][0]["text"] for row in rows] == texts
        assert [row["modifiers"][0]["number"] for row in rows] == list(map(int, texts))


def test_superhuman_scores_need_their_option(api):
    error = refusal(api.lookup, system="gist", attribute="shape", score=13)
    assert (error.code, "superhuman" in error.message) == ("SCORE_OUT_OF_RANGE", True)
    row = api.lookup(system="gist", attribute="shape", score=36, options=["Superhuman"])
    assert (row["modifiers"][0]["number"], row["modifiers"][0]["note"][:6]) == (14, "Ruling")


def test_the_srd_modifier_rounds_down(api):
    table = api.system(id="srd-5.2")["attributes"][0]["table"]
    assert [row["modifiers"][0]["number"] for row in table] == [(s - 10) // 2 for s in range(1, 31)]
    sheet = api.sheet(system="srd-5.2", scores=score_inputs(str=15, dex=9, wis=7))
    assert [value["value"] for value in sheet["derived"]] == [225, 450, 9, 8]


def test_basic_fantasy_bonuses_and_loads(api):
    widths = [1, 2, 3, 4, 3, 2, 1]
    light, heavy = [25, 35, 50, 60, 65, 70, 80], [60, 90, 120, 150, 165, 180, 195]
    bands = zip(widths, range(-3, 4), light, heavy, strict=True)
    table = api.system(id="basic-fantasy")["attributes"][0]["table"]
    assert [[cell["number"] for cell in row["modifiers"]] for row in table] == [
        cells for width, *cells in bands for _ in range(width)
    ]


def test_gaianar_derived_values_round_up_except_bms(api):
    scores = score_inputs(faith=12, str=9, int=11, wis=15, dex=13, con=10, cha=15, com=14)
    sheet = api.sheet(system="gaianar", scores=scores)
    assert [row["attribute"] for row in sheet["attributes"]] == list(COLUMNS)
    derived = " ".join(f"{value['key']}={value['value']:g}" for value in sheet["derived"])
    assert derived == (
        "endurance=10 skill=12 perception=13 knowledge=12 influence=15 willpower=14 panic=13"
        " bms=12.375 spiritual_powers_save=0 item_price=-20"
    )


def test_a_partial_sheet_leaves_out_what_it_cannot_derive(api):
    sheet = api.sheet(system="gaianar", scores=score_inputs(wisdom=25, faith=1))
    derived = {value["key"]: value["value"] for value in sheet["derived"]}
    assert derived == {"willpower": 13, "spiritual_powers_save": 2}
    assert api.sheet(system="gist", scores=[])["derived"] == []
    assert api.sheet(system="gist", scores=score_inputs(shape=8))["derived"][0]["value"] == 16


@pytest.mark.parametrize("typed_name", ["Strength", " STRENGTH ", "str", "Str."])
def test_names_match_as_people_type_them(api, typed_name):
    assert api.lookup(system="GAIANAR", attribute=typed_name, score=9)["attribute"] == "strength"
    assert api.system(id="GIST!")["id"] == "gist"


@pytest.mark.parametrize(
    ("values", "code", "words"),
    [
        ({"system": "gurps"}, "UNKNOWN_SYSTEM", "gist, gaianar"),
        ({"attribute": "strenght"}, "UNKNOWN_ATTRIBUTE", "Did you mean strength?"),
        ({"attribute": "co"}, "UNKNOWN_ATTRIBUTE", "constitution, comeliness"),
        ({"score": 0}, "SCORE_OUT_OF_RANGE", "1 to 25"),
        ({"score": 26}, "SCORE_OUT_OF_RANGE", "1 to 25"),
        ({"score": -3}, "SCORE_OUT_OF_RANGE", "1 to 25"),
        ({"options": ["superhuman"]}, "INVALID_INPUT", "no option"),
    ],
)
def test_a_bad_lookup_names_its_cause(api, values, code, words):
    error = refusal(api.lookup, **{"system": "gaianar", "attribute": "str", "score": 9} | values)
    assert error.code == code
    assert words in error.message


def test_an_attribute_given_twice_is_refused(api):
    error = refusal(api.sheet, system="gist", scores=score_inputs(shape=8, Shape=9))
    assert (error.code, error.message[:20]) == ("INVALID_INPUT", "Shape is given twice")


def test_each_game_carries_its_credit(api):
    licences = {game["id"]: game["credit"]["licence"] for game in api.systems()}
    assert licences.pop("gaianar").startswith("None stated")
    assert licences == {
        "gist": "CC BY-SA 4.0",
        "srd-5.2": "CC BY 4.0",
        "basic-fantasy": "CC BY-SA 4.0",
        "cairn": "CC BY-SA 4.0",
        "knave": "CC BY 4.0",
    }
    credit = api.system(id="basic-fantasy")["credit"]
    assert "Copyright © 2006-2025 Chris Gonnerman" in credit["attribution"]


def test_the_srd_s_makers_get_its_own_attribution_and_no_other_credit(api):
    credit = api.system(id="srd-5.2")["credit"]
    notice = " ".join((ROOT / "NOTICE.md").read_text(encoding="utf-8").split())
    assert credit["attribution"] in notice
    assert (str(credit).count("Wizards"), notice.count("Wizards")) == (1, 1)


def test_no_python_in_the_service_names_a_game():
    for path in (ROOT / "service").rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        assert not re.search(r"(?i)\b(gist|gaianar|srd|basic.fantasy|cairn|knave)\b", source), path
