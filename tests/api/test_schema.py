import pytest
from graphql import (
    GraphQLEnumType,
    build_schema,
    find_breaking_changes,
    is_specified_scalar_type,
)
from openapi_spec_validator import OpenAPIV31SpecValidator

from rollwright.api.graphql.schema import schema
from rollwright.api.rest.routes import ROUTES
from tests.support.server import ROOT


def published():
    return (ROOT / "schema.graphql").read_text(encoding="utf-8")


def test_schema_graphql_is_current():
    assert published() == schema.as_str() + "\n", "Run scripts/generate."


def test_the_core_names_are_kept():
    core = build_schema((ROOT / "tests/fixtures/core.graphql").read_text(encoding="utf-8"))
    assert find_breaking_changes(core, build_schema(published(), assume_valid=True)) == []


def test_every_element_is_described():
    for name, type_ in schema._schema.type_map.items():
        if name.startswith(("__", "_Any", "_FieldSet", "link__")) or is_specified_scalar_type(
            type_
        ):
            continue
        is_enum = isinstance(type_, GraphQLEnumType)
        assert type_.description, name
        for key, member in (type_.values if is_enum else getattr(type_, "fields", {})).items():
            assert member.description, (name, key)
            assert all(each.description for each in getattr(member, "args", {}).values()), key


def test_only_what_is_unique_in_the_service_has_an_id():
    types = schema._schema.type_map
    with_ids = {name for name, type_ in types.items() if "id" in getattr(type_, "fields", {})}
    assert with_ids == {"GameSystem", "Session", "Room", "Seat"}


def test_every_capability_has_a_rest_form():
    core = schema._schema
    fields = {*core.query_type.fields, *core.mutation_type.fields, *core.subscription_type.fields}
    assert {route.field for route in ROUTES} == fields - {"_service", "_entities"}


def test_the_openapi_document_is_valid(server):
    OpenAPIV31SpecValidator(server.http.get("/openapi.json").json()).validate()


@pytest.mark.parametrize("route", ROUTES, ids=lambda route: f"{route.method} {route.path}")
def test_each_route_is_documented_and_its_example_works(server, route):
    path = f"/v1{route.path}"
    operation = server.http.get("/openapi.json").json()["paths"][path][route.method.lower()]
    assert str(route.status) in operation["responses"]
    samples = {
        each["name"]: each["example"] for each in operation["parameters"] if "example" in each
    }
    body = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
    assert ("example" in body) == (route.method == "POST")
    query = {name: value for name, value in samples.items() if f"{{{name}}}" not in path}
    response = server.http.request(
        route.method, path.format(**samples), params=query, json=body.get("example")
    )
    # Such a request is well-formed, but only an earlier answer can give its id.
    needs_an_id = "<" in path.format(**samples)
    assert response.status_code == (404 if needs_an_id else route.status), response.text
