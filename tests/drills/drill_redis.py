import time

import pytest

from rollwright.store.redis.server_info import BUFFERS
from tests.drills.load import failures
from tests.drills.traffic import Traffic, session_of, stack
from tests.support.redis import RedisCluster, wait_until
from tests.support.server import refusal

OUTAGE_SECONDS = 3


def store_state(replica):
    return replica.http.get("/readyz").raise_for_status().json()["store"]["state"]


def kill(redis, replica):
    redis.kill()
    assert store_state(replica) == "down"
    time.sleep(OUTAGE_SECONDS)
    redis.start()


def freeze(redis, replica):
    redis.freeze()
    assert store_state(replica) == "down"
    time.sleep(OUTAGE_SECONDS)
    redis.thaw()


def fill(redis, replica):
    """The traffic fills what room is left. An open session can then still be edited."""
    client, started = redis.client(), replica.rest.rollCharacter(system="gaianar")

    def used():
        memory = client.info("memory")
        return memory["used_memory"] - sum(memory[name] for name in BUFFERS)

    # In a nearly empty Redis, its own small allocations would decide how full it is.
    client.set("ballast", bytes(20_000_000))
    client.config_set("maxmemory", int((used() + 200_000) / 0.9))
    time.sleep(2)
    client.config_set("maxmemory", int(used() / 0.96))
    time.sleep(1.2)
    assert store_state(replica) == "full"
    assert refusal(replica.rest.rollCharacter, system="gaianar").code == "STORE_FULL"
    assert replica.rest.edit("rerollScores", started)["version"] == 2
    client.config_set("maxmemory", used() // 2)
    time.sleep(1)
    assert replica.rest.session(id=started["session"]["id"])["version"] == 2
    client.config_set("maxmemory", "1gb")


FAULTS = {"killed and restarted": kill, "frozen": freeze, "filled": fill}


@pytest.mark.parametrize("fault", FAULTS)
def test_redis_fails(tmp_path, redis, report, fault):
    with stack(tmp_path, redis.url) as (gateway, replica, _):
        with Traffic(gateway).flowing() as traffic:
            FAULTS[fault](redis, replica)
        lost = traffic.lost(replica)
        report(f"Redis is {fault}", traffic.summary(lost))
        traffic.check(
            replica, refusals=["STORE_FULL" if fault == "filled" else "STORE_UNAVAILABLE"]
        )
        assert failures(traffic.writes)
        assert lost == []


@pytest.mark.parametrize("is_cut_off", [False, True])
def test_a_primary_fails_over(tmp_path, report, is_cut_off):
    """Only writes that the standby had not received may be lost, and receipts restore those."""
    options = ("--cluster-node-timeout", 1500, "--cluster-replica-validity-factor", 0)
    with RedisCluster(tmp_path, *options) as cluster:
        primary = cluster.nodes[0]
        standby = cluster.add_replica(primary)
        with stack(tmp_path, cluster.url) as (gateway, replica, _):
            with Traffic(gateway).flowing() as traffic:
                safe_until = time.monotonic()
                if is_cut_off:
                    standby.freeze()
                    primary.client().client_kill_filter(_type="replica")
                    time.sleep(0.5)
                primary.kill()
                standby.thaw()
                client = standby.client()
                wait_until(lambda: client.info("replication")["role"] == "master", "the promotion")
            lost = traffic.lost(replica)
            name = "cut off from its standby for 0.5 s, then killed" if is_cut_off else "killed"
            restored = [restores(replica, session_of(write)) for write in lost]
            by_receipt = f". Receipts restored {sum(restored)} of {len(lost)}" if lost else ""
            report(f"A cluster's primary is {name}", traffic.summary(lost) + by_receipt)
            traffic.check(replica, refusals=["STORE_UNAVAILABLE"])
            assert all(write.started + write.seconds > safe_until - 0.05 for write in lost)
            assert all(restored)
            assert lost or not is_cut_off


def restores(replica, session):
    restored = replica.rest.restoreSession(receipt=session["character"]["receipt"])["session"]
    return replica.rest.session(id=restored["id"])["character"] == session["character"]
