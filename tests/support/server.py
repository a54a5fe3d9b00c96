"""A real `rollwright serve`, and a client that makes any call through GraphQL or through REST."""

import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path
from urllib.parse import quote

import httpx

from rollwright.api.rest.bindings import Binding
from rollwright.api.rest.routes import ROUTES
from tests.support.redis import free_port, wait_until

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "rollwright"]


def clean_environment(**extra):
    # Without cached bytecode, every server and command would first compile the package.
    own = re.compile("ROLLWRIGHT_.*|PORT|REDIS_URL|PYTHONDONTWRITEBYTECODE")
    return {name: value for name, value in os.environ.items() if not own.fullmatch(name)} | extra


def run_command(*arguments, input=None, **environment):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        input=input,
        env=clean_environment(**environment),
        timeout=60,
    )


class Server:
    """Uses an SQLite store in `directory` unless `store` names another."""

    def __init__(self, directory, *flags, store=None, command=COMMAND):
        directory.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.socket_url = f"ws://127.0.0.1:{self.port}/graphql"
        self.log_path = directory / f"server-{self.port}.log"
        store = store or f"sqlite:///{directory}/store.db"
        self._command = [*command, "serve", "--port", self.port, "--store", store, *flags]
        self._directory = directory

    def start(self):
        with self.log_path.open("a") as log:
            self.process = subprocess.Popen(
                list(map(str, self._command)),
                stdout=log,
                stderr=log,
                cwd=self._directory,
                env=clean_environment(),
            )
        self.http = httpx.Client(base_url=self.url, timeout=30, trust_env=False)
        self.graphql, self.rest = GraphQLApi(self.http), RestApi(self.http)
        wait_until(self._answers, "the server to start", 60)
        return self

    def _answers(self):
        assert self.process.poll() is None, self.log
        try:
            return self.http.get("/healthz").is_success
        except httpx.TransportError:
            return False

    def stop(self):
        self.http.close()
        self.process.terminate()
        self.process.wait(30)

    def restart(self):
        self.stop()
        self.start()

    @property
    def log(self):
        return self.log_path.read_text()

    def query(self, query, **variables):
        """The whole GraphQL answer."""
        return self.http.post("/graphql", json={"query": query, "variables": variables}).json()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


class RefusedError(Exception):
    def __init__(self, message, details):
        super().__init__(f"{details['code']}: {message}")
        self.message, self.code, self.details = message, details["code"], details


@cache
def binding_of(field):
    """Of a field's routes, the POST if it has one."""
    return Binding(max((r for r in ROUTES if r.field == field), key=lambda route: route.method))


class Api:
    """`api.rollCharacter(system="gist")` gives every field, or raises RefusedError."""

    def __init__(self, http):
        self.http = http

    def __getattr__(self, field):
        return lambda **values: self._call(binding_of(field), values)

    def edit(self, field, started, **values):
        session, key = started["session"]["id"], started["editKey"]
        return getattr(self, field)(session=session, editKey=key, **values)


class GraphQLApi(Api):
    def _call(self, binding, values):
        request = {"query": binding.operation, "variables": values}
        answer = self.http.post("/graphql", json=request).json()
        for error in answer.get("errors", ()):
            raise RefusedError(error["message"], error["extensions"])
        return answer["data"][binding.route.field]


class RestApi(Api):
    def _call(self, binding, values):
        in_path = {name: quote(str(values.pop(name)), safe="") for name in binding.in_path}
        path = "/v1" + binding.route.path.format(**in_path)
        if binding.route.method == "GET":
            response = self.http.get(path, params=values)
        else:
            response = self.http.post(path, json=values)
        if response.status_code != binding.route.status:
            raise RefusedError(response.json()["detail"], response.json())
        return response.json()


def refusal(call, *arguments, **values):
    try:
        answer = call(*arguments, **values)
    except RefusedError as error:
        return error
    raise AssertionError(f"Not refused: {answer}")


def score_inputs(**scores):
    return [{"attribute": attribute, "score": score} for attribute, score in scores.items()]


def scores_of(character):
    return [row["score"] for row in character["sheet"]["attributes"]]
