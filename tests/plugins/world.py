"""A mock Foundry world, with the module installed from a service as Foundry would install it."""

from io import BytesIO
from zipfile import ZipFile

from playwright.sync_api import expect

from tests.support.browser import press

USERS = {"gm": "Gamemaster", "ann": "Ann", "bo": "<b>Bo</b> [[1d4]]"}


class World:
    def __init__(self, tabletop, visit, server, prefix="", system="dnd5e"):
        self.tabletop, self.visit, self.server, self.system = tabletop, visit, server, system
        manifest = server.http.get(f"{prefix}/foundry/module.json").json()
        with ZipFile(BytesIO(server.http.get(manifest["download"]).content)) as archive:
            archive.extractall(tabletop.folder / "modules" / manifest["id"])
        for key, name in USERS.items():
            user = {"_id": key, "name": name, "isGM": key == "gm", "active": True}
            tabletop.log.append({"path": "User", "action": "create", "data": user})

    def enter(self, user, beside=None):
        """On a new device, or in a tab beside another page."""
        page = beside.context.new_page() if beside else self.visit()
        page.goto(f"{self.tabletop.url}/foundry.html?user={user}&system={self.system}")
        expect(page.get_by_label("Chat")).to_be_enabled()
        return page

    def open_room(self, gm, game="srd-5.2", command="/rw"):
        earlier = gm.evaluate("game.settings.get('rollwright', 'room')")
        say(gm, command)
        gm.get_by_label("Game").select_option(game)
        press(gm, "Open room")
        gm.wait_for_function(
            "(was) => game.settings.get('rollwright', 'room') !== was", arg=earlier
        )
        self.room = gm.evaluate("JSON.parse(game.settings.get('rollwright', 'room')).id")

    def seated(self, user):
        page = self.enter(user)
        self.wait_for_seat(page)
        return page

    def wait_for_seat(self, page):
        seated = "(room) => game.user.getFlag('rollwright', 'seat')?.startsWith(room)"
        page.wait_for_function(seated, arg=self.room)

    @property
    def seats(self):
        return self.server.rest.room(id=self.room)["seats"]

    @property
    def events(self):
        return self.server.rest.roomTranscript(room=self.room)["events"]


def say(page, text):
    page.get_by_label("Chat").fill(text)
    page.get_by_label("Chat").press("Enter")


def expect_notice(page, text):
    expect(page.locator("#notifications li").last).to_contain_text(text)


def keys_of(page):
    """Those that the module gives to the page in its window."""
    say(page, "/rw")
    link = page.locator("#rollwright iframe").get_attribute("src")
    return dict(pair.split("=") for pair in link.partition("#")[2].split("&"))
