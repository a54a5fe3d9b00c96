"""The store beside a greedy caller, large rooms, its first release and another client."""

import asyncio
import io
import json
import subprocess
import sys
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from redis.asyncio.cluster import RedisCluster as LibraryClient

from rollwright.characters.detail_steps import Describe
from rollwright.characters.receipts import read_receipt, write_receipt
from rollwright.rooms.verification import verify_transcript
from rollwright.store import open_store
from rollwright.store.arguments import encode_entry
from rollwright.store.redis import commands
from tests.drills.load import (
    a_roll,
    clients,
    connection_to,
    exchange,
    failures,
    milliseconds,
    slowest,
)
from tests.store.logs import TTL, entry
from tests.support.hostile import large_room
from tests.support.redis import HOST, RedisCluster
from tests.support.server import ROOT, Server, refusal

FIRST_RELEASE = "e4708e7"


@pytest.fixture(params=["Redis", "SQLite"])
def store(request, tmp_path):
    """Its name and URL."""
    if request.param == "SQLite":
        return request.param, f"sqlite:///{tmp_path}/store.db"
    return request.param, request.getfixturevalue("redis").url


def large_receipt(api):
    """Of about 120,000 characters. Edits would not do: they replace the text that they correct."""
    origin, _ = read_receipt(api.rollParty(system="gist", size=1)[0]["receipt"])
    return write_receipt(origin, (Describe({"name": ("🐉" * 200,)}),) * 110)


def all_at_once(server, callers, body):
    def call(_):
        with connection_to(server) as connection:
            connection.timeout = 60
            return exchange(connection, "/graphql", body)

    with ThreadPoolExecutor(callers) as threads:
        return list(threads.map(call, range(callers)))


def test_one_address_tries_to_fill_the_shipped_store(tmp_path, report, store):
    with Server(tmp_path, store=store[1]) as server, connection_to(server) as greedy:
        api = server.rest
        opened = api.openRoom(system="gist", seats=["North"])
        receipt = large_receipt(api)
        fields = " ".join(f"a{n}: restoreSession(receipt: $r) {{ editKey }}" for n in range(20))
        body = {"query": f"mutation($r: String!) {{ {fields} }}", "variables": {"r": receipt}}
        started = time.monotonic()
        with clients(server, 4, a_roll, pause=0.05) as others:
            for _ in range(1_000):
                if errors := json.loads(exchange(greedy, "/graphql", body).body).get("errors"):
                    break
        seconds = time.monotonic() - started
        assert errors[0]["extensions"] == {"code": "STORE_FULL", "scope": "address"}
        assert failures(others) == []
        api.rollCharacter(system="gist")
        api.rollSeat(room=opened["room"]["id"], ticket=opened["tickets"][0])
        api.revealRoom(room=opened["room"]["id"], hostKey=opened["hostKey"])
        samples = dict(
            line.split()
            for line in server.http.get("/metrics").text.splitlines()
            if line.startswith("rollwright_store")
        )
    used, capacity = (float(samples[f"rollwright_store_{n}_bytes"]) for n in ("used", "capacity"))
    report(
        f"One address fills {store[0]}",
        f"Refused at {used / capacity:.0%} after {seconds:.0f} s."
        f" {len(others):,} other writes, none failed",
    )
    assert 0.65 < used / capacity < 0.76


def test_many_read_a_session_of_one_large_entry(tmp_path, report, store):
    with Server(tmp_path, store=store[1]) as server:
        receipt = large_receipt(server.rest)
        session = server.rest.restoreSession(receipt=receipt)["session"]["id"]
        query = "query($r: [_Any!]!) { _entities(representations: $r) { ... on Session { id } } }"
        body = {"query": query, "variables": {"r": [{"__typename": "Session", "id": session}] * 16}}

        with clients(server, 4, a_roll, pause=0.05) as others:
            reads = all_at_once(server, 190, body)
        assert all(each.body.count(session.encode()) == 16 for each in reads)
        assert failures(others) == []
        report(
            f"{store[0]}: 190 callers each read a session of 100 kB 16 times",
            f"Others' writes: {len(others)}, none failed, slowest {milliseconds(slowest(others))}",
        )


def test_two_hundred_read_a_large_room(tmp_path, report, store):
    with Server(tmp_path, store=store[1]) as server:
        room = large_room(server)
        size = len(server.http.get(f"/v1/rooms/{room}/transcript").content)

        body = {"query": f'{{ room(id: "{room}") {{ head }} }}'}
        with clients(server, 4, a_roll, pause=0.01) as writes:
            reads = [each for _ in range(3) for each in all_at_once(server, 200, body)]
    answered = sum(b'"head":' in each.body for each in reads)
    report(
        f"200 read one room of {size / 1e6:.1f} MB on {store[0]}, three times",
        f"{answered} reads answered, slowest {milliseconds(slowest(reads))}."
        f" {len(writes):,} writes, {len(failures(writes))} failed,"
        f" slowest {milliseconds(slowest(writes))}",
    )
    assert failures(writes) == []
    assert answered == len(reads)


