import json
from hashlib import sha256

import pytest

LOOKUP = '{ lookup(system: "gist", attribute: "mind", score: 9) { rank } }'
ROW = "/v1/systems/gaianar/attributes/strength/18"
JSON = {"content-type": "application/json"}


def persisted(query):
    return {"persistedQuery": {"version": 1, "sha256Hash": sha256(query.encode()).hexdigest()}}


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_persisted_query_misses_and_then_hits(server, method):
    query = f"{LOOKUP} # {method}"

    def send(**request):
        request["extensions"] = persisted(query) | {"clientLibrary": {"name": "any"}}
        headers = {"accept": "multipart/mixed;deferSpec=20220824,application/graphql-response+json"}
        if method == "POST":
            return server.http.post("/graphql", json=request, headers=headers)
        request["extensions"] = json.dumps(request["extensions"])
        return server.http.get("/graphql", params=request, headers=headers)

    miss = send()
    assert (miss.status_code, miss.headers["cache-control"]) == (200, "no-store")
    assert miss.json()["errors"] == [
        {"message": "PersistedQueryNotFound", "extensions": {"code": "PERSISTED_QUERY_NOT_FOUND"}}
    ]
    assert send(query="{ __typename }").status_code == 400
    assert send(query=query).json() == send().json() == {"data": {"lookup": {"rank": "Good"}}}


@pytest.mark.parametrize("url", [ROW, "/v1/systems/gaianar", f"/graphql?query={LOOKUP}"])
def test_rule_lookups_can_be_cached(server, url):
    first = server.http.get(url)
    assert first.headers["cache-control"] == "public, max-age=300"
    assert first.headers["access-control-allow-origin"] == "*"
    again = server.http.get(url, headers={"if-none-match": f'"x", {first.headers["etag"]}'})
    assert (again.status_code, again.content, again.headers["etag"]) == (
        304,
        b"",
        first.headers["etag"],
    )
    assert server.http.get(url, headers={"if-none-match": '"x"'}).content == first.content


def test_what_is_stored_random_or_failed_is_not(server):
    session = server.rest.rollCharacter(system="gist")["session"]["id"]
    mixed = LOOKUP[:-1] + f'session(id: "{session}") {{ version }} }}'
    for response in (
        server.http.get(f"/v1/sessions/{session}"),
        server.http.get("/graphql", params={"query": mixed}),
        server.http.get("/graphql", params={"query": LOOKUP.replace("9", "99")}),
        server.http.get(f"{ROW}8"),
        server.http.post("/v1/rolls", json={"formula": "d6"}),
    ):
        assert (response.headers["cache-control"], "etag" in response.headers) == (
            "no-store",
            False,
        )


def test_large_answers_are_compressed(server):
    packed = server.http.get("/v1/systems/gaianar")
    bare = server.http.get("/v1/systems/gaianar", headers={"accept-encoding": "identity"})
    assert (packed.headers["content-encoding"], packed.content) == ("gzip", bare.content)
    assert packed.num_bytes_downloaded < bare.num_bytes_downloaded / 5
    assert "Accept-Encoding" in bare.headers["vary"]


def test_a_mutation_is_not_run_by_get(server):
    query = 'mutation { rollDice(formula: "d6") { seed } }'
    response = server.http.get("/graphql", params={"query": query})
    assert (response.status_code, response.headers["allow"]) == (405, "POST")


def test_one_bad_alias_spares_its_neighbours(server):
    answer = server.query('{ a: system(id: "chess") { id } b: system(id: "gist") { id } }')
    assert answer["data"] == {"a": None, "b": {"id": "gist"}}
    assert [(e["path"], e["extensions"]["code"]) for e in answer["errors"]] == [
        (["a"], "UNKNOWN_SYSTEM")
    ]


def test_entities_are_found_one_by_one(server):
    query = """query($r: [_Any!]!) { _entities(representations: $r) {
        ... on GameSystem { name } ... on Session { version } } }"""
    session = server.rest.rollCharacter(system="gist")["session"]["id"]
    wanted = [("GameSystem", "gist"), ("Session", "0" * 32), ("Session", session), ("Die", "1")]
    representations = [{"__typename": name, "id": key} for name, key in wanted]
    answer = server.query(query, r=representations)
    assert answer["data"]["_entities"] == [{"name": "GIST!"}, None, {"version": 1}, None]
    assert [e["extensions"]["code"] for e in answer["errors"]] == ["NOT_FOUND", "INVALID_INPUT"]
    assert "errors" not in server.query(query, r=representations[2:3] * 1000)
    answer = server.query(query, r=representations[0:3:2] * 501)
    assert answer["data"]["_entities"] == [{"name": "GIST!"}, {"version": 1}] * 500 + [None] * 2
    assert [e["extensions"]["code"] for e in answer["errors"]] == ["LIMIT_EXCEEDED"] * 2
    [error] = server.query(query, r=[{"__typename": "GameSystem", "id": "gaia"}])["errors"]
    assert error["extensions"]["code"] == "UNKNOWN_SYSTEM"


MALFORMED = [b"null", b"1", b'"x"', b"[]", b"{", b'{"\xff": 1, "seed": "\xff", "query": "\xff"}']
MALFORMED += [b"[" * 2000, b'{"seed": "\\ud800", "query": "\\ud800"}', b"1" * 5000]
MALFORMED += [b'{"query": "{__typename}", "variables": %b}' % v for v in (b"1", b'{"a":' * 5000)]


