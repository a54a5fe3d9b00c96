from msgspec import Raw

from rollwright.planner.kept_json import KeptJson


def test_equal_selections_share_a_shelf_and_all_shelves_share_a_bound():
    kept = KeptJson(capacity=100_000)
    shelves = [kept.shelf_for(selection) for selection in ("a", "b", "a")]
    assert shelves[0] is shelves[2] is not shelves[1]
    most = 0
    for value in range(1000):
        kept.keep(shelves[value % 2], value, Raw(b"1" * 1000))
        most = max(most, len(shelves[0]) + len(shelves[1]))
    assert 50 < most <= 100
    assert 999 in shelves[1]
