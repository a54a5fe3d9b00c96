import pytest

from rollwright.planner import Scheduler


@pytest.fixture
def scheduler():
    yield (made := Scheduler(8))
    made.close()
