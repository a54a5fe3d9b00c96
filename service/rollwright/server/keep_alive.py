"""uvicorn's HTTP protocol, with less to do for each request of a connection that is kept alive.

uvicorn makes a task, a timer, a scope and a cycle for each request. Here a connection keeps its
own. Whatever is unusual, such as a pipelined request or a large body, is left to uvicorn.
tests/server/test_keep_alive.py checks what is kept, since uvicorn documents none of it.
"""

import asyncio
from time import monotonic
from typing import Any
from urllib.parse import unquote

from httptools import parse_url
from uvicorn.protocols.http.httptools_impl import (
    STATUS_LINE,
    HttpToolsProtocol,
    RequestResponseCycle,
)

from rollwright.server.responses import Headers
from rollwright.server.upgrades import UpgradeProtocol

SMALL_REQUEST_BYTES = 2048
_STATUS_LINES = {status: line.removesuffix(b"\r\n") for status, line in STATUS_LINE.items()}


class KeepAliveProtocol(UpgradeProtocol):
    """The application finds `small_body` and `respond` in `scope["state"]`.

    What runs for every request names the base class, which is quicker than `super()`.
    """

    # CPython reads a large dict slowly, so uvicorn's busiest attributes get slots too.
    __slots__ = (
        *("_answered_at", "_idle_timer", "_next_cycle"),
        *("app", "cycle", "deadline", "expect_100_continue", "flow", "headers", "loop"),
        *("parser", "pipeline", "scope", "server_state", "transport", "url"),
    )

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.app_state = {"respond": self._respond, "small_body": self._small_body}
        self._next_cycle: asyncio.Future[RequestResponseCycle] | None = None
        """What the connection's task awaits between requests."""
        self._answered_at = monotonic()
        self._idle_timer = self.loop.call_later(self.timeout_keep_alive, self._close_if_idle)

    def is_idle(self) -> bool:
        return not self.cycle or self.cycle.response_complete

    def _close_if_idle(self) -> None:
        left: float = self.timeout_keep_alive
        if self.is_idle():
            left -= monotonic() - self._answered_at
        if left > 0:
            self._idle_timer = self.loop.call_later(left, self._close_if_idle)
        else:
            self.transport.close()

    def on_message_begin(self) -> None:
        if self._next_cycle is None:  # The last request may still need its scope.
            HttpToolsProtocol.on_message_begin(self)
        else:
            self.url, self.headers, self.expect_100_continue = b"", [], False

    def on_headers_complete(self) -> None:
        """An ordinary request takes over the last one's scope and cycle."""
        parser, cycle, scope = self.parser, self.cycle, self.scope
        scope["headers"] = self.headers.copy()  # uvicorn goes on to add trailers to its list.
        if (
            not cycle
            or cycle.scope is not scope  # It began before the last was answered.
            or parser.get_http_version() != "1.1"
            or [name for name, _ in self.headers].count(b"host") != 1
            or parser.should_upgrade()
            or not parser.should_keep_alive()
            or monotonic() >= self.deadline
        ):
            return HttpToolsProtocol.on_headers_complete(self)
        scope["method"] = parser.get_method().decode()
        if self.url != scope["raw_path"] or scope["query_string"]:
            url = parse_url(self.url)
            scope["raw_path"], scope["query_string"] = url.path, url.query or b""
            scope["path"] = unquote(url.path.decode("ascii"))
        cycle.body, cycle.more_body = bytearray(), True
        cycle.waiting_for_100_continue = self.expect_100_continue
        cycle.response_started = cycle.response_complete = False
        cycle.chunked_encoding, cycle.on_response = None, self.on_response_complete
        cycle.default_headers = self.server_state.default_headers
        return self._start_asgi_task(cycle, self.app)

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        if (awaited := self._next_cycle) is not None:
            self._next_cycle = None
            awaited.set_result(cycle)
            return
        task = self.loop.create_task(self._answer_each(cycle, app))
        task.add_done_callback(self.tasks.discard)
        self.tasks.add(task)

    async def _answer_each(self, cycle: RequestResponseCycle, app: Any) -> None:
        while True:
            await cycle.run_asgi(app)
            # If there is a later request, it has got a task of its own.
            if cycle is not self.cycle or self.transport.is_closing():
                return
            self._next_cycle = self.loop.create_future()
            cycle = await self._next_cycle

    def _small_body(self) -> bytes | None:
        """The request's body, if it is small and whole. Otherwise use ASGI's `receive`."""
        cycle = self.cycle
        if not cycle or self.pipeline or cycle.more_body or cycle.disconnected:
            return None
        return bytes(cycle.body) if len(cycle.body) <= SMALL_REQUEST_BYTES else None

    def _respond(self, status: int, headers: Headers, body: bytes) -> bool:
        """Writes a whole response, in the usual case. If it gives False, use ASGI's `send`.

        That would check each header, at a tenth of a lookup's cost. So give no caller's text
        unchecked, and include the `content-length`.
        """
        cycle = self.cycle
        if not cycle or self.pipeline or self.flow.write_paused or cycle.disconnected:
            return False
        if not cycle.keep_alive or cycle.scope["method"] == "HEAD":
            return False
        date = map(b": ".join, cycle.default_headers)
        head = b"\r\n".join((_STATUS_LINES[status], *date, *headers, b"\r\n"))
        # Without uvloop, an early Python 3.14 never drains an empty part.
        self.transport.writelines((head, body) if body else (head,))
        cycle.response_started = cycle.response_complete = True
        cycle.waiting_for_100_continue = False
        self.on_response_complete()
        return True

    def on_response_complete(self) -> None:
        self._answered_at = monotonic()
        if self.pipeline:
            super().on_response_complete()
        elif self.flow.read_paused and not self.transport.is_closing():
            self.flow.resume_reading()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._forget_requests()

    def handle_websocket_upgrade(self) -> None:
        del self.app_state["respond"], self.app_state["small_body"]
        super().handle_websocket_upgrade()
        self._forget_requests()

    def _forget_requests(self) -> None:
        """Each of these is in a cycle with the protocol, so they would wait for a collection."""
        self._idle_timer.cancel()
        if self._next_cycle:
            self._next_cycle.cancel()
        self.pipeline.clear()
        self.app_state = self.scope = {}  # type: ignore[assignment, typeddict-item]
        self.parser = self.cycle = None  # type: ignore[assignment]
