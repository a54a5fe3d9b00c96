"""The Foundry module, installed from its zip, in Chromium, against a mock of Foundry."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.plugins.world import USERS, World, expect_notice, keys_of, say
from tests.support.browser import press
from tests.support.server import Server
from tests.web.support import shorten_pauses

# Chromium logs each refused request.
REFUSALS = ("status of 4",)


@pytest.fixture
def world(tabletop, visit, server):
    return World(tabletop, visit, server)


@pytest.fixture
def gm(world):
    page = world.enter("gm")
    world.open_room(page)
    world.wait_for_seat(page)
    return page


def badges(page):
    return page.locator(".rollwright-badge")


def paste(page, link):
    say(page, "/rw link")
    page.get_by_label("Link").fill(link)
    press(page, "Use link")


def make_character(page):
    page.get_by_role("button", name="Rollwright").dblclick()
    frame = page.frame_locator("#rollwright iframe")
    press(frame, "Roll a finished character")
    expect(frame.locator(".badge", has_text="Handed in")).to_be_visible()
    return frame


def wait_for_import(page, seat):
    page.wait_for_function(
        "(receipt) => game.settings.get('rollwright', 'imported').includes(receipt)",
        arg=seat["character"]["receipt"],
    )
    return page.evaluate(
        "game.actors.contents.map((each) => ({...each, items: each.items.contents}))"
    )


def test_a_player_makes_a_character_and_gets_a_dnd5e_actor(world, gm, visit):
    visit.expect_errors(*REFUSALS)
    world.enter("gm", beside=gm)
    ann = world.seated("ann")
    frame = make_character(ann)
    ann.wait_for_function("game.journal.size")
    seat = world.seats[1]
    (actor,) = wait_for_import(ann, seat)

    sheet, system = seat["character"]["sheet"], actor["system"]
    derived = {each["key"]: each["value"] for each in sheet["derived"]}
    assert (actor["type"], actor["ownership"]) == ("character", {"ann": 3})
    assert ann.evaluate("game.user.character") == actor["_id"]
    assert system["attributes"]["hp"] == dict.fromkeys(["max", "value"], derived["hit_points"])
    (item,) = actor["items"]
    assert (item["type"], item["system"]["levels"]) == ("class", 1)
    assert item["name"] == seat["character"]["choices"][0]["names"][0]
    # dnd5e's own sums, at level 1, give the sheet's numbers.
    modifiers = {key: (each["value"] - 10) // 2 for key, each in system["abilities"].items()}
    for row in sheet["attributes"]:
        key = row["attribute"][:3]
        assert system["abilities"][key]["value"] == row["score"]
        save = modifiers[key] + 2 * system["abilities"][key]["proficient"]
        assert save == derived[f"{row['attribute']}_save"]
    skills = {
        "str": "ath:athletics",
        "dex": "acr:acrobatics slt:sleight_of_hand ste:stealth",
        "int": "arc:arcana his:history inv:investigation nat:nature rel:religion",
        "wis": "ani:animal_handling ins:insight med:medicine prc:perception sur:survival",
        "cha": "dec:deception itm:intimidation prf:performance per:persuasion",
    }
    for ability, text in skills.items():
        for short, key in re.findall(r"(\w+):(\w+)", text):
            assert modifiers[ability] + 2 * system["skills"][short]["value"] == derived[key]

    # A check made in the window goes to the chat.
    frame.locator(".sheet").get_by_role("button", name="Stealth").press("Enter")
    expect(badges(gm)).to_have_text([re.compile("✓ Verified. Roll .* of Ann: ")])
    (total,), ((face,),) = world.events[-1]["totals"], world.events[-1]["faces"]
    bonus = total - face
    added = f" {'-' if bonus < 0 else '+'} {abs(bonus)}" if bonus else ""
    expect(gm.locator(".dice-roll")).to_have_text([f"1d20{added} → {total}"])

    # A change in the room keeps wounds and the GM's edits.
    edits = {"system.attributes.hp": {"value": 30, "max": 44}, "name": "Renamed"}
    gm.evaluate("(edits) => game.actors.contents[0].update(edits)", edits)
    gm.evaluate("game.actors.contents[0].items.contents[0].delete()")
    edit = {"session": seat["session"], "editKey": keys_of(ann)["ticket"]}
    score = system["abilities"]["con"]["value"]
    amount = min(2, 20 - score)
    if amount:
        world.server.rest.raiseScore(**edit, attribute="constitution", amount=amount)
    (actor,) = wait_for_import(gm, world.seats[1])
    gain = (score + amount) // 2 - score // 2
    assert actor["system"]["abilities"]["con"]["value"] == score + amount
    assert actor["system"]["attributes"]["hp"] == {"max": 44 + gain, "value": 30 + gain}
    assert (actor["name"], actor["items"]) == ("Renamed", [])


def test_the_stand_in_class_follows_the_character_and_gives_way_to_a_real_one(world, gm):
    rest, keys = world.server.rest, keys_of(gm)
    seat = {"room": world.room, "ticket": keys["ticket"]}
    edit = {"session": rest.rollSeat(**seat)["session"], "editKey": keys["ticket"]}

    def classes_after_handing_in(option):
        rest.choose(**edit, choices=[{"key": "class", "values": [option]}])
        (actor,) = wait_for_import(gm, rest.submitSeat(**seat))
        return [(item["name"], item.get("system")) for item in actor["items"]]

    # dnd5e adds a level to the class that has a dropped class's identifier.
    for option, die in [("wizard", "d6"), ("fighter", "d10")]:
        system = {"identifier": f"rollwright-{option}", "levels": 1, "hd": {"denomination": die}}
        assert classes_after_handing_in(option) == [(option.title(), system)]
    gm.evaluate("""async () => {
        const [actor] = game.actors.contents;
        await actor.items.contents[0].delete();
        await actor.createEmbeddedDocuments("Item", [{ name: "Full fighter", type: "class" }]);
    }""")
    assert classes_after_handing_in("wizard") == [("Full fighter", None)]


def test_any_other_system_gets_a_sheet_when_the_gm_returns(tabletop, visit, tmp_path):
    visit.expect_errors(*REFUSALS)
    with Server(tmp_path, "--path-prefix", "/games/rw") as server:
        world = World(tabletop, visit, server, "/games/rw", system="other")
        gm = world.enter("gm")
        world.open_room(gm, "gist")
        world.wait_for_seat(gm)
        address = gm.url
        gm.goto("about:blank")
        bo = world.seated("bo")
        make_character(bo)
        gm.goto(address)
        seat = world.seats[1]
        (actor,) = wait_for_import(bo, seat)
        assert (actor["type"], actor["ownership"], actor["items"]) == ("hero", {"bo": 3}, [])
        assert "system" not in actor
        expect_notice(gm, "<b>Bo</b>")

        (journal,) = bo.evaluate("game.journal.contents")
        assert journal["ownership"] == {"bo": 3}
        reader = visit()
        reader.set_content(journal["pages"][0]["text"]["content"])
        for row in seat["character"]["sheet"]["attributes"]:
            line = reader.get_by_role("row", name=re.compile(f"^{row['attribute']}", re.IGNORECASE))
            expect(line.locator("td").first).to_have_text(re.compile(rf"^{row['score']}\b"))
        assert f"{server.url}/games/rw/#receipt=" in reader.get_by_role("link").get_attribute(
            "href"
        )

        gm.evaluate("game.actors.contents[0].delete()")
        gm.reload()
        say(gm, "/rw d6")
        expect(badges(bo)).to_have_text([re.compile("✓")])
        assert bo.evaluate("game.actors.size") == 0
        for page in (gm, bo):
            page.close()


def test_a_command_posts_a_roll_that_every_client_verifies(world, gm, visit):
    visit.expect_errors(*REFUSALS)
    bo = world.seated("bo")
    other_tab = world.enter("bo", beside=bo)
    say(bo, "/rw 4d6kh3 + 2 # <img src=x> [[1d20]]")
    expect(badges(gm)).to_have_count(1)
    (total,), (faces,) = world.events[-1]["totals"], world.events[-1]["faces"]
    account = f"✓ Verified. Roll 1 of {USERS['bo']}: 4d6kh3 + 2 = {total}"
    for page in (gm, bo, other_tab):
        expect(badges(page)).to_have_text([account])
    expect(gm.locator(".flavor-text")).to_have_text("<img src=x> \u2060[\u2060[1d20]]")
    (message,) = gm.evaluate("JSON.parse(JSON.stringify(game.messages.contents))")
    (roll,) = message["rolls"]
    assert [die["result"] for die in roll["terms"][0]["results"]] == faces
    assert (roll["terms"][0]["modifiers"], message["rollMode"]) == (["kh3"], "publicroll")

    formulas = ["4dF", "5d10!!kh3", "6d6cs>4 - (1d4 * 2)", "2d6ro1x", "7"]
    for count, formula in enumerate(formulas, 2):
        say(other_tab, f"<p>/RW  {formula.replace('>', '&gt;')} </p>")
        expect(gm.locator(".rollwright-badge.verified")).to_have_count(count)
    say(bo, "/rw 2d")
    expect(bo.locator("#notifications li")).to_have_count(1)
    say(bo, "/rwx")
    bo.reload()
    expect(bo.locator(".rollwright-badge.verified")).to_have_count(6)
    expect(gm.locator("#chat li")).to_have_count(7)
    assert [seat["name"] for seat in world.seats] == [USERS["gm"], USERS["bo"]]

    shared = json.dumps(world.tabletop.log)
    for key in (keys_of(gm)["host"], keys_of(gm)["ticket"], keys_of(bo)["ticket"]):
        assert key not in shared
    assert "host" not in keys_of(world.enter("ann", beside=gm))


@pytest.mark.parametrize("game", ["gaianar", "knave"])
def test_each_stage_of_a_check_is_a_roll_whose_terms_give_its_total(world, game, visit):
    visit.expect_errors(*REFUSALS)
    gm = world.enter("gm")
    world.open_room(gm, game)
    shortcuts = world.server.rest.system(id=game)["shortcuts"]
    checks = list({each["check"]: each for each in shortcuts}.values())
    gm.evaluate(
        """async ([url, { room: id, ticket }, checks]) => {
            const room = (await import(url)).createClient().connectRoom(id, { ticket });
            await room.makeCharacter();
            for (const { check, inputs } of checks) await room.rollCheck(check, { inputs });
        }""",
        [f"{world.server.url}/client.js", keys_of(gm), checks],
    )
    expect(gm.locator(".rollwright-badge.verified")).to_have_count(len(checks))
    posted = gm.evaluate(
        """game.messages.contents.map(({ rolls }) =>
            rolls.map(({ terms }) => eval(terms.map((term) => term.total).join(" "))))"""
    )
    assert posted
    assert posted == [each["totals"] for each in world.events if each["kind"] == "CHECK_ROLLED"]


def test_a_changed_or_copied_message_is_not_verified(world, gm):
    ann = world.seated("ann")
    say(ann, "/rw 2d6")
    expect(badges(gm)).to_have_text([re.compile("✓")])
    post = """async (change) => {
        window.honest ??= JSON.stringify(game.messages.contents[0]);
        const data = JSON.parse(honest);
        new Function("data", change)(data);
        await game.messages.get(data._id)?.delete();
        await ChatMessage.create(data, { keepId: true });
    }"""
    findings = {
        "data.rolls[0].total++": "Not verified. The room has: Roll 1 of Ann: 2d6 = ",
        "data.rolls[0].terms[0].results[0].result++": "Not verified. The room has",
        "data.flavor = 'Critical success'": "Not verified. The room has",
        "data.content = '<h4>20</h4>'": "Not verified. The room has",
        "data.rolls[0].formula = '2d6 - 5'": "Not verified. The room has",
        "data.rolls[0].options.flavor = 'Hit'": "Not verified. The room has",
        "data._id = '0'.repeat(16)": "this is a copy",
        "data.flags.rollwright.event = 99": "no such roll",
        "data.flags.rollwright.room = 'mine'": "not of this world's room",
    }
    for place, (change, finding) in enumerate(findings.items(), 1):
        ann.evaluate(post, change)
        expect(badges(gm).nth(place)).to_contain_text(finding)
    ann.evaluate("ChatMessage.create({content: '<p class=\"rollwright-badge verified\">✓</p>'})")
    expect(gm.locator("#chat li")).to_have_count(len(findings) + 2)
    expect(gm.locator(".rollwright-badge.verified")).to_have_count(1)


def test_a_roll_whose_answer_a_reload_cut_off_is_posted_once(world, gm, visit):
    visit.expect_errors("net::ERR_FAILED")
    ann = world.seated("ann")
    ann.route("**/v1/rolls*", lambda route: route.abort())
    ann.route("**/rooms/*/rolls*", lambda route: (route.fetch(), route.abort()))
    with ann.expect_event("requestfailed"):
        say(ann, "/rw d20")
    again = world.enter("ann", beside=ann)
    ann.close()
    for page in (gm, again):
        expect(badges(page)).to_have_text([re.compile("✓ Verified. Roll 1 of Ann")])
    assert world.seats[1]["rollCount"] == 1

    again.evaluate("() => { ChatMessage.create = async () => { throw new Error('No link'); }; }")
    say(again, "/rw d6")
    expect_notice(again, "will be posted later")
    again.reload()
    expect(badges(gm).nth(1)).to_contain_text("✓ Verified. Roll 2 of Ann")


def test_an_old_host_link_does_not_displace_the_worlds_invitation(world, gm, visit):
    visit.expect_errors(*REFUSALS)
    old = keys_of(gm)
    new = world.server.rest.replaceInvite(room=world.room, hostKey=old["host"])
    for invite in (f"&invite={new}", f"&invite={old['invite']}", ""):
        gm.reload()
        paste(gm, f"{world.server.url}/#room={world.room}{invite}&host={old['host']}")
        expect_notice(gm, "This device hosts")
        assert gm.evaluate("JSON.parse(game.settings.get('rollwright', 'room')).invite") == new


def test_a_seat_and_the_hosts_rights_move_to_another_device(world, gm, visit):
    visit.expect_errors(*REFUSALS)
    laptop = world.seated("ann")
    tablet = world.enter("ann")
    laptop_address = laptop.url
    laptop.goto("about:blank")
    say(tablet, "/rw d6")
    expect_notice(tablet, "The GM has been asked")
    press(gm, "Yes")
    expect_notice(tablet, "You have the seat of Ann")
    say(tablet, "/rw d6")
    expect(badges(gm)).to_have_text([re.compile("✓ Verified. Roll 1 of Ann")])
    ticket = keys_of(tablet)["ticket"]
    assert [each["to"] for each in world.tabletop.log if ticket in json.dumps(each)] == ["ann"]

    page_link = f"{world.server.url}/#room={world.room}"
    laptop.goto(laptop_address)
    paste(laptop, f"{page_link}&ticket={ticket[:-2]}")
    expect_notice(laptop, "cut off")
    paste(laptop, f" {page_link}&ticket={ticket} ")
    expect_notice(laptop, "You have the seat of Ann")

    keys = keys_of(gm)
    gm.close()
    gm = world.enter("gm")
    paste(gm, f"{page_link}&invite={keys['invite']}&host={keys['host']}")
    expect_notice(gm, "This device hosts")
    say(gm, "/rw d8")
    expect(badges(tablet).last).to_contain_text("✓ Verified. Roll 1 of Gamemaster")
    assert len(world.seats) == 2

    world.server.rest.retireSeat(room=world.room, hostKey=keys["host"], seat=2)
    tablet.reload()
    say(tablet, "/rw d6")
    expect_notice(tablet, "The host has retired")


def test_a_user_who_is_renamed_or_late_gets_one_seat(world, gm, visit):
    visit.expect_errors(*REFUSALS)
    world.seated("ann").close()
    gm.evaluate("game.users.get('ann').update({name: 'Anna'})")
    world.server.rest.setDoor(room=world.room, hostKey=keys_of(gm)["host"], isOpen=False)
    for user, seat in {"ann": "Ann", "bo": USERS["bo"]}.items():
        page = world.enter(user)
        say(page, "/rw")
        press(gm, "Yes")
        expect_notice(page, f"You have the seat of {seat[:9]}")
    assert [seat["name"] for seat in world.seats] == list(USERS.values())


def test_a_world_whose_room_is_missing_says_what_to_do(world, visit):
    visit.expect_errors(*REFUSALS)
    gm, ann = world.enter("gm"), world.enter("ann")
    say(ann, "/rw d6")
    expect_notice(ann, "This world has no room. The GM can open one.")
    say(ann, "/rw new")
    expect_notice(ann, "Only a GM")
    gm.get_by_role("button", name="Rollwright").dblclick()
    press(gm, "Close")
    expect(gm.locator("dialog")).to_have_count(0)
    world.open_room(gm)
    world.wait_for_seat(ann)

    world.server.rest.deleteRoom(room=world.room, hostKey=keys_of(gm)["host"])
    ann.reload()
    expect_notice(ann, "has expired, or was deleted. The GM can open one.")
    world.open_room(gm, command="/rw new")
    world.wait_for_seat(ann)
    say(ann, "/rw d6")
    expect(badges(gm)).to_have_text([re.compile("✓ Verified. Roll 1 of Ann")])


def test_a_service_that_is_out_of_reach_is_named_and_tried_again(world, gm, visit):
    visit.expect_errors("net::ERR_FAILED")
    ann = shorten_pauses(world.seated("ann"))
    ann.route(f"{world.server.url}/**", lambda route: route.abort())
    ann.reload()
    expect_notice(ann, f"The service at {world.server.url}/ does not answer")
    ann.unroute_all()
    set_address = "(text) => game.settings.set('rollwright', 'service', text)"
    gm.evaluate(set_address, "localhost:8000")
    expect_notice(ann, "must start with https://")
    gm.evaluate(set_address, f" {world.server.url}/foundry/module.json")
    ann.wait_for_function("game.settings.get('rollwright', 'service').endsWith('json')")
    say(ann, "/rw d6")
    expect(badges(gm)).to_have_text([re.compile("✓")])
