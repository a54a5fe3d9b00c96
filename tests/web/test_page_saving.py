"""No work is lost, and none counts twice."""

import json
import random
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import Route, expect

from tests.support.browser import (
    CLIPBOARD,
    copied,
    expect_name,
    expect_saved,
    expect_scores,
    lose_reply,
    name_character,
    open_step,
    press,
    rolled,
    second_tab,
    type_in,
    unfold,
)
from tests.support.server import scores_of
from tests.web.support import shorten_pauses

EDITS = "**/v1/sessions/*/*"
TAVERN = [9, 11, 15, 13, 10, 15, 13, 12]


def section(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def test_a_double_click_and_a_lost_reply_raise_a_score_once(visit, server):
    visit.expect_errors("ERR_FAILED")
    page = shorten_pauses(rolled(visit, server.url, "gaianar"))
    name_character(page, "Ash")
    unfold(page, "Change a score")
    # Slow enough for the first click to be answered before the second.
    page.get_by_role("button", name="Raise for good").dblclick(delay=200)
    expect_saved(page)
    expect_scores(page, [10, *TAVERN[1:]])

    page.route(EDITS, lose_reply)
    press(page, "Raise for good")
    expect(page.locator(".saving")).to_contain_text("until the server answers")
    press(page, "Raise for good")
    page.get_by_label("Score to change").select_option("intelligence")
    press(page, "Raise for good")
    press(page, "Undo")
    expect(page.get_by_role("alert")).to_contain_text("once the server has it")
    page.unroute_all(behavior="ignoreErrors")
    page.reload()
    expect_saved(page)
    expect_scores(page, [11, 12, *TAVERN[2:]])
    for scores in ([11, *TAVERN[1:]], [10, *TAVERN[1:]]):
        press(page, "Undo")
        expect_scores(page, scores)
        expect(page.get_by_role("button", name="Undo")).to_have_attribute("aria-busy", "false")
    expect_name(page, "Ash")


def test_typing_outlasts_every_way_of_leaving(visit, server):
    page = rolled(visit, server.url, "gist", permissions=CLIPBOARD)
    open_step(page, "Details")

    def change_game():
        page.get_by_label("Game", exact=True).select_option("cairn")
        expect(page.locator("h1")).to_have_text("Cairn")
        page.get_by_label("Game", exact=True).select_option("gist")

    ways = {
        "Reload": page.reload,
        "Back": lambda: (page.go_back(), page.go_forward()),
        "Section": lambda: (section(page, "Tables"), section(page, "Character")),
        "Game": change_game,
    }
    for name, leave_and_return in ways.items():
        type_in(page, Name=name)
        leave_and_return()
        expect_name(page, name)

    page.get_by_label("Name").press("End")
    page.keyboard.type(" of ")
    expect_name(page, "Game of")
    page.keyboard.type("Ash")
    expect_name(visit(copied(page, "Copy link")), "Game of Ash")

    tab = second_tab(page)
    type_in(tab, Age="31")
    type_in(page, Background="Trapper")
    for each in (page, tab):
        expect(each.locator(".written")).to_have_text("BackgroundTrapperAge31")


@pytest.mark.parametrize("part", ["", ":sheet:"], ids=["all of it", "only its sheet"])
def test_a_tab_that_stores_an_older_version_hides_no_change(visit, server, part):
    page = shorten_pauses(rolled(visit, server.url, "gist"))
    stored = page.evaluate("({ ...localStorage })")
    older = {key: value for key, value in stored.items() if part in key}
    name_character(page, "Zephyr")
    tab = second_tab(page, f"{server.url}/#view=dice")
    with page.expect_response("**/v1/sessions/*"):
        tab.evaluate("(older) => void Object.assign(localStorage, older)", older)
    expect_name(page, "Zephyr")


def test_text_that_cannot_be_saved_stays_in_its_field(visit, server):
    visit.expect_errors("422", "400")
    page = rolled(visit, server.url, "gist")
    open_step(page, "Skills")
    type_in(page, Skill_1="Martial")
    open_step(page, "Details")
    type_in(page, Age="old", Name="Zephyr")
    expect_name(page, "Zephyr")
    page.reload()
    expect(page.get_by_label("Age")).to_have_value("old")
    expect(page.get_by_role("alert")).to_contain_text("Age is a whole number")
    type_in(page, Age="70")
    expect(page.get_by_role("alert")).to_have_count(0)
    press(page, "Copy link")
    expect(page.get_by_role("alert")).to_contain_text("not saved yet. Name all 3 skills.")
    open_step(page, "Skills")
    expect(page.get_by_label("Skill 1")).to_have_value("Martial")


def test_work_goes_on_after_the_server_has_lost_the_session(visit, server):
    visit.expect_errors("404")
    page = shorten_pauses(visit(f"{server.url}/#game=gist"))
    with page.expect_response("**/v1/sessions?*") as answered:
        press(page, "Roll scores, then choose")
    name_character(page, "Zephyr")
    server.rest.edit("deleteSession", answered.value.json())
    type_in(page, Age="31")
    expect(page.locator(".written")).to_have_text("Age31")
    expect_name(page, "Zephyr")


def test_throwaway_rolls_push_out_only_each_other(visit, server):
    page = shorten_pauses(rolled(visit, server.url, "gist"))
    name_character(page, "Zephyr")
    page.get_by_role("link", name="New").click()
    press(page, "Roll a finished character")
    for _ in range(13):
        page.locator(".bench").wait_for()
        before = page.url
        press(page, "Roll another")
        expect(page).not_to_have_url(before)
    page.get_by_role("link", name="New").click()
    expect(page.locator(".links li")).to_have_count(13)
    page.get_by_role("link", name="Zephyr").click()
    expect_name(page, "Zephyr")


def test_the_first_releases_list_of_characters_opens(visit, server):
    character = server.rest.rollCharacter(system="gist")["session"]["character"]
    former = [{"id": character["receipt"], "name": "Zephyr", "detail": "GIST!: 7, 7, 7, 7"}]
    page = visit(server.url)
    page.evaluate("(text) => { localStorage['rollwright:characters'] = text }", json.dumps(former))
    page.reload()
    page.get_by_role("link", name="Zephyr").click()
    expect_scores(page, scores_of(character))


def test_a_full_storage_gives_up_copies_and_not_work(visit, server):
    page = rolled(visit, server.url, "gaianar")
    page.evaluate("""() => {
        for (let size = 1 << 22, count = 0; size; ) {
            try { localStorage["other" + count++] = "x".repeat(size); } catch { size >>= 1; }
        }
    }""")
    name_character(page, "Zephyr")
    page.reload()
    expect_name(page, "Zephyr")


def test_random_edits_reloads_tabs_and_lost_replies(visit, server):
    visit.expect_errors("ERR_FAILED")
    chance, network = random.Random(1), random.Random(2)
    first = shorten_pauses(rolled(visit, server.url, "gaianar"))
    open_step(first, "Details")
    tabs = [first, second_tab(first)]
    fates = []

    def unreliable(route):
        fates.append(network.choices([Route.continue_, lose_reply, Route.abort], [4, 2, 1])[0])
        fates[-1](route)

    first.context.route(EDITS, unreliable)
    name, scores = "", list(TAVERN)
    for turn in range(30):
        page = chance.choice(tabs)
        # A click waits for frames, which a tab behind another gets once a second.
        page.bring_to_front()
        action = chance.choice(["type", "type", "raise", "raise", "reload", "leave"])
        if action == "type":
            type_in(page, Name=(name := f"Name {turn}"))
        elif action == "raise":
            if not page.get_by_label("Score to change").is_visible():
                unfold(page, "Change a score")
            page.get_by_label("Score to change").select_option(index=(at := chance.randrange(8)))
            button = page.get_by_role("button", name="Raise for good")
            expect(button).to_have_attribute("aria-busy", "false")
            button.click(click_count=chance.choice([1, 2]))
            scores[at] += 1
            if chance.random() < 0.4:
                page.reload()
            for tab in tabs:
                expect_scores(tab, scores)
        elif action == "reload":
            page.reload()
            page.locator(".bench").wait_for()
        else:
            section(page, "Odds")
            page.go_back()

    for page in tabs:
        expect_name(page, name)
        expect_saved(page)
    [receipt] = parse_qs(first.url.partition("#")[2])["receipt"]
    character = server.rest.replay(receipt=receipt)
    assert (scores_of(character), character["details"][0]["values"]) == (scores, [name])
    assert lose_reply in fates
    first.context.unroute_all(behavior="ignoreErrors")
