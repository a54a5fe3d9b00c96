"""How soon a worker and a command answer, and a worker's memory after long and varied use."""

import random
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.client import Client, rest_request
from benchmarks.features.cases import Case, all_cases
from benchmarks.features.commands import LOOKUP, time_command
from benchmarks.peers.workloads import Request
from benchmarks.servers import Server, redis_beside_the_load
from benchmarks.tables import figure, print_table, progress, verdict

_START_SECONDS = 1.5
_LOOKUP_SECONDS = 0.3
_MEGABYTES = 150
_STAGES = 10


def run(options: Namespace, folder: Path) -> None:
    rounds = options.rounds or 5
    with redis_beside_the_load(folder) as redis:
        start = median(_start_seconds(folder, redis.url) for _ in range(rounds))
        _, lookup = time_command(LOOKUP, rounds)
        with Server(folder, redis.url) as server:
            stages = list(_memory_by_stage(server, options.requests))
            peak = server.peak_megabytes()
    requests, last = stages[-1]
    measures = (
        (f"From launch to a worker's first answer, median of {rounds}", start, _START_SECONDS, "s"),
        (f"`rollwright lookup`, median of {rounds}", lookup, _LOOKUP_SECONDS, "s"),
        (f"RSS after {requests:,} varied requests", last, _MEGABYTES, "MB"),
    )
    rows = [
        [name, f"{figure(value)} {unit}", verdict(f"{target} {unit}", value <= target)]
        for name, value, target, unit in measures
    ]
    print_table("One worker, on Redis.", ["Measure", "Result", "Target"], rows)
    print_table(
        f"RSS on the way; its peak was {peak:.0f} MB. The mix draws on every case of `features`.",
        ["Requests", *(f"{sent:,}" for sent, _ in stages)],
        [["MB", *(f"{megabytes:.0f}" for _, megabytes in stages)]],
    )


def _start_seconds(folder: Path, store: str) -> float:
    with Server(folder, store) as server:
        return server.start_seconds


def _memory_by_stage(server: Server, requests: int) -> Iterator[tuple[int, float]]:
    """Requests that set a case up count too."""
    with server.connection() as connection:
        client = Client(connection)
        mix = _mix(client, all_cases())
        for stage in range(_STAGES + 1):
            while client.requests < requests * stage / _STAGES:
                client.send(next(mix))
            progress(f"{client.requests:,} requests: {server.megabytes():.0f} MB")
            yield client.requests, server.megabytes()


def _mix(client: Client, cases: list[Case]) -> Iterator[Request]:
    chance = random.Random(1)
    sources = [(case, case.routes, case.source(client)) for case in cases]
    deck = [each for each in sources for _ in range(each[0].share)]
    while True:
        chance.shuffle(deck)
        for case, routes, values in deck:
            if routes and chance.random() < 0.5:
                yield rest_request(chance.choice(routes), next(values))
            else:
                yield case.graphql(next(values))
