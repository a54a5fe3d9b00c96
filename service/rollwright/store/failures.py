"""How a store's troubles reach callers and the log.

The words are fixed, because a driver's own messages may quote an address, a key or data.
"""

import logging
from enum import StrEnum

from rollwright import limits
from rollwright.errors import Code, RollwrightError, limit_exceeded
from rollwright.store.interface import StoreState

logger = logging.getLogger("rollwright.store")

# Past this share of its capacity a store refuses new logs, so that open ones can finish.
NEARLY_FULL = 0.9


class Problem(StrEnum):
    UNREACHABLE = "The store cannot be reached."
    SLOW = "The store did not answer in time."
    FULL = "The store is full."
    READ_ONLY = "The store is read-only."
    CREDENTIALS = "The store refused this service's credentials."
    CERTIFICATE = "The store's TLS certificate could not be verified."
    REFUSED = "The store refused the command."
    REDIRECTED = "The store is a Redis Cluster, which needs a redis+cluster URL."
    NOT_A_CLUSTER = "The store is not a Redis Cluster, though its URL says so."
    LOCKED = "The store is locked by another process."
    UNUSABLE = "The store's file cannot be used."
    UNCONFIRMED = "The store's replicas did not confirm a write in time."
    CLOSED = "The store has been closed."


class UnavailableError(RollwrightError):
    def __init__(self, problem: Problem, may_have_been_stored: bool = False) -> None:
        advice = "Try again shortly."
        if may_have_been_stored:
            advice = "The change may have been stored: repeat the same request shortly."
        super().__init__(
            Code.STORE_UNAVAILABLE, f"{problem} {advice}", mayHaveBeenStored=may_have_been_stored
        )
        self.problem = problem
        self.may_have_been_stored = may_have_been_stored
        self.state = StoreState.FULL if problem is Problem.FULL else StoreState.DOWN


def log_too_long() -> RollwrightError:
    return limit_exceeded(
        f"A session or room holds at most {limits.LOG_ENTRIES:,} changes. Start a new one."
    )


class Condition:
    """Logs a problem when it begins and when it ends, however many calls it fails."""

    def __init__(self, recovery: str = "The store is working again.") -> None:
        self.is_failing = False
        self._recovery = recovery

    def fail(self, problem: str) -> None:
        if not self.is_failing:
            logger.warning(problem)
        self.is_failing = True

    def recover(self) -> None:
        if self.is_failing:
            logger.info(self._recovery)
        self.is_failing = False


class Fullness(Condition):
    def __init__(self) -> None:
        super().__init__("The store has room again.")

    def measure(self, used: float, capacity: float) -> None:
        if used < capacity * NEARLY_FULL:
            self.recover()
        else:
            self.fail("The store is nearly full: new logs are refused. Give it more room.")
