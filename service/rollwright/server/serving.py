"""Checks that the server can start, then hands over to uvicorn."""

import logging
import os
import socket
import sys
from contextlib import nullcontext, suppress
from tempfile import TemporaryDirectory

import msgspec
import uvicorn
from msgspec.structs import replace
from uvicorn.supervisors import Multiprocess

from rollwright import limits
from rollwright.rules.catalog import load_catalog
from rollwright.server.logs import LOG_CONFIG
from rollwright.server.settings import HANDOVER_VARIABLE, SettingError, Settings
from rollwright.store import check_store_url, default_store_url

# Longer than the 60 s after which common balancers drop an idle connection, to avoid their 502s.
_KEEP_ALIVE_SECONDS = 75
_LAST_REQUESTS_SECONDS = 10
_KERNEL_UNSENT_BYTES = 64 * 1024
# A Python built with old headers, as conda-forge's is, lacks the name of Linux's option.
_TCP_NOTSENT_LOWAT = getattr(socket, "TCP_NOTSENT_LOWAT", 25 if sys.platform == "linux" else None)


def serve(settings: Settings) -> None:
    """Raises SettingError or PackError before anything listens."""
    load_catalog(settings.packs_folder)
    settings = with_checked_store(settings)
    config = _config(settings)
    shared = TemporaryDirectory(prefix="rollwright-") if settings.workers > 1 else nullcontext()
    with bind(settings) as listener, shared as metrics_folder:
        os.environ[HANDOVER_VARIABLE] = msgspec.json.encode((settings, metrics_folder)).decode()
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        url = f"http://{host}:{listener.getsockname()[1]}{settings.prefix}/"
        store = settings.store if settings.store.startswith("sqlite") else "Redis"
        logging.getLogger("rollwright").info("Starting at %s with the store %s", url, store)
        if settings.workers > 1:
            Multiprocess(config, sockets=[listener]).run()
        else:
            uvicorn.Server(config).run([listener])


def with_checked_store(settings: Settings) -> Settings:
    settings = replace(settings, store=settings.store or default_store_url())
    try:
        check_store_url(settings.store)
    except ValueError as error:
        raise SettingError(str(error)) from None
    return settings


def bind(settings: Settings) -> socket.socket:
    """A worker listens once it can answer. Until then, a gateway is refused and tries elsewhere."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    # Connections inherit this. Without it and without uvloop, each answer waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if _TCP_NOTSENT_LOWAT:
        # Or the kernel takes megabytes for each slow reader, uncounted, and hides its progress.
        with suppress(OSError):
            listener.setsockopt(socket.IPPROTO_TCP, _TCP_NOTSENT_LOWAT, _KERNEL_UNSENT_BYTES)
    if os.name == "posix":
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((settings.host, settings.port))
    except (OSError, TypeError) as error:
        listener.close()
        raise SettingError(
            f"Cannot listen on {settings.host!r}, port {settings.port}:"
            f" {getattr(error, 'strerror', error)}. Choose another --host or --port."
        ) from None
    return listener


def _config(settings: Settings) -> uvicorn.Config:
    return uvicorn.Config(
        "rollwright.server.app:worker_app",
        factory=True,
        http="rollwright.server.protocols:HttpProtocol",
        ws="rollwright.server.protocols:WebSocketProtocol",
        workers=settings.workers,
        lifespan="on",
        log_config=LOG_CONFIG,
        access_log=False,
        server_header=False,
        backlog=4096,
        proxy_headers=False,
        ws_max_size=limits.BODY_BYTES,
        # A compressor for each socket would be most of a listener's memory.
        ws_per_message_deflate=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_lame_duck=settings.drain_seconds,
        timeout_graceful_shutdown=_LAST_REQUESTS_SECONDS,
    )
