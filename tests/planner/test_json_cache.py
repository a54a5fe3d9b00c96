import weakref

from msgspec import Raw

from rollwright.api.graphql.schema import schema
from rollwright.api.graphql.types import SHARED_TYPES
from rollwright.caches import ByteCache
from rollwright.planner.json_cache import JsonCache


class Row:
    pass


def test_equal_selections_share_a_cache_and_all_caches_share_a_bound():
    json_cache, rows = JsonCache(100_000, ()), [Row() for _ in range(1000)]
    caches = [json_cache.for_selection(selection) for selection in ("a", "b", "a")]
    assert caches[0] is caches[2] is not caches[1]
    most = 0
    for number, row in enumerate(rows):
        json_cache.keep(caches[number % 2], row, Raw(b"1" * 1000))
        most = max(most, len(caches[0].by_id) + len(caches[1].by_id))
    assert 50 < most <= 100
    json_cache.keep(caches[1], large := Row(), Raw(b"1" * 100_001))
    assert (id(rows[-1]) in caches[1].by_id, id(large) in caches[1].by_id) == (True, False)


def test_a_value_takes_its_entry_with_it_and_pushes_no_other_out():
    json_cache, lasting = JsonCache(100_000, ()), Row()
    cache = json_cache.for_selection("a")
    json_cache.keep(cache, lasting, Raw(b"1"))
    for _ in range(1000):
        reference = weakref.ref(passing := Row())
        assert id(passing) not in cache.by_id
        json_cache.keep(cache, passing, Raw(b"2" * 1000))
        del passing
        assert reference() is None
    assert list(cache.by_id) == list(cache.watchers) == [id(lasting)]


def test_the_shared_types_are_in_the_schema():
    assert schema._schema.type_map.keys() >= SHARED_TYPES


def test_a_key_that_is_kept_again_is_charged_once():
    cache = ByteCache(capacity=100)
    cache.keep("other", "a", 40)
    assert {cache.keep("repeated", number, 40) for number in range(10)} == {0}
    assert (cache.used, cache["other"]) == (80, "a")
