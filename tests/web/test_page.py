import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import expect

from tests.support.browser import expect_scores, fits_the_screen, on_lan, press, type_in, unfold
from tests.support.server import ROOT, Server, scores_of

MARKUP = "<img src=x onerror=alert(1)> **b** [a](http://x.example) `c` | &amp; www.x.example \\"
CLIPBOARD = ["clipboard-read", "clipboard-write"]


def rolled(visit, url, game, **options):
    page = visit(f"{url}/#game={game}", **options)
    type_in(page, Seed="tavern")
    page.keyboard.press("Enter")
    page.locator(".sheet").wait_for()
    return page


def copied(page, button):
    page.evaluate("navigator.clipboard.writeText('')")
    press(page, button)
    while not (text := page.evaluate("navigator.clipboard.readText()")):
        page.wait_for_timeout(20)
    return text


@pytest.mark.parametrize("game", ["gist", "gaianar", "srd-5.2", "basic-fantasy"])
def test_a_roll_shows_every_die_on_a_phone(visit, server, game):
    page = rolled(visit, server.url, game, width=360)
    character = server.rest.rollCharacter(system=game, seed="tavern")["session"]["character"]
    dice = [die for roll in character["rolls"] for die in roll["dice"]]
    expect_scores(page, scores_of(character))
    shown = page.locator(".sheet .die").evaluate_all(
        "(dice) => dice.map((die) => [die.querySelectorAll('circle').length, die.classList[1]])"
    )
    assert shown == [[die["face"], die["status"].lower()] for die in dice]
    credit = server.rest.system(id=game)["credit"]["attribution"]
    expect(page.locator("footer")).to_contain_text(credit)
    assert fits_the_screen(page)


def test_a_character_is_finished_checked_and_kept(visit, server):
    page = rolled(visit, server.url, "gist")
    expect(page.locator(".missing")).to_contain_text("Background, Name, Age, Items, Skills")
    unfold(page, "Arrange")
    page.get_by_role("combobox", name="Shape").select_option("12")
    press(page, "Save arrangement")
    expect_scores(page, [12, 5, 9, 6])
    items = {"Items (1)": "Rope", "Items (2)": "Lamp"}
    type_in(page, Background="Trapper", Name="Zephyr", Age="31", **items)
    type_in(page, Skill_1="Martial", Skill_2="Social", Skill_3="Primal")
    press(page, "Save details")
    press(page, "Save skills")
    expect(page.locator(".missing")).to_have_count(0)

    page.reload()
    expect(page.locator(".sheet")).to_contain_text("Martial +2 (Professional)")
    unfold(page, "Make a check")
    page.get_by_placeholder("Unskilled").fill("Martial")
    press(page, "Roll check")
    # 2d6 + 2 + 2 reaches 8 on all but three of the 36 ways to fall.
    expect(page.locator(".result")).to_contain_text("91.67% (11/12)")
    unfold(page, "Change a score")
    press(page, "Drop a rank")
    expect(page.locator(".attribute").first).to_contain_text("Good, base 12")
    press(page, "Recover")
    expect_scores(page, [12, 5, 9, 6])

    page.get_by_role("link", name="Rollwright").click()
    expect(page.locator(".welcome")).to_be_visible()
    unfold(page, "Recent characters")
    page.get_by_role("link", name="Zephyr").click()
    expect(page.locator(".sheet h2")).to_have_text("Zephyr")
    assert not [url for url in visit.urls if "r1k" in url.partition("#")[0]]


def test_the_one_re_roll_and_a_wish(visit, server):
    page = rolled(visit, server.url, "gaianar")
    unfold(page, "Re-roll")
    press(page, "Re-roll all scores")
    expect_scores(page, [15, 12, 12, 14, 10, 9, 10, 15])
    expect(page.get_by_text("No re-roll is left.")).to_be_visible()
    unfold(page, "Change a score")
    press(page, "Raise for good")
    expect_scores(page, [16, 12, 12, 14, 10, 9, 10, 15])
    page.emulate_media(media="print")
    expect(page.locator("button:visible, select:visible")).to_have_count(0)
    expect(page.locator(".sheet .score:visible, #credit:visible")).to_have_count(9)


def test_point_buy_keeps_a_running_total_and_shows_a_house_rule(visit, server):
    visit.expect_errors("422")
    page = visit(f"{server.url}/#game=gist", permissions=CLIPBOARD)
    page.get_by_label("Method").select_option("point_buy")
    expect(page.locator(".tally")).to_contain_text("28 of 30 points spent, 2 left")
    page.get_by_label("Mind").select_option("12")
    expect(page.locator(".tally")).to_contain_text("33 of 30 points spent, 3 over")
    press(page, "Build character")
    expect(page.get_by_role("alert")).to_contain_text("the budget is 30")
    type_in(page, Budget="33")
    press(page, "Build character")
    expect_scores(page, [7, 7, 12, 7])
    rule = "House rule: a budget of 33 points"
    assert rule in copied(page, "Copy text")
    assert rule in copied(page, "Copy Markdown")
    expect(visit(copied(page, "Copy link")).locator(".sheet .warning")).to_contain_text(rule)


def test_an_array_stays_whole(visit, server):
    page = visit(f"{server.url}/#game=srd-5.2")
    page.get_by_label("Method").select_option("array")
    page.get_by_label("Wisdom").select_option("15")
    press(page, "Build character")
    expect_scores(page, [10, 14, 13, 12, 15, 8])


