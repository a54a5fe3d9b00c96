"""One Redis server that is killed, frozen, filled, demoted or misconfigured."""

import asyncio
import logging
from contextlib import aclosing

import pytest

from rollwright.store import Appended, StoreState
from rollwright.store import batches as batching
from rollwright.store.redis import store as redis_store
from tests.store.logs import (
    PATIENCE,
    TTL,
    entries,
    entry,
    eventually,
    fill,
    full,
    logged,
    next_batch,
    unavailable,
)
from tests.support.redis import RedisServer, TlsRedisServer, free_port, replica_of

pytestmark = pytest.mark.anyio


@pytest.fixture
async def store(server, connect):
    store = connect(server.url)
    await store.create("canary", entry(0), TTL)
    return store


def calls(server, command):
    return server.client().info("commandstats").get(f"cmdstat_{command}", {"calls": 0})["calls"]


async def test_a_log_is_one_versioned_list_in_the_chosen_database(server, connect):
    await connect(f"{server.url}/3").create("a", entry(0), TTL)
    client = server.client()
    assert client.keys() == []
    client.select(3)
    assert client.keys() == [b"rollwright:1:a"]
    assert client.lrange("rollwright:1:a", 0, -1) == [entry(0).operation + entry(0).data]


async def test_an_outage_is_reported_once_and_needs_no_restart(server, store, caplog):
    caplog.set_level(logging.INFO)
    server.kill()
    for _ in range(3):
        await unavailable(store.read("canary"), "cannot be reached")
        await unavailable(store.append("canary", entry(1), 1, TTL), "cannot be reached")
        assert (await store.ping()).state is StoreState.DOWN
    server.start()
    assert await store.append("canary", entry(1), 1, TTL) is Appended.STORED
    assert logged(caplog) == ["The store cannot be reached.", "The store is working again."]


async def test_redis_may_be_down_at_start_up(server, connect):
    server.kill()
    store = connect(server.url)
    assert (await store.ping()).state is StoreState.DOWN
    server.start()
    assert (await store.ping()).state is StoreState.OK


@pytest.mark.parametrize("kind", [RedisServer, TlsRedisServer])
async def test_a_restart_between_calls_fails_none(tmp_path, connect, kind):
    with kind(tmp_path) as server:
        store = connect(server.url)
        for _ in range(3):
            assert await store.create("a", entry(0), TTL)
            await store.confirm("a")
            server.kill()
            server.start()


async def test_forgotten_scripts_are_loaded_again(server, store):
    server.client().script_flush()
    writes = store.append("canary", entry(1), 1, TTL), store.create("b", entry(0), TTL)
    assert await asyncio.gather(*writes) == [Appended.STORED, True]


async def test_a_frozen_server_fails_queued_calls_by_their_own_deadline(server, store):
    server.freeze()
    stuck = asyncio.gather(
        unavailable(store.append("canary", entry(1), 1, TTL), "in time", maybe_stored=True),
        unavailable(store.read("canary"), "in time"),
    )
    await asyncio.sleep(0.05)
    queued = asyncio.create_task(unavailable(store.create("b", entry(0), TTL), "in time"))
    await stuck
    # Were its deadline counted from now, the queued call would outlast this pause and succeed.
    await asyncio.sleep(batching.TIMEOUT_SECONDS / 3)
    server.thaw()
    await queued
    assert await store.read("b") == []
    await store.append("canary", entry(1), 1, TTL)
    assert await store.read("canary") == entries(0, 1)


async def test_a_write_whose_reply_is_lost_is_not_sent_again(server, store):
    client = server.client()
    client.client_pause(10_000, all=False)
    write = asyncio.create_task(store.create("b", entry(0), TTL))
    await eventually(lambda: client.info("clients")["blocked_clients"])
    client.client_kill_filter(_type="normal", skipme=True)
    client.client_unpause()
    await unavailable(write, "cannot be reached", maybe_stored=True)
    assert await store.read("b") == []


async def test_new_logs_are_refused_before_appends(server, store, caplog):
    client = server.client()
    client.config_set("maxmemory", "4mb")
    await store.ping()
    created = await fill(store)
    assert 0.8 < client.info("memory")["used_memory"] / 2**22 < 0.95
    assert calls(server, "info") < created

    await full(store.create("b", entry(0), TTL))
    assert await store.create("canary", entry(0), TTL) is False
    assert await store.append("canary", entry(1), 1, TTL) is Appended.STORED

    client.config_set("maxmemory", "2mb")
    await full(store.append("canary", entry(2), 2, TTL))
    await store.confirm("canary")
    assert await store.read("canary") == entries(0, 1)
    assert (await store.ping()).state is StoreState.FULL
    assert len(logged(caplog)) == 1

    client.config_set("maxmemory", "8mb")
    assert (await store.ping()).state is StoreState.OK
    assert await store.create("b", entry(0), TTL)


async def test_deleting_works_when_redis_is_out_of_memory(server, store):
    client = server.client()
    await store.create("large", entry(0), TTL)
    for number in range(1, 100):
        await store.append("large", entry(number, size=30_000), number, TTL)
    client.config_set("maxmemory", "3mb")
    await full(store.append("canary", entry(1), 1, TTL))
    assert await store.delete("canary", b"")
    assert await store.delete("large", b"")
    assert await store.create("b", entry(0), TTL)


