"""Compresses and sends a response's body, a large one piece by piece."""

import asyncio
import zlib
from collections.abc import AsyncIterator, Sequence
from hashlib import sha256

from msgspec import Raw
from starlette.types import Send

from rollwright import limits
from rollwright.memory import Charge, caller_is_gone

Headers = list[tuple[bytes, bytes]]

_GZIP_LEVEL = 3
_GZIP_FORMAT = 31


def gzipped(body: bytes) -> bytes:
    return zlib.compress(body, _GZIP_LEVEL, _GZIP_FORMAT)


class LargeBody:
    """Lets other requests run between its pieces, and stops when its caller has gone."""

    def __init__(self, parts: Sequence[bytes | Raw]) -> None:
        self._parts = parts
        self.charge = Charge(sum(map(len, parts)))

    async def _pieces(self) -> AsyncIterator[bytearray]:
        piece = bytearray()
        for part in self._parts:
            view = memoryview(part)
            for start in range(0, len(part), limits.PIECE_BYTES):
                piece += view[start : start + limits.PIECE_BYTES]
                if len(piece) >= limits.PIECE_BYTES:
                    yield piece
                    piece = bytearray()
                    await asyncio.sleep(0)
                    if caller_is_gone():
                        return
        yield piece

    async def digest(self) -> str:
        hashed = sha256()
        async for piece in self._pieces():
            hashed.update(piece)
        return hashed.hexdigest()

    async def compress(self) -> None:
        """All of it, before any is sent, so that a slow reader holds only the small form."""
        compressor = zlib.compressobj(_GZIP_LEVEL, wbits=_GZIP_FORMAT)
        parts = [compressor.compress(piece) async for piece in self._pieces()]
        self._parts = [*parts, compressor.flush()]
        self.charge.resize(sum(map(len, self._parts)))

    async def send(self, status: int, headers: Headers, send: Send) -> None:
        headers.append((b"content-length", b"%d" % self.charge.size))
        await send({"type": "http.response.start", "status": status, "headers": headers})
        async for piece in self._pieces():
            await send({"type": "http.response.body", "body": piece, "more_body": True})
        await send({"type": "http.response.body"})
