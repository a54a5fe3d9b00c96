import gc

import pytest
import strawberry

from rollwright.api.graphql.schema import schema
from rollwright.planner import Planner, Prices, RequestError, Scheduler
from rollwright.planner.documents import valid_document
from rollwright.play.service import Service
from rollwright.server.app import make_planner
from tests.support.bombs import aliases


def test_only_a_variable_that_a_directive_uses_makes_further_plans():
    @strawberry.type
    class Query:
        @strawberry.field
        def echo(self, flag: bool) -> bool:
            return flag

    planner = Planner(strawberry.Schema(Query), None, Prices({}, {}, 1), Scheduler(1), {}, {})
    assert planner.compile("query($a: Boolean!) { echo(flag: $a) }").only_plan
    fragment = "fragment F on Query { ... { echo(flag: true) @skip(if: $a) } }"
    assert not planner.compile(f"query($a: Boolean!) {{ ...F }} {fragment}").only_plan


def test_a_forgotten_operation_leaves_little_for_the_collector(catalog):
    planner = make_planner(Service(catalog, store=None, ttl=1), Scheduler(1))
    lookups = aliases('lookup(system: "gist", attribute: "mind", score: 9) { rank }', 400)
    while gc.collect():  # What earlier tests left may take several.
        pass
    gc.disable()
    try:
        planner.compile(f"{{ {lookups} }}")
        assert gc.collect() < 2000
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("query", "complaint"),
    [
        ("{ system(id: $id) { id } }", "is not defined"),
        ("query($id: ID!) { systems { id } }", "is never used"),
        ("query($id: Int!) { system(id: $id) { id } }", "in position"),
        ("{ systems { nothing } }", "Cannot query field"),
    ],
)
def test_a_query_is_validated_with_or_without_variables(query, complaint):
    with pytest.raises(RequestError) as refusal:
        valid_document(schema._schema, query)
    assert complaint in refusal.value.errors[0].error.message
