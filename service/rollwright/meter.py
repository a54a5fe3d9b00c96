"""Counts the work whose size no estimate could know, such as a stored character's steps.

The planner sets an allowance around each stretch of synchronous work. Elsewhere there is no limit.
"""

import threading
from math import inf


class Exhausted(BaseException):
    """Not an `Exception`, so that it passes every handler on its way to whoever set the meter."""


class _Meter(threading.local):
    left: float = inf


meter = _Meter()


def spend(cost: float) -> None:
    """A unit is a field of an answer, or at most about a microsecond."""
    meter.left = left = meter.left - cost
    if left < 0:
        raise Exhausted
