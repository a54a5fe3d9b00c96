import pytest
from playwright.sync_api import expect

from tests.support.browser import expect_scores, fits_the_screen, on_lan, press, type_in, unfold
from tests.support.server import run_command, scores_of
from tests.web.test_verifier import chained

EAST = "<b>Éast</b>"
REFUSE_STORAGE = """Object.defineProperty(window, "localStorage",
    { get() { throw new DOMException("Refused", "SecurityError"); } })"""


def link_for(host, name):
    return host.get_by_role("textbox", name=name).input_value()


def seat(page, number):
    return page.get_by_role("listitem", name=f"Seat {number}")


def rolled_room(server, **rules):
    opened = server.rest.openRoom(system="gist", seats=["North"], **rules)
    room = opened["room"]["id"]
    server.rest.rollSeat(room=room, ticket=opened["tickets"][0])
    server.rest.revealRoom(room=room, hostKey=opened["hostKey"])
    return room


def ticket_link(server):
    opened = server.rest.openRoom(system="gist", seats=["North"])
    return f"{server.url}/#room={opened['room']['id']}&seat=1&ticket={opened['tickets'][0]}"


def name_character(page, name):
    type_in(page, Name=name)
    press(page, "Save details")
    expect(page.locator(".sheet h2")).to_have_text(name)


def reopen(page, link):
    page.goto("about:blank")
    page.goto(link)


def test_a_host_and_two_players_on_plain_http(visit, server):
    host = visit(on_lan(f"{server.url}/#view=rooms&game=gaianar"))
    type_in(host, Seats=f"North\n{EAST}\n", House_formula="4d6kh3")
    press(host, "Open room")
    links = [link_for(host, "North"), link_for(host, EAST)]
    room = host.url.partition("#room=")[2]
    host.reload()
    assert link_for(host, EAST) == links[1]
    north, east = visit(links[0]), visit(links[1], width=360)
    type_in(east, Your_own="half typed")
    press(north, "Roll my character")
    expect(seat(east, 1).locator(".tray")).to_have_count(1)
    expect(east.get_by_label("Your own")).to_have_value("half typed")
    press(east, "Roll my character")
    expect(seat(host, 2)).to_contain_text(f"{EAST}Rolled, awaiting the reveal")
    expect(seat(host, 2)).to_contain_text("House rule: rolled with 4d6kh3")

    press(host, "Allow a re-roll for North")
    press(north, "Take the re-roll")
    expect(seat(host, 1).locator(".tray")).to_have_count(2)
    seats = server.rest.room(id=room)["seats"]
    assert seats[1]["entropy"] == "half typed"
    expect_scores(north, scores_of(seats[0]["attempts"][1]))

    unfold(east, "Details")
    type_in(east, Name="<i>Ash</i>")
    press(east, "Save details")
    expect(east.locator(".sheet h2")).to_have_text("<i>Ash</i>")
    east.goto("about:blank")
    east.goto(links[1])
    expect(east.locator(".sheet h2")).to_have_text("<i>Ash</i>")
    press(east, "Hand in character")
    expect(seat(host, 2).get_by_role("link")).to_have_text("Open <i>Ash</i>")

    host.once("dialog", lambda dialog: dialog.accept())
    press(host, "End rolling and reveal")
    for page in (host, north, east):
        expect(page.locator(".badge")).to_have_text(["Verified in this browser"] * 2)
        expect(page.locator(".warning:not(:has-text('House rule'))")).to_have_count(0)
    assert fits_the_screen(east)
    tickets = [link.partition("ticket=")[2] for link in links]
    assert not [url for url in visit.urls for key in tickets if key in url.partition("#")[0]]

    unfold(host, "Proof")
    with host.expect_download() as saved:
        press(host, "Save transcript")
    assert run_command("verify", saved.value.path()).returncode == 0


def test_a_build_and_a_host_whose_browser_refuses_storage(visit, server):
    host = visit()
    host.add_init_script(REFUSE_STORAGE)
    host.goto(f"{server.url}/#view=rooms&game=gist")
    type_in(host, Seats="North")
    host.get_by_label("Point-buy").check()
    press(host, "Open room")
    link = link_for(host, "North")
    host.reload()
    assert link_for(host, "North") == link
    other_device = visit(host.url)
    assert link_for(other_device, "North") == link
    assert "host=" not in other_device.url

    player = visit(link)
    player.get_by_label("Method").select_option("point_buy")
    press(player, "Build character")
    expect_scores(player, [7, 7, 7, 7])
    player.reload()
    press(player, "Hand in character")
    expect(seat(host, 1)).to_contain_text("Built by the room's rules")
    expect(seat(host, 1).locator("dd")).to_have_text(["7"] * 4)


