import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from rollwright.characters.character import replay
from rollwright.characters.choice_steps import Choose, GiveSeed
from rollwright.characters.detail_steps import ChooseSkills, Describe
from rollwright.characters.methods import RollCharacterInput, rolled_origin
from rollwright.characters.play_steps import Bonus, Drop
from rollwright.characters.receipts import write_receipt
from rollwright.characters.score_steps import Arrange, RerollScores
from rollwright.characters.state import Pick, RolledTotal
from rollwright.errors import RollwrightError
from rollwright.rules.sets import SetRules
from tests.characters.game_rules import CHECKS
from tests.support.server import RefusedError, score_inputs

HUMAN, ROLL = Choose({"race": Pick(("human",))}), "constitution_roll"
TEXTS = st.lists(st.sampled_from(["Ash", "21", " é ", "<b>", "🎲", "", "a\nb"]), max_size=3)


def any_picks(menu):
    keys = [item["option"]["key"] for item in menu["items"] if item["isOpen"]] or ["none"]
    values = st.lists(st.sampled_from(keys), max_size=menu["count"] or 1)
    return st.fixed_dictionaries({"key": st.just(menu["key"]), "values": values})


def any_step(character, menus):
    """Mostly legal."""
    rows = character["sheet"]["attributes"]
    keys = [row["attribute"] for row in rows]
    attribute = st.sampled_from(keys)
    totals = st.permutations([roll["total"] for roll in character["rolls"]])
    scores = (totals | st.just([7] * len(keys))).map(
        lambda chosen: score_inputs(**dict(zip(keys, chosen, strict=True)))
    )
    skills = st.sampled_from([(3, 2, 1), (2, 2, 2), (4, 1, 1)]).map(
        lambda levels: [{"name": f"s{at}", "level": level} for at, level in enumerate(levels)]
    )
    detail = st.fixed_dictionaries(
        {"key": st.sampled_from(["name", "age", "items"]), "values": TEXTS}
    )
    steps = {
        "rerollScores": {},
        "undoStep": {},
        "completeCharacter": {},
        "lowerScore": {"attribute": attribute, "amount": st.integers(0, 3)},
        "arrangeScores": {"scores": scores},
        "raiseScore": {"attribute": attribute, "amount": st.integers(0, 12)},
        "dropRank": {"attribute": attribute, "ranks": st.integers(0, 3)},
        "recoverScores": {"attribute": st.none() | attribute},
        "chooseSkills": {"skills": skills},
        "writeDetails": {"details": st.lists(detail, min_size=1, max_size=2)},
    }
    if menus:
        steps["choose"] = {
            "choices": st.lists(st.sampled_from(menus).flatmap(any_picks), min_size=1, max_size=2)
        }
        steps["rollFor"] = {
            "keys": st.lists(st.sampled_from([m["key"] for m in menus]), max_size=2)
        }
    return st.one_of(st.tuples(st.just(f), st.fixed_dictionaries(v)) for f, v in steps.items())


@settings(max_examples=60)
@given(st.sampled_from(list(CHECKS)), st.integers(0, 99), st.data())
def test_a_receipt_equals_its_session_and_a_refused_step_changes_nothing(
    server, system, seed, data
):
    api = server.rest
    started = api.rollCharacter(system=system, seed=seed)
    session = started["session"]
    for _ in range(8):
        menus = api.choiceMenus(receipt=session["character"]["receipt"])
        field, values = data.draw(any_step(session["character"], menus))
        try:
            session = api.edit(field, started, **values)
        except RefusedError as error:
            assert error.code in ("RULE_VIOLATION", "INVALID_INPUT")
        assert api.session(id=session["id"]) == session
        character = session["character"]
        assert api.replay(receipt=character["receipt"]) == character
        assert all(each.startswith("House rule") for each in character["departures"])
    assert api.restoreSession(receipt=character["receipt"])["session"]["character"] == character


@pytest.fixture
def origin(catalog):
    return rolled_origin(catalog["gaianar"], RollCharacterInput("gaianar", "tavern"))


