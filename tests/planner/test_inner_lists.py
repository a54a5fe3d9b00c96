"""The lists inside a long list are completed together, with the answer that stock gives."""

from random import Random

import pytest
import strawberry
from msgspec.json import decode, encode

from rollwright import limits
from rollwright.api.graphql.schema import schema as real_schema
from rollwright.api.rest.fields import selection_set
from rollwright.planner import Planner, Prices, RequestError
from rollwright.play.service import Service
from rollwright.server.app import make_planner

pytestmark = pytest.mark.anyio

FIELDS = "numbers gaps parts { words } gems { number words }"


@strawberry.type
class Part:
    words: list[str]


@strawberry.type
class Gem:
    number: int
    words: list[str]


Gem.__hash__, Gem.__eq__ = object.__hash__, object.__eq__


@strawberry.type
class Row:
    numbers: list[int]
    gaps: list[int | None]
    parts: list[Part]
    gems: list[Gem]


@strawberry.type
class Query:
    @strawberry.field
    def rows(self) -> list[Row | None]:
        return self["rows"]


SCHEMA = strawberry.Schema(Query)
COMMON_GEMS = [Gem(number=number, words=["common"]) for number in range(5)]


def make_rows(seed, null_chance, new_chance):
    random = Random(seed)

    def some(make):
        length = random.choice([0, 1, 2, 5])
        return [None if random.random() < null_chance else make() for _ in range(length)]

    def words():
        return some(lambda: random.choice(["", 'a","b', "[é]\n"]))

    def gem():
        is_new = random.random() < new_chance
        return Gem(number=seed, words=words()) if is_new else random.choice(COMMON_GEMS)

    return [
        Row(
            numbers=some(lambda: random.randrange(9)),
            gaps=some(lambda: random.choice([1, None])),
            parts=some(lambda: Part(words=words())),
            gems=some(gem),
        )
        for _ in range(random.choice([12, 40, 140]))
    ]


@pytest.fixture
def source():
    return {}


@pytest.fixture
def planner(source, scheduler):
    return Planner(SCHEMA, source, Prices({}, {}, 2), scheduler, {}, {"Gem": lambda _: 0})


@pytest.mark.parametrize("new_chance", [0, 0.02, 0.7])
@pytest.mark.parametrize("null_chance", [0, 0.004])
async def test_lists_of_scalars_objects_and_cached_values(planner, source, null_chance, new_chance):
    text, has_failed = f"{{ rows {{ {FIELDS} }} }}", set()
    operation = planner.compile(text)
    for seed in range(12):
        source["rows"] = make_rows(seed, null_chance, new_chance)
        theirs = await SCHEMA.execute(text, root_value=source)
        for _ in ("first seen", "from kept JSON"):
            ours = await operation.execute({})
            assert encode(ours.data) == encode(theirs.data)
            assert [each.path for each in ours.errors] == [e.path for e in theirs.errors or ()]
        has_failed.add(bool(ours.errors))
    assert has_failed == {False, bool(null_chance)}


class WatchedGem:
    def __init__(self, reads):
        self._reads = reads

    def __getattr__(self, name):
        self._reads.append(name)
        return 1 if name == "number" else []


async def test_new_values_are_read_a_field_at_a_time_and_once(planner, source):
    reads = []
    shared = WatchedGem(reads)
    gems = ([WatchedGem(reads), shared] for _ in range(20))
    source["rows"] = [Row(numbers=[], gaps=[], parts=[], gems=each) for each in gems]
    operation = planner.compile("{ rows { gems { number words } } }")
    for _ in range(2):
        await operation.execute({})
        assert reads == ["number"] * 21 + ["words"] * 21


@pytest.mark.parametrize("field", ["numbers", "parts { words }", "gems { number words }"])
@pytest.mark.parametrize("new_gems", [0, 1])
async def test_inner_lists_count_against_the_budget(planner, source, monkeypatch, field, new_gems):
    monkeypatch.setattr(limits, "REQUEST_BUDGET", 20_000)
    operation, gem = planner.compile(f"{{ rows {{ {field} }} }}"), COMMON_GEMS[0]

    def rows(length):
        parts, gems = [Part(words=[])] * length, [gem] * length
        gems += [Gem(number=1, words=[])] * new_gems
        return [Row(numbers=[1] * 8 * length, gaps=[], parts=parts, gems=gems)] * 20

    source["rows"] = rows(100)
    assert not (await operation.execute({})).errors
    source["rows"] = rows(1_100)
    with pytest.raises(RequestError):
        await operation.execute({})


@pytest.mark.parametrize(
    "party",
    [
        'system: "gaianar"',
        'system: "gist", formula: "3d4kh2 + 1d2 - 1"',
        'system: "cairn", complete: true',
    ],
    ids=["plain", "house formula", "complete"],
)
async def test_every_field_of_a_party(catalog, scheduler, party):
    service = Service(catalog, store=None, ttl=1)
    fields = selection_set(real_schema._schema.type_map["Character"])
    text = f'mutation {{ rollParty(input: {{{party}, seed: "inn"}}, size: 14) {fields} }}'
    ours = await make_planner(service, scheduler).compile(text).execute({})
    theirs = await real_schema.execute(text, root_value=service)
    assert (ours.errors, theirs.errors) == ([], None)
    assert decode(encode(ours.data)) == theirs.data
