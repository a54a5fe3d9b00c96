"""Sends a very large answer piece by piece. Copying it whole would hold up the event loop."""

import asyncio
from collections.abc import AsyncIterator, Iterator

from rollwright.api.messages import Reply, encode
from rollwright.planner import Answer

_LEAST_COST = 300_000
"""That of an answer of a few megabytes."""
_ITEMS_A_PIECE = 16


def reply_with(content: object, answer: Answer, status: int, content_type: bytes) -> Reply:
    """For an answer that is not cached, and so needs no hash."""
    if answer.cost < _LEAST_COST:
        return Reply(encode(content), status, content_type)
    return Reply(b"", status, content_type, pieces=_paced(content))


async def _paced(content: object) -> AsyncIterator[bytes]:
    for piece in _pieces(content):
        yield piece
        await asyncio.sleep(0)


def _pieces(content: object) -> Iterator[bytes]:
    if isinstance(content, dict) and content:
        for at, (key, value) in enumerate(content.items()):
            yield (b"," if at else b"{") + encode(key) + b":"
            yield from _pieces(value)
        yield b"}"
    elif isinstance(content, list) and content:
        for at in range(0, len(content), _ITEMS_A_PIECE):
            yield (b"," if at else b"[") + encode(content[at : at + _ITEMS_A_PIECE])[1:-1]
        yield b"]"
    else:
        yield encode(content)
