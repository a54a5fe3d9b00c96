"""No caller keeps a worker's memory, and a slow one is still served."""

import json
import re
import signal
import socket
import sys
import time
from contextlib import ExitStack, suppress

import psutil
import pytest
from websockets.frames import Opcode

from tests.support import hostile
from tests.support.hostile import (
    CHUNKED,
    PARTY,
    connect,
    frame,
    offering_h2c,
    post,
    post_head,
    response_to,
    upgraded,
)
from tests.support.redis import wait_until
from tests.support.server import COMMAND, Server

ROW = b"GET /v1/systems/gist/attributes/mind/9 HTTP/1.1\r\nhost: a\r\n\r\n"
MEGABYTE = 2**20


@pytest.fixture(scope="module")
def impatient(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("impatient"), "--stall-seconds", 1) as running:
        yield running
    assert '"level": "error"' not in running.log


def is_connected(server, caller):
    connections = psutil.Process(server.process.pid).net_connections()
    return caller.getsockname() in [tuple(each.raddr) for each in connections]


def test_callers_that_stall_or_trickle_are_dropped_and_idle_ones_are_not(impatient):
    starts = [b"GET / HTTP/1.1\r\na: ", post_head("/v1/rolls", 9999), post("/v1/parties", PARTY)]
    with ExitStack() as stack:
        *callers, idle, listener = [stack.enter_context(connect(impatient)) for _ in range(7)]
        idle.sendall(ROW)
        upgraded(listener)
        starts += [frame(b" " * 9999)[:99], hostile.subscription(hostile.PARTIES_QUERY)]
        for caller in callers[3:]:
            upgraded(caller)
        for caller, start in zip(callers, starts, strict=True):
            caller.sendall(start)

        def trickle_until_dropped():
            for caller in (callers[0], callers[1], callers[3]):
                with suppress(OSError):
                    caller.send(b" ")
            return not any(is_connected(impatient, caller) for caller in callers)

        wait_until(trickle_until_dropped, "the callers to be dropped", 20)
        assert is_connected(impatient, idle)
        assert is_connected(impatient, listener)


@pytest.mark.parametrize(
    "start",
    [ROW + post_head("/v1/rolls", 9), ROW + b"GET /", offering_h2c(post_head("/v1/rolls", 9))],
    ids=["second body", "second URL", "after an offer to upgrade"],
)
def test_a_request_that_begins_with_the_end_of_another_may_not_stall(impatient, start):
    with connect(impatient) as caller:
        caller.sendall(start)
        caller.settimeout(10)
        assert (hostile.bytes_until_closed(caller) > 0) == start.startswith(ROW)


def test_an_idle_connection_is_closed_whether_or_not_it_was_used(tmp_path):
    start = "from rollwright.server import serving; serving._KEEP_ALIVE_SECONDS = 1;"
    command = [sys.executable, "-c", f"{start} from rollwright.cli.main import main; main()"]
    with (
        Server(tmp_path, command=command) as server,
        connect(server) as new,
        connect(server) as used,
    ):
        for _ in range(5):
            time.sleep(0.3)
            used.sendall(ROW)
            hostile.read_until(used, b"200 OK")
        assert hostile.bytes_until_closed(new) == 0
        assert hostile.bytes_until_closed(used) < 1000


def test_a_body_that_never_ends_is_refused_and_then_dropped(impatient):
    with connect(impatient) as caller:
        caller.sendall(CHUNKED + b"ffffffffff\r\n" + b" " * 300_000)
        assert response_to(caller).status == 413
        with pytest.raises(ConnectionError):
            for _ in range(1000):
                caller.sendall(b" " * 20_000)
                time.sleep(0.01)


@pytest.mark.parametrize(
    "start", [b"GET /", b"GET / HTTP/1.1\r\na: ", CHUNKED + b"1;"], ids=["URL", "header", "chunk"]
)
def test_endless_headers_are_refused(server, start):
    with connect(server) as caller:
        with suppress(ConnectionError):
            caller.sendall(start + b"a" * 5 * MEGABYTE)
        if start.startswith(b"GET"):
            response = response_to(caller)
            assert (response.status, json.load(response)["code"]) == (431, "LIMIT_EXCEEDED")
        assert hostile.bytes_until_closed(caller) == 0


