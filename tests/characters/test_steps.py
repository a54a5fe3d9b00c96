import pytest

from tests.support.server import refusal, score_inputs, scores_of


def skills(**levels):
    return [{"name": name, "level": level} for name, level in levels.items()]


def details(**values):
    return [{"key": key, "values": texts} for key, texts in values.items()]


def test_zephyr(api):
    scores = score_inputs(shape=8, agility=11, mind=7, soul=9)
    assert refusal(api.buildCharacter, system="gist", scores=scores).code == "RULE_VIOLATION"
    seed = "zephyr/164"
    started = api.rollCharacter(system="gist", seed=seed)
    missing = started["session"]["character"]["missing"]
    assert missing == ["background", "name", "age", "items", "skills"]
    api.edit("chooseSkills", started, skills=skills(Magical=3, Athletic=2, Social=1))
    first = details(items=["Wand"], name=[" Zephyr "], age=["21"])
    assert api.edit("writeDetails", started, details=first)["character"]["missing"] == [
        "background",
        "items",
    ]
    api.edit("arrangeScores", started, scores=scores)
    rest = details(background=["Apprentice Mage"], items=["Wand", "Book of spells"])
    session = api.edit("writeDetails", started, details=rest)
    zephyr = session["character"]
    assert (session["version"], zephyr["missing"], zephyr["departures"]) == (5, [], [])
    assert [
        (r["score"], r["rank"], r["modifiers"][0]["number"]) for r in zephyr["sheet"]["attributes"]
    ] == [
        (8, "Fair", 0),
        (11, "Great", 2),
        (7, "Fair", 0),
        (9, "Good", 1),
    ]
    assert zephyr["sheet"]["derived"][0]["value"] == 16
    assert [detail["values"] for detail in zephyr["details"]] == [
        ["Apprentice Mage"],
        ["Zephyr"],
        ["21"],
        ["Wand", "Book of spells"],
    ]
    assert [s["levelName"] for s in zephyr["skills"]] == ["Veteran", "Professional", "Competent"]
    assert api.session(id=session["id"]) == session
    assert api.replay(receipt=zephyr["receipt"]) == zephyr

    def added(skill):
        inputs = [{"key": "attribute", "value": "agi"}, {"key": "skill", "value": skill}]
        check = api.rollCheck(check="check", actor={"receipt": zephyr["receipt"]}, inputs=inputs)
        return [each["value"] for each in check["stages"][0]["contributions"]][:2]

    assert [added(skill) for skill in ("athletic", "Apprentice Mage", "background", "Primal")] == [
        [2, 2],
        [2, 0],
        [2, 0],
        [2, -1],
    ]


def test_gaianar_from_seed_to_finished_character(api):
    started = api.rollCharacter(system="gaianar", seed="tavern")
    rerolled = api.edit("rerollScores", started)["character"]
    assert scores_of(rerolled) == [15, 12, 12, 14, 10, 9, 10, 15]
    assert refusal(api.edit, "rerollScores", started).code == "RULE_VIOLATION"
    scores = score_inputs(str=9, int=15, wis=15, dex=14, con=12, cha=12, com=10, faith=10)
    api.edit("arrangeScores", started, scores=scores)
    character = api.edit("raiseScore", started, attribute="int", amount=40)["character"]
    assert scores_of(character) == [9, 25, 15, 14, 12, 12, 10, 10]
    history = character["history"]
    assert [entry["kind"] for entry in history] == ["ROLLED", "REROLLED", "ARRANGED", "BONUS"]
    assert history[0]["rolls"] == started["session"]["character"]["rolls"]
    assert history[1]["rolls"] == character["rolls"]
    assert history[3]["summary"] == "Raised Intelligence by 10 to 25, where bonuses stop."
    assert (character["departures"], character["total"]) == ([], 97)
    assert character["missing"] == ["race", "class"]
    shown = score_inputs(str=9, int=25, wis=15, dex=14, con=12, cha=12, com=10, faith=10)
    assert refusal(api.edit, "arrangeScores", started, scores=shown).details["violations"] == [
        "The scores are settled: one has changed for good."
    ]


