"""The page's main path in the browsers that CI does not run, and its speed on a slow link."""

from statistics import median

import pytest

from tests.support.browser import Visitors, chromium
from tests.support.webdriver import firefox, webkit

SLOW_LINK = {
    "offline": False,
    "latency": 150,
    "downloadThroughput": 1_600_000 / 8,
    "uploadThroughput": 750_000 / 8,
}
NOTE_WHEN_USABLE = """window.usable = new Promise((resolve) => new MutationObserver(
    () => document.querySelector(".maker .primary") && resolve(performance.now()),
).observe(document, { childList: true, subtree: true }))"""


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_from_the_first_roll_to_play_at_the_table(server, report, launch):
    with launch() as (browser, version):
        browser.open(f"{server.url}/#game=gaianar")
        browser.type("Seed", "tavern")
        for button in ("Roll scores", "Strength", "Wisdom"):
            browser.press(button)
        browser.expect(".sheet .score", "['15', '11', '9',")
        for button in ("Next: Race", "Human", "Finish the rest"):
            browser.press(button)
        browser.expect(".progress", "Finished")
        browser.press("Details")
        browser.type("Name", "Zephyr")
        browser.reload()
        browser.expect(".sheet h2", "Zephyr")
        browser.run("document.querySelector('.tabs button').click()")
        browser.press("Poison Save Target")
        browser.expect(".popup", "Chance of success")
        browser.press("Close")
        browser.press("Copy link")
        browser.expect("#announcement", "Copied.")

        browser.press("Odds")
        browser.type("Chance of at least", "12")
        browser.expect(".answers", "57.6%")
        browser.press("Tables")
        browser.expect("table", "1d4+1")

        browser.press("Rooms")
        browser.press("Open room")
        browser.expect(".connection", "Live")
        browser.run("document.querySelector('.aside details').open = true")
        browser.type("Your name", "North")
        browser.press("Take a seat")
        browser.press("Roll a finished character")
        browser.expect(".bar .badge", "Handed in")
        browser.press("Rolls")
        browser.type("Formula", "2d20kh1")
        browser.press("Roll formula")
        browser.expect(".log .roll:first-child", "Verified")
        browser.expect(".log .roll:first-child", "2d20kh1")
    report(f"The page in {launch.__name__} {version}", "A character, odds, tables and a room")


def test_loading_on_a_slow_link(server, report):
    def load(page, url):
        page.goto("about:blank")
        page.goto(url)
        return page.evaluate("window.usable")

    cold, cached = [], []
    with chromium() as browser:
        for _ in range(5):
            visit = Visitors(browser)
            page = visit(width=360)
            page.add_init_script(NOTE_WHEN_USABLE)
            network = page.context.new_cdp_session(page)
            network.send("Network.enable")
            network.send("Network.emulateNetworkConditions", SLOW_LINK)
            cold.append(load(page, server.url))
            page.wait_for_load_state("networkidle")
            requests = len(visit.urls)
            cached.append(load(page, server.url))
            visit.close()
    figures = f"{requests} requests; {median(cold):.0f} ms cold, {median(cached):.0f} ms cached"
    report("The page at 150 ms and 1.6 Mbit/s", figures)
    assert requests <= 10
    assert median(cold) <= 1500
    assert median(cached) <= 500
