"""A route's first use must not hold up other callers."""

import asyncio
from threading import current_thread

import pytest

from rollwright.api.messages import Request
from rollwright.api.rest.endpoints import rest_endpoints
from rollwright.planner import Planner, Scheduler
from rollwright.play.stateless import Stateless
from rollwright.server.app import make_planner

pytestmark = pytest.mark.anyio


async def test_a_route_is_compiled_once_and_off_the_event_loop(catalog, monkeypatch):
    threads, compile_query = [], Planner.compile

    def recording(planner, query):
        threads.append(current_thread())
        return compile_query(planner, query)

    monkeypatch.setattr(Planner, "compile", recording)
    planner = make_planner(Stateless(catalog), scheduler := Scheduler(1))
    [systems] = [each for each in rest_endpoints(planner, b"") if each.path == "/v1/systems"]
    calls = (systems.handlers["GET"](Request("GET", {}, {}, b"", b"")) for _ in range(5))
    assert [response.status for response in await asyncio.gather(*calls)] == [200] * 5
    assert [thread is current_thread() for thread in threads] == [False]
    scheduler.close()
