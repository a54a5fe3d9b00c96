"""The tables of the side-by-side benchmark."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from benchmarks.peers.contenders import CONTENDERS
from benchmarks.peers.load import Sample
from benchmarks.peers.workloads import WORKLOADS
from benchmarks.tables import figure, print_table, verdict

_LEAST_BUSY = 0.9


class Result(NamedTuple):
    median: Sample
    least_cpu: float
    most_cpu: float


Results = Mapping[tuple[str, str], Result]


def print_figures(results: Results, rounds: int, seconds: float) -> None:
    rows = [
        [
            workload,
            CONTENDERS[name].title,
            figure(sample.cpu_microseconds),
            f"{figure(least)}–{figure(most)}",
            figure(sample.requests_a_second) + " †" * (sample.server_busy < _LEAST_BUSY),
            figure(sample.p99_milliseconds),
            f"{sample.megabytes:.0f}",
            f"{sample.server_busy:.0%}",
            f"{sample.load_busy:.0%}",
        ]
        for (workload, name), (sample, least, most) in results.items()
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
    if rows := [*_speed_rows(costs), *_floor_rows(costs)]:
        headings = ["Workload", "Against", "Ratio", "Must", "Aim"]
        print_table("Targets, as ratios of CPU time a request.", headings, rows)


def _speed_rows(costs: Mapping[tuple[str, str], float]) -> Iterator[list[str]]:
    for workload in WORKLOADS:
        is_lookup = workload == "lookup"
        targets = [
            (("apollo", "yoga"), 2, 3 if is_lookup else 5),
            (("strawberry",), 7, 12 if is_lookup else 20),
        ]
        if workload in ("sheet", "party"):
            targets.append((("mercurius",), 1, 2))
        for names, must, aim in targets:
            if any((workload, name) not in costs for name in ("rollwright", *names)):
                continue
            cost, best = min((costs[workload, name], name) for name in names)
            ratio = cost / costs[workload, "rollwright"]
            against = CONTENDERS[best].title + ", the better of Apollo and Yoga" * (len(names) > 1)
            verdicts = [verdict(f"{target}×", ratio >= target) for target in (must, aim)]
            yield [workload, against, f"{ratio:.2f}× as fast", *verdicts]


def _floor_rows(costs: Mapping[tuple[str, str], float]) -> Iterator[list[str]]:
    for title, ours, floor in (
        ("lookup", "rollwright", "empty"),
        ("lookup by REST", "rest", "empty-rest"),
    ):
        if ("lookup", ours) in costs and ("lookup", floor) in costs:
            ratio = costs["lookup", ours] / costs["lookup", floor]
            verdicts = [verdict(f"at most {target}×", ratio <= target) for target in (2, 1.3)]
            yield [title, CONTENDERS[floor].title, f"{ratio:.2f}× its cost", *verdicts]
