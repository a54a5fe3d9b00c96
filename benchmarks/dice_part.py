"""Runs dice.py, which needs packages of its own."""

import sys
from argparse import Namespace
from pathlib import Path

from benchmarks.machine import ROOT, SERVER_CORE, pinned, run_tool


def run(_options: Namespace, _folder: Path) -> None:
    (ROOT / ".venv/benchmarks").mkdir(exist_ok=True)  # For the stamp that setup leaves.
    run_tool("scripts/setup", "benchmarks/requirements.txt")
    print("\n" + run_tool(*pinned(SERVER_CORE, sys.executable, "-m", "benchmarks.dice")))