@pytest.mark.parametrize("system", ["srd-5.2", "basic-fantasy"])
def test_the_other_games_from_seed_to_finished_character(api, system):
    options = ["free_arrangement"] if system == "basic-fantasy" else []
    started = api.rollCharacter(system=system, seed="tavern", options=options)
    rows = started["session"]["character"]["sheet"]["attributes"]
    totals = sorted(row["score"] for row in rows)
    scores = score_inputs(**{row["attribute"]: t for row, t in zip(rows, totals, strict=True)})
    api.edit("arrangeScores", started, scores=scores)
    character = api.edit("completeCharacter", started)["character"]
    assert [each["assigned"] for each in character["sheet"]["scores"]] == totals
    assert (character["missing"], character["departures"]) == ([], [])


def test_scores_rolled_in_order_stay_so(api):
    started = api.rollCharacter(system="basic-fantasy")
    rows = started["session"]["character"]["sheet"]["attributes"]
    scores = score_inputs(**{row["attribute"]: row["score"] for row in rows})
    assert "free_arrangement" in refusal(api.edit, "arrangeScores", started, scores=scores).message


@pytest.mark.parametrize(
    ("field", "values", "violations"),
    [
        ("arrangeScores", {"scores": score_inputs(shape=12, agility=12, mind=5, soul=6)}, 1),
        ("arrangeScores", {"scores": score_inputs(shape=7, agility=9, mind=12, soul=4)}, 1),
        ("arrangeScores", {"scores": score_inputs(shape=999)}, 2),
        ("rerollScores", {}, 1),
        ("chooseSkills", {"skills": skills(Social=4, SOCIAL=1)}, 4),
        ("chooseSkills", {"skills": skills(a=-1, b=3, c=4)}, 2),
        ("writeDetails", {"details": details(age=["old"], items=["a", "b", "c"])}, 2),
        ("writeDetails", {"details": details(age=["-4"])}, 1),
        ("raiseScore", {"attribute": "soul", "amount": 1}, 1),
        ("recoverScores", {}, 1),
    ],
)
def test_a_step_against_the_rules_lists_its_violations(api, field, values, violations):
    started = api.rollCharacter(system="gist", seed="tavern")
    error = refusal(api.edit, field, started, **values)
    assert (error.code, len(error.details["violations"])) == ("RULE_VIOLATION", violations)
    assert api.session(id=started["session"]["id"]) == started["session"]


def test_a_bonus_stops_at_12_unless_superhuman(api):
    for options, expected in (([], 12), (["superhuman"], 14)):
        started = api.rollCharacter(system="gist", seed="tavern", options=options)
        session = api.edit("raiseScore", started, attribute="mind", amount=5)
        assert scores_of(session["character"])[2] == expected


def test_a_drop_goes_by_ranks_and_spares_base_and_hit_points(api):
    scores = score_inputs(shape=12, agility=2, mind=9, soul=7)
    started = api.buildCharacter(system="gist", scores=scores)
    currents = [
        scores_of(api.edit("dropRank", started, attribute="shape", **more)["character"])[0]
        for more in ({}, {"ranks": 2}, {"ranks": 9}, {})
    ]
    assert currents == [10, 5, 3, 3]
    api.edit("dropRank", started, attribute="agility")
    sheet = api.edit("dropRank", started, attribute="mind")["character"]["sheet"]
    assert [(each["base"], each["current"]) for each in sheet["scores"]] == [
        (12, 3),
        (2, 2),
        (9, 8),
        (7, 7),
    ]
    assert (sheet["attributes"][2]["rank"], sheet["derived"][0]["value"]) == ("Fair", 24)
    assert scores_of(api.edit("recoverScores", started, attribute="mind")["character"]) == [
        3,
        2,
        9,
        7,
    ]
    assert scores_of(api.edit("recoverScores", started)["character"]) == [12, 2, 9, 7]
    gaianar = api.rollCharacter(system="gaianar")
    assert refusal(api.edit, "dropRank", gaianar, attribute="str").code == "RULE_VIOLATION"


