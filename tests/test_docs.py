"""The manual's examples run, its links lead somewhere, and its tables keep up with the code."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from graphql import parse, validate

from rollwright.api.graphql.schema import schema
from rollwright.api.rest.routes import ROUTES
from rollwright.errors import Code
from tests.support.server import ROOT, clean_environment

PAGES = {
    str(path.relative_to(ROOT)): path.read_text(encoding="utf-8")
    for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
}


def blocks(language):
    return [
        pytest.param(block, id=f"{name}:{number}")
        for name, text in PAGES.items()
        for number, block in enumerate(re.findall(rf"(?ms)^```{language}\n(.*?)^```", text), 1)
    ]


@pytest.mark.parametrize("block", blocks("console"))
def test_a_command_prints_what_the_manual_shows(server, block):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    examples = re.findall(r"(?ms)^\$ (.*?[^\\])\n(.*?)(?=^\$ |\Z)", block)
    assert examples
    for command, shown in examples:
        printed = subprocess.run(
            command.replace("http://127.0.0.1:8000", server.url),
            shell=True,
            cwd=ROOT,
            env=clean_environment(PATH=path, NO_PROXY="127.0.0.1"),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        ).stdout
        pattern = ".*?".join(map(re.escape, shown.strip().split("...")))
        assert re.fullmatch(pattern, printed.strip(), re.DOTALL), printed


@pytest.mark.parametrize("block", blocks("graphql"))
def test_an_operation_runs_or_with_variables_is_valid(server, block):
    assert validate(schema._schema, parse(block)) == []
    if "$" not in block:
        assert list(server.query(block)) == ["data"]


def test_the_worked_pack_is_the_one_that_is_tested():
    assert (ROOT / "tests/fixtures/packs-2/lantern.toml").read_text("utf-8") in PAGES[
        "docs/packs.md"
    ]


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_to_files_and_headings(name):
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", PAGES[name]):
        path = (ROOT / name).parent / target if target else ROOT / name
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_the_api_page_lists_every_route_and_code():
    for route in ROUTES:
        assert re.search(rf"`{route.field}` \|.*/v1{re.escape(route.path)}`", PAGES["docs/api.md"])
    assert [code for code in Code if f"| `{code}` |" not in PAGES["docs/api.md"]] == []
