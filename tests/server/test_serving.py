import asyncio
import json
import signal
import socket

import httpx
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import InvalidStatus

from rollwright.server.serving import bind
from rollwright.server.settings import Settings, read_settings
from tests.support.redis import RedisCluster, TlsRedisServer, wait_until
from tests.support.server import Server, refusal, run_command, scores_of
from tests.support.sockets import graphql_socket

ROW = "/v1/systems/gist/attributes/mind/9"


@pytest.mark.parametrize(
    ("flags", "environment", "words"),
    [
        (["--port", "http"], {}, "--port cannot be 'http'"),
        ([], {"PORT": "70000"}, "PORT cannot be '70000'"),
        (["--workers", "0"], {}, "--workers cannot be '0'"),
        (["--store", "mysql://u:canary@db"], {}, "redis://"),
        (["--store", ""], {}, "--store is empty"),
        ([], {"REDIS_URL": "redis://:canary@db:port"}, "port"),
        ([], {"ROLLWRIGHT_REQUIRE_STORE": "yes"}, "No store is named"),
        (["--packs", "no-such-folder"], {}, "no-such-folder"),
        (["--path-prefix", "/a b"], {}, "--path-prefix"),
        (["--cors-origins", "example.org"], {}, "https://HOST"),
        (["--trusted-proxies", "gateway"], {}, "addresses or networks"),
        (["--prot", "1"], {}, "--prot"),
    ],
)
def test_a_bad_setting_stops_start_up_with_one_line(flags, environment, words):
    result = run_command("serve", *flags, **environment)
    assert (result.returncode != 0, result.stderr.count("\n")) == (True, 1)
    assert words in result.stderr
    assert "canary" not in result.stderr


def test_a_port_in_use_stops_start_up_with_one_line(server, tmp_path):
    result = run_command("serve", "--port", server.port, "--store", f"sqlite:///{tmp_path}/a.db")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "already in use" in result.stderr


def test_a_flag_beats_the_environment():
    environment = {"PORT": " 81 ", "REDIS_URL": "redis://a", "ROLLWRIGHT_PORT": "tcp://x:1"}
    settings = read_settings({}, environment)
    assert (settings.host, settings.port, settings.store) == ("127.0.0.1", 81, "redis://a")
    settings = read_settings({"port": "82"}, environment | {"ROLLWRIGHT_STORE": "redis://b"})
    assert (settings.port, settings.store) == (82, "redis://b")