async def test_an_evicting_policy_is_warned_of_once(server, store, caplog):
    server.client().config_set("maxmemory-policy", "allkeys-lru")
    assert [(await store.ping()).state for _ in range(3)] == [StoreState.OK] * 3
    [warning] = logged(caplog)
    assert "noeviction" in warning


async def test_a_demoted_primary_is_hung_up_on(server, store):
    client = server.client()
    client.replicaof("127.0.0.1", free_port())
    await unavailable(store.create("b", entry(0), TTL), "read-only")
    await eventually(lambda: not any(c["cmd"] == "evalsha" for c in client.client_list()))
    await unavailable(store.read("absent"), "read-only")
    assert (await store.ping()).state is StoreState.DOWN
    client.replicaof("NO", "ONE")
    assert await store.create("b", entry(0), TTL)


async def test_wrong_credentials_and_certificates(tmp_path, connect, caplog):
    with TlsRedisServer(tmp_path) as server:
        causes = {
            server.url.replace("word@", "wrong@"): "credentials",
            "rediss://" + server.url.partition("@")[2]: "credentials",
            server.url.partition("?")[0]: "certificate",
            server.url.replace("127.0.0.1", "localhost"): "certificate",
        }
        for url, cause in causes.items():
            await unavailable(connect(url).create("canary", entry(0), TTL), cause)
    assert len(logged(caplog)) == len(causes)
    assert "canary" not in caplog.text


async def test_confirm_waits_for_the_replica_and_blocks_nothing_else(server, store):
    with replica_of(server) as replica:
        await store.append("canary", entry(1), 1, TTL)
        await store.confirm("canary")
        waits = calls(server, "wait")
        await asyncio.gather(*(store.confirm("canary") for _ in range(100)))
        assert replica.client().llen("rollwright:1:canary") == 2
        assert calls(server, "wait") == waits + 1

        replica.freeze()
        await store.append("canary", entry(2), 2, TTL)
        waiting = asyncio.create_task(store.confirm("canary"))
        client = server.client()
        await eventually(lambda: client.info("clients")["blocked_clients"])
        assert await store.read("canary") == entries(0, 1, 2)
        assert client.info("clients")["blocked_clients"] == 1
        await unavailable(waiting, "in time", maybe_stored=True)

        replica.thaw()
        await store.confirm("canary")
        assert replica.client().llen("rollwright:1:canary") == 3


async def test_followers_share_a_connection_and_a_read(server, connect, monkeypatch):
    monkeypatch.setattr(redis_store, "POLL_SECONDS", 600)
    store, client = connect(server.url), server.client()
    for key in ("canary", "b"):
        await store.create(key, entry(0), TTL)
    assert client.client_list("pubsub") == []
    followers = [store.follow(key, 0) for key in ("canary", "b") * 100]
    await asyncio.gather(*map(next_batch, followers))
    await eventually(lambda: len(client.pubsub_channels()) == 2)
    assert len(client.client_list("pubsub")) == 1

    news = asyncio.gather(*map(next_batch, followers[::2]))
    await connect(server.url).append("canary", entry(1), 1, TTL)
    assert await news == [entries(1)] * 100
    assert calls(server, "lrange") < 20  # A small read makes one for each entry, and one more.

    for follower in followers:
        await follower.aclose()
    await eventually(lambda: client.client_list("pubsub") == [])


async def test_a_follower_rides_out_an_outage(server, store, connect):
    async with aclosing(store.follow("canary", 0)) as follower:
        server.kill()
        waiting = asyncio.create_task(next_batch(follower))
        await unavailable(store.read("canary"), "cannot be reached")
        await asyncio.sleep(0.05)
        server.start()
        assert await waiting == entries(0)
        await connect(server.url).append("canary", entry(1), 1, TTL)
        assert await next_batch(follower) == entries(1)
        client = server.client()
        await eventually(client.pubsub_channels)


async def test_polling_covers_lost_wakes_and_notices_a_rewritten_log(server, connect, monkeypatch):
    monkeypatch.setattr(redis_store, "POLL_SECONDS", 0.05)
    store, client = connect(server.url), server.client()
    await store.create("canary", entry(0), TTL)
    client.execute_command("ACL", "SETUSER", "default", "resetchannels")
    follower = store.follow("canary", 0)
    assert await next_batch(follower) == entries(0)
    assert await store.append("canary", entry(1), 1, TTL) is Appended.STORED
    assert await next_batch(follower) == entries(1)

    client.rpop("rollwright:1:canary")
    await store.append("canary", entry(7), 1, TTL)
    await store.append("canary", entry(8), 2, TTL)
    assert await next_batch(follower) is None


async def test_readers_who_queue_for_a_frozen_server_share_one_timeout(server, store):
    for number in range(1, 20):
        await store.append("canary", entry(number, size=8_000), number, TTL)
    readers = [asyncio.create_task(store.read("canary")) for _ in range(50)]
    await readers[0]
    server.freeze()
    readers[1].cancel()
    async with asyncio.timeout(PATIENCE):
        results = await asyncio.gather(*readers[5:], return_exceptions=True)
    assert {result.code for result in results} == {"STORE_UNAVAILABLE"}
    await asyncio.gather(*readers[:5], return_exceptions=True)
    server.thaw()
    assert len(await store.read("canary")) == 20
