"""The built files in the Python package are what the sources in web/ give."""

import re
import subprocess

import pytest

from rollwright.server.pages import WEB_FOLDER
from tests.support.browser import program
from tests.support.server import ROOT


def test_the_built_files_are_fresh():
    node = program("node")
    subprocess.run([ROOT / "scripts/setup-web"], check=True)
    result = subprocess.run(
        [node, ROOT / "web/build.js", "--check"], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr


def test_the_notice_names_each_bundled_library():
    bundled = re.findall(
        r"^==== (\S+)", (WEB_FOLDER / "client/licenses.txt").read_text(), re.MULTILINE
    )
    notice = (ROOT / "NOTICE.md").read_text()
    assert bundled
    assert [name for name in bundled if f"`{name}`" not in notice] == []


@pytest.mark.parametrize("folder", ["web", "web/vendor"])
def test_the_lock_file_suits_any_registry(folder):
    assert '"resolved": "http' not in (ROOT / folder / "package-lock.json").read_text()
