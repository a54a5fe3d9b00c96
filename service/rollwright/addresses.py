"""What counts as one caller, wherever a worker or the store shares something out."""

from contextlib import suppress
from ipaddress import IPv6Address

_SITE_BYTES = 6


def network_of(address: str) -> bytes:
    """One IPv6 subscriber may have a whole /48."""
    if ":" in address:
        with suppress(ValueError):
            parsed = IPv6Address(address)
            mapped = parsed.ipv4_mapped
            return str(mapped).encode() if mapped else parsed.packed[:_SITE_BYTES]
    return address.encode(errors="replace")