def test_a_used_ticket_and_a_lying_server_are_exposed(visit, server):
    opened = server.rest.openRoom(system="gist", seats=["North"])
    room, ticket = opened["room"]["id"], opened["tickets"][0]
    server.rest.rollSeat(room=room, ticket=ticket, entropy="the host")
    server.rest.revealRoom(room=room, hostKey=opened["hostKey"])
    page = visit(f"{server.url}/#room={room}&seat=1&ticket={ticket}")
    expect(page.locator(".maker .warning")).to_contain_text("“the host”")

    state, transcript = server.rest.room(id=room), server.rest.roomTranscript(room=room)
    page.route(f"**/rooms/{room}", lambda route: route.fulfill(json=state))
    page.route("**/transcript", lambda route: route.fulfill(json=transcript))
    state["seats"][0]["character"]["sheet"]["scores"][0]["assigned"] += 1
    page.reload()
    expect(seat(page, 1)).to_contain_text("The server's sheet has other scores")
    transcript["events"][1]["scores"][0] += 1
    page.reload()
    expect(page.locator(".finding")).to_contain_text("its scores do not follow from its dice")
    expect(page.locator(".badge")).to_have_text("Failed")


@pytest.mark.parametrize("forgery", ["another room", "other rules", "no rules"])
def test_a_swapped_transcript_is_never_verified(visit, server, forgery):
    room = rolled_room(server)
    page = visit(f"{server.url}/#room={room.upper()}")
    expect(page.locator(".finding")).to_contain_text("Verified")
    assert not [url for url in visit.urls if "/events" in url]
    source = rolled_room(server) if forgery == "another room" else room
    events = server.rest.roomTranscript(room=source)["events"]
    if forgery == "other rules":
        events[0]["rules"]["attributes"].reverse()
    served = chained(events[1:] if forgery == "no rules" else events)
    page.route("**/transcript", lambda route: route.fulfill(json=served))
    reopen(page, f"{server.url}/#room={room}")
    fault = {"another room": "another room", "other rules": "rewritten"}.get(forgery, "not start")
    expect(page.locator("main")).to_contain_text(fault)
    expect(page.locator(".verified")).to_have_count(0)


def test_the_verified_terms_show_though_the_server_hides_its_house_rules(visit, server):
    room = rolled_room(server, methods=["roll", "point_buy"], formula="2d6min5", budget=33)
    events = server.rest.roomTranscript(room=room)["events"]
    methods = events[0]["rules"]["methods"]
    methods.append({"key": "array", "kind": "ARRAY", "scores": [12, 11, 10, 9]})
    for method in methods:
        method["houseRule"] = None
    page = visit(width=360)
    page.route("**/transcript", lambda route: route.fulfill(json=chained(events)))
    page.goto(f"{server.url}/#room={room}")
    expect(page.locator(".finding")).to_contain_text("Verified")
    expect(page.locator(".methods dd")).to_contain_text(["2d6min5", "33 points", "12, 11, 10, 9"])
    expect(seat(page, 1)).to_contain_text("Rolled with 2d6min5.")
    assert fits_the_screen(page)


def test_an_older_draft_never_displaces_a_newer(visit, server):
    link = ticket_link(server)
    first = visit(link)
    press(first, "Roll my character")
    name_character(first, "Early")
    early = first.url
    first.goto("about:blank")
    second = visit(early)
    name_character(second, "Later")
    for address in (second.url, early):
        reopen(first, address)
        expect(first.locator(".sheet h2")).to_have_text("Later")

    name_character(second, "Final")
    press(second, "Hand in character")
    for page in (first, visit(early)):
        expect(page.locator(".sheet h2")).to_have_text("Final")
        expect(page.locator(".maker")).to_contain_text("Your character is handed in.")
    name_character(first, "Other")
    expect(first.locator(".maker")).to_contain_text("would replace it")


def test_unsaved_changes_stop_a_hand_in(visit, server):
    page = visit(ticket_link(server))
    press(page, "Roll my character")
    type_in(page, Name="Zephyr", Skill_1="Martial")
    press(page, "Hand in character")
    expect(page.locator(".maker")).to_contain_text("Press “Save details” and “Save skills” first.")
    expect(seat(page, 1)).not_to_contain_text("Handed in.")
    type_in(page, Skill_1="")
    name_character(page, "Zephyr")
    press(page, "Hand in character")
    expect(seat(page, 1)).to_contain_text("Handed in. Total")
    expect(seat(page, 1).get_by_role("link")).to_have_text("Open Zephyr")


def test_a_second_tab_accuses_nobody(visit, server):
    first = visit(ticket_link(server))
    second = first.context.new_page()
    second.goto(first.url)
    second.get_by_label("Your own").wait_for()
    press(first, "Roll my character")
    second.locator(".sheet").wait_for()
    first.reload()
    for page in (first, second):
        expect(page.locator(".maker")).to_contain_text("Hand in character")
        expect(page.locator(".maker .warning")).to_have_count(0)
