"""A client of one connection, which makes any call through GraphQL or REST."""

import json
from functools import cache
from http.client import HTTPConnection
from typing import Any
from urllib.parse import quote, urlencode

from httptools import HttpResponseParser

from benchmarks.machine import BenchmarkError
from benchmarks.peers.workloads import CLIENTS, Request
from rollwright.api.rest.bindings import Binding
from rollwright.api.rest.routes import Route
from tests.support.server import binding_of

Values = dict[str, Any]
_binding = cache(Binding)


@cache
def operation_of(field: str) -> str:
    """Selects every field, as REST does."""
    return binding_of(field).operation


def graphql_request(**body: object) -> Request:
    return Request("POST", "/graphql", json.dumps(body))


def rest_request(route: Route, values: Values) -> Request:
    in_path = _binding(route).in_path
    path = "/v1" + route.path.format(
        **{name: quote(_as_text(values[name]), "") for name in in_path}
    )
    others = {name: value for name, value in values.items() if name not in in_path}
    if route.method == "POST":
        return Request("POST", path, json.dumps(others))
    query = urlencode({name: _as_text(value) for name, value in others.items()})
    return Request("GET", f"{path}?{query}".removesuffix("?"))


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(_as_text, value))
    return f"{value['attribute']}:{value['score']}" if isinstance(value, dict) else str(value)


class Client:
    """http.client would take longer over most answers than the server does."""

    def __init__(self, connection: HTTPConnection, kind: str = "bare") -> None:
        connection.connect()
        self._socket = connection.sock
        self._head = "".join(f"{name}: {text}\r\n" for name, text in CLIENTS[kind].items())
        self._head += f"Host: {connection.host}:{connection.port}\r\n"
        self._parser = HttpResponseParser(self)
        self._chunks: list[bytes] = []
        self._is_answered = False
        self.requests = 0

    def on_body(self, chunk: bytes) -> None:
        self._chunks.append(chunk)

    def on_message_complete(self) -> None:
        self._is_answered = True

    def send(self, request: Request) -> bytes:
        """Any error fails the run."""
        method, path, body = request
        self._chunks, self._is_answered = [], False
        head = f"{method} {path} HTTP/1.1\r\n{self._head}Content-Length: {len(body)}\r\n\r\n"
        self._socket.sendall((head + body).encode("ascii"))
        while not self._is_answered:
            if not (received := self._socket.recv(65_536)):
                raise BenchmarkError(f"The server hung up on {request!s:.600}.")
            self._parser.feed_data(received)
        self.requests += 1
        status, answer = self._parser.get_status_code(), b"".join(self._chunks)
        if status not in (200, 201) or b'"errors":' in answer:
            raise BenchmarkError(f"{request!s:.600} gave {status} {answer[-600:]!r}.")
        return answer

    def call(self, field: str, selection: str = "", /, **values: Any) -> Any:
        """By GraphQL. A small selection keeps the setting-up of a case quick."""
        query = operation_of(field)
        if selection:
            query = f"{query[: query.rindex(')') + 1]} {{ {selection} }} }}"
        answer = self.send(graphql_request(query=query, variables=values))
        return json.loads(answer)["data"][field]
