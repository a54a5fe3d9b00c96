"""The OpenAPI document, from the same schema that answers the routes."""

from http import HTTPStatus
from typing import Any

from graphql import (
    GraphQLEnumType,
    GraphQLInputObjectType,
    GraphQLList,
    GraphQLNonNull,
    get_named_type,
    get_nullable_type,
    is_list_type,
)

from rollwright.api.messages import PROBLEM_JSON, STATUSES
from rollwright.api.rest.bindings import Binding, Parameter
from rollwright.api.rest.examples import Examples
from rollwright.api.rest.fields import FIELDS, FIELDS_DESCRIPTION
from rollwright.api.rest.idempotency import HEADER, header_description
from rollwright.api.rest.routes import ROUTES
from rollwright.planner.selections import definition_of
from rollwright.version import __version__

Json = dict[str, Any]

_SCALARS: dict[str, Json] = {
    "ID": {"type": "string"},
    "String": {"type": "string"},
    "Int": {"type": "integer", "minimum": -(2**31), "maximum": 2**31 - 1},
    "Float": {"type": "number"},
    "Boolean": {"type": "boolean"},
    "DateTime": {"type": "string", "format": "date-time"},
    "Seed": {"type": ["string", "integer"]},
}
_FIELDS_PARAMETER = {
    "name": FIELDS,
    "in": "query",
    "description": FIELDS_DESCRIPTION,
    "schema": {"type": "string"},
    "required": False,
}
_PROBLEM = {
    "description": "An error, as in RFC 9457. Some codes add members, such as `violations`.",
    "type": "object",
    "required": ["type", "title", "status", "detail", "code"],
    "properties": {
        "type": {"type": "string"},
        "title": {"type": "string"},
        "status": {"type": "integer"},
        "detail": {"type": "string", "description": "The cause and the fix."},
        "code": {"type": "string", "enum": list(STATUSES)},
    },
}


class _Document:
    def __init__(self, examples: Examples) -> None:
        self._examples = examples
        self.schemas: Json = {"Problem": _PROBLEM}

    def schema(self, type_: Any) -> Json:
        if not isinstance(type_, GraphQLNonNull):
            return {"anyOf": [self.schema(GraphQLNonNull(type_)), {"type": "null"}]}
        inner: Any = type_.of_type
        if isinstance(inner, GraphQLList):
            return {"type": "array", "items": self.schema(inner.of_type)}
        if inner.name in _SCALARS:
            return _SCALARS[inner.name]
        if inner.name not in self.schemas:
            self.schemas[inner.name] = {"description": inner.description, **self._named(inner)}
        return {"$ref": f"#/components/schemas/{inner.name}"}

    def _named(self, type_: Any) -> Json:
        if isinstance(type_, GraphQLEnumType):
            return {"type": "string", "enum": list(type_.values)}
        return self.object(type_.fields, is_input=isinstance(type_, GraphQLInputObjectType))

    def object(self, fields: Json, *, is_input: bool) -> Json:
        required = [
            name
            for name, field in fields.items()
            if not is_input or isinstance(field.type, GraphQLNonNull)
        ]
        properties = {
            name: {**self.schema(field.type), "description": field.description}
            for name, field in fields.items()
        }
        closed = {"additionalProperties": False} if is_input else {}
        return {"type": "object", "properties": properties, "required": required, **closed}

    def parameter(self, parameter: Parameter, place: str, example: Json) -> Json:
        description = parameter.description
        schema = self.schema(GraphQLNonNull(get_nullable_type(parameter.type)))
        if get_named_type(parameter.type).name == "ScoreInput":
            description += " Write each as `attribute:score`."
            schema = {"type": "array", "items": {"type": "string", "pattern": r"^[^,]+:-?\d+$"}}
        entry = {"name": parameter.name, "in": place, "description": description, "schema": schema}
        if is_list_type(get_nullable_type(parameter.type)):
            entry["explode"] = False  # type: ignore[assignment]
        shown = {"example": example[parameter.name]} if parameter.name in example else {}
        return {**entry, "required": parameter.is_required, **shown}

    def answer(self, binding: Binding) -> Json:
        if only := binding.route.only:
            fields = get_named_type(binding.field.type).fields
            summary = self.object({name: fields[name] for name in only}, is_input=False)
            return {"type": "array", "items": summary}
        return self.schema(GraphQLNonNull(get_nullable_type(binding.field.type)))

    def operation(self, binding: Binding) -> Json:
        route = binding.route
        is_second = any(other.field == route.field for other in ROUTES[: ROUTES.index(route)])
        example = self._examples.request(binding)
        content = {"application/json": {"schema": self.answer(binding)}}
        responses: Json = {str(route.status): {"description": "The answer.", "content": content}}
        statuses = {*STATUSES.values(), *((413, 415) if route.method == "POST" else ())}
        responses |= {str(status): _problem_response(status) for status in sorted(statuses)}
        operation: Json = {
            "operationId": f"{route.field}ByPost" if is_second else route.field,
            "summary": binding.field.description,
            "tags": [_topic(route.path)],
            "parameters": [
                self.parameter(each, "path", example) for each in binding.in_path.values()
            ],
            "responses": responses,
        }
        if hasattr(get_named_type(binding.field.type), "fields"):
            operation["parameters"].append(_FIELDS_PARAMETER)
        if route.method == "POST":
            body = self.object(binding.others, is_input=True)
            sample = {name: value for name, value in example.items() if name in binding.others}
            media = {"schema": body, "example": sample}
            is_required = any(each.is_required for each in binding.others.values())
            operation["requestBody"] = {
                "required": is_required,
                "content": {"application/json": media},
            }
            operation["parameters"].append(_idempotency_header(binding))
            return operation
        operation["parameters"] += [
            self.parameter(each, "query", example) for each in binding.others.values()
        ]
        if definition_of(binding.field).metadata["is_cacheable"]:
            responses["304"] = {"description": "The ETag in If-None-Match is still current."}
        return operation


def _idempotency_header(binding: Binding) -> Json:
    return {
        "name": HEADER,
        "in": "header",
        "description": header_description(binding.others),
        "schema": {"type": "string"},
        "required": False,
    }


def _topic(path: str) -> str:
    noun = path.split("/")[1]
    topics = {
        "systems": "rules",
        "rooms": "rooms",
        **dict.fromkeys(["rolls", "odds", "checks"], "dice"),
    }
    return topics.get(noun, "characters")


def _problem_response(status: int) -> Json:
    schema = {"$ref": "#/components/schemas/Problem"}
    content = {PROBLEM_JSON.decode(): {"schema": schema}}
    return {"description": HTTPStatus(status).phrase, "content": content}


def openapi_document(prefix: str, examples: Examples) -> Json:
    document = _Document(examples)
    paths: Json = {}
    for route in ROUTES:
        operation = document.operation(Binding(route))
        paths.setdefault(f"/v1{route.path}", {})[route.method.lower()] = operation
    info = {
        "title": "Rollwright",
        "version": __version__,
        "description": "Modifier lookups, reproducible character rolls and exact odds.",
    }
    return {
        "openapi": "3.1.0",
        "info": info,
        "servers": [{"url": prefix or "/"}],
        "paths": paths,
        "components": {"schemas": document.schemas},
    }
