"""Small helpers for the store's tests."""

import asyncio
import re
from pathlib import Path

import pytest

from rollwright.errors import Code, RollwrightError
from rollwright.store import Entry

TTL = 600
# Only so that a test fails instead of hanging.
PATIENCE = 10


def entry(number, size=0):
    return Entry(number.to_bytes(16), f"canary data {number}".encode().ljust(size))


def entries(*numbers):
    return [entry(number) for number in numbers]


async def next_batch(follower):
    """None when the follower has ended."""
    async with asyncio.timeout(PATIENCE):
        return await anext(follower, None)


async def eventually(condition):
    async with asyncio.timeout(PATIENCE):
        while True:
            if condition():
                return
            await asyncio.sleep(0.01)


async def unavailable(call, cause, *, maybe_stored=False):
    with pytest.raises(RollwrightError, match=cause) as caught:
        async with asyncio.timeout(PATIENCE):
            await call
    assert caught.value.code is Code.STORE_UNAVAILABLE
    assert caught.value.details == {"mayHaveBeenStored": maybe_stored}
    assert "canary" not in caught.value.message
    assert "127.0.0.1" not in caught.value.message


async def full(call, scope="store"):
    with pytest.raises(RollwrightError) as caught:
        await call
    assert (caught.value.code, caught.value.details) == (Code.STORE_FULL, {"scope": scope})
    assert "again" not in caught.value.message


async def fill(store, ttl=TTL):
    """Creates logs until the store refuses one, and returns how many it took."""
    for number in range(5_000):
        try:
            assert await store.create(f"filler{number}", entry(0, size=10_000), ttl)
        except RollwrightError:
            return number
    pytest.fail("The store never became full.")


def logged(caplog):
    return [record.getMessage() for record in caplog.records if record.name == "rollwright.store"]


def documented(start):
    """The block of docs/stores.md that starts with this text."""
    manual = (Path(__file__).parents[2] / "docs/stores.md").read_text(encoding="utf-8")
    blocks = re.findall(r"(?ms)^```\w*\n(.*?)^```", manual)
    [block] = [block for block in blocks if block.startswith(start)]
    return block


def crowd_redis(server, name="ballast"):
    """Over half full, so that writes are charged."""
    client = server.client()
    client.config_set("maxmemory", "32mb")
    client.setrange(name, 2**24 - 100, "x")
