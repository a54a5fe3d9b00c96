"""Store URLs. An error never quotes a Redis URL, since any part of a bad one may be a password."""

import re
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

REDIS_SCHEMES = ("redis", "rediss", "redis+cluster", "rediss+cluster")
PLAIN_OPTIONS = ("db", "username", "password", "megabytes", "replicas")
TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
TLS_CHOICES: dict[str, dict[str, object]] = {
    "ssl_cert_reqs": {"required": "required", "none": "none"},
    "ssl_check_hostname": {"true": True, "false": False},
    "ssl_strict": {"true": "ssl_include_verify_flags", "false": "ssl_exclude_verify_flags"},
}
ESCAPING = "In a password, percent-encode any of / ? # [ ] and %."


@dataclass(frozen=True)
class RedisAddress:
    host: str
    port: int
    is_tls: bool
    is_cluster: bool
    options: dict[str, Any] = field(repr=False)
    """Keyword arguments for a redis-py connection."""
    megabytes: int | None = None
    """The capacity of each primary, for one that does not report its own."""
    replicas: int | None = None
    """How many replicas must confirm a write, in place of all that are online."""


def parse_store_url(url: str) -> Path | RedisAddress:
    scheme, separator, rest = url.strip().partition("://")
    scheme = scheme.lower()
    if separator and scheme == "sqlite":
        return _parse_sqlite(rest)
    if separator and scheme in REDIS_SCHEMES:
        return _parse_redis(scheme, rest)
    schemes = ", ".join(f"{name}://" for name in REDIS_SCHEMES)
    raise ValueError(f"The store URL must start with {schemes} or sqlite:///.")


def _parse_sqlite(rest: str) -> Path:
    if "?" in rest:
        raise ValueError("An SQLite store URL takes no options: remove the ? and what follows.")
    path = unquote(rest).lstrip("/")
    if path in ("", ":memory:") or path.endswith("/") or not path.isprintable():
        raise ValueError("An SQLite store URL must name a file, as in sqlite:///./rollwright.db.")
    if path.startswith(("./", "../", "~/")) or Path(path).drive:
        return Path(path).expanduser().absolute()
    if not rest.startswith("/"):
        raise ValueError(
            "An SQLite store URL has three slashes: sqlite:///absolute/a.db or sqlite:///./a.db."
        )
    return Path("/", path)


def _parse_redis(scheme: str, rest: str) -> RedisAddress:
    try:
        parts = urlsplit(f"//{rest}")
        port = 6379 if parts.port is None else parts.port
    except ValueError:
        port = 0
    if not port:
        raise ValueError(f"The store URL needs a valid host, and a port of 1 to 65535. {ESCAPING}")
    if not parts.hostname or parts.fragment:
        raise ValueError(f"The store URL must look like {scheme}://:PASSWORD@HOST:6379. {ESCAPING}")

    is_tls, is_cluster = scheme.startswith("rediss"), scheme.endswith("+cluster")
    options = _parse_options(parts.query, is_tls)
    for name, value in (("username", parts.username), ("password", parts.password)):
        if value:
            options[name] = unquote(value)
    database = options.get("db", parts.path.strip("/") or "0")
    if not re.fullmatch("[0-9]{1,9}", database):
        raise ValueError(f"The store URL's database must be a number, such as /0. {ESCAPING}")
    options["db"] = int(database)
    if is_cluster and options["db"]:
        raise ValueError("Redis Cluster has only database 0: remove the number from the store URL.")
    if flags := options.pop("ssl_strict", None):
        options[flags] = [ssl.VERIFY_X509_STRICT]
    numbers = _pop_number(options, "megabytes", 1), _pop_number(options, "replicas", 0)
    return RedisAddress(parts.hostname, port, is_tls, is_cluster, options, *numbers)


def _pop_number(options: dict[str, Any], name: str, least: int) -> int | None:
    text = options.pop(name, None)
    if text is None:
        return None
    if not re.fullmatch("[0-9]{1,9}", text) or int(text) < least:
        raise ValueError(f"The store URL's option {name} must be a whole number, {least} or more.")
    return int(text)


def _parse_options(query: str, is_tls: bool) -> dict[str, Any]:
    known = (*PLAIN_OPTIONS, *TLS_FILES, *TLS_CHOICES)
    options: dict[str, Any] = dict(parse_qsl(query, keep_blank_values=True))
    for name, value in options.items():
        if name not in known:
            raise ValueError(f"The store URL has an unknown option. Use: {', '.join(known)}.")
        if name not in PLAIN_OPTIONS and not is_tls:
            raise ValueError(f"The store URL's option {name} needs TLS: start it with rediss.")
        if choices := TLS_CHOICES.get(name):
            if value.lower() not in choices:
                raise ValueError(f"The store URL's option {name} must be {' or '.join(choices)}.")
            options[name] = choices[value.lower()]
    return options
