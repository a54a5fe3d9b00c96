"""The machine: its cores, its tools, and how it is described."""

import os
import platform
import re
import subprocess
from importlib.metadata import version
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]
_CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, LOAD_CORE = _CORES[0], _CORES[-1]
_PACKAGES = ("strawberry-graphql", "graphql-core", "uvicorn", "uvloop", "msgspec")


class BenchmarkError(Exception):
    """The figures would be wrong."""


def pinned(core: int, *command: object) -> list[str]:
    return ["taskset", "--cpu-list", str(core), *map(str, command)]


def run_tool(*command: str, folder: Path = ROOT) -> str:
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise BenchmarkError(f"{' '.join(command)} exited with {done.returncode}.\n{done.stdout}")
    return done.stdout.strip()


def need(program: str, debian_package: str | None = None) -> None:
    run_tool("scripts/need", program, debian_package or program)


def describe_machine() -> str:
    if SERVER_CORE == LOAD_CORE:
        raise BenchmarkError("It needs two cores: one for the server, and one for the load.")
    named = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    memory = psutil.virtual_memory().total / 2**30
    packages = ", ".join(f"{name} {version(name)}" for name in _PACKAGES)
    return (
        f"{named[1] if named else platform.machine()}, {len(_CORES)} cores, {memory:.0f} GiB,"
        f" Linux {platform.release()}; {psutil.cpu_percent(0.2):.0f}% busy before the run."
        f" Python {platform.python_version()}, {packages}."
    )
