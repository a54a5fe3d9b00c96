"""What server/pages.py serves, and the explorers."""

import gzip
import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from rollwright.server.pages import WEB_FOLDER
from tests.support.browser import press, program
from tests.support.server import ROOT


def contents(folder):
    return {
        file.name: gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        for file in folder.iterdir()
    }


def in_editor(page, name, call, *arguments):
    """Calls a method of the Monaco model, as an editor draws only the lines in view."""
    return page.evaluate(
        """([name, call, values]) => __MONACO.editor.getModels()
            .find(({ uri }) => uri.path.includes(name))[call](...values)""",
        [name, call, arguments],
    )


def execute(page, operation):
    # GraphiQL reads a changed query after a pause, and then names it beside the button.
    expect(page.locator(".graphiql-execute-button-name")).to_have_text(operation)
    press(page, "Run operation")


def test_the_page_has_a_strict_policy_and_a_tag(server):
    response = server.http.get("/")
    policy = response.headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
    assert response.headers["x-content-type-options"] == "nosniff"
    again = server.http.get("/", headers={"if-none-match": response.headers["etag"]})
    assert again.status_code == 304


def test_a_file_is_kept_for_good_only_under_its_own_version(server):
    page = server.http.get("/")
    assert page.headers["cache-control"] == "no-cache"
    links = re.findall(r'"([\w./]+\?v=\w+)"', page.text)
    assert len(links) == 3
    for link in links:
        assert "immutable" in server.http.get(f"/{link}").headers["cache-control"]
        assert server.http.get(f"/{link}0").headers["cache-control"] == "no-cache"


@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_a_packed_file_arrives_whole(server, encoding):
    response = server.http.get("/vendor/swagger-ui.css", headers={"accept-encoding": encoding})
    assert response.headers.get("content-encoding", "identity") == encoding
    assert response.content == gzip.decompress(
        (WEB_FOLDER / "vendor/swagger-ui.css.gz").read_bytes()
    )


@pytest.mark.parametrize("path", ["/page/none.js", "/page/%2E%2E", "/page/..%2Fpackage.json"])
def test_nothing_else_is_served(server, path):
    assert server.http.get(path).json()["code"] == "NOT_FOUND"


def test_no_script_names_a_game(catalog):
    names = "|".join(re.escape(name) for game in catalog.values() for name in (game.id, game.name))
    named = re.compile(rf"\b({names})\b", re.IGNORECASE)
    assert not [file for file in WEB_FOLDER.rglob("*.js") if named.search(file.read_text())]


def test_the_vendored_files_are_the_declared_packages(tmp_path):
    program("npm")
    subprocess.run([ROOT / "scripts/vendor", tmp_path], check=True, capture_output=True)
    assert contents(tmp_path) == contents(WEB_FOLDER / "vendor")


def test_graphiql_runs_its_examples_and_a_subscription(visit, server):
    page = visit(f"{server.url}/graphiql")
    result = page.locator(".result-window")
    fields = ["lookup", "systems", "odds", "rollDice", "rollCharacter", "openRoom"]
    expect(page.locator(".graphiql-tab-button")).to_have_count(len(fields))
    expect(page.locator(".graphiql-query-editor")).to_contain_text("lookup")
    for tab, field in zip(page.locator(".graphiql-tab-button").all(), fields, strict=True):
        tab.click()
        execute(page, tab.inner_text())
        expect(result).to_contain_text(f'"{field}"')
        answer = json.loads(in_editor(page, "response", "getValue"))
        assert list(answer) == ["data"]
    room = answer["data"]["openRoom"]["room"]["id"]
    feed = f'subscription Feed {{ roomEvents(room: "{room}") {{ event {{ kind }} }} }}'
    in_editor(page, "operation", "setValue", feed)
    execute(page, "Feed")
    expect(result).to_contain_text("OPENED")


def test_graphiqls_workers_and_late_scripts_run_under_the_policy(visit, server):
    page = visit(f"{server.url}/graphiql")
    editor = page.locator(".graphiql-query-editor")
    expect(editor).to_contain_text("lookup")
    expect(page.get_by_role("contentinfo")).to_contain_text("types")
    in_editor(page, "operation", "setValue", "query($f:String!){odds(formula:$f){maen}}")
    expect(editor.locator(".squiggly-error")).to_have_count(1)
    press(page, "Prettify editors")
    expect(editor).to_contain_text("odds(formula: $f)")

    in_editor(page, "operation", "setValue", "query($f:String!){odds(formula:$f){mean}}")
    press(page, "Show editor tools")
    in_editor(page, "variables", "setValue", '{"f":6}')
    variables = page.get_by_role("region", name="Variables and Headers")
    expect(variables.locator(".squiggly-error")).to_have_count(1)
    press(page, "Prettify editors")
    expect(variables).to_contain_text('"f": 6')

    for plugin in ("Documentation Explorer", "History", "Query Builder", "Collections"):
        press(page, f"Show {plugin}")
        expect(page.get_by_role("button", name=f"Hide {plugin}")).to_be_visible()
