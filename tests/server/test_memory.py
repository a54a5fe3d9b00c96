"""What a worker holds for a caller is counted at its true size, and let go when the caller is."""

import pytest

from rollwright.callers import Caller, current_caller
from rollwright.memory import Account, MemoryLimit
from rollwright.planner import Scheduler
from rollwright.play.logs import Logs
from rollwright.play.room_reader import RoomReader
from rollwright.play.service import Service
from rollwright.server.app import make_planner
from rollwright.store import open_store
from tests.support.hostile import large_room, large_seats
from tests.support.server import Server

pytestmark = pytest.mark.anyio


class Reader(Account):
    def __init__(self, capacity):
        super().__init__(MemoryLimit(capacity), "192.0.2.1")
        self.ever_held = []

    def hold(self, charge):
        self.ever_held.append(charge)
        super().hold(charge)

    def stalled_seconds(self):
        return 0

    def drop(self):
        self.close()


async def test_a_transcript_counts_its_receipts_and_stops_when_its_reader_is_dropped(
    tmp_path, catalog
):
    with Server(tmp_path) as server:
        room = large_room(server, seats=20)
    store, scheduler = open_store(f"sqlite:///{tmp_path}/store.db", max_bytes=2**30), Scheduler(8)
    planner = make_planner(Service(catalog, store, 60), scheduler)
    operation = planner.compile(f'{{ roomTranscript(room: "{room}") {{ format }} }}')

    async def errors_for(reader):
        token = current_caller.set(Caller(reader.address, reader))
        answer = await operation.execute({})
        current_caller.reset(token)
        return [each.error.message for each in answer.errors]

    assert await errors_for(reader := Reader(10_000_000)) == []
    assert reader.ever_held[0].size > 100 * 6_000  # A hundred receipts.
    stopped = ["The connection closed before the answer was made."]
    assert await errors_for(Reader(400_000)) == stopped
    await store.close()
    scheduler.close()


async def test_a_small_update_counts_the_large_seat_that_it_holds_once_a_page(tmp_path, catalog):
    with Server(tmp_path) as server:
        room, [ticket] = large_seats(server, 1)
        for _ in range(2):
            [seat] = server.rest.room(id=room)["seats"]
            server.rest.rollInRoom(
                room=room, ticket=ticket, commitment=seat["commitment"], entropy="e", formula="d6"
            )
        last = server.rest.room(id=room)["cursor"]
    store = open_store(f"sqlite:///{tmp_path}/store.db", max_bytes=2**30)
    reader = RoomReader(catalog, Logs(store, "room", 60))
    [alone] = await reader.updates(room, last - 2, 1)
    first, second = await reader.updates(room, last - 2, 2)
    assert first.size < len(alone.seat.state.receipt) < min(alone.size, second.size)
    await store.close()
