"""Real Chromium, whose pages fail a test on any console error, CSP violation or outside request."""

import re
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

# Browsers count loopback as secure, but not a name: pages there are as on a plain-HTTP LAN.
LAN_NAME = "table.test"
CLIPBOARD = ["clipboard-read", "clipboard-write"]
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation",
    (event) => console.error("CSP", event.violatedDirective, event.blockedURI))"""


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def on_lan(url):
    return url.replace("127.0.0.1", LAN_NAME)


@contextmanager
def chromium(*flags):
    path = program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[*FLAGS, *flags])
        yield browser
        browser.close()


class Visitors:
    """Each call opens a page in a browser profile of its own."""

    def __init__(self, browser):
        self._browser = browser
        self._contexts = []
        self._expected = []
        self.faults = []
        self.urls = []

    def __call__(self, url=None, width=1280, **options):
        # Playwright cannot route what passes through a service worker.
        options.setdefault("service_workers", "block")
        context = self._browser.new_context(viewport={"width": width, "height": 800}, **options)
        self._contexts.append(context)
        context.set_default_timeout(15_000)
        context.add_init_script(REPORT_VIOLATIONS)
        context.on("console", self._hear)
        context.on("weberror", lambda event: self.faults.append(event.error.stack))
        context.on("request", self._see)
        page = context.new_page()
        if url:
            page.goto(url)
        return page

    def expect_errors(self, *texts):
        """Chromium itself logs each refused request, which some tests provoke."""
        self._expected += texts

    def _hear(self, message):
        if message.type == "error" and not any(text in message.text for text in self._expected):
            self.faults.append(message.text)

    def _see(self, request):
        self.urls.append(request.url)
        if urlsplit(request.url).hostname not in (None, "127.0.0.1", LAN_NAME):
            self.faults.append(f"A request left the machine: {request.url}")

    def close(self):
        for context in self._contexts:
            context.close()
        assert not self.faults, self.faults


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def unfold(page, title):
    page.locator("summary", has_text=title).click()


def type_in(page, **texts):
    """An underscore in a label stands for a space."""
    for label, text in texts.items():
        page.get_by_label(re.compile(f"^{re.escape(label.replace('_', ' '))}")).fill(text)


def open_step(page, name):
    step = page.locator(".guide li > button", has=page.get_by_text(name, exact=True))
    if step.get_attribute("aria-expanded") == "false":
        step.click()


def pick(page, option):
    page.locator(".options button", has=page.get_by_text(option, exact=True)).click()


def total_of(page, attribute):
    return page.locator(".arranger button", has_text=attribute)


def rolled(visit, url, game, button="Roll scores, then choose", seed="tavern", **options):
    page = visit(f"{url}/#game={game}", **options)
    type_in(page, Seed=seed)
    press(page, button)
    page.locator(".bench").wait_for()
    return page


def expect_saved(page):
    expect(page.locator(".saving")).to_have_text("Saved")


def expect_name(page, name):
    expect(page.locator(".sheet h2")).to_have_text(name)


def name_character(page, name):
    open_step(page, "Details")
    type_in(page, Name=name)
    expect_name(page, name)


def copied(page, button):
    page.evaluate("navigator.clipboard.writeText('')")
    press(page, button)
    for _ in range(500):
        if text := page.evaluate("navigator.clipboard.readText()"):
            return text
        page.wait_for_timeout(20)
    raise AssertionError("Nothing was copied.")


def lose_reply(route):
    """The server gets the request, and the browser no answer."""
    route.fetch()
    route.abort()


def second_tab(page, url=None):
    tab = page.context.new_page()
    tab.goto(url or page.url)
    return tab


def expect_scores(page, scores):
    expect(page.locator(".sheet .score")).to_have_text(list(map(str, scores)))


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
