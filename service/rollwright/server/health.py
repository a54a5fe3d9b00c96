"""The liveness, readiness and metrics endpoints."""

import asyncio
import signal
from contextlib import suppress
from types import FrameType

from msgspec.json import encode
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from rollwright.api.messages import Endpoint, Request, Response
from rollwright.server.metrics import Metrics
from rollwright.store import Store, StoreState, StoreStatus

# Below the one second that Kubernetes gives a probe by default.
_PING_SECONDS = 0.5


class Health:
    def __init__(self, store: Store, metrics: Metrics) -> None:
        self._store = store
        self._metrics = metrics
        self._is_draining = False

    def endpoints(self) -> list[Endpoint]:
        handlers = {"/healthz": self._alive, "/readyz": self._ready, "/metrics": self._report}
        return [Endpoint(path, "other", {"GET": handler}) for path, handler in handlers.items()]

    def watch_for_shutdown(self) -> None:
        """Chains onto uvicorn's handler, which goes on serving for the drain."""
        previous = signal.getsignal(signal.SIGTERM)

        def begin_drain(number: int, frame: FrameType | None) -> None:
            self._is_draining = True
            if callable(previous):
                previous(number, frame)

        signal.signal(signal.SIGTERM, begin_drain)

    async def _store_status(self) -> StoreStatus:
        with suppress(TimeoutError):
            async with asyncio.timeout(_PING_SECONDS):
                return await self._store.ping()
        return StoreStatus(StoreState.DOWN, ("The store did not answer in time.",))

    async def _alive(self, _: Request) -> Response:
        return Response(encode({"status": "ok"}))

    async def _ready(self, _: Request) -> Response:
        """Ready without the store too: all replicas share it, and lookups must go on."""
        state, problems, _usage = await self._store_status()
        status = "ok" if state is StoreState.OK else "degraded"
        body = {
            "status": "draining" if self._is_draining else status,
            "store": {"kind": self._store.kind, "state": state},
            **({"problems": problems} if problems else {}),
        }
        return Response(encode(body), 503 if self._is_draining else 200)

    async def _report(self, _: Request) -> Response:
        body = self._metrics.exposition(await self._store_status())
        return Response(body, content_type=CONTENT_TYPE_PLAIN_0_0_4.encode())
