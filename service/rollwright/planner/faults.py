"""Errors as clients get them: coded, placed, and free of the caller's secrets."""

import logging
import re
from collections.abc import Iterable, Sequence
from typing import Any

from graphql import GraphQLError, Node

from rollwright.errors import Code, RollwrightError

_log = logging.getLogger("rollwright")
_ECHOED_VALUE = re.compile(
    r"(?:[,;.?] [Ff]ound|(?<=value)(?<!invalid value)(?<!default value)): .*|[,;] use sys\..*",
    re.DOTALL,
)
_ECHOED_TOKEN = re.compile(r"\b((?:Block)?String) '.*", re.DOTALL)
_LIMIT = re.compile("too (complex|deeply)|more than \\d|depth exceeded")
_LONGEST_MESSAGE = 400
MOST_ERRORS = 10


def masked(error: BaseException) -> RollwrightError:
    """Logs an unexpected error, and gives the client none of its text."""
    if isinstance(error, RollwrightError):
        return error
    _log.error("Unexpected error", exc_info=error)
    return RollwrightError(Code.INTERNAL, "Something went wrong on the server. It has been logged.")


class Fault:
    def __init__(self, error: RollwrightError, nodes: Iterable[Node] = ()) -> None:
        # A traceback holds the frames that hold the answer, which holds this fault: a cycle.
        error.__context__ = error.__cause__ = None
        self.error = error.with_traceback(None)
        self.path: list[str | int] = []
        tokens = (node.loc.start_token for node in nodes if node.loc)
        self.locations = [{"line": token.line, "column": token.column} for token in tokens]

    @property
    def formatted(self) -> dict[str, Any]:
        places = {"locations": self.locations, "path": self.path}
        return {
            "message": self.error.message,
            **{name: place for name, place in places.items() if place},
            "extensions": {"code": self.error.code, **self.error.details},
        }


class RequestError(Exception):
    """A request refused before any of it ran."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__()
        self.faults = faults

    @classmethod
    def of(cls, code: Code, message: str) -> "RequestError":
        return cls(Fault(RollwrightError(code, message)))

    @classmethod
    def from_core(cls, errors: Sequence[GraphQLError]) -> "RequestError":
        faults = list(map(core_fault, errors))  # All of them, to free their tracebacks.
        return cls(*faults[:MOST_ERRORS])


def core_fault(error: GraphQLError) -> Fault:
    """graphql-core quotes the offending value, which may hold a key."""
    cause: BaseException | None = error
    while cause:  # Its frames hold it and the whole request, in a cycle.
        cause = getattr(cause.with_traceback(None), "original_error", None) or cause.__context__
    message = _ECHOED_VALUE.sub(".", error.message[:_LONGEST_MESSAGE])
    message = _ECHOED_TOKEN.sub(r"\1.", message)
    message = message.replace("Validation aborted.", "It is too complex: repeat or nest less.")
    is_limit = _LIMIT.search(re.sub("'[^']*'", "", message))
    fault = Fault(RollwrightError(Code.LIMIT_EXCEEDED if is_limit else Code.INVALID_INPUT, message))
    fault.locations = [dict(location.formatted) for location in (error.locations or ())[:10]]  # type: ignore[arg-type]
    fault.path = list(error.path or ())
    return fault


class Failure(Exception):  # noqa: N818
    """Raised up to the nearest nullable position, where it then stands in for the null."""

    def __init__(self, faults: list[Fault]) -> None:
        super().__init__()
        self.faults = faults


def failure_at(key: str | int, error: Exception, nodes: Iterable[Node]) -> Failure:
    failure = error if isinstance(error, Failure) else Failure([Fault(masked(error), nodes)])
    for fault in failure.faults:
        fault.path.insert(0, key)
    failure.__context__ = None
    return failure.with_traceback(None)


def take_faults(output: Any) -> list[Fault]:
    """Puts nulls in place of the failures in a completed object or list."""
    faults: list[Fault] = []
    for key, value in output.items() if isinstance(output, dict) else enumerate(output):
        if isinstance(value, Failure):
            faults += value.faults
            output[key] = None
        elif isinstance(value, dict | list):
            faults += failure_at(key, Failure(take_faults(value)), ()).faults
    return faults
