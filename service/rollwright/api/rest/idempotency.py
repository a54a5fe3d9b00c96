"""What the `Idempotency-Key` header does on each POST route."""

from collections.abc import Container
from hashlib import sha256
from typing import Any

import msgspec

from rollwright import limits
from rollwright.errors import invalid_input

HEADER = "Idempotency-Key"
_LENGTHS = limits.REQUEST_KEY_LENGTHS
_FORM = f"{_LENGTHS[0]} to {_LENGTHS[-1]} random characters, such as a UUID."
_encode_sorted = msgspec.json.Encoder(order="sorted").encode


def header_description(parameters: Container[str]) -> str:
    if "requestKey" in parameters:
        return f"{_FORM} It stands for `requestKey`; if both are given, they must be equal."
    if "seed" in parameters:
        return f"{_FORM} A retry with it and the same body has the same dice."
    return "Allowed, but not needed: this call is safe to repeat as it is."


def apply_key(header: bytes, body: dict[str, Any], field: str, parameters: Container[str]) -> None:
    """Changes `body` so that a retry gives the first result."""
    if "requestKey" in parameters:
        key = _read(header)
        if body.get("requestKey") not in (None, key):
            raise invalid_input(f"The {HEADER} header and requestKey differ. Send only one.")
        body["requestKey"] = key
    elif "seed" in parameters and body.get("seed") is None:
        # Nothing is stored, so the seed has to follow from the request, on every replica.
        given = {name: value for name, value in body.items() if value is not None}
        try:
            request = _encode_sorted(["rw1-seed", field, _read(header), given])
        except RecursionError:
            raise invalid_input("The body is nested too deeply.") from None
        body["seed"] = sha256(request).hexdigest()[:32]


def _read(header: bytes) -> str:
    key = header.decode("latin-1").strip('"')
    if len(key) not in _LENGTHS:
        raise invalid_input(f"An {HEADER} has {_FORM}")
    return key
