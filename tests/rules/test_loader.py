import json
import tomllib
import unicodedata

import jsonschema
import pytest

from rollwright.rules.catalog import BUILT_IN_PACKS, load_catalog
from rollwright.rules.errors import PackError
from rollwright.rules.loader import load_system
from rollwright.rules.pack import pack_schema
from rollwright.shapes import plain
from tests.support.server import ROOT

PACK = (ROOT / "tests/fixtures/lantern.toml").read_text(encoding="utf-8")
MARKED = PACK.replace('"50%"', '"—"').replace(
    "details =",
    'marks = [{ text = "—", kind = "unless_critical_failure", percent = 95 }]\ndetails =',
)


def edited(old, new):
    assert old in PACK
    return PACK.replace(old, new).encode()


@pytest.mark.parametrize(
    "content",
    [
        edited("\n", "\r\n"),
        PACK.encode("utf-8-sig"),
        unicodedata.normalize("NFD", PACK).encode(),
        edited('"1-2"', '"1–2"'),
        edited('"3-4"', '"3 - 4"'),
        edited('"-1"', '"−1"'),
        edited('"+1"', "+1"),
        edited('"+1"', '" +1 "'),
        edited("min_score = 1", 'min_score = "+1"'),
        edited("max_score = 6", 'max_score = "6"'),
        edited('kind = "roll"', 'kind = "Roll"'),
        edited('at_least = "4"', "at_least = 4"),
        edited("2d6kh1", " 2D6K1"),
        edited("[credit]", "# A remark\n[credit]"),
    ],
    ids=range(14),
)
def test_a_pack_as_people_save_it_loads_as_the_clean_one(content):
    assert plain(load_system(content)) == plain(load_system(PACK.encode()))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (edited('"3-4"', '"4"'), "tables.edge.rows: There is a gap: nothing covers 3."),
        (edited('"3-4"', '"2-5"'), "tables.edge.rows: There is an overlap at 2, 5."),
        (edited('"3-4" =', '"1–2" = ["0", "1%"]\n"3-4" ='), "overlap at 1 to 2"),
        (edited('"5-6"', '"5-9"'), "leaves out 7 to 9"),
        (edited('"5-6"', '"6-5"'), "runs backwards"),
        (edited('"5-6"', '"high"'), "rows.'high': Write a number or a range"),
        (edited(', "25%"', ""), "rows.'3-4': It has 1 cells for 2 columns"),
        (edited('"25%"', '"250%"'), "must be 0% to 100%"),
        (edited('"0"', '"lots"'), "Edge cannot be 'lots'"),
        (edited('"0"', '"1,5"'), "Edge cannot be '1,5'"),
        (
            edited("is_bonus", "is_bonsu"),
            "columns.edge: There is no key 'is_bonsu' here. Did you mean",
        ),
        (edited('name = "Lantern"\n', ""), "top level: Object missing required field `name`"),
        (edited("/ 2)", "/ 2"), "derived.nerve: "),
        (edited("@elan)", "@guard)"), "derived.guard: There is a cycle: nerve needs guard"),
        (edited("@elan)", "@charm)"), "derived.nerve: The game has no @charm"),
        (edited("/ 2)", "/ (@grit - 3))"), "derived.nerve: "),
        (edited("@grit.edge", "1d4"), "derived.guard: Dice are not allowed"),
        (edited("2d6kh1", "2d6"), "methods.roll: 2d6 can give 2 to 12"),
        (edited("2d6kh1", "2d6r1"), "methods.roll.formula: "),
        (edited('formula = "2d6kh1"', "budget = 7"), "methods.roll: A method of kind roll needs"),
        (edited("@with.edge", "@with.bite"), "checks.dare.stages.#1: Grit has no column bite"),
        (edited('at_least = "4"', 'at_least = "1d4"'), "A target has no dice"),
        (edited('key = "elan"', 'key = "grit"'), "The key grit is taken"),
        (edited('["edge"]', '["egde"]'), "attributes.grit: There is no table egde"),
        (edited('"Lantern"', "“Lantern”"), "straight quotes"),
        (edited('"Lantern"', '"Lan\\u001btern"'), "control character"),
        (edited('key = "dare"', 'key = "Dare"'), "checks.Dare.key: Write it in lower-case"),
        (edited('"2d6kh1"', '"@grit"'), "methods.roll: A formula for scores cannot use @grit"),
        (edited('"roll"\nformula', '"rolled"\nformula'), "Choose from roll, point_buy, array."),
        (edited('"+1"', "1.5"), "rows.'5-6': Edge cannot be '1.5'"),
        (edited("@with.edge", "floor(6 / @with.edge)"), "divisor '@with.edge' takes in zero"),
        (edited('"1d6"', '"100d100"'), "too costly for a check"),
        (edited("@with.edge", "@guard").replace(b"@nerve + ", b"@nerve / 2 + "), "floor("),
        (
            edited('at_least = "4"', "").replace(b'"0"', b'""').replace(b" + @grit.edge", b""),
            "as an amount needs",
        ),
        (MARKED.replace("@with.edge", "@with.luck").encode(), "give it 100%"),
        (edited("format = 1", "format = 3"), "format: Format 3 needs a newer version"),
        (PACK.encode("cp1252"), "line 9: The file is not UTF-8"),
        (PACK.encode("utf-16"), "not UTF-8"),
        (b"a = " + b"[" * 5000, "nests too deeply"),
        (b" " * 2_000_000, "larger than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_is_reported_with_its_place(content, message):
    with pytest.raises(PackError) as caught:
        load_system(content)
    assert message in str(caught.value)


def test_text_that_looks_like_a_number_or_a_dash_stays_as_written():
    text = MARKED.replace('name = "Luck"', 'name = "+1"').replace('"10%"', '""')
    text = text.replace(
        "columns =", 'blank = "—"\nnotes = [{ mark = "—", text = "Sure." }]\ncolumns ='
    )
    rows = load_system(text.encode()).attributes[0].rows
    cells = [rows[score].cell("luck") for score in (1, 6)]
    assert [(cell.name, cell.text, cell.chance, cell.note) for cell in cells] == [
        ("+1", "", 0.95, None),
        ("+1", "—", 0.95, "Sure."),
    ]


def test_a_changed_cell_changes_the_revision():
    assert load_system(edited('"50%"', '"51%"')).revision != load_system(PACK.encode()).revision


def test_a_folder_adds_games_and_one_broken_pack_spoils_it(tmp_path):
    (tmp_path / "Lantern.TOML").write_text(PACK, encoding="utf-8")
    (tmp_path / "._Lantern.toml").write_bytes(b"\x00\x05\x16\x07")
    assert list(load_catalog(tmp_path))[-1] == "lantern"
    (tmp_path / "twin.toml").write_text(PACK, encoding="utf-8")
    with pytest.raises(PackError, match=r"twin\.toml: id: Lantern\.TOML already has"):
        load_catalog(tmp_path)
    (tmp_path / "twin.toml").write_bytes(edited('"3-4"', '"4"'))
    with pytest.raises(PackError, match=r"twin\.toml: tables\.edge\.rows"):
        load_catalog(tmp_path)


def test_the_json_schema_takes_the_packs_and_catches_a_typo():
    schema = json.loads((ROOT / "docs/pack.schema.json").read_text(encoding="utf-8"))
    assert schema == json.loads(json.dumps(pack_schema())), "Run scripts/generate."
    for path in [*BUILT_IN_PACKS.glob("*.toml"), *ROOT.glob("tests/fixtures/**/*.toml")]:
        jsonschema.validate(tomllib.loads(path.read_text(encoding="utf-8")), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(tomllib.loads(edited("is_bonus", "is_bonsu").decode()), schema)
