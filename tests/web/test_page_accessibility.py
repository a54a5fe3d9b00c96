import pytest
from playwright.sync_api import expect

from tests.support.browser import open_step, pick, press, type_in
from tests.support.server import ROOT

RUN_AXE = """async () => {
    for (const fold of document.querySelectorAll("details")) fold.open = true;
    for (const animation of document.getAnimations()) animation.finish();
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    return violations.filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}"""


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_axe_finds_no_serious_fault(visit, server, scheme, width):
    page = visit(f"{server.url}/#game=basic-fantasy", width=width, color_scheme=scheme)
    page.evaluate((ROOT / "web/node_modules/axe-core/axe.min.js").read_text())
    faults = []

    def check(selector):
        expect(page.locator(selector).first).to_be_visible()
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        faults.extend(page.evaluate(RUN_AXE))

    check(".welcome")
    type_in(page, Seed="tavern")
    press(page, "Roll scores, then choose")
    open_step(page, "Race")
    pick(page, "Dwarf")
    open_step(page, "Class")
    check(".options [aria-disabled=true]")
    press(page, "Finish the rest for me")
    page.set_viewport_size({"width": 1280, "height": 800})
    page.locator(".group .rolls").first.click()
    check(".outcome")
    page.set_viewport_size({"width": width, "height": 800})
    for view, selector in [("dice", ".pad"), ("odds&least=12", ".series"), ("tables", ".glossary")]:
        page.goto(f"{server.url}/#game=gist&view={view}")
        check(selector)

    page.goto(f"{server.url}/#game=gist&view=rooms")
    check(".outline")
    press(page, "Open room")
    check(".qr")
    type_in(page, Your_name="North")
    press(page, "Take a seat")
    press(page, "Roll scores, then choose")
    check(".arranger")
    press(page, "Rolls")
    check(".log .verified")
    press(page, "Seats")
    check(".seat")
    assert faults == []
