"""Generated requests, well-formed and not, find no fault through GraphQL or OpenAPI."""

import subprocess
import sys

import pytest
import schemathesis
from hypothesis import given, settings
from hypothesis import strategies as st
from schemathesis.graphql import nodes

from rollwright.api.rest.routes import ROUTES
from tests.support.server import clean_environment

schemathesis.graphql.scalar("Seed", st.text().map(nodes.String) | st.integers().map(nodes.Int))
schemathesis.graphql.scalar("_Any", st.text().map(nodes.String))


def test_openapi(server, tmp_path):
    # A schema cannot say which games exist or what their rules allow, so a request that fits
    # it may rightly be refused. That is the one check left out.
    options = "--checks all --exclude-checks positive_data_acceptance --max-examples 15 --seed 1"
    result = subprocess.run(
        [
            sys.executable,
            "-m",
            "schemathesis.cli",
            "run",
            f"{server.url}/openapi.json",
            *options.split(),
        ],
        capture_output=True,
        text=True,
        cwd=tmp_path,
        env=clean_environment(NO_PROXY="127.0.0.1"),
    )
    assert result.returncode == 0, result.stdout[-8000:] + result.stderr
    assert f"Tested: {len(ROUTES)}" in result.stdout


@pytest.mark.parametrize("root", ["Query", "Mutation"])
def test_graphql(server, root):
    operations = schemathesis.graphql.from_url(f"{server.url}/graphql")[root]
    assert len(operations) > 10
    for name in operations:

        @settings(max_examples=12)
        @given(operations[name].as_strategy())
        def check(case):
            response = server.http.post("/graphql", json={"query": case.body})
            assert response.status_code == 200
            answer = response.json()
            codes = {error["extensions"]["code"] for error in answer.get("errors", ())}
            assert answer.get("data") or codes
            assert not codes & {"INTERNAL", "STORE_UNAVAILABLE"}

        check()
