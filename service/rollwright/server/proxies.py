"""Finds a client's address behind the proxies that the operator trusts.

uvicorn's middleware would add a layer to every request, and cannot limit the number of proxies.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from starlette.types import Scope

_FORWARDED_FOR = b"x-forwarded-for"
_LONGEST_HEADER = 512
_WITH_PORT = re.compile(r"\[(.+)\](?::\d+)?|([\d.]+):\d+")


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    if found := _WITH_PORT.fullmatch(text):
        text = found[1] or found[2]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


class Proxies:
    def __init__(self, networks: Iterable[str], hops: int) -> None:
        self._networks = [ip_network(network) for network in networks]
        self._hops = hops
        self._resolve = lru_cache(maxsize=1024)(self._behind)

    def client_of(self, scope: Scope, headers: dict[bytes, bytes]) -> str:
        """`headers` is the scope's headers as a dict."""
        peer: str = scope["client"][0] if scope.get("client") else ""
        if _FORWARDED_FOR not in headers:
            return peer
        forwarded = headers[_FORWARDED_FOR]
        if len(headers) < len(scope["headers"]):  # Some proxies each add a line of their own.
            forwarded = b",".join(text for name, text in scope["headers"] if name == _FORWARDED_FOR)
        return self._resolve(peer, forwarded[-_LONGEST_HEADER:])

    def _behind(self, peer: str, forwarded: bytes) -> str:
        """Reads from the right: all that stands left of a trusted proxy's entry may be forged."""
        client = _parse(peer)
        for entry in forwarded.decode("latin-1").split(",")[::-1][: self._hops]:
            is_trusted = client and any(client in network for network in self._networks)
            if not is_trusted or (earlier := _parse(entry.strip())) is None:
                break
            client = earlier
        return str(client or peer)
