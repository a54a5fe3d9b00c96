"""The Owlbear Rodeo extension, with the real SDK, framed by a mock of Owlbear on another site."""

import json
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.support.browser import fits_the_screen, press, type_in, unfold
from tests.support.redis import wait_until
from tests.support.server import Server

NAME = "<b>Bo</b>"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), "--path-prefix", "/games/rw") as running:
        yield running


@pytest.fixture
def enter(tabletop, visit, server):
    # Chromium logs each refused request.
    visit.expect_errors("status of 4")

    def enter(name, role="PLAYER", beside=None):
        """On a new device, or in a tab beside another page."""
        query = {
            "manifest": f"{server.url}/games/rw/owlbear/manifest.json",
            "name": name,
            "role": role,
        }
        page = beside.context.new_page() if beside else visit()
        page.goto(f"{tabletop.url}/owlbear.html?{urlencode(query)}")
        return page

    return enter


def popover(page):
    return page.frame_locator("#popover")


def start_room(gm):
    popover(gm).get_by_role("button", name="Open room").dblclick()
    expect(popover(gm).get_by_text("Your table can join")).to_be_visible()


def expect_seat(page, name):
    expect(popover(page).get_by_role("heading", name=f"{name}'s seat")).to_be_visible()


def join(page, name):
    popover(page).get_by_role("button", name="Join", exact=True).dblclick()
    expect_seat(page, name)


def shared_room(tabletop):
    return tabletop.log[-1]["update"]["rollwright/room"]


def stored(page, start):
    """What the popover keeps under the one key with this start."""
    kept = popover(page).locator("body").evaluate("() => ({ ...localStorage })")
    (text,) = (text for key, text in kept.items() if key.startswith(f"rollwright:{start}"))
    return json.loads(text)


def test_the_table_joins_with_one_tap_and_sees_each_roll(enter, tabletop, server):
    gm, bo = enter("Gail", "GM"), enter(NAME)
    expect(popover(bo).get_by_text("No room yet")).to_be_visible()
    start_room(gm)
    join(bo, NAME)
    room = shared_room(tabletop)["id"]
    press(popover(bo), "Roll a finished character")
    expect(popover(gm).get_by_label("Seat 1")).to_contain_text("Handed in")
    frame = bo.locator("#popover").element_handle().content_frame()
    assert fits_the_screen(frame)

    # The popover may be closed.
    gm.evaluate("document.querySelector('#popover').remove()")
    press(popover(bo), "Rolls")
    type_in(popover(bo), Formula="2d6+3", What_for="<i>Axe</i>")
    press(popover(bo), "Roll formula")
    expect(gm.locator("#notifications li")).to_have_count(1)
    (total,) = server.rest.roomTranscript(room=room)["events"][-1]["totals"]
    for page in (gm, bo):
        notices = page.locator("#notifications li")
        expect(notices).to_have_text([f"{NAME}: 2d6 + 3 = {total} · <i>Axe</i>"])

    for page in (gm, bo):
        page.reload()
    other_tab = enter(NAME, beside=bo)
    for page in (bo, other_tab):
        expect_seat(page, NAME)
    expect(popover(gm).get_by_text("Your table can join")).to_be_visible()
    press(popover(gm), "Rolls")
    expect(popover(gm).locator(".log .roll").first).to_contain_text("✓ Verified")
    press(popover(other_tab), "Roll d20")
    expect(gm.locator("#notifications li")).to_have_text([re.compile(f"{NAME}: 1d20 = ")])

    assert [seat["name"] for seat in server.rest.room(id=room)["seats"]] == [NAME]
    invite = stored(gm, "host:")["invite"]
    assert [each["update"] for each in tabletop.log] == [
        {"rollwright/room": {"id": room, "invite": invite}}
    ]


def test_keys_move_to_another_device_by_a_link(enter, tabletop, server):
    gm = enter("Gail", "GM")
    start_room(gm)
    laptop, tablet = enter("Ann"), enter("Ann")
    join(laptop, "Ann")
    press(popover(tablet), "Join")
    expect(popover(tablet).get_by_role("alert")).to_contain_text("Ann")

    link = f"{server.url}/games/rw/#room={shared_room(tabletop)['id']}"
    ticket = stored(laptop, f"ticket:{shared_room(tabletop)['id']}:1")
    unfold(popover(tablet), "another device?")
    for text, problem in {"hello": "neither", f"{link}&ticket={ticket[:-2]}": "cut off"}.items():
        type_in(popover(tablet), Link=text)
        press(popover(tablet), "Use link")
        expect(popover(tablet).get_by_role("alert")).to_contain_text(problem)
    type_in(popover(tablet), Link=f" {link}&ticket={ticket} ")
    press(popover(tablet), "Use link")
    expect_seat(tablet, "Ann")

    keys, gm = stored(gm, "host:"), enter("Gail", "GM")
    unfold(popover(gm), "another device?")
    type_in(popover(gm), Link=f"{link}&{urlencode(keys)}")
    press(popover(gm), "Use link")
    unfold(popover(gm), "Host's tools")
    press(popover(gm), "Replace the invitation")
    press(popover(gm), "Yes")
    wait_until(lambda: shared_room(tabletop)["invite"] != keys["invite"], "a new invitation")
    # A link from before the replacement leaves the table's invitation alone.
    type_in(popover(gm), Link=f"{link}&{urlencode(keys)}")
    press(popover(gm), "Use link")
    expect(popover(gm).get_by_label("Link", exact=True)).to_have_value("")
    join(enter("Cy"), "Cy")

    unfold(popover(gm), "Host's tools")
    press(popover(gm), "Delete the room")
    press(popover(gm), "Yes")
    expect(popover(tablet).get_by_text("No room yet")).to_be_visible()


def test_the_gm_replaces_a_room_that_has_expired(enter, tabletop, server):
    tabletop.log.append({"update": {"rollwright/room": "damaged", "other": 1}})
    gm, ann = enter("Gail", "GM"), enter("Ann")
    start_room(gm)
    join(ann, "Ann")
    server.rest.deleteRoom(room=shared_room(tabletop)["id"], hostKey=stored(gm, "host:")["host"])
    for page in (gm, ann):
        page.reload()
        expect(popover(page).get_by_text("has expired, or was deleted")).to_be_visible()
    start_room(gm)
    join(ann, "Ann")
    press(popover(gm), "Start a new room")
    popover(gm).get_by_label("Game").select_option("knave")
    start_room(gm)
    expect(popover(ann).locator(".eyebrow")).to_contain_text("Knave")
    join(ann, "Ann")
    press(popover(ann), "Rolls")
    press(popover(ann), "Roll d6")
    expect(gm.locator("#notifications li")).to_have_text([re.compile("Ann: 1d6 = [1-6]$")])


def test_a_browser_that_keeps_nothing_plays_and_is_warned(enter, visit):
    start_room(enter("Gail", "GM"))
    blank = visit()
    blank.context.add_init_script(
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('Denied'); } })"
    )
    ann = enter("Ann", beside=blank)
    join(ann, "Ann")
    expect(popover(ann).get_by_text("a reload loses your seat")).to_be_visible()
