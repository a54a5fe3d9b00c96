import asyncio
import sqlite3
import sys
from contextlib import closing

import pytest

from rollwright.store import Appended, StoreState
from tests.store.logs import TTL, entries, entry, fill, full, logged, unavailable

pytestmark = pytest.mark.anyio

# Waits for the word, appends 25 entries against its rivals, and dies without closing anything.
WORKER = """
import asyncio, os, sys
from rollwright.store import Appended, Entry, check_store_url, open_store

async def main(url, name):
    check_store_url(url)
    store = open_store(url, max_bytes=2**30)
    await store.create("shared", Entry(bytes(16), b"first"), 600)
    for _ in range(25):
        entry = Entry(os.urandom(16), name.encode())
        while await store.append("shared", entry, len(await store.read("shared")), 600) \\
                is not Appended.STORED:
            pass
    assert "redis" not in sys.modules
    os._exit(0)

print(flush=True)
input()
asyncio.run(main(*sys.argv[1:]))
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new" / "store.db"


@pytest.fixture
def url(path):
    return f"sqlite://{path}"


async def test_workers_that_start_at_once_share_a_file_and_lose_nothing(url, connect):
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    workers = [
        await asyncio.create_subprocess_exec(sys.executable, "-c", WORKER, url, name, **pipes)
        for name in "abcd"
    ]
    for worker in workers:
        await worker.stdout.readline()
    await asyncio.gather(*(worker.communicate(b"\n") for worker in workers))
    assert [worker.returncode for worker in workers] == [0] * 4
    found = [each.data for each in await connect(url).read("shared", 1)]
    assert sorted(found) == sorted([b"a", b"b", b"c", b"d"] * 25)


async def test_the_files_are_private(url, path, connect):
    await connect(url).create("a", entry(0), TTL)
    modes = {file.name: file.stat().st_mode & 0o777 for file in path.parent.iterdir()}
    assert modes == dict.fromkeys(["store.db", "store.db-wal", "store.db-shm"], 0o600)


async def test_new_logs_are_refused_before_appends(url, connect, caplog):
    store = connect(url, max_bytes=1_000_000)
    await store.create("a", entry(0), TTL)
    assert 75 < await fill(store) <= 90
    await full(store.create("b", entry(0), TTL))
    assert await store.create("a", entry(0), TTL) is False
    assert (await store.ping()).state is StoreState.FULL
    assert await store.append("a", entry(1, size=60_000), 1, TTL) is Appended.STORED
    await full(store.append("a", entry(2, size=60_000), 2, TTL))
    assert len(await store.read("a")) == 2
    assert len(logged(caplog)) == 1


async def test_the_space_of_expired_logs_is_reused(url, path, connect):
    store = connect(url, max_bytes=1_000_000)
    created = await fill(store)
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("UPDATE logs SET expires = 0")
    assert (await store.ping()).state is StoreState.OK
    assert await fill(store) == created
    await store.close()
    assert path.stat().st_size <= 1_000_000


async def test_a_lock_that_is_held_fails_writes_and_leaves_the_loop_free(url, path, connect):
    store = connect(url)
    await store.create("a", entry(0), TTL)
    with closing(sqlite3.connect(path, isolation_level=None)) as rival:
        rival.execute("BEGIN IMMEDIATE")
        assert await store.read("a") == entries(0)
        await unavailable(store.create("b", entry(0), TTL), "locked")
        asyncio.get_running_loop().call_later(0.05, rival.rollback)
        assert await store.create("b", entry(0), TTL)


async def test_a_bad_file_is_unavailable_until_it_is_removed(url, path, connect):
    path.parent.mkdir()
    path.write_text("Not a database. " * 100)
    store = connect(url)
    await unavailable(store.read("a"), "cannot be used")
    assert (await store.ping()).state is StoreState.DOWN
    path.unlink()
    assert await store.create("a", entry(0), TTL)
