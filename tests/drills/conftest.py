"""scripts/drill runs the drill_*.py files. Each drill states what it measured with `report`."""

import shlex
import shutil
import subprocess

import pytest

from tests.support.redis import RedisServer
from tests.support.server import ROOT


@pytest.fixture
def report(record_property):
    return lambda name, result: record_property("drill", (name, result))


@pytest.fixture
def run():
    """Gives a program's output, or skips the drill if the program is missing."""

    def run_program(*command, status=0):
        if shutil.which(command[0]) is None:
            pytest.skip(f"Needs {command[0]}.")
        result = subprocess.run(
            list(map(str, command)), cwd=ROOT, capture_output=True, encoding="utf-8", timeout=900
        )
        assert result.returncode == status, result.stdout[-2000:] + result.stderr[-2000:]
        return result.stderr if status else result.stdout

    return run_program


@pytest.fixture
def redis(tmp_path):
    """With the settings of deploy/redis.conf, but for its folder."""
    arguments = []
    for line in (ROOT / "deploy/redis.conf").read_text().splitlines():
        words = shlex.split(line, comments=True)
        if words and words[0] != "dir":
            arguments += [f"--{words[0]}", *words[1:]]
    with RedisServer(tmp_path, *arguments) as running:
        yield running


def pytest_terminal_summary(terminalreporter):
    rows = [
        f"| {value[0]} | {outcome} | {value[1]} |"
        for outcome in ("passed", "failed")
        for result in terminalreporter.getreports(outcome)
        for name, value in result.user_properties
        if name == "drill"
    ]
    if rows:
        terminalreporter.line(
            "\n".join(["", "| Drill | Outcome | Result |", "|---|---|---|", *rows])
        )
