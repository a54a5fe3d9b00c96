from contextlib import AsyncExitStack

import pytest

from rollwright.store import open_store
from tests.support.redis import DURABLE, RedisServer


@pytest.fixture
async def connect():
    """Opens stores that are closed when the test ends. Two stand for two processes."""
    async with AsyncExitStack() as stack:

        def connect(url, max_bytes=2**30):
            store = open_store(url, max_bytes=max_bytes)
            stack.push_async_callback(store.close)
            return store

        yield connect


@pytest.fixture
def server(tmp_path):
    with RedisServer(tmp_path, *DURABLE) as server:
        yield server
