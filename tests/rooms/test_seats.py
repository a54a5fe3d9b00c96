"""Joining, the host's care of seats, and a seat's character."""

import sys
import unicodedata
from contextlib import suppress
from uuid import uuid4

import pytest
from msgspec.structs import replace

from rollwright.characters.choice_steps import Choose
from rollwright.characters.receipts import read_receipt, write_receipt
from rollwright.text import same_text
from tests.support.characters import picks_of
from tests.support.server import RefusedError, refusal, score_inputs, scores_of
from tests.support.transcripts import verdict_of

NAME = [{"key": "name", "values": ["Ash"]}]
SRD = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")


def test_joining_and_the_care_of_seats(api, table):
    room = table(api)
    key = str(uuid4())
    ann = room.join("Strauß", requestKey=key)
    room.setDoor(isOpen=False)
    assert room.join("Strauß", requestKey=key).ticket == ann.ticket
    assert "door" in refusal(room.join, "Bo").message
    room.setDoor(isOpen=True)
    room.renameSeat(seat=1, name="Ann")
    assert refusal(room.join, " STRAUSS").code == "CONFLICT"
    invite = room.replaceInvite()
    assert refusal(room.join, "Bo").code == "FORBIDDEN"
    room.invite = invite
    bo = room.join("Bo")
    bo.rollSeat(**bo.fresh())
    room.retireSeat(seat=2)
    assert "retired" in refusal(bo.roll, formula="1d6").message
    ann.rollSeat(**ann.fresh())
    ann.edit("writeDetails", details=NAME)
    ticket = room.replaceTicket(seat=1)["ticket"]
    assert refusal(ann.edit, "writeDetails", details=NAME).code == "FORBIDDEN"
    ann.ticket = ticket
    assert ann.submitSeat()["character"]["details"][0]["values"] == ["Ash"]
    ann.ticket = room.addSeat(name="Host")["ticket"]
    assert refusal(ann.edit, "writeDetails", details=NAME).code == "FORBIDDEN"
    verdict = verdict_of(room.transcript())
    assert verdict["status"] == "verified"
    assert [(s["formerNames"], s["isRetired"], s["replacedTickets"]) for s in verdict["seats"]] == [
        (["Strauß"], False, 1),
        ([], True, 0),
        ([], False, 0),
    ]
    names = [each["seat"]["name"] for each in api.roomEvents(room=room.id, after=1)[:4:3]]
    assert names == ["Strauß", "Ann"]


def test_named_seats_start_behind_a_closed_door(server, table):
    assert refusal(table(server.rest, seats=["Ann"]).join, "Bo").code == "CONFLICT"


def test_the_documented_rule_for_names_is_the_servers():
    def folded(text):
        return "".join(c if c == "\u0131" else c.lower().upper() for c in text)

    for code in range(sys.maxunicode + 1):
        if (letter := chr(code)) != letter.casefold() or letter != letter.upper():
            assert folded(letter) == folded(letter.casefold())
            assert folded(letter).casefold() == letter.casefold()
    assert same_text("Strauß") == same_text(unicodedata.normalize("NFD", "STRAUSS"))


def test_a_late_retry_undoes_nothing(server, table):
    room = table(server.rest)
    ann = room.join()
    first = ann.rollSeat()["character"]["receipt"]
    keys = [{"requestKey": str(uuid4())} for _ in range(5)]
    calls = [
        lambda: ann.submitSeat(receipt=first, **keys[0]),
        lambda: room.setDoor(isOpen=True, **keys[1]),  # It was open already.
        lambda: room.renameSeat(seat=1, name="Anne", **keys[2]),
        lambda: room.replaceInvite(**keys[3]),
        lambda: ann.edit("writeDetails", details=[{"key": "name", "values": ["A"]}], **keys[4]),
    ]
    answers = [call() for call in calls]
    for number in range(7):
        ann.edit("writeDetails", details=[{"key": "name", "values": [f"Ash {number}"]}])
        ann.submitSeat()
    room.setDoor(isOpen=False)
    room.renameSeat(seat=1, name="Annie")
    before = room.hostedRoom(), ann.draft()
    assert [call() for call in calls][3] == answers[3]
    assert (room.hostedRoom(), ann.draft()) == before
    assert refusal(room.setDoor, isOpen=False, **keys[1]).code == "CONFLICT"


