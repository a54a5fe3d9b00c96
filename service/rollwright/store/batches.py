"""Groups concurrent calls, so that they share one round trip or one transaction."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from contextvars import Context
from math import inf
from time import perf_counter
from typing import Any, Protocol

from rollwright.store.failures import Cause, OutageLog, UnavailableError
from rollwright.turns import next_turn

TIMEOUT_SECONDS = 1.2
BATCH_SIZE = 256
_FILL_SECONDS = 0.005
_QUIET_TURN_SECONDS = 0.000_05
"""A longer turn is busy with other requests, whose calls may be next."""
_ENOUGH_CALLS = 32
"""A batch has a fixed cost of about two requests, which is little when so many share it."""


class Action(Protocol):
    @property
    def writes(self) -> bool: ...


class Batch[ActionT: Action, ArgumentsT]:
    deadline: float
    """Set when it is about to run."""

    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.opened = self.loop.time()
        self.calls: list[tuple[ActionT, ArgumentsT]] = []
        self.futures: list[asyncio.Future[Any]] = []
        self.may_have_run = False

    async def fill(self) -> None:
        """Takes more calls until a turn of the loop is quiet and brings none. It sets no timer."""
        while len(self.calls) < _ENOUGH_CALLS and self.loop.time() < self.opened + _FILL_SECONDS:
            size, turn_started = len(self.calls), perf_counter()
            await next_turn()
            if len(self.calls) == size and perf_counter() - turn_started < _QUIET_TURN_SECONDS:
                break


class Batcher[ActionT: Action, ArgumentsT](ABC):
    """Runs one batch at a time. Calls that arrive meanwhile form the next."""

    def __init__(self) -> None:
        self.outages = OutageLog()
        self._waiting: deque[Batch[ActionT, ArgumentsT]] = deque()
        self._runner: asyncio.Task[None] | None = None
        self._is_closed = False

    @abstractmethod
    async def run(self, batch: Batch[ActionT, ArgumentsT]) -> list[Any]:
        """A result or an exception for each call. Raising fails them all."""

    @abstractmethod
    def diagnose(self, error: Exception) -> UnavailableError: ...

    def timeout(self) -> float:
        return TIMEOUT_SECONDS

    def submit(self, action: ActionT, arguments: ArgumentsT) -> asyncio.Future[Any]:
        if self._is_closed:
            raise UnavailableError(Cause.CLOSED)
        waiting = self._waiting
        if not waiting or len(waiting[-1].futures) == BATCH_SIZE:
            waiting.append(Batch())
            if self._runner is None:
                # The runner serves many requests, so it takes the context of none.
                self._runner = asyncio.create_task(self._run_waiting(), context=Context())
        batch = waiting[-1]
        future = batch.loop.create_future()
        batch.calls.append((action, arguments))
        batch.futures.append(future)
        return future

    async def close(self) -> None:
        self._is_closed = True
        if self._runner is not None:
            await asyncio.shield(self._runner)

    async def _run_waiting(self) -> None:
        try:
            first_sent, last_ended = inf, -inf
            while self._waiting:
                await self._waiting[0].fill()
                batch = self._waiting.popleft()
                # Time spent behind a stuck batch counts. A long turn is no sign of a slow store.
                behind = max(0, last_ended - max(batch.opened, first_sent))
                now = batch.loop.time()
                batch.deadline, first_sent = now + self.timeout() - behind, min(now, first_sent)
                _settle(batch.futures, await self._run_in_time(batch))
                last_ended = batch.loop.time()
        finally:
            self._runner = None

    async def _run_in_time(self, batch: Batch[ActionT, ArgumentsT]) -> list[Any]:
        try:
            async with asyncio.timeout_at(batch.deadline):
                results = await self.run(batch)
        except UnavailableError as error:
            failure = error
        except TimeoutError:
            failure = UnavailableError(Cause.SLOW)
        except Exception as error:
            failure = self.diagnose(error)
        else:
            # Only a write shows recovery: reads also succeed on a store that refuses writes.
            if self.outages.is_failing and any(
                action.writes and not isinstance(result, Exception)
                for (action, _), result in zip(batch.calls, results, strict=True)
            ):
                self.outages.recover()
            return results
        self.outages.fail(failure.reason)
        return [failure.for_call(batch.may_have_run and action.writes) for action, _ in batch.calls]


def _settle(futures: list[asyncio.Future[Any]], results: list[Any]) -> None:
    for future, result in zip(futures, results, strict=True):
        if future.cancelled():
            continue
        if isinstance(result, Exception):
            future.set_exception(result)
        else:
            future.set_result(result)
