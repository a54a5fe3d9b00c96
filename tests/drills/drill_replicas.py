import re
import subprocess
import time
from contextlib import contextmanager

import pytest

from tests.drills.load import failures
from tests.drills.traffic import Traffic, stack
from tests.support.nginx import Gateway
from tests.support.redis import free_port, wait_until
from tests.support.server import Server


def test_a_replica_is_killed(tmp_path, redis, report):
    with stack(tmp_path, redis.url) as (gateway, first, second):
        with Traffic(gateway).flowing() as traffic:
            first.process.kill()
            time.sleep(2)
        lost = traffic.lost(second)
        report("A replica is killed", traffic.summary(lost))
        traffic.check(second, refusals=["UNAVAILABLE"])
        assert lost == []
        assert '"upstreamStatus":"502, 201"' in gateway.log


def test_replicas_restart_in_turn(tmp_path, redis, report):
    with stack(tmp_path, redis.url) as (gateway, first, second):
        with Traffic(gateway).flowing() as traffic:
            first.restart()
            second.restart()
        lost = traffic.lost(second)
        report("Replicas restart in turn", traffic.summary(lost))
        # nginx does not watch readiness, so a write can connect in the instant that a replica
        # stops listening. nginx cannot know that the write was not stored, and does not repeat it.
        traffic.check(second, refusals=["UNAVAILABLE"])
        assert len(failures(traffic.writes)) <= 2
        assert lost == []


@contextmanager
def name_server(port, *addresses):
    """Stands in for Docker's, and asks no other server."""
    command = "dnsmasq --no-daemon --conf-file=/dev/null --no-resolv --no-hosts --bind-interfaces"
    options = [f"--port={port}", "--listen-address=127.0.0.1"]
    options += [f"--host-record=rollwright,{address}" for address in addresses]
    with subprocess.Popen([*command.split(), *options], stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.terminate()


def test_a_replica_comes_back_at_another_address(tmp_path, redis, run, report):
    run("dnsmasq", "--version")
    version = re.search(r"nginx/([\d.]+)", run("sh", "-c", "nginx -v 2>&1"))[1]
    if tuple(map(int, version.split("."))) < (1, 27, 3):
        pytest.skip("Needs nginx 1.27.3 or later.")
    port, dns_port = free_port(), free_port()

    def replica_at(host):
        replica = Server(tmp_path, "--host", host, "--port", port, store=redis.url)
        replica.url = f"http://{host}:{port}"
        return replica

    def is_served():
        return gateway.http.get("/healthz").is_success

    with Gateway(port, dns_port=dns_port) as gateway:
        with replica_at("127.0.0.2"), name_server(dns_port, "127.0.0.2"):
            wait_until(is_served, "the first address", 40)
            session = gateway.rest.rollCharacter(system="gist")["session"]
        assert not is_served()
        with replica_at("127.0.0.3"), name_server(dns_port, "127.0.0.3"):
            started = time.monotonic()
            wait_until(is_served, "the second address", 40)
            seconds = time.monotonic() - started
            report("A replica moves", f"nginx {version} found its new address in {seconds:.1f} s")
            assert gateway.rest.session(id=session["id"]) == session
            assert seconds < 10
