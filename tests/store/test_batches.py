"""Which calls share a batch, counted in turns of the event loop and not in time."""

import asyncio

import pytest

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


async def batch_sizes(path, calls_in_each_turn):
    thread, futures = Recording(path / "store.db"), []
    for count in calls_in_each_turn:
        futures += [thread.submit(ECHO, (len(futures) + at,)) for at in range(count)]
        await asyncio.sleep(0)
    await thread.close()
    assert [future.result() for future in futures] == list(range(len(futures)))
    return thread.sizes


async def test_calls_that_come_turn_after_turn_share_a_batch(tmp_path):
    assert await batch_sizes(tmp_path, [1, 2, 1, 3]) == [7]


async def test_a_batch_goes_after_a_turn_that_brings_no_call(tmp_path):
    assert await batch_sizes(tmp_path, [1, 0, 1]) == [1, 1]


async def test_a_large_batch_waits_for_nobody(tmp_path):
    assert await batch_sizes(tmp_path, [100, 1]) == [100, 1]


async def test_an_endless_trickle_does_not_hold_the_first_call_back(tmp_path):
    first, *_ = await batch_sizes(tmp_path, [1] * 25)
    assert 1 < first <= 10
