"""Compiles operations, and keeps them."""

from collections.abc import Container, Mapping
from functools import partial
from typing import Any

import strawberry
from graphql import get_operation_ast

from rollwright import limits
from rollwright.caches import ByteCache
from rollwright.errors import Code
from rollwright.planner.capacity import Capacity
from rollwright.planner.documents import valid_document
from rollwright.planner.faults import RequestError
from rollwright.planner.json_cache import JsonCache
from rollwright.planner.operations import Environment, Operation
from rollwright.planner.selections import Prices
from rollwright.shapes import Int

_OPERATIONS_BYTES = 8 * 1024 * 1024
_JSON_CACHE_BYTES = 12 * 1024 * 1024
_COST_PER_CHARACTER = 12
_EXACT_SCALARS = {"Int": Int, "String": str, "ID": str, "Boolean": bool}


class Planner:
    """Compiles a schema's operations, whose resolvers are given `source`.

    `scalars` gives the Python types of those custom scalars that parse to their JSON value.
    `shared_types` names the types whose values recur in many answers, so that their JSON is cached.
    """

    def __init__(
        self,
        schema: strawberry.Schema,
        source: Any,
        prices: Prices,
        capacity: Capacity,
        scalars: Mapping[str, Any],
        shared_types: Container[str] = (),
    ) -> None:
        self.operations: ByteCache[tuple[str, str | None], Operation] = ByteCache(_OPERATIONS_BYTES)
        self._environment = Environment(
            schema,
            source,
            prices,
            {**_EXACT_SCALARS, **scalars},
            capacity,
            JsonCache(_JSON_CACHE_BYTES, shared_types),
            self.operations.charge,
        )

    async def operation(self, query: str, name: str | None) -> Operation:
        if known := self.operations.get((query, name)):
            return known
        capacity = self._environment.capacity
        cost = _COST_PER_CHARACTER * min(len(query), 4 * limits.QUERY_TOKENS)
        capacity.admit(cost)
        operation = await capacity.run(cost, partial(self.compile, query, name))
        return self.operations.keep((query, name), operation, operation.size + 4 * len(name or ""))

    def compile(self, query: str, name: str | None = None) -> Operation:
        document = valid_document(self._environment.schema._schema, query)
        node = get_operation_ast(document, name or None)
        if node is None:
            message = "Set operationName to the name of one of the document's operations."
            raise RequestError.of(Code.INVALID_INPUT, message)
        return Operation(self._environment, document, node)
