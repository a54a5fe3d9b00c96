"""Runs the benchmarks, and prints their results as Markdown. Progress goes to standard error."""

import argparse
import signal
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.machine import BenchmarkError, describe_machine
from benchmarks.peers.contenders import CONTENDERS
from benchmarks.peers.workloads import CLIENTS, WORKLOADS

PARTS = {
    "peers": "benchmarks.peers.run",
    "ratios": "benchmarks.ratios",
    "features": "benchmarks.features.run",
    "rooms": "benchmarks.rooms",
    "listeners": "benchmarks.listeners",
    "footprint": "benchmarks.footprint",
    "dice": "benchmarks.dice_part",
}


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; default all")
    add = parser.add_argument_group("peers").add_argument
    add("--servers", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    add("--workloads", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    add("--clients", nargs="+", choices=CLIENTS, default=list(CLIENTS))
    add("--warm-up", type=float, default=4, help="seconds before each round; default 4")
    add = parser.add_argument_group("several parts").add_argument
    add("--rounds", type=positive, help="default 3 for peers, 20 for listeners, else 5")
    add("--seconds", type=float, help="of one measurement; default 3 for peers, else 0.1 or 0.2")
    add = parser.add_argument_group("features").add_argument
    add("--only", default="", metavar="REGEX", help="the cases and commands whose names match")
    for flag, choices in (
        ("--stores", ["redis", "sqlite"]),
        ("--interfaces", ["graphql", "rest", "cli"]),
    ):
        add(flag, nargs="+", choices=choices, default=choices)
    add = parser.add_argument_group("listeners and footprint").add_argument
    add("--listeners", type=positive, default=2_000, help="default 2,000")
    add("--requests", type=positive, default=1_000_000, help="default 1,000,000")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(unknown)}: choose from {', '.join(PARTS)}")
    return options


def main() -> None:
    options = read_options()
    # Unwinding is what stops the servers.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))
    try:
        print(f"Command: `{' '.join(['scripts/benchmark', *sys.argv[1:]])}`\n")
        print(describe_machine(), flush=True)
        for part in options.parts or PARTS:
            print(f"\n## {part.capitalize()}", flush=True)
            with TemporaryDirectory(prefix="rollwright-benchmark-") as folder:
                import_module(PARTS[part]).run(options, Path(folder))
    except BenchmarkError as error:
        sys.exit(f"The benchmark failed: {error}")


main()
