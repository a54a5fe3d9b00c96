"""Assembles the ASGI application of one worker."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
from msgspec.json import encode
from starlette.types import ASGIApp, Receive, Scope, Send

from rollwright.api.costs import PRICES
from rollwright.api.graphql.http import GraphQLOverHttp
from rollwright.api.graphql.schema import schema
from rollwright.api.graphql.sockets import GraphQLOverWebSocket
from rollwright.api.graphql.types import SHARED_TYPES
from rollwright.api.messages import Endpoint, Request, Response
from rollwright.api.rest.endpoints import rest_endpoints
from rollwright.api.rest.examples import Examples
from rollwright.api.rest.openapi import openapi_document
from rollwright.api.rest.routes import ROUTES
from rollwright.memory import MEGABYTE, MemoryLimit
from rollwright.planner import Planner, Scheduler
from rollwright.play.service import Service
from rollwright.rules.catalog import Catalog, load_catalog
from rollwright.server.connections import Connection
from rollwright.server.endpoint_app import EndpointApp
from rollwright.server.health import Health
from rollwright.server.metrics import Metrics
from rollwright.server.pages import page_endpoints
from rollwright.server.plugins import plugin_endpoints
from rollwright.server.proxies import Proxies
from rollwright.server.responses import ConstantBodies
from rollwright.server.routing import routed
from rollwright.server.runtime import most_connections, stop_with_parent, tune_runtime
from rollwright.server.serving import with_checked_store
from rollwright.server.settings import HANDOVER_VARIABLE, SettingError, Settings, read_settings
from rollwright.server.slots import Slots
from rollwright.server.socket_limit import SocketLimit
from rollwright.shapes import public_fields
from rollwright.store import open_store
from rollwright.text import misspelt

_CONSTANT_BODIES_BYTES = 8 * MEGABYTE


def make_planner(service: Service, scheduler: Scheduler) -> Planner:
    return Planner(schema, service, PRICES, scheduler, {"Seed": str | int}, SHARED_TYPES)


def create_app(**settings: str | int | bool | PathLike[str]) -> ASGIApp:
    """The service, for another server or application to run. See `rollwright.create_app`."""
    known = [field.name for field in public_fields(Settings)]
    for name in settings:
        if name not in known:
            raise SettingError(misspelt("setting", name, known))
    texts = {name: str(value) for name, value in settings.items()}
    assembled = _assemble(with_checked_store(read_settings(texts, {})), None, is_worker=False)

    # Servers take an `async def` for ASGI 3, and any other function for ASGI 2.
    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        await assembled(scope, receive, send)

    return app


def _assemble(settings: Settings, metrics_folder: Path | None, *, is_worker: bool) -> ASGIApp:
    catalog = load_catalog(settings.packs_folder)
    store = open_store(settings.store, max_bytes=settings.sqlite_megabytes * MEGABYTE)
    scheduler = Scheduler(settings.max_waiting)
    planner = make_planner(
        Service(catalog, store, settings.ttl_seconds, settings.room_seconds), scheduler
    )
    metrics = Metrics(dict.fromkeys(route.field for route in ROUTES), metrics_folder)
    health = Health(store, metrics)
    cache_control = b"public, max-age=%d" % settings.cache_seconds
    endpoints = [
        GraphQLOverHttp(planner, cache_control).endpoint(),
        *rest_endpoints(planner, cache_control),
        *health.endpoints(),
        _openapi_endpoint(settings, catalog),
        *page_endpoints(),
        *plugin_endpoints(settings),
    ]
    sockets = GraphQLOverWebSocket(planner, scheduler, settings.origins, metrics.count_message)

    @asynccontextmanager
    async def lifespan(_: Any) -> AsyncIterator[dict[str, Any]]:
        state = {}
        if is_worker:
            health.watch_for_shutdown()
            limit = MemoryLimit(settings.max_held_megabytes * MEGABYTE)
            slots = Slots(most_connections())
            state["open_connection"] = partial(Connection, limit, slots, settings.stall_seconds)
        yield state
        await store.close()
        scheduler.close()

    proxies = Proxies(settings.proxy_networks, settings.proxy_hops)
    constants = ConstantBodies(_CONSTANT_BODIES_BYTES)
    app_of = partial(
        EndpointApp,
        constants=constants,
        settings=settings,
        metrics=metrics,
        proxies=proxies,
        scheduler=scheduler,
    )
    apps = {each.path: app_of(each) for each in endpoints}
    not_found = app_of(Endpoint("/{unknown:path}", "other", {}))
    limited_sockets = SocketLimit(sockets, settings.max_sockets, metrics, proxies)
    return routed(apps, not_found, limited_sockets, settings.prefix, lifespan)


def worker_app() -> ASGIApp:
    """What uvicorn calls in each worker process."""
    handover = os.environ[HANDOVER_VARIABLE]
    settings, folder = msgspec.json.decode(handover, type=tuple[Settings, str | None])
    app = _assemble(settings, Path(folder) if folder else None, is_worker=True)
    tune_runtime()
    stop_with_parent()
    return app


def _openapi_endpoint(settings: Settings, catalog: Catalog) -> Endpoint:
    @lru_cache(maxsize=1)
    def document(prefix: str) -> bytes:
        return encode(openapi_document(prefix, Examples(catalog.values())))

    async def answer(request: Request) -> Response:
        body = document(settings.prefix or request.root_path)
        return Response(body, cache_control=b"no-cache", is_constant=True)

    return Endpoint("/openapi.json", "other", {"GET": answer})
