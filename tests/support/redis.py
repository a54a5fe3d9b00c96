"""Real Redis servers on loopback, for tests, benchmarks and fault drills."""

import shutil
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import pytest
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

HOST = "127.0.0.1"
SLOTS = 16384
# Pass these to a server that must keep its data when it is killed.
DURABLE = ("--appendonly", "yes", "--appendfsync", "always")


def free_port():
    with socket.socket() as listener:
        listener.bind((HOST, 0))
        return listener.getsockname()[1]


def wait_until(condition, what, seconds=20):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(redis.ConnectionError):
            if condition():
                return
        time.sleep(0.01)
    raise TimeoutError(f"Gave up waiting for {what}.")


class RedisServer:
    """`with RedisServer(directory, "--maxmemory", "8mb") as server:` runs a server."""

    def __init__(self, directory, *extra_args):
        if shutil.which("redis-server") is None:
            pytest.skip("Needs redis-server: `apt install redis-server` or `brew install redis`.")
        self.port = free_port()
        self.directory = Path(directory) / f"redis-{self.port}"
        self.directory.mkdir(parents=True, exist_ok=True)
        self.url = f"redis://{HOST}:{self.port}"
        self.process = None
        self._arguments = [str(argument) for argument in extra_args]
        self._client_options = {}
        self._clients = []

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        self.kill()

    def client(self):
        """A synchronous client, which is closed with the server."""
        retry = Retry(NoBackoff(), 0)
        client = redis.Redis(HOST, self.port, protocol=2, retry=retry, **self._client_options)
        self._clients.append(client)
        return client

    def start(self):
        log = self.directory / "redis.log"
        command = ["redis-server", "--bind", HOST, "--port", str(self.port), "--save", ""]
        command += ["--repl-diskless-sync-delay", "0", "--maxmemory", "1gb", *self._arguments]
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                command, cwd=self.directory, stdout=output, stderr=output
            )
        client = self.client()

        def answers():
            if self.process.poll() is not None:
                raise RuntimeError(f"redis-server stopped:\n{log.read_text()}")
            return client.ping()

        try:
            wait_until(answers, "redis-server to start")
        except BaseException:
            self.kill()
            raise
        finally:
            client.close()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)


class TlsRedisServer(RedisServer):
    """Speaks only TLS, with a self-signed `.certificate`, and wants a `.password`."""

    password = "canary/pass@word"

    def __init__(self, directory, *extra_args, authority=None):
        """With an `authority`, the directory holds the redis.crt and redis.key that it issued."""
        super().__init__(directory, *extra_args)
        self.certificate, key = _make_certificate(Path(directory))
        self._arguments += ["--port", "0", "--tls-port", str(self.port), "--tls-auth-clients", "no"]
        self._arguments += ["--tls-cert-file", str(self.certificate), "--tls-key-file", str(key)]
        self._arguments += ["--tls-ca-cert-file", str(self.certificate)]
        self._arguments += ["--tls-cluster", "yes", "--tls-replication", "yes"]
        self._arguments += ["--requirepass", self.password, "--masterauth", self.password]
        self._client_options = {
            "ssl": True,
            "ssl_cert_reqs": "none",
            "password": self.password,
        }
        self.url = (
            f"rediss://:{quote(self.password, safe='')}@{HOST}:{self.port}"
            f"?ssl_ca_certs={quote(str(authority or self.certificate))}"
        )


def _make_certificate(directory):
    certificate, key = directory.absolute() / "redis.crt", directory.absolute() / "redis.key"
    if not certificate.exists():
        command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
        command += f" -days 2 -subj /CN=redis -addext subjectAltName=IP:{HOST}"
        files = ["-keyout", key, "-out", certificate]
        subprocess.run([*command.split(), *files], check=True, capture_output=True)
    return certificate, key


def _wait_for_replica(primary):
    client = primary.client()

    def acknowledges():
        replica = client.info("replication").get("slave0")
        return replica and replica["state"] == "online"

    wait_until(acknowledges, "the replica to catch up")


@contextmanager
def replica_of(primary, *extra_args):
    """A running replica that has caught up with `primary`."""
    arguments = ("--replicaof", HOST, primary.port, *extra_args)
    with type(primary)(primary.directory.parent, *arguments) as replica:
        _wait_for_replica(primary)
        yield replica


class RedisCluster:
    """Three primaries, in `.nodes`. `.url` is a store URL."""

    def __init__(self, directory, *extra_args, server=RedisServer):
        self.nodes = []
        self._directory = directory
        self._extra_args = extra_args
        self._server = server
        self._stack = ExitStack()

    def __enter__(self):
        try:
            for index in range(3):
                first, last = index * SLOTS // 3, (index + 1) * SLOTS // 3 - 1
                client = self._add_node().client()
                client.execute_command("CLUSTER", "ADDSLOTSRANGE", first, last)
            self.wait_until_ready()
        except BaseException:
            self._stack.close()
            raise
        self.url = self.nodes[0].url.replace("://", "+cluster://", 1)
        return self

    def __exit__(self, *_):
        self._stack.close()

    def wait_until_ready(self):
        for node in self.nodes:
            self._wait_until_ready(node)

    def owner(self, redis_key):
        """The primary that serves this key now."""
        client = next(node for node in self.nodes if node.process.poll() is None).client()
        slot = client.execute_command("CLUSTER", "KEYSLOT", redis_key)
        ranges = client.execute_command("CLUSTER", "SLOTS")
        port = next(primary[1] for first, last, primary, *_ in ranges if first <= slot <= last)
        return next(node for node in self.nodes if node.port == port)

    def add_replica(self, primary):
        replica = self._add_node()
        client, name = replica.client(), node_id(primary)
        # Not until it is ready: Redis keeps a new primary waiting for two seconds.
        wait_until(lambda: name in client.execute_command("CLUSTER", "NODES"), "the primary")
        client.execute_command("CLUSTER", "REPLICATE", name)
        _wait_for_replica(primary)
        self._wait_until_ready(replica)
        return replica

    def _add_node(self):
        bus_port = free_port()
        arguments = ("--cluster-enabled", "yes", "--cluster-port", bus_port, *self._extra_args)
        node = self._stack.enter_context(self._server(self._directory, *arguments))
        node.client().execute_command("CLUSTER", "SET-CONFIG-EPOCH", len(self.nodes) + 1)
        for other in self.nodes:
            other.client().execute_command("CLUSTER", "MEET", HOST, node.port, bus_port)
        self.nodes.append(node)
        return node

    def _wait_until_ready(self, node):
        client = node.client()
        wait_until(
            lambda: b"cluster_state:ok" in client.execute_command("CLUSTER", "INFO"),
            "the cluster to form",
        )


def node_id(node):
    return node.client().execute_command("CLUSTER", "MYID")
