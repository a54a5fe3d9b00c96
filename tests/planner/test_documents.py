import gc

from rollwright.planner import Capacity
from rollwright.play.service import Service
from rollwright.server.app import make_planner
from tests.support.bombs import aliases


def test_a_forgotten_operation_leaves_little_for_the_collector(catalog):
    planner = make_planner(Service(catalog, store=None, ttl=1), Capacity(1))
    lookups = aliases('lookup(system: "gist", attribute: "mind", score: 9) { rank }', 400)
    gc.collect()
    gc.disable()
    try:
        planner.compile(f"{{ {lookups} }}")
        assert gc.collect() < 2000
    finally:
        gc.enable()
