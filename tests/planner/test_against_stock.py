"""Planned and stock execution give the same answer to generated operations."""

import asyncio
import json
import logging
from enum import Enum
from random import Random
from typing import Annotated

import msgspec
import pytest
import strawberry
from graphql import (
    GraphQLEnumType,
    GraphQLInputObjectType,
    GraphQLList,
    GraphQLNonNull,
    GraphQLUnionType,
    get_introspection_query,
    get_named_type,
    is_leaf_type,
)

from rollwright.api.graphql.schema import schema as real_schema
from rollwright.errors import RollwrightError, invalid_input
from rollwright.planner import Planner, Prices, RequestError, completion
from rollwright.play.service import Service
from rollwright.server.app import make_planner

pytestmark = pytest.mark.anyio


@strawberry.enum
class Mood(Enum):
    CALM = 1
    WILD = 2


@strawberry.type
class Leaf:
    number: int
    mood: Mood | None


@strawberry.type
class Twig:
    sure: int
    maybe: str | None
    leaf: Leaf
    # Quoted, since Strawberry reads them before the class has its name.
    twig: "Twig | None"
    twigs: "list[Twig]"
    gappy: "list[Twig | None] | None"
    either: "Annotated[Leaf | Twig, strawberry.union('Either')] | None"


Leaf.__hash__ = Twig.__hash__ = object.__hash__
Twig.__eq__ = object.__eq__


class _Grown:
    """Each field of each twig is a value, a null or an error, fixed by the twig's path."""

    def __set_name__(self, _, name):
        self.name = name

    def __get__(self, twig, _):
        path = f"{twig.path}/{self.name}"
        luck = Random(path).random()
        if luck < 0.06:
            raise invalid_input(path) if luck < 0.03 else ValueError(path)
        leaf = Leaf(number=len(path), mood=Mood.WILD if luck > 0.5 else None)
        values = {
            "sure": lambda: len(path),
            "maybe": lambda: path,
            "leaf": lambda: leaf,
            "twig": lambda: grow(path),
            "twigs": lambda: [grow(f"{path}{n}") for n in range(2)],
            "gappy": lambda: [grow(f"{path}0"), None, grow(f"{path}2")],
            "either": lambda: leaf if luck > 0.5 else grow(path),
        }
        return None if luck < 0.12 else values[self.name]()


for field_name in Twig.__annotations__:
    setattr(Twig, field_name, grown := _Grown())
    grown.__set_name__(Twig, field_name)
TWIGS = {}


def grow(path):
    twig = TWIGS.setdefault(path, object.__new__(Twig))
    twig.path = path
    return twig


@strawberry.input
class Spec:
    size: int = 3
    names: list[str] | None = None
    mood: Mood | None = None


def find(self, spec: Spec | None = None, at: int = 1, also: list[int | None] | None = None) -> Twig:
    if at == 0:
        raise invalid_input("No twig")
    return grow(f"{spec} {at} {also}")


def many(self, at: int = 0, size: int = 70) -> list[Twig | None]:
    return [None if (at + n) % 30 == 29 else grow(f"many{at + n}") for n in range(size)]


async def count(self, by: int = 1) -> int | None:
    before = self["count"]
    await asyncio.sleep(0)
    self["count"] = before + by
    return self["count"]


@strawberry.type
class Query:
    sure_twig = strawberry.field(find)
    many = strawberry.field(many)
    twig = strawberry.field(find, graphql_type=Twig | None)


@strawberry.type
class Mutation:
    count = strawberry.field(count)
    twig = strawberry.field(find, graphql_type=Twig | None)


TOY_VALUES = {"Int": [0, 1, 2, 7], "String": ["a", "é"], "Boolean": [True, False]}
REAL_VALUES = {
    "system": ["gist", "gaianar", "Gaianar", "chess"],
    "id": ["gist"],
    "attribute": ["s", "str", "mind", "con"],
    "method": ["roll", "point_buy"],
    "options": ["superhuman"],
    "formula": ["2d6", "3d4rr1", "d"],
    "check": ["force_door", "check"],
    "Int": [1, 2, 9],
    "ID": ["attribute", 5],
    "Seed": ["tavern", 42],
    "String": ["mind"],
    "Boolean": [True, False],
}
REAL_ROOTS = {"system", "lookup", "sheet", "previewBuild", "odds", "methodOdds", "replay"}
REAL_ROOTS |= {"rollParty", "rollDice", "rollCheck"}
BAD_VALUES = [None, "x", 1.5, 2.0, 2**40, True, {}, {"size": None}, [[1]], 3]


