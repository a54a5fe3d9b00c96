import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from rollwright import limits
from rollwright.server.pages import WEB_FOLDER
from tests.support.nginx import Gateway
from tests.support.redis import free_port
from tests.support.sockets import graphql_socket

ROW = "/v1/systems/gist/attributes/mind/9"


def refusal_of(response):
    """The status, code and Retry-After of a refusal that a browser can read."""
    assert response.headers["access-control-allow-origin"] == "*"
    assert "Retry-After" in response.headers["access-control-expose-headers"]
    assert response.headers["cache-control"] == "no-store"
    if response.url.path == "/graphql":
        assert response.headers["content-type"] == "application/json"
        code = response.json()["errors"][0]["extensions"]["code"]
    else:
        assert response.headers["content-type"] == "application/problem+json"
        assert response.json()["status"] == response.status_code
        code = response.json()["code"]
    return response.status_code, code, response.headers.get("retry-after")


def test_both_replicas_serve_a_session_and_the_cache_does_not(gateway, replicas):
    session = gateway.rest.rollCharacter(system="gist")["session"]
    reads = [gateway.http.get(f"/v1/sessions/{session['id']}") for _ in range(8)]
    assert all(read.json()["character"] == session["character"] for read in reads)
    assert {read.headers["x-cache"] for read in reads} == {"MISS"}
    for replica in replicas:
        assert any(read.headers["x-request-id"] in replica.log for read in reads)


def test_lookups_are_cached_and_revalidated(gateway):
    first, second = gateway.http.get(ROW), gateway.http.get(ROW)
    assert (first.headers["x-cache"], second.headers["x-cache"]) == ("MISS", "HIT")
    assert second.json()["rank"] == "Good"
    assert first.headers["x-request-id"] != second.headers["x-request-id"]
    known = {"if-none-match": first.headers["etag"]}
    assert gateway.http.get(ROW, headers=known).status_code == 304


def test_a_caller_can_ask_past_the_cache(gateway):
    gateway.http.get(ROW)
    fresh = gateway.http.get(ROW, headers={"cache-control": "max-age=0"})
    assert fresh.headers["x-cache"] == "BYPASS"


def test_the_cache_keeps_the_forms_of_an_answer_apart(gateway):
    query = {"query": "{ systems { attributes { table { score } } } }"}
    for cache in ("MISS", "HIT"):
        for accept in ("application/json", "application/graphql-response+json"):
            for encoding in ("gzip", "identity"):
                asked = {"accept": accept, "accept-encoding": encoding}
                headers = gateway.http.get("/graphql", params=query, headers=asked).headers
                assert headers["content-type"].startswith(accept)
                assert headers.get("content-encoding", "identity") == encoding
                assert headers["x-cache"] == cache


def test_the_longest_url_and_headers_fit_in_the_cache_key(gateway):
    long = {"accept": "a" * 8000, "origin": "https://" + "a" * 8000}
    response = gateway.http.get("/graphql?query={systems{id}}" + "," * 8000, headers=long)
    assert response.json()["data"]["systems"]


@pytest.mark.parametrize("path", ["/graphql", "/v1/rolls"])
def test_a_flood_gets_429s_that_a_browser_can_read(gateway, path):
    responses = (gateway.http.post(path, json={}) for _ in range(2000))
    count, refused = next(each for each in enumerate(responses) if each[1].status_code == 429)
    assert count >= 100
    assert refusal_of(refused) == (429, "RATE_LIMITED", "1")
    preflight = {"origin": "https://friend.example", "access-control-request-method": "POST"}
    assert gateway.http.options(path, headers=preflight).is_success
    assert gateway.http.get(ROW).is_success


