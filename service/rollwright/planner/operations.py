"""A validated operation, with a plan for each way in which its conditions fall."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import strawberry
from graphql import (
    DocumentNode,
    FragmentDefinitionNode,
    OperationDefinitionNode,
    SelectionSetNode,
    execute_sync,
    get_named_type,
    is_specified_scalar_type,
)

from rollwright.errors import Code
from rollwright.memory import Charge
from rollwright.planner.arguments import Values
from rollwright.planner.capacity import Capacity
from rollwright.planner.completion import Compiler
from rollwright.planner.faults import RequestError, core_fault
from rollwright.planner.json_cache import JsonCache
from rollwright.planner.plans import Plan
from rollwright.planner.roots import Root
from rollwright.planner.selections import Expansion, Prices, Selected, condition_names
from rollwright.planner.variables import Variables

_BYTES_PER_FIELD = 1000
_BYTES_PER_MICROSECOND = 10
"""Roughly what a plan takes to compile, going by the size of its operation."""
_BYTES_PER_TOKEN = 700


class Environment(NamedTuple):
    """What all of a planner's operations share."""

    schema: strawberry.Schema
    source: Any
    prices: Prices
    scalars: Mapping[str, Any]
    capacity: Capacity
    json_cache: JsonCache
    charge_cache: Callable[[int], None]


class Operation:
    def __init__(
        self, environment: Environment, document: DocumentNode, node: OperationDefinitionNode
    ) -> None:
        self._environment = environment
        self._node = node
        self._fragments = {
            each.name.value: each
            for each in document.definitions
            if isinstance(each, FragmentDefinitionNode)
        }
        self.kind: str = node.operation.value
        self.variables = Variables(
            environment.schema, node.variable_definitions or (), environment.scalars
        )
        selection_sets = [each.selection_set for each in (node, *self._fragments.values())]
        self._conditions = sorted(condition_names(selection_sets) & self.variables.types.keys())
        self._plans: dict[tuple[Any, ...], Plan] = {}
        source = document.loc.source.body if document.loc else ""
        self.size = 4 * len(source) + _BYTES_PER_TOKEN * document.token_count + 8192
        self.only_plan: Plan | None = None
        """Set unless variables may decide which fields are selected."""
        if not self._conditions:
            self.only_plan, plan_size = self._compile({})
            self.size += plan_size
        self.charge = Charge(self.size)
        """For callers to hold while they use it, since the cache may forget it meanwhile."""

    async def plan(self, variables: Values) -> Plan:
        if self.only_plan:
            return self.only_plan
        conditions = {name: variables.get(name) for name in self._conditions}
        key = tuple(conditions.values())
        if key not in self._plans:
            capacity, cost = self._environment.capacity, self.size // _BYTES_PER_MICROSECOND
            capacity.admit(cost)
            self._plans[key], size = await capacity.run(cost, partial(self._compile, conditions))
            size += 8 * len(key)
            self._environment.charge_cache(size)
            self.charge.resize(self.charge.size + size)
        return self._plans[key]

    def _compile(self, conditions: Values) -> tuple[Plan, int]:
        """A plan, and the bytes that it holds."""
        environment = self._environment
        schema = environment.schema._schema
        root_type = schema.get_root_type(self._node.operation)
        if root_type is None:
            raise RequestError.of(Code.INVALID_INPUT, f"The schema has no {self.kind}s.")
        expansion = Expansion(schema, self._fragments, conditions)
        fields = expansion.select(root_type, [self._node.selection_set])
        compiler = Compiler(environment.json_cache, environment.prices)
        roots = [self._root(selected, compiler) for selected in fields]
        plan = Plan(roots, environment.source, environment.capacity, writes=self.kind == "mutation")
        return plan, _BYTES_PER_FIELD * (1 + expansion.fields)

    def _root(self, selected: Selected, compiler: Compiler) -> Root:
        root = Root(selected, compiler, self._environment.prices, self.variables.types)
        if selected.name in ("__schema", "__type"):
            root.arguments = lambda variables: {"variables": variables}
            root.resolve = partial(self._introspect, selected)
        return root

    def _introspect(self, selected: Selected, _source: Any, variables: Values) -> Any:
        """Hands one field to the stock executor, with the only variables that it can use."""
        plain = tuple(
            each
            for each in self._node.variable_definitions or ()
            if is_specified_scalar_type(
                get_named_type(self.variables.types[each.variable.name.value])
            )
        )
        selection_set = SelectionSetNode(selections=tuple(selected.nodes))
        node = replace(self._node, selection_set=selection_set, variable_definitions=plain)
        document = DocumentNode(definitions=(node, *self._fragments.values()))
        result = execute_sync(self._environment.schema._schema, document, variable_values=variables)
        if result.errors or result.data is None:
            raise core_fault((result.errors or [])[0]).error
        return result.data[selected.key]
