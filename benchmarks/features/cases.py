"""What is timed: every root field, at the usual size and at larger ones."""

from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from graphql import get_introspection_query

import rollwright
from benchmarks.client import Values, graphql_request, operation_of
from benchmarks.features import sources
from benchmarks.features.sources import (
    Source,
    always,
    built_edits,
    each_time,
    new_characters,
    seeded,
    unseen,
)
from benchmarks.machine import BenchmarkError
from benchmarks.peers.workloads import TOP_SCORE, Request
from rollwright.api.graphql.schema import schema
from rollwright.api.rest.routes import ROUTES, Route


class Case(NamedTuple):
    field: str
    source: Source
    remark: str = ""
    size: int = 1
    query: str = ""
    """For a field that has no route."""
    is_unseen: bool = False
    is_persisted: bool = False
    share: int = 20
    """How often it comes in the mix that `footprint` sends."""

    @property
    def name(self) -> str:
        return f"{self.field}, {self.remark}" if self.remark else self.field

    @property
    def routes(self) -> list[Route]:
        is_graphql_only = self.is_unseen or self.is_persisted
        return [route for route in ROUTES if route.field == self.field and not is_graphql_only]

    def graphql(self, values: Values) -> Request:
        query = self.query or operation_of(self.field)
        if self.is_unseen:
            query = query.replace(f"{self.field}(", f"as{sources.fresh_number()}: {self.field}(", 1)
        if not self.is_persisted:
            return graphql_request(query=query, variables=values)
        persisted = {"version": 1, "sha256Hash": sha256(query.encode()).hexdigest()}
        return graphql_request(
            query=query, variables=values, extensions={"persistedQuery": persisted}
        )


_LOOKUPS = each_time(sources.lookup)
_SHEETS = each_time(lambda: sources.scores(1, TOP_SCORE))
_BUILDS = each_time(lambda: sources.scores(8, 12))
_ROLLS = seeded(system="gaianar")
_HOUSE = "an unseen house formula"


def _house_rule(**values: object) -> Source:
    return each_time(lambda: {"system": "gaianar", "formula": unseen("4d6kh3"), **values})


def _rules() -> Iterator[Case]:
    yield Case("systems", always())
    yield Case("system", always(id="gaianar"))
    yield Case("lookup", _LOOKUPS, share=5_000)
    yield Case("sheet", _SHEETS, share=3_000)
    yield Case("previewBuild", _BUILDS, share=300)
    yield Case("methodOdds", always(system="gaianar"))
    yield Case("methodOdds", _house_rule(), _HOUSE)


def _dice() -> Iterator[Case]:
    for dice, share in ((10, 1_000), (100, 20), (1_000, 1)):
        yield Case("rollDice", seeded(formula=f"{dice}d6"), f"{dice:,} dice", dice, share=share)
    formulas = each_time(lambda: {"formula": unseen("4d6kh3")})
    yield Case("rollDice", formulas, "unseen formula", share=1_000)
    yield Case("rollDice", sources.with_actor(formula="1d20 + @strength"), "actor", share=300)
    yield Case("rollCheck", sources.with_actor(check="force_door"), share=300)
    yield Case("odds", always(formula="4d6kh3"), "4d6kh3 again")
    for dice, share in (
        ("4d6kh3", 200),
        ("10d6", 20),
        ("100d6", 1),
        ("20d20kh10", 1),
        ("100d100", 1),
    ):
        formulas = each_time(lambda dice=dice: {"formula": unseen(dice)})
        yield Case("odds", formulas, f"{dice} unseen", share=share)


def _characters() -> Iterator[Case]:
    yield Case("rollCharacter", _ROLLS, share=1_000)
    yield Case("rollCharacter", _house_rule(), _HOUSE, share=100)
    yield Case("buildCharacter", _BUILDS, share=100)
    for size in (100, 1_000):
        remark = f"{size:,} members"
        yield Case("rollParty", seeded(system="gaianar", size=size), remark, size, share=1)
    yield Case("rollParty", _house_rule(size=100), f"100 members, {_HOUSE}", 100, share=1)
    yield Case("rerollScores", sources.rerolls)
    yield Case("writeDetails", built_edits(details=[{"key": "name", "values": ["Wren"]}]))
    skills = [{"name": name, "level": 2} for name in ("Martial", "Primal", "Social")]
    yield Case("chooseSkills", built_edits(skills=skills))
    yield Case("raiseScore", built_edits(attribute="mind", amount=1))
    yield Case("lowerScore", built_edits(attribute="mind", amount=1))
    yield Case("deleteSession", built_edits())
    yield Case("choose", new_characters(choices=sources.WIZARD))
    yield Case("rollFor", new_characters(keys=["class"]))
    yield Case("completeCharacter", new_characters())
    yield Case("undoStep", new_characters(chosen=True))
    yield Case("choiceMenus", sources.complete_receipts)
    for game in rollwright.games():
        yield Case("rollCharacter", seeded(system=game.id, complete=True), f"complete, {game.id}")
    yield Case("dropRank", built_edits(attribute="mind"))
    yield Case("recoverScores", built_edits(after_a_drop=True))
    for field, source in (
        ("session", sources.sessions),
        ("arrangeScores", sources.arrangements),
        ("replay", sources.receipts),
        ("restoreSession", sources.receipts),
    ):
        for steps, share in ((10, 40), (100, 2), (1_000, 1)):
            yield Case(field, source(steps), f"{steps:,} steps", steps, share=share)


