"""An operation's result, and one metered stretch of making it."""

from collections.abc import Callable
from math import inf
from typing import Any

import msgspec
from graphql import GraphQLNonNull

from rollwright.meter import Exhausted, meter
from rollwright.planner.faults import Fault, failure_at
from rollwright.planner.roots import Root


class Answer(msgspec.Struct):
    """`data` is None once a non-null root field has failed."""

    data: dict[str, Any] | None
    faults: list[Fault]
    cost: float = 0

    def fail(self, root: Root, error: Exception) -> None:
        self.faults += failure_at(root.key, error, root.selected.nodes).faults
        if self.data is None or isinstance(root.selected.field.type, GraphQLNonNull):
            self.data = None
        else:
            self.data[root.key] = None

    def joined(self, later: "Answer") -> "Answer":
        data = None if self.data is None or later.data is None else self.data | later.data
        return Answer(data, self.faults + later.faults, self.cost + later.cost)


def answer_within(
    roots: list[Root], find: Callable[[Root], Any], allowance: float
) -> Answer | None:
    """None if the allowance runs out. This changes nothing, so it can be done again with more."""
    data: dict[str, Any] = {}
    answer = Answer(data, [])
    meter.left = allowance
    try:
        for root in roots:
            try:
                data[root.key] = root.finish(find(root), answer.faults)
            except Exception as error:
                answer.fail(root, error)
                if answer.data is None:
                    break
        answer.cost = allowance - meter.left
    except Exhausted:
        return None
    finally:
        meter.left = inf
    return answer
