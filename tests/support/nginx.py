"""A real nginx with deploy/nginx.conf, in which only addresses, paths and workers are changed."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from tempfile import mkdtemp

import httpx
import pytest

from tests.support.redis import free_port, wait_until
from tests.support.server import ROOT, GraphQLApi, RestApi

_REPLICAS = "server rollwright:8000 resolve max_fails=0;"


class Gateway:
    """Fronts the replicas on `ports`. With `dns_port`, it finds them by name, on the one port.

    A worker sends an answer before it caches it, so another worker may still miss. Only with one
    worker, or on one connection, is the next request sure to hit.
    """

    def __init__(self, *ports, dns_port=None, workers="auto"):
        if shutil.which("nginx") is None:
            pytest.skip("Needs nginx: `apt install nginx-light` or `brew install nginx`.")
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.socket_url = f"ws://127.0.0.1:{self.port}/graphql"
        # Not in pytest's folder, which is closed to the workers of an nginx that root starts.
        self._directory = Path(mkdtemp(prefix="nginx-"))
        self._directory.chmod(0o755)
        servers = [_REPLICAS.replace("rollwright:8000 resolve", f"127.0.0.1:{p}") for p in ports]
        by_name = _REPLICAS.replace("8000", str(ports[0]))
        changes = {
            "worker_processes auto": f"worker_processes {workers}",
            " /tmp/": f" {self._directory}/",
            "/dev/stdout": f"{self._directory}/access.log",
            "listen 8080": f"listen 127.0.0.1:{self.port}",
            "127.0.0.11": f"127.0.0.1:{dns_port or free_port()}",
            _REPLICAS: by_name if dns_port else " ".join(servers),
        }
        text = (ROOT / "deploy/nginx.conf").read_text()
        for shipped, local in changes.items():
            assert shipped in text
            text = text.replace(shipped, local)
        (self._directory / "nginx.conf").write_text(text)

    def __enter__(self):
        # Some builds default to a group that Debian lacks.
        user = "user daemon;" if os.geteuid() == 0 else ""
        command = ["nginx", "-e", "stderr", "-g", f"daemon off; {user}"]
        with (self._directory / "error.log").open("a") as log:
            self.process = subprocess.Popen(
                [*command, "-c", self._directory / "nginx.conf"], stdout=log, stderr=log
            )
        self.http = httpx.Client(base_url=self.url, timeout=30, trust_env=False)
        self.graphql, self.rest = GraphQLApi(self.http), RestApi(self.http)
        wait_until(self._answers, "nginx to start")
        return self

    def __exit__(self, *_):
        self.http.close()
        self.process.terminate()
        self.process.wait(30)
        shutil.rmtree(self._directory)

    def _answers(self):
        assert self.process.poll() is None, self.log
        try:
            return self.http.get("/refusal").status_code == 404
        except httpx.TransportError:
            return False

    @property
    def log(self):
        return "".join(path.read_text() for path in self._directory.glob("*.log"))

    def logged(self, response):
        """The access log's line for this response."""
        mark = response.headers["x-request-id"]
        wait_until(lambda: mark in self.log, "the log line")
        return json.loads(next(line for line in self.log.splitlines() if mark in line))


@pytest.fixture
def gateway(replicas):
    """A new one for each test, with an empty cache and unspent rate limits."""
    with Gateway(*(replica.port for replica in replicas)) as running:
        yield running
