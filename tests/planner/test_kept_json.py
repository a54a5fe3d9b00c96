import weakref

from msgspec import Raw

from rollwright.caches import ByteCache
from rollwright.planner.kept_json import KeptJson


def test_equal_selections_share_a_cache_and_all_caches_share_a_bound():
    kept = KeptJson(capacity=100_000)
    caches = [kept.cache_for(selection, int) for selection in ("a", "b", "a")]
    assert caches[0] is caches[2] is not caches[1]
    most = 0
    for value in range(1000):
        kept.keep(caches[value % 2], value, Raw(b"1" * 1000))
        most = max(most, len(caches[0].entries) + len(caches[1].entries))
    assert 50 < most <= 100
    kept.keep(caches[1], 1000, Raw(b"1" * 100_001))
    assert (999 in caches[1].entries, 1000 in caches[1].entries) == (True, False)


def test_kept_json_does_not_keep_its_value_alive():
    class Update:
        pass

    kept, update = KeptJson(capacity=100_000), Update()
    cache, reference = kept.cache_for("a", Update), weakref.ref(update)
    kept.keep(cache, update, Raw(b"1"))
    assert len(cache.entries) == 1
    del update
    assert (reference(), len(cache.entries)) == (None, 0)


def test_a_key_that_is_kept_again_is_charged_once():
    cache = ByteCache(capacity=100)
    cache.keep("other", "a", 40)
    assert {cache.keep("repeated", number, 40) for number in range(10)} == {0}
    assert (cache.used, cache["other"]) == (80, "a")
