from uuid import uuid4

import pytest

from rollwright.api.rest.routes import ROUTES


def post(server, path, key, **body):
    return server.http.post(path, json=body, headers={"idempotency-key": key})


def test_a_null_request_key_leaves_the_header_in_force(server):
    key = str(uuid4())
    tries = [
        post(server, "/v1/sessions", key, system="gist", requestKey=None),
        post(server, "/v1/sessions", f'"{key}"', system="gist"),
        post(server, "/v1/sessions", key, system="gist", requestKey=key),
    ]
    assert len({response.json()["session"]["id"] for response in tries}) == 1


def test_a_header_and_a_body_that_disagree_are_refused(server):
    response = post(server, "/v1/sessions", str(uuid4()), system="gist", requestKey=str(uuid4()))
    assert (response.status_code, "differ" in response.json()["detail"]) == (400, True)


ACTOR = {"system": "gaianar", "scores": [{"attribute": "strength", "score": 17}]}
ROLLS = {
    "/v1/rolls": {"formula": "20d1000"},
    "/v1/parties": {"system": "gist", "size": 2},
    "/v1/checks": {"check": "force_door", "actor": ACTOR},
}


@pytest.mark.parametrize(("path", "body"), ROLLS.items())
def test_a_retried_roll_has_the_same_dice_on_any_replica(replicas, path, body):
    first, second = replicas
    key = str(uuid4())
    rolled = post(first, path, key, **body)
    assert rolled.status_code == 200
    assert post(second, path, key, seed=None, **dict(reversed(body.items()))).text == rolled.text
    assert post(first, path, str(uuid4()), **body).text != rolled.text
    seeded = first.http.post(path, json=body | {"seed": "tavern"})
    assert post(first, path, key, **body, seed="tavern").text == seeded.text
    assert "Idempotency-Key has 20 to 128" in post(first, path, "1", **body).json()["detail"]


def test_one_key_gives_other_input_other_dice(server):
    key = str(uuid4())
    seeds = {post(server, "/v1/rolls", key, formula=text).json()["seed"] for text in ("d6", "d8")}
    assert len(seeds) == 2


def test_openapi_lists_the_header_for_every_post(server):
    paths = server.http.get("/openapi.json").json()["paths"]
    for route in ROUTES:
        parameters = paths[f"/v1{route.path}"][route.method.lower()]["parameters"]
        headers = [each["name"] for each in parameters if each["in"] == "header"]
        assert headers == ["Idempotency-Key"] * (route.method == "POST")


def test_graphql_refuses_a_write_that_has_only_the_header(server):
    def answer(query, **variables):
        body, key = {"query": query, "variables": variables}, {"idempotency-key": "k" * 20}
        return server.http.post("/graphql", json=body, headers=key).json()

    roll = """mutation($key: String) {
      rollCharacter(input: {system: "gist"}, requestKey: $key) { editKey session { id } } }"""
    reroll = "mutation($edit: SessionEdit!) { rerollScores(edit: $edit) { version } }"
    started = answer(roll, key="a key of the roll, in its body")["data"]["rollCharacter"]
    edit = {"session": started["session"]["id"], "editKey": started["editKey"]}
    for refused in (answer(roll), answer(reroll, edit=edit)):
        assert "data" not in refused and "`requestKey`" in refused["errors"][0]["message"]
    assert list(answer('mutation { rollDice(formula: "1d6") { seed } }')) == ["data"]
