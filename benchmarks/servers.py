"""Servers on loopback, each pinned to its core and stopped when its block ends."""

import ctypes
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Self

import psutil

from benchmarks.machine import LOAD_CORE, ROOT, SERVER_CORE, BenchmarkError, need, pinned
from tests.support.redis import HOST, RedisServer, free_port
from tests.support.server import clean_environment

ROLLWRIGHT = (str(Path(sys.executable).with_name("rollwright")),)
_START_SECONDS = 60


def server_environment() -> dict[str, str]:
    """With no APOLLO_KEY and with its telemetry off, Apollo Server reports to nobody."""
    kept = {name: text for name, text in clean_environment().items() if "APOLLO" not in name}
    return kept | {"NODE_ENV": "production", "APOLLO_TELEMETRY_DISABLED": "true"}


class Server:
    """`command` is given `--port` and `--store`."""

    def __init__(self, folder: Path, store: str, *command: str) -> None:
        self.port = free_port()
        command = command or (*ROLLWRIGHT, "serve")
        self._command = pinned(SERVER_CORE, *command, "--port", self.port, "--store", store)
        self._log = folder / f"server-{self.port}.log"

    def __enter__(self) -> Self:
        started = time.perf_counter()
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                self._command, cwd=ROOT, env=server_environment(), stdout=log, stderr=log
            )
        try:
            self._wait_for_an_answer()
        except BaseException:
            self.__exit__()
            raise
        self.start_seconds = time.perf_counter() - started
        # /proc counts in hundredths of a second, and this clock in nanoseconds.
        self._clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self._process.pid, ctypes.byref(self._clock))
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()

    def _wait_for_an_answer(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            with suppress(ConnectionError), self.connection() as connection:
                connection.request("GET", "/healthz")
                connection.getresponse().read()
                return
            time.sleep(0.005)
        raise BenchmarkError(f"{' '.join(self._command)} did not start:\n{self._log.read_text()}")

    @contextmanager
    def connection(self) -> Iterator[HTTPConnection]:
        connection = HTTPConnection(HOST, self.port, timeout=_START_SECONDS)
        try:
            yield connection
        finally:
            connection.close()

    def cpu_seconds(self) -> float:
        """User and system time, of all threads."""
        time.sleep(0.002)  # The kernel brings the clock up to date when the server goes to sleep.
        return time.clock_gettime(self._clock.value)

    def megabytes(self) -> float:
        return psutil.Process(self._process.pid).memory_info().rss / 1e6

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


@contextmanager
def redis_beside_the_load(folder: Path) -> Iterator[RedisServer]:
    """Moves this process to the load's core, where Redis and wrk then start too."""
    need("redis-server")
    os.sched_setaffinity(0, {LOAD_CORE})
    with RedisServer(folder) as redis:
        yield redis


def redis_version(redis: RedisServer) -> str:
    return f"Redis {redis.client().info('server')['redis_version']}"
