"""What every store promises, checked on each kind."""

import asyncio
import uuid
from contextlib import aclosing

import pytest

from rollwright.store import Appended, DeletedError, Entry, IndexChange, StoreState
from tests.store.logs import PATIENCE, TTL, entries, entry, next_batch, unavailable
from tests.support.redis import RedisCluster, RedisServer, TlsRedisServer

pytestmark = pytest.mark.anyio

SERVERS = {"redis": RedisServer, "tls": TlsRedisServer, "cluster": RedisCluster}


@pytest.fixture(scope="module", params=["sqlite", *SERVERS])
def url(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp(request.param)
    if request.param == "sqlite":
        yield f"sqlite://{directory}/store.db"
        return
    with SERVERS[request.param](directory) as server:
        yield server.url


@pytest.fixture
def store(connect, url):
    return connect(url)


@pytest.fixture
def other(connect, url):
    return connect(url)


@pytest.fixture
async def key(store):
    key = uuid.uuid4().hex
    assert await store.create(key, entry(0), TTL) is True
    return key


async def test_it_names_its_kind_and_state(store, url):
    assert url.startswith(store.kind)
    assert (await store.ping()).state is StoreState.OK


async def test_a_log_is_created_once(other, key):
    assert await other.create(key, entry(1), TTL) is False
    assert await other.read(key) == entries(0)


async def test_append_outcomes(store, key):
    assert await store.append(key, entry(1), 1, TTL) is Appended.STORED
    for after in (-1, 0, 1, 3, 10**30):
        assert await store.append(key, entry(2), after, TTL) is Appended.STALE
    assert await store.append("absent", entry(1), 0, TTL) is Appended.MISSING
    assert await store.read(key) == entries(0, 1)
    assert await store.read("absent") == []


async def test_reading_from_an_index(store, key):
    await store.append(key, entry(1), 1, TTL)
    found = [await store.read(key, start) for start in (-1, 0, 1, 2, 10**30)]
    assert found == [entries(0, 1), entries(0, 1), entries(1), [], []]


async def test_any_key_and_any_bytes_survive(store):
    keys = ["", "a", "A", "a\0b", "a b\r\n", "{a}", "é🎲", "\ud800"]
    for number, key in enumerate(keys):
        log = [Entry(bytes(16), b""), Entry(b"\0" * 15 + b"\xff", bytes(range(256)) * 200 * number)]
        assert await store.create(key, log[0], TTL)
        assert await store.append(key, log[1], 1, TTL) is Appended.STORED
        assert await store.read(key) == log


async def test_an_operation_id_of_the_wrong_length_is_refused(store, key):
    with pytest.raises(ValueError, match="16 bytes"):
        await store.append(key, Entry(b"short", b"data"), 1, TTL)


async def test_one_racer_wins(store, other, key):
    racers = list(enumerate([store, other] * 25, start=1))
    created = await asyncio.gather(*(s.create(f"{key}+", entry(n), TTL) for n, s in racers))
    appended = await asyncio.gather(*(s.append(key, entry(n), 1, TTL) for n, s in racers))
    assert (created.count(True), appended.count(Appended.STALE)) == (1, 49)
    assert await store.read(f"{key}+") == entries(created.index(True) + 1)
    assert await store.read(key) == entries(0, appended.index(Appended.STORED) + 1)


async def test_concurrent_callers_get_their_own_answers_though_some_give_up(store, key):
    numbers = range(600)
    assert all(await asyncio.gather(*(store.create(f"{key}{n}", entry(n), TTL) for n in numbers)))
    reads = [asyncio.create_task(store.read(f"{key}{n}")) for n in numbers]
    await asyncio.sleep(0)
    for read in reads[::2]:
        read.cancel()
    assert await asyncio.gather(*reads[1::2]) == [entries(n) for n in numbers[1::2]]


async def test_a_long_log_is_read_whole_at_every_length(store, key):
    for number in range(1, 40):
        await store.append(key, entry(number), number, TTL)
        assert await store.read(key) == entries(*range(number + 1))
    await asyncio.gather(*(store.append(key, entry(n), n, TTL) for n in range(40, 1_200)))
    for start in (0, 0, 1_100, 1_184, 1_199):
        assert await store.read(key, start) == entries(*range(start, 1_200))


async def test_readers_of_a_large_log_take_turns_and_let_a_writer_by(store, key):
    for number in range(1, 64):
        await store.append(key, entry(number, size=8_000), number, TTL)
    await store.create(f"{key}small", entry(0), TTL)
    for number in range(1, 20):
        await store.append(f"{key}small", entry(number), number, TTL)

    async def read():
        return len(await store.read(key))

    readers = [asyncio.create_task(read()) for _ in range(100)]
    await asyncio.sleep(0)
    assert await store.read(f"{key}small") == entries(*range(20))
    assert await store.append(f"{key}small", entry(20), 20, TTL) is Appended.STORED
    assert sum(reader.done() for reader in readers) < 20
    assert await asyncio.gather(*readers) == [64] * 100


async def test_logs_expire_unless_appended_to(store, key):
    renewed, expiring = f"{key}renewed", f"{key}expiring"
    await store.create(renewed, entry(0), 1)
    await store.append(renewed, entry(1), 1, TTL)
    await store.create(f"{key}deleted", entry(0), 1)
    await store.delete(f"{key}deleted", b"")
    await store.create(expiring, entry(0), 1)
    await store.create(expiring, entry(0), TTL)
    await store.append(expiring, entry(0), 0, TTL)
    await store.confirm(expiring)

    assert await next_batch(store.follow(expiring, 1)) is None
    assert await store.read(expiring) == []
    assert await store.append(expiring, entry(1), 1, TTL) is Appended.MISSING
    assert await store.read(renewed) == entries(0, 1)
    assert await store.create(f"{key}deleted", entry(5), TTL)
    assert await store.create(expiring, entry(5), TTL)
    assert await store.read(expiring) == entries(5)


async def test_followers_see_each_entry_once(store, other, key):
    async def collect(start, delay):
        await asyncio.sleep(delay)
        seen = []
        async with aclosing(store.follow(key, start)) as follower:
            while len(seen) < 40 - start:
                batch = await next_batch(follower)
                assert batch
                seen += batch
        return seen

    followers = asyncio.gather(*(collect(start, start % 7 / 500) for start in range(40)))
    for number in range(1, 40):
        await (other if number % 3 == 0 else store).append(key, entry(number), number, TTL)
    assert await followers == [entries(*range(start, 40)) for start in range(40)]


async def test_a_follower_that_leaves_does_not_disturb_the_rest(store, other, key):
    async with aclosing(store.follow(key, 1)) as staying:
        leaving = asyncio.create_task(next_batch(store.follow(key, 1)))
        waiting = asyncio.create_task(next_batch(staying))
        await asyncio.sleep(0)
        leaving.cancel()
        await other.append(key, entry(1), 1, TTL)
        assert await waiting == entries(1)


async def test_following_a_missing_log_ends(store):
    for start in (0, 5):
        assert await next_batch(store.follow("absent", start)) is None


async def test_a_hundred_confirm_at_once(store, key):
    await asyncio.gather(*(store.confirm(key) for _ in range(100)), store.confirm("absent"))
    assert await store.read(key) == entries(0)
    assert await store.read("absent") == []


async def test_closing_finishes_calls_and_ends_followers(store, other, key):
    follower = store.follow(key, 0)
    await next_batch(follower)
    write = asyncio.create_task(store.create(f"{key}+", entry(1), TTL))
    await asyncio.sleep(0)
    async with asyncio.timeout(PATIENCE):
        await store.close()
    assert await write
    assert await next_batch(follower) is None
    await unavailable(store.read(key), "closed")
    assert (await store.ping()).state is StoreState.DOWN
    assert await other.read(f"{key}+") == entries(1)


async def test_a_deleted_log_keeps_its_key_and_takes_nothing_more(store, other, key):
    await store.append(key, entry(1), 1, TTL)
    assert await store.delete(key, b"note", after=1) is False
    assert await store.read(key) == entries(0, 1)
    assert await store.delete(key, b"note", after=2) is True
    assert await other.delete(key, b"another") is False
    assert await other.create(key, entry(0), TTL) is False
    for after in (0, 1, 2):
        assert await other.append(key, entry(2), after, TTL) is Appended.MISSING
    with pytest.raises(DeletedError) as caught:
        await other.read(key)
    assert caught.value.note == b"note"
    assert await other.read(key, 1) == []
    assert await store.delete("absent", b"") is False


@pytest.mark.parametrize("length", [1, 3])
async def test_followers_learn_of_a_deletion(store, other, key, length):
    for number in range(1, length):
        await store.append(key, entry(number), number, TTL)
    early = store.follow(key, 0)
    await next_batch(early)
    waiting = asyncio.create_task(next_batch(early))
    await asyncio.sleep(0.12)  # SQLite's poll has now seen this length.
    await other.delete(key, b"")
    for batch in (waiting, next_batch(store.follow(key, length))):
        with pytest.raises(DeletedError):
            await batch


async def test_an_index_is_written_and_deleted_with_its_log(store, key):
    large = bytes(100_000)
    assert await store.look_up(key, [b"a"]) == (1, 0, [None])
    first, second = IndexChange(0, {b"a": b"1"}), IndexChange(1, {b"b": large})
    assert await store.append(key, entry(1), 1, TTL, None, first) is Appended.STORED
    assert await store.append(key, entry(2), 2, TTL, None, first) is Appended.STALE
    assert await store.append(key, None, 1, TTL, None, second) is Appended.STALE
    assert await store.append(key, None, 2, TTL, None, second) is Appended.STORED
    assert await store.look_up(key, [b"c", b"b", b"a"]) == (2, 2, [None, large, b"1"])
    assert [await store.read(key, at, 1) for at in (0, 1, 2)] == [entries(0), entries(1), []]
    await store.confirm(key, 1, entry(1).operation)
    assert await store.delete(key, b"")
    assert await store.look_up(key, [b"a"]) == (0, 0, [None])
