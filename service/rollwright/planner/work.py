"""Meters the synchronous work of resolvers that wait, and keeps it off the loop if it is heavy."""

from collections.abc import Callable
from contextlib import suppress
from math import inf

from rollwright import limits
from rollwright.callers import caller_is_gone, holding
from rollwright.errors import RollwrightError, invalid_input, limit_exceeded
from rollwright.memory import Charge
from rollwright.meter import Exhausted, meters
from rollwright.planner.errors import RequestError
from rollwright.planner.scheduler import HEAVY_COST, Scheduler, overloaded

OVERRUN_COST = 100_000
"""The cost assumed for work that ran out of its allowance on the event loop."""
LARGE_VALUE_BYTES = 1024 * 1024
"""The memory assumed for a stored value that is too large to handle on the event loop."""
_NOTICEABLE_COST = 1_000


def over_budget(cost: str) -> RollwrightError:
    return limit_exceeded(
        f"A request may cost {limits.REQUEST_BUDGET:,}, and this one costs {cost}."
        " Ask for fewer fields, members or dice, or split it."
    )


def caller_gone() -> RollwrightError:
    return invalid_input("The connection closed before the answer was made.")


def loop_allowance(spent: float) -> float:
    """What a request that has spent so much may spend in one stretch on the event loop."""
    left = limits.REQUEST_BUDGET - spent
    return HEAVY_COST if left > HEAVY_COST else max(left, 0)


class RequestWork:
    """One request's runner for `meter.run_metered`. Work that ends in a refusal counts too."""

    __slots__ = ("_scheduler", "_writes", "spent")

    def __init__(self, scheduler: Scheduler, writes: bool) -> None:
        self._scheduler = scheduler
        self._writes = writes
        self.spent: float = 0

    async def run[Result](self, work: Callable[[], Result]) -> Result:
        scheduler = self._scheduler
        if scheduler.owes_a_turn:
            await scheduler.take_turn()
        if not self._writes and caller_is_gone():
            raise caller_gone()  # Or a long read would go on holding memory for nobody.
        before = self.spent
        try:
            return self._within(loop_allowance(before), work)
        except Exhausted:
            pass
        finally:
            if self.spent - before > _NOTICEABLE_COST:
                scheduler.owes_a_turn = True
        self.spent = before  # The first try is thrown away.
        try:
            scheduler.admit(OVERRUN_COST)
        except RequestError:
            raise overloaded() from None  # For this field only: earlier ones may have been stored.
        with holding(Charge(LARGE_VALUE_BYTES)):
            return await self.run_on_thread(OVERRUN_COST, work)

    async def run_on_thread[Result](self, expected: int, work: Callable[[], Result]) -> Result:
        def within_budget() -> Result:
            return self._within(max(limits.REQUEST_BUDGET - self.spent, 0), work)

        if self.spent < limits.REQUEST_BUDGET:
            with suppress(Exhausted):
                return await self._scheduler.run(expected, within_budget)
        self.spent = inf
        raise over_budget("more than that")

    def _within[Result](self, allowance: float, work: Callable[[], Result]) -> Result:
        meter = meters.current
        meter.left = allowance
        try:
            return work()
        finally:
            self.spent += allowance - meter.left
            meter.left = inf
