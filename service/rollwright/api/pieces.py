"""Keeps a very large answer in pieces. Copying it whole would hold up the event loop."""

from collections.abc import Iterator

from msgspec import Raw

from rollwright.api.messages import Response, encode
from rollwright.planner import Answer

_LEAST_COST = 100_000
"""That of an answer of about a megabyte."""


def response_with(content: object, answer: Answer, status: int, content_type: bytes) -> Response:
    if answer.cost < _LEAST_COST:
        return Response(encode(content), status, content_type)
    return Response(b"", status, content_type, pieces=list(_pieces(content)))


def _pieces(content: object) -> Iterator[bytes | Raw]:
    if isinstance(content, Raw):
        yield content
    elif isinstance(content, dict) and content:
        for at, (key, value) in enumerate(content.items()):
            yield (b"," if at else b"{") + encode(key) + b":"
            yield from _pieces(value)
        yield b"}"
    elif isinstance(content, list) and content and isinstance(content[0], Raw):
        for at, item in enumerate(content):
            yield b"," if at else b"["
            yield item
        yield b"]"
    else:
        yield encode(content)
