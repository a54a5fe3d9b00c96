"""An operation's result, and how root fields are resolved into one."""

from collections.abc import Callable
from math import inf
from typing import Any

import msgspec

from rollwright.meter import Exhausted, meters
from rollwright.planner.errors import LocatedError, field_error_at
from rollwright.planner.roots import RootField

LARGE_ANSWER_COST = 100_000
"""The cost of an answer of about a megabyte."""


class Answer(msgspec.Struct):
    """`data` is None once a non-null root field has failed."""

    data: dict[str, Any] | None
    errors: list[LocatedError]
    cost: float = 0
    operation: str | None = None
    """For metrics: the name of its root fields, if they all have one name."""
    is_cacheable: bool = False
    """Whether it has no errors, and the same request gives it to anyone."""
    bodies: dict[str | None, bytes] | None = None
    """Set once the planner gives this same answer again, for callers to keep its encodings in."""

    def fail(self, root: RootField, error: Exception) -> None:
        self.errors += field_error_at(root.key, error, root.selected.locations).errors
        if self.data is None or root.is_required:
            self.data = None
        else:
            self.data[root.key] = None

    def joined(self, later: Answer) -> Answer:
        data = None if self.data is None or later.data is None else self.data | later.data
        return Answer(data, self.errors + later.errors, self.cost + later.cost)


def answer_within(
    roots: list[RootField], find: Callable[[RootField], Any], allowance: float, copying: float = 0
) -> Answer | None:
    """Completes the fields. If the allowance runs out it gives None, and can be rerun.

    `copying` is a further allowance, for cached JSON alone.
    """
    data: dict[str, Any] = {}
    answer = Answer(data, [])
    meter = meters.current
    meter.left, meter.copying_left = allowance, copying
    try:
        for root in roots:
            try:
                data[root.key] = root.finish(find(root), answer.errors)
            except Exception as error:
                answer.fail(root, error)
                if answer.data is None:
                    break
        answer.cost = allowance - meter.left + copying - meter.copying_left
    except Exhausted:
        return None
    finally:
        meter.left, meter.copying_left = inf, 0
    return answer
