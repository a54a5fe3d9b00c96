"""Clients on loopback that call again and again until their `with` block ends."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import count
from threading import Event
from typing import NamedTuple
from uuid import uuid4

HUNG_SECONDS = 5
_MOST_SECONDS = 60
_client_numbers = count()


class Exchange(NamedTuple):
    sent: object
    status: int
    """0 if no answer came."""
    body: bytes
    started: float
    seconds: float


def exchange(connection, path, body=None):
    """A POST if it has a body. The unique Accept header gets it past the gateway's cache."""
    headers = {"content-type": "application/json", "accept": f"application/json;n={uuid4()}"}
    content = json.dumps(body).encode() if isinstance(body, dict) else body
    started = time.monotonic()
    try:
        connection.request("GET" if body is None else "POST", path, content, headers)
        response = connection.getresponse()
        status, answer = response.status, response.read()
        assert response.getheader("x-cache", "MISS") == "MISS"
    except OSError, HTTPException:
        connection.close()
        status, answer = 0, b""
    return Exchange(body, status, answer, started, time.monotonic() - started)


def connection_to(server):
    """From an address of its own, so that the shipped rate limits count each client apart."""
    source = f"127.0.1.{1 + next(_client_numbers) % 250}"
    return closing(HTTPConnection("127.0.0.1", server.port, HUNG_SECONDS, (source, 0)))


@contextmanager
def clients(server, number, make_request, pause):
    """Gives the growing list of their exchanges."""
    exchanges, done = [], Event()
    deadline = time.monotonic() + _MOST_SECONDS

    def call_until_done():
        with connection_to(server) as connection:
            while not done.wait(pause) and time.monotonic() < deadline:
                exchanges.append(exchange(connection, *make_request()))

    with ThreadPoolExecutor(number) as threads:
        running = [threads.submit(call_until_done) for _ in range(number)]
        try:
            yield exchanges
        finally:
            done.set()
    for client in running:
        client.result()


def a_lookup():
    return ("/v1/systems/gist/attributes/mind/9",)


def a_roll():
    return "/v1/sessions", {"system": "gaianar", "requestKey": str(uuid4())}


def slowest(exchanges):
    return max(each.seconds for each in exchanges)


def failures(exchanges):
    return [each for each in exchanges if not 200 <= each.status < 300]


def milliseconds(seconds):
    return f"{1000 * seconds:,.0f} ms"