@pytest.mark.parametrize(("mind", "notes"), [(2, 1), (3, 0)])
def test_six_skill_points_win_at_mind_2_with_a_note(api, mind, notes):
    scores = score_inputs(shape=8, agility=8, mind=mind, soul=8)
    started = api.buildCharacter(system="gist", scores=scores)
    session = api.edit("chooseSkills", started, skills=skills(a=3, b=3, c=0))
    assert len(session["character"]["notes"]) == notes


def test_skills_that_differ_only_in_signs_or_marks_are_distinct(api):
    started = api.rollCharacter(system="gist")
    api.edit("chooseSkills", started, skills=skills(かき=3, かぎ=2, C=1))
    chosen = skills(**{"C++": 3, "C#": 2, "Go": 1})
    actor = {"receipt": api.edit("chooseSkills", started, skills=chosen)["character"]["receipt"]}
    inputs = [{"key": "attribute", "value": "mind"}, {"key": "skill", "value": "c#"}]
    [stage] = api.rollCheck(check="check", actor=actor, inputs=inputs)["stages"]
    assert stage["contributions"][1]["value"] == 2


def test_a_drop_at_the_lowest_rank_blocks_and_hides_nothing(api):
    started = api.buildCharacter(
        system="gist", scores=score_inputs(shape=3, agility=9, mind=9, soul=9)
    )
    api.edit("dropRank", started, attribute="shape")
    api.edit("arrangeScores", started, scores=score_inputs(shape=9, agility=3, mind=9, soul=9))
    api.edit("dropRank", started, attribute="agility")
    raised = api.edit("raiseScore", started, attribute="agility", amount=4)["character"]
    assert (scores_of(raised), raised["departures"]) == ([9, 7, 9, 9], [])
    assert scores_of(api.edit("recoverScores", started)["character"]) == [9, 7, 9, 9]


def test_a_reroll_is_suggested_only_while_it_is_allowed(api):
    low = next(m for m in api.rollParty(system="gaianar", seed="low", size=9) if m["total"] < 96)
    started = api.restoreSession(receipt=low["receipt"])
    assert (low["canReroll"], low["rerollSuggested"]) == (True, True)
    raised = api.edit("raiseScore", started, attribute="faith", amount=1)["character"]
    assert (raised["canReroll"], raised["rerollSuggested"]) == (False, False)
    assert (low["rerollRefusal"], raised["rerollRefusal"][:22]) == (None, "The scores are settled")
    opened = api.openRoom(system="gaianar", seats=["North"], formula="1d6")
    room = opened["room"]["id"]
    seat = api.rollSeat(room=room, ticket=opened["tickets"][0])
    assert (seat["rerollSuggested"], seat["character"]["rerollSuggested"]) == (True, False)
    assert not api.allowReroll(room=room, hostKey=opened["hostKey"], seat=1)["rerollSuggested"]


def test_a_lasting_fall_is_a_house_rule_where_the_game_has_none(api):
    started = api.rollCharacter(system="gist", seed="tavern")
    api.edit("dropRank", started, attribute="soul")
    fallen = api.edit("lowerScore", started, attribute="soul", amount=99)["character"]
    assert fallen["sheet"]["scores"][3] == {
        "attribute": "soul",
        "assigned": 12,
        "base": 2,
        "current": 2,
    }
    assert fallen["departures"] == [
        "House rule: Soul fell by 10 for good, where the game has no such rule."
    ]
    assert (
        "falls stop at 2"
        in refusal(api.edit, "lowerScore", started, attribute="soul", amount=1).message
    )


def test_undo_leaves_skills_as_it_leaves_other_text(api):
    started = api.rollCharacter(system="gist", seed="tavern")
    api.edit("chooseSkills", started, skills=skills(a=3, b=2, c=1))
    api.edit("raiseScore", started, attribute="mind", amount=1)
    last = api.edit("chooseSkills", started, skills=skills(x=3, y=2, z=1))["character"]
    undone = api.edit("undoStep", started)["character"]
    assert undone["skills"] == last["skills"]
    assert scores_of(undone) == scores_of(started["session"]["character"])
