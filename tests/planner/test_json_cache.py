import weakref

import pytest

from rollwright.api.graphql.schema import schema
from rollwright.api.graphql.types import SHARED_TYPES
from rollwright.caches import ByteCache
from rollwright.planner import Scheduler
from rollwright.planner.json_cache import JsonCache
from rollwright.play.stateless import Stateless
from rollwright.server.app import make_planner
from tests.support.bombs import aliases

TYPES = {"Small": lambda _: 0, "Large": lambda _: 4_000, "Huge": lambda _: 5_000, "Passing": None}


class Row:
    pass


def test_equal_selections_share_a_cache_and_all_caches_share_a_bound():
    json_cache, rows = JsonCache(100_000, TYPES), [Row() for _ in range(1000)]
    caches = [json_cache.for_selection("Small", fields) for fields in ("a", "b", "a")]
    assert caches[0] is caches[2] is not caches[1]
    most = 0
    for number, row in enumerate(rows):
        json_cache.keep(caches[number % 2], row, b"1" * 1000)
        most = max(most, len(caches[0].json) + len(caches[1].json))
    assert 50 < most <= 100
    json_cache.keep(caches[1], large := Row(), b"1" * 100_001)
    assert (rows[-1] in caches[1].json, large in caches[1].json) == (True, False)


def test_a_value_that_is_kept_again_counts_once():
    json_cache, first, again = JsonCache(100_000, TYPES), Row(), Row()
    cache = json_cache.for_selection("Small", "a")
    for row in [first, *[again] * 200]:
        json_cache.keep(cache, row, b"1" * 1000)
    assert list(cache.json) == [first, again]


@pytest.mark.parametrize(("type_name", "most_alive"), [("Large", 23), ("Passing", 0)])
def test_values_count_against_the_bound_or_are_not_kept_alive(type_name, most_alive):
    json_cache, alive, counts = JsonCache(100_000, TYPES), weakref.WeakSet(), []
    cache = json_cache.for_selection(type_name, "a")
    for _ in range(100):
        alive.add(row := Row())
        json_cache.keep(cache, row, b"1")
        assert cache.json[row] == b"1"
        del row
        counts.append(len(alive))
    assert max(counts) == most_alive


@pytest.mark.parametrize("type_name", ["Huge", "Passing"])
def test_values_made_for_one_answer_push_no_other_out(type_name):
    json_cache = JsonCache(100_000, TYPES)
    json_cache.keep(cache := json_cache.for_selection("Small", "a"), lasting := Row(), b"1")
    for _ in range(1000):
        json_cache.keep(json_cache.for_selection(type_name, "a"), Row(), b"2" * 1000)
    assert cache.json == {lasting: b"1"}


@pytest.mark.anyio
async def test_cached_json_costs_by_its_length_wherever_it_stands(catalog):
    planner = make_planner(Stateless(catalog), scheduler := Scheduler(1))
    for fields in ("roll { dice { face } }", f"roll {{ dice {{ {aliases('face', 40)} }} }}"):
        operation = planner.compile(
            f'mutation {{ rollDice(formula: "20d1") {{ {aliases(fields, 5)} }} }}'
        )
        for _ in range(2):
            answer = await operation.execute({})
            assert answer.cost > len(answer.data["rollDice"]) / 20 > 50
    scheduler.close()


def test_the_shared_types_are_in_the_schema():
    assert schema._schema.type_map.keys() >= SHARED_TYPES.keys()


def test_a_key_that_is_kept_again_is_charged_once():
    cache = ByteCache(capacity=100)
    cache.keep("other", "a", 40)
    assert {cache.keep("repeated", number, 40) for number in range(10)} == {0}
    assert (cache.used, cache["other"]) == (80, "a")
