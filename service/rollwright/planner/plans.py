"""Runs a compiled operation."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from functools import partial
from typing import Any

import msgspec
from graphql import GraphQLNonNull

from rollwright import limits
from rollwright.errors import Code, RollwrightError
from rollwright.planner.arguments import Values
from rollwright.planner.capacity import HEAVY_COST, Capacity
from rollwright.planner.faults import Fault, RequestError, failure_at, masked
from rollwright.planner.roots import Root

Introspect = Callable[[Root, Values], Any]


class Answer(msgspec.Struct):
    """`data` is None once a non-null root field has failed."""

    data: dict[str, Any] | None
    faults: list[Fault]

    def fail(self, root: Root, error: Exception) -> None:
        self.faults += failure_at(root.key, error, root.selected.nodes).faults
        if self.data is None or isinstance(root.selected.field.type, GraphQLNonNull):
            self.data = None
        else:
            self.data[root.key] = None

    def settle(self, root: Root, value: Any) -> None:
        try:
            output = root.finish(value, self.faults)
        except Exception as error:
            self.fail(root, error)
        else:
            if self.data is not None:
                self.data[root.key] = output


class Plan:
    """Root fields run one after another, in queries too: none waits long."""

    def __init__(self, roots: list[Root], source: Any, capacity: Capacity) -> None:
        self._roots = roots
        self._source = source
        self._capacity = capacity
        self._cost = _within_budget(sum(root.cost for root in roots))
        self._estimated = [root for root in roots if root.estimate]
        self._waits = any(root.waits for root in roots)
        self.is_quick = not (self._waits or self._estimated or self._cost > HEAVY_COST)
        """True if `run_now` may be called on the event loop."""
        self.is_cacheable = all(root.is_cacheable for root in roots)
        names = {root.selected.name for root in roots} - {"__typename"}
        self.only_field = names.pop() if len(names) == 1 else None

    def run_now(self, variables: Values) -> Answer:
        answer = Answer({}, [])
        for root in self._roots:
            self._run_root(root, variables, answer)
            if answer.data is None:
                break
        return answer

    def _run_root(self, root: Root, variables: Values, answer: Answer) -> None:
        try:
            value = root.resolve(self._source, **root.arguments(variables))
        except Exception as error:
            answer.fail(root, error)
        else:
            answer.settle(root, value)

    async def run(self, variables: Values) -> Answer:
        """Raises RequestError if the work is over budget, or the server too busy for it."""
        capacity, cost = self._capacity, self._cost
        if self._estimated:
            if cost > HEAVY_COST:
                capacity.admit(cost)
                cost = await capacity.run(cost, partial(self._full_cost, variables))
            else:
                cost = self._full_cost(variables)
        capacity.admit(cost, waits=self._waits)
        if not self._waits:
            return await capacity.run(cost, partial(self.run_now, variables))
        capacity.waiting += 1
        try:
            return await self._run_waiting(variables, cost)
        finally:
            capacity.waiting -= 1

    def _full_cost(self, variables: Values) -> int:
        cost = self._cost
        for root in self._estimated:
            cost = _within_budget(cost + root.further_cost(self._source, variables))
        return cost

    async def _run_waiting(self, variables: Values, cost: int) -> Answer:
        answer = Answer({}, [])
        outage: RollwrightError | None = None
        for root in self._roots:
            if answer.data is None:
                break
            if not root.waits:
                await self._capacity.run(cost, partial(self._run_root, root, variables, answer))
                continue
            try:
                if outage:  # One timeout a request, however many fields need the store.
                    raise outage
                value = await root.resolve(self._source, **root.arguments(variables))
            except Exception as error:
                if isinstance(error, RollwrightError) and error.code is Code.STORE_UNAVAILABLE:
                    outage = error
                answer.fail(root, error)
                continue
            needed = cost - int(root.cost * (1 - root.share(value))) if root.share else cost
            if needed > HEAVY_COST:
                await self._capacity.run(needed, partial(answer.settle, root, value))
            else:
                answer.settle(root, value)
        return answer

    async def stream(self, variables: Values) -> AsyncGenerator[Answer, None]:
        """For a subscription. Raises RequestError if its source fails."""
        if not self._roots:
            return
        [root] = self._roots
        try:
            async with aclosing(root.resolve(self._source, **root.arguments(variables))) as values:
                async for value in values:
                    answer = Answer({}, [])
                    await self._capacity.run(self._cost, partial(answer.settle, root, value))
                    yield answer
        except Exception as error:
            raise RequestError(Fault(masked(error), root.selected.nodes)) from None


def _within_budget(cost: int) -> int:
    if cost > limits.REQUEST_BUDGET:
        raise RequestError.of(
            Code.LIMIT_EXCEEDED,
            f"The request would cost at least {cost:,}, and the budget is"
            f" {limits.REQUEST_BUDGET:,}. Ask for fewer fields, members or dice, or split it.",
        )
    return cost