def _rooms(seats: int) -> Iterator[Case]:
    remark, share = f"{seats} seats", 10 if seats <= 10 else 1
    for field, source in (
        ("openRoom", always(**sources.room_rules(seats))),
        ("room", sources.room_reads(seats, "id")),
        ("roomEvents", sources.room_reads(seats, "room")),
        ("roomTranscript", sources.room_reads(seats, "room")),
        ("rollSeat", sources.seat_rolls(seats)),
        ("allowReroll", sources.in_rolled_rooms(seats, sources.grants)),
        ("rerollSeat", sources.in_rolled_rooms(seats, sources.seat_rerolls)),
        ("submitSeat", sources.in_rolled_rooms(seats, sources.submissions)),
        ("revealRoom", sources.in_rolled_rooms(seats, sources.reveals)),
    ):
        yield Case(field, source, remark, seats, share=share)
    idle = sources.room_reads(seats, "room", after=seats + 1)
    yield Case("roomEvents", idle, f"nothing new, {remark}", seats, share=share)


def _play() -> Iterator[Case]:
    def as_host(**values: object) -> Source:
        return sources.in_new_rooms(lambda room: room.host | values)

    yield Case("joinRoom", sources.joins)
    yield Case("rollInRoom", sources.rolls_in_rooms, share=300)
    for field, source in (
        ("ownSeat", sources.in_new_rooms(lambda room: room.players[0])),
        (
            "previewRoll",
            sources.in_new_rooms(lambda room: {"room": room.id, "seat": 1, "formula": "1d20"}),
        ),
        (
            "buildSeat",
            sources.in_new_rooms(
                lambda room: room.players[0] | {"scores": sources.scores(8, 12)["scores"]},
                methods=["point_buy"],
            ),
        ),
        ("addSeat", as_host(name="Wren")),
        ("renameSeat", as_host(seat=1, name="Wren")),
        ("setDoor", as_host(isOpen=True)),
        *((field, as_host(seat=1)) for field in ("retireSeat", "replaceTicket")),
        *((field, as_host()) for field in ("hostedRoom", "replaceInvite", "deleteRoom")),
        ("allowChanges", sources.in_rolled_rooms(10, sources.grants)),
    ):
        yield Case(field, source, share=5)


def _graphql_only() -> Iterator[Case]:
    yield Case("lookup", _LOOKUPS, "unseen query", is_unseen=True, share=200)
    yield Case("sheet", _SHEETS, "unseen query", is_unseen=True, share=50)
    yield Case("rollCharacter", _ROLLS, "unseen query", is_unseen=True)
    yield Case(
        "lookup", _LOOKUPS, "unseen persisted query", is_unseen=True, is_persisted=True, share=200
    )
    yield Case("__schema", always(), query=get_introspection_query(), share=1)
    yield Case("_service", always(), query="{ _service { sdl } }", share=1)
    query = (
        "query($of: [_Any!]!) { _entities(representations: $of) { ... on GameSystem { name } } }"
    )
    for size in (10, 100):
        games = always(of=[{"__typename": "GameSystem", "id": "gaianar"}] * size)
        yield Case("_entities", games, f"{size} games", size, query, share=5)


def all_cases() -> list[Case]:
    """Fails if a route or a root field has no case."""
    rooms = [case for pair in zip(_rooms(10), _rooms(100), strict=True) for case in pair]
    cases = [*_rules(), *_dice(), *_characters(), *rooms, *_play(), *_graphql_only()]
    fields = {*schema._schema.query_type.fields, *schema._schema.mutation_type.fields}
    lacking = fields - {case.field for case in cases}
    lacking |= {each.path for each in set(ROUTES).difference(*(case.routes for case in cases))}
    if lacking:
        raise BenchmarkError(f"Add cases for {', '.join(sorted(lacking))} to {__name__}.")
    return cases