@pytest.mark.parametrize("system", ["gist", "gaianar", "srd-5.2", "cairn", "knave"])
def test_a_whole_character_is_verified_at_once(server, table, system):
    room = table(server.rest, system)
    ann, bo = room.join(), room.join("Bo")
    seed = ann.rollSeat(**ann.fresh())["character"]["seed"]
    while ann.edit("completeCharacter", leaveDice=True) and ann.due():
        ann.roll(values=[])
    character = ann.submitSeat()["character"]
    alone = server.rest.rollCharacter(system=system, seed=seed, complete=True)["session"]
    assert (character["missing"], character["departures"]) == (alone["character"]["missing"], [])
    assert character == ann.draft() == server.rest.replay(receipt=character["receipt"])
    assert verdict_of(room.transcript())["status"] == "verified"
    bo.rollSeat()
    assert bo.edit("completeCharacter")["missing"] == character["missing"]
    rolls = bo.ownSeat()["rollCount"]
    assert bo.edit("completeCharacter") == bo.submitSeat()["character"]
    assert bo.ownSeat()["rollCount"] == rolls


def test_nothing_is_drawn_from_a_seats_public_seed(server, table):
    api = server.rest
    ann = table(api, "cairn").join()
    copy = api.restoreSession(receipt=ann.rollSeat()["character"]["receipt"])
    assert "room rolls" in refusal(api.edit, "rollFor", copy, keys=["gold"]).message
    character = api.edit("completeCharacter", copy)["character"]
    assert (character["rolledValues"], "gold" in character["missing"]) == ([], True)
    assert not any(choice["rolls"] for choice in character["choices"])
    assert ann.submitSeat(receipt=character["receipt"])["character"] == character == ann.draft()


def test_a_build_cannot_bring_dice_of_its_own(server, table):
    api = server.rest
    ann = table(api, "srd-5.2", methods=["point_buy"]).join()
    built = api.buildCharacter(system="srd-5.2", scores=score_inputs(**dict.fromkeys(SRD, 10)))
    receipt = api.edit("completeCharacter", built)["character"]["receipt"]
    assert "did not roll" in refusal(ann.submitSeat, receipt=receipt).message


def test_rolled_values_fix_their_dice_and_are_never_rolled_again(server, table):
    room = table(server.rest, "basic-fantasy", formula="1d2+12")
    ann = room.join()
    bare = ann.rollSeat()["character"]["receipt"]
    ann.edit("writeDetails", details=NAME)
    assert ann.choose(**{"race": "human", "class": "fighter"})["rolledValues"] == []
    ann.roll(values=[])
    values = ann.draft()["rolledValues"]
    assert len(values) == 2
    for refused in (
        refusal(ann.choose, **{"class": "magic_user"}),
        refusal(ann.edit, "undoStep"),
        refusal(ann.submitSeat, receipt=bare),
    ):
        assert "has been rolled" in refused.message
    assert refusal(ann.roll, values=["gold"]).code == "RULE_VIOLATION"
    room.allowChanges(seat=1)
    ann.choose(**{"class": "magic_user"})
    assert [draw["formula"] for draw in ann.due()] == ["1d4"]
    by_key = sorted(ann.choose(**{"class": "fighter"})["rolledValues"], key=str)
    assert by_key == sorted(values, key=str)
    ann.submitSeat()
    assert "has been rolled" in refusal(ann.choose, **{"class": "magic_user"}).message
    assert verdict_of(room.transcript())["faults"] == []