def test_a_rolling_upgrade_from_the_first_release(tmp_path, report, store):
    archive = subprocess.run(
        ["git", "archive", FIRST_RELEASE, "service"], cwd=ROOT, capture_output=True
    )
    if archive.returncode:
        pytest.skip("Needs the repository's history.")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(tmp_path, filter="data")
    command = ["env", f"PYTHONPATH={tmp_path}/service", sys.executable, "-m", "rollwright"]
    creation = {"system": "gaianar", "requestKey": str(uuid4())}
    with Server(tmp_path, store=store[1], command=command) as old:
        assert old.http.post("/v1/rooms/0/deletion").json()["code"] == "NOT_FOUND"
        assert "deleteRoom" not in old.http.get("/openapi.json").text
        started = old.rest.rollCharacter(**creation)
        with Server(tmp_path, store=store[1]) as new:
            assert new.rest.rollCharacter(**creation)["editKey"] == started["editKey"]
            bonus = {"attribute": "str", "amount": 1}
            old.rest.edit("raiseScore", started, **bonus, ifVersion=1)
            edited = new.rest.edit("raiseScore", started, **bonus, ifVersion=2)
            # That edit is of format 2, which the first release cannot read, and leaves alone.
            assert refusal(old.rest.edit, "raiseScore", started, **bonus).code == "INTERNAL"
            assert new.rest.session(id=edited["id"]) == edited

            opened = old.rest.openRoom(system="gist", seats=["North", "South"])
            room = opened["room"]["id"]
            for each, ticket in zip((new, old), opened["tickets"], strict=True):
                each.rest.rollSeat(room=room, ticket=ticket)
            new.rest.revealRoom(room=room, hostKey=opened["hostKey"])
            transcript = old.http.get(f"/v1/rooms/{room}/transcript").content
            assert verify_transcript(transcript).status == "verified"

            new.rest.edit("deleteSession", started)
            old.restart()
            assert refusal(old.rest.rollCharacter, **creation).code == "INTERNAL"
            assert refusal(old.rest.edit, "rerollScores", started).code == "INTERNAL"
            assert "deleted" in refusal(new.rest.rollCharacter, **creation).message
            assert old.rest.rollCharacter(system="gist")
    report(f"Two versions share {store[0]}", "Writes by both are kept, and a deletion holds")


@pytest.mark.anyio
async def test_our_routing_against_the_cluster_client(tmp_path, report):
    """Both run the same script, for 64 callers at once."""

    async def rate(create):
        async def caller():
            for _ in range(300):
                await create(uuid4().hex)

        started, cpu = time.monotonic(), time.process_time()
        await asyncio.gather(*(caller() for _ in range(64)))
        return 64 * 300 / (time.monotonic() - started), (time.process_time() - cpu) / (64 * 300)

    with RedisCluster(tmp_path) as cluster:
        ours = open_store(cluster.url, max_bytes=0)
        await ours.ping()
        theirs = LibraryClient(HOST, cluster.nodes[0].port, protocol=2)
        arguments = (encode_entry(entry(0, 250)), TTL, "", "", "", 0, 2**30, "")
        sha = commands.CREATE.words[1]
        ways = {
            "Our routing": lambda key: ours.create(key, entry(0, 250), TTL),
            "redis-py's cluster client": lambda key: theirs.evalsha(sha, 1, key, *arguments),
        }
        rates = {}
        for name, create in ways.items():
            rates[name], cpu = max([await rate(create) for _ in range(3)])
            report(
                name,
                f"{rates[name]:,.0f} writes a second, {cpu * 1e6:.0f} µs of CPU each",
            )
        await ours.close()
        await theirs.aclose()
    assert rates["Our routing"] > 1.5 * rates["redis-py's cluster client"]


def test_a_room_holds_20000_rolls_of_200_dice(tmp_path, report, redis):
    with Server(tmp_path, store=redis.url) as server, connection_to(server) as connection:
        opened = server.rest.openRoom(system="gist", seats=["Ann"])
        room, commitment = opened["room"]["id"], opened["room"]["seats"][0]["commitment"]
        call = {"ticket": opened["tickets"][0], "formula": "200d20"}
        for _ in range(20_000):
            call |= {"commitment": commitment, "entropy": uuid4().hex}
            answer = exchange(connection, f"/v1/rooms/{room}/rolls?fields=nextCommitment", call)
            commitment = json.loads(answer.body)["nextCommitment"]
        started = time.monotonic()
        transcript = server.http.get(f"/v1/rooms/{room}/transcript").raise_for_status().content
        fetched = time.monotonic()
        verdict = verify_transcript(transcript)
        assert (verdict.status, len(verdict.rolls)) == ("verified", 20_000)
        stored = redis.client().info("memory")["used_memory"]
        report(
            "One seat makes 20,000 rolls of 200 dice",
            f"Redis holds {stored / 1e6:.0f} MB. The whole transcript has"
            f" {len(transcript) / 1e6:.0f} MB, comes in {fetched - started:.1f} s, and is verified"
            f" in {time.monotonic() - fetched:.1f} s",
        )
