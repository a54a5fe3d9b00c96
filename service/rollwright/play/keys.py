"""Ids, keys and operation ids. None of them comes from a seed."""

import hmac
from collections.abc import Sequence
from hashlib import sha256
from secrets import token_bytes, token_hex
from typing import Annotated

import msgspec

from rollwright import limits
from rollwright.errors import Code, RollwrightError, invalid_input

RequestKey = Annotated[
    str | None,
    "A random secret of 20 to 128 characters, such as a UUID."
    " A retry with the same key and input returns the first result.",
]

_BYTES = 16
_encode = msgspec.msgpack.Encoder().encode


def hashed(key: str) -> bytes:
    return sha256(key.strip().encode()).digest()[:_BYTES]


def matches(key: str, key_hash: bytes) -> bool:
    return hmac.compare_digest(hashed(key), key_hash)


def position_among(key: str, key_hashes: Sequence[bytes]) -> int | None:
    """Compares with every hash, so that the time taken tells nothing."""
    key_hash = hashed(key)
    found = [hmac.compare_digest(key_hash, known) for known in key_hashes]
    return found.index(True) if any(found) else None


def forbidden(what: str) -> RollwrightError:
    return RollwrightError(Code.FORBIDDEN, f"This is not {what}. Send the one that was issued.")


class Attempt:
    """One try at a write. With a request key, every try has the same ids and keys."""

    __slots__ = ("_keys", "_request_key", "fingerprint", "operation", "salt")

    def __init__(self, kind: str, request_key: str | None, *request: object) -> None:
        self._request_key = request_key
        self._keys: dict[str, str] = {}
        if request_key is None:
            self.operation = token_bytes(_BYTES)
            self.fingerprint = self.salt = b""
            return
        lengths = limits.REQUEST_KEY_LENGTHS
        if len(request_key) not in lengths:
            raise invalid_input(
                f"A requestKey has {lengths[0]} to {lengths[-1]} characters. Use a random UUID."
            )
        self.operation = sha256(f"rw1-{kind}:{request_key}".encode()).digest()[:_BYTES]
        self.fingerprint = sha256(_encode(request)).digest()[:_BYTES]
        self.salt = token_bytes(_BYTES)

    @property
    def log_id(self) -> str:
        return self.operation.hex()

    def key(self, purpose: str) -> str:
        if self._request_key is None:
            return self._keys.setdefault(purpose, token_hex(_BYTES))
        message = self.salt + purpose.encode()
        return hmac.digest(self._request_key.encode(), message, "sha256")[:_BYTES].hex()

    def resume(self, fingerprint: bytes, salt: bytes = b"") -> None:
        """Take up an earlier try that was stored."""
        if fingerprint != self.fingerprint:
            raise RollwrightError(
                Code.CONFLICT, "This requestKey was used with other input. Draw a new one."
            )
        self.salt = salt


class RollAttempt(Attempt):
    """A roll needs no request key: its commitment can be used only once."""

    def __init__(self, commitment: str, *request: object) -> None:
        super().__init__("roll", None)
        self.operation = hashed(f"rw1-spent:{commitment.strip().lower()}")
        self.fingerprint = sha256(_encode(request)).digest()[:_BYTES]
