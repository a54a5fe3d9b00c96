"""Many WebSocket subscribers to one room on one worker."""

import asyncio
import gc
import json
import resource
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import uvloop
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from benchmarks.client import Client
from benchmarks.features.sources import Room
from benchmarks.machine import BenchmarkError
from benchmarks.servers import HOST, Server, redis_beside_the_load
from benchmarks.tables import figure, print_table
from rollwright import limits

_SUBSCRIPTION = """subscription Feed($room: ID!) { roomEvents(room: $room) {
  cursor event { kind hash faces scores } seat { number name character { receipt total } }
} }"""
_PATIENCE_SECONDS = 30


class Listener(asyncio.Protocol):
    """Only notes when bytes arrive, and reads them later, so that it delays no other listener."""

    def __init__(self, port: int, room: str) -> None:
        uri = parse_uri(f"ws://{HOST}:{port}/graphql")
        self._socket = ClientProtocol(uri, subprotocols=["graphql-transport-ws"])
        self._room = room
        self.unread: list[tuple[float, bytes]] = []
        self.arrivals: list[tuple[int, float]] = []

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        self._socket.send_request(self._socket.connect())
        self.read()

    def data_received(self, data: bytes) -> None:
        self.unread.append((time.perf_counter(), data))

    def read(self) -> None:
        for moment, data in self.unread:
            self._socket.receive_data(data)
            for event in self._socket.events_received():
                if not isinstance(event, Frame):
                    self._send(type="connection_init")
                elif event.opcode is Opcode.TEXT:
                    self._take(json.loads(event.data), moment)
        self.unread.clear()
        self.transport.writelines(self._socket.data_to_send())

    def _send(self, **message: object) -> None:
        self._socket.send_text(json.dumps(message).encode())

    def _take(self, message: Any, moment: float) -> None:
        if message["type"] == "connection_ack":
            payload = {"query": _SUBSCRIPTION, "variables": {"room": self._room}}
            self._send(type="subscribe", id="1", payload=payload)
        elif message["type"] == "next" and "errors" not in message["payload"]:
            self.arrivals.append((message["payload"]["data"]["roomEvents"]["cursor"], moment))
        else:
            raise BenchmarkError(f"A listener was sent {message}.")


async def _until(is_done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not is_done():
        if time.monotonic() > deadline:
            raise BenchmarkError(f"Some listeners lacked an event after {_PATIENCE_SECONDS} s.")
        await asyncio.sleep(0.02)


async def _deliver(listeners: list[Listener], events: int) -> None:
    """Waits until every listener has this many."""

    def have_all() -> bool:
        waiting = [each for each in listeners if len(each.arrivals) < events]
        if all(each.unread for each in waiting):
            for listener in waiting:
                listener.read()
        return not waiting

    await _until(have_all)


async def _measure(server: Server, client: Client, count: int, events: int) -> list[list[str]]:
    room, loop = Room(client, events, 0), asyncio.get_running_loop()
    listeners = [Listener(server.port, room.id) for _ in range(count)]
    before = server.megabytes()
    with ExitStack() as stack:
        for listener in listeners:
            await loop.create_connection(lambda made=listener: made, HOST, server.port)
            stack.callback(listener.transport.abort)
        await _deliver(listeners, 1)
        gc.freeze()  # Keeps this process's own pauses short.
        cpu, delays = server.cpu_seconds(), []
        for number, player in enumerate(room.players, 1):
            sent = time.perf_counter()
            await asyncio.to_thread(client.call, "rollSeat", "id", **player)
            await _deliver(listeners, number + 1)
            delays.append([1000 * (each.arrivals[number][1] - sent) for each in listeners])
        cpu, after = server.cpu_seconds() - cpu, server.megabytes()
        await asyncio.sleep(1.5)  # A repeat might come with the store's next poll.
        for listener in listeners:
            listener.read()
            if [cursor for cursor, _ in listener.arrivals] != list(range(1, events + 2)):
                raise BenchmarkError(f"A listener's events were {listener.arrivals}.")
    every = [delay for of_event in delays for delay in of_event]
    return [
        ["Delivery, median", f"{figure(median(every))} ms"],
        ["Delivery, p99", f"{figure(quantiles(every, n=100, method='inclusive')[-1])} ms"],
        ["An event's last delivery, median", f"{figure(median(map(max, delays)))} ms"],
        ["The slowest delivery", f"{figure(max(every))} ms"],
        ["Server CPU time a delivery", f"{figure(1e6 * cpu / len(every))} µs"],
        ["Memory a listener", f"{figure(1000 * (after - before) / count)} kB"],
        ["RSS with all listening", f"{after:.0f} MB"],
    ]


def run(options: Namespace, folder: Path) -> None:
    events = min(options.rounds or 20, limits.SEATS)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with (
        redis_beside_the_load(folder) as redis,
        Server(folder, redis.url) as server,
        server.connection() as connection,
    ):
        rows = uvloop.run(_measure(server, Client(connection), options.listeners, events))
    print_table(
        f"{options.listeners:,} listeners to one room, on one worker with Redis. Each got each of"
        f" {events} rolls once and in order. Delivery is timed from the sending of `rollSeat`.",
        ["Measure", "Result"],
        rows,
    )
