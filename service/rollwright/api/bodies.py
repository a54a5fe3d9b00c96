"""Turns an answer into a response's body."""

from collections.abc import Iterator

from msgspec import Raw
from msgspec.json import encode

from rollwright.api.messages import Response
from rollwright.planner import Answer
from rollwright.planner.answers import LARGE_ANSWER_COST


def response_for(answer: Answer, root: str | None, status: int, content_type: bytes) -> Response:
    """The body is the value of one `root` field, or else the whole GraphQL answer."""
    content: object = {"data": answer.data}
    response = Response(b"", status, content_type, None, answer.operation)
    if answer.errors:
        content = {"data": answer.data, "errors": [each.formatted for each in answer.errors]}
        response.codes = [each.error.code for each in answer.errors]
    elif root and answer.data:
        content = answer.data[root]
    if answer.bodies is not None:
        if root not in answer.bodies:
            answer.bodies[root] = encode(content)
        response.body, response.is_constant = answer.bodies[root], True
    elif answer.cost < LARGE_ANSWER_COST:
        response.body = encode(content)
    else:  # Copying it whole would hold up the event loop.
        response.pieces = list(_pieces(content))
    return response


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
