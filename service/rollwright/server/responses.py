"""Compresses and sends response bodies. A large one goes in pieces."""

from collections.abc import AsyncIterator, Sequence
from hashlib import sha256

from isal import isal_zlib
from msgspec import Raw
from starlette.types import Message, Send

from rollwright import limits
from rollwright.caches import ByteCache
from rollwright.callers import caller_is_gone
from rollwright.memory import Charge
from rollwright.turns import next_turn

Headers = list[bytes]

_GZIP_FORMAT = 31
_GZIP_LEVEL = 1
_SMALL_BODY_BYTES = 8 * 1024
"""Up to this size, level 0 takes half the time, and gives a few hundred bytes more."""


def response_start(status: int, headers: Headers) -> Message:
    pairs = [tuple(line.split(b": ", 1)) for line in headers]
    return {"type": "http.response.start", "status": status, "headers": pairs}


def gzipped(body: bytes) -> bytes:
    level = 0 if len(body) <= _SMALL_BODY_BYTES else _GZIP_LEVEL
    return isal_zlib.compress(body, level, _GZIP_FORMAT)


def digest_of(body: bytes) -> str:
    return sha256(body).hexdigest()


class ConstantBodies(ByteCache[bytes, tuple[str, bytes]]):
    """The digest and the gzip of each body that never changes.

    A `bytes` object remembers its hash, so looking the same one up again takes no time.
    """

    def __missing__(self, body: bytes) -> tuple[str, bytes]:
        compressed = gzipped(body)
        return self.keep(body, (digest_of(body), compressed), len(body) + len(compressed) + 512)


class LargeBody:
    """Lets other requests run between its pieces, and stops when its caller has gone."""

    def __init__(self, parts: Sequence[bytes | Raw]) -> None:
        self._parts = parts
        self.charge = Charge(sum(map(len, parts)))

    async def _pieces(self) -> AsyncIterator[bytes]:
        views: list[memoryview] = []
        size = 0
        for part in self._parts:
            for start in range(0, len(part), limits.PIECE_BYTES):
                views.append(view := memoryview(part)[start : start + limits.PIECE_BYTES])
                size += len(view)
                if size >= limits.PIECE_BYTES:
                    yield b"".join(views)
                    views, size = [], 0
                    await next_turn()
                    if caller_is_gone():
                        return
        yield b"".join(views)

    async def digest(self) -> str:
        hashed = sha256()
        async for piece in self._pieces():
            hashed.update(piece)
        return hashed.hexdigest()

    async def compress(self) -> None:
        """All of it, before any is sent, so that a slow reader holds only the small form."""
        compressor = isal_zlib.compressobj(_GZIP_LEVEL, wbits=_GZIP_FORMAT)
        parts = [compressor.compress(piece) async for piece in self._pieces()]
        self._parts = [*parts, compressor.flush()]
        self.charge.resize(sum(map(len, self._parts)))

    async def send(self, status: int, headers: Headers, send: Send) -> None:
        await send(response_start(status, [*headers, b"content-length: %d" % self.charge.size]))
        async for piece in self._pieces():
            await send({"type": "http.response.body", "body": piece, "more_body": True})
        await send({"type": "http.response.body"})
