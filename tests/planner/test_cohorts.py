"""Requests that are completed together each get the answer that they would get alone."""

import asyncio
import gc
import weakref

import pytest
import strawberry
from msgspec.json import decode, encode

from rollwright.errors import invalid_input
from rollwright.meter import spend
from rollwright.planner import Planner, Prices, Scheduler

pytestmark = pytest.mark.anyio

MISSING, FAULTY, HEAVY = -1, -2, -3


@strawberry.type
class Item:
    number: int
    twice: int | None


class Found:
    def __init__(self, number, reads):
        self._number, self._reads = number, reads

    @property
    def number(self):
        self._reads.append("number")
        return self._number

    @property
    def twice(self):
        self._reads.append("twice")
        if self._number == FAULTY:
            raise invalid_input("Faulty")
        spend(50_000 if self._number == HEAVY else 0)
        return 2 * self._number


@strawberry.type
class Query:
    @strawberry.field
    async def item(self, number: int) -> Item | None:
        await asyncio.sleep(0)
        if number == MISSING:
            return None
        self.alive.add(found := Found(number, self.reads))
        return found


class Asker:
    def __init__(self, scheduler):
        self.reads, self.alive = [], weakref.WeakSet()
        planner = Planner(strawberry.Schema(Query), self, Prices({}, {}, 2), scheduler, {}, {})
        self._operation = planner.compile("query($n: Int!) { item(number: $n) { number twice } }")

    async def ask(self, number):
        answer = await self._operation.execute({"n": number})
        return decode(encode(answer.data))["item"], [each.path for each in answer.errors]

    def start(self, numbers):
        return [asyncio.create_task(self.ask(number)) for number in numbers]


def usual(number):
    return {"number": number, "twice": 2 * number}, []


@pytest.fixture
def asker():
    yield Asker(scheduler := Scheduler(1000))
    scheduler.close()


@pytest.mark.parametrize("count", [1, 2, 12, 64, 65, 200])
async def test_each_request_gets_its_own_value(asker, count):
    for numbers in (range(count), range(count, 0, -1)):
        assert await asyncio.gather(*asker.start(numbers)) == list(map(usual, numbers))


async def test_a_cohort_is_read_a_field_at_a_time_and_once(asker):
    await asyncio.gather(*asker.start(range(20)))
    assert asker.reads == ["number"] * 20 + ["twice"] * 20


@pytest.mark.parametrize(
    ("odd", "its_answer"),
    [
        (MISSING, (None, [])),
        (FAULTY, ({"number": FAULTY, "twice": None}, [["item", "twice"]])),
        (HEAVY, usual(HEAVY)),
    ],
    ids=["null", "faulty", "heavy"],
)
async def test_an_odd_value_changes_no_other_answer(asker, odd, its_answer):
    answers = await asyncio.gather(*asker.start([*range(10), odd, *range(10, 20)]))
    assert answers.pop(10) == its_answer
    assert answers == list(map(usual, range(20)))


async def test_a_heavy_value_is_not_completed_at_its_neighbours_cost(asker):
    await asyncio.gather(*asker.start([HEAVY, *range(20)]))
    assert asker.reads[:23] == ["number"] * 21 + ["twice", "number"]


@pytest.mark.parametrize("leaving", [1, 20])
async def test_callers_may_leave_a_cohort_and_nothing_is_kept(asker, leaving):
    tasks = asker.start(range(20))
    while len(asker.alive) < 20:  # noqa: ASYNC110 (it counts turns)
        await asyncio.sleep(0)
    assert not asker.reads
    for task in tasks[:leaving]:
        task.cancel()
    answers = (await asyncio.gather(*tasks, return_exceptions=True))[leaving:]
    assert answers == list(map(usual, range(leaving, 20)))
    del tasks, task
    await asyncio.sleep(0)
    gc.collect()
    assert not asker.alive
