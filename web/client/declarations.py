"""Generates the client's routes and types from the API. scripts/generate runs it."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from graphql import (
    GraphQLEnumType,
    GraphQLInputObjectType,
    GraphQLList,
    GraphQLNonNull,
    GraphQLObjectType,
    get_named_type,
    get_nullable_type,
)

from rollwright.api.graphql.schema import schema
from rollwright.api.rest.bindings import Binding
from rollwright.api.rest.routes import ROUTES

SOURCES = Path(__file__).parent / "src"
HEADER = "// Generated from the API by scripts/generate.\n"
SCALARS = {"Int": "number", "Float": "number", "Boolean": "boolean", "Seed": "string | number"}
SCALARS |= dict.fromkeys(["ID", "String", "DateTime"], "string")
# A field's POST route where it has one, which keeps receipts out of URLs.
BINDINGS = {route.field: Binding(route) for route in ROUTES}
BINDINGS |= {route.field: Binding(route) for route in ROUTES if route.method == "POST"}
CALL_TYPES = """export interface CallOptions {
  signal?: AbortSignal;
}
export interface FieldOptions {
  /** Dotted paths into the result, to keep or, after a `-`, to leave out. */
  fields: string | readonly string[];
}
export type DeepPartial<T> = T extends Array<infer Item>
  ? Array<DeepPartial<Item>>
  : T extends object
    ? { [Key in keyof T]?: DeepPartial<T[Key]> }
    : T;
export interface Call<Values, Result> {
  (values: Values, options: CallOptions & FieldOptions): Promise<DeepPartial<Result>>;
  (values: Values, options?: CallOptions): Promise<Result>;
}"""


def typescript(type_: Any) -> str:
    inner = get_nullable_type(type_)
    is_list = isinstance(inner, GraphQLList)
    text = f"Array<{typescript(inner.of_type)}>" if is_list else SCALARS.get(inner.name, inner.name)
    return text if isinstance(type_, GraphQLNonNull) else f"{text} | null"


def members(fields: Mapping[str, Any], is_input: bool) -> Iterator[str]:
    for name, field in fields.items():
        mark = "?" if is_input and not isinstance(field.type, GraphQLNonNull) else ""
        yield f"{name}{mark}: {typescript(field.type)};"


def declared_types() -> Iterator[str]:
    for name, type_ in sorted(schema._schema.type_map.items()):
        if name.startswith("_") or name in ("Query", "Mutation", "Subscription"):
            continue
        if isinstance(type_, GraphQLEnumType):
            yield f"export type {name} = {' | '.join(map(json.dumps, type_.values))};"
        elif isinstance(type_, GraphQLObjectType | GraphQLInputObjectType):
            lines = members(type_.fields, isinstance(type_, GraphQLInputObjectType))
            yield f"export interface {name} {{\n" + "".join(f"  {x}\n" for x in lines) + "}"


def declared_call(field: str, binding: Binding) -> str:
    values = " ".join(members(binding.in_path | binding.others, True))
    result = typescript(binding.field.type).removesuffix(" | null")
    if only := binding.route.only:
        item = result.removeprefix("Array<").removesuffix(">")
        result = f"Array<Pick<{item}, {' | '.join(map(json.dumps, only))}>>"
    return f"  {field}: Call<{f'{{ {values} }}' if values else '{} | void'}, {result}>;"


def types_file() -> str:
    calls = [declared_call(field, binding) for field, binding in BINDINGS.items()]
    return "\n".join(
        [HEADER, *declared_types(), CALL_TYPES, "export interface Calls {", *calls, "}\n"]
    )


def route_line(field: str, binding: Binding) -> str:
    route = {"method": binding.route.method, "path": f"v1{binding.route.path}"}
    # Either makes a retry give the first answer.
    for name in ("requestKey", "seed"):
        if name in binding.others:
            route.setdefault("drawn", name)
    return f"  {field}: {{ {', '.join(f'{k}: {json.dumps(v)}' for k, v in route.items())} }},"


def field_types(type_: Any) -> dict[str, dict[str, str | None]]:
    """Each object type under this one, with its fields' own object types, or null for a leaf."""
    inner = {name: get_named_type(field.type) for name, field in type_.fields.items()}
    objects = {name: each for name, each in inner.items() if isinstance(each, GraphQLObjectType)}
    types = {type_.name: dict.fromkeys(inner) | {name: each.name for name, each in objects.items()}}
    for each in objects.values():
        types |= field_types(each)
    return types


def routes_file() -> str:
    update = field_types(get_named_type(BINDINGS["roomEvents"].field.type))
    return "\n".join(
        [
            HEADER,
            "/** @type {Record<string, {method: string, path: string, drawn?: string}>} */",
            "export const ROUTES = {",
            *(route_line(field, binding) for field, binding in BINDINGS.items()),
            "};\n",
            "/** @type {Record<string, Record<string, string | null>>} */",
            "export const FEED_TYPES = {",
            *(f"  {name}: {json.dumps(fields)}," for name, fields in update.items()),
            "};\n",
        ]
    )


FILES = {SOURCES / "types.d.ts": types_file, SOURCES / "routes.js": routes_file}

if __name__ == "__main__":
    for path, make in FILES.items():
        path.write_text(make())
