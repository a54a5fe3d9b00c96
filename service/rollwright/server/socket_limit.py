"""Bounds how many WebSockets a worker has open."""

import asyncio

from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket

from rollwright.server.connections import enter_request
from rollwright.server.metrics import Metrics
from rollwright.server.proxies import Proxies
from rollwright.server.slots import Slots


class SocketLimit:
    def __init__(self, app: ASGIApp, most: int, metrics: Metrics, proxies: Proxies) -> None:
        self._proxies = proxies
        self._app = app
        self._slots = Slots(most)
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        address = self._proxies.client_of(scope, dict(scope["headers"]))
        connection, task = enter_request(scope, address), asyncio.current_task()
        assert task
        drop = connection.drop if connection else task.cancel
        if not self._slots.take(drop, address):
            busy = PlainTextResponse(status_code=503, headers={"retry-after": "1"})
            return await WebSocket(scope, receive, send).send_denial_response(busy)
        self._metrics.set_sockets(len(self._slots))
        try:
            return await self._app(scope, receive, send)
        finally:
            self._slots.release(drop)
            self._metrics.set_sockets(len(self._slots))
