"""Dice, odds and tables."""

from playwright.sync_api import expect

from tests.support.browser import CLIPBOARD, copied, fits_the_screen, press, type_in, unfold


def test_a_die_is_one_tap_away_on_a_phone(visit, server):
    page = visit(server.url, width=360)
    page.get_by_role("link", name="Dice").click()
    expect(page.get_by_role("button", name="Roll dF")).to_be_in_viewport()
    type_in(page, Seed="42", How_many="4", Add="-1")
    press(page, "Roll dF")
    roll = server.rest.rollDice(formula="4dF-1", seed="42")["roll"]
    faces = [{-1: "−", 0: "", 1: "+"}[die["value"]] for die in roll["dice"]]
    expect(page.locator(".latest .die text")).to_have_text(faces)
    expect(page.locator(".latest b")).to_have_text(str(roll["total"]))
    type_in(page, How_many="1.5")
    press(page, "Roll d6")
    expect(page.get_by_role("alert")).to_contain_text("a whole number of dice")
    type_in(page, Formula="3d1000")
    press(page, "Roll formula")
    expect(page.locator(".latest")).to_contain_text("3d1000")
    page.reload()
    expect(page.locator(".earlier")).to_contain_text("4dF")
    assert fits_the_screen(page)


def test_odds_answer_at_least_and_their_link_shows_the_same(visit, server):
    visit.expect_errors("422")
    page = visit(f"{server.url}/#view=odds&f1=3d6rr1", width=360, permissions=CLIPBOARD)
    type_in(page, Formula_2="3d6r1", Formula_3="1d6x", Formula_4="5", Chance_of_at_least="12")
    expect(page.get_by_role("alert")).to_contain_text("ro1")
    expect(page.locator(".answers dd")).to_have_text(["57.6%", "2.78%", "0%"])
    expect(page.locator(".series-0 circle").nth(6)).to_have_text("3d6rr1, 12: 15.2%")
    page.get_by_label("Chart and table").select_option("atLeast")
    assert fits_the_screen(page)
    reader = visit(copied(page, "Copy link"))
    expect(reader.locator(".series-0 circle").nth(6)).to_have_text("3d6rr1, 12: 57.6%")
    expect(reader.locator(".answers dd")).to_have_text(["57.6%", "2.78%", "0%"])
    reader.get_by_role("link", name="Tables").click()
    reader.get_by_label("Game", exact=True).select_option("cairn")
    expect(reader.locator("h1")).to_have_text("Cairn tables")
    for _ in range(2):
        reader.get_by_role("link", name="Odds").click()
    expect(reader.get_by_label("Formula 3")).to_have_value("1d6x")


def test_many_totals_are_shown_in_bands(visit, server):
    page = visit(f"{server.url}/#view=odds&f1=1d1000")
    unfold(page, "Every total")
    rows = page.get_by_role("region", name="Totals").locator("tbody tr")
    expect(rows).to_have_count(250)
    expect(rows.last).to_have_text("997 to 10000.4%")


def test_tables_give_one_row_on_a_phone_and_a_marks_note(visit, server):
    page = visit(f"{server.url}/#view=tables&game=gaianar", width=360)
    page.get_by_label("Score", exact=True).select_option("18")
    expect(page.locator(".one-row dd")).to_have_text(["+3", "+1", "1d4+1", "300", "65%", "24%"])
    page.get_by_label("Score", exact=True).select_option("10")
    press(page, "One lower")
    page.locator(".one-row").get_by_role("button", name="‡").click()
    cell = server.rest.lookup(system="gaianar", attribute="strength", score=9)["modifiers"][-1]
    expect(page.locator(".popup")).to_contain_text(cell["note"])
    expect(page.locator("main")).to_contain_text("Strength + Constitution")
    expect(page.locator("main")).not_to_contain_text("@")
    assert fits_the_screen(page)

    page.set_viewport_size({"width": 1280, "height": 800})
    page.get_by_role("link", name="Faith").press("Enter")
    expect(page.get_by_role("columnheader", name="Death Magic Save").first).to_be_visible()
    expect(page.get_by_role("link", name="Faith")).to_be_focused()
