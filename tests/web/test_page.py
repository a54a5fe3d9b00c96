"""Making, playing and sharing a character."""

import re

from markdown_it import MarkdownIt
from playwright.sync_api import expect

from tests.support.browser import (
    CLIPBOARD,
    copied,
    expect_name,
    expect_saved,
    expect_scores,
    fits_the_screen,
    name_character,
    on_lan,
    open_step,
    pick,
    press,
    rolled,
    total_of,
    type_in,
    unfold,
)
from tests.support.server import scores_of

MARKUP = "<img src=x onerror=alert(1)> **b** [a](http://x.example) `c` | &amp; www.x.example \\"
FINISHED = "Roll a finished character"


def test_one_button_gives_a_finished_character_on_a_phone(visit, server, catalog):
    page = visit(width=360)
    for game in catalog.values():
        page.goto(f"{server.url}/#game={game.id}")
        expect(page.locator("h1")).to_have_text(game.name)
        type_in(page, Seed="tavern")
        press(page, FINISHED)
        started = server.rest.rollCharacter(system=game.id, seed="tavern", complete=True)
        character = started["session"]["character"]
        expect_scores(page, scores_of(character))
        expect(page.locator(".sheet h2")).to_be_in_viewport()
        shown = page.locator(".sheet > .tray .die").evaluate_all(
            "(dice) => dice.map((die) => [die.querySelectorAll('circle').length, die.classList[1]])"
        )
        dice = [die for roll in character["rolls"] for die in roll["dice"]]
        assert shown == [[die["face"], die["status"].lower()] for die in dice]
        text = page.locator(".sheet").inner_text()
        names = [value["name"] for value in character["sheet"]["derived"]]
        names += [name for choice in character["choices"] for name in choice["names"]]
        assert [name for name in names if name not in text] == []
        credit = server.rest.system(id=game.id)["credit"]["attribution"]
        expect(page.locator("footer")).to_contain_text(credit)
        assert fits_the_screen(page)


def test_steps_show_what_an_option_gives_or_why_it_is_closed(visit, server):
    page = rolled(visit, server.url, "basic-fantasy")
    expect(page.locator(".progress")).to_contain_text("4 to do: Race, Class")
    press(page, "Next: Race")
    expect(page.locator(".options button").first).to_contain_text("Darkvision (ft): 60")
    pick(page, "Dwarf")
    press(page, "Next: Class")
    closed = page.locator(".options button", has=page.get_by_text("Magic-User", exact=True))
    expect(closed).to_be_disabled()
    expect(closed.locator(".reason")).to_contain_text("Dwarf")
    pick(page, "Fighter")
    expect(page.locator(".progress b")).to_have_text("Finished")
    name_character(page, "Brokk")
    press(page, "Undo")
    expect_name(page, "Unnamed character")
    press(page, "Undo")
    expect(page.locator(".identity")).to_have_text("RaceDwarf")
    press(page, "Finish the rest for me")
    expect(page.locator(".progress b")).to_have_text("Finished")
    expect(page.locator(".identity")).to_contain_text("RaceDwarfClass")


def test_several_picks_and_a_tap_that_rolls_a_skill(visit, server):
    page = rolled(visit, server.url, "srd-5.2")
    open_step(page, "Class")
    pick(page, "Wizard")
    open_step(page, "Class Skills")
    expect(page.locator(".options b").first).to_have_text("Arcana")
    pick(page, "Arcana")
    pick(page, "History")
    expect(page.get_by_role("button", name="Medicine").first).to_be_disabled()
    expect(page.locator(".sheet")).to_contain_text("Arcana, History")
    with page.expect_response("**/v1/checks") as answered:
        page.locator(".sheet").get_by_role("button", name="Arcana").click()
    result = answered.value.json()
    # Intelligence 11 adds nothing, and proficiency 2.
    assert result["total"] == result["stages"][0]["roll"]["total"] + 2
    expect(page.locator(".popup")).to_contain_text("Skill check: Arcana")
    expect(page.locator(".outcome")).to_have_text(f"Result: {result['total']}")


