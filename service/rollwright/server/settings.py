"""The server's settings. Each is a flag of `rollwright serve` and an environment variable."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from rollwright.shapes import Value, public_fields
from rollwright.text import quoted

HANDOVER_VARIABLE = "ROLLWRIGHT_WORKER_HANDOVER"
"""Carries the checked settings to the worker processes."""

Positive = Annotated[int, Meta(ge=1, le=1_000_000)]
Seconds = Annotated[int, Meta(ge=0, le=86_400)]
_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://[^/\s*]+|\*")
_WORDS = {"yes": "true", "on": "true", "no": "false", "off": "false"}

_SESSION_SECONDS = 30 * 86_400
_ROOM_SECONDS = 180 * 86_400


class SettingError(Exception):
    pass


class Settings(Value, frozen=True):
    host: Annotated[str, "The address to listen on."] = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65535), "The port to listen on."] = 8000
    workers: Annotated[int, Meta(ge=1, le=256), "The number of worker processes."] = 1
    store: Annotated[str, "redis://HOST or sqlite:///PATH; else SQLite in your data folder."] = ""
    require_store: Annotated[bool, "Refuse to start unless a store is named."] = False
    packs: Annotated[str, "A folder of your own rule packs."] = ""
    packs_optional: Annotated[bool, "Start even if that folder holds no pack."] = False
    ttl_seconds: Annotated[
        int, Meta(ge=1, le=10**9), "How long a session lasts after its last write."
    ] = _SESSION_SECONDS
    room_ttl_seconds: Annotated[
        int, Meta(ge=0, le=10**9), "The same for a room. 0 is 180 days, or as ttl-seconds implies."
    ] = 0
    sqlite_megabytes: Annotated[Positive, "The most that the SQLite store may hold."] = 1024
    path_prefix: Annotated[str, "The path that a gateway serves this under, such as /dice."] = ""
    public_origin: Annotated[
        str, "The origin for Foundry's manifest, such as https://HOST; else the one called."
    ] = ""
    trusted_proxies: Annotated[
        str, "Addresses or networks whose X-Forwarded-For counts, with commas between."
    ] = "127.0.0.1,::1"
    proxy_hops: Annotated[
        int, Meta(ge=1, le=10), "The most trusted proxies that a request passes through."
    ] = 10
    cors_origins: Annotated[
        str, "The origins that browsers may call from, with commas between."
    ] = "*"
    cache_seconds: Annotated[Seconds, "How long caches may serve a rule lookup."] = 300
    max_waiting: Annotated[Positive, "Requests a worker lets wait for the store before 503s."] = (
        1024
    )
    max_sockets: Annotated[Positive, "WebSockets a worker keeps open before 503s."] = 10_000
    max_held_megabytes: Annotated[Positive, "What a worker may hold for its callers."] = 128
    stall_seconds: Annotated[Positive, "How long a caller may stall before it is dropped."] = 30
    drain_seconds: Annotated[Seconds, "How long to go on serving, unready, after SIGTERM."] = 0
    access_log: Annotated[bool, "Log every request."] = False

    @property
    def room_seconds(self) -> int:
        """An operator who keeps sessions briefly would not expect rooms to stay."""
        is_brief = self.ttl_seconds < _SESSION_SECONDS
        usual = self.ttl_seconds if is_brief else max(self.ttl_seconds, _ROOM_SECONDS)
        return self.room_ttl_seconds or usual

    @property
    def origins(self) -> list[str]:
        return [
            each.lower().removesuffix("/") for each in self.cors_origins.replace(",", " ").split()
        ]

    @property
    def packs_folder(self) -> Path | None:
        if self.packs_optional:
            # A folder that is missing or unreadable is still an error, which the loader reports.
            with suppress(OSError):
                if not any(name.lower().endswith(".toml") for name in os.listdir(self.packs)):
                    return None
        return Path(self.packs) if self.packs else None

    @property
    def proxy_networks(self) -> list[str]:
        return self.trusted_proxies.replace("*", "0.0.0.0/0 ::/0").replace(",", " ").split()

    @property
    def prefix(self) -> str:
        return f"/{self.path_prefix.strip('/')}".removesuffix("/")


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def variables_of(name: str) -> list[str]:
    # Not ROLLWRIGHT_PORT: Kubernetes and Docker set that to a URL for a service of this name.
    own = [] if name == "port" else [f"ROLLWRIGHT_{name.upper()}"]
    return own + {"port": ["PORT"], "store": ["REDIS_URL"]}.get(name, [])


def read_settings(flags: Mapping[str, Any], environment: Mapping[str, str]) -> Settings:
    values = {}
    for field in public_fields(Settings):
        given = [(flag_of(field.name), flags.get(field.name))]
        given += [(name, environment.get(name) or None) for name in variables_of(field.name)]
        source, text = next((each for each in given if each[1] is not None), ("", None))
        if text is None:
            continue
        text = text.strip()
        if field.annotation.__origin__ is bool:
            text = _WORDS.get(text.lower(), text)
        try:
            values[field.name] = msgspec.convert(text, field.annotation, strict=False)
        except msgspec.ValidationError as error:
            expected = str(error).partition(", got")[0].replace("`", "").replace("Expected ", "")
            raise SettingError(f"{source} cannot be {quoted(text)}: expected {expected}.") from None
        if text == "" and field.name in ("store", "host"):
            raise SettingError(f"{source} is empty. Give it a value, or leave it out.")
    return _checked(Settings(**values))


def _checked(settings: Settings) -> Settings:
    if settings.require_store and not settings.store:
        raise SettingError(
            "No store is named. Set ROLLWRIGHT_STORE to redis://HOST, or, for a single replica,"
            " to sqlite:///PATH on a volume."
        )
    if not re.fullmatch(r"(/[\w.~-]+)*", settings.prefix, re.ASCII):
        raise SettingError(f"--path-prefix cannot be {quoted(settings.path_prefix)}: use /a/b.")
    if not re.fullmatch(r"(https?://[\w.:\[\]-]+/?)?", settings.public_origin, re.ASCII):
        raise SettingError(
            f"--public-origin cannot be {quoted(settings.public_origin)}: use https://HOST."
            " A path goes in --path-prefix."
        )
    for origin in settings.origins:
        if not (_ORIGIN.fullmatch(origin) and origin.isascii()):
            raise SettingError(
                f"--cors-origins cannot hold {quoted(origin)}: use https://HOST or *."
            )
    for proxy in settings.proxy_networks:
        try:
            ip_network(proxy)
        except ValueError:
            message = f"--trusted-proxies cannot hold {quoted(proxy)}: use addresses or networks."
            raise SettingError(message) from None
    return settings