def test_a_receipt_is_short_and_url_safe_and_survives_line_breaks(catalog, origin):
    receipt = write_receipt(origin, ())
    assert re.fullmatch(r"[A-Za-z0-9_-]{1,200}", receipt)
    assert replay(catalog, f" {receipt[:70]}\r\n{receipt[70:]}\n").receipt == receipt


@pytest.mark.parametrize("step", [RerollScores(), HUMAN])
def test_every_changed_or_lost_character_is_caught(catalog, origin, step):
    receipt = write_receipt(origin, (step,))
    for at, found in enumerate(receipt):
        for put in {"", "A", "B", "_", "=", "é"} - {found}:
            with pytest.raises(RollwrightError, match=r"damaged|not a receipt"):
                replay(catalog, receipt[:at] + put + receipt[at + 1 :])


@pytest.mark.parametrize(
    ("change", "steps", "words"),
    [
        ({}, (RerollScores(), RerollScores()), "Step 3 breaks a rule: The one general re-roll"),
        ({}, (Arrange((18,) * 8),), "No 18 is left"),
        ({}, (Bonus(0, 30),), "bonuses stop at 25"),
        ({}, (Drop(0, 25),), "no temporary drops"),
        ({}, (ChooseSkills((("Luck", 9),)),), "no starting skills"),
        ({"rules": SetRules("18")}, (), "House rule"),
        ({"rules": SetRules("99")}, (), "outside 1 to 25"),
        ({}, (Choose({"class": Pick(("banana",))}),), "Class has no option banana"),
        ({}, (Choose({"guild": Pick(("cooks",))}),), "no choice guild"),
        ({}, (Choose({"race": Pick(("undead",))}),), "Undead needs the option rare_races"),
        ({}, (Choose({"race": Pick(("elf", "fey"))}),), "Race takes 1, not 2"),
        ({}, (Choose({"race": Pick(("human",), {"faith": 9}, (1, 25))}),), "adjusts the scores"),
        ({}, (HUMAN, Choose(values={ROLL: RolledTotal("0", 9)})), "its seed gives 0"),
        ({}, (HUMAN, Choose(values={ROLL: RolledTotal("9", 9)})), "where the game has 0"),
        ({}, (HUMAN, Choose({"innate_power": Pick(("x",), None, None, "1d2", (7,))})), "rolled 7"),
        ({"method": "cheat"}, (), "no method cheat"),
        ({"options": ("cheat",)}, (), "no option cheat"),
        ({"attributes": ("strength",)}, (), "now has others"),
        ({"system": "lost"}, (), "no game lost"),
        ({"rules": None, "seed": None, "bought": (18,) * 8}, (), "is rolled"),
        (
            {
                "rules": None,
                "seed": None,
                "bought": (18,) * 8,
                "method": "point_buy",
                "budget": 35,
            },
            (),
            "cost 128 points",
        ),
    ],
)
def test_a_forged_receipt_shows_its_departures(api, origin, change, steps, words):
    receipt = write_receipt(replace(origin, **change), steps)
    assert words in " ".join(api.replay(receipt=receipt)["departures"])
    assert words in " ".join(
        api.restoreSession(receipt=receipt)["session"]["character"]["departures"]
    )


@pytest.mark.parametrize(
    ("change", "steps"),
    [
        ({}, (RerollScores(),) * 9),
        ({}, (Arrange((9,)),)),
        ({}, (Bonus(8, 1),)),
        ({}, (Bonus(0, 2**40),)),
        ({}, (Describe({"name": ("\x1b[2J",)}),)),
        ({"rules": SetRules("1000d6kh1")}, ()),
        ({"rules": SetRules("1d6x")}, ()),
        ({}, (GiveSeed("mine"),)),
        ({}, (Choose(values={ROLL: RolledTotal("1000d6", 9)}),)),
        ({}, (Choose(values={ROLL: RolledTotal("@faith", 9)}),)),
        ({"rules": SetRules("3d6", rolls=999)}, ()),
        ({"seed": None}, ()),
        ({"attributes": ("a", "a")}, ()),
        ({"system": "<b>"}, ()),
    ],
)
def test_a_receipt_that_no_server_could_have_made_is_refused(catalog, origin, change, steps):
    with pytest.raises(RollwrightError, match="damaged"):
        replay(catalog, write_receipt(replace(origin, **change), steps))
