"""What a real session takes in each store. docs/operations.md sizes a deployment from this."""

import sqlite3
from contextlib import closing
from functools import partial
from uuid import uuid4

import pytest

from tests.support.server import Server

SESSIONS = 2_000
DETAILS = {
    "background": ["Ferry pilot"],
    "name": ["Mirabel of the Marsh"],
    "age": ["27"],
    "items": ["A long ash pole", "A shuttered lantern"],
}
SKILLS = {"Athletic": 3, "Primal": 2, "Social": 1}


def rolled(api, system="gaianar", **values):
    return api.rollCharacter(system=system, **values, requestKey=str(uuid4()))


def finished(api):
    started = rolled(api, "gist")
    details = [{"key": key, "values": values} for key, values in DETAILS.items()]
    skills = [{"name": name, "level": level} for name, level in SKILLS.items()]
    api.edit("writeDetails", started, details=details, requestKey=str(uuid4()))
    session = api.edit("chooseSkills", started, skills=skills, requestKey=str(uuid4()))
    assert session["character"]["missing"] == []


KINDS = {
    "A rolled Gaianar session": (rolled, 700),
    "A GIST! session with details and skills": (finished, 1200),
    "A complete Cairn session": (partial(rolled, system="cairn", complete=True), 3000),
}


def bytes_each(server, make, size):
    make(server.rest)
    before = size()
    for _ in range(SESSIONS):
        make(server.rest)
    return (size() - before) // SESSIONS


@pytest.mark.parametrize("kind", KINDS)
def test_a_session_is_small(tmp_path, redis, report, kind):
    make, most = KINDS[kind]
    client = redis.client()

    def redis_size():
        """Without the buffers of clients and of the append-only file, which come and go."""
        memory = client.info("memory")
        return memory["used_memory"] - memory["mem_clients_normal"] - memory["mem_aof_buffer"]

    def sqlite_size():
        with closing(sqlite3.connect(tmp_path / "store.db")) as database:
            query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            return database.execute(query).fetchone()[0]

    with Server(tmp_path, store=redis.url) as server:
        in_redis = bytes_each(server, make, redis_size)
        client.config_set("maxmemory", "64mb")
        client.setrange("ballast", 2**25 - 100, "x")
        server.http.get("/readyz")
        charged_in_redis = bytes_each(server, make, redis_size)
    with Server(tmp_path) as server:
        in_sqlite = bytes_each(server, make, sqlite_size)
    with closing(sqlite3.connect(tmp_path / "store.db", isolation_level=None)) as database:
        database.execute("CREATE TABLE ballast AS SELECT zeroblob(?)", [2**25])
    with Server(tmp_path, "--sqlite-megabytes", 64) as server:
        charged_in_sqlite = bytes_each(server, make, sqlite_size)
    report(kind, f"{in_redis:,} bytes in Redis and {in_sqlite:,} in SQLite, over {SESSIONS:,}")
    report(f"{kind}, once charged", f"{charged_in_redis:,} and {charged_in_sqlite:,} bytes")
    assert in_sqlite < charged_in_sqlite < in_sqlite + 50
    assert in_redis < charged_in_redis < in_redis + 300
    assert 0 < in_sqlite < most
    assert 0 < in_redis < most
