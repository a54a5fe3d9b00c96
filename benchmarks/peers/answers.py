"""Checks, before anything is timed, that a server's answers and writes are the same as ours."""

import gzip
import json
import random
import re
from typing import Any

from benchmarks.machine import BenchmarkError
from benchmarks.peers.contenders import Contender
from benchmarks.peers.workloads import (
    CLIENTS,
    LEAST_COMPRESSED,
    STORED_SESSIONS,
    WORKLOADS,
    Request,
)
from benchmarks.servers import RedisServer, Server

_KEY = re.compile("[0-9a-f]{32}")
_VARYING = {"id": _KEY, "editKey": _KEY, "expiresAt": re.compile(r"\d{4}-\d\d-\d\dT.+")}
_SEED = "seed-000000"
# Each copy gets a seed of its own, of the same length.
_COPY_SESSION = """
local entry = redis.call('LINDEX', KEYS[1], 0)
local first, last = string.find(entry, ARGV[1], 1, true)
for number = 0, ARGV[2] - 1 do
  local key = string.sub(KEYS[1], 1, -33) .. string.format('%032x', number)
  local seed = string.format('seed-%06d', number)
  redis.call('RPUSH', key, string.sub(entry, 1, first - 1) .. seed .. string.sub(entry, last + 1))
  redis.call('EXPIRE', key, 86400)
end
"""


def ask(server: Server, request: Request, client: str = "bare") -> Any:
    """The value of the one root field, or the body of a REST answer."""
    with server.connection() as connection:
        connection.request(request.method, request.path, request.body or None, CLIENTS[client])
        response = connection.getresponse()
        body = response.read()
    is_compressed = response.getheader("content-encoding") == "gzip"
    body = gzip.decompress(body) if is_compressed else body
    if client == "browser" and len(body) >= LEAST_COMPRESSED and not is_compressed:
        raise BenchmarkError(f"An answer of {len(body):,} bytes was not compressed.")
    if response.status != 200 or b'"errors":' in body:
        raise BenchmarkError(f"{request} was answered with {response.status} {body[:600]!r}.")
    if not response.getheader("access-control-allow-origin"):
        raise BenchmarkError("The answer has no CORS header.")
    answer = json.loads(body)
    return next(iter(answer["data"].values())) if request.body else answer


def store_sessions(ours: Server, redis: RedisServer) -> None:
    """All servers keep sessions in one format, so they read the same ones."""
    roll = WORKLOADS["roll"].request
    session = ask(ours, roll._replace(body=roll.body.replace("<seed>", _SEED)))["session"]
    client = redis.client()
    [key] = client.keys(f"*{session['id']}")
    client.eval(_COPY_SESSION, 1, key, _SEED, STORED_SESSIONS)


def _steady(value: Any, name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _steady(each, key) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_steady, value))
    return name if name in _VARYING and _VARYING[name].fullmatch(value) else value


def compare(ours: Server, peer: Server, contender: Contender, workload: str, client: str) -> None:
    theirs = contender.request_for(workload)
    for number in range(2 if workload == "party" else 50):
        request = WORKLOADS[workload].request.filled(random.Random(number))
        expected = ask(ours, request, client)
        answer = ask(peer, theirs.filled(random.Random(number)), client)
        if _steady(answer) != _steady(expected):
            raise BenchmarkError(
                f"{contender.title} answers otherwise than Rollwright.\n{request}"
                f"\nRollwright: {expected!s:.3000}\n{contender.title}: {answer!s:.3000}"
            )
        if workload == "roll":
            _check_stored(ours, answer, contender)


def _check_stored(ours: Server, started: Any, contender: Contender) -> None:
    """Rollwright reads what the peer wrote, and accepts the edit key that it gave out."""
    session, read = started["session"], WORKLOADS["read"].request
    stored = ask(ours, read._replace(body=read.body.replace("<session>", session["id"])))
    if _steady(stored) != _steady(session):
        raise BenchmarkError(f"{contender.title} did not store the character that it answered.")
    edit = {"session": session["id"], "editKey": started["editKey"]}
    query = "mutation($edit: SessionEdit!) { rerollScores(edit: $edit) { version } }"
    ask(ours, read._replace(body=json.dumps({"query": query, "variables": {"edit": edit}})))
