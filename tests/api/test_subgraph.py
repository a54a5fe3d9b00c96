import pytest

from rollwright.api.graphql.schema import schema
from rollwright.planner import Scheduler
from rollwright.play.service import Service
from rollwright.server.app import make_planner

pytestmark = pytest.mark.anyio


async def test_the_schema_is_printed_once_however_often_it_is_asked_for(catalog, monkeypatch):
    """`_service` has the price of a lookup, and printing takes hundreds of those."""
    printed, as_str = [], schema.as_str
    monkeypatch.setattr(schema, "as_str", lambda: printed.append(1) or as_str())
    planner = make_planner(Service(catalog, None, 60), Scheduler(8))
    fields = " ".join(f"a{number}: _service {{ __typename }}" for number in range(5))
    answer = await planner.compile(f"{{ {fields} }}").execute({})
    assert (len(answer.data), answer.errors) == (5, [])
    assert len(printed) <= 1  # An earlier test may have had it printed.
