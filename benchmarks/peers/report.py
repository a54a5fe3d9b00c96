"""The tables of the side-by-side benchmark."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from benchmarks.peers.contenders import CONTENDERS
from benchmarks.peers.load import Sample
from benchmarks.peers.workloads import CLIENTS, WORKLOADS
from benchmarks.tables import figure, print_table, verdict

_LEAST_BUSY = 0.9
_FLOORS = (("lookup", "rollwright", "empty"), ("lookup by REST", "rest", "empty-rest"))


class Result(NamedTuple):
    median: Sample
    least_cpu: float
    most_cpu: float


Key = tuple[str, str, str]
"""A workload, a kind of client, and a server."""
Results = Mapping[Key, Result]


def print_figures(results: Results, rounds: int, seconds: float) -> None:
    rows = [
        [
            f"{workload}, {client}",
            CONTENDERS[name].title,
            figure(sample.cpu_microseconds),
            f"{figure(least)}–{figure(most)}",
            figure(sample.requests_a_second) + " †" * (sample.server_busy < _LEAST_BUSY),
            figure(sample.p99_milliseconds),
            f"{sample.megabytes:.0f}",
            f"{sample.server_busy:.0%}",
            f"{sample.load_busy:.0%}",
        ]
        for (workload, client, name), (sample, least, most) in results.items()
    ]
    print_table(
        f"The median of {rounds} interleaved rounds of {seconds:g} s. The server has one core; wrk"
        f" and Redis share another. {WORKLOADS['lookup'].connections} connections, and"
        f" {WORKLOADS['party'].connections} for party.",
        [
            *("Workload", "Server", "CPU µs a request", "Range", "Requests a second", "p99 ms"),
            *("RSS MB", "Server busy", "Load core busy"),
        ],
        rows,
    )
    if any(result.median.server_busy < _LEAST_BUSY for result in results.values()):
        print(
            f"\n† The server ran for less than {_LEAST_BUSY:.0%} of the time: wrk, Redis or another"
            " process held it back. Its rate is understated, and its CPU time may be overstated."
        )


def print_targets(results: Results) -> None:
    costs = {key: result.median.cpu_microseconds for key, result in results.items()}
    if rows := [*_speed_rows(costs), *_cost_rows(costs)]:
        headings = ["Workload", "Against", "Ratio", "Must", "Aim"]
        print_table("Targets, as ratios of CPU time a request.", headings, rows)


def _speed_rows(costs: Mapping[Key, float]) -> Iterator[list[str]]:
    for workload, client in product(WORKLOADS, CLIENTS):
        others = (1.25, 3 if client == "browser" else 2)
        mercurius = {"lookup": (1, 1.2), "party": (3, 5)}.get(workload, others)
        for names, targets in ((("apollo", "yoga"), (2.5, 5)), (("mercurius",), mercurius)):
            if any((workload, client, name) not in costs for name in ("rollwright", *names)):
                continue
            cost, best = min((costs[workload, client, name], name) for name in names)
            ratio = cost / costs[workload, client, "rollwright"]
            verdicts = [verdict(f"{target}×", ratio >= target) for target in targets]
            against = CONTENDERS[best].title
            yield [f"{workload}, {client}", against, f"{ratio:.2f}× as fast", *verdicts]


def _cost_rows(costs: Mapping[Key, float]) -> Iterator[list[str]]:
    pairs = [
        (f"{title}, {client}", ("lookup", client, ours), ("lookup", client, floor), (2, 1.3))
        for title, ours, floor in _FLOORS
        for client in CLIENTS
    ]
    sheets = [("sheet", client, "rollwright") for client in ("browser", "bare")]
    for title, ours, other, targets in (*pairs, ("sheet, browser", *sheets, (1.6, 1.3))):
        if ours in costs and other in costs:
            ratio = costs[ours] / costs[other]
            verdicts = [verdict(f"at most {target}×", ratio <= target) for target in targets]
            against = f"{CONTENDERS[other[2]].title}, {other[1]}"
            yield [title, against, f"{ratio:.2f}× its cost", *verdicts]
