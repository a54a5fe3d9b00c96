"""All that every HTTP request goes through: its id, the body limit, CORS, caching, telemetry.

This is one function and not a stack of middleware, because each layer would cost as much as a
lookup. Starlette's own middleware still answers preflights and compresses, when they are needed.
"""

import logging
import re
from collections.abc import Iterator
from hashlib import sha256
from itertools import count
from secrets import token_hex
from time import perf_counter

from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import Response, StreamingResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from rollwright import limits
from rollwright.api.messages import Call, Endpoint, Reply, takes_gzip
from rollwright.errors import Code, RollwrightError, invalid_input, limit_exceeded
from rollwright.planner import masked
from rollwright.play.clients import client_address
from rollwright.server.logs import request_id
from rollwright.server.metrics import Metrics
from rollwright.server.proxies import Proxies
from rollwright.server.settings import Settings
from rollwright.text import listed

Headers = list[tuple[bytes, bytes]]

_LEAST_COMPRESSED = 2048
_SAFE_REQUEST_ID = re.compile(rb"[\w.:=-]{1,128}")
_EXPOSED = (b"access-control-expose-headers", b"ETag, Retry-After, X-Request-ID")
_OPEN_CORS = [(b"access-control-allow-origin", b"*"), _EXPOSED]
_access_log = logging.getLogger("rollwright.access")
_process_mark = token_hex(6).encode() + b"-%x"
_request_numbers: Iterator[int] = count(1)


class _TooLargeError(Exception):
    pass


class Gate:
    def __init__(
        self, endpoint: Endpoint, settings: Settings, metrics: Metrics, proxies: Proxies
    ) -> None:
        self._client_of = proxies.client_of
        self._endpoint = endpoint
        self._handlers = dict(endpoint.handlers)
        if "GET" in self._handlers:
            self._handlers["HEAD"] = self._handlers["GET"]
        self._observe = metrics.observe
        self._logs_access = settings.access_log
        self._origins = None if "*" in settings.origins else {o.encode() for o in settings.origins}
        self._preflight = CORSMiddleware(
            Response(status_code=204, headers={"allow": listed([*self._handlers, "OPTIONS"])}),
            allow_origins=settings.origins,
            allow_methods=["GET", "POST"],
            allow_headers=["*"],
            allow_private_network=True,
            max_age=86_400,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = perf_counter()
        method, endpoint = scope["method"], self._endpoint
        if method == "OPTIONS":
            return await self._preflight(scope, receive, send)
        asked = dict(scope["headers"])
        mark = asked.get(b"x-request-id")
        if mark is None or not _SAFE_REQUEST_ID.fullmatch(mark):
            mark = _process_mark % next(_request_numbers)
        request_id.set(mark)
        client_address.set(self._client_of(scope, asked))
        try:
            if handler := self._handlers.get(method):
                body = await _read_body(asked, receive) if method == "POST" else b""
                call = Call(
                    method, asked, scope.get("path_params", {}), scope["query_string"], body
                )
                reply = await handler(call)
            else:
                reply = self._wrong_method()
        except _TooLargeError:
            message = f"The body is larger than {limits.BODY_BYTES:,} bytes."
            reply = endpoint.refuse(limit_exceeded(message), 413)
        except Exception as error:
            reply = endpoint.refuse(masked(error), None)

        headers = [(b"x-request-id", mark), *reply.headers]
        headers += _OPEN_CORS if self._origins is None else self._cors_headers(asked)
        if reply.cache_control is None:
            headers.append((b"cache-control", b"no-store"))
            if reply.status == 503:
                headers.append((b"retry-after", b"1"))
        else:
            _make_cacheable(reply, asked, headers)
        body, status = reply.body, reply.status
        if reply.pieces:
            headers.append((b"content-type", reply.content_type))
        elif status != 304:
            headers += (b"content-type", reply.content_type), (b"content-length", b"%d" % len(body))
        seconds = perf_counter() - started
        self._observe(endpoint.interface, reply.operation, status, seconds, reply.codes)
        if self._logs_access:
            self._log(scope, reply, seconds)

        if reply.pieces or (len(body) >= _LEAST_COMPRESSED and takes_gzip(asked)):
            return await _large_response(reply, headers, asked)(scope, receive, send)
        await send({"type": "http.response.start", "status": status, "headers": headers})
        return await send({"type": "http.response.body", "body": body})

    def _wrong_method(self) -> Reply:
        if not self._handlers:
            message = "There is nothing at this path. /openapi.json lists the routes."
            return self._endpoint.refuse(RollwrightError(Code.NOT_FOUND, message), None)
        allowed = listed(self._handlers)
        reply = self._endpoint.refuse(invalid_input(f"This path takes {allowed}."), 405)
        reply.headers = [(b"allow", f"{allowed}, OPTIONS".encode())]
        return reply

    def _cors_headers(self, asked: dict[bytes, bytes]) -> Headers:
        origin = asked.get(b"origin", b"")
        if origin not in (self._origins or ()):
            return [(b"vary", b"Origin")]
        return [(b"vary", b"Origin"), (b"access-control-allow-origin", origin), _EXPOSED]

    def _log(self, scope: Scope, reply: Reply, seconds: float) -> None:
        fields = {
            "client": client_address.get(),
            "method": scope["method"],
            "route": self._endpoint.path,
            "operation": reply.operation,
            "status": reply.status,
            "codes": sorted(set(reply.codes)),
            "milliseconds": round(1000 * seconds, 3),
        }
        _access_log.info("Request", extra={"fields": fields})


async def _read_body(asked: dict[bytes, bytes], receive: Receive) -> bytes:
    declared = asked.get(b"content-length", b"")
    if len(declared) > 5 and int(declared) > limits.BODY_BYTES:
        raise _TooLargeError
    body = b""
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise invalid_input("The connection closed before the body was whole.")
        chunk: bytes = message["body"]
        body += chunk
        if len(body) > limits.BODY_BYTES:
            raise _TooLargeError
        if not message.get("more_body"):
            return body


def _large_response(reply: Reply, headers: Headers, asked: dict[bytes, bytes]) -> ASGIApp:
    response = StreamingResponse(reply.pieces) if reply.pieces else Response(reply.body)
    response.status_code, response.raw_headers = reply.status, headers
    return GZipMiddleware(response, compresslevel=3) if takes_gzip(asked) else response


def _make_cacheable(reply: Reply, asked: dict[bytes, bytes], headers: Headers) -> None:
    # Weak, so that one tag serves the plain and the compressed form.
    tag = b'"%b"' % sha256(reply.body).hexdigest()[:24].encode()
    headers += (b"cache-control", reply.cache_control or b""), (b"etag", b"W/" + tag)
    if len(reply.body) >= _LEAST_COMPRESSED:
        headers.append((b"vary", b"Accept-Encoding"))
    known = asked.get(b"if-none-match")
    if known and (tag in known or known == b"*"):
        reply.status, reply.body = 304, b""