def test_long_headers_and_pipelined_requests_are_answered(server):
    with connect(server) as caller:
        caller.sendall(ROW.replace(b"host: a", b"host: a\r\ncookie: " + b"a" * 60_000) * 2)
        caller.sendall(ROW * 40 + b"GET /healthz HTTP/1.1\r\nhost: a\r\n\r\n")
        assert hostile.read_until(caller, b'"status":"ok"').count(b"200 OK") == 43


def test_a_probe_that_closes_its_sending_side_gets_a_quick_answer(tmp_path):
    """On a new server, where a route's first use waits for a thread."""
    ready = ROW.replace(b"/v1/systems/gist/attributes/mind/9", b"/readyz")
    probes = {ROW: "score", post("/v1/rolls", {"formula": "7"}): "roll", ready: "status"}
    with Server(tmp_path) as server:
        for asked, key in [*probes.items()] * 2:
            with connect(server) as caller:
                caller.sendall(asked)
                caller.shutdown(socket.SHUT_WR)
                assert key in json.load(response_to(caller))
                assert caller.recv(1) == b""


def test_each_pipelined_request_gets_its_own_body(server):
    totals = [b"%d" % total for total in range(700, 706)]
    requests = b"".join(post("/v1/rolls", {"formula": total.decode()}) for total in totals)
    with connect(server) as caller:
        caller.sendall(requests[:-3])
        answers = hostile.read_until(caller, b'"formula":"704"')
        caller.sendall(requests[-3:])
        answers += hostile.read_until(caller, b'"formula":"705"')
    assert re.findall(rb'"formula":"(\d+)"', answers) == totals


def test_requests_that_share_a_connection_are_each_their_own_callers(replicas):
    """A gateway sends many callers' requests over one connection."""
    server, addresses = replicas[0], ["203.0.113.8", "203.0.113.9", "127.0.0.1"]
    with connect(server) as caller:
        for at, address in enumerate(addresses):
            forwarded = f"x-forwarded-for: {address}\r\n" if at < 2 else ""
            headers = f"{forwarded}x-request-id: shared-{at}\r\nhost: a"
            caller.sendall(ROW.replace(b"host: a", headers.encode()))
            assert json.load(response_to(caller))["score"] == 9
    lines = [json.loads(line) for line in server.log.splitlines() if '"shared-' in line]
    assert [line["client"] for line in lines] == addresses


def test_a_used_connection_leaves_no_task_to_hold_up_a_shutdown(tmp_path):
    with ExitStack() as stack, Server(tmp_path) as server:
        idle, gone, pipelined, listener = [stack.enter_context(connect(server)) for _ in range(4)]
        for caller in (idle, gone, listener) * 2:
            caller.sendall(ROW)
            assert json.load(response_to(caller))["score"] == 9
        pipelined.sendall(ROW * 3 + b"GET /healthz HTTP/1.1\r\nhost: a\r\n\r\n")
        hostile.read_until(pipelined, b'"status":"ok"')
        hostile.reset(gone)
        upgraded(listener)
    assert '"level": "error"' not in server.log


def test_a_forced_quit_does_not_wait_for_an_unread_answer(tmp_path):
    with (
        Server(tmp_path, "--stall-seconds", 600) as server,
        connect(server) as caller,
        connect(server) as idle,
    ):
        caller.sendall(post("/v1/parties", PARTY | {"size": 300}))
        caller.recv(100)
        server.process.send_signal(signal.SIGINT)
        assert idle.recv(1) == b""  # The shutdown has begun.
        server.process.send_signal(signal.SIGINT)
        wait_until(lambda: server.process.poll() is not None, "the server to quit")


@pytest.mark.parametrize(
    "flood",
    [frame(b"", Opcode.PING), frame(b"", Opcode.PONG), frame(b"", Opcode.CONT, False), ROW],
    ids=["pings", "pongs", "fragments", "requests"],
)
def test_a_flood_ends_its_connection(server, flood):
    with connect(server) as caller:
        if flood is not ROW:
            upgraded(caller).sendall(frame(b"", fin=False))
        with suppress(ConnectionError):
            caller.sendall(flood * 20_000)
        assert hostile.bytes_until_closed(caller) < 100_000


