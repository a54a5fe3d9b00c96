"""An answer that is heavy only in its cached JSON is made on the event loop, in its turn."""

import asyncio
import threading

import pytest
import strawberry
from msgspec.json import decode, encode

from rollwright.errors import Code
from rollwright.meter import spend
from rollwright.planner import Planner, Prices, RequestError
from rollwright.planner.scheduler import HEAVY_COST

pytestmark = pytest.mark.anyio

GEMS_IN_A_ROW = 20


@strawberry.type
class Gem:
    name: str


Gem.__hash__, Gem.__eq__ = object.__hash__, object.__eq__


@strawberry.type
class Row:
    gems: list[Gem]


def estimate(_, size, work=0, **__):
    return work, size


@strawberry.type
class Query:
    @strawberry.field(metadata={"estimate": estimate})
    def rows(self, size: int, work: int = 0, unforeseen: int = 0) -> list[Row]:
        is_on_loop = threading.current_thread() is threading.main_thread()
        self.places.append("loop" if is_on_loop else "thread")
        spend(unforeseen)
        return [self.row] * size


class Asker:
    def __init__(self, scheduler):
        self.scheduler, self.places = scheduler, []
        self.row = Row(gems=[Gem(name="x" * 20) for _ in range(GEMS_IN_A_ROW)])
        prices, shared = Prices({"Query.rows": 1}, {}, GEMS_IN_A_ROW), {"Gem": lambda _: 0}
        planner = Planner(strawberry.Schema(Query), self, prices, scheduler, {}, shared)
        self._operation = planner.compile(
            """query($size: Int!, $work: Int!, $unforeseen: Int!) {
              rows(size: $size, work: $work, unforeseen: $unforeseen) { gems { name } }
            }"""
        )

    async def ask(self, size, work=0, unforeseen=0):
        answer = await self._operation.execute(
            {"size": size, "work": work, "unforeseen": unforeseen}
        )
        assert len(decode(encode(answer.data))["rows"]) == size
        return answer


@pytest.fixture
async def asker(scheduler):
    await (made := Asker(scheduler)).ask(1)
    made.places.clear()
    return made


async def test_it_costs_the_same_on_the_loop_as_on_a_thread(asker):
    on_loop, on_thread = await asker.ask(1_000), await asker.ask(1_000, work=HEAVY_COST)
    assert asker.places == ["loop", "thread"]
    assert on_loop.cost == pytest.approx(on_thread.cost)
    assert on_loop.cost > 3 * HEAVY_COST


async def test_more_than_a_megabyte_goes_to_a_thread(asker):
    await asker.ask(2_500)
    assert asker.places == ["thread"]


async def test_cached_json_that_is_longer_than_its_price_is_stopped(asker):
    asker.row = Row(gems=[Gem(name="x" * 200)] * GEMS_IN_A_ROW)
    await asker.ask(1)
    await asker.ask(1_000)
    assert asker.places == ["loop", "loop", "thread"]


async def test_other_work_gains_no_allowance_and_is_seldom_tried_again(asker):
    for _ in range(20):
        await asker.ask(1_000, unforeseen=HEAVY_COST)
    assert asker.places == ["loop", *["thread"] * 17, "loop", *["thread"] * 3]


async def test_others_run_between_any_two(asker):
    async def look_up():
        while True:
            asker.places.append("lookup")
            await asyncio.sleep(0)

    looking = asyncio.create_task(look_up())
    await asyncio.gather(*(asker.ask(500) for _ in range(5)))
    looking.cancel()
    assert asker.places.count("loop") == 5
    assert "loop loop" not in " ".join(asker.places)


async def test_light_work_that_takes_a_turn_waits_behind_only_one(asker):
    tasks = [asyncio.create_task(asker.ask(500)) for _ in range(10)]
    await asyncio.sleep(0)
    await asker.scheduler.take_turn()
    assert asker.places == ["loop"]
    await asyncio.gather(*tasks)


async def test_too_many_are_refused_and_those_that_leave_free_their_places(asker):
    for _ in range(2):
        tasks = [asyncio.create_task(asker.ask(1_000)) for _ in range(400)]
        await asyncio.sleep(0)
        refusals = [task.exception() for task in tasks if task.done()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        assert 50 < len(refusals) < 200
        assert all(isinstance(each, RequestError) for each in refusals)
        assert {each.errors[0].error.code for each in refusals} == {Code.OVERLOADED}
