"""Callers who hang up, stall or never finish, on raw sockets to a test's own server."""

import json
import socket
import struct
from contextlib import suppress
from http.client import HTTPResponse

from websockets.frames import Frame, Opcode

from rollwright.characters.detail_steps import Describe
from rollwright.characters.receipts import read_receipt, write_receipt
from tests.support.bombs import aliases

PARTY = {"system": "gaianar", "size": 1000}
_ROLLS = 'rollParty(input: {system: "gaianar"}, size: 1000) { rolls { dice { face status } } }'
PARTIES_QUERY = f"mutation {{ {aliases(_ROLLS, 2)} }}"
FEED = "subscription($room: ID!) { roomEvents(room: $room) { cursor } }"
UPGRADE = (
    b"GET /graphql HTTP/1.1\r\nhost: a\r\nconnection: upgrade\r\nupgrade: websocket\r\n"
    b"sec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\nsec-websocket-version: 13\r\n"
    b"sec-websocket-protocol: graphql-transport-ws\r\n\r\n"
)


def connect(server, source="127.0.0.1"):
    """With a small receive buffer, so that the kernel does not read for it."""
    caller = socket.socket()
    caller.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 32_768)
    caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    caller.settimeout(20)
    caller.bind((source, 0))
    caller.connect(("127.0.0.1", server.port))
    return caller


def reset(caller):
    caller.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    caller.close()


def post_head(path, length):
    head = f"POST {path} HTTP/1.1\r\nhost: a\r\ncontent-type: application/json\r\n"
    return f"{head}content-length: {length}\r\n\r\n".encode()


CHUNKED = post_head("/v1/rolls", 0).replace(b"content-length: 0", b"transfer-encoding: chunked")


def post(path, body):
    content = json.dumps(body, ensure_ascii=False).encode()
    return post_head(path, len(content)) + content


def offering_h2c(request):
    """As Java's HTTP client sends it."""
    offer = b"connection: Upgrade, HTTP2-Settings\r\nupgrade: h2c\r\nhttp2-settings: AAMAAABk"
    return request.replace(b"host: a", b"host: a\r\n" + offer, 1)


def frame(data, opcode=Opcode.TEXT, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


def message(**fields):
    return frame(json.dumps(fields).encode())


def subscription(query, id="1", **variables):
    return message(type="subscribe", id=id, payload={"query": query, "variables": variables})


def response_to(caller, method=None):
    response = HTTPResponse(caller, method=method)
    response.begin()
    return response


def read_until(caller, marker):
    seen = b""
    while marker not in seen:
        if not (data := caller.recv(4096)):
            raise ConnectionError(f"Closed after {seen[-200:]}")
        seen += data
    return seen


def upgraded(caller):
    caller.sendall(UPGRADE)
    read_until(caller, b"\r\n\r\n")
    caller.sendall(message(type="connection_init"))
    read_until(caller, b"connection_ack")
    return caller


def bytes_until_closed(caller):
    total = 0
    with suppress(ConnectionError):
        while data := caller.recv(1 << 20):
            total += len(data)
    return total


def padded_options(count=370):
    """Each alias matches 100 names that are slow to normalise."""
    roll = "rollCharacter(input: $i) { editKey }"
    query = f"mutation($i: RollCharacterInput!) {{ {aliases(roll, count)} }}"
    given = {"system": "gist", "options": ["\u0f73" * 190 + "superhuman"] * 99 + ["none"]}
    return {"query": query, "variables": {"i": given}}


def padded_seats(count=29, salt=0):
    """Each alias compares 100 names that expand 18 times, and is refused for the last."""
    query = (
        f"mutation($i: OpenRoomInput!) {{ {aliases('openRoom(input: $i) { hostKey }', count)} }}"
    )
    seats = ["\ufdfa" * 190 + f"{salt % 10**6}.{number % 99}" for number in range(100)]
    return {"query": query, "variables": {"i": {"system": "gist", "seats": seats}}}


def large_seats(server, seats):
    """The id and tickets of a room whose seats each hand in five large receipts."""
    opened = server.rest.openRoom(system="gist", seats=[f"Seat {n}" for n in range(seats)])
    room = opened["room"]["id"]
    for ticket in opened["tickets"]:
        rolled = server.rest.rollSeat(room=room, ticket=ticket)
        origin, _ = read_receipt(rolled["character"]["receipt"])
        for letter in "abcde":
            receipt = write_receipt(origin, (Describe({"name": (letter * 200,)}),) * 23)
            server.rest.submitSeat(room=room, ticket=ticket, receipt=receipt)
    return room, opened["tickets"]


def large_room(server, seats=100):
    return large_seats(server, seats)[0]
