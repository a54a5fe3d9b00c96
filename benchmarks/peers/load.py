"""One run of wrk against one server."""

import secrets
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.machine import LOAD_CORE, BenchmarkError, run_tool
from benchmarks.peers.workloads import ATTRIBUTES, CLIENTS, STORED_SESSIONS, TOP_SCORE, Request
from benchmarks.servers import HOST, Server

_LONGEST_ANSWER_SECONDS = 60


class Sample(NamedTuple):
    requests: int
    cpu_microseconds: float
    requests_a_second: float
    p99_milliseconds: float
    megabytes: float
    server_busy: float
    load_busy: float


def _idle_seconds() -> float:
    return psutil.cpu_times(percpu=True)[LOAD_CORE].idle


def apply_load(
    server: Server, request: Request, client: str, connections: int, seconds: float
) -> Sample:
    """Any error fails the run."""
    settings = request._asdict() | {
        "headers": "".join(f"{name}: {text}\r\n" for name, text in CLIENTS[client].items()),
        "opening": '{"data":{' if request.body else "{",
        "attributes": " ".join(ATTRIBUTES),
        "top_score": TOP_SCORE,
        "sessions": STORED_SESSIONS,
        "seconds": seconds,
        "connections": connections,
        "run": secrets.randbits(31),
    }
    flags = ["--threads=1", f"--connections={connections}", f"--timeout={_LONGEST_ANSWER_SECONDS}"]
    flags += [f"--duration={int(seconds) + _LONGEST_ANSWER_SECONDS}"]
    flags += [f"--script={Path(__file__).with_name('load.lua')}", f"http://{HOST}:{server.port}"]
    cpu, idle, started = server.cpu_seconds(), _idle_seconds(), time.perf_counter()
    output = run_tool("wrk", *flags, "--", *(f"{name}={text}" for name, text in settings.items()))
    idle, wall = _idle_seconds() - idle, time.perf_counter() - started
    cpu = server.cpu_seconds() - cpu
    figures, _, first_failure = output.partition("RESULT")[2].partition("\n")
    requests, elapsed, p99, failures = map(float, figures.split())
    if failures or not elapsed:
        raise BenchmarkError(
            f"{failures:.0f} of {requests:.0f} requests failed, or some had no answer."
            f" {first_failure or output}"
        )
    return Sample(
        int(requests),
        1e6 * cpu / requests,
        requests / elapsed,
        p99 / 1000,
        server.megabytes(),
        min(1, cpu / elapsed),
        min(1, max(0, wall - idle) / elapsed),
    )