def test_slow_callers_are_served_for_longer_than_a_stall_may_last(impatient):
    request = post("/v1/parties", PARTY | {"size": 150, "seed": " " * 150_000 + "tavern"})
    with connect(impatient) as caller:
        for start in range(0, len(request), 10_000):
            caller.sendall(request[start : start + 10_000])
            time.sleep(0.1)
        response, body = response_to(caller), b""
        while piece := response.read(100_000):
            body += piece
            time.sleep(0.1)
    assert len(json.loads(body)) == 150


def test_a_full_worker_drops_the_address_that_holds_the_most(tmp_path):
    with Server(tmp_path, "--max-held-megabytes", 8) as server, ExitStack() as stack:

        def stalled(address):
            caller = stack.enter_context(connect(server))
            forwarded = b"host: a\r\nx-forwarded-for: " + address
            caller.sendall(
                post("/v1/parties", PARTY | {"size": 200}).replace(b"host: a", forwarded)
            )
            return caller, stack.enter_context(response_to(caller))

        _, slowest = stalled(b"203.0.113.1")
        greedy = [stalled(b"203.0.113.2")[0] for _ in range(10)]
        assert 1 <= sum(is_connected(server, caller) for caller in greedy) <= 4
        assert len(json.load(slowest)) == 200


def hang_up(server, _room):
    caller = connect(server)
    caller.sendall(post("/v1/parties", PARTY | {"size": 300}))
    caller.recv(100)
    hostile.reset(caller)


def hang_up_on_a_socket(server, room):
    caller = upgraded(connect(server))
    for number in range(3):
        caller.sendall(hostile.subscription(hostile.FEED + " " * 200_000, str(number), room=room))
    caller.sendall(hostile.subscription(hostile.PARTIES_QUERY.replace("1000", "200"), "large"))
    hostile.read_until(caller, b"large")
    hostile.reset(caller)


def resubscribe(server, room):
    with upgraded(connect(server)) as caller:
        for number in range(15):
            caller.sendall(hostile.subscription(hostile.FEED, f"n{number}", room=room))
            hostile.read_until(caller, b'"n%d"' % number)
            caller.sendall(hostile.message(type="complete", id=f"n{number}"))
            time.sleep(0.002)


@pytest.mark.parametrize("visit", [hang_up, hang_up_on_a_socket, resubscribe])
def test_a_caller_that_has_gone_leaves_nothing_behind(tmp_path, visit):
    seats = [f"{number}" + "\U0001f409" * 190 for number in range(100)]
    with Server(tmp_path) as server:
        room = server.rest.openRoom(system="gist", seats=seats)["room"]["id"]
        process, sizes = psutil.Process(server.process.pid), []
        for _ in range(24):
            visit(server, room)
            sizes.append(process.memory_info().rss)
    assert min(sizes[-4:]) - max(sizes[:4]) < 6 * MEGABYTE
    assert '"level": "error"' not in server.log


def test_one_address_cannot_take_every_connection(tmp_path):
    few_files = ["sh", "-c", 'ulimit -n 400 && exec "$@"', "sh", *COMMAND]
    with Server(tmp_path, command=few_files) as server, ExitStack() as stack:
        for _ in range(500):
            stack.enter_context(connect(server, "127.0.0.2"))
        other = stack.enter_context(connect(server, "127.0.0.3"))
        other.sendall(ROW)
        assert response_to(other).status == 200


def test_one_address_cannot_take_every_websocket(tmp_path):
    with Server(tmp_path, "--max-sockets", 3) as server, ExitStack() as stack:
        greedy = [upgraded(stack.enter_context(connect(server, "127.0.0.2"))) for _ in range(3)]
        upgraded(stack.enter_context(connect(server, "127.0.0.3")))
        wait_until(lambda: not is_connected(server, greedy[0]), "the oldest to be dropped")
        assert is_connected(server, greedy[1])
