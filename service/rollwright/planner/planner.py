"""Compiles operations, and keeps them."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import strawberry
from graphql import get_operation_ast

from rollwright import limits
from rollwright.caches import ByteCache
from rollwright.errors import Code
from rollwright.planner.documents import valid_document
from rollwright.planner.errors import RequestError
from rollwright.planner.json_cache import JsonCache, SharedTypes
from rollwright.planner.operations import Operation, Shared
from rollwright.planner.scheduler import Scheduler
from rollwright.planner.selections import Prices
from rollwright.shapes import Int

_OPERATIONS_BYTES = 16 * 1024 * 1024
"""One that selects most of a character takes half a megabyte, and an app may use dozens."""
_JSON_CACHE_BYTES = 12 * 1024 * 1024
_ANSWERS_BYTES = 6 * 1024 * 1024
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
        scheduler: Scheduler,
        scalars: Mapping[str, Any],
        shared_types: SharedTypes,
    ) -> None:
        self.operations: ByteCache[tuple[str, str | None], Operation] = ByteCache(_OPERATIONS_BYTES)
        self._shared = Shared(
            schema,
            source,
            prices,
            {**_EXACT_SCALARS, **scalars},
            scheduler,
            JsonCache(_JSON_CACHE_BYTES, shared_types),
            ByteCache(_ANSWERS_BYTES),
            self.operations.charge,
        )

    async def operation(self, query: str, name: str | None) -> Operation:
        if known := self.operations.get((query, name)):
            return known
        scheduler = self._shared.scheduler
        cost = _COST_PER_CHARACTER * min(len(query), 4 * limits.QUERY_TOKENS)
        scheduler.admit(cost)
        operation = await scheduler.run(cost, partial(self.compile, query, name))
        return self.operations.keep((query, name), operation, operation.size + 4 * len(name or ""))

    def compile(self, query: str, name: str | None = None) -> Operation:
        document = valid_document(self._shared.schema._schema, query)
        node = get_operation_ast(document, name or None)
        if node is None:
            message = "Set operationName to the name of one of the document's operations."
            raise RequestError.of(Code.INVALID_INPUT, message)
        return Operation(self._shared, document, node)
