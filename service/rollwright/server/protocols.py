"""uvicorn's protocols, with the limits that they lack. Each reports to its `Connection`.

uvicorn takes a protocol class as a setting, but does not document these classes' attributes. So
pyproject.toml caps its version, and tests/server/test_connections.py tries each limit.
"""

import asyncio
from time import monotonic
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from rollwright import limits
from rollwright.api.messages import problem
from rollwright.errors import limit_exceeded
from rollwright.server.connections import CONNECTION, Connection
from rollwright.server.keep_alive import SMALL_REQUEST_BYTES, KeepAliveProtocol

_SLICE_BYTES = 4096
"""Input is parsed a slice at a time, so that a flood is found before all of it has been parsed."""
_FRAMES_SLICE_BYTES = 1024
"""A ping is six bytes, and is parsed and answered in Python."""
_HALF_CLOSED_SECONDS = 1
_FEW_HEADERS = 40
_LINE_OVERHEAD = 100
_LARGEST_REQUEST_MEMORY = 2 * 1024 * 1024
_MESSAGE_OVERHEAD = 300


def _headers_too_large() -> bytes:
    message = f"The URL and headers are larger than {limits.HEADER_BYTES:,} bytes."
    refusal = problem(limit_exceeded(message), 431)
    return (
        b"HTTP/1.1 431 Request Header Fields Too Large\r\nconnection: close\r\n"
        b"access-control-allow-origin: *\r\ncontent-type: %b\r\ncontent-length: %d\r\n\r\n%b"
    ) % (refusal.content_type, len(refusal.body), refusal.body)


class _ReportsSending(asyncio.Protocol):
    _connection: Connection

    def pause_writing(self) -> None:
        super().pause_writing()
        self._connection.note_sent()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._connection.note_sent()


class HttpProtocol(_ReportsSending, KeepAliveProtocol):
    """The application finds the connection in `scope["state"]`."""

    __slots__ = ("_body_bytes", "_connection", "_is_refused", "_kept", "_received")

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        open_connection = self.app_state["open_connection"]  # The base class replaces the state.
        super().connection_made(transport)
        self._connection = open_connection(transport, self.client[0] if self.client else "")
        self.app_state[CONNECTION] = self._connection
        self._received = 0
        """Bytes of the request that is arriving; 0 between requests."""
        self._body_bytes = 0
        self._kept = 0
        """The memory of the requests not yet answered, or else of the last, unless it is small."""
        self._is_refused = False

    def is_idle(self) -> bool:
        return not self._received and super().is_idle()

    def eof_received(self) -> bool:  # type: ignore[override]
        """A probe may close its side after its request. So does a caller who has gone for good."""
        if self.is_idle() or self._received:
            self.loop.call_soon(self.transport.close)
        else:
            self.cycle.keep_alive = False
            self.loop.call_later(_HALF_CLOSED_SECONDS, self.transport.close)
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        self._connection.close()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:  # type: ignore[override]
        if len(data) > SMALL_REQUEST_BYTES or self._kept:
            self._receive_in_slices(data)
            self._connection.pace_reading(data)
            return
        self._received = len(data)
        self.parse(data)
        if self._received or self.pipeline or len(self.headers) > _FEW_HEADERS:
            self._count(data)

    def _receive_in_slices(self, data: bytes) -> None:
        if self.is_idle():
            self._kept = 0
            self._connection.note_received(0, 0)
            if len(data) <= SMALL_REQUEST_BYTES:
                self.data_received(data)
                return
        for start in range(0, len(data), _SLICE_BYTES):
            if self._is_refused or not self._is_reading_http():
                return
            piece = data[start : start + _SLICE_BYTES]
            self._received += len(piece)
            self.parse(piece)
            if self._received - self._body_bytes > limits.HEADER_BYTES:
                self._refuse_headers()
            elif len(self.pipeline) > limits.PIPELINED_REQUESTS:
                self._connection.drop()
            self._count(piece)

    def _is_reading_http(self) -> bool:
        return not self.transport.is_closing() and self.transport.get_protocol() is self

    def _count(self, data: bytes) -> None:
        # Past its limit a body is thrown away, and sending more of it is no progress.
        if self._is_reading_http() and self._body_bytes <= limits.BODY_BYTES:
            most = _LARGEST_REQUEST_MEMORY * (1 + len(self.pipeline))
            self._kept = min(self._kept + len(data) + _LINE_OVERHEAD * data.count(b"\n"), most)
            self._connection.note_received(self._received, self._kept)

    def _refuse_headers(self) -> None:
        """Reads on until the caller closes or stalls: closing now could discard the refusal."""
        self._is_refused = True
        if self.cycle and not self.cycle.response_complete:
            return self._connection.drop()
        self.transport.write(_headers_too_large())
        return self.transport.write_eof()

    def on_message_begin(self) -> None:
        self._received = self._received or 1  # It may have come with the end of the last.
        KeepAliveProtocol.on_message_begin(self)

    def on_body(self, body: bytes) -> None:
        self._body_bytes += len(body)
        HttpToolsProtocol.on_body(self, body)

    def on_message_complete(self) -> None:
        self._received = self._body_bytes = 0
        HttpToolsProtocol.on_message_complete(self)


class WebSocketProtocol(_ReportsSending, WebSocketsSansIOProtocol):
    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._connection = self.app_state[CONNECTION]
        self._control_frames = 0
        self._counting_since = monotonic()

    def connection_lost(self, exc: Exception | None) -> None:
        self._connection.close()
        super().connection_lost(exc)
        # The protocol is in cycles, so what may be large would wait for a collection.
        self.conn.reader.discard()
        self.frames = []
        if hasattr(self, "scope"):
            self.scope["headers"] = []
            self.request.headers.clear()

    def data_received(self, data: bytes) -> None:
        if not self.handshake_initiated:
            # Only its headers: --max-sockets bounds what every socket takes.
            self._connection.idle_bytes = 2 * len(data)
        for start in range(0, len(data), _FRAMES_SLICE_BYTES):
            if self.transport.is_closing():
                return
            super().data_received(data[start : start + _FRAMES_SLICE_BYTES])
            if max(self.queue.qsize(), len(self.frames)) > limits.WAITING_FRAMES:
                self._connection.drop()
        unfinished = len(self.conn.reader.buffer) + sum(map(len, self.frames))
        waiting = _MESSAGE_OVERHEAD * (self.queue.qsize() + len(self.frames))
        self._connection.note_received(unfinished, unfinished + len(data) + waiting)
        self._connection.pace_reading(data)

    def handle_ping(self) -> None:
        super().handle_ping()
        self._count_control_frame()

    def handle_pong(self, event: Any) -> None:
        super().handle_pong(event)
        self._count_control_frame()

    def _count_control_frame(self) -> None:
        """These are answered as they are parsed, so nothing else holds back a flood of them."""
        if monotonic() > self._counting_since + 1:
            self._counting_since, self._control_frames = monotonic(), 0
        self._control_frames += 1
        if self._control_frames > limits.CONTROL_FRAMES_A_SECOND:
            self.transport.close()

    def keepalive_timeout(self) -> None:
        """A ping may be queued behind a large answer. A reader that stalls is dropped anyway."""
        if self.ping_timeout and self._connection.was_sending_within(self.ping_timeout):
            self.pong_timer = self.loop.call_later(self.ping_timeout, self.keepalive_timeout)
        else:
            super().keepalive_timeout()
