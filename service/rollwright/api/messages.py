"""The request that an HTTP handler takes and the response that it returns."""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from http import HTTPStatus
from urllib.parse import parse_qs

import msgspec
from msgspec.json import encode

from rollwright.errors import Code, RollwrightError, invalid_input

JSON = b"application/json"
PROBLEM_JSON = b"application/problem+json"

STATUSES = {
    Code.UNKNOWN_SYSTEM: 404,
    Code.UNKNOWN_ATTRIBUTE: 404,
    Code.SCORE_OUT_OF_RANGE: 422,
    Code.INVALID_FORMULA: 422,
    Code.RULE_VIOLATION: 422,
    Code.INVALID_INPUT: 400,
    Code.LIMIT_EXCEEDED: 422,
    Code.NOT_FOUND: 404,
    Code.FORBIDDEN: 403,
    Code.CONFLICT: 409,
    Code.NEWER_VERSION: 422,
    Code.STORE_UNAVAILABLE: 503,
    Code.STORE_FULL: 507,
    Code.OVERLOADED: 503,
    Code.INTERNAL: 500,
}

LARGE_REQUEST_BYTES = 8 * 1024
DECODED_PER_BYTE = 12
"""The memory of decoded JSON, for each of its bytes, when it is a list of very short texts."""

GZIPPED = b"content-encoding: gzip"
_GZIP = re.compile(rb"gzip(?! *; *q=0[.0]*(,| |$))")


class Request(msgspec.Struct):
    method: str
    headers: dict[bytes, bytes]
    path_values: dict[str, str]
    query: bytes
    body: bytes
    root_path: str = ""
    """Where the app is mounted, if it is part of another."""

    def query_values(self) -> dict[str, list[str]]:
        try:
            return parse_qs(self.query.decode(), True, errors="strict", max_num_fields=200)
        except ValueError:
            raise invalid_input("The URL's query must be UTF-8, with at most 200 values.") from None

    def has_json_body(self) -> bool:
        content_type = self.headers.get(b"content-type", b"")
        return content_type == JSON or content_type.partition(b";")[0].strip().lower() == JSON


class Response(msgspec.Struct):
    body: bytes
    status: int = 200
    content_type: bytes = JSON
    cache_control: bytes | None = None
    """None for an answer that must not be stored. All others get an ETag."""
    operation: str | None = None
    """For metrics and logs, so never a caller's own text."""
    codes: Sequence[Code] = ()
    headers: Sequence[bytes] = ()
    """Each is a line, `name: value`."""
    pieces: Sequence[bytes | msgspec.Raw] = ()
    """In place of the body."""
    is_constant: bool = False
    """Whether this same `bytes` object is sent again and again, so its ETag and gzip are cached."""


Handler = Callable[[Request], Awaitable[Response]]
Refuse = Callable[[RollwrightError, int | None], Response]


def problem(error: RollwrightError, status: int | None = None) -> Response:
    status = status or STATUSES[error.code]
    body = {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "detail": error.message,
        "code": error.code,
        **error.details,
    }
    return Response(encode(body), status, PROBLEM_JSON, codes=(error.code,))


class Endpoint(msgspec.Struct, frozen=True):
    """A path's handlers by method, and the form of its errors."""

    path: str
    interface: str
    handlers: Mapping[str, Handler]
    refuse: Refuse = problem


def takes_gzip(headers: Mapping[bytes, bytes]) -> bool:
    return b"accept-encoding" in headers and _GZIP.search(headers[b"accept-encoding"]) is not None


def not_json() -> RollwrightError:
    return invalid_input("Send the body as JSON, with Content-Type: application/json.")
