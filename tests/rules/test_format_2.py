"""What a pack can say beyond scores, on invented games."""

from fractions import Fraction

import pytest

from rollwright.rules.errors import PackError
from rollwright.rules.loader import load_system
from rollwright.shapes import plain
from tests.support.characters import LANTERN, PACKS, choices, numbers_of, picks_of
from tests.support.server import ROOT, Server, refusal, run_command, score_inputs, scores_of

TIDE = (PACKS / "tide.toml").read_text(encoding="utf-8")
FIRST_LANTERN = (ROOT / "tests/fixtures/lantern.toml").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("own"), "--packs", PACKS) as running:
        yield running.rest


def texts_of(sheet):
    return {each["key"]: each["text"] for each in sheet["texts"]}


def test_an_invented_game_from_seed_to_play(own):
    started = own.rollCharacter(system="tide", seed="tavern", complete=True)
    character = started["session"]["character"]
    assert scores_of(character) == [(2 + 4 + 3) * 5, (2 + 5 + 6) * 5, (4 + 6 + 6) * 5, 9]
    assert (character["houseRule"], character["canArrange"]) == (None, False)
    assert len(picks_of(character)["tongues"]) == 3
    assert numbers_of(character) == {"omen_luck": 0, "omen": 7}
    words = {"code": "4680", "title": "Deckhand", "blow": "0", "sign": "Slack Water"}
    assert texts_of(character["sheet"]) == words
    hurt = own.edit("lowerScore", started, attribute="might", amount=99)["character"]
    assert (scores_of(hurt)[0], texts_of(hurt["sheet"])["blow"], hurt["departures"]) == (
        5,
        "-1",
        [],
    )


def test_a_pack_s_own_set_rules_are_no_house_rule(own):
    for member in own.rollParty(system="tide", method="heroic", seed="tavern", size=20):
        assert (50 <= member["total"] <= 56, member["departures"], member["swaps"]) == (True, [], 2)
        assert len(member["discardedRolls"]) % 6 == 2


def test_tables_and_texts_work_for_plain_scores(own):
    scores = score_inputs(might=90, bulk=75, lore=100, standing=90)
    sheet = own.sheet(system="tide", scores=scores)
    assert texts_of(sheet) == {"code": "97A9", "title": "Sea-lord", "blow": "1d6"}
    assert texts_of(own.sheet(system="tide", scores=scores[3:])) == {"title": "Sea-lord"}
    actor = {"system": "tide", "scores": scores}
    [stage] = own.rollCheck(check="strike", actor=actor)["stages"]
    assert stage["contributions"][0]["roll"]["formula"] == "1d6"
    assert "is text" in refusal(own.rollDice, formula="@standing.title", actor=actor).message
    assert "a roll of Omen" in refusal(own.rollDice, formula="@omen.luck", actor=actor).message


@pytest.mark.parametrize(("score", "percents"), [(45, [5, 3, 6, 36, 50]), (80, [1, 4, 12, 64, 19])])
def test_a_percentile_check_has_five_outcomes(own, score, percents):
    actor = {"system": "tide", "scores": score_inputs(lore=score)}
    seen = set()
    for seed in range(80):
        result = own.rollCheck(
            check="test", actor=actor, inputs=[{"key": "of", "value": "lore"}], seed=seed
        )
        [stage] = result["stages"]
        assert [100 * Fraction(each["fraction"]) for each in stage["outcomes"]] == percents
        assert Fraction(result["fraction"]) == Fraction(score, 100)
        assert result["success"] == (result["total"] <= score)
        assert (result["outcome"] in ("critical", "special")) == (result["total"] <= score / 5)
        seen.add(result["outcome"])
    assert len(seen) >= 4


