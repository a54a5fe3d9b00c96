"""Answers REST requests."""

import asyncio
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable
from typing import Any

import msgspec
from graphql import get_named_type, get_nullable_type, is_list_type

from rollwright.api.bodies import response_for
from rollwright.api.messages import JSON, Endpoint, Handler, Request, Response, not_json, problem
from rollwright.api.rest.bindings import Binding, Parameter
from rollwright.api.rest.fields import FIELDS
from rollwright.api.rest.idempotency import apply_key
from rollwright.api.rest.routes import ROUTES
from rollwright.caches import ByteCache
from rollwright.errors import Code, RollwrightError, invalid_input
from rollwright.planner import Operation, Planner, RequestError
from rollwright.planner.variables import MALFORMED_JSON
from rollwright.text import misspelt, quoted, whole_number

_decode_body = msgspec.json.Decoder(dict[str, Any]).decode
_queries: ByteCache[tuple[Binding, str], str] = ByteCache(1024 * 1024)
"""The GraphQL of each route, for each value of `fields` that callers use."""


def _integer(name: str, text: str) -> int:
    number = int(text) if len(text) < 9 and text.isdecimal() else whole_number(text)
    if number is None:
        raise invalid_input(
            f"{name} must be a whole number of at most 9 digits, not {quoted(text)}."
        )
    return number


def _score(name: str, text: str) -> dict[str, Any]:
    attribute, colon, score = text.rpartition(":")
    if not colon:
        raise invalid_input(f"Write each of the {name} as attribute:score, not {quoted(text)}.")
    return {"attribute": attribute, "score": _integer("A score", score)}


def _text(_name: str, text: str) -> str:
    return text


_FROM_TEXT: dict[str, Callable[[str, str], Any]] = {"Int": _integer, "ScoreInput": _score}


def _from_texts(parameter: Parameter, texts: list[str]) -> Any:
    """A list is repeated, or separated by commas."""
    read = _FROM_TEXT.get(get_named_type(parameter.type).name, _text)
    if is_list_type(get_nullable_type(parameter.type)):
        return [read(parameter.name, item) for text in texts for item in text.split(",") if item]
    if len(texts) > 1:
        raise invalid_input(f"{parameter.name} is given twice. Give it once.")
    return read(parameter.name, texts[0])


class _RestHandler:
    def __init__(
        self, binding: Binding, planner: Planner, compiling: asyncio.Lock, cache_control: bytes
    ) -> None:
        self._binding = binding
        self._route = binding.route
        self._planner = planner
        self._compiling = compiling
        self._whole: Operation | None = None
        """The operation that selects every field."""
        self._cache_control = cache_control if binding.route.method == "GET" else None
        self._numbers = [name for name, each in binding.in_path.items() if str(each.type) == "Int!"]

    async def _compile_whole(self) -> Operation:
        """It takes too long for the event loop, but must not queue behind callers' heavy work."""
        async with self._compiling:
            if self._whole is None:
                binding, compile_query = self._binding, self._planner.compile
                self._whole = await asyncio.to_thread(lambda: compile_query(binding.operation))
        return self._whole

    async def _operation_for(self, fields: str) -> Operation:
        key = (self._binding, fields)
        if (query := _queries.get(key)) is None:
            query = self._binding.operation_for(fields)
            _queries.keep(key, query, 256 + 4 * len(fields) + len(query))
        return await self._planner.operation(query, None)

    async def answer(self, request: Request) -> Response:
        route = self._route
        values: dict[str, Any] = request.path_values
        for name in self._numbers:
            values[name] = _integer(name, values[name])
        texts = request.query_values() if request.query else {}
        fields = ",".join(texts.pop(FIELDS, ()))
        if route.method == "POST":
            if request.body and not request.has_json_body():
                return problem(not_json(), 415)
            if texts:
                raise invalid_input(
                    f"A POST takes its values in the JSON body. Only `{FIELDS}` goes in the URL."
                )
            values = self._from_body(request) | values
        elif texts:
            self._refuse_unknown(texts)
            values |= {name: _from_texts(self._binding.others[name], texts[name]) for name in texts}
        try:
            if fields:
                operation = await self._operation_for(fields)
            else:
                operation = self._whole or await self._compile_whole()
            answer = await operation.execute(operation.variables.read_strictly(values))
        except RequestError as error:
            return self._problem(error.errors[0].error, request)
        if answer.errors:
            return self._problem(answer.errors[0].error, request)
        response = response_for(answer, route.field, route.status, JSON)
        if answer.is_cacheable:
            response.cache_control = self._cache_control
        return response

    def _from_body(self, request: Request) -> dict[str, Any]:
        try:
            body = _decode_body(request.body.removeprefix(BOM_UTF8) or b"{}")
        except MALFORMED_JSON as error:
            raise invalid_input(f"The body is not a JSON object: {error}.") from None
        self._refuse_unknown(body)
        if (key := request.headers.get(b"idempotency-key")) is not None:
            apply_key(key, body, self._route.field, self._binding.others)
        return body

    def _refuse_unknown(self, names: Iterable[str]) -> None:
        for name in names:
            if name == FIELDS:
                raise invalid_input(f"`{FIELDS}` goes in the URL's query, not in the body.")
            if name not in self._binding.others:
                raise invalid_input(misspelt("parameter", name, self._binding.others))

    def _problem(self, error: RollwrightError, request: Request) -> Response:
        if (
            error.code is Code.INVALID_FORMULA
            and request.method != "POST"
            and b"+" in request.query
        ):
            hinted = f"{error.message} In a URL, + is a space: write a plus as %2B."
            error = RollwrightError(error.code, hinted, **error.details)
        names = {Code.UNKNOWN_SYSTEM: {"system", "id"}, Code.UNKNOWN_ATTRIBUTE: {"attribute"}}
        is_from_body = error.code in names and names[error.code].isdisjoint(self._binding.in_path)
        response = problem(error, 422 if is_from_body else None)
        response.operation = self._route.field
        return response


def rest_endpoints(planner: Planner, cache_control: bytes) -> list[Endpoint]:
    handlers: dict[str, dict[str, Handler]] = {}
    compiling = asyncio.Lock()
    for route in ROUTES:
        handler = _RestHandler(Binding(route), planner, compiling, cache_control)
        handlers.setdefault(f"/v1{route.path}", {})[route.method] = handler.answer
    return [Endpoint(path, "rest", by_method) for path, by_method in handlers.items()]
