"""GraphQL over HTTP."""

from codecs import BOM_UTF8
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec
from graphql import GraphQLField
from msgspec.json import encode

from rollwright.api.bodies import response_for
from rollwright.api.graphql.persisted import PersistedQueries, PersistedQuery
from rollwright.api.messages import JSON, Endpoint, Request, Response, not_json
from rollwright.errors import Code, RollwrightError, invalid_input
from rollwright.planner import LocatedError, Planner, RequestError
from rollwright.planner.variables import MALFORMED_JSON, MalformedVariablesError

_GRAPHQL_JSON = b"application/graphql-response+json"
_CONTENT_TYPES = {each: each + b"; charset=utf-8" for each in (JSON, _GRAPHQL_JSON)}
_PLAIN = _CONTENT_TYPES[JSON]
_VARY = (b"vary: Accept",)
_STATUSES = {Code.OVERLOADED: 503, Code.INTERNAL: 500, Code.PERSISTED_QUERY_NOT_FOUND: 200}
NO_VARIABLES = msgspec.Raw(b"{}")


class _Extensions(msgspec.Struct, rename="camel"):
    persisted_query: PersistedQuery | None = None


class GraphQLRequest(msgspec.Struct, rename="camel"):
    query: str | None = None
    operation_name: str | None = None
    variables: msgspec.Raw = NO_VARIABLES
    extensions: _Extensions | None = None


_decode_request = msgspec.json.Decoder(GraphQLRequest).decode
_decode_extensions = msgspec.json.Decoder(_Extensions | None).decode


def _refusal(errors: Sequence[LocatedError], status: int, content_type: bytes = _PLAIN) -> Response:
    body = encode({"errors": [located.formatted for located in errors]})
    codes = [located.error.code for located in errors]
    return Response(body, _STATUSES.get(codes[0], status), content_type, codes=codes)


def _refuse(error: RollwrightError, status: int | None = None) -> Response:
    return _refusal([LocatedError(error)], status or 400)


@lru_cache(maxsize=64)
def _content_type(accept: bytes) -> bytes:
    """The better liked of the two JSON types; the older one if neither is named."""
    qualities = {JSON: 0.0, _GRAPHQL_JSON: 0.0}
    for entry in accept.lower().replace(b" ", b"").split(b","):
        media_type, _, quality = entry.partition(b";q=")
        with suppress(ValueError):
            qualities[media_type.partition(b";")[0]] = float(quality.partition(b";")[0] or 1)
    is_newer = 0 < qualities[_GRAPHQL_JSON] >= qualities[JSON]
    return _CONTENT_TYPES[_GRAPHQL_JSON if is_newer else JSON]


def _read(request: Request) -> GraphQLRequest:
    try:
        if request.method == "POST":
            return _decode_request(request.body.removeprefix(BOM_UTF8))
        values = {name: texts[-1] for name, texts in request.query_values().items()}
        return GraphQLRequest(
            values.get("query"),
            values.get("operationName"),
            msgspec.Raw(values.get("variables") or "{}"),
            _decode_extensions(values.get("extensions") or "null"),
        )
    except MALFORMED_JSON as error:
        raise invalid_input(f"This is not a GraphQL request in JSON: {error}.") from None


def _require_request_keys(calls: Sequence[tuple[GraphQLField, dict[str, Any]]]) -> None:
    """A caller who sends `Idempotency-Key` will retry, but one header cannot key two writes."""
    for field, arguments in calls:
        keys = [each.request_key for each in arguments.values() if hasattr(each, "request_key")]
        if "requestKey" in field.args:
            keys.append(arguments.get("request_key"))
        if None in keys:
            message = "GraphQL does not read Idempotency-Key. Give each write a `requestKey`."
            raise RequestError.of(Code.INVALID_INPUT, message)


class GraphQLOverHttp:
    def __init__(self, planner: Planner, cache_control: bytes) -> None:
        self._planner = planner
        self._cache_control = cache_control
        self._persisted = PersistedQueries()

    def endpoint(self) -> Endpoint:
        return Endpoint("/graphql", "graphql", {"GET": self._answer, "POST": self._answer}, _refuse)

    async def _answer(self, request: Request) -> Response:
        is_post = request.method == "POST"
        if is_post and not request.has_json_body():
            return _refuse(not_json(), 415)
        params = _read(request)
        query, name = params.query, params.operation_name
        if params.extensions and params.extensions.persisted_query:
            query = self._persisted.resolve(params.extensions.persisted_query, query)
        if query is None:
            raise invalid_input("Give a `query`. To explore the API, open `graphiql` in a browser.")
        accept = request.headers.get(b"accept")
        content_type = _content_type(accept[:512]) if accept else _PLAIN
        planner = self._planner
        try:
            operation = planner.operations.get((query, name)) or await planner.operation(
                query, name
            )
            if operation.kind == "subscription":
                raise invalid_input("Subscribe over a WebSocket, with graphql-transport-ws.")
            if operation.kind == "mutation" and not is_post:
                response = _refuse(invalid_input("Send a mutation by POST."), 405)
                response.headers = [b"allow: POST"]
                return response
            variables = operation.variables.read(params.variables)
            if b"idempotency-key" in request.headers:
                _require_request_keys((await operation.plan_for(variables)).calls(variables))
            answer = await operation.execute(variables)
        except RequestError as error:
            is_plain = content_type is _PLAIN and not isinstance(error, MalformedVariablesError)
            return _refusal(error.errors, 200 if is_plain else 400, content_type)
        response = response_for(answer, None, 200, content_type)
        if answer.is_cacheable and not is_post:
            response.cache_control, response.headers = self._cache_control, _VARY
        return response
