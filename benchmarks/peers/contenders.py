"""The servers that are timed, and how each is started."""

import json
import sys
from pathlib import Path
from typing import Any, NamedTuple

import rollwright
from benchmarks.machine import need, run_tool
from benchmarks.peers.workloads import REST_LOOKUP, WORKLOADS, Request
from benchmarks.servers import ROLLWRIGHT

_FOLDER = Path(__file__).parent
_PYTHON_PEER = (sys.executable, "-m", "benchmarks.peers.python_peers")
OURS = (*ROLLWRIGHT, "serve")


class Contender(NamedTuple):
    title: str
    command: tuple[str, ...]
    is_rest: bool = False
    is_empty: bool = False

    @property
    def is_node(self) -> bool:
        return self.command[0] == "node"

    def request_for(self, workload: str) -> Request | None:
        if workload != "lookup" and (self.is_rest or self.is_empty):
            return None
        return REST_LOOKUP if self.is_rest else WORKLOADS[workload].request


def _node(title: str, script: str) -> Contender:
    return Contender(title, ("node", str(_FOLDER / script)))


CONTENDERS = {
    "rollwright": Contender("Rollwright", OURS),
    "rest": Contender("Rollwright, by REST", OURS, is_rest=True),
    "apollo": _node("Apollo Server", "apollo.js"),
    "yoga": _node("GraphQL Yoga", "yoga.js"),
    "mercurius": _node("Mercurius with JIT", "mercurius.js"),
    "strawberry": Contender("Strawberry with both caches", (*_PYTHON_PEER, "strawberry")),
    "empty": Contender("Empty ASGI app", (*_PYTHON_PEER, "empty"), is_empty=True),
    "empty-rest": Contender(
        "Empty ASGI app, by GET", (*_PYTHON_PEER, "empty"), is_rest=True, is_empty=True
    ),
}


def install_node_peers(folder: Path) -> str:
    """Also writes the expanded pack that they load into `folder`. Returns their versions."""
    need("node", "nodejs")
    need("npm")
    wanted = json.loads((_FOLDER / "package.json").read_text())["dependencies"]
    if any(_installed_version(name) != version for name, version in wanted.items()):
        flags = ("--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts")
        run_tool("npm", "install", *flags, "--loglevel=error", folder=_FOLDER)
    (folder / "packs.json").write_text(json.dumps([_pack_for_peers()]))
    versions = ", ".join(f"{name} {version}" for name, version in wanted.items())
    return f"Node {run_tool('node', '--version').removeprefix('v')}, {versions}"


def _pack_for_peers() -> dict[str, Any]:
    """The workloads make no choices, so the peers get only the formulas that need none."""
    game = rollwright.game("gaianar")
    pack, known = rollwright.plain(game.rules), game.roll().values
    return {**pack, "derived": [rule for rule in pack["derived"] if rule["key"] in known]}


def _installed_version(name: str) -> str | None:
    manifest = _FOLDER / "node_modules" / name / "package.json"
    return json.loads(manifest.read_text())["version"] if manifest.exists() else None
