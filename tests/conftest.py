import os

import pytest
from hypothesis import HealthCheck, settings

from rollwright.rules.catalog import load_catalog
from tests.support.redis import RedisServer
from tests.support.server import Server

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"In CI a skip is a failure: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def catalog():
    return load_catalog()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(params=["graphql", "rest"])
def api(request, server):
    return getattr(server, request.param)


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as running:
        yield running


@pytest.fixture(scope="session")
def replicas(tmp_path_factory, shared_redis):
    """Two servers on one Redis."""
    directory = tmp_path_factory.mktemp("replicas")
    with (
        Server(directory, "--access-log", store=shared_redis.url) as first,
        Server(directory, "--access-log", store=shared_redis.url) as second,
    ):
        yield first, second
