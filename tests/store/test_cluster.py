"""A cluster, with TLS and a password, that is resharded, filled and failed over."""

import asyncio
from contextlib import aclosing

import pytest

from rollwright.store import Appended, StoreState
from rollwright.store.redis import store as redis_store
from tests.store.logs import TTL, entries, entry, eventually, full, next_batch, unavailable
from tests.support.redis import HOST, RedisCluster, TlsRedisServer, free_port, node_id

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with RedisCluster(tmp_path_factory.mktemp("cluster"), server=TlsRedisServer) as cluster:
        yield cluster


def owner(cluster, key):
    return cluster.owner(f"rollwright:1:{key}")


def key_elsewhere(cluster, key):
    candidates = (f"{key}{number}" for number in range(100))
    return next(other for other in candidates if owner(cluster, other) is not owner(cluster, key))


async def test_wrong_urls_are_explained(cluster, connect, server):
    key = next(key for key in "abcdefgh" if owner(cluster, key) is not cluster.nodes[0])
    await unavailable(connect(cluster.nodes[0].url).read(key), r"redis\+cluster")
    await unavailable(connect(cluster.url.replace("word@", "wrong@")).read(key), "credentials")
    await unavailable(connect(server.url.replace(":", "+cluster:", 1)).read(key), "is not a")
    absent = connect(f"redis+cluster://{HOST}:{free_port()}")
    await unavailable(absent.create(key, entry(0), TTL), "cannot be reached")
    assert (await absent.ping()).state is StoreState.DOWN


async def test_wakes_cross_nodes(cluster, connect, monkeypatch):
    monkeypatch.setattr(redis_store, "POLL_SECONDS", 600)
    store = connect(cluster.url)
    keys = ["woken", key_elsewhere(cluster, "woken")]
    for key in keys:
        await store.create(key, entry(0), TTL)
    followers = [store.follow(key, 0) for key in keys]
    await asyncio.gather(*map(next_batch, followers))
    for number in (1, 2, 3):
        for key, follower in zip(keys, followers, strict=True):
            await store.append(key, entry(number), number, TTL)
            assert await next_batch(follower) == entries(number)
    for follower in followers:
        await follower.aclose()


async def test_capacity_is_judged_node_by_node(cluster, connect):
    store, client = connect(cluster.url), owner(cluster, "full").client()
    client.config_set("maxmemory", "1mb")
    try:
        await full(store.create("full", entry(0), TTL))
        assert await store.create(key_elsewhere(cluster, "full"), entry(0), TTL)
        assert (await store.ping()).state is StoreState.FULL
    finally:
        client.config_set("maxmemory", "1gb")


async def test_a_frozen_node_fails_only_its_own_keys(cluster, connect):
    store, frozen = connect(cluster.url), owner(cluster, "frozen")
    elsewhere = key_elsewhere(cluster, "frozen")
    await store.create("frozen", entry(0), TTL)
    frozen.freeze()
    try:
        _, created, state = await asyncio.gather(
            unavailable(store.append("frozen", entry(1), 1, TTL), "in time", maybe_stored=True),
            store.create(elsewhere, entry(0), TTL),
            _ping_later(store),
        )
    finally:
        frozen.thaw()
    assert (created, state) == (True, StoreState.DOWN)
    assert (await store.ping()).state is StoreState.OK


async def _ping_later(store):
    await asyncio.sleep(0.05)
    return (await store.ping()).state


async def test_a_log_stays_usable_while_its_slot_moves(cluster, connect):
    store, name = connect(cluster.url), "rollwright:1:moving"
    await store.create("moving", entry(0), TTL)
    source, target = owner(cluster, "moving"), owner(cluster, key_elsewhere(cluster, "moving"))
    slot = source.client().execute_command("CLUSTER", "KEYSLOT", name)
    target.client().execute_command("CLUSTER", "SETSLOT", slot, "IMPORTING", node_id(source))
    source.client().execute_command("CLUSTER", "SETSLOT", slot, "MIGRATING", node_id(target))
    assert await store.append("moving", entry(1), 1, TTL) is Appended.STORED

    source.client().migrate(HOST, target.port, name, 0, 5_000, auth=target.password)
    assert await store.create("moving", entry(0), TTL) is False
    assert await store.append("moving", entry(2), 2, TTL) is Appended.STORED
    await store.confirm("moving")

    for node in (target, *cluster.nodes[:3]):
        node.client().execute_command("CLUSTER", "SETSLOT", slot, "NODE", node_id(target))
    assert await store.append("moving", entry(3), 3, TTL) is Appended.STORED
    assert await store.read("moving") == entries(0, 1, 2, 3)


async def test_a_confirmed_write_survives_a_failover(tmp_path, connect):
    with RedisCluster(tmp_path) as cluster:
        primary = cluster.nodes[0]
        key = next(key for key in "abcdefgh" if owner(cluster, key) is primary)
        replica = cluster.add_replica(primary)
        store = connect(cluster.url)
        await store.create(key, entry(0), TTL)
        async with aclosing(store.follow(key, 0)) as follower:
            assert await next_batch(follower) == entries(0)
            replica.freeze()
            await unavailable(store.confirm(key), "in time", maybe_stored=True)
            replica.thaw()
            await store.confirm(key)

            primary.kill()
            await unavailable(store.read(key), "cannot be reached")
            replica.client().execute_command("CLUSTER", "FAILOVER", "TAKEOVER")
            clients = [node.client() for node in cluster.nodes[1:]]
            await eventually(lambda: all(_serves(client, replica) for client in clients))
            assert await store.append(key, entry(1), 1, TTL) is Appended.STORED
            assert await next_batch(follower) == entries(1)
            assert (await store.ping()).state is StoreState.OK


def _serves(client, node):
    ranges = client.execute_command("CLUSTER", "SLOTS")
    return any(primary[1] == node.port for _, _, primary, *_ in ranges)
