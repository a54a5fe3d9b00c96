"""Runs a compiled operation."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from functools import partial
from math import inf
from time import monotonic
from typing import Any

from graphql import GraphQLField
from msgspec import Raw

from rollwright import limits
from rollwright.callers import caller_is_gone, holding
from rollwright.errors import Code, RollwrightError
from rollwright.memory import MEGABYTE, Charge
from rollwright.meter import work_runner
from rollwright.planner.answers import Answer, answer_within
from rollwright.planner.arguments import Values
from rollwright.planner.errors import LocatedError, RequestError, masked
from rollwright.planner.roots import RootField
from rollwright.planner.scheduler import HEAVY_COST, Scheduler
from rollwright.planner.selections import BYTES_PER_UNIT
from rollwright.planner.work import (
    LARGE_VALUE_BYTES,
    OVERRUN_COST,
    RequestWork,
    caller_gone,
    loop_allowance,
    over_budget,
)
from rollwright.turns import next_turn

_SLOW_FAILURE_SECONDS = 0.1
_WORTH_CACHING = 2_000
"""The cost from which answers are cached: odds and whole packs, but not lookups or sheets."""
_MOST_COPYING = MEGABYTE // BYTES_PER_UNIT
"""How much cached JSON an answer may copy on the event loop, beyond its allowance."""
_RUNS_BETWEEN_TRIES = 16
"""After a try at that has run out, so many of the plan's runs go straight to a thread."""


