"""Who is calling, so that the store can share its space fairly."""

from hashlib import sha256

from rollwright.addresses import network_of
from rollwright.callers import current_caller

_LABEL_BITS = 20


def client_label() -> int | None:
    """What the store knows the caller by.

    Any hash of a whole IPv4 address can be reversed by trying them all, with a salt too if the
    store holds it. This one is so short that some 4,000 addresses fit each label.
    """
    address = current_caller.get().address
    if address is None:
        return None
    digest = sha256(b"rw1-client:" + network_of(address)).digest()
    return int.from_bytes(digest[:4]) >> (32 - _LABEL_BITS)
