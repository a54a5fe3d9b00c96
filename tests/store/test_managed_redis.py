"""A Redis that forbids commands, hides its state, or has a sloppy private authority."""

import re
import subprocess
from contextlib import aclosing
from importlib.resources import files

import pytest

from rollwright.store import Appended, IndexChange, StoreState
from rollwright.store.redis import store as redis_store
from tests.store.logs import (
    TTL,
    crowd_redis,
    documented,
    entries,
    entry,
    eventually,
    full,
    next_batch,
    unavailable,
)
from tests.support.redis import RedisServer, TlsRedisServer, free_port, replica_of
from tests.support.server import Server, refusal

pytestmark = pytest.mark.anyio

NEEDED = ["exists", "rpush", "expire", "lrange", "llen", "pttl", "pexpire", "hget", "hset"]
LEDGER = ["hdel", "hincrby", "zadd", "zrem", "zrangebyscore"]


@pytest.fixture
def server(tmp_path):
    with RedisServer(tmp_path) as server:
        yield server


def restricted(server, *rules):
    """The URL of a user with the documented rights, but for these rules."""
    server.client().execute_command(*documented("ACL SETUSER").split(), *rules)
    return server.url.replace("//", "//rollwright:PASSWORD@")


async def use_everything(server, store):
    assert await store.create("a", entry(0), TTL, 1)
    assert await store.read("a") == entries(0)
    async with aclosing(store.follow("a", 0)) as follower:
        await next_batch(follower)
        # The subscription is made, or refused, in the background.
        client = server.client()
        await eventually(lambda: store._wakes.is_forbidden or client.pubsub_channels())
        assert await store.append("a", entry(1), 1, TTL, 1) is Appended.STORED
        assert await next_batch(follower) == entries(1)
    assert await store.append("a", None, 2, TTL, 1, IndexChange(0, {b"a": b"1"})) is Appended.STORED
    assert await store.look_up("a", [b"a"]) == (2, 1, [b"1"])
    await store.confirm("a")
    assert await store.delete("a", b"")


@pytest.fixture(autouse=True)
def _quick_polls(monkeypatch):
    monkeypatch.setattr(redis_store, "POLL_SECONDS", 0.01)


async def test_the_documented_rights_are_enough(server, connect):
    store = connect(restricted(server) + "/1")
    crowd_redis(server)
    await use_everything(server, store)
    assert (await store.ping())[:2] == (StoreState.OK, ())
    assert server.client().acl_log() == []


def test_every_command_of_the_scripts_is_tried_here():
    scripts = "".join(each.read_text() for each in files("rollwright.store.redis").glob("*.lua"))
    assert set(re.findall(r"redis\.call\('(\w+)'", scripts)) == set(map(str.upper, NEEDED + LEDGER))


@pytest.mark.parametrize(
    "command",
    ["info", "role", "wait", "ping", "script", "evalsha", "eval", "publish", "subscribe", *LEDGER],
)
async def test_it_works_without(server, connect, command):
    store = connect(restricted(server, f"-{command}"))
    crowd_redis(server)
    await use_everything(server, store)
    state, problems, _ = await store.ping()
    assert state is StoreState.OK
    is_missed = command not in ("role", "ping", "script", "evalsha", "eval")
    assert [command.upper() in problem for problem in problems] == [True] * is_missed


@pytest.mark.parametrize("command", NEEDED)
async def test_a_needed_command_is_named(server, connect, command):
    store = connect(restricted(server, f"-{command}"))
    state, problems, _ = await store.ping()
    assert state is not StoreState.OK
    assert problems == (f"The store does not allow {command.upper()}.",)
    with pytest.raises(Exception, match=f"allow {command.upper()}. The service's operator"):
        await use_everything(server, store)
    client = server.client()
    assert all(client.ttl(name) > 0 for name in client.keys("*"))

    restricted(server)
    assert (await store.ping()).state is StoreState.OK


async def test_rights_that_are_lost_while_it_runs(server, connect):
    store = connect(restricted(server))
    await store.create("a", entry(0), TTL)
    restricted(server, "-eval", "-evalsha")
    await unavailable(store.create("b", entry(0), TTL), "EVAL, EVALSHA", maybe_stored=True)
    await unavailable(store.create("b", entry(0), TTL), "EVAL, EVALSHA")
    restricted(server)
    await store.ping()
    assert await store.read("a") == entries(0)


