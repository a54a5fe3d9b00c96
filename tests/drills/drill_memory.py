"""Every hostile client at once, beside ordinary ones, straight at one worker with its defaults."""

import json
import time
from collections import deque
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPResponse
from itertools import count
from multiprocessing import get_context
from types import SimpleNamespace

import psutil
from websockets.frames import Opcode

from tests.drills.load import a_lookup, a_roll, connection_to, exchange, failures, milliseconds
from tests.support import hostile
from tests.support.hostile import PARTY, connect, frame, post, post_head, upgraded
from tests.support.server import Server

SECONDS = 120
MEBIBYTE = 2**20
PHONE_BYTES_A_SECOND = 160_000
_numbers = count()


def hang_up(caller, _room):
    caller.sendall(post("/v1/parties", PARTY))
    caller.recv(100)
    hostile.reset(caller)


def stall(caller, _room):
    caller.sendall(post("/v1/parties", PARTY))
    caller.recv(100)


def stall_on_a_socket(caller, _room):
    upgraded(caller)
    for number in range(2):
        caller.sendall(hostile.subscription(hostile.PARTIES_QUERY, str(number)))
    caller.recv(100)


def resubscribe(caller, room):
    with upgraded(caller):
        for number in range(20):
            caller.sendall(hostile.subscription(hostile.FEED, f"n{number}", room=room))
            hostile.read_until(caller, b'"n%d"' % number)
            caller.sendall(hostile.message(type="complete", id=f"n{number}"))


def read_a_large_room(caller, room):
    caller.sendall(f"GET /v1/rooms/{room}/transcript HTTP/1.1\r\nhost: a\r\n\r\n".encode())


def sending(data, over=lambda caller: caller):
    return lambda caller, _room: over(caller).sendall(data)


def asking(make_request):
    def ask(caller, _room):
        with caller:
            caller.sendall(post("/graphql", make_request()))
            caller.recv(100)

    return ask


# Each is repeated on a new connection, which is left open, after a pause in seconds.
HOSTILE = {
    "hang-ups": (hang_up, 0.3),
    "stalled answers": (stall, 0.3),
    "stalled sockets": (stall_on_a_socket, 1),
    "rounds of resubscribing": (resubscribe, 0.5),
    "unread large rooms": (read_a_large_room, 0.25),
    "unfinished bodies": (sending(post_head("/graphql", 250_000) + b" " * 240_000), 0.03),
    "unfinished messages": (sending(frame(b" " * 250_000)[:-1], upgraded), 0.1),
    "headers of 50 MB": (sending(b"GET / HTTP/1.1\r\na: " + b"a" * 50_000_000), 2),
    "floods of requests": (sending(b"GET /healthz HTTP/1.1\r\nhost: a\r\n\r\n" * 20_000), 1),
    "floods of pings": (sending(frame(b"", Opcode.PING) * 100_000, upgraded), 1),
    "padded options": (
        asking(lambda: hostile.padded_options(370 if next(_numbers) % 2 else 40)),
        1,
    ),
    "padded names": (
        asking(lambda: hostile.padded_seats(29 if next(_numbers) % 2 else 5, next(_numbers))),
        1,
    ),
}


def repeat(server, room, name, deadline):
    visit, pause = HOSTILE[name]
    source, callers, visits = f"127.0.2.{1 + list(HOSTILE).index(name) % 3}", deque(), 0
    while time.monotonic() < deadline:
        callers.append(connect(server, source))
        with suppress(ConnectionError):
            visit(callers[-1], room)
        visits += 1
        if len(callers) > 1500:
            callers.popleft().close()
        time.sleep(pause)
    for caller in callers:
        caller.close()
    return visits


def call_until(port, make_request, pause, deadline):
    """In a process of its own, so that the hostile clients' threads do not delay its clock."""
    exchanges = []
    with connection_to(SimpleNamespace(port=port)) as connection:
        while time.monotonic() < deadline:
            exchanges.append(exchange(connection, *make_request())._replace(body=b""))
            time.sleep(pause)
    return exchanges


def read_like_a_phone(server):
    """Gives the size of a party that takes most of the drill to read."""
    with connect(server, "127.0.3.1") as caller, closing(HTTPResponse(caller)) as response:
        caller.sendall(post("/v1/parties", PARTY))
        response.begin()
        pieces = []
        while piece := response.read(PHONE_BYTES_A_SECOND // 10):
            pieces.append(piece)
            time.sleep(0.1)
    return len(json.loads(b"".join(pieces)))


def test_memory_stays_level_and_lookups_quick_among_hostile_clients(tmp_path, redis, report):
    with (
        Server(tmp_path, store=redis.url) as server,
        ProcessPoolExecutor(2, get_context("fork")) as processes,
        ThreadPoolExecutor(len(HOSTILE) + 1) as threads,
    ):
        room, process = hostile.large_room(server), psutil.Process(server.process.pid)
        server.http.get(*a_lookup())
        deadline = time.monotonic() + SECONDS
        looking_up = processes.submit(call_until, server.port, a_lookup, 0.005, deadline)
        rolling = processes.submit(call_until, server.port, a_roll, 0.05, deadline)
        phone = threads.submit(read_like_a_phone, server)
        running = {name: threads.submit(repeat, server, room, name, deadline) for name in HOSTILE}
        sizes = []
        while time.monotonic() < deadline:
            sizes.append(process.memory_info().rss / MEBIBYTE)
            time.sleep(0.05)
        visits = [f"{each.result():,} {name}" for name, each in running.items()]
        lookups, rolls = looking_up.result(), rolling.result()
    peaks = [max(sizes[len(sizes) * n // 4 : len(sizes) * (n + 1) // 4]) for n in range(4)]
    times = sorted(each.seconds for each in lookups)
    report(
        "Hostile clients",
        f"Peak MiB by quarter: {', '.join(f'{peak:.0f}' for peak in peaks)}."
        f" {len(times):,} lookups: median {milliseconds(times[len(times) // 2])},"
        f" p99 {milliseconds(times[len(times) * 99 // 100])}, slowest {milliseconds(times[-1])}."
        f" {len(rolls):,} sessions. Beside {', '.join(visits)}",
    )
    assert (failures(lookups), failures(rolls), phone.result()) == ([], [], PARTY["size"])
    assert max(peaks) < 400
    assert peaks[3] < 1.1 * peaks[1]
    assert times[-1] < 0.1
    assert '"level": "error"' not in server.log
