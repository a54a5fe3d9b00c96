"""Runs a compiled operation."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from functools import partial
from math import inf
from time import monotonic
from typing import Any

from rollwright import limits
from rollwright.errors import Code, RollwrightError, limit_exceeded
from rollwright.planner.answers import Answer, answer_within
from rollwright.planner.arguments import Values
from rollwright.planner.capacity import HEAVY_COST, Capacity
from rollwright.planner.faults import Fault, RequestError, masked
from rollwright.planner.roots import Root

_SURPRISE_COST = 100_000
"""What work counts for in the queue when it has proved heavier than it looked."""
_SLOW_FAILURE_SECONDS = 0.1


class Plan:
    """Root fields run one after another, in queries too: none waits long.

    A request is priced before it starts, and metered as it runs, since only then are the sizes of
    stored values and of an operator's tables known.
    """

    def __init__(self, roots: list[Root], source: Any, capacity: Capacity, *, writes: bool) -> None:
        self._roots = roots
        self._source = source
        self._capacity = capacity
        self._cost = _within_budget(sum(root.cost for root in roots))
        self._estimated = [root for root in roots if root.estimate]
        self._waits = any(root.waits for root in roots)
        self._writes = writes and self._waits
        self._is_quick = not (self._waits or self._estimated or self._cost > HEAVY_COST)
        self.is_cacheable = all(root.is_cacheable for root in roots)
        names = {root.selected.name for root in roots} - {"__typename"}
        self.only_field = names.pop() if len(names) == 1 else None

    def _resolve(self, variables: Values, root: Root) -> Any:
        return root.resolve(self._source, **root.arguments(variables))

    def run_if_quick(self, variables: Values) -> Answer | None:
        """Spares a lookup the cost of a coroutine. Call `run` if it gives None."""
        if not self._is_quick:
            return None
        return answer_within(self._roots, partial(self._resolve, variables), HEAVY_COST)

    async def run(self, variables: Values) -> Answer:
        """Raises RequestError if the work is over budget, or the server too busy for it."""
        capacity, cost = self._capacity, self._cost
        if self._estimated and cost > HEAVY_COST:
            capacity.admit(cost)
            cost = await capacity.run(cost, partial(self._full_cost, variables))
        elif self._estimated:
            cost = self._full_cost(variables)
        if not self._waits:
            return await self._compute(self._roots, partial(self._resolve, variables), cost)
        capacity.admit(cost, waits=True)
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

    async def _compute(
        self, roots: list[Root], find: Callable[[Root], Any], expected: int, spent: float = 0
    ) -> Answer:
        left = limits.REQUEST_BUDGET - spent
        if expected <= HEAVY_COST:
            if answer := answer_within(roots, find, min(HEAVY_COST, left)):
                return answer
            expected = _SURPRISE_COST
        if not self._writes:
            self._capacity.admit(expected)
        if answer := await self._capacity.run(expected, partial(answer_within, roots, find, left)):
            return answer
        if not self._writes:
            raise RequestError(Fault(_over_budget("more than that")))
        # A write has been stored, so the request cannot be refused as a whole.
        answer = Answer({}, [], inf)
        answer.fail(roots[0], _over_budget("more than that; it may have been stored"))
        return answer

    async def _run_waiting(self, variables: Values, cost: int) -> Answer:
        answer: Answer | None = None
        refusal: RollwrightError | None = None
        for root in self._roots:
            spent = answer.cost if answer else 0
            started = monotonic()
            try:
                if spent == inf:
                    raise _over_budget("more than that, so this field was not run")
                if not root.waits:
                    part = await self._compute(
                        [root], partial(self._resolve, variables), cost, spent
                    )
                elif refusal:
                    raise refusal
                else:
                    value = await self._resolve(variables, root)
                    part = await self._compute([root], partial(_given, value), 0, spent)
            except RequestError:
                raise
            except Exception as error:
                (part := Answer({}, [])).fail(root, error)
                refusal = refusal or _after_timeout(part.faults[0].error, monotonic() - started)
            answer = answer.joined(part) if answer else part
            if answer.data is None:
                break
        return answer or Answer({}, [])

    async def stream(self, variables: Values) -> AsyncGenerator[Answer, None]:
        """For a subscription. Raises RequestError if its source fails."""
        if not self._roots:
            return
        [root] = self._roots
        try:
            async with aclosing(self._resolve(variables, root)) as values:
                async for value in values:
                    yield await self._compute([root], partial(_given, value), 0)
                    await asyncio.sleep(0)  # Or a long backlog would hold up everyone else.
        except RequestError:
            raise
        except Exception as error:
            raise RequestError(Fault(masked(error), root.selected.nodes)) from None


def _given(value: Any, _: Root) -> Any:
    return value


def _after_timeout(error: RollwrightError, seconds: float) -> RollwrightError | None:
    """One wait for a stuck store is enough for a request, however many fields need it."""
    if error.code is not Code.STORE_UNAVAILABLE or seconds < _SLOW_FAILURE_SECONDS:
        return None
    message = "The store is unavailable, so this field was not run. Try again."
    return RollwrightError(Code.STORE_UNAVAILABLE, message, mayHaveBeenStored=False)


def _over_budget(cost: str) -> RollwrightError:
    return limit_exceeded(
        f"A request may cost {limits.REQUEST_BUDGET:,}, and this one costs {cost}."
        " Ask for fewer fields, members or dice, or split it."
    )


def _within_budget(cost: int) -> int:
    if cost > limits.REQUEST_BUDGET:
        raise RequestError(Fault(_over_budget(f"at least {cost:,}")))
    return cost
