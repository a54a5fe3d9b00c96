"""Lets the event loop's other tasks run.

Requests that arrive together also use this to stay in step. Each turn of the loop then runs one
short stretch of code for all of them, which the processor predicts far better than a long one.
"""

from collections.abc import Generator
from types import coroutine


@coroutine
def next_turn() -> Generator[None]:
    """What `asyncio.sleep(0)` does, with one coroutine less."""
    yield
