"""A validated operation, with a plan for each outcome of its `@skip` and `@include`."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from contextlib import aclosing, nullcontext
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import strawberry
from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    GraphQLSchema,
    OperationDefinitionNode,
    SelectionSetNode,
    execute_sync,
    get_named_type,
    is_specified_scalar_type,
)
from msgspec.json import encode

from rollwright.caches import ByteCache
from rollwright.callers import holding
from rollwright.errors import Code
from rollwright.memory import Charge
from rollwright.planner.answers import LARGE_ANSWER_COST, Answer
from rollwright.planner.arguments import Values
from rollwright.planner.completion import Compiler
from rollwright.planner.errors import RequestError, from_core_error
from rollwright.planner.json_cache import JsonCache
from rollwright.planner.plans import Plan
from rollwright.planner.roots import RootField
from rollwright.planner.scheduler import Scheduler
from rollwright.planner.selections import FieldCollector, Prices, condition_names
from rollwright.planner.variables import Variables

_BYTES_PER_FIELD = 1000
_BYTES_PER_MICROSECOND = 10
"""Roughly what a plan takes to compile, going by the size of its operation."""
_BYTES_PER_TOKEN = 700
_LARGE_OPERATION_BYTES = 128 * 1024
_COPIES_OF_AN_ANSWER = 3
"""Its data, and a body each for GraphQL and REST."""


class Shared(NamedTuple):
    """What all of a planner's operations share."""

    schema: strawberry.Schema
    source: Any
    prices: Prices
    scalars: Mapping[str, Any]
    scheduler: Scheduler
    json_cache: JsonCache
    answers: ByteCache[tuple[object, bytes], Answer]
    """Costly answers that never change, by their plan and variables."""
    charge_cache: Callable[[int], None]


class _Syntax(NamedTuple):
    node: OperationDefinitionNode
    fragments: dict[str, FragmentDefinitionNode]


class Operation:
    def __init__(
        self, shared: Shared, document: DocumentNode, node: OperationDefinitionNode
    ) -> None:
        self._shared = shared
        fragments = [each for each in document.definitions if type(each) is FragmentDefinitionNode]
        syntax = _Syntax(node, {each.name.value: each for each in fragments})
        self.kind: str = node.operation.value
        self.variables = Variables(shared.schema, node.variable_definitions or (), shared.scalars)
        selection_sets = [each.selection_set for each in (node, *fragments)]
        self._conditions = sorted(condition_names(selection_sets) & self.variables.types.keys())
        self._syntax = syntax if self._conditions else None
        """Kept only if more plans may be needed: it is much for the collector to go through."""
        self._plans: dict[tuple[Any, ...], Plan] = {}
        source = document.loc.source.body if document.loc else ""
        self.size = 4 * len(source) + _BYTES_PER_TOKEN * document.token_count + 8192
        self.only_plan: Plan | None = None
        """Set unless variables may decide which fields are selected."""
        if not self._conditions:
            self.only_plan, plan_size = self._compile(syntax, {})
            self.size += plan_size
        self._charge = Charge(self.size)
        """Callers hold this while they use the operation, since the cache may forget it."""

    def execute(self, variables: Values) -> Awaitable[Answer]:
        """Runs a query or a mutation. Raises RequestError if it is refused as a whole."""
        plan = self.only_plan
        if plan is None or plan.cache_token or self._charge.size >= _LARGE_OPERATION_BYTES:
            return self._cached_or_run(variables)
        return plan.run(variables)

    async def _cached_or_run(self, variables: Values) -> Answer:
        plan = self.only_plan or await self.plan_for(variables)
        key = (plan.cache_token, encode(variables)) if plan.cache_token else None
        if key and (answer := self._shared.answers.get(key)):
            answer.bodies = answer.bodies or {}
            return answer
        is_large = self._charge.size >= _LARGE_OPERATION_BYTES
        with holding(self._charge) if is_large else nullcontext():
            answer = await plan.run(variables)
        if key and answer.is_cacheable and answer.cost < LARGE_ANSWER_COST:
            size = len(key[1]) + _COPIES_OF_AN_ANSWER * len(encode(answer.data)) + 1024
            self._shared.answers.keep(key, answer, size)
        return answer

    async def subscribe(self, variables: Values) -> AsyncGenerator[Answer]:
        """Gives a subscription's answers, or the one answer of any other operation."""
        with holding(self._charge):
            if self.kind != "subscription":
                yield await self.execute(variables)
                return
            plan = await self.plan_for(variables)
            async with aclosing(plan.stream(variables)) as answers:
                async for answer in answers:
                    yield answer
                    if answer.data:  # It has been sent, but the caller may still refer to it.
                        answer.data.clear()

    async def plan_for(self, variables: Values) -> Plan:
        if self.only_plan:
            return self.only_plan
        assert self._syntax
        conditions = {name: variables.get(name) for name in self._conditions}
        key = tuple(conditions.values())
        if key not in self._plans:
            scheduler, cost = self._shared.scheduler, self.size // _BYTES_PER_MICROSECOND
            scheduler.admit(cost)
            work = partial(self._compile, self._syntax, conditions)
            self._plans[key], size = await scheduler.run(cost, work)
            size += 8 * len(key)
            self._shared.charge_cache(size)
            self._charge.resize(self._charge.size + size)
        return self._plans[key]

    def _compile(self, syntax: _Syntax, conditions: Values) -> tuple[Plan, int]:
        """A plan, and the bytes that it holds."""
        shared = self._shared
        schema = shared.schema._schema
        root_type = schema.get_root_type(syntax.node.operation)
        if root_type is None:
            raise RequestError.of(Code.INVALID_INPUT, f"The schema has no {self.kind}s.")
        collector = FieldCollector(schema, syntax.fragments, conditions)
        groups = collector.collect(root_type, [syntax.node.selection_set])
        fields = [collector.select(root_type, nodes) for nodes in groups]
        compiler, types = Compiler(shared.json_cache, shared.prices), self.variables.types
        roots = []
        for selected, nodes in zip(fields, groups, strict=True):
            arguments = nodes[0].arguments or ()
            root = RootField(selected, arguments, shared.source, compiler, shared.prices, types)
            if selected.name in ("__schema", "__type"):
                root.arguments = lambda variables: {"variables": variables}
                root.resolver = partial(_introspect, schema, _only(nodes, syntax, types))
            roots.append(root)
        plan = Plan(roots, shared.scheduler, writes=self.kind == "mutation")
        return plan, _BYTES_PER_FIELD * (1 + collector.fields)


def _only(nodes: list[FieldNode], syntax: _Syntax, types: Mapping[str, Any]) -> DocumentNode:
    """One introspection field as a document, with the only variables that it can use."""
    plain = tuple(
        each
        for each in syntax.node.variable_definitions or ()
        if is_specified_scalar_type(get_named_type(types[each.variable.name.value]))
    )
    selection_set = SelectionSetNode(selections=tuple(nodes))
    node = replace(syntax.node, selection_set=selection_set, variable_definitions=plain)
    return DocumentNode(definitions=(node, *syntax.fragments.values()))


def _introspect(schema: GraphQLSchema, document: DocumentNode, variables: Values) -> Any:
    result = execute_sync(schema, document, variable_values=variables)
    if result.errors or result.data is None:
        raise from_core_error((result.errors or [])[0]).error
    [value] = result.data.values()
    return value