class Plan:
    """An operation's compiled root fields. They run one after another, in queries too.

    A request is priced before it starts, and metered as it runs, since only then are the sizes of
    stored values and of an operator's tables known.
    """

    def __init__(self, roots: list[RootField], scheduler: Scheduler, *, writes: bool) -> None:
        self._roots = roots
        self._scheduler = scheduler
        self._cost = _within_budget(sum(root.cost for root in roots))
        self._estimated = [root for root in roots if root.estimate]
        self._waits = any(root.waits for root in roots)
        self._writes = writes and self._waits
        self._is_cacheable = all(root.is_cacheable for root in roots)
        self.cache_token = object() if self._is_cacheable and self._cost >= _WORTH_CACHING else None
        """Stands for this plan in the cache of answers, which must not keep plans alive."""
        self._runs_until_try = 0
        names = {root.selected.name for root in roots} - {"__typename"}
        self._only_field = names.pop() if len(names) == 1 else None

    def calls(self, variables: Values) -> list[tuple[GraphQLField, Values]]:
        """Each root field, with the keywords that its resolver would get."""
        return [(root.selected.field, root.arguments(variables)) for root in self._roots]

    async def run(self, variables: Values) -> Answer:
        """Raises RequestError if the work is over budget, or the server too busy for it."""
        roots, scheduler, cost = self._roots, self._scheduler, self._cost
        copying = 0
        if len(self._estimated) == 1 and cost <= HEAVY_COST:
            cost, copying = self._full_cost(variables)
        elif self._estimated:
            cost, copying = await self._metered_cost(variables)
        if self._waits:
            work = RequestWork(scheduler, self._writes)
            work_runner.set(work.run)
            scheduler.start_waiting(cost)
            try:
                if len(roots) == 1:
                    answer = await self._run_field(roots[0], variables, cost, work)
                else:
                    answer = await self._run_in_order(variables, cost, work)
            finally:
                scheduler.waiting -= 1
        else:
            find = partial(_resolved, variables)
            if cost <= HEAVY_COST:
                tried = answer_within(roots, find, HEAVY_COST)
            elif cost <= HEAVY_COST + min(copying, _MOST_COPYING):
                tried = await self._try_copying(find, cost)
            else:
                tried = None
            answer = tried or await self._compute_on_thread(roots, find, cost, 0)
            answer.is_cacheable = self._is_cacheable and not answer.errors
        answer.operation = self._only_field
        return answer

    async def _metered_cost(self, variables: Values) -> tuple[int, int]:
        """Estimates parse formulas and match names, which aliases can make heavy in itself."""
        cost, work = self._cost, RequestWork(self._scheduler, self._writes)
        try:
            if cost <= HEAVY_COST:
                return await work.run(partial(self._full_cost, variables))
            self._scheduler.admit(cost)
            return await work.run_on_thread(cost, partial(self._full_cost, variables))
        except RollwrightError as error:
            raise RequestError(LocatedError(error)) from None

    def _full_cost(self, variables: Values) -> tuple[int, int]:
        """The cost, and how much of it is copying."""
        cost, copying = self._cost, 0
        for root in self._estimated:
            further, copied = root.further_cost(variables)
            cost, copying = _within_budget(cost + further), copying + copied
        return cost, copying

    async def _try_copying(self, find: Callable[[RootField], Any], cost: int) -> Answer | None:
        """An answer that is heavy only in its cached JSON is quicker made on the event loop."""
        if self._runs_until_try:
            self._runs_until_try -= 1
            return None
        await self._scheduler.admit_and_take_turn(cost)
        if caller_is_gone():
            return _failed(self._roots[0], caller_gone())
        answer = answer_within(self._roots, find, HEAVY_COST, _MOST_COPYING)
        if answer is None:  # It will probably run out next time too.
            self._runs_until_try = _RUNS_BETWEEN_TRIES
        return answer

    async def _compute(
        self,
        roots: list[RootField],
        find: Callable[[RootField], Any],
        expected: int,
        spent: float = 0,
    ) -> Answer:
        if expected <= HEAVY_COST and (answer := answer_within(roots, find, loop_allowance(spent))):
            return answer
        return await self._compute_on_thread(roots, find, expected, spent)

    async def _compute_on_thread(
        self, roots: list[RootField], find: Callable[[RootField], Any], expected: int, spent: float
    ) -> Answer:
        def work() -> Answer | None:
            if caller_is_gone():
                return _failed(roots[0], caller_gone())
            return answer_within(roots, find, limits.REQUEST_BUDGET - spent)

        if expected <= HEAVY_COST:
            expected = OVERRUN_COST
        if not self._writes:
            self._scheduler.admit(expected)
        if answer := await self._scheduler.run(expected, work):
            return answer
        if not self._writes:
            raise RequestError(LocatedError(over_budget("more than that")))
        # A write has been stored, so the request cannot be refused as a whole.
        return _failed(roots[0], over_budget("more than that; it may have been stored"), inf)

    async def _run_field(
        self, root: RootField, variables: Values, cost: int, work: RequestWork
    ) -> Answer:
        try:
            if not root.waits:
                return await self._compute([root], partial(_resolved, variables), cost, work.spent)
            find = partial(_given, await _resolved(variables, root))
            if self._scheduler.waiting > 1 and (json := await root.cohorts.json_of(find(root))):
                return Answer({root.key: Raw(json)}, [], len(json) / BYTES_PER_UNIT)
            if answer := answer_within([root], find, loop_allowance(work.spent)):
                return answer
            if self._writes:
                with holding(Charge(LARGE_VALUE_BYTES)):
                    return await self._compute_on_thread([root], find, 0, work.spent)
            must_wait = self._scheduler.large_reads.locked()
            if must_wait:
                del find  # Reading it again is better than a queue of large values.
            async with self._scheduler.large_reads:
                if caller_is_gone():
                    raise caller_gone()
                if must_wait:
                    find = partial(_given, await _resolved(variables, root))
                return await self._compute_on_thread([root], find, 0, work.spent)
        except RequestError:
            raise
        except Exception as error:
            return _failed(root, error)

    async def _run_in_order(self, variables: Values, cost: int, work: RequestWork) -> Answer:
        answer = Answer({}, [])
        refusal: RollwrightError | None = None
        with holding(so_far := Charge(0)):
            for root in self._roots:
                # A field that is refused has waited for nothing.
                await next_turn()
                if caller_is_gone():
                    answer = Answer({}, [])
                    if not (self._writes and root.waits):
                        continue
                started = monotonic()
                if work.spent == inf:
                    part = _failed(root, over_budget("more than that, so this field was not run"))
                elif refusal and root.waits:
                    part = _failed(root, refusal)
                else:
                    part = await self._run_field(root, variables, cost, work)
                    work.spent += part.cost
                if part.errors and not refusal:
                    refusal = _after_timeout(part.errors[0].error, monotonic() - started)
                answer = answer.joined(part)
                if answer.data is None:
                    break
                if answer.cost < inf:
                    so_far.resize(int(BYTES_PER_UNIT * answer.cost) if answer.data else 0)
        return answer

    async def stream(self, variables: Values) -> AsyncGenerator[Answer]:
        """For a subscription. Raises RequestError if its source fails."""
        if not self._roots:
            return
        [root] = self._roots
        try:
            async with aclosing(_resolved(variables, root)) as values:
                async for value in values:
                    answer = await self._compute([root], partial(_given, value), 0)
                    answer.operation = self._only_field
                    yield answer
                    await next_turn()  # Or a long backlog would hold up everyone else.
        except RequestError:
            raise
        except Exception as error:
            raise RequestError(LocatedError(masked(error), root.selected.locations)) from None


def _failed(root: RootField, error: Exception, cost: float = 0) -> Answer:
    answer = Answer({}, [], cost)
    answer.fail(root, error)
    return answer


def _resolved(variables: Values, root: RootField) -> Any:
    return root.resolver(**root.arguments(variables))


def _given(value: Any, _: RootField) -> Any:
    return value


def _after_timeout(error: RollwrightError, seconds: float) -> RollwrightError | None:
    """One wait for a stuck store is enough for a request, however many fields need it."""
    if error.code is not Code.STORE_UNAVAILABLE or seconds < _SLOW_FAILURE_SECONDS:
        return None
    message = "The store is unavailable, so this field was not run. Try again."
    return RollwrightError(Code.STORE_UNAVAILABLE, message, mayHaveBeenStored=False)


def _within_budget(cost: int) -> int:
    if cost > limits.REQUEST_BUDGET:
        raise RequestError(LocatedError(over_budget(f"at least {cost:,}")))
    return cost