class Author:
    """Writes a random operation that is nearly always valid."""

    def __init__(self, seed, schema, values, roots=None, skipped=()):
        self.random, self.schema, self.values = Random(seed), schema._schema, values
        self.definitions, self.variables, self.fragments = [], {}, []
        self.roots, self.skipped = roots, skipped
        kind = self.random.choice(["query", "mutation"])
        body = self.selection(getattr(self.schema, f"{kind}_type"), 0)
        head = f"({' '.join(self.definitions)})" * bool(self.definitions)
        self.text = f"{kind} {head} {body} {' '.join(self.fragments)}"

    def chance(self, probability):
        return self.random.random() < probability

    def selection(self, type_, depth):
        if isinstance(type_, GraphQLUnionType):
            members = (f"... on {each} {self.selection(each, depth)}" for each in type_.types)
            return f"{{ __typename {' '.join(members)} }}"
        parts = [self.part(type_, depth) for _ in range(self.random.randint(1, 3))]
        return f"{{ {' '.join(parts)} }}"

    def part(self, type_, depth):
        condition = ""
        for directive in ("skip", "include"):
            if self.chance(0.1):
                test = self.value("if", GraphQLNonNull(self.schema.get_type("Boolean")), sound=True)
                condition += f" @{directive}(if: {test})"
        if depth < 4 and self.chance(0.2):
            body = self.selection(type_, depth and depth + 1)
            if self.chance(0.5):
                return f"... {f'on {type_}' * self.chance(0.5)} {condition} {body}"
            self.fragments.append(f"fragment F{len(self.fragments)} on {type_} {body}")
            return f"...F{len(self.fragments) - 1} {condition} " * self.random.randint(1, 2)
        names = [
            name
            for name, field in type_.fields.items()
            if (depth < 4 or is_leaf_type(get_named_type(field.type)))
            and name not in self.skipped
            and (depth or not self.roots or name in self.roots)
        ]
        if not names or self.chance(0.05):
            return f"__typename {condition}"
        field = type_.fields[name := self.random.choice(names)]
        arguments = self.members(field.args)
        alias = f"a{self.random.randrange(10**6)}: " if field.args or self.chance(0.2) else ""
        named = get_named_type(field.type)
        below = "" if is_leaf_type(named) else self.selection(named, depth + 1)
        return f"{alias}{name}{f'({arguments})' * bool(arguments)} {condition} {below}"

    def chosen(self, declared):
        # Without a seed, two runs would roll differently.
        return {
            name: each.type if name != "seed" else GraphQLNonNull(each.type)
            for name, each in declared.items()
            if name == "seed"
            or self.chance(0.9 if isinstance(each.type, GraphQLNonNull) else 0.3)
            or (self.roots and isinstance(each.type, GraphQLNonNull))
        }

    def members(self, declared):
        return " ".join(
            f"{n}: {self.value(n, type_)}" for n, type_ in self.chosen(declared).items()
        )

    def value(self, name, type_, sound=False):
        if self.chance(0.6):
            return self.literal(name, type_, self.value)
        variable = f"v{len(self.definitions)}"
        has_default = self.chance(0.3)
        declared = str(type_).removesuffix("!" * (has_default and self.chance(0.5)))
        self.definitions.append(f"${variable}: {declared}")
        if has_default:
            self.definitions[-1] += f" = {self.constant(name, type_)}"
        if not (sound or name == "seed") and self.chance(0.1):
            self.variables[variable] = self.random.choice(BAD_VALUES)
        elif self.chance(0.6 if has_default else 0.95):
            self.variables[variable] = self.json(name, type_)
        return f"${variable}"

    def constant(self, name, type_):
        return self.literal(name, type_, self.constant)

    def literal(self, name, type_, inner):
        if isinstance(type_, GraphQLNonNull):
            type_ = type_.of_type
        elif self.chance(0.1):
            return "null"
        if isinstance(type_, GraphQLList):
            if self.chance(0.2):
                return self.literal(name, type_.of_type, inner)
            return (
                f"[{' '.join(inner(name, type_.of_type) for _ in range(self.random.randrange(3)))}]"
            )
        if isinstance(type_, GraphQLInputObjectType):
            members = (f"{n}: {inner(n, each)}" for n, each in self.chosen(type_.fields).items())
            return f"{{{' '.join(members)}}}"
        value = self.json(name, type_)
        return value if isinstance(type_, GraphQLEnumType) else json.dumps(value)

    def json(self, name, type_):
        type_ = type_.of_type if isinstance(type_, GraphQLNonNull) else type_
        if isinstance(type_, GraphQLList):
            items = [self.json(name, type_.of_type) for _ in range(self.random.randint(1, 2))]
            return items[0] if self.chance(0.2) else items
        if isinstance(type_, GraphQLInputObjectType):
            return {n: self.json(n, each) for n, each in self.chosen(type_.fields).items()}
        if isinstance(type_, GraphQLEnumType):
            return self.random.choice(list(type_.values))
        return self.random.choice(self.values.get(name) or self.values[type_.name])