def test_a_reroll_in_any_game_and_a_corrected_build_keep_what_is_legal(server, table):
    room = table(server.rest, "srd-5.2", methods=["roll", "point_buy"])
    ann, bo = room.join(), room.join("Bo")
    assert refusal(bo.draft).code == "NOT_FOUND"
    ann.rollSeat()
    bo.buildSeat(scores=score_inputs(**dict.fromkeys(SRD, 10)))
    for player in (ann, bo):
        player.edit("writeDetails", details=NAME)
        player.choose(**{"class": "wizard"})
    ann.submitSeat()
    room.allowReroll(seat=1)
    rolled = ann.rerollSeat(**ann.fresh())["character"]
    assert "host granted a re-roll" in rolled["houseRule"]
    bo.buildSeat(scores=score_inputs(**dict.fromkeys(SRD, 12)))
    for player, scores in ((ann, scores_of(rolled)), (bo, [12] * 6)):
        character = player.submitSeat()["character"]
        assert (scores_of(character), character["details"][0]["values"]) == (scores, ["Ash"])
        assert character["choices"][0]["values"] == ["wizard"]
    assert verdict_of(room.transcript())["faults"] == []


def test_many_decisions_can_still_be_handed_in(server, table):
    ann = table(server.rest, "srd-5.2").join()
    ann.rollSeat()
    for name in ("wizard", "cleric") * 55:
        ann.choose(**{"class": name})
    assert ann.submitSeat()["character"]["choices"][0]["values"] == ["cleric"]


def test_changes_in_play_reach_the_table_and_its_rolls(server, table):
    room = table(server.rest, formula="1d1+7")
    ann = room.join()
    ann.rollSeat()
    ann.edit("raiseScore", attribute="shape", amount=2)
    played = ann.edit("dropRank", attribute="mind")
    assert server.rest.room(id=room.id)["seats"][0]["character"] == played
    assert ann.roll(formula="@shape # lift")["event"]["totals"] == [10]
    named = ann.edit("writeDetails", details=NAME)
    assert ann.submitSeat(receipt=named["receipt"])["character"] == named
    assert scores_of(ann.edit("undoStep")) == [10, 8, 8, 8]
    changes = [each["change"]["kind"] for each in room.transcript()["events"] if each["change"]]
    assert changes == ["BONUS", "DROP", "UNDO"]


def test_after_a_check_other_choices_need_a_grant(server, table):
    room = table(server.rest, "srd-5.2")
    ann = room.join()
    ann.rollSeat()
    ann.roll(check="ability", inputs=[{"key": "ability", "value": "str"}])
    ann.edit("writeDetails", details=NAME)
    assert ann.submitSeat()["needsGrant"]
    ann.choose(**{"class": "wizard"})
    assert "host's grant" in refusal(ann.submitSeat).message
    room.allowChanges(seat=1)
    assert ann.submitSeat()["needsGrant"]


def test_other_scores_cannot_slide_under_a_bonus(server, table):
    ann = table(server.rest, methods=["point_buy"]).join()
    ann.buildSeat(scores=score_inputs(shape=2, agility=2, mind=2, soul=2))
    ann.submitSeat()
    ann.edit("raiseScore", attribute="shape", amount=10)
    higher = score_inputs(shape=12, agility=2, mind=2, soul=2)
    assert "do not fit" in refusal(ann.buildSeat, scores=higher).message
    built = server.rest.buildCharacter(system="gist", scores=higher)["session"]["character"]
    assert "do not fit" in refusal(ann.submitSeat, receipt=built["receipt"]).message


def test_a_second_grant_frees_dice_that_were_fixed_since_the_first(server, table):
    room = table(server.rest, "basic-fantasy", formula="1d2+12")
    ann = room.join()
    ann.rollSeat()
    for name in ("fighter", "cleric", "thief"):
        ann.choose(**{"race": "human", "class": name})
        ann.roll(values=[])
        room.allowChanges(seat=1)
    assert verdict_of(room.transcript())["faults"] == []


