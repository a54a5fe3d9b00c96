from tests.support.server import refusal


def test_a_party_past_the_budget_is_refused_by_its_price_and_fits_with_fewer_fields(server):
    party = {"system": "cairn", "size": 1000, "complete": True, "seed": "tavern"}
    for api in (server.rest, server.graphql):
        error = refusal(api.rollParty, **party)
        # Only the price, which comes before any work, can say how much it costs.
        assert (error.code, "costs at least" in error.message) == ("LIMIT_EXCEEDED", True)
    chosen = server.http.post("/v1/parties?fields=receipt,missing,choices.values", json=party)
    assert (chosen.status_code, len(chosen.json())) == (200, 1000)
    assert len(server.rest.rollParty(**party | {"size": 850})) == 850
