"""Counts the work whose size no estimate could know, such as a stored character's steps.

The planner sets an allowance around each stretch of synchronous work. Elsewhere there is no limit.
"""

import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from typing import Any


class Exhausted(BaseException):
    """Not an `Exception`, so that it passes every handler on its way to whoever set the meter."""


class Meter:
    def __init__(self) -> None:
        self.left: float = inf
        self.copying_left: float = 0
        """A further allowance, which only `spend_copying` can use."""


class _Meters(threading.local):
    """One for each thread. Reading a thread's own value is slow, so a function does it once."""

    def __init__(self) -> None:
        self.current = Meter()


meters = _Meters()


def spend(cost: float) -> None:
    """A unit is a field of an answer, or at most about a microsecond."""
    meter = meters.current
    meter.left -= cost
    if meter.left < 0:
        raise Exhausted


def spend_copying(cost: float) -> None:
    """For copying cached JSON, which takes as much memory as making it, but next to no time."""
    meter = meters.current
    if cost <= meter.copying_left:
        meter.copying_left -= cost
        return
    meter.left -= cost  # As in `spend`, which would cost every cached list a call.
    if meter.left < 0:
        raise Exhausted


@contextmanager
def prepaid(cost: float) -> Iterator[None]:
    """Work at a fixed price, so that whether it is cut short tells nothing of how it went."""
    spend(cost)
    meter = meters.current
    left, meter.left = meter.left, inf
    try:
        yield
    finally:
        meter.left = left


async def _run_unmetered(work: Callable[[], Any]) -> Any:
    return work()


work_runner: ContextVar[Callable[[Callable[[], Any]], Awaitable[Any]]] = ContextVar(
    "work_runner", default=_run_unmetered
)
"""The planner sets this for each request that waits."""


def run_metered[Result](work: Callable[[], Result]) -> Awaitable[Result]:
    """How a coroutine runs synchronous work, at its request's cost and off the loop if heavy.

    `work` may be cut short and run again on a thread, so it must change nothing.
    """
    return work_runner.get()(work)