def samples_of(server):
    families = text_string_to_metric_families(server.http.get("/metrics").text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def test_metrics_add_up_over_workers_and_keep_their_labels(tmp_path):
    with Server(tmp_path, "--workers", 2) as server:
        for number in range(40):
            httpx.get(server.url + ROW, trust_env=False)
            httpx.get(f"{server.url}/nothing/{number}", trust_env=False)
            server.query(f'query N{number} {{ a{number}: system(id: "g{number}") {{ id }} }}')
        samples = samples_of(server)
        assert samples["rollwright_requests_total", "rest", "lookup", "2xx"] == 40
        assert samples["rollwright_request_duration_seconds_count", "graphql", "system"] == 40
        assert samples["rollwright_requests_total", "other", "other", "4xx"] == 40
        assert samples["rollwright_errors_total", "UNKNOWN_SYSTEM"] == 40
        assert samples["rollwright_store_state", "ok"] == 1
        assert len(samples) < 70


def test_the_access_log_is_json_with_request_ids_and_trusted_addresses(tmp_path):
    with Server(tmp_path, "--access-log") as server:
        given = {"x-request-id": "abc-1", "x-forwarded-for": "203.0.113.7"}
        assert server.http.get(ROW, headers=given).headers["x-request-id"] == "abc-1"
        made = server.http.get(ROW, headers={"x-request-id": 'a"b'}).headers["x-request-id"]
    lines = {line.get("requestId"): line for line in map(json.loads, server.log.splitlines())}
    assert (lines["abc-1"]["client"], lines["abc-1"]["operation"]) == ("203.0.113.7", "lookup")
    assert lines[made]["status"] == 200
    with Server(tmp_path, "--access-log", "--trusted-proxies", "192.0.2.0/24") as server:
        server.http.get(ROW, headers=given)
    assert "203.0.113.7" not in server.log


def test_an_unexpected_error_is_logged_and_masked(replicas, shared_redis):
    shared_redis.client().rpush(f"rollwright:1:session:{'f' * 32}", b"0123456789abcdef" + b"canary")
    earlier = len(replicas[0].log)
    for api in (replicas[0].graphql, replicas[0].rest):
        error = refusal(api.session, id="f" * 32)
        assert (error.code, error.message[:20]) == ("INTERNAL", "Something went wrong")
    logged = map(json.loads, replicas[0].log[earlier:].splitlines())
    lines = [line for line in logged if "stack" in line]
    assert [bool(line["requestId"]) for line in lines] == [True, True]


def test_sigterm_drains(tmp_path):
    with Server(tmp_path, "--drain-seconds", 2) as server:
        server.process.send_signal(signal.SIGTERM)
        wait_until(lambda: server.http.get("/readyz").status_code == 503, "the drain")
        assert server.rest.rollCharacter(system="gist")["session"]["version"] == 1
        assert server.process.wait(20) in (0, -signal.SIGTERM)


def test_a_prefix_may_be_stripped_or_not_and_origins_may_be_listed(tmp_path):
    friend = "https://friend.example"
    with Server(tmp_path, "--path-prefix", "dice/", "--cors-origins", f"{friend}/") as server:
        assert server.http.get(f"/dice{ROW}").json() == server.http.get(ROW).json()
        assert server.http.get("/dice/openapi.json").json()["servers"] == [{"url": "/dice"}]
        assert server.http.get("/dice").headers["location"] == "/dice/"
        for origin, allowed in ((friend, friend), ("https://stranger.example", None)):
            headers = server.http.get(ROW, headers={"origin": origin}).headers
            assert (headers.get("access-control-allow-origin"), headers["vary"]) == (
                allowed,
                "Origin",
            )
        with (
            pytest.raises(InvalidStatus),
            graphql_socket(server, origin="https://stranger.example"),
        ):
            pass


@pytest.mark.parametrize("prefix", ["/v1", "/client", "/docs"])
def test_a_prefix_may_be_the_start_of_a_route(tmp_path, prefix):
    with Server(tmp_path, "--path-prefix", prefix) as server:
        for start in ("", prefix):
            for path in (ROW, "/v1/systems", "/", "/client.js", "/client/types.d.ts", "/docs"):
                assert server.http.get(start + path).status_code == 200, start + path
            server.socket_url = f"ws://127.0.0.1:{server.port}{start}/graphql"
            with graphql_socket(server):
                pass
        found = server.http.get(f"{prefix}/graphiql/", follow_redirects=True)
        assert (found.status_code, found.url.path) == (200, f"{prefix}/graphiql")


def test_the_reference_is_found_with_a_closing_slash(server):
    found = server.http.get("/docs/", follow_redirects=True)
    assert (found.status_code, found.url.path) == (200, "/docs")


def test_workers_stop_when_their_parent_is_killed(tmp_path):
    with Server(tmp_path, "--workers", 2) as server:
        children = psutil.Process(server.process.pid).children()
        server.process.kill()

        def port_is_free():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", server.port)) != 0

        try:
            wait_until(port_is_free, "the workers to stop", 20)
        finally:
            for child in psutil.wait_procs(children, 1)[1]:
                child.kill()


@pytest.mark.anyio
async def test_small_answers_are_not_delayed_without_uvloop():
    accepted = asyncio.Queue()
    listener = bind(Settings(port=0))
    async with await asyncio.start_server(lambda _, to: accepted.put_nowait(to), sock=listener):
        with socket.create_connection(listener.getsockname()):
            writer = await accepted.get()
            option = writer.get_extra_info("socket").getsockopt
            assert option(socket.IPPROTO_TCP, socket.TCP_NODELAY)
            writer.close()


@pytest.mark.parametrize("kind", [TlsRedisServer, RedisCluster])
def test_the_service_runs_on_tls_and_on_a_cluster(tmp_path, kind):
    with kind(tmp_path) as redis, Server(tmp_path, store=redis.url) as server:
        started = server.rest.rollCharacter(system="gaianar", seed="tavern")
        assert scores_of(server.rest.edit("rerollScores", started)["character"])[:2] == [15, 12]
        opened = server.rest.openRoom(system="gist", seats=["a"])
        assert server.rest.rollSeat(room=opened["room"]["id"], ticket=opened["tickets"][0])[
            "character"
        ]
    assert "canary" not in server.log
