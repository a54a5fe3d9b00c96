"""All that every HTTP request goes through: its id, the body limit, CORS, caching, telemetry.

This is one function and not a stack of middleware, because each layer would cost as much as a
lookup. Starlette's own middleware still answers preflights.
"""

import logging
import re
from collections.abc import Iterator
from itertools import count
from secrets import token_hex
from time import perf_counter

from starlette.middleware.cors import CORSMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from rollwright import limits
from rollwright.api.messages import (
    DECODED_PER_BYTE,
    GZIPPED,
    LARGE_REQUEST_BYTES,
    Endpoint,
    Handler,
    Request,
    Response,
    takes_gzip,
)
from rollwright.callers import current_caller, holding, is_overdrawn
from rollwright.errors import Code, RollwrightError, invalid_input, limit_exceeded
from rollwright.memory import MEGABYTE, Charge
from rollwright.planner import Scheduler, masked, overloaded
from rollwright.server.connections import enter_request
from rollwright.server.metrics import Metrics
from rollwright.server.proxies import Proxies
from rollwright.server.responses import (
    ConstantBodies,
    Headers,
    LargeBody,
    digest_of,
    gzipped,
    response_start,
)
from rollwright.server.settings import Settings
from rollwright.text import listed
from rollwright.turns import next_turn

_LEAST_COMPRESSED = 2048
_LEAST_DEFERRED = 1024
"""A smaller answer, such as a lookup's, does not wait a turn behind other work."""
_MOST_DEFERRED = 64 * 1024
"""A larger one gains nothing by waiting, and its memory is counted only once it is written."""
_MOST_SENT_WHOLE = MEGABYTE
"""A larger body is hashed, compressed and sent in pieces, with other work between them."""
_SAFE_REQUEST_ID = re.compile(rb"[\w.:=-]{1,128}")
_EXPOSED = b"access-control-expose-headers: ETag, Retry-After, X-Request-ID"
_OPEN_CORS = [b"access-control-allow-origin: *", _EXPOSED]
_access_log = logging.getLogger("rollwright.access")
_id_pattern = token_hex(6).encode() + b"-%x"
_request_numbers: Iterator[int] = count(1)


class _BodyTooLargeError(Exception):
    pass


