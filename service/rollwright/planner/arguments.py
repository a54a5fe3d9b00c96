"""Compiles a root field's arguments into a closure over the variables."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from graphql import (
    ArgumentNode,
    GraphQLList,
    GraphQLNonNull,
    ListValueNode,
    ObjectFieldNode,
    ObjectValueNode,
    ValueNode,
    VariableNode,
    get_nullable_type,
)
from graphql.utilities import coerce_input_literal, value_from_ast_untyped

from rollwright.errors import invalid_input
from rollwright.planner.selections import definition_of
from rollwright.planner.variables import to_python

Values = dict[str, Any]
Build = Callable[[Values], Any]


def keywords_builder(
    nodes: Iterable[ArgumentNode | ObjectFieldNode],
    declared: Mapping[str, Any],
    variable_types: Mapping[str, Any],
) -> Callable[[Values], Values]:
    """An absent variable leaves its keyword out, so that Python's default applies."""
    constants: Values = {}
    passed: list[tuple[str, str]] = []
    built: list[tuple[str, Build]] = []
    null_checks: list[Build] = []
    for node in nodes:
        position = declared[node.name.value]
        keyword = definition_of(position).python_name
        value = node.value
        if not _has_variables(value):
            constants[keyword] = _constant(value, position.type)
        elif isinstance(value, VariableNode):
            passed.append((keyword, value.name.value))
            if _may_be_wrongly_null(value, position.type, variable_types):
                null_checks.append(_variable_reader(value.name.value, refuses_null=True))
        else:
            built.append((keyword, _builder(value, position.type, variable_types)))

    def build_keywords(variables: Values) -> Values:
        keywords = constants.copy()
        for keyword, name in passed:
            if name in variables:
                keywords[keyword] = variables[name]
        for keyword, build in built:
            keywords[keyword] = build(variables)
        for check in null_checks:
            check(variables)
        return keywords

    return build_keywords


def _has_variables(node: ValueNode) -> bool:
    if isinstance(node, ListValueNode):
        return any(map(_has_variables, node.values))
    if isinstance(node, ObjectValueNode):
        return any(_has_variables(field.value) for field in node.fields)
    return isinstance(node, VariableNode)


def _constant(node: ValueNode, type_: Any) -> Any:
    return to_python(coerce_input_literal(node, type_), type_)


def _may_be_wrongly_null(node: VariableNode, type_: Any, variable_types: Mapping[str, Any]) -> bool:
    """A nullable variable may stand in a non-null position, if either has a default."""
    is_nullable = not isinstance(variable_types.get(node.name.value), GraphQLNonNull)
    return is_nullable and isinstance(type_, GraphQLNonNull)


def _builder(node: ValueNode, type_: Any, variable_types: Mapping[str, Any]) -> Build:
    if not _has_variables(node):
        constant = _constant(node, type_)
        return lambda _: constant
    if isinstance(node, VariableNode):
        return _variable_reader(node.name.value, _may_be_wrongly_null(node, type_, variable_types))
    type_ = get_nullable_type(type_)
    if isinstance(type_, GraphQLList):
        items = node.values if isinstance(node, ListValueNode) else (node,)
        builders = [_builder(item, type_.of_type, variable_types) for item in items]
        return lambda variables: [build(variables) for build in builders]
    if not isinstance(node, ObjectValueNode) or not hasattr(type_, "fields"):
        return lambda variables: type_.coerce_input_value(value_from_ast_untyped(node, variables))
    shape = definition_of(type_).origin
    build_fields = keywords_builder(node.fields, type_.fields, variable_types)
    return lambda variables: shape(**build_fields(variables))


def _variable_reader(name: str, refuses_null: bool) -> Build:
    def read(variables: Values) -> Any:
        if refuses_null and variables.get(name, True) is None:
            raise invalid_input(f"The variable ${name} must not be null here.")
        return variables.get(name)

    return read
