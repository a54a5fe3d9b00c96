"""Runs the commands of docs/stores.md."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from rollwright.store import Appended, DeletedError
from tests.store.logs import TTL, documented, entries, entry
from tests.support.redis import DURABLE, RedisCluster, RedisServer

pytestmark = pytest.mark.anyio

KEYS = "abcdefgh"


def run(title, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {"PATH": path, **{name: str(value) for name, value in variables.items()}}
    subprocess.run(
        ["sh", "-euc", documented(title)], env=environment, check=True, capture_output=True
    )


async def write_before(store):
    for key in (*KEYS, "deleted"):
        await store.create(key, entry(0), TTL)
    await store.delete("deleted", b"")


async def write_after(store):
    for key in KEYS:
        await store.append(key, entry(1), 1, TTL)


async def check_restored(store):
    for key in KEYS:
        assert await store.read(key) == entries(0)
        assert await store.append(key, entry(2), 1, TTL) is Appended.STORED
    with pytest.raises(DeletedError):
        await store.read("deleted")


async def test_sqlite(tmp_path, connect):
    path, backup = tmp_path / "my store.db", tmp_path / "backup.db"
    store = connect(f"sqlite://{path}")
    await write_before(store)
    run("# Back up SQLite", DB=path, BACKUP=backup)
    assert backup.stat().st_mode & 0o777 == 0o600
    await write_after(store)
    # A service that was killed leaves its write-ahead log, which must not meet the restored file.
    log = tmp_path / "my store.db-wal"
    left_behind = log.read_bytes()
    await store.close()
    log.write_bytes(left_behind)
    run("# Restore SQLite", DB=path, BACKUP=backup)
    await check_restored(connect(f"sqlite://{path}"))
    with pytest.raises(subprocess.CalledProcessError):
        run("# Back up SQLite", DB=tmp_path / "mistyped.db", BACKUP=tmp_path / "empty.db")


@pytest.mark.parametrize("kind", [RedisServer, RedisCluster])
async def test_redis(tmp_path, connect, kind):
    with kind(tmp_path, *DURABLE) as redis:
        primaries, store = getattr(redis, "nodes", [redis]), connect(redis.url)
        await write_before(store)
        for each in primaries:
            run("# Back up Redis", URL=each.url, BACKUP=tmp_path / f"{each.port}.rdb")
        await write_after(store)
        for each in primaries:
            each.kill()
            run("# Restore Redis", DIR=each.directory, BACKUP=tmp_path / f"{each.port}.rdb")
        for _ in range(2):  # What was restored must also outlast the next restart.
            for each in primaries:
                each.kill()
                each.start()
        if kind is RedisCluster:
            redis.wait_until_ready()
        await check_restored(store)
        clients = [each.client() for each in primaries]
        assert all(0 < each.ttl(name) <= TTL for each in clients for name in each.keys("*"))
