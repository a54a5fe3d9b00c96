"""Which calls share a batch."""

import asyncio
import time

import pytest

from rollwright.store import batches
from rollwright.store.sqlite.thread import DatabaseThread, Job

pytestmark = pytest.mark.anyio

ECHO = Job(lambda _tables, number: number, writes=False)


class Recording(DatabaseThread):
    def __init__(self, path):
        super().__init__(path, 2**30)
        self.sizes = []

    async def run(self, batch):
        self.sizes.append(len(batch.calls))
        return await super().run(batch)


@pytest.fixture
def unhurried(monkeypatch):
    """So that only turns count, however slow the machine."""
    monkeypatch.setattr(batches, "_FILL_SECONDS", 60)
    monkeypatch.setattr(batches, "_QUIET_TURN_SECONDS", 60)


async def batch_sizes(path, calls_in_each_turn, turn_seconds=0):
    thread, futures = Recording(path / "store.db"), []
    for count in calls_in_each_turn:
        futures += [thread.submit(ECHO, (len(futures) + at,)) for at in range(count)]
        time.sleep(turn_seconds)  # noqa: ASYNC251 (it stands for work on the loop)
        await asyncio.sleep(0)
    await thread.close()
    assert [future.result() for future in futures] == list(range(len(futures)))
    return thread.sizes


@pytest.mark.parametrize(
    ("calls_in_each_turn", "sizes"),
    [([1, 2, 1, 3], [7]), ([1, 0, 1], [1, 1]), ([100, 1], [100, 1]), ([1] * 40, [32, 8])],
    ids=["turn after turn", "a turn with none", "large at once", "a trickle"],
)
async def test_a_batch_fills_while_calls_come(tmp_path, unhurried, calls_in_each_turn, sizes):
    assert await batch_sizes(tmp_path, calls_in_each_turn) == sizes


async def test_a_batch_fills_while_the_loop_is_busy_with_others(tmp_path, unhurried, monkeypatch):
    monkeypatch.setattr(batches, "_QUIET_TURN_SECONDS", 0.005)
    assert await batch_sizes(tmp_path, [1, 0, 0, 0, 1], turn_seconds=0.01) == [2]


async def test_a_batch_opened_in_a_long_turn_is_not_held_back(tmp_path):
    first, *_ = await batch_sizes(tmp_path, [1] * 4, turn_seconds=0.01)
    assert first == 1


async def test_a_busy_loop_holds_a_batch_back_only_briefly(tmp_path):
    first, *_ = await batch_sizes(tmp_path, [1] * 20, turn_seconds=0.002)
    assert first < 10


async def test_a_long_turn_is_not_counted_against_the_batch_behind_the_first(tmp_path):
    calls, turn_seconds = batches.BATCH_SIZE + 1, 1.1 * batches.TIMEOUT_SECONDS
    assert await batch_sizes(tmp_path, [calls], turn_seconds) == [batches.BATCH_SIZE, 1]


@pytest.mark.parametrize(("turns", "timeouts_a_turn"), [(1, 1.1), (3, 0.5)])
async def test_the_time_taken_to_fill_is_not_counted_against_the_store(
    tmp_path, unhurried, turns, timeouts_a_turn
):
    turn_seconds = timeouts_a_turn * batches.TIMEOUT_SECONDS
    assert await batch_sizes(tmp_path, [1] * turns, turn_seconds) == [turns]