def test_markup_in_a_name_stays_text(visit, server):
    page = rolled(visit, server.url, "gist", permissions=CLIPBOARD)
    type_in(page, Name=MARKUP, Background=MARKUP)
    press(page, "Save details")
    expect(page.locator(".sheet h2")).to_have_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)
    assert copied(page, "Copy text").startswith(f"{MARKUP}\n")
    tokens = MarkdownIt().enable("table").parse(copied(page, "Copy Markdown"))
    texts = [part.content for token in tokens for part in token.children or ()]
    assert [text.strip() for text in texts if "img" in text] == [MARKUP, MARKUP]


def test_copying_works_on_plain_http(visit, server):
    page = rolled(visit, on_lan(server.url), "gist")
    assert page.evaluate("navigator.clipboard") is None
    press(page, "Copy link")
    page.get_by_label("Seed").clear()
    page.get_by_label("Seed").press("ControlOrMeta+V")
    expect(page.get_by_label("Seed")).to_have_value(page.url)


def test_a_damaged_link_says_so(visit, server):
    visit.expect_errors("400")
    page = visit(f"{server.url}/#receipt=r1abc")
    expect(page.get_by_role("alert")).to_contain_text("The receipt is damaged")


def test_tables_on_a_phone(visit, server):
    page = visit(f"{server.url}/#view=tables&game=gaianar", width=360, color_scheme="dark")
    row = page.locator("tr", has=page.get_by_role("rowheader", name="18", exact=True))
    expect(row.locator("td")).to_have_text(["+3", "+1", "1d4+1", "300", "65%", "24%"])
    assert fits_the_screen(page)
    page.get_by_role("link", name="Faith").press("Enter")
    expect(page.get_by_role("columnheader", name="Death Magic Save")).to_be_visible()
    expect(page.get_by_role("link", name="Faith")).to_be_focused()


def test_odds_are_compared_and_a_bad_formula_spoils_only_itself(visit, server):
    visit.expect_errors("422")
    page = visit(f"{server.url}/#view=odds&game=gaianar", width=360)
    type_in(page, Formula_2="3d6r1", Formula_3="1d6x", Formula_4="5")
    press(page, "Compare")
    expect(page.locator(".problem", has_text="ro1")).to_be_visible()
    page.reload()
    expect(page.locator(".series")).to_have_count(3)
    expect(page.locator(".series-0 circle").nth(6)).to_have_text("3d6rr1, 12: 15.2%")
    page.get_by_label("Chance of").select_option("atLeast")
    expect(page.locator(".series-0 circle").nth(6)).to_have_text("3d6rr1, 12: 57.6%")
    type_in(page, Dice="3d1000", Seed="42")
    press(page, "Roll dice")
    rolled = server.rest.rollDice(formula="3d1000", seed="42")["roll"]
    expect(page.locator(".die text")).to_have_text([str(die["face"]) for die in rolled["dice"]])
    assert fits_the_screen(page)


def test_an_operators_game_under_a_path_prefix(visit, tmp_path):
    (tmp_path / "packs").mkdir()
    (tmp_path / "packs/lantern.toml").symlink_to(ROOT / "tests/fixtures/lantern.toml")
    with Server(tmp_path, "--packs", tmp_path / "packs", "--path-prefix", "/games/rw") as server:
        base = f"{server.url}/games/rw"
        page = visit(base)
        page.get_by_label("Game").select_option(label="Lantern")
        expect(page.locator("footer")).to_contain_text("Lantern, by the Rollwright authors.")
        press(page, "Roll character")
        expect(page.locator(".attribute h3")).to_have_text(["Grit", "Élan"])
        unfold(page, "Make a check")
        press(page, "Roll check")
        expect(page.locator(".result")).to_contain_text("Dare")
        page.get_by_role("link", name="Rooms").click()
        type_in(page, Seats="North")
        press(page, "Open room")
        expect(page.locator(".connection")).to_have_text("Live")
        page.get_by_role("link", name="GraphiQL").click()
        page.locator(".graphiql-execute-button").click()
        expect(page.locator(".result-window")).to_contain_text("modifiers")
        page.goto(f"{base}/docs")
        page.locator(".opblock-summary").first.click()
        press(page, "Execute")
        expect(page.locator(".live-responses-table tbody .response-col_status")).to_have_text("200")
        page.close()
    assert not [url for url in visit.urls if url.startswith("http") and not url.startswith(base)]


def test_back_returns_to_each_earlier_character(visit, server):
    page = rolled(visit, server.url, "gist")
    type_in(page, Name="Zephyr")
    press(page, "Save details")
    expect(page.locator(".sheet h2")).to_have_text("Zephyr")
    press(page, "Roll character")
    expect(page.locator(".sheet h2")).to_have_text("Unnamed character")
    page.go_back()
    expect(page.locator(".sheet h2")).to_have_text("Zephyr")
    page.go_back()
    expect(page.locator(".welcome")).to_be_visible()


def test_a_page_that_lost_a_file_says_what_to_do(visit, server):
    visit.expect_errors("429")
    page = visit()
    page.route("**/dom.js", lambda route: route.fulfill(status=429), times=1)
    page.goto(server.url)
    expect(page.locator("main")).to_contain_text("reload the page")
    page.reload()
    expect(page.locator(".welcome")).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("reload the page")
