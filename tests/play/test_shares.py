"""Shares of the store, as callers behind a proxy meet them."""

import contextvars
import re
from contextlib import ExitStack

import httpx
import pytest

from rollwright.callers import Caller, current_caller
from rollwright.characters.detail_steps import Describe
from rollwright.characters.receipts import read_receipt, write_receipt
from rollwright.play.clients import client_label
from tests.support.redis import RedisServer
from tests.support.server import GraphQLApi, RestApi, Server, refusal

GREEDY, HOST = "203.0.113.7", "198.51.100.9"
ITEMS = [{"key": "items", "values": ["🎲" * 200, "🐉" * 200]}]


def label(address):
    context = contextvars.Context()
    context.run(current_caller.set, Caller(address))
    return context.run(client_label)


def test_what_counts_as_one_address():
    assert label(None) is None
    assert label(GREEDY) == label(f"::ffff:{GREEDY}") != label("::ffff:203.0.113.8")
    assert label("2001:db8::1") == label("2001:DB8:0:ff:ffff::2%eth0") != label("2001:db8:1::1")
    assert len({label(text) for text in ("", "unknown", "not:an:address")}) == 3


def test_a_label_fits_many_addresses():
    labels = {label(f"10.0.{high}.{low}") for high in range(40) for low in range(250)}
    assert max(labels) < 2**20
    assert 9_900 < len(labels) < 10_000


@pytest.mark.parametrize("kind", ["sqlite", "redis"])
def test_one_address_cannot_keep_others_out(tmp_path, kind):
    with ExitStack() as stack:
        redis = stack.enter_context(RedisServer(tmp_path, "--maxmemory", "6mb"))
        store = redis.url if kind == "redis" else None
        server = stack.enter_context(Server(tmp_path, "--sqlite-megabytes", 4, store=store))

        def calling_from(address):
            headers = {"x-forwarded-for": address}
            return stack.enter_context(
                httpx.Client(base_url=server.url, headers=headers, trust_env=False)
            )

        http = calling_from(GREEDY)
        greedy, host = RestApi(http), RestApi(calling_from(HOST))
        opened = host.openRoom(system="gist", seats=["North"])
        small = [greedy.rollCharacter(system="gist") for _ in range(20)]
        origin, _ = read_receipt(small[0]["session"]["character"]["receipt"])
        receipt = write_receipt(origin, (Describe({"items": tuple(ITEMS[0]["values"])}),) * 30)
        large = []
        refused = refusal(
            lambda: [large.append(greedy.restoreSession(receipt=receipt)) for _ in range(999)]
        )
        assert (refused.code, refused.details["scope"]) == ("STORE_FULL", "address")
        assert "again" not in refused.message
        grow = lambda: [greedy.edit("writeDetails", each, details=ITEMS) for each in small * 30]  # noqa: E731
        assert refusal(grow).code == "STORE_FULL"

        answer = http.post("/v1/sessions", json={"system": "gist"})
        assert (answer.status_code, answer.headers.get("retry-after")) == (507, None)
        assert refusal(GraphQLApi(http).rollCharacter, system="gist").code == "STORE_FULL"
        room = opened["room"]["id"]
        host.rollCharacter(system="gist")
        host.rollSeat(room=room, ticket=opened["tickets"][0])
        assert host.revealRoom(room=room, hostKey=opened["hostKey"])["secret"]
        metrics = server.http.get("/metrics").text
        used, capacity = map(float, re.findall(r"(?m)^rollwright_store_\w+_bytes (.+)", metrics))
        assert 0.7 < used / capacity < 0.85

        for started in large[-15:]:
            greedy.edit("deleteSession", started)
        greedy.rollCharacter(system="gist")
        redis.client().save()
        stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
        assert GREEDY.encode() not in stored