def test_the_worked_pack(own):
    started = own.rollCharacter(system="lantern", seed="tavern", choices=choices(calling="warden"))
    assert (
        "already has Shield"
        in refusal(own.edit, "choose", started, choices=choices(find="shield")).message
    )
    character = own.edit("completeCharacter", started)["character"]
    assert (numbers_of(character)["guard"], character["missing"]) == (4 + 2, [])
    inputs = [{"key": "with", "value": "grit"}]
    dare = own.rollCheck(check="dare", actor={"receipt": character["receipt"]}, inputs=inputs)
    assert [each["fraction"] for each in dare["stages"][0]["outcomes"]] == ["1/6", "5/12", "5/12"]


def edited(pack, *changes):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in pack
        pack = pack.replace(old, new)
    return pack.encode()


@pytest.mark.parametrize(
    "content",
    [
        edited(LANTERN, 'primary = ["grit"]', 'primary = "grit"'),
        edited(LANTERN, "elan = +1", 'elan = "+1"'),
        edited(LANTERN, "\n", "\r\n"),
    ],
    ids=range(3),
)
def test_a_pack_as_people_write_it_loads_as_the_clean_one(content):
    assert plain(load_system(content)) == plain(load_system(LANTERN.encode()))


FIND = 'name = "Lucky find"'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            edited(LANTERN, "@grit >= 4", "has(find.oil)"),
            "choices: There is a cycle: calling needs find needs calling.",
        ),
        (edited(LANTERN, "@grit >= 4", "@coins > 4"), "cycle: calling needs coins needs calling"),
        (edited(LANTERN, "@grit >= 4", "@calling.purse > 4"), "give each a choice from one `list`"),
        (edited(LANTERN, "purse = 10", 'purse = "=@coins"'), "There is a cycle"),
        (
            edited(LANTERN, '"4-5", name', '"5", name'),
            "lists.gear.options: There is a gap: nothing covers 4.",
        ),
        (
            edited(LANTERN, '"4-5", name', '"3-5", name'),
            "lists.gear.options: There is an overlap at 3.",
        ),
        (edited(LANTERN, '"6", name', '"7", name'), "options.shield.on: 1d6 never gives 7"),
        (
            edited(TIDE, '"85-124"', '"90-124"'),
            "tables.heft.rows: There is a gap: nothing covers 85 to 89.",
        ),
        (edited(TIDE, '"165+"', '"165-190"'), "nothing covers 191 to 200"),
        (
            edited(TIDE, '"7" = ["Slack Water", "0"], ', ""),
            "tables.omen.rows: There is a gap: nothing covers 7.",
        ),
        (edited(TIDE, '"@might + @bulk"', '"@tongues"'), "no option of Tongues '84 or less'"),
        (edited(TIDE, '"@omen.luck"', '"@heft.bonus"'), "@heft.bonus is not always a plain number"),
        (edited(TIDE, '"@omen.luck"', '"@omen.sign + 1"'), "@omen.sign is text"),
        (edited(TIDE, "{@heft.bonus}", "{@heft.bonus"), "texts.blow: A brace"),
        (edited(TIDE, "min(3, floor(@lore / 25))", "@lore"), "Its count can pass 20"),
        (edited(TIDE, "min_total = 50", "min_total = 70"), "methods.heroic: No set meets"),
        (edited(TIDE, '"1d100" }', '"1d200" }'), "methods.roll: 1d200 can give"),
        (edited(TIDE, '"3d6 * 5"', '"3d6x5"'), "3d6x=5"),
        (edited(LANTERN, "gear.shield", "gear.sheild"), "Did you mean has(gear.shield)?"),
        (
            edited(LANTERN, '["Shield"]', '["Sheild"]'),
            "choices.calling.options.warden: There is no option",
        ),
        (edited(LANTERN, "{ elan = +1 }", "{ charm = +1 }"), "There is no attribute charm"),
        (edited(LANTERN, 'list = "gear"', 'list = "loot"'), "choices.find: There is no list loot"),
        (edited(LANTERN, '"Oil"', '"Rope"'), "The key rope is taken"),
        (edited(LANTERN, '"Oil"', '"油"'), "Give '油' a `key`"),
        (edited(LANTERN, 'key = "find"', 'key = "name"'), "The key name is taken"),
        (edited(LANTERN, "purse = 6", "purse = 0"), "rolled.coins: "),
        (edited(LANTERN, 'name = "Miss"', 'name = "Miss", when = "1 = 1"'), "but for the last"),
        (edited(LANTERN, "defaults =", "must_roll = true\ndefaults ="), "must_roll needs a `roll`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_is_reported_with_its_place(content, message):
    with pytest.raises(PackError) as caught:
        load_system(content)
    assert message in str(caught.value)


def test_every_unknown_key_is_named_with_only_hints_that_fit_its_place():
    content = edited(
        LANTERN, "is_bonus", "is_bonsu", "requires =", "formla =", FIND, f"{FIND}\ncuont = 2"
    )
    with pytest.raises(PackError) as caught:
        load_system(content)
    assert caught.value.errors == (
        "tables.edge.columns.edge: There is no key 'is_bonsu' here. Did you mean is_bonus?",
        "choices.calling.options.Warden: There is no key 'formla' here. Remove it.",
        "choices.find: There is no key 'cuont' here. Did you mean count?",
    )


def test_format_1_keeps_the_meaning_of_what_is_now_refused_when_typed():
    game = load_system(edited(FIRST_LANTERN, "2d6kh1", "min(6, 1d6x5)", '"1d6"', '"d66"'))
    assert (game.methods[0].formula, game.checks[0].stages[0].roll) == ("min(6, 1d6x=5)", "1d(66)")


def test_of_two_marks_the_less_favourable_decides_in_either_order(tmp_path):
    marks = (
        'marks = [{ text = "†", kind = "unless_critical_failure" },'
        ' { text = "‡", kind = "only_on_critical_success" }]\ndetails ='
    )
    content = edited(
        FIRST_LANTERN, "details =", marks, '"-1"', '"‡"', '"+1"', '"†"', " + @grit.edge", ""
    )
    (tmp_path / "marks.toml").write_bytes(
        content.replace(b"@with.edge", b"@grit.edge + @elan.edge")
    )
    with Server(tmp_path, "--packs", tmp_path) as server:
        chances = [
            server.rest.rollCheck(
                check="dare",
                actor={"system": "lantern", "scores": score_inputs(grit=grit, elan=elan)},
                inputs=[{"key": "with", "value": "grit"}],
            )["chance"]
            for grit, elan in ((1, 6), (6, 1), (6, 6))
        ]
    assert chances == [0, 0, 1]


def test_trying_a_pack_reports_who_cannot_be_finished_and_what_is_never_reached(tmp_path):
    content = edited(
        LANTERN,
        '"Lamplighter",',
        '"Lamplighter", requires = "@grit + @elan >= 6",',
        "options = [\n  { name",
        'options = [\n  { name = "Ghost", requires = "@grit > 6" },\n  { name',
    )
    (pack := tmp_path / "lantern.toml").write_bytes(content)
    result = run_command("packs", "try", pack)
    lines = result.stdout.splitlines()
    assert (result.returncode, lines[0][3:]) == (1, " of 1,000 characters were finished.")
    assert int(lines[0][:3]) + int(lines[1].split()[0]) == 1000
    assert "could not get calling, coins, such as the seed try/" in lines[1]
    assert lines[-1] == "Never reached, and could not be chosen, in calling: ghost."
    assert run_command("packs", "try", PACKS / "tide.toml", "--count", 50).returncode == 0


def test_formulas_read_as_words(own):
    game = own.system(id="lantern")
    assert [rule["words"] for rule in game["derived"]] == [
        "(Grit + Élan) / 2, rounded up",
        "Nerve + (2 with Shield (Gear), otherwise 0)",
    ]
    assert game["rolledValues"][0]["words"] == "a die of Calling's purse sides + Élan"
