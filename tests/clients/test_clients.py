"""Real JavaScript clients, through the shipped gateway. Each script prints what it saw as JSON."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.nginx import Gateway
from tests.support.server import scores_of

HERE = Path(__file__).parent
MISS = "PersistedQueryNotFound"


def run(*command, environment=None):
    result = subprocess.run(
        command, cwd=HERE, env=environment, capture_output=True, encoding="utf-8", timeout=300
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="session")
def node():
    if shutil.which("npm") is None:
        pytest.skip("Needs npm: `apt install npm` or `brew install node`.")
    wanted, stamp = (HERE / "package.json").read_text(), HERE / "node_modules/.installed"
    if not stamp.exists() or stamp.read_text() != wanted:
        run("npm", "install", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund")
        stamp.write_text(wanted)
    # A developer's own APOLLO_KEY would send these queries to Apollo.
    environment = {name: value for name, value in os.environ.items() if "APOLLO" not in name}
    environment["APOLLO_TELEMETRY_DISABLED"] = "true"
    return lambda *arguments: json.loads(run("node", *arguments, environment=environment))


@pytest.mark.parametrize("target", ["server", "gateway"])
def test_all_audits_of_graphql_over_http_pass(node, request, target):
    audits = node("audits.js", f"{request.getfixturevalue(target).url}/graphql")
    assert [audit for audit in audits if audit["status"] != "ok"] == []
    assert len(audits) == 61


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_apollo_client_persists_queries(node, server, method):
    seen = node("persisted.js", f"{server.url}/graphql", method)
    assert (seen["ranks"], seen["total"]) == (["Good"] * 5, 5)
    queries, mutation = (
        [(each["method"], each["hasQuery"], each["error"]) for each in seen[kind]]
        for kind in ("queries", "mutation")
    )
    assert queries == [(method, False, MISS), ("POST", True, None)] + [(method, False, None)] * 4
    assert mutation == [("POST", False, MISS), ("POST", True, None)]


def test_the_gateway_caches_a_persisted_query_and_never_its_miss(node, replicas):
    with Gateway(replicas[0].port, workers=1) as gateway:
        seen = node("persisted.js", f"{gateway.url}/graphql", "GET")
    assert [each["cache"] for each in seen["queries"]] == ["MISS", None, "MISS"] + ["HIT"] * 3


def test_persisted_queries_work_across_replicas(node, gateway):
    seen = node("persisted.js", f"{gateway.url}/graphql", "GET")
    assert (seen["ranks"], seen["total"]) == (["Good"] * 5, 5)


def test_apollos_cache_merges_only_what_is_the_same(node, gateway):
    seen = node("cache.js", f"{gateway.url}/graphql")
    assert seen["cachedRows"] == seen["rows"]
    assert seen["rows"][0] != seen["rows"][1]
    edited, twin = seen["sessions"]
    assert (edited["version"], scores_of(edited["character"])[:2]) == (2, [15, 12])
    assert (twin["version"], twin["character"]) == (1, seen["before"]["character"])


def test_graphql_ws_follows_a_room_and_resumes(node, gateway):
    seen = node("sockets.js", gateway.socket_url)
    assert [(each["event"]["kind"], each["seat"]) for each in seen["live"]] == [
        ("OPENED", None),
        ("ROLLED", {"name": "first"}),
        ("ROLLED", {"name": "second"}),
    ]
    assert (seen["resumed"], seen["refusal"]) == (seen["live"][2], "INVALID_INPUT")


def test_a_federation_gateway_joins_entities_both_ways(node, gateway):
    session = gateway.rest.rollCharacter(system="gist")["session"]
    name = gateway.rest.system(id="gist")["name"]
    query = f"""{{
      session(id: "{session["id"]}") {{ portrait }}
      system(id: "gist") {{ banner }}
      campaign {{ hero {{ character {{ receipt }} }} lost {{ version }} game {{ name }} }}
    }}"""
    answer = node("federation.js", f"{gateway.url}/graphql", query, session["id"])
    assert answer["data"] == {
        "session": {"portrait": f"{session['id']}.png"},
        "system": {"banner": f"Play {name}"},
        "campaign": {
            "hero": {"character": {"receipt": session["character"]["receipt"]}},
            "lost": None,
            "game": {"name": name},
        },
    }
    assert answer["errors"][0]["extensions"]["code"] == "NOT_FOUND"