@pytest.mark.parametrize("path", ["/graphql", "/v1/sessions"])
@pytest.mark.parametrize("body", MALFORMED, ids=range(len(MALFORMED)))
def test_a_malformed_body_is_a_clear_400(server, path, body):
    response = server.http.post(path, content=body, headers=JSON)
    assert (response.status_code, "INVALID_INPUT" in response.text) == (400, True)


@pytest.mark.parametrize(
    ("method", "url", "request_", "status", "words"),
    [
        ("GET", "/v2/nothing", {}, 404, "openapi.json"),
        ("GET", "/v1/systems/chess", {}, 404, "no game system"),
        ("POST", "/v1/sessions", {"json": {"system": "chess"}}, 422, "no game system"),
        ("DELETE", "/v1/sessions/1", {}, 405, "takes GET"),
        ("GET", ROW + ".5", {}, 400, "whole number"),
        ("GET", ROW + "?option=x", {}, 400, "Did you mean options?"),
        ("GET", "/v1/odds?formula=%ff", {}, 400, "UTF-8"),
        ("GET", "/v1/odds", {}, 400, "formula"),
        ("GET", "/v1/systems/gist/sheet?scores=mind", {}, 400, "attribute:score"),
        ("POST", "/v1/sessions", {"data": {"system": "gist"}}, 415, "application/json"),
        ("POST", "/v1/sessions", {"json": {"system": "gist", "sed": 1}}, 400, "mean seed?"),
        ("POST", "/v1/sessions?seed=1", {"json": {"system": "gist"}}, 400, "JSON body"),
        ("POST", "/v1/parties", {"json": {"system": "gist", "size": "3"}}, 400, "size"),
        ("POST", "/v1/rolls", {"content": b" " * 300_000}, 413, "262,144 bytes"),
        ("POST", "/v1/rolls", {"content": [b" " * 30_000] * 10}, 413, "262,144 bytes"),
    ],
)
def test_rest_errors_are_problems_that_a_browser_may_read(
    server, method, url, request_, status, words
):
    response = server.http.request(method, url, **request_)
    assert (response.status_code, response.json()["status"]) == (status, status)
    assert words in response.json()["detail"]
    assert response.headers["content-type"] == "application/problem+json"
    assert response.headers["access-control-allow-origin"] == "*"


def test_a_sheet_by_get_equals_the_one_by_post(server):
    scores = [{"attribute": "mind", "score": 9}, {"attribute": "shape", "score": 4}]
    expected = server.rest.sheet(system="gist", scores=scores)
    for query in ("scores=mind:9,shape:4", "scores=mind:9&scores=Shape:%2B4"):
        assert server.http.get(f"/v1/systems/gist/sheet?{query}").json() == expected


def test_a_preflight_allows_any_header_and_no_credentials(server):
    asked = {"origin": "https://tabletop.example", "access-control-request-method": "POST"}
    asked["access-control-request-headers"] = "content-type,apollo-require-preflight"
    headers = server.http.options("/graphql", headers=asked).headers
    assert headers["access-control-allow-origin"] == "*"
    assert "apollo-require-preflight" in headers["access-control-allow-headers"]
    assert "access-control-allow-credentials" not in headers


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"n": 1}, "to be provided"),
        ({"i": {"system": "gist"}, "n": "8"}, "Int cannot represent non-integer value."),
        ({"i": {"sytem": "gist"}, "n": 1}, "Did you mean 'system'"),
    ],
)
def test_a_bad_variable_keeps_its_cause(server, variables, words):
    query = (
        "mutation($i: RollCharacterInput!, $n: Int!) { rollParty(input: $i, size: $n) { seed } }"
    )
    assert words in str(server.query(query, **variables)["errors"])


def test_small_courtesies(server):
    assert server.query("{ aborted }")["errors"][0]["extensions"]["code"] == "INVALID_INPUT"
    assert "%2B" in server.http.get("/v1/odds?formula=1d20+5").json()["detail"]
    refusing = server.http.get("/v1/systems/gist", headers={"accept-encoding": "gzip;q=0"})
    assert "content-encoding" not in refusing.headers
    query = """query($a: ID) { _entities(representations: {__typename: "GameSystem", id: $a}) {
        ... on GameSystem { name } } }"""
    assert server.query(query, a="gist") == {"data": {"_entities": [{"name": "GIST!"}]}}


@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_a_very_large_answer_is_whole(server, encoding):
    request = {"system": "gaianar", "seed": "tavern"}
    response = server.http.post(
        "/v1/parties", json=request | {"size": 1000}, headers={"accept-encoding": encoding}
    )
    assert response.headers.get("content-encoding", "identity") == encoding
    assert response.headers["access-control-allow-origin"] == "*"
    assert response.json()[:99] == server.rest.rollParty(**request, size=99)
    assert response.json() == server.graphql.rollParty(**request, size=1000)


@pytest.mark.parametrize(
    ("accept", "chosen"),
    [
        ("*/*", "json"),
        ("application/json, application/graphql-response+json", "graphql-response+json"),
        ("application/graphql-response+json;q=0.5, application/json;q=1.0", "json"),
        (
            "application/graphql-response+json;q=1;x=1,application/json;q=0.5",
            "graphql-response+json",
        ),
        ("application/graphql-response+json;q=0", "json"),
        ("application/graphql-response+json;q=high", "json"),
    ],
)
def test_the_better_liked_json_type_is_sent(server, accept, chosen):
    response = server.http.post("/graphql", json={"query": LOOKUP}, headers={"accept": accept})
    assert response.headers["content-type"] == f"application/{chosen}; charset=utf-8"