async def planned(planner, text, variables):
    try:
        operation = await planner.operation(text, None)
        values = operation.variables.read(json.dumps(variables).encode())
        answer = await operation.execute(values)
    except RequestError:
        return "refused"
    errors = [(located.path, located.error.message, located.locations) for located in answer.errors]
    return msgspec.json.encode(answer.data), errors


async def stock(schema, source, text, variables):
    result = await schema.execute(text, variables, root_value=source)
    if result.errors and not result.errors[0].path:
        return "refused"
    return msgspec.json.encode(result.data), result.errors or []


def assert_same(ours, theirs, author):
    context = (author.text, author.variables)
    if "refused" in (ours, theirs):
        assert ours == theirs, context
        return "refused"
    assert ours[0] == theirs[0], context
    assert [path for path, *_ in ours[1]] == [error.path for error in theirs[1]], context
    for (_, message, locations), error in zip(ours[1], theirs[1], strict=True):
        if isinstance(error.original_error, RollwrightError):
            assert (message, [*locations]) == (error.message, error.locations), context
    return "faulty" if ours[1] else "clean"


@pytest.fixture(autouse=True)
def quiet():
    logging.disable()
    yield
    logging.disable(logging.NOTSET)


@pytest.fixture(autouse=True)
def small_groups(monkeypatch):
    """Generated lists are short, and a long one would seldom be free of errors."""
    monkeypatch.setattr(completion, "LEAST_GROUP", 3)


async def test_nulls_errors_defaults_and_serial_mutations(scheduler):
    schema = strawberry.Schema(Query, Mutation)
    our_source, their_source = {}, {}
    planner = Planner(schema, our_source, Prices({}, {}, 2), scheduler, {}, {"Twig": lambda _: 0})
    outcomes = []
    for seed in range(500):
        author = Author(seed, schema, TOY_VALUES, skipped={"many"})
        for _ in ("first seen", "from kept JSON"):
            our_source["count"] = their_source["count"] = 0
            ours = await planned(planner, author.text, author.variables)
            theirs = await stock(schema, their_source, author.text, author.variables)
            outcomes.append(assert_same(ours, theirs, author))
            assert our_source == their_source
    assert min(map(outcomes.count, ("refused", "faulty", "clean"))) > 100


async def test_the_real_schema(catalog, scheduler):
    service = Service(catalog, store=None, ttl=1)
    planner = make_planner(service, scheduler)
    outcomes = []
    for seed in range(500):
        author = Author(seed, real_schema, REAL_VALUES, REAL_ROOTS)
        ours = await planned(planner, author.text, author.variables)
        theirs = await stock(real_schema, service, author.text, author.variables)
        outcomes.append(assert_same(ours, theirs, author))
    assert min(map(outcomes.count, ("refused", "faulty", "clean"))) > 30


@pytest.mark.parametrize(
    "fields",
    ["__typename", "sure", "maybe leaf { number mood }", "twig { sure }", "gappy { maybe sure }"],
)
async def test_lists_that_are_completed_a_field_at_a_time(scheduler, fields):
    schema = strawberry.Schema(Query, Mutation)
    planner = Planner(schema, {}, Prices({}, {}, 2), scheduler, {}, {})
    text, outcomes = f"query($at: Int!) {{ many(at: $at, size: 4) {{ {fields} }} }}", set()
    for at in range(0, 400, 4):
        ours = await planned(planner, text, {"at": at})
        theirs = await stock(schema, {}, text, {"at": at})
        outcomes.add(assert_same(ours, theirs, Author(0, schema, TOY_VALUES)))
    assert outcomes == ({"clean"} if fields == "__typename" else {"clean", "faulty"})


async def test_a_long_list_with_failures_in_it(scheduler):
    schema = strawberry.Schema(Query, Mutation)
    text = "{ many { sure maybe leaf { mood } } }"
    ours = await planned(Planner(schema, {}, Prices({}, {}, 2), scheduler, {}, {}), text, {})
    theirs = await stock(schema, {}, text, {})
    assert assert_same(ours, theirs, Author(0, schema, TOY_VALUES)) == "faulty"


@pytest.mark.parametrize(
    "text",
    [
        get_introspection_query(True, True, True, True, True),
        """query($n: String! = "Die", $s: [ScoreInput!]! = []) {
        ...F sheet(system: "gist", scores: $s) { __typename } }
        fragment F on Query { t: __type(name: $n) { fields { name } } }""",
    ],
    ids=["whole", "mixed"],
)
async def test_introspection(catalog, scheduler, text):
    service = Service(catalog, store=None, ttl=1)
    ours = await planned(make_planner(service, scheduler), text, {})
    assert ours == await stock(real_schema, service, text, {}) != "refused"
