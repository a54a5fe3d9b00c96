"""Requests, caches, slow answers and no network."""

import shutil

from playwright.sync_api import expect

from tests.support.browser import (
    expect_name,
    expect_saved,
    name_character,
    press,
    rolled,
    type_in,
)
from tests.support.server import ROOT, Server

TRANSFERRED = """() => performance.getEntriesByType("resource")
    .filter((entry) => entry.transferSize).map((entry) => new URL(entry.name).pathname)"""


def test_a_visit_takes_few_requests_and_a_second_fetches_no_file(visit, server):
    page = visit(server.url)
    page.locator(".welcome").wait_for()
    assert len(visit.urls) <= 10
    page.goto("about:blank")
    page.goto(server.url)
    page.locator(".welcome").wait_for()
    assert [path for path in page.evaluate(TRANSFERRED) if not path.startswith("/v1/")] == []


def test_a_slow_answer_shows_that_it_is_awaited(visit, server):
    held = []
    page = visit()
    page.route("**/v1/systems/gist", lambda route: held.append(route))
    page.route("**/v1/sessions?*", lambda route: held.append(route))
    page.goto(f"{server.url}/#game=gist")
    expect(page.locator("main").get_by_role("status")).to_have_text("Loading…")
    while not held:
        page.wait_for_timeout(10)
    held.pop().continue_()
    press(page, "Roll a finished character")
    expect(page.locator("button[aria-busy=true]")).to_have_text("Roll a finished character")


def test_a_page_that_lost_its_script_says_what_to_do(visit, server):
    visit.expect_errors("429")
    page = visit()
    page.route("**/page.js*", lambda route: route.fulfill(status=429), times=1)
    page.goto(server.url)
    expect(page.locator("main")).to_contain_text("reload the page")
    page.reload()
    expect(page.locator(".welcome")).to_be_visible()
    expect(page.locator("body")).not_to_contain_text("reload the page")


def test_an_operators_game_under_a_prefix_offline_and_after_a_change(visit, tmp_path):
    visit.expect_errors("ERR_CONNECTION_REFUSED", "ERR_FAILED", "fetching the script")
    (tmp_path / "packs").mkdir()
    pack = tmp_path / "packs/lantern.toml"
    shutil.copy(ROOT / "tests/fixtures/packs-2/lantern.toml", pack)
    with Server(tmp_path, "--packs", pack.parent, "--path-prefix", "/games/rw") as server:
        base = f"{server.url}/games/rw"
        page = rolled(visit, base, "lantern", service_workers="allow")
        expect(page.locator(".attribute h3")).to_have_text(["Grit", "Élan"])
        name_character(page, "Wick")
        page.evaluate("navigator.serviceWorker.ready.then(() => true)")

        server.stop()
        page.reload()
        expect_name(page, "Wick")
        type_in(page, Name="Offline")
        page.get_by_role("link", name="Tables").click()
        expect(page.get_by_role("columnheader", name="Edge")).to_be_visible()

        pack.write_text(pack.read_text().replace('"Grit"', '"Pluck"'))
        server.start()
        page.reload()
        expect(page.get_by_role("link", name="Pluck")).to_be_visible()
        page.get_by_role("link", name="Character").click()
        expect_saved(page)
        expect_name(page, "Offline")

        page.get_by_role("link", name="Rooms").click()
        press(page, "Open room")
        expect(page.locator(".connection")).to_have_text("Live")
        assert page.get_by_label("Link to join", exact=True).input_value().startswith(f"{base}/#")
        page.get_by_role("link", name="GraphiQL").click()
        expect(page.locator(".graphiql-query-editor")).to_contain_text("lookup")
        press(page, "Run operation")
        expect(page.locator(".result-window")).to_contain_text("modifiers")
        page.goto(f"{base}/docs")
        page.locator(".opblock-summary").first.click()
        press(page, "Execute")
        expect(page.locator(".live-responses-table tbody .response-col_status")).to_have_text("200")
        page.close()
    assert not [url for url in visit.urls if url.startswith("http") and not url.startswith(base)]
