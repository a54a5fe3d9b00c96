"""How a store's failures reach callers and the log.

The words are fixed, because a driver's own messages may quote an address, a key or data.
"""

import logging
from enum import StrEnum

from rollwright.errors import Code, RollwrightError
from rollwright.store.interface import StoreState, StoreStatus
from rollwright.store.space import Usage

logger = logging.getLogger("rollwright.store")


class Cause(StrEnum):
    UNREACHABLE = "The store cannot be reached."
    SLOW = "The store did not answer in time."
    FULL = "The store is full."
    SHARE_USED = "Your network address has used up its share of the store."
    READ_ONLY = "The store is read-only."
    CREDENTIALS = "The store refused this service's credentials."
    CERTIFICATE = "The store's TLS certificate could not be verified: {}."
    REFUSED = "The store refused the command."
    FORBIDDEN_COMMAND = "The store does not allow {}."
    HIDDEN_REPLICAS = (
        "The store answers neither INFO replication nor ROLE, so room moves and deletions cannot"
        " be confirmed. Allow one of them, or add replicas=N to the store's URL."
    )
    REDIRECTED = "The store is a Redis Cluster, which needs a redis+cluster URL."
    NOT_A_CLUSTER = "The store is not a Redis Cluster, though its URL says so."
    LOCKED = "The store is locked by another process."
    UNUSABLE = "The store's file cannot be used."
    UNCONFIRMED = "The store's replicas did not confirm a write in time."
    CLOSED = "The store has been closed."


_SCOPES = {Cause.FULL: "store", Cause.SHARE_USED: "address"}
_NEED_THE_OPERATOR = (
    Cause.CREDENTIALS,
    Cause.CERTIFICATE,
    Cause.FORBIDDEN_COMMAND,
    Cause.HIDDEN_REPLICAS,
    Cause.REDIRECTED,
    Cause.NOT_A_CLUSTER,
)


class UnavailableError(RollwrightError):
    """The store cannot serve a call. `detail` fills the blank in the cause's text."""

    def __init__(self, cause: Cause, may_have_been_stored: bool = False, detail: str = "") -> None:
        self.cause = cause
        self.may_have_been_stored = may_have_been_stored
        self.reason = cause.format(detail)
        self._detail = detail
        if scope := _SCOPES.get(cause):
            advice = "Delete sessions or rooms that you no longer need, or tell the operator."
            super().__init__(Code.STORE_FULL, f"{self.reason} {advice}", scope=scope)
            return
        if cause in _NEED_THE_OPERATOR:
            advice = "The service's operator must fix this."
        elif may_have_been_stored:
            advice = "The change may have been stored: repeat the same request shortly."
        else:
            advice = "Try again shortly."
        message = f"{self.reason} {advice}"
        super().__init__(Code.STORE_UNAVAILABLE, message, mayHaveBeenStored=may_have_been_stored)

    def for_call(self, may_have_been_stored: bool) -> UnavailableError:
        return UnavailableError(self.cause, may_have_been_stored, self._detail)

    def as_status(self) -> StoreStatus:
        state = StoreState.FULL if self.cause is Cause.FULL else StoreState.DOWN
        return StoreStatus(state, (self.reason,))


class OutageLog:
    """Logs a problem when it begins and when it ends, however many calls it fails."""

    def __init__(self, recovery: str = "The store is working again.") -> None:
        self.is_failing = False
        self._recovery = recovery

    def fail(self, reason: str) -> None:
        if not self.is_failing:
            logger.warning(reason)
        self.is_failing = True

    def recover(self) -> None:
        if self.is_failing:
            logger.info(self._recovery)
        self.is_failing = False


class FullnessLog(OutageLog):
    def __init__(self) -> None:
        super().__init__("The store has free space again.")

    def measure(self, usage: Usage) -> None:
        if usage.is_nearly_full:
            self.fail("The store is nearly full: new logs are refused. Give it more space.")
        else:
            self.recover()