async def test_renamed_commands(tmp_path, connect):
    names = ("INFO", "WAIT", "SCRIPT", "SELECT")
    renames = [word for name in names for word in ("--rename-command", name, "")]
    with RedisServer(tmp_path, *renames) as server:
        await use_everything(server, connect(server.url))
        await unavailable(connect(f"{server.url}/2").read("a"), "allow SELECT")


async def test_a_cluster_that_hides_its_slots(tmp_path, connect):
    with RedisServer(tmp_path, "--cluster-enabled", "yes", "--cluster-port", free_port()) as node:
        url = restricted(node, "-cluster|slots").replace(":", "+cluster:", 1)
        await unavailable(connect(url).read("a"), "allow CLUSTER SLOTS")


@pytest.mark.parametrize(
    ("rules", "query"), [("-wait", ""), ("-info", ""), ("-info -role", "?replicas=1")]
)
async def test_replicas_are_still_waited_for(server, connect, rules, query):
    store = connect(restricted(server, *rules.split()) + query)
    with replica_of(server) as replica:
        await store.create("a", entry(0), TTL)
        await store.confirm("a")
        assert replica.client().llen("rollwright:1:a") == 1
        replica.freeze()
        await store.append("a", entry(1), 1, TTL)
        await unavailable(store.confirm("a"), "in time", maybe_stored=True)


async def test_a_replica_is_not_read_though_it_hides_its_role(server, connect):
    with replica_of(server) as replica:
        await unavailable(connect(restricted(replica, "-info", "-role")).read("a"), "read-only")


def test_readiness_names_what_rooms_lack(tmp_path, server):
    with Server(tmp_path, store=restricted(server, "-@dangerous")) as service:
        service.rest.rollCharacter(system="gist")
        opened = service.rest.openRoom(system="gist", seats=["North"])
        error = refusal(
            service.rest.rollSeat, room=opened["room"]["id"], ticket=opened["tickets"][0]
        )
        ready = service.http.get("/readyz").json()
        assert (ready["status"], ready["store"]["state"]) == ("degraded", "limited")
        for text in (error.message, ready["problems"][0]):
            assert "neither INFO replication nor ROLE" in text
        assert "rollwright_store_used_bytes" not in service.http.get("/metrics").text


async def test_shares_hold_where_memory_is_hidden(server, connect):
    store = connect(restricted(server, "-info") + "?megabytes=1")
    for number in range(4):
        await store.create(f"{number}", entry(0, 100_000), TTL, 1)
    await full(store.create("more", entry(0, 100_000), TTL, 1), "address")
    assert await store.create("more", entry(0, 100_000), TTL, 2)


async def test_a_ledger_out_of_reach_is_reported(server, connect):
    url = restricted(server, "resetkeys", "~rollwright:1:*", "~*:index:*", "~*probe", "-info")
    store = connect(url)
    await use_everything(server, store)
    assert "ledger" in " ".join((await store.ping()).problems)


async def test_with_no_maxmemory_half_of_the_machine_is_the_capacity(tmp_path, connect):
    with RedisServer(tmp_path, "--maxmemory", 0) as server:
        state, [problem], usage = await connect(server.url).ping()
        assert usage.capacity == server.client().info("memory")["total_system_memory"] // 2
    assert (state, "no maxmemory" in problem) == (StoreState.OK, True)


async def test_a_private_authority_that_is_not_strict_enough(tmp_path, connect):
    def issue(name, subject, *options):
        command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
        files = f"-days 2 -keyout {name}.key -out {name}.crt -subj /CN={subject}"
        words = [*command.split(), *files.split(), *options]
        subprocess.run(words, cwd=tmp_path, check=True, capture_output=True)

    issue("ca", "authority")  # As openssl makes it by default: with no key usage.
    leaf = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"]
    issue("redis", "redis", "-CA", "ca.crt", "-CAkey", "ca.key", *leaf)
    with TlsRedisServer(tmp_path, authority=tmp_path / "ca.crt") as server:
        await unavailable(connect(server.url).read("a"), "key usage extension.*ssl_strict=false")
        assert await connect(f"{server.url}&ssl_strict=false").create("a", entry(0), TTL)
        untrusted = server.url.partition("?")[0] + "?ssl_strict=false"
        await unavailable(connect(untrusted).read("a"), "verified: (self.signed|unable to get)")
