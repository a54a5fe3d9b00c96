from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.support.browser import Visitors, chromium, on_lan

expect.set_options(timeout=15_000)


# Not for the session: Playwright holds the thread's event loop, which async tests need.
@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    visitors = Visitors(browser)
    yield visitors
    visitors.close()


@pytest.fixture(scope="session")
def other_origin(tmp_path_factory):
    """An empty page on plain HTTP, as a virtual tabletop on a LAN is."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "index.html").write_text('<!doctype html><link rel="icon" href="data:,"><body>')
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        Thread(target=site.serve_forever).start()
        yield on_lan(f"http://127.0.0.1:{site.server_port}/")
        site.shutdown()


def with_client(page, server):
    page.evaluate(
        "async (url) => { window.rw = await import(url); window.client = rw.createClient(); }",
        f"{server.url}/client.js",
    )
    return page


@pytest.fixture
def plugin(visit, other_origin, server):
    """A page of another origin, with the module as `rw` and a client as `client`."""
    return with_client(visit(other_origin), server)


@pytest.fixture(scope="module")
def shared_page(browser, other_origin, server):
    """Like `plugin`, for tests that only call pure functions."""
    visitors = Visitors(browser)
    yield with_client(visitors(other_origin), server)
    visitors.close()