def test_named_skills_checks_and_drops(visit, server):
    page = rolled(visit, server.url, "gist")
    total_of(page, "Shape").click()
    total_of(page, "Soul").click()
    expect_scores(page, [12, 5, 9, 6])
    open_step(page, "Details")
    items = {"Items (1)": "Rope", "Items (2)": "Lamp"}
    type_in(page, Background="Trapper", Name="Zephyr", Age="31", **items)
    open_step(page, "Skills")
    type_in(page, Skill_1="Martial", Skill_2="Social", Skill_3="Primal")
    expect(page.locator(".progress b")).to_have_text("Finished")
    press(page, "Martial")
    page.locator(".popup").get_by_role("button", name="Shape").click()
    # 2d6 + 2 + 2 reaches 8 on all but three of the 36 ways to fall.
    expect(page.locator(".popup")).to_contain_text("91.67% (11/12)")
    unfold(page, "Make a check")
    page.get_by_placeholder("Unskilled").fill("Martial")
    page.locator(".aside input[type=number]").nth(1).fill("-2")
    press(page, "Roll check")
    expect(page.locator(".popup")).to_contain_text("72.22% (13/18)")
    press(page, "Close")
    unfold(page, "Change a score")
    press(page, "Drop a rank")
    expect(page.locator(".attribute").first).to_contain_text("Good, base 12")
    press(page, "Recover")
    expect_scores(page, [12, 5, 9, 6])
    assert not [url for url in visit.urls if "r2g" in url.partition("#")[0]]


def test_equal_totals_are_arranged_by_tap_key_and_drag(visit, server):
    page = rolled(visit, server.url, "gaianar")
    expect_scores(page, [9, 11, 15, 13, 10, 15, 13, 12])
    for attribute in ("Strength", "Wisdom", "Intelligence", "Charisma"):
        total_of(page, attribute).click()
    expect_scores(page, [15, 15, 9, 13, 10, 11, 13, 12])
    total_of(page, "Wisdom").press("Enter")
    page.keyboard.press("ArrowDown")
    total_of(page, "Comeliness").press("Space")
    expect_scores(page, [15, 15, 13, 13, 10, 11, 9, 12])
    total_of(page, "Faith").locator("b").drag_to(total_of(page, "Constitution"))
    expect_scores(page, [15, 15, 13, 13, 12, 11, 9, 10])
    press(page, "Undo")
    expect_scores(page, [15, 15, 13, 13, 10, 11, 9, 12])


def test_a_refusal_goes_with_the_next_change(visit, server):
    visit.expect_errors("422")
    page = rolled(visit, server.url, "cairn")
    for attribute in ("Strength", "Dexterity", "Strength", "Willpower"):
        total_of(page, attribute).click()
    expect(page.get_by_role("alert")).to_contain_text("swap")
    expect(page.locator(".arranger b")).to_have_text(["11", "9", "15"])
    press(page, "Undo")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_limits_and_reasons_are_the_characters_own(visit, server):
    page = visit(f"{server.url}/#game=gist")
    option = next(each for each in server.rest.system(id="gist")["options"] if each["maxScore"])
    unfold(page, "Table rules")
    page.get_by_label(option["name"]).check()
    press(page, "Roll scores, then choose")
    unfold(page, "Change a score")
    expect(page.locator(".aside")).to_contain_text(f"up to a score of {option['maxScore']}")

    page = rolled(visit, server.url, "gaianar")
    unfold(page, "Change a score")
    press(page, "Raise for good")
    expect_saved(page)
    receipt = page.url.partition("receipt=")[2]
    expect(page.locator(".guide")).to_contain_text(
        server.rest.replay(receipt=receipt)["rerollRefusal"]
    )
    press(page, "Undo")
    expect(page.get_by_role("button", name="Re-roll all scores")).to_be_visible()


