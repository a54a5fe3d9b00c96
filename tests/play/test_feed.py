from contextlib import ExitStack
from socket import SO_RCVBUF, SOL_SOCKET, socket

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.redis import wait_until
from tests.support.server import Server, refusal
from tests.support.sockets import graphql_socket

FEED = """subscription($room: ID!, $after: Int) {
  roomEvents(room: $room, after: $after) { cursor event { kind hash } seat { number } }
}"""


def next_update(listener):
    return listener.receive()["payload"]["data"]["roomEvents"]


def test_a_listener_that_reconnects_elsewhere_misses_nothing_and_sees_nothing_twice(replicas):
    first, second = replicas
    opened = first.rest.openRoom(system="gist", seats=["a", "b", "c"])
    room, tickets = opened["room"]["id"], opened["tickets"]
    with graphql_socket(second, origin="https://tabletop.example") as listener:
        listener.subscribe(FEED, room=room)
        seen = [next_update(listener)]
        first.rest.rollSeat(room=room, ticket=tickets[2])
        seen.append(next_update(listener))
    first.rest.rollSeat(room=room, ticket=tickets[0])
    with graphql_socket(first) as listener:
        listener.subscribe(FEED, room=room, after=seen[-1]["cursor"])
        second.rest.revealRoom(room=room, hostKey=opened["hostKey"])
        seen += [next_update(listener) for _ in range(3)]
    assert [update["seat"] for update in seen] == [None, {"number": 3}, {"number": 1}, None, None]
    polled = second.rest.roomEvents(room=room)
    assert [(u["cursor"], u["event"]["hash"]) for u in seen] == [
        (u["cursor"], u["event"]["hash"]) for u in polled
    ]
    assert second.rest.roomEvents(room=room, after=5) == []
    assert refusal(second.rest.roomEvents, room=room, after=6).code == "CONFLICT"


def test_listeners_share_store_connections(replicas, shared_redis):
    opened = replicas[0].rest.openRoom(system="gist", seats=["a"])
    with ExitStack() as stack:
        listeners = [stack.enter_context(graphql_socket(replicas[1])) for _ in range(60)]
        for listener in listeners:
            listener.subscribe(FEED, room=opened["room"]["id"], after=1)
        replicas[0].rest.rollSeat(room=opened["room"]["id"], ticket=opened["tickets"][0])
        assert {next_update(listener)["cursor"] for listener in listeners} == {2}
        assert len(shared_redis.client().client_list()) < 15


def test_the_feed_crosses_workers_on_sqlite(tmp_path):
    with Server(tmp_path) as first, Server(tmp_path) as second, graphql_socket(second) as listener:
        opened = first.rest.openRoom(system="gist", seats=["a"])
        listener.subscribe(FEED, room=opened["room"]["id"])
        assert next_update(listener)["event"]["kind"] == "OPENED"
        first.rest.rollSeat(room=opened["room"]["id"], ticket=opened["tickets"][0])
        assert next_update(listener)["event"]["kind"] == "ROLLED"


def test_a_socket_has_the_limits_and_errors_of_http(server):
    room = server.rest.openRoom(system="gist", seats=["a"])["room"]["id"]
    with graphql_socket(server) as listener:

        def error_of(query, **variables):
            listener.subscribe(query, **variables)
            return listener.receive()["payload"][0]["extensions"]["code"]

        assert error_of(FEED, room="0" * 32) == "NOT_FOUND"
        assert error_of(FEED, room=room, after=7) == "CONFLICT"
        assert error_of(FEED, room=room, after=-1) == "INVALID_INPUT"
        assert error_of("{") == "INVALID_INPUT"
        party = 'rollParty(input: {system: "gist"}, size: 1000) { rolls { dice { face } } }'
        aliases = " ".join(f"a{n}: {party}" for n in range(99))
        assert error_of(f"mutation {{ {aliases} }}") == "LIMIT_EXCEEDED"
        listener.subscribe('mutation { rollDice(formula: "3d1000", seed: 42) { roll { total } } }')
        assert listener.receive()["payload"]["data"] == {"rollDice": {"roll": {"total": 818}}}
        assert listener.receive()["type"] == "complete"
        for number in range(8):
            listener.subscribe(FEED, id=f"feed{number}", room=room, after=1)
        assert error_of(FEED, room=room) == "LIMIT_EXCEEDED"


@pytest.mark.parametrize(
    ("message", "code"),
    [
        *[(text, 4400) for text in ("null", "[]", "{", '{"type": 1}', b"binary", "[" * 5000)],
        ('{"type": "subscribe", "id": [], "payload": {"query": "{a}"}}', 4400),
        ('{"type": "subscribe", "id": "1", "payload": 1}', 4400),
        ('{"type": "%s"}' % ("x" * 500), 4400),
        (" " * 300_000, 1009),
    ],
    ids=range(10),
)
def test_a_malformed_message_closes_its_socket(server, message, code):
    log = server.log
    with graphql_socket(server) as listener, pytest.raises(ConnectionClosed) as closed:
        listener.connection.send(message)
        listener.receive()
    assert closed.value.rcvd.code == code
    assert '"error"' not in server.log.removeprefix(log)


def test_a_listener_that_stops_reading_is_dropped_and_frees_its_place(tmp_path):
    with Server(tmp_path, "--max-sockets", 1, "--stall-seconds", 2) as server, socket() as narrow:
        narrow.setsockopt(SOL_SOCKET, SO_RCVBUF, 4096)
        narrow.connect(("127.0.0.1", server.port))
        options = {"sock": narrow, "max_queue": 1, "max_size": None, "close_timeout": 0}
        with graphql_socket(server, **options) as listener:
            with pytest.raises(InvalidStatus, match="503"), graphql_socket(server):
                pass
            party = 'rollParty(input: {system: "gaianar"}, size: 1000)'
            party += " { rolls { dice { face status } } }"
            for number in range(8):
                listener.subscribe(f"mutation {{ a: {party} b: {party} }}", id=str(number))

            def is_dropped():
                return "rollwright_open_sockets 0.0" in server.http.get("/metrics").text

            assert not is_dropped()
            wait_until(is_dropped, "the listener to be dropped", 40)
