"""Joins a route to its root field: its parameters, and the operation that it runs."""

import re
from typing import Any, NamedTuple

from graphql import GraphQLNonNull, get_named_type

from rollwright.api.graphql.schema import schema
from rollwright.api.rest.fields import selection_set
from rollwright.api.rest.routes import Route

_SPREAD = ("input", "edit")
_NOT_IN_QUERIES = ("actor", "setRules")


class Parameter(NamedTuple):
    name: str
    type: Any
    description: str
    argument: str
    """The same as `name`, unless it is a field of a spread argument."""

    @property
    def is_required(self) -> bool:
        return isinstance(self.type, GraphQLNonNull)


class Binding:
    def __init__(self, route: Route) -> None:
        self.route = route
        query: Any = schema._schema.query_type
        mutation: Any = schema._schema.mutation_type
        self._kind = "query" if route.field in query.fields else "mutation"
        self.field = (query if self._kind == "query" else mutation).fields[route.field]
        parameters = [
            Parameter(name, each.type, each.description, argument)
            for argument, declared in self.field.args.items()
            for name, each in (
                get_named_type(declared.type).fields
                if argument in _SPREAD
                else {argument: declared}
            ).items()
        ]
        names_in_path = re.findall(r"\{(\w+)\}", route.path)
        self.in_path = {each.name: each for each in parameters if each.name in names_in_path}
        self.others = {
            each.name: each
            for each in parameters
            if each.name not in names_in_path
            and (route.method == "POST" or each.name not in _NOT_IN_QUERIES)
        }

    @property
    def operation(self) -> str:
        """Selects every field."""
        return self.operation_for("")

    def operation_for(self, fields: str) -> str:
        """Each parameter is a variable of its own name."""
        parameters = [*self.in_path.values(), *self.others.values()]
        variables = " ".join(f"${each.name}: {each.type}" for each in parameters)
        passed = {
            argument: " ".join(f"{p.name}: ${p.name}" for p in parameters if p.argument == argument)
            for argument in self.field.args
        }
        arguments = " ".join(
            f"{argument}: {{{text}}}" if argument in _SPREAD else text
            for argument, text in passed.items()
        )
        selection = selection_set(self.field.type, fields, self.route.only)
        if not parameters:
            return f"{self._kind} {{ {self.route.field} {selection} }}"
        return f"{self._kind}({variables}) {{ {self.route.field}({arguments}) {selection} }}"
