"""Errors as clients get them: with a code and a location, and with no secret echoed."""

import logging
import re
from collections.abc import Sequence
from typing import Any

from graphql import GraphQLError
from msgspec import Raw
from msgspec.json import encode

from rollwright.errors import Code, RollwrightError

Location = tuple[int, int]
"""A line and a column of a query."""

_log = logging.getLogger("rollwright")
_ECHOED_VALUE = re.compile(
    r"(?:[,;.?] [Ff]ound|(?<=value)(?<!invalid value)(?<!default value)): .*|[,;] use sys\..*",
    re.DOTALL,
)
_ECHOED_TOKEN = re.compile(r"\b((?:Block)?String) '.*", re.DOTALL)
# graphql-core reports its limits as plain errors, so only their text tells them from the rest.
_LIMIT = re.compile("too (complex|deeply)|more than \\d|depth exceeded")
_LONGEST_MESSAGE = 400
MOST_ERRORS = 10


def masked(error: BaseException) -> RollwrightError:
    """Logs an unexpected error, and gives the client none of its text."""
    if isinstance(error, RollwrightError):
        return error
    _log.error("Unexpected error", exc_info=error)
    return RollwrightError(Code.INTERNAL, "Something went wrong on the server. It has been logged.")


class LocatedError:
    """An entry of an answer's `errors`: an error, and its place in the query and the data."""

    def __init__(self, error: RollwrightError, locations: Sequence[Location] = ()) -> None:
        # A traceback holds the frames that hold the answer, which holds this error: a cycle.
        error.__context__ = error.__cause__ = None
        self.error = error.with_traceback(None)
        self.path: list[str | int] = []
        self.locations = locations

    @property
    def formatted(self) -> dict[str, Any]:
        locations = [{"line": line, "column": column} for line, column in self.locations]
        places = {"locations": locations, "path": self.path}
        return {
            "message": self.error.message,
            **{name: place for name, place in places.items() if place},
            "extensions": {"code": self.error.code, **self.error.details},
        }


class RequestError(Exception):
    """A request refused before any of it ran."""

    def __init__(self, *errors: LocatedError) -> None:
        super().__init__()
        self.errors = errors

    @classmethod
    def of(cls, code: Code, message: str) -> RequestError:
        return cls(LocatedError(RollwrightError(code, message)))

    @classmethod
    def from_core(cls, errors: Sequence[GraphQLError]) -> RequestError:
        located = list(map(from_core_error, errors))  # All of them, to free their tracebacks.
        return cls(*located[:MOST_ERRORS])


def from_core_error(error: GraphQLError) -> LocatedError:
    """graphql-core quotes the offending value, which may hold a key."""
    cause: BaseException | None = error
    while cause:  # Its frames hold it and the whole request, in a cycle.
        cause = getattr(cause.with_traceback(None), "original_error", None) or cause.__context__
    message = _ECHOED_VALUE.sub(".", error.message[:_LONGEST_MESSAGE])
    message = _ECHOED_TOKEN.sub(r"\1.", message)
    message = message.replace("Validation aborted.", "It is too complex: repeat or nest less.")
    is_limit = _LIMIT.search(re.sub("'[^']*'", "", message))
    code = Code.LIMIT_EXCEEDED if is_limit else Code.INVALID_INPUT
    located = LocatedError(RollwrightError(code, message), (error.locations or [])[:MOST_ERRORS])
    located.path = list(error.path or ())
    return located


class FieldError(Exception):
    """Raised up to the nearest nullable position, where it then stands in for the null."""

    def __init__(self, errors: list[LocatedError]) -> None:
        super().__init__()
        self.errors = errors


def field_error_at(
    key: str | int, error: Exception, locations: Sequence[Location] = ()
) -> FieldError:
    if isinstance(error, FieldError):
        failure = error
    else:
        failure = FieldError([LocatedError(masked(error), locations)])
    for located in failure.errors:
        located.path.insert(0, key)
    failure.__context__ = None
    return failure.with_traceback(None)


def encoded(output: Any) -> Any:
    """A completed value as JSON, unless it holds a failure."""
    try:
        return Raw(encode(output))
    except TypeError:
        return output


def take_errors(output: Any) -> list[LocatedError]:
    """Puts nulls in place of the failures in a completed object or list."""
    errors: list[LocatedError] = []
    for key, value in output.items() if isinstance(output, dict) else enumerate(output):
        if isinstance(value, FieldError):
            errors += value.errors
            output[key] = None
        elif isinstance(value, dict | list):
            errors += field_error_at(key, FieldError(take_errors(value))).errors
    return errors
