"""Times each command of the command line, from its start to its exit."""

import json
import re
import resource
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.client import Client
from benchmarks.features import sources
from benchmarks.machine import ROOT, SERVER_CORE, BenchmarkError, pinned
from benchmarks.servers import ROLLWRIGHT, Server, server_environment
from benchmarks.tables import figure, print_table

LOOKUP = ("lookup", "gaianar", "strength", "18")


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_command(arguments: tuple[str, ...], rounds: int) -> tuple[float, float]:
    """The median seconds of CPU time, and of waiting."""
    cpu, wall = [], []
    for _ in range(rounds):
        used, started = _children_cpu_seconds(), time.perf_counter()
        command = pinned(SERVER_CORE, *ROLLWRIGHT, *arguments)
        done = subprocess.run(command, env=server_environment(), capture_output=True, text=True)
        wall.append(time.perf_counter() - started)
        cpu.append(_children_cpu_seconds() - used)
        if done.returncode:
            raise BenchmarkError(f"rollwright {arguments[0]} failed: {done.stderr or done.stdout}")
    return median(cpu), median(wall)


def _commands(client: Client, folder: Path) -> Iterator[tuple[str, tuple[str, ...]]]:
    for line in (
        *("systems", " ".join(LOOKUP), "roll gaianar", "roll gaianar --formula 4d6kh3"),
        *("roll gaianar --party 100", "roll gaianar --party 1000", "dice 10d6", "dice 1000d6"),
        *("odds 4d6kh3", "odds 100d100", "packs schema"),
    ):
        yield line, tuple(line.split())
    yield (
        "packs check",
        ("packs", "check", str(ROOT / "service/rollwright/rules/packs/2-gaianar.toml")),
    )
    for steps in (10, 1_000):
        yield (
            f"replay, {steps:,} steps",
            ("replay", next(sources.receipts(steps)(client))["receipt"]),
        )
    for seats in (10, 100):
        room = sources.Room(client, seats, seats)
        client.call("revealRoom", "id", **room.host)
        transcript = folder / f"transcript-{seats}.json"
        transcript.write_text(json.dumps(client.call("roomTranscript", room=room.id)))
        yield f"verify, {seats} seats", ("verify", str(transcript))


def print_commands(server: Server, folder: Path, only: str, rounds: int) -> None:
    with server.connection() as connection:
        commands = list(_commands(Client(connection), folder))
    rows = [
        [f"`{name}`", *(figure(1000 * seconds) for seconds in time_command(arguments, rounds))]
        for name, arguments in commands
        if re.search(only, name)
    ]
    if rows:
        print_table(
            f"Commands: the median of {rounds} runs.", ["Command", "CPU ms", "Wall ms"], rows
        )
