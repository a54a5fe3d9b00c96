"""Expands an operation's fragments and conditions into a tree of fields, and prices it."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from sys import intern
from typing import Any, NamedTuple

from graphql import (
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLField,
    GraphQLObjectType,
    GraphQLSchema,
    InlineFragmentNode,
    SelectionNode,
    SelectionSetNode,
    VariableNode,
    get_named_type,
    get_nullable_type,
    is_abstract_type,
    is_list_type,
)
from msgspec import Struct

from rollwright import limits
from rollwright.errors import Code
from rollwright.planner.errors import Location, RequestError

BYTES_PER_UNIT = 16
_INTROSPECTION_WEIGHT = 8
_LONG_KEY = 64
_MOST_VISITS = 10 * limits.QUERY_FIELDS
_LEAF: Mapping[Any, Any] = {}


def definition_of(element: Any) -> Any:
    """Strawberry's record of one of graphql-core's types, fields or arguments."""
    return element.extensions["strawberry-definition"]


class Prices(NamedTuple):
    """By `Type.field`: a list's usual length, and what a long text costs beyond a plain field."""

    lengths: Mapping[str, int]
    texts: Mapping[str, int]
    usual_length: int
    free_items: Container[str] = ()
    """The types of which a list costs no more than an empty one."""


class SelectedField(Struct, frozen=True, gc=False):
    """One key of an answer. It holds none of the syntax tree, which is ten times its size."""

    key: str
    name: str
    parent: GraphQLObjectType
    field: GraphQLField
    locations: tuple[Location, ...]
    children: Mapping[GraphQLObjectType, list[SelectedField]]
    """By the object types that its value may have; empty for a leaf."""

    def cost(self, prices: Prices, *, with_lists: bool = True) -> int:
        """Of one value of this field, with its lists at their usual lengths or else empty."""
        own = 1 + len(self.key) // BYTES_PER_UNIT
        if self.parent.name.startswith("__"):
            own *= _INTROSPECTION_WEIGHT
        coordinate = f"{self.parent.name}.{self.name}"
        if not is_list_type(get_nullable_type(self.field.type)):
            return own + prices.texts.get(coordinate, 0) + self.item_cost(prices, with_lists)
        if not with_lists or get_named_type(self.field.type).name in prices.free_items:
            return own
        length = prices.lengths.get(coordinate, prices.usual_length)
        return own + length * (1 + prices.texts.get(coordinate, 0) + self.item_cost(prices, True))

    def item_cost(self, prices: Prices, with_lists: bool) -> int:
        costs = (
            sum(child.cost(prices, with_lists=with_lists) for child in fields)
            for fields in self.children.values()
        )
        return max(costs, default=0)

    def repeats(self) -> int:
        """How often aliases ask for the same part of this field's value."""
        return max(Counter(self._paths("")).values())

    def _paths(self, above: str) -> Iterator[str]:
        yield (path := f"{above}/{self.parent.name}.{self.name}")
        for fields in self.children.values():
            for child in fields:
                yield from child._paths(path)


class FieldCollector:
    def __init__(
        self,
        schema: GraphQLSchema,
        fragments: Mapping[str, FragmentDefinitionNode],
        conditions: Mapping[str, Any],
    ) -> None:
        self._schema = schema
        self._fragments = fragments
        self._conditions = conditions
        self.fields = 0
        self._visits = 0

    def collect(
        self, parent: GraphQLObjectType, sets: Iterable[SelectionSetNode], depth: int = 1
    ) -> list[list[FieldNode]]:
        """The nodes of each key."""
        grouped: dict[str, list[FieldNode]] = {}
        spread: set[str] = set()
        for selection_set in sets:
            for node in self._field_nodes(parent, selection_set, spread):
                grouped.setdefault((node.alias or node.name).value, []).append(node)
        self.fields += sum(1 + len(key) // _LONG_KEY for key in grouped)
        if self.fields > limits.QUERY_FIELDS or depth > limits.QUERY_DEPTH:
            raise _too_large()
        return list(grouped.values())

    def select(
        self, parent: GraphQLObjectType, nodes: list[FieldNode], depth: int = 1
    ) -> SelectedField:
        # Plans have thousands of fields, so they share their names and one empty `children`.
        name = intern(nodes[0].name.value)
        key = nodes[0].alias.value if nodes[0].alias else name
        field = self._schema.get_field(parent, name)
        assert field is not None
        sets = [node.selection_set for node in nodes if node.selection_set]
        named: Any = get_named_type(field.type)
        types = self._schema.get_possible_types(named) if is_abstract_type(named) else [named]
        children = {
            type_: [
                self.select(type_, each, depth + 1) for each in self.collect(type_, sets, depth + 1)
            ]
            for type_ in types
            if sets
        }
        tokens = [node.loc.start_token for node in nodes if node.loc]
        locations = tuple([(token.line, token.column) for token in tokens])
        return SelectedField(key, name, parent, field, locations, children or _LEAF)

    def _field_nodes(
        self, parent: GraphQLObjectType, selection_set: SelectionSetNode, spread: set[str]
    ) -> Iterator[FieldNode]:
        self._visits += len(selection_set.selections)
        if self._visits > _MOST_VISITS:
            raise _too_large()
        for node in filter(self._is_included, selection_set.selections):
            fragment: InlineFragmentNode | FragmentDefinitionNode
            if isinstance(node, FieldNode):
                yield node
                continue
            if isinstance(node, FragmentSpreadNode):
                if node.name.value in spread:
                    continue
                spread.add(node.name.value)
                fragment = self._fragments[node.name.value]
            else:
                assert isinstance(node, InlineFragmentNode)
                fragment = node
            if not fragment.type_condition or self._is_a(
                parent, fragment.type_condition.name.value
            ):
                yield from self._field_nodes(parent, fragment.selection_set, spread)

    def _is_a(self, parent: GraphQLObjectType, type_name: str) -> bool:
        wanted: Any = self._schema.get_type(type_name)
        return wanted is parent or (
            is_abstract_type(wanted) and self._schema.is_sub_type(wanted, parent)
        )

    def _is_included(self, node: SelectionNode) -> bool:
        for directive in node.directives or ():
            if directive.name.value in ("skip", "include") and directive.arguments:
                test: Any = directive.arguments[0].value
                is_variable = isinstance(test, VariableNode)
                value = self._conditions[test.name.value] if is_variable else test.value
                if value is None:
                    message = f"The condition ${test.name.value} must be true or false, not null."
                    raise RequestError.of(Code.INVALID_INPUT, message)
                if value == (directive.name.value == "skip"):
                    return False
        return True


def condition_names(selection_sets: Iterable[SelectionSetNode]) -> set[str]:
    """The variables that directives use, at any depth."""
    names: set[str] = set()
    pending = list(selection_sets)
    while pending:
        for node in pending.pop().selections:
            for directive in node.directives or ():
                values = (argument.value for argument in directive.arguments or ())
                names.update(each.name.value for each in values if isinstance(each, VariableNode))
            if below := getattr(node, "selection_set", None):
                pending.append(below)
    return names


def _too_large() -> RequestError:
    return RequestError.of(
        Code.LIMIT_EXCEEDED,
        f"With its fragments written out, the query has more than {limits.QUERY_FIELDS:,} fields"
        f" or {limits.QUERY_DEPTH} levels. Ask for less.",
    )
