import subprocess
import sys

import pytest

from rollwright import __version__
from tests.support.server import ROOT, Server, scores_of

LIBRARY = """
import importlib.metadata, pathlib, rollwright
hero = rollwright.game("gist").roll(seed="tavern")
print(importlib.metadata.version("rollwright"), hero.scores["mind"])
print(rollwright.replay(hero.receipt) == hero)
print(pathlib.Path(rollwright.__file__).with_name("py.typed").exists())
"""


def run(*command):
    subprocess.run(list(map(str, command)), check=True, capture_output=True)


def wheel(folder):
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """Of a new environment. The second install finds the dependencies of the first."""
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder)
    return folder / "bin"


@pytest.mark.parametrize("source", [wheel, lambda _: f"git+{ROOT.as_uri()}"], ids=["wheel", "git"])
def test_an_installed_copy_rolls_a_character(tmp_path, programs, source):
    run(programs / "pip", "uninstall", "--yes", "rollwright")
    pins = ROOT / "requirements.txt"
    run(programs / "pip", "install", "--no-compile", "-c", pins, source(tmp_path / "dist"))
    used = subprocess.check_output([programs / "python", "-c", LIBRARY], cwd=tmp_path, text=True)
    assert used.split() == [__version__, "9", "True", "True"]
    with Server(tmp_path, command=[programs / "rollwright"]) as server:
        session = server.graphql.rollCharacter(system="gist", seed="tavern")["session"]
        assert scores_of(session["character"]) == [6, 5, 9, 12]
        plugins = ("/foundry/module.zip", "/owlbear/popover.html")
        for path in ("/", "/client.js", "/graphiql", "/openapi.json", *plugins):
            assert server.http.get(path).status_code == 200
