"""Rooms, from the host's link to play at the table."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    CLIPBOARD,
    copied,
    expect_name,
    expect_saved,
    expect_scores,
    fits_the_screen,
    lose_reply,
    name_character,
    on_lan,
    open_step,
    pick,
    press,
    second_tab,
    type_in,
    unfold,
)
from tests.support.server import ROOT, Server, run_command, scores_of
from tests.web.support import shorten_pauses

EAST = "<b>Éast</b>"
REFUSE_STORAGE = """Object.defineProperty(window, "localStorage",
    { get() { throw new DOMException("Refused", "SecurityError"); } })"""


def link(page, label="Link to join"):
    return page.get_by_role("textbox", name=label).input_value()


def seat(page, number):
    return page.get_by_role("listitem", name=f"Seat {number}")


def confirm(page, button):
    press(page, button)
    press(page, "Yes")


def join(visit, invitation, name, **options):
    page = visit(invitation, **options)
    type_in(page, Your_name=name)
    press(page, "Join")
    expect(page.locator("h1")).to_contain_text(name)
    return page


def seated(visit, server, game="gist", formula=None, **options):
    opened = server.rest.openRoom(system=game, formula=formula)
    room = opened["room"]["id"]
    page = join(visit, f"{server.url}/#room={room}&invite={opened['invite']}", "North", **options)
    return page, room, opened["hostKey"]


def test_a_host_and_two_players_on_plain_http(visit, server):
    host = visit(on_lan(f"{server.url}/#view=rooms&game=gaianar"))
    unfold(host, "House rules")
    type_in(host, House_formula="4d6kh3")
    press(host, "Open room")
    invitation = link(host)
    room = host.url.partition("#room=")[2]
    host.reload()
    assert link(host) == invitation
    north, east = join(visit, invitation, "North"), join(visit, invitation, EAST, width=360)

    press(east, "Roll a finished character")
    expect(east.locator(".sheet h2")).to_be_in_viewport()
    expect(seat(host, 2).locator("h3")).to_contain_text(EAST)
    expect(seat(host, 2).locator(".badge")).to_have_text("Handed in")
    expect(seat(host, 2)).to_contain_text("House rule: rolled with 4d6kh3")

    press(north, "Roll scores, then choose")
    name_character(north, "<i>Ash</i>")
    unfold(host, "Manage North")
    seat(host, 1).get_by_role("button", name="Allow a re-roll").click()
    confirm(north, "Take the re-roll that the host granted")
    expect(seat(host, 1)).to_contain_text("Took a re-roll.")
    expect_scores(north, scores_of(server.rest.room(id=room)["seats"][0]["attempts"][1]))
    expect_name(north, "<i>Ash</i>")
    open_step(north, "Race")
    pick(north, "Human")
    expect_saved(north)
    press(host, "What is left?")
    expect(host.locator(".popup")).to_contain_text("Still to do: Class")
    press(host, "Close")
    press(north, "Finish the rest for me")
    expect(north.locator(".progress b")).to_have_text("Finished")
    press(north, "Hand in")
    expect(seat(host, 1)).to_contain_text("<i>Ash</i> · Human")

    press(host, "Rolls")
    north.locator(".sheet").get_by_role("button", name="Poison Save Target").click()
    expect(north.locator(".popup .badge")).to_have_text("✓ Verified")
    latest = host.locator(".log .roll").first
    expect(latest).to_contain_text("North Save against poison")
    press(east, "Rolls")
    type_in(east, How_many="20", What_for="Luck")
    press(east, "Roll dF")
    expect(latest).to_contain_text(f"{EAST} Luck")
    assert set(latest.locator(".die text").all_text_contents()) <= {"−", "", "+"}
    assert set(host.locator(".log .badge").all_inner_texts()) == {"✓ Verified"}
    assert fits_the_screen(east)
    expect(host.get_by_text("Commitment")).to_have_count(0)

    press(host, "Seats")
    unfold(host, "Host's tools")
    open_step(north, "Details")
    type_in(north, Name="Typed")
    confirm(host, "End rolling and reveal")
    expect(north.locator(".room > .warning")).to_contain_text("ended all rolling")
    expect_name(north, "Typed")
    invite = invitation.partition("invite=")[2]
    assert not [url for url in visit.urls if invite in url.partition("#")[0]]
    unfold(host, "Proof")
    expect(host.locator(".aside")).not_to_contain_text("Sealed")
    with host.expect_download() as saved:
        press(host, "Save transcript")
    assert run_command("verify", saved.value.path()).returncode == 0


def test_a_seats_further_dice_and_its_changes_in_play_are_in_the_log(visit, server):
    # The game's own 3d6 can give a 3, which cannot be lowered.
    page, _, _ = seated(visit, server, "cairn", formula="2d6+6")
    press(page, "Roll scores, then choose")
    open_step(page, "Physique")
    press(page, "Roll 1d10")
    expect(page.locator(".identity")).to_contain_text("Physique")
    open_step(page, "Gold")
    press(page, "Roll Gold")
    expect(page.locator(".headline")).to_contain_text("Gold")
    scores = [int(text) for text in page.locator(".score").all_inner_texts()]
    unfold(page, "Change a score")
    press(page, "Lower for good")
    expect_scores(page, [scores[0] - 1, *scores[1:]])
    press(page, "Undo")
    expect_scores(page, scores)
    press(page, "Rolls")
    entries = ["took back a change", "lowered Strength by 1", "Gold", "Physique", "Scores"]
    expect(page.locator(".log > li")).to_contain_text(entries)
    expect(page.locator(".log .badge")).to_have_text(["✓ Verified"] * 3)


def test_another_device_goes_on_with_the_seat_and_accuses_nobody(visit, server):
    first, _, _ = seated(visit, server, permissions=CLIPBOARD)
    tab = second_tab(first)
    expect(tab.get_by_role("button", name="Roll scores, then choose")).to_be_visible()
    shorten_pauses(first).bring_to_front()
    press(first, "Roll scores, then choose")
    name_character(first, "Early")
    unfold(first, "Use another device")
    second = shorten_pauses(visit(copied(first, "Copy my seat's link")))
    expect_name(second, "Early")
    assert "ticket" not in second.url
    name_character(second, "Later")
    first.reload()
    for page in (tab, first, second):
        page.bring_to_front()
        expect_name(page, "Later")
        press(page, "Rolls")
        expect(page.locator(".log .verified")).to_have_count(1)
        expect(page.locator(".warning")).to_have_count(0)
    press(second, "Roll d6")
    expect(first.locator(".log .roll").first).to_contain_text("Sent from another device")
    press(second, "Seats")
    press(second, "Open the sheet")
    name_character(second, "Own")
    first.reload()
    press(first, "Character")
    expect_name(first, "Own")


def test_a_hand_in_is_meant_and_says_what_it_lacks(visit, server):
    page, room, _ = seated(visit, server)
    start = page.get_by_role("button", name="Roll scores, then choose").bounding_box()
    page.mouse.click(start["x"] + 5, start["y"] + 5)
    button = page.get_by_role("button", name="Hand in").bounding_box()
    page.mouse.move(button["x"] + 5, button["y"] + 5)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(page.locator(".confirmation")).to_have_count(0)
    open_step(page, "Details")
    type_in(page, Name="Zephyr")
    confirm(page, "Hand in")
    expect(page.locator(".bar .badge")).to_have_text("Handed in unfinished")
    onlooker = visit(f"{server.url}/#room={room.upper()}")
    press(onlooker, "Seats")
    expect(seat(onlooker, 1).locator("header")).to_have_text("NorthZephyrUnfinished")
    expect(seat(onlooker, 1)).to_contain_text("without Background, Age, Items, Skills")


def test_one_button_asks_for_what_only_the_player_can_write(visit, server):
    page, _, _ = seated(visit, server, width=360)
    press(page, "Roll a finished character")
    type_in(page, Name="Zephyr", Age="31", **{"Items (1)": "Rope", "Items (2)": "Lamp"})
    expect(page.locator(".progress b")).to_have_text("Finished")
    press(page, "Hand in")
    expect(page.locator(".bar .badge")).to_have_text("Handed in")


def test_a_roll_with_a_lost_reply_and_a_double_click_counts_once(visit, server):
    visit.expect_errors("ERR_FAILED")
    page, room, _ = seated(visit, server)
    press(page, "Rolls")
    page.route("**/rolls", lose_reply, times=1)
    page.get_by_role("button", name="Roll d20").dblclick()
    expect(page.locator(".log .roll")).to_have_count(1)
    page.reload()
    press(page, "Roll d6")
    expect(page.locator(".log .roll small")).to_have_text(["1d6", "1d20"])
    assert server.rest.room(id=room)["seats"][0]["rollCount"] == 2


def test_edits_and_events_bring_only_what_is_drawn(visit, server):
    page, _, _ = seated(visit, server, "gaianar")
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
    shorten_pauses(page).reload()
    expect(page.locator(".connection")).to_have_text("Live")
    press(page, "Roll scores, then choose")
    expect_saved(page)
    with page.expect_response("**/details?*") as edit:
        name_character(page, "Ash")
    assert '"terms"' not in edit.value.text()
    visit.urls.clear()
    type_in(page, Name="Ashe")
    expect_name(page, "Ashe")
    page.locator(".sheet").get_by_role("button", name="Bend").click()
    expect(page.locator(".popup .badge")).to_have_text("✓ Verified")
    press(page, "Rolls")
    assert not [url for url in visit.urls if re.search(r"choice-menus|/sessions/\w+\?", url)]
    assert '"receipt":"r' in "".join(frames)
    assert '"dice"' not in "".join(frames)


def test_cut_off_links_are_refused_and_not_kept(visit, server):
    visit.expect_errors("403")
    opened = server.rest.openRoom(system="gist", seats=["North"])
    room = f"{server.url}/#room={opened['room']['id']}"
    [ticket], key = opened["tickets"], opened["hostKey"]
    page = visit()
    for cut in (f"seat=1&ticket={ticket}", f"host={key}", f"host={key}&tickets={ticket}"):
        page.goto("about:blank")
        page.goto(f"{room}&{cut[:-3]}")
        expect(page.get_by_role("alert")).to_contain_text("It may have been cut off")
    kept = page.evaluate("JSON.stringify(localStorage)")
    assert ticket[:-3] not in kept
    assert key[:-3] not in kept
    page.goto(f"{room}&host={key}&tickets={ticket}")
    assert link(page, "Link for North").endswith(ticket)
    assert page.url == room


def test_the_host_cares_for_seats(visit, server):
    visit.expect_errors("403", "409")
    host = visit(f"{server.url}/#view=rooms&game=gist")
    press(host, "Open room")
    invitation = link(host)
    player = join(visit, invitation, "North")
    press(host, "Close the door")
    expect(visit(invitation).locator("main")).to_contain_text("The door is closed")
    unfold(host, "Manage North")
    type_in(host, New_name="South")
    press(host, "Rename")
    expect(seat(host, 1)).to_contain_text("Formerly North.")
    confirm(host, "Replace a lost link")
    expect(player.locator(".warning")).to_contain_text("replaced")
    player.goto(link(host, "Link for South"))
    expect(player.locator("h1")).to_contain_text("South")
    confirm(host, "Retire")
    expect(player.locator(".warning")).to_contain_text("retired")
    host.get_by_role("link", name="Rooms").click()
    expect(host.locator(".links")).to_have_text("SouthGIST! · Hosting")


def test_no_device_of_the_host_offers_a_key_that_another_has_replaced(visit, server):
    visit.expect_errors("403")
    opened = server.rest.openRoom(system="gist")
    room, key = opened["room"]["id"], opened["hostKey"]
    ticket = server.rest.addSeat(room=room, hostKey=key, name="North")["ticket"]
    old_link = f"{server.url}/#room={room}&invite={opened['invite']}&tickets={ticket}&host={key}"
    laptop, phone = visit(old_link, permissions=CLIPBOARD), visit(old_link)

    def offered(page):
        return link(page), link(page, "Link for North")

    old = offered(phone)
    unfold(laptop, "Host's tools")
    confirm(laptop, "Replace the invitation")
    expect(laptop.get_by_role("textbox", name="Link to join")).not_to_have_value(old[0])
    unfold(laptop, "Manage North")
    confirm(laptop, "Replace a lost link")
    expect(laptop.get_by_role("textbox", name="Link for North")).not_to_have_value(old[1])
    expect(phone.locator("main")).to_contain_text("The current invitation is on another device")
    expect(phone.locator(".invitation")).to_have_count(0)

    new, new_link = offered(laptop), copied(laptop, "Copy host link")
    for page, opened_link in [(laptop, old_link), (phone, new_link)]:
        page.goto("about:blank")
        page.goto(opened_link)
        assert offered(page) == new


def test_the_host_deletes_a_room_and_a_player_keeps_a_copy(visit, server):
    visit.expect_errors("404", "ERR_FAILED")
    player, room, key = seated(visit, server)
    shorten_pauses(player)
    press(player, "Roll scores, then choose")
    name_character(player, "Zephyr")
    host = visit(f"{server.url}/#room={room}&host={key}")
    host.route("**/deletion", lose_reply, times=1)
    unfold(host, "Host's tools")
    confirm(host, "Delete the room")
    expect(host.get_by_role("button", name="Open room")).to_be_visible()
    expect(host.locator(".links")).to_have_count(0)
    expect(player.get_by_role("alert").first).to_contain_text("deleted")
    player.reload()
    player.goto(player.get_by_role("link", name="Open a copy").get_attribute("href"))
    expect_saved(player)
    expect_name(player, "Zephyr")


def test_a_room_that_is_gone_leaves_the_list_and_its_character_is_saved(visit, server):
    visit.expect_errors("404", "ERR_FAILED")
    page, room, key = seated(visit, server)
    shorten_pauses(page)
    press(page, "Roll scores, then choose")
    name_character(page, "Zephyr")
    page.goto(f"{server.url}/#room={server.rest.openRoom(system='gist')['room']['id']}")
    expect(page.locator("h1")).to_have_text("The table")
    server.rest.deleteRoom(room=room, hostKey=key)
    page.route("**/v1/rooms/**", lambda route: route.abort())
    with page.expect_event("requestfailed"):
        page.get_by_role("link", name="Rooms").click()
    expect(page.locator(".links a")).to_have_text(["An empty room", "North"])
    page.unroute_all(behavior="ignoreErrors")
    # As an upgrade does.
    page.evaluate(
        "for (const key in localStorage) key.includes(':cache:') && delete localStorage[key]"
    )
    page.reload()
    expect(page.locator(".links a")).to_have_text(["An empty room"])
    page.goto(f"{server.url}/#game=gist")
    page.get_by_role("link", name="Zephyr").click()
    name_character(page, "Survivor")


def test_the_copy_for_seat_1_is_not_that_of_seat_10(visit, server):
    visit.expect_errors("404")
    opened = server.rest.openRoom(system="gist", seats=[f"P{number}" for number in range(1, 11)])
    room = opened["room"]["id"]
    page = visit(f"{server.url}/#room={room}&ticket={opened['tickets'][9]}")
    press(page, "Roll scores, then choose")
    expect_saved(page)
    server.rest.deleteRoom(room=room, hostKey=opened["hostKey"])
    for number, sheets in ((10, 1), (1, 0)):
        page.goto("about:blank")
        page.goto(f"{server.url}/#room={room}&seat={number}")
        expect(page.get_by_role("alert")).to_be_visible()
        expect(page.locator(".sheet")).to_have_count(sheets)


def test_fate_dice_that_are_counted_or_raised_keep_their_faces_in_the_log(visit, server):
    page, _, _ = seated(visit, server)
    press(page, "Rolls")
    for count, formula in enumerate(["30dFcs>0", "30dFmin0"], 1):
        type_in(page, Formula=formula)
        press(page, "Roll formula")
        expect(page.locator(".log .die")).to_have_count(30 * count)
    assert set(page.locator(".log .die text").all_text_contents()) == {"−", "", "+"}


def test_a_seat_out_of_reach_shows_its_sheet_and_keeps_its_typing(visit, server):
    visit.expect_errors("ERR_FAILED", "403")
    page, room, host_key = seated(visit, server)
    shorten_pauses(page)
    press(page, "Roll scores, then choose")
    name_character(page, "Early")
    page.route("**/v1/**", lambda route: route.abort())
    type_in(page, Name="Later")
    page.reload()
    expect(page.locator(".warning")).to_contain_text("out of reach")
    expect_name(page, "Early")
    ticket = server.rest.replaceTicket(room=room, hostKey=host_key, seat=1)["ticket"]
    with page.expect_response("**/details?*"):
        page.unroute_all(behavior="ignoreErrors")
    page.goto(f"{server.url}/#room={room}&ticket={ticket}")
    expect_name(page, "Later")


def test_a_build_in_browsers_that_refuse_storage(visit, server):
    # Until a seat has bought its scores, it has no session.
    visit.expect_errors("404")
    host, player = visit(), visit()
    for page in (host, player):
        page.add_init_script(REFUSE_STORAGE)
    host.goto(f"{server.url}/#view=rooms&game=gist")
    host.get_by_label("Point-buy").check()
    press(host, "Open room")
    invitation = link(host)
    host.reload()
    assert link(host) == invitation

    player.goto(invitation)
    type_in(player, Your_name="North")
    press(player, "Join")
    player.get_by_label("Method").select_option("point_buy")
    press(player, "Build character")
    name_character(player, "Zephyr")
    player.reload()
    unfold(player, "Correct your scores")
    player.get_by_label("Method").select_option("point_buy")
    player.get_by_label("Mind").select_option("9")
    press(player, "Build character")
    expect_scores(player, [7, 7, 9, 7])
    expect_name(player, "Zephyr")
    confirm(player, "Hand in")
    expect(seat(host, 1).locator("dd")).to_have_text(["7", "7", "9", "7"])


@pytest.mark.parametrize("lie", ["a die", "a sheet"])
def test_a_lying_server_is_exposed(visit, server, lie):
    opened = server.rest.openRoom(system="gist", seats=["North"])
    room = opened["room"]["id"]
    server.rest.rollSeat(room=room, ticket=opened["tickets"][0], entropy="lucky")

    def forge(route):
        answer = route.fetch().json()
        if lie == "a die" and "events" in answer:
            answer["events"][1]["scores"][0] += 1
        elif lie == "a sheet" and "seats" in answer:
            answer["seats"][0]["character"]["sheet"]["scores"][0]["assigned"] += 1
        route.fulfill(json=answer)

    page = visit()
    page.route("**/v1/rooms/**", forge)
    page.goto(f"{server.url}/#room={room}")
    if lie == "a die":
        expect(page.get_by_role("alert")).to_contain_text("fails verification")
        expect(page.locator(".log .badge")).to_have_text("Not verified")
    else:
        press(page, "Seats")
        expect(seat(page, 1)).to_contain_text("sheet has other scores")
    page.unroute_all(behavior="ignoreErrors")


def test_a_room_of_format_1_is_finished_from_the_first_releases_links(visit, tmp_path):
    stored = json.loads((ROOT / "tests/fixtures/stored-1.json").read_bytes())["room"]
    shutil.copy(ROOT / "tests/fixtures/store-1.db", tmp_path / "store.db")
    with Server(tmp_path) as server:
        room = f"{server.url}/#room={stored['id']}"
        host = visit(f"{room}&host={stored['hostKey']}&tickets={'%2C'.join(stored['tickets'])}")
        receipt = server.rest.room(id=stored["id"])["seats"][0]["character"]["receipt"]
        name = [{"key": "name", "values": ["In the link"]}]
        started = server.rest.restoreSession(receipt=receipt)
        receipt = server.rest.edit("writeDetails", started, details=name)["character"]["receipt"]
        first = visit(f"{room}&seat=1&ticket={stored['tickets'][0]}&receipt={receipt}")
        expect_name(first, "In the link")
        name_character(first, "Changed")
        first.goto("about:blank")
        first.goto(f"{room}&seat=1&ticket={stored['tickets'][0]}&receipt={receipt}")
        expect_name(first, "Changed")

        second = visit(f"{room}&seat=2&ticket={stored['tickets'][1]}")
        press(second, "Roll scores, then choose")
        name_character(second, "Zephyr")
        second.reload()
        press(second, "Finish the rest for me")
        expect(second.locator(".progress b")).to_have_text("Finished")
        press(second, "Hand in")
        expect(seat(host, 2)).to_contain_text("Zephyr")
        unfold(host, "Host's tools")
        confirm(host, "End rolling and reveal")
        press(host, "Rolls")
        expect(host.locator(".log")).to_contain_text("secret was published")
        assert set(host.locator(".log .badge").all_inner_texts()) == {"✓ Verified"}
        for page in (host, first, second):
            page.close()
