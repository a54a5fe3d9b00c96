"""The Python peers, on uvicorn's own protocol with Rollwright's other settings."""

import argparse

import strawberry
import uvicorn
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send
from strawberry.asgi import GraphQL
from strawberry.extensions import ParserCache, ValidationCache

from benchmarks.peers.workloads import LEAST_COMPRESSED
from rollwright.api.graphql.schema import Mutation, Query, Subscription, schema
from rollwright.play.service import Service
from rollwright.rules.catalog import load_catalog
from rollwright.server.serving import _config
from rollwright.server.settings import Settings
from rollwright.store import open_store

_BODY = b'{"data":{}}'
_HEADERS = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(_BODY))]


async def empty(_scope: Scope, _receive: Receive, send: Send) -> None:
    await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
    await send({"type": "http.response.body", "body": _BODY})


def stock_strawberry(store: str) -> ASGIApp:
    """Our types and resolvers, with Strawberry's own executor and HTTP handling."""
    service = Service(load_catalog(None), open_store(store, max_bytes=0), Settings().ttl_seconds)

    class View(GraphQL):
        async def get_root_value(self, request: object) -> Service:
            return service

    cached = strawberry.federation.Schema(
        Query,
        Mutation,
        Subscription,
        config=schema.config,
        extensions=[ParserCache, ValidationCache],
        federation_version="2.4",
    )
    return CORSMiddleware(View(cached, graphql_ide=None), allow_origins=["*"])


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("peer", choices=["strawberry", "empty"])
    parser.add_argument("--port", type=int, required=True)
    parser.add_argument("--store", required=True)
    parser.add_argument("--compress", action="store_true")
    options = parser.parse_args()
    config = _config(Settings())
    app = empty if options.peer == "empty" else stock_strawberry(options.store)
    if options.compress and app is not empty:
        app = GZipMiddleware(app, LEAST_COMPRESSED, compresslevel=1)
    config.app, config.http, config.ws = lambda: app, "httptools", "none"
    config.host, config.port, config.lifespan = Settings().host, options.port, "off"
    uvicorn.Server(config).run()


if __name__ == "__main__":
    main()
