"""One client cannot take a store from the others, and a busy one is left alone."""

import asyncio
import sqlite3
from contextlib import closing
from itertools import count
from types import SimpleNamespace

import pytest

from rollwright.errors import Code, RollwrightError
from rollwright.store import Appended, StoreState
from rollwright.store.space import ENTRY_OVERHEAD, LOG_OVERHEAD
from tests.store.logs import TTL, crowd_redis, entry, full
from tests.support.redis import DURABLE, RedisCluster, RedisServer

pytestmark = pytest.mark.anyio

CAPACITY = 8 * 2**20
SIZE = 20_000
GREEDY, MODEST = 1, 2


@pytest.fixture(scope="module", params=["sqlite", "redis", "no maxmemory", "cluster"])
def backend(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("shares")
    if request.param == "sqlite":
        yield None, []
    elif request.param == "cluster":
        with RedisCluster(directory, "--maxmemory", CAPACITY) as cluster:
            yield cluster.url, cluster.nodes
    elif request.param == "redis":
        with RedisServer(directory, "--maxmemory", CAPACITY) as server:
            yield server.url, [server]
    else:
        with RedisServer(directory, "--maxmemory", 0) as server:
            yield f"{server.url}?megabytes=8", [server]


@pytest.fixture
def place(backend, tmp_path, connect):
    """An empty store. `open()` stands for another replica, or for a restart."""
    url, servers = backend
    for server in servers:
        server.client().flushall()

    def held():
        """Bytes by client, read from the ledger itself."""
        if not servers:
            with closing(sqlite3.connect(tmp_path / "store.db")) as database:
                return dict(database.execute("SELECT client, bytes FROM clients"))
        found = {}
        for client in (server.client() for server in servers):
            for key in client.keys("rollwright:shares:*:clients"):
                for label, size in client.hgetall(key).items():
                    found[int(label)] = found.get(int(label), 0) + int(size)
        return found

    url = url or f"sqlite://{tmp_path}/store.db"
    return SimpleNamespace(open=lambda: connect(url, CAPACITY), held=held)


def key(name):
    """All on one primary, which a client can arrange by choosing its request keys."""
    return f"{{a}}{name}"


async def part_used(store):
    used, capacity = (await store.ping()).usage
    return used / capacity


async def until_refused(write):
    for number in range(2_000):
        try:
            await write(number)
        except RollwrightError as error:
            assert (error.code, error.details) == (Code.STORE_FULL, {"scope": "address"})
            return number
    pytest.fail("No write was refused.")


async def create_until_refused(store, ttl=TTL):
    return await until_refused(lambda n: store.create(key(n), entry(0, SIZE), ttl, GREEDY))


async def crowd(store, part=0.55):
    """As a library would, with no client."""
    for number in count():
        if await part_used(store) >= part:
            return
        await store.create(key(f"{part}/{number}"), entry(0, 5 * SIZE), TTL)


async def test_a_greedy_client_gets_most_of_the_store_and_leaves_the_rest(place):
    store, other = place.open(), place.open()
    await store.create(key("room"), entry(0), TTL, MODEST)
    assert place.held() == {}
    await create_until_refused(store)
    assert 0.65 < await part_used(store) < 0.76
    await until_refused(lambda n: other.append(key("room"), entry(n, SIZE), n + 1, TTL, GREEDY))
    assert await part_used(store) < 0.83

    await full(place.open().create(key("more"), entry(0), TTL, GREEDY), "address")
    assert await store.create(key(0), entry(0, SIZE), TTL, GREEDY) is False
    assert (await store.ping()).state is StoreState.OK
    length = len(await store.read(key("room")))
    assert await store.append(key("room"), entry(0), length, TTL, MODEST) is Appended.STORED
    for number in range(100):
        assert await store.create(key(f"modest{number}"), entry(0, 300), TTL, MODEST)


async def test_a_burst_is_held_to_the_same_share(place):
    stores = place.open(), place.open()
    writes = [stores[n % 2].create(key(n), entry(0, 5 * SIZE), TTL, GREEDY) for n in range(200)]
    results = await asyncio.gather(*writes, return_exceptions=True)
    assert {result.code for result in results if result is not True} == {Code.STORE_FULL}
    assert await part_used(stores[0]) < 0.83


async def test_a_greedy_client_cannot_tip_a_crowded_store_over(place):
    store = place.open()
    await store.create(key("own"), entry(0), TTL, GREEDY)
    await crowd(store, 0.8)
    await until_refused(lambda n: store.append(key("own"), entry(n, 5_000), n + 1, TTL, GREEDY))
    assert await store.create(key("modest"), entry(0), TTL, MODEST)


async def test_the_reserve_is_shared_too(place):
    store = place.open()
    for name in ("greedy", "modest", "ballast"):
        await store.create(key(name), entry(0), TTL)
    await crowd(store, 0.88)
    # In small writes: Redis's buffers for a large one would take most of so small a reserve.
    lengths = count(1)
    while await part_used(store) < 0.92:
        await store.append(key("ballast"), entry(length := next(lengths), SIZE), length, TTL)
    assert (await store.ping()).state is StoreState.FULL
    await full(store.create(key("new"), entry(0), TTL, MODEST))
    await until_refused(lambda n: store.append(key("greedy"), entry(n, 2_000), n + 1, TTL, GREEDY))
    assert await store.append(key("modest"), entry(1, 8_000), 1, TTL, MODEST) is Appended.STORED


async def test_deleting_gives_room_back_to_each_who_paid(place):
    store, other = place.open(), place.open()
    created = await create_until_refused(store)
    before = place.held()[GREEDY]
    last = key(created - 1)
    await store.append(last, entry(1, 1_000), 1, TTL, MODEST)
    assert place.held() == {GREEDY: before, MODEST: 1_016 + ENTRY_OVERHEAD}
    await other.delete(last, b"")
    assert place.held() == {GREEDY: before - SIZE - 16}
    for number in range(2, 12):
        await other.delete(key(created - number), b"")
    assert await store.create(key("again"), entry(0, SIZE), TTL, GREEDY)


async def test_a_charge_lasts_just_as_long_as_its_log(place):
    store = place.open()
    await crowd(store)
    await store.create(key("renewed"), entry(0, 100), 1, MODEST)
    await store.append(key("renewed"), entry(1), 1, TTL)
    await store.create(key("deleted"), entry(0), 1, GREEDY)
    await store.delete(key("deleted"), b"")
    await create_until_refused(store, ttl=1)
    await asyncio.sleep(1.3)
    await store.ping()
    await until_refused(lambda n: store.create(key(f"late{n}"), entry(0, SIZE), TTL, 3))
    assert place.held().keys() == {MODEST, 3}
    assert place.held()[MODEST] == 116 + LOG_OVERHEAD


async def test_the_ledger_in_redis_expires_with_its_last_log(server, connect):
    store = connect(server.url)
    crowd_redis(server)
    await store.create("long", entry(0), TTL, GREEDY)
    await store.create("short", entry(0), 5, MODEST)
    client = server.client()
    assert [TTL - 5 < client.ttl(name) <= TTL for name in client.keys("*shares*")] == [True] * 3


async def test_a_cluster_replicates_and_reloads_its_ledger(tmp_path, connect):
    """A script writes it in another slot than the log's."""
    with RedisCluster(tmp_path, *DURABLE) as cluster:
        primary = cluster.owner(key(""))
        replica, store = cluster.add_replica(primary), connect(cluster.url)
        crowd_redis(primary, key("ballast"))
        await store.create(key(1), entry(0, 100), TTL, GREEDY)
        await store.confirm(key(1))
        primary.kill()
        primary.start()
        cluster.wait_until_ready()
        for client in (replica.client(), primary.client()):
            client.execute_command("READONLY")
            [name] = client.keys("*:clients")
            assert client.hgetall(name) == {b"1": b"%d" % (116 + LOG_OVERHEAD)}