def test_a_table_on_one_address_loads_the_page_and_keeps_its_allowance(gateway):
    files = [
        file for folder in ("client", "page", "styles") for file in (WEB_FOLDER / folder).iterdir()
    ]
    paths = ["/client.js", "/worker.js", *(f"/{file.relative_to(WEB_FOLDER)}" for file in files)]
    assert {gateway.http.get(path).status_code for path in paths * 100} == {200}
    # Cached answers are quick enough to spend the allowance for everything else.
    statuses = (gateway.http.get(ROW).status_code for _ in range(5000))
    assert next(count for count, status in enumerate(statuses) if status == 429) >= 400
    assert {gateway.http.get(path).status_code for path in paths} == {200}


@pytest.mark.parametrize("path", ["/graphql", "/v1/rolls"])
def test_the_body_limit_is_the_services_own(gateway, path):
    def post(size):
        content = b"{}".ljust(size)
        return gateway.http.post(
            path, content=content, headers={"content-type": "application/json"}
        )

    assert gateway.logged(post(limits.BODY_BYTES))["upstreamStatus"] == "400"
    refused = post(limits.BODY_BYTES + 1)
    assert refusal_of(refused) == (413, "LIMIT_EXCEEDED", None)
    assert f"{limits.BODY_BYTES:,}" in refused.text
    assert gateway.logged(refused)["upstream"] == ""


def test_long_urls_and_headers_are_refused_in_json(gateway):
    assert refusal_of(gateway.http.get("/v1/" + "a" * 9000)) == (414, "LIMIT_EXCEEDED", None)
    response = gateway.http.get(ROW, headers={"cookie": "a" * 9000})
    assert refusal_of(response) == (400, "INVALID_INPUT", None)


@pytest.mark.parametrize("path", ["/metrics", "/%6detrics?a", "/metrics%0a", "/dice/metrics"])
def test_metrics_are_not_public(gateway, path):
    response = gateway.http.get(path)
    assert refusal_of(response) == (404, "NOT_FOUND", None)
    assert gateway.logged(response)["upstream"] == ""


def test_a_subscription_hears_a_roll(gateway):
    opened = gateway.rest.openRoom(system="gist", seats=["a"])
    room = opened["room"]["id"]
    with graphql_socket(gateway) as listener:
        query = "subscription($r: ID!) { roomEvents(room: $r, after: 1) { event { kind } } }"
        listener.subscribe(query, r=room)
        gateway.rest.rollSeat(room=room, ticket=opened["tickets"][0])
        assert listener.receive()["payload"]["data"]["roomEvents"]["event"]["kind"] == "ROLLED"


def test_requests_pass_over_a_replica_that_is_down(replicas):
    with Gateway(free_port(), replicas[0].port) as gateway:
        for _ in range(4):
            session = gateway.rest.rollCharacter(system="gist")["session"]
            assert gateway.rest.session(id=session["id"])["version"] == 1
        assert '"upstreamStatus":"502, 20' in gateway.log


@pytest.mark.parametrize(("method", "statuses"), [("GET", "502, 200"), ("POST", "502")])
def test_only_a_get_is_repeated_once_a_replica_has_seen_it(replicas, method, statuses):
    with socket.create_server(("127.0.0.1", 0)) as dying, ThreadPoolExecutor(1) as thread:
        dying.settimeout(20)
        with Gateway(dying.getsockname()[1], replicas[0].port) as gateway:
            response = thread.submit(gateway.http.request, method, "/v1/systems")
            with dying.accept()[0] as connection:
                assert connection.recv(4096).startswith(method.encode())
            assert gateway.logged(response.result())["upstreamStatus"] == statuses


def test_with_no_replica_it_says_so_and_logs_no_url():
    paths = ["/v1/sessions/canary", "/v1/receipts/canary", "/graphql?query=canary", "/canary"]
    with Gateway(free_port(), free_port()) as gateway:
        responses = [gateway.http.get(path, headers={"referer": "canary"}) for path in paths]
        assert {refusal_of(response) for response in responses} == {(502, "UNAVAILABLE", "1")}
        responses.append(gateway.http.post("/v1/rooms/canary/roll", content=b" " * 300_000))
        routes = [gateway.logged(response)["route"] for response in responses]
        assert routes == ["sessions", "receipts", "graphql", "other", "rooms"]
        assert "canary" not in gateway.log