def test_copies_hold_footnotes_gaps_and_the_re_roll(visit, server):
    page = rolled(visit, server.url, "gaianar", permissions=CLIPBOARD)
    press(page, "Re-roll all scores")
    press(page, "Yes")
    expect_scores(page, [15, 12, 12, 14, 10, 9, 10, 15])
    character = server.rest.replay(receipt=copied(page, "Copy link").partition("receipt=")[2])
    cells = [cell for row in character["sheet"]["attributes"] for cell in row["modifiers"]]
    notes = [cell["note"] for cell in cells if cell["note"]]
    assert "‡" in [cell["text"] for cell in cells if cell["note"]]
    markdown = re.sub(r"\\(.)|\*\*", r"\1", copied(page, "Copy Markdown"))
    for text in (copied(page, "Copy text"), markdown):
        wanted = [*notes, "Still to fill in: Race, Class", "Re-roll: taken"]
        assert [each for each in wanted if each not in text] == []
    page.emulate_media(media="print")
    expect(page.locator(":is(.quiet, .guide, .bar, select):visible")).to_have_count(0)
    expect(page.locator(".sheet .score:visible, .printed:visible")).to_have_count(9)


def test_point_buy_keeps_a_running_total_and_shows_a_house_rule(visit, server):
    visit.expect_errors("422")
    page = visit(f"{server.url}/#game=gist", permissions=CLIPBOARD)
    page.get_by_label("Method").select_option("point_buy")
    expect(page.locator(".tally")).to_contain_text("28 of 30 points spent, 2 left")
    page.get_by_label("Mind").select_option("12")
    page.reload()
    expect(page.locator(".tally")).to_contain_text("33 of 30 points spent, 3 over")
    press(page, "Build character")
    expect(page.get_by_role("alert")).to_contain_text("the budget is 30")
    type_in(page, Budget="33")
    expect(page.get_by_role("alert")).to_have_count(0)
    press(page, "Build character")
    expect_scores(page, [7, 7, 12, 7])
    expect(page.get_by_role("button", name=re.compile("^Roll (a|s)"))).to_have_count(0)
    rule = "House rule: a budget of 33 points"
    assert rule in copied(page, "Copy text")
    assert rule in copied(page, "Copy Markdown")
    expect(visit(copied(page, "Copy link")).locator(".sheet .warning")).to_contain_text(rule)


def test_an_array_stays_whole(visit, server):
    page = visit(f"{server.url}/#game=srd-5.2")
    page.get_by_label("Method").select_option("array")
    total_of(page, "Wisdom").click()
    total_of(page, "Strength").click()
    press(page, "Build character")
    expect_scores(page, [10, 14, 13, 12, 15, 8])


def test_a_party_with_house_rules_prints_a_page_each(visit, server):
    page = visit(f"{server.url}/#game=gaianar")
    type_in(page, Seed="x")
    unfold(page, "Table rules")
    type_in(page, Totals_to_roll="9")
    unfold(page, "A whole party")
    type_in(page, Characters="4")
    press(page, "Roll a party")
    page.reload()
    party = server.rest.rollParty(
        system="gaianar", seed="x", size=4, complete=True, setRules={"rolls": 9}
    )
    expect_scores(page, [score for member in party for score in scores_of(member)])
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter"))) == 4
    page.get_by_role("link", name="Edit or play").last.click()
    expect_scores(page, scores_of(party[-1]))


def test_markup_in_a_name_stays_text(visit, server):
    page = rolled(visit, server.url, "gist", permissions=CLIPBOARD)
    name_character(page, MARKUP)
    type_in(page, Background=MARKUP)
    assert copied(page, "Copy text").startswith(f"{MARKUP}\n")
    expect(page.locator("main img")).to_have_count(0)
    tokens = MarkdownIt().enable("table").parse(copied(page, "Copy Markdown"))
    texts = [part.content for token in tokens for part in token.children or ()]
    assert [text.strip() for text in texts if "img" in text] == [MARKUP, MARKUP]


def test_copying_works_on_plain_http(visit, server):
    page = rolled(visit, on_lan(server.url), "gist")
    assert page.evaluate("navigator.clipboard") is None
    press(page, "Copy link")
    expect(page.locator("#announcement")).to_have_text("Copied.")
    link = re.sub(r"character=\w+&", "", page.url)
    page.get_by_role("link", name="New").click()
    page.get_by_label("Seed").clear()
    page.get_by_label("Seed").press("ControlOrMeta+V")
    expect(page.get_by_label("Seed")).to_have_value(link)


def test_a_damaged_link_says_so(visit, server):
    visit.expect_errors("400")
    page = visit(f"{server.url}/#receipt=r1abc")
    expect(page.get_by_role("alert")).to_contain_text("The receipt is damaged")
