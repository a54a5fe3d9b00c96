"""Straight at one worker, with no gateway to shield it."""

import json
import time
from itertools import count
from uuid import uuid4

import psutil
import pytest

from rollwright import limits
from tests.drills.load import (
    a_lookup,
    clients,
    connection_to,
    exchange,
    failures,
    milliseconds,
    slowest,
)
from tests.support.bombs import BOMBS, aliases
from tests.support.server import Server
from tests.support.sockets import graphql_socket

# The worker's bounded caches fill during the first rounds.
WARM_ROUNDS, ROUNDS = 15, 15
MOST_GROWTH = 4 * 2**20
_numbers = count(1)
MALFORMED = {
    "null": b"null",
    "half an object": b'{"query": "{',
    "invalid UTF-8": b'{"query": "\xff", "seed": "\xff"}',
    "half a surrogate pair": b'{"query": "\\ud800", "seed": "\\ud800"}',
    "deep arrays": b"[" * 200_000,
    "deep variables": b'{"query": "{__typename}", "variables": ' + b'{"a":' * 40_000,
    "a long number": b'{"query": %b, "seed": %b}' % (b"1" * 100_000, b"1" * 100_000),
    "an oversized body": b" " * limits.BODY_BYTES,
}


@pytest.fixture
def worker(tmp_path):
    with Server(tmp_path) as running:
        yield running


def unique(query):
    return f"{query} # {uuid4()}"


def bombs_over_http(worker):
    with connection_to(worker) as connection:
        for name, query in BOMBS.items():
            refused = exchange(connection, "/graphql", {"query": unique(query)})
            answer = json.loads(refused.body)
            assert (refused.status, "data" in answer) == (200, False), name
            assert answer["errors"][-1]["extensions"]["code"] == "LIMIT_EXCEEDED", name
            yield refused.seconds, name


def bombs_over_websocket(worker):
    with graphql_socket(worker) as socket:
        for number, (name, query) in enumerate(BOMBS.items()):
            started = time.monotonic()
            socket.subscribe(unique(query), id=str(number))
            assert socket.receive()["payload"][-1]["extensions"]["code"] == "LIMIT_EXCEEDED", name
            yield time.monotonic() - started, name


def malformed_bodies(worker):
    for name, body in MALFORMED.items():
        for path in ("/graphql", "/v1/sessions"):
            content = body + b" " * next(_numbers)
            with connection_to(worker) as connection:
                refused = exchange(connection, path, content)
            is_large = len(content) > limits.BODY_BYTES
            status, code = (413, b"LIMIT_EXCEEDED") if is_large else (400, b"INVALID_INPUT")
            assert (refused.status, code in refused.body) == (status, True), name
            yield refused.seconds, name


ABUSES = {
    "Bombs over HTTP": bombs_over_http,
    "Bombs over WebSocket": bombs_over_websocket,
    "Malformed and oversized bodies": malformed_bodies,
}


@pytest.mark.parametrize("abuse", ABUSES)
def test_abuse_is_refused_quickly_and_leaves_nothing_behind(worker, report, abuse):
    process, timings, sizes = psutil.Process(worker.process.pid), [], []
    for _ in range(WARM_ROUNDS + ROUNDS):
        timings += ABUSES[abuse](worker)
        sizes.append(process.memory_info().rss)
    seconds, name = max(timings)
    warm, later = max(sizes[:WARM_ROUNDS]), max(sizes[WARM_ROUNDS:])
    report(
        abuse,
        f"{len(timings)} refused, slowest {milliseconds(seconds)} ({name}). Peak memory"
        f" {warm / 2**20:.0f} MiB in the first half, {later / 2**20:.0f} MiB in the second",
    )
    assert seconds < 0.25
    assert later - warm < MOST_GROWTH
    assert '"level": "error"' not in worker.log


# Just under the limit of 8,000 tokens.
_LOOKUPS = aliases('lookup(system: "gist", attribute: "mind", score: 9) { rank }', 465)
HEAVY = {
    "odds of 100d100": lambda: ("/v1/odds", {"formula": f"100d100 + {next(_numbers)}"}),
    "odds of 20d20kh10": lambda: ("/v1/odds", {"formula": f"20d20kh10 + {next(_numbers)}"}),
    "parties of 1,000": lambda: ("/v1/parties", {"system": "gaianar", "size": 1000}),
    # These are mostly cached JSON, so they are made on the event loop.
    "parties of 80, with dice and sheets": lambda: (
        "/v1/parties?fields=rolls.dice,sheet.attributes,sheet.derived",
        {"system": "gaianar", "size": 80},
    ),
    "new 7,900-token queries": lambda: ("/graphql", {"query": unique(f"{{ {_LOOKUPS} }}")}),
}


@pytest.mark.parametrize("work", HEAVY)
def test_a_lookup_is_quick_beside_heavy_work(worker, report, work):
    worker.http.get(*a_lookup())
    with (
        clients(worker, 3, HEAVY[work], pause=0) as heavy,
        clients(worker, 1, a_lookup, pause=0.005) as lookups,
    ):
        time.sleep(4)
    median = sorted(each.seconds for each in lookups)[len(lookups) // 2]
    report(
        f"Lookups beside {work}",
        f"Median {milliseconds(median)}, slowest {milliseconds(slowest(lookups))}"
        f" of {len(lookups)}, while three clients got {len(heavy)} heavy answers",
    )
    assert {each.status for each in heavy} == {200}
    assert not any(b'"errors"' in each.body for each in heavy)
    assert failures(lookups) == []
    assert slowest(lookups) < 0.1
