"""The errors that callers see. Each has a stable code and names its cause and its fix."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import partial


class Code(StrEnum):
    UNKNOWN_SYSTEM = "UNKNOWN_SYSTEM"
    UNKNOWN_ATTRIBUTE = "UNKNOWN_ATTRIBUTE"
    SCORE_OUT_OF_RANGE = "SCORE_OUT_OF_RANGE"
    INVALID_FORMULA = "INVALID_FORMULA"
    RULE_VIOLATION = "RULE_VIOLATION"
    INVALID_INPUT = "INVALID_INPUT"
    LIMIT_EXCEEDED = "LIMIT_EXCEEDED"
    NOT_FOUND = "NOT_FOUND"
    FORBIDDEN = "FORBIDDEN"
    CONFLICT = "CONFLICT"
    NEWER_VERSION = "NEWER_VERSION"
    STORE_UNAVAILABLE = "STORE_UNAVAILABLE"
    STORE_FULL = "STORE_FULL"
    OVERLOADED = "OVERLOADED"
    PERSISTED_QUERY_NOT_FOUND = "PERSISTED_QUERY_NOT_FOUND"
    INTERNAL = "INTERNAL"


class RollwrightError(Exception):
    """A refusal that is safe to show. `details` reach the client, so their names are camelCase."""

    def __init__(self, code: Code, message: str, **details: object) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.details = details

    def __reduce__(self) -> tuple[Callable[[], RollwrightError], tuple[()]]:
        """So that it can come back from a process pool."""
        return partial(RollwrightError, self.code, self.message, **self.details), ()


def invalid_input(message: str) -> RollwrightError:
    return RollwrightError(Code.INVALID_INPUT, message)


def limit_exceeded(message: str) -> RollwrightError:
    return RollwrightError(Code.LIMIT_EXCEEDED, message)


def newer_version(what: str) -> RollwrightError:
    message = f"This {what} was made by a newer version of Rollwright. Upgrade to read it."
    return RollwrightError(Code.NEWER_VERSION, message)


def rule_violation(violations: Sequence[str]) -> RollwrightError:
    return RollwrightError(Code.RULE_VIOLATION, " ".join(violations), violations=list(violations))
