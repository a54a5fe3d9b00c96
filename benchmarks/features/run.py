"""Times every case, one call after another on one connection."""

import re
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.client import Client, Values, rest_request
from benchmarks.features.cases import Case, all_cases
from benchmarks.features.commands import print_commands
from benchmarks.peers.workloads import Request
from benchmarks.servers import Server, redis_beside_the_load, redis_version
from benchmarks.tables import figure, print_table, progress
from rollwright.api.rest.routes import Route

_FEWEST_CALLS = 5
_TITLES = {"graphql": "GraphQL", "rest": "REST", "redis": "Redis", "sqlite": "SQLite"}


class Timing(NamedTuple):
    cpu_microseconds: float
    latency_microseconds: float
    answer_bytes: int


# By a case's name, a store, and a route; GraphQL has no route.
Timings = dict[tuple[str, str, Route | None], Timing]


def run(options: Namespace, folder: Path) -> None:
    cases = [case for case in all_cases() if re.search(options.only, case.name)]
    interfaces = [each for each in options.interfaces if each != "cli"]
    timings: Timings = {}
    with redis_beside_the_load(folder) as redis:
        print(f"\n{redis_version(redis)}.")
        urls = {"redis": redis.url, "sqlite": f"sqlite:///{folder}/store.db"}
        for store in options.stores if interfaces else ():
            with Server(folder, urls[store]) as server:
                for case in cases:
                    progress(f"{store}: {case.name}")
                    for route, timing in _time_case(
                        server, case, interfaces, options.seconds or 0.1
                    ):
                        timings[case.name, store, route] = timing
        if timings:
            _print(cases, timings, options.stores, interfaces)
        if "cli" in options.interfaces:
            with Server(folder, redis.url) as server:
                print_commands(server, folder, options.only, options.rounds or 5)


def _time_case(
    server: Server, case: Case, interfaces: list[str], seconds: float
) -> Iterator[tuple[Route | None, Timing]]:
    with server.connection() as connection:
        client = Client(connection)
        values = case.source(client)
        if "graphql" in interfaces:
            yield None, _time_calls(server, client, values, case.graphql, seconds)
        for route in case.routes if "rest" in interfaces else ():
            yield route, _time_calls(server, client, values, partial(rest_request, route), seconds)


def _latency(client: Client, request: Request) -> float:
    started = time.perf_counter()
    client.send(request)
    return time.perf_counter() - started


def _time_calls(
    server: Server,
    client: Client,
    values: Iterator[Values],
    request_of: Callable[[Values], Request],
    seconds: float,
) -> Timing:
    """The first call compiles the operation, and the second shows how many fit into the time."""
    answer = client.send(request_of(next(values)))
    fitting = seconds / _latency(client, request_of(next(values)))
    requests: list[Request] = []
    deadline = time.perf_counter() + seconds
    while len(requests) < _FEWEST_CALLS or (
        len(requests) < fitting and time.perf_counter() < deadline
    ):
        requests.append(request_of(next(values)))
    before = server.cpu_seconds()
    latencies = [_latency(client, request) for request in requests]
    cpu = server.cpu_seconds() - before
    return Timing(1e6 * cpu / len(requests), 1e6 * median(latencies), len(answer))


def _print(cases: list[Case], timings: Timings, stores: list[str], interfaces: list[str]) -> None:
    columns = [(store, interface) for store in stores for interface in interfaces]
    rows = []
    for case in cases:
        for route in case.routes or [None]:
            found = [
                timings.get((case.name, store, None))
                if interface == "graphql"
                else route and timings.get((case.name, store, route))
                for store, interface in columns
            ]
            if first := next(filter(None, found), None):
                rows.append(_row(case, route, first, found))
    titles = [f"{_TITLES[interface]}, {_TITLES[store]}" for store, interface in columns]
    print_table(
        "The server's mean CPU time / the median latency, in µs a call, with every field selected."
        " Calls go one at a time, so each costs more than under load. The last two columns are of"
        " the first timing: its CPU time for each die, member, step, seat or game, and its answer.",
        ["Case", "Route", *titles, "CPU µs each", "kB"],
        rows,
    )


def _row(case: Case, route: Route | None, first: Timing, found: list[Timing | None]) -> list[str]:
    return [
        case.name,
        f"`{route.method} {route.path}`" if route else "",
        *(" / ".join(map(figure, timing[:2])) if timing else "" for timing in found),
        figure(first.cpu_microseconds / case.size) if case.size > 1 else "",
        figure(first.answer_bytes / 1000),
    ]
