import json
from importlib.metadata import version

import pytest

from tests.support.server import ROOT, run_command

LANTERN = ROOT / "tests/fixtures/lantern.toml"


def as_json(*arguments):
    return json.loads(run_command(*arguments, "--json").stdout)


def words_of(*arguments):
    result = run_command(*arguments)
    assert (result.returncode, result.stderr) == (0, "")
    return " ".join(result.stdout.split())


def test_json_is_what_rest_answers(server):
    api = server.rest
    row = api.lookup(system="gaianar", attribute="str", score=18)
    character = api.rollCharacter(system="gaianar", seed="tavern")["session"]["character"]
    assert as_json("lookup", "gaianar", "str", 18) == row
    assert as_json("roll", "gaianar", "--seed", "tavern") == character
    assert as_json("replay", character["receipt"]) == character
    assert as_json("roll", "gist", "--seed", 1, "--party", 2) == api.rollParty(
        system="gist", seed=1, size=2
    )
    assert as_json("dice", "-1d8", "+", 2, "--seed", 1) == api.rollDice(formula="-1d8+2", seed=1)
    assert as_json("odds", "4d6kh3") == api.odds(formula="4d6kh3")


def test_tables_are_readable():
    assert "Strength 18 To Hit +3 Area Save +1" in words_of("lookup", "Gaianar", "STR", 18)
    assert "(Superhuman) Modifier +3" in words_of(
        "lookup", "gist", "mind", 13, "--option", "superhuman"
    )
    sheet = words_of("roll", "gaianar", "--seed", "tavern")
    assert "Dexterity 13 Initiative Modifier 4" in sheet
    assert "| 4 6 (1) 3 |" in sheet
    assert "House rule" in words_of("roll", "gist", "--formula", "3d4")
    assert words_of("dice", "3d1000", "--seed", 42) == "3d1000 = 818 Dice 462 222 134 Seed 42"
    assert f"7 16.67% 58.33% {'█' * 40} 8" in words_of("odds", "2d6")
    assert len(run_command("odds", "100d100").stdout.splitlines()) < 80
    assert "basic-fantasy Basic Fantasy RPG" in words_of("systems")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["lookup", "gist", "mind", "-1"], "SCORE_OUT_OF_RANGE"),
        (["lookup", "gist", "mind", "high"], "invalid int value"),
        (["roll", "srd", "--choose", "wizard"], "class=wizard"),
        (["roll", "chess"], "UNKNOWN_SYSTEM"),
        (["dice", "3d6>3"], "INVALID_FORMULA"),
        (["verify", "no-such-file"], "no-such-file"),
        (["packs", "check", "no-such-file"], "no-such-file"),
        ([], "COMMAND"),
    ],
)
def test_an_error_is_one_line(arguments, words):
    result = run_command(*arguments)
    assert (result.returncode != 0, result.stdout, result.stderr.count("\n")) == (True, "", 1)
    assert words in result.stderr


def test_a_party_to_hand_out(server):
    flags = ["roll", "srd", "--complete", "--choose", "class=wizard", "--party", 4, "--seed", 1]
    printed = words_of(*flags)
    assert [printed.count(words) for words in ("Class Wizard", "Hit Points", "Missing")] == [
        4,
        4,
        0,
    ]
    request = {"system": "srd", "seed": 1, "choices": [{"key": "class", "values": ["wizard"]}]}
    assert as_json(*flags) == server.rest.rollParty(**request, complete=True, size=4)
    assert "Missing Race, Class" in words_of("roll", "gaianar")
    assert "Skill Proficiencies Arcana, Nature" in words_of(
        "roll", "srd", "--choose", "class=druid", "--choose", "skills=arcana, nature"
    )
    house = words_of("roll", "srd", "--seed", "tavern", "--rolls", 7, "--min-total", 70)
    assert "the best of 7 rolls, a total of at least 70" in house and "Discarded 9" in house
    assert "(strength 18), in order" in words_of("roll", "srd", "--dice", "str=18")


def test_the_version():
    assert words_of("--version") == f"rollwright {version('rollwright')}"


def test_odds_tell_no_limit_from_a_list_cut_short():
    assert "from 1 up, with no limit" in words_of("odds", "1d6x")
    assert "from 3 to 18" in words_of("odds", "4d6xkh3")
    assert words_of("dice", "1d1 + 2 # initiative").startswith("initiative: 1d1 + 2 = 3")


def test_own_packs(tmp_path):
    assert "lantern is sound" in words_of("packs", "check", LANTERN)
    assert "Élan 5 Edge +1 Luck 50%" in words_of(
        "lookup", "lantern", "Élan", 5, "--packs", LANTERN.parent
    )
    broken = tmp_path / "broken.toml"
    broken.write_bytes(LANTERN.read_bytes().replace(b'"3-4"', b'"4-5"'))
    for command in (["packs", "check", broken], ["serve", "--packs", tmp_path]):
        result = run_command(*command)
        assert result.returncode == 1
        assert result.stderr.count(f"{broken}: tables.edge.rows: ") == 2
