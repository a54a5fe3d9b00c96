"""Prometheus metrics, summed over all workers.

Every label has a fixed set of values, so each worker counts in a flat array in shared memory.
That is exact at every scrape, and some ten times cheaper than prometheus_client's own counters.
"""

import mmap
import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, product
from pathlib import Path

from prometheus_client import CollectorRegistry, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily

from rollwright.errors import Code
from rollwright.store import StoreState, StoreStatus

INTERFACES = ("graphql", "rest", "websocket", "other")
_BOUNDS = (0.0001, 0.00025, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1.0, 2.5)
_CLASSES = ("2xx", "3xx", "4xx", "5xx")
_REFUSED = _CLASSES.index("4xx")
_FIRST_BUCKET = len(_CLASSES)
_SUM = _FIRST_BUCKET + len(_BOUNDS) + 1
_WIDTH = _SUM + 1
_CELL_BYTES = 8


class Metrics:
    def __init__(self, operations: Iterable[str], folder: Path | None) -> None:
        """Workers that share a `folder` report their sums."""
        series = list(product(INTERFACES, [None, *operations]))
        self._rows = {labels: _WIDTH * index for index, labels in enumerate(series)}
        self._errors = {code: _WIDTH * len(series) + index for index, code in enumerate(Code)}
        self._sockets = _WIDTH * len(series) + len(Code)
        self._folder = folder
        size = (self._sockets + 1) * _CELL_BYTES
        if folder is None:
            memory = mmap.mmap(-1, size)
        else:
            with (folder / str(os.getpid())).open("a+b") as file:
                file.truncate(size)
                memory = mmap.mmap(file.fileno(), size)
        self._cells = memoryview(memory).cast("d")
        self._store = StoreStatus(StoreState.OK)

    def observe(
        self,
        interface: str,
        operation: str | None,
        status: int,
        seconds: float,
        codes: Sequence[Code],
    ) -> None:
        cells = self._cells
        row = self._rows.get((interface, operation)) or self._rows[interface, None]
        cells[row + status // 100 - 2] += 1
        cells[row + _FIRST_BUCKET + bisect_left(_BOUNDS, seconds)] += 1
        cells[row + _SUM] += seconds
        for code in codes:
            cells[self._errors[code]] += 1

    def count_message(self, operation: str | None, codes: Sequence[Code]) -> None:
        row = self._rows.get(("websocket", operation)) or self._rows["websocket", None]
        self._cells[row + (_REFUSED if codes else 0)] += 1
        for code in codes:
            self._cells[self._errors[code]] += 1

    def set_sockets(self, count: int) -> None:
        self._cells[self._sockets] = count

    def exposition(self, store: StoreStatus) -> bytes:
        self._store = store
        registry = CollectorRegistry(auto_describe=False)
        registry.register(self)
        return generate_latest(registry)

    def _totals(self) -> list[float]:
        workers = []
        for path in self._folder.iterdir() if self._folder else ():
            cells = list(memoryview(path.read_bytes()).cast("d"))
            if len(cells) == len(self._cells):
                cells[self._sockets] *= _is_running(int(path.name))
                workers.append(cells)
        return [sum(column) for column in zip(*workers or [list(self._cells)], strict=True)]

    def collect(self) -> Iterator[Metric]:
        totals = self._totals()
        names = ["interface", "operation"]
        requests = CounterMetricFamily(
            "rollwright_requests", "Answers sent.", labels=[*names, "status"]
        )
        durations = HistogramMetricFamily(
            "rollwright_request_duration_seconds", "Time to make an HTTP answer.", labels=names
        )
        for (interface, operation), row in self._rows.items():
            labels = [interface, operation or "other"]
            for index, status in enumerate(_CLASSES):
                if totals[row + index]:
                    requests.add_metric([*labels, status], totals[row + index])
            counts = list(accumulate(totals[row + _FIRST_BUCKET : row + _SUM]))
            if counts[-1]:
                buckets = list(zip([*map(str, _BOUNDS), "+Inf"], counts, strict=True))
                durations.add_metric(labels, buckets, totals[row + _SUM])
        errors = CounterMetricFamily("rollwright_errors", "Errors sent.", labels=["code"])
        for code, cell in self._errors.items():
            errors.add_metric([code], totals[cell])
        store = GaugeMetricFamily(
            "rollwright_store_state", "1 for the state now.", labels=["state"]
        )
        for state in StoreState:
            store.add_metric([state], int(state is self._store.state))
        sockets = GaugeMetricFamily("rollwright_open_sockets", "WebSockets.", totals[self._sockets])
        yield from (requests, durations, errors, store, sockets)
        if usage := self._store.usage:
            yield GaugeMetricFamily("rollwright_store_used_bytes", "Bytes in use.", usage.used)
            yield GaugeMetricFamily(
                "rollwright_store_capacity_bytes", "The most it may hold.", usage.capacity
            )


def _is_running(pid: int) -> bool:
    if os.name != "posix":  # Elsewhere, any signal ends the process.
        return True
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True
