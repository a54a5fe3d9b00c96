"""Tombstones and ledgers as they were first stored. Never rewrite these fixtures: add new ones.

Each holds `kept`, written by clients 1 and 2, and the tombstone of `deleted`, charged to client 1.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rollwright.store import DeletedError
from tests.store.logs import TTL, entries, entry

pytestmark = pytest.mark.anyio

FIXTURES = Path(__file__).parents[1] / "fixtures"
IN_REDIS = json.loads((FIXTURES / "shares-1.json").read_bytes())


async def check(store, held):
    assert await store.read("kept") == entries(0, 1)
    with pytest.raises(DeletedError) as caught:
        await store.read("deleted")
    assert caught.value.note == b"note"
    assert await store.create("deleted", entry(0), TTL) is False
    assert held() == {1: 829, 2: 59}
    assert await store.delete("kept", b"")
    assert held() == {1: 800}


async def test_in_sqlite(tmp_path, connect):
    path = shutil.copy(FIXTURES / "shares-1.db", tmp_path)
    with closing(sqlite3.connect(path)) as database:
        query = "SELECT client, bytes FROM clients"
        await check(connect(f"sqlite://{path}"), lambda: dict(database.execute(query)))


async def test_in_redis(server, connect):
    client = server.client()
    for command in IN_REDIS:
        client.execute_command(*(word.encode("latin-1") for word in command))

    def held():
        found = client.hgetall("rollwright:shares:1:{0}:clients")
        return {int(label): int(size) for label, size in found.items()}

    await check(connect(server.url), held)