class EndpointApp:
    def __init__(
        self,
        endpoint: Endpoint,
        settings: Settings,
        metrics: Metrics,
        proxies: Proxies,
        scheduler: Scheduler,
        constants: ConstantBodies,
    ) -> None:
        self._constants = constants
        self._client_of = proxies.client_of
        self._endpoint = endpoint
        self._scheduler = scheduler
        self._handlers = dict(endpoint.handlers)
        if "GET" in self._handlers:
            self._handlers["HEAD"] = self._handlers["GET"]
        self._observe = metrics.observe
        self._logs_access = settings.access_log
        self._origins = None if "*" in settings.origins else {o.encode() for o in settings.origins}
        self._preflight = CORSMiddleware(
            PlainTextResponse(
                status_code=204, headers={"allow": listed([*self._handlers, "OPTIONS"])}
            ),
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
        request_headers = dict(scope["headers"])
        identifier = request_headers.get(b"x-request-id")
        if identifier is None or not _SAFE_REQUEST_ID.fullmatch(identifier):
            identifier = _id_pattern % next(_request_numbers)
        connection = enter_request(scope, self._client_of(scope, request_headers), identifier)
        try:
            if handler := self._handlers.get(method):
                body = b""
                if method == "POST":
                    body = scope["state"]["small_body"]() if connection else b""
                    body = body or await _read_body(request_headers, receive)
                query = scope["query_string"]
                path_values, root = scope.get("path_params", {}), scope.get("root_path", "")
                request = Request(method, request_headers, path_values, query, body, root)
                if len(body) + len(query) < LARGE_REQUEST_BYTES:
                    response = await handler(request)
                else:
                    response = await self._handle_large(handler, request)
            else:
                response = self._wrong_method()
        except _BodyTooLargeError:
            message = f"The body is larger than {limits.BODY_BYTES:,} bytes."
            response = endpoint.refuse(limit_exceeded(message), 413)
        except Exception as error:
            response = endpoint.refuse(masked(error), None)

        if _LEAST_DEFERRED <= len(response.body) <= _MOST_DEFERRED:
            # So a turn's responses are written together, and their reader is woken only once.
            await next_turn()
        headers = [b"x-request-id: " + identifier, *response.headers]
        headers += _OPEN_CORS if self._origins is None else self._cors_headers(request_headers)
        body, compressed = response.body, None
        if response.is_constant:
            digest, compressed = self._constants[body]
        elif response.pieces or len(body) > _MOST_SENT_WHOLE:
            del body  # Or it would be held, uncounted, while its gzip is sent.
            return await self._send_large(scope, request_headers, response, headers, started, send)
        else:
            digest = digest_of(body) if response.cache_control else ""
        self._finish(scope, request_headers, response, headers, digest, started)
        if len(body) >= _LEAST_COMPRESSED and _choose_gzip(request_headers, response, headers):
            body = compressed or gzipped(body)
        if response.status == 304:
            body = b""
        elif len(body) > _MOST_SENT_WHOLE:
            return await LargeBody([body]).send(response.status, headers, send)
        else:
            headers.append(b"content-length: %d" % len(body))
        if connection and scope["state"]["respond"](response.status, headers, body):
            return None
        await send(response_start(response.status, headers))
        return await send({"type": "http.response.body", "body": body})

    async def _handle_large(self, handler: Handler, request: Request) -> Response:
        """Its text may take milliseconds to read, and much memory while it waits."""
        size = len(request.body) + len(request.query)
        if is_overdrawn():
            raise overloaded()
        with holding(charge := Charge(size)):
            await self._scheduler.take_turn()
            charge.resize(DECODED_PER_BYTE * size)
            return await handler(request)

    async def _send_large(
        self,
        scope: Scope,
        request_headers: dict[bytes, bytes],
        response: Response,
        headers: Headers,
        started: float,
        send: Send,
    ) -> None:
        body = LargeBody(response.pieces or [response.body])
        response.pieces, response.body = (), b""
        with holding(body.charge):
            digest = await body.digest() if response.cache_control else ""
            self._finish(scope, request_headers, response, headers, digest, started)
            if _choose_gzip(request_headers, response, headers):
                await body.compress()
            if response.status != 304:
                return await body.send(response.status, headers, send)
        await send(response_start(304, headers))
        return await send({"type": "http.response.body"})

    def _finish(
        self,
        scope: Scope,
        request_headers: dict[bytes, bytes],
        response: Response,
        headers: Headers,
        digest: str,
        started: float,
    ) -> None:
        """Adds the headers for caches, which may make the status 304, and records the request."""
        if response.cache_control is None:
            headers.append(b"cache-control: no-store")
            if response.status == 503:
                headers.append(b"retry-after: 1")
        else:
            # Weak, so that one tag serves the plain and the compressed form.
            tag = b'"%b"' % digest[:24].encode()
            headers += b"cache-control: " + response.cache_control, b"etag: W/" + tag
            known = request_headers.get(b"if-none-match")
            if known and (tag in known or known == b"*"):
                response.status = 304
        if response.status != 304:
            headers.append(b"content-type: " + response.content_type)
        seconds = perf_counter() - started
        self._observe(
            self._endpoint.interface, response.operation, response.status, seconds, response.codes
        )
        if self._logs_access:
            self._log(scope, response, seconds)

    def _wrong_method(self) -> Response:
        if not self._handlers:
            message = "There is nothing at this path. /openapi.json lists the routes."
            return self._endpoint.refuse(RollwrightError(Code.NOT_FOUND, message), None)
        allowed = listed(self._handlers)
        response = self._endpoint.refuse(invalid_input(f"This path takes {allowed}."), 405)
        response.headers = [f"allow: {allowed}, OPTIONS".encode()]
        return response

    def _cors_headers(self, request_headers: dict[bytes, bytes]) -> Headers:
        origin = request_headers.get(b"origin", b"")
        if origin not in (self._origins or ()):
            return [b"vary: Origin"]
        return [b"vary: Origin", b"access-control-allow-origin: " + origin, _EXPOSED]

    def _log(self, scope: Scope, response: Response, seconds: float) -> None:
        fields = {
            "client": current_caller.get().address,
            "method": scope["method"],
            "route": self._endpoint.path,
            "operation": response.operation,
            "status": response.status,
            "codes": sorted(set(response.codes)),
            "milliseconds": round(1000 * seconds, 3),
        }
        _access_log.info("Request", extra={"fields": fields})


async def _read_body(request_headers: dict[bytes, bytes], receive: Receive) -> bytes:
    declared = request_headers.get(b"content-length", b"")
    if declared and int(declared) > limits.BODY_BYTES:
        raise _BodyTooLargeError
    body = b""
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise invalid_input("The connection closed before the body was whole.")
        chunk: bytes = message.get("body", b"")
        body += chunk
        if len(body) > limits.BODY_BYTES:
            raise _BodyTooLargeError
        if not message.get("more_body"):
            return body


def _choose_gzip(request_headers: dict[bytes, bytes], response: Response, headers: Headers) -> bool:
    """Whether to compress a body that is long enough for it. Adds the headers that say so."""
    headers.append(b"vary: Accept-Encoding")
    if response.status == 304 or GZIPPED in headers or not takes_gzip(request_headers):
        return False
    headers.append(GZIPPED)
    return True
