"""Parses and validates a query with graphql-core.

Both steps leave cycles that would keep a whole document alive until a full garbage collection,
during which no request is answered. So the cycles are cut here.
"""

from functools import partial
from typing import Any

from graphql import (
    DocumentNode,
    GraphQLError,
    GraphQLSchema,
    Lexer,
    NoUndefinedVariablesRule,
    NoUnusedVariablesRule,
    Source,
    Token,
    VariablesInAllowedPositionRule,
    specified_rules,
    validate,
)
from graphql.language.parser import Parser
from graphql.validation.rules import overlapping_fields_can_be_merged

from rollwright import limits
from rollwright.errors import Code
from rollwright.planner.errors import MOST_ERRORS, RequestError

# The default lets one field, repeated 999 times, take most of a second to validate.
overlapping_fields_can_be_merged.MAX_COMPLEXITY_BUDGET = 40_000
# These go through the whole document once more, and a query of literals is seldom seen twice.
_VARIABLE_RULES = (NoUndefinedVariablesRule, NoUnusedVariablesRule, VariablesInAllowedPositionRule)
_RULES_WITHOUT_VARIABLES = [rule for rule in specified_rules if rule not in _VARIABLE_RULES]


def valid_document(schema: GraphQLSchema, query: str) -> DocumentNode:
    document = _parse(query)
    holders: list[object] = []

    def start(rule: Any, context: object) -> Any:
        holders.extend((context, visitor := rule(context)))
        return visitor

    needed = specified_rules if "$" in query else _RULES_WITHOUT_VARIABLES
    rules: Any = [partial(start, rule) for rule in needed]
    errors = validate(schema, document, rules, MOST_ERRORS)
    for holder in holders:
        vars(holder).clear()
    if errors:
        raise RequestError.from_core(errors)
    return document


def _parse(query: str) -> DocumentNode:
    lexer = Lexer(Source(query))
    token: Token | None = lexer.token
    parser = Parser(
        lexer.source, lexer=lexer, max_tokens=limits.QUERY_TOKENS, allow_empty_selection_sets=False
    )
    try:
        return parser.parse_document()
    except GraphQLError as error:
        raise RequestError.from_core([error]) from None
    except RecursionError:
        raise RequestError.of(Code.LIMIT_EXCEEDED, "The query is nested too deeply.") from None
    finally:
        while token:
            following, token.prev, token.next = token.next, None, None
            token = following