def test_a_rolled_choice_is_held_to_its_dice(server, table):
    ann = table(server.rest, "cairn").join()
    ann.rollSeat()
    call = {"keys": ["background"], "ifVersion": 1, "requestKey": str(uuid4())}
    assert ann.edit("rollFor", **call) == ann.edit("rollFor", **call)
    character = ann.edit("completeCharacter")
    menus = server.rest.choiceMenus(receipt=character["receipt"])
    others = {
        menu["key"]: next(i["option"]["key"] for i in menu["items"] if not i["isChosen"])
        for menu in menus
        if menu["key"] in ("background", "physique")
    }
    assert "has been rolled" in refusal(ann.choose, physique=others["physique"]).message
    origin, steps = read_receipt(character["receipt"])
    pick = next(s.picks["background"] for s in steps if "background" in getattr(s, "picks", ()))
    forged = Choose({"background": replace(pick, options=(others["background"],))})
    receipt = write_receipt(origin, (*steps, forged))
    assert "not what its dice give" in refusal(ann.submitSeat, receipt=receipt).message


def test_an_older_receipt_erases_no_details(server, table):
    ann = table(server.rest).join()
    bare = ann.rollSeat()["character"]["receipt"]
    details = ann.edit("writeDetails", details=NAME)["details"]
    assert ann.submitSeat(receipt=bare)["character"]["details"] == []
    assert ann.draft()["details"] == details


def test_after_the_reveal_completing_leaves_the_dice_missing(server, table):
    room = table(server.rest, "cairn")
    ann = room.join()
    ann.rollSeat()
    room.revealRoom()
    assert "gold" in ann.edit("completeCharacter")["missing"]


def test_undo_passes_over_skills_to_the_last_change_in_play(server, table):
    ann = table(server.rest, formula="1d1+7").join()
    ann.rollSeat()
    ann.edit("raiseScore", attribute="shape", amount=1)
    ann.edit("chooseSkills", skills=[{"name": f"Skill {n}", "level": n} for n in (1, 2, 3)])
    character = ann.edit("undoStep")
    assert (scores_of(character), len(character["skills"])) == ([8] * 4, 3)


def test_a_player_picks_among_the_options_of_a_rolled_total(server, table):
    room = table(server.rest, "cairn")
    for number in range(40):  # Only some totals give several weapons.
        ann = room.join(str(number))
        ann.rollSeat()
        receipt = ann.edit("completeCharacter")["receipt"]
        menus = server.rest.choiceMenus(receipt=receipt)
        for item in next(menu["items"] for menu in menus if menu["key"] == "weapon"):
            with suppress(RefusedError):
                if not item["isChosen"] and ann.choose(weapon=(key := item["option"]["key"])):
                    assert picks_of(ann.submitSeat()["character"])["weapon"] == [key]
                    return
    pytest.fail("No seat could pick another weapon.")


def test_a_much_changed_character_can_be_polled_with_every_field(server, table):
    room = table(api := server.rest)
    ann = room.join()
    ann.rollSeat()
    for path in ("drops", "recoveries") * 300:
        body = {"editKey": ann.ticket, "attribute": "soul"}
        server.http.post(f"/v1/sessions/{ann.session}/{path}?fields=version", json=body)
    cursors = [update["cursor"] for update in api.roomEvents(room=room.id, after=500)]
    assert cursors == list(range(501, 521))


def test_a_key_that_left_the_dice_cannot_be_used_again_to_roll_them(server, table):
    ann, key = table(server.rest, "basic-fantasy").join(), str(uuid4())
    ann.rollSeat(**ann.fresh())
    ann.edit("completeCharacter", leaveDice=True, requestKey=key)
    due = ann.due()
    assert refusal(ann.edit, "completeCharacter", requestKey=key).code == "CONFLICT"
    assert ann.due() == due != []
