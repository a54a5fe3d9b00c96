"""Endless sources of arguments. Each first sets up, off the clock, the state that a call needs."""

import random
import secrets
from collections.abc import Callable, Iterator
from itertools import count, repeat
from typing import Any

from benchmarks.client import Client, Values
from benchmarks.peers.workloads import ATTRIBUTES, TOP_SCORE

Source = Callable[[Client], Iterator[Values]]
_GIST_ATTRIBUTES = ("shape", "agility", "mind", "soul")
WIZARD = [{"key": "class", "values": ["wizard"]}]
_numbers = count(1)


def fresh_number() -> int:
    return next(_numbers)


def new_seed() -> str:
    return secrets.token_hex(8)


def each_time(make: Callable[[], Values]) -> Source:
    return lambda _: (make() for _ in count())


def always(**values: Any) -> Source:
    return lambda _: repeat(values)


def seeded(**values: Any) -> Source:
    return each_time(lambda: {**values, "seed": new_seed()})


def scores(lowest: int, highest: int) -> Values:
    drawn = [{"attribute": key, "score": random.randint(lowest, highest)} for key in ATTRIBUTES]
    return {"system": "gaianar", "scores": drawn}


def lookup() -> Values:
    attribute, score = random.choice(ATTRIBUTES), random.randint(1, TOP_SCORE)
    return {"system": "gaianar", "attribute": attribute, "score": score}


def unseen(formula: str) -> str:
    """The same odds, in a text that no cache holds."""
    number = fresh_number()
    return f"{formula} + {number} - {number}"


def _edit(started: Any) -> Values:
    return {"session": started["session"]["id"], "editKey": started["editKey"]}


def rolled_session(client: Client) -> tuple[Values, Values]:
    """The right to edit it, and its scores in another order."""
    selection = "editKey session { id character { rolls { total } } }"
    started = client.call("rollCharacter", selection, system="gaianar")
    totals = [roll["total"] for roll in reversed(started["session"]["character"]["rolls"])]
    pairs = zip(ATTRIBUTES, totals, strict=True)
    return _edit(started), {"scores": [{"attribute": key, "score": total} for key, total in pairs]}


def rerolls(client: Client) -> Iterator[Values]:
    return (rolled_session(client)[0] for _ in count())


def built_edits(*, after_a_drop: bool = False, **values: Any) -> Source:
    def source(client: Client) -> Iterator[Values]:
        bought = [{"attribute": key, "score": 7} for key in _GIST_ATTRIBUTES]
        while True:
            selection = "editKey session { id }"
            edit = _edit(client.call("buildCharacter", selection, system="gist", scores=bought))
            if after_a_drop:
                client.call("dropRank", "id", attribute="mind", **edit)
            yield edit | values

    return source


def session_with_history(client: Client, steps: int) -> Values:
    """The arguments of one more step."""
    edit, arrangement = rolled_session(client)
    for _ in range(steps - 1):
        client.call("arrangeScores", "id", **edit, **arrangement)
    return edit | arrangement


def arrangements(steps: int) -> Source:
    """The last tenth of a history's steps."""

    def source(client: Client) -> Iterator[Values]:
        while True:
            yield from repeat(session_with_history(client, steps - steps // 10), steps // 10)

    return source


def sessions(steps: int) -> Source:
    return lambda client: repeat({"id": session_with_history(client, steps)["session"]})


def receipts(steps: int) -> Source:
    def source(client: Client) -> Iterator[Values]:
        session_id = session_with_history(client, steps)["session"]
        return repeat(client.call("session", "character { receipt }", id=session_id)["character"])

    return source


def with_actor(**values: Any) -> Source:
    def source(client: Client) -> Iterator[Values]:
        while True:
            party = client.call("rollParty", "receipt", system="gaianar", size=50)
            yield from ({**values, "actor": member} for member in party)

    return source


def room_rules(seats: int) -> Values:
    return {"system": "gaianar", "seats": [f"Seat {number + 1}" for number in range(seats)]}


class Room:
    """A room whose first `rolled` seats have rolled."""

    def __init__(self, client: Client, seats: int, rolled: int, **rules: Any) -> None:
        opened = client.call(
            "openRoom", "room { id } hostKey tickets", **room_rules(seats), **rules
        )
        self.id = opened["room"]["id"]
        self.host = {"room": self.id, "hostKey": opened["hostKey"]}
        self.players = [{"room": self.id, "ticket": ticket} for ticket in opened["tickets"]]
        self.characters = [
            client.call("rollSeat", "character { receipt }", **player)["character"]
            for player in self.players[:rolled]
        ]


def room_reads(seats: int, argument: str, **values: Any) -> Source:
    return lambda client: repeat({argument: Room(client, seats, seats).id, **values})


def seat_rolls(seats: int) -> Source:
    """The last tenth of a room's seats."""

    def source(client: Client) -> Iterator[Values]:
        rolled = seats - seats // 10
        while True:
            players = Room(client, seats, rolled).players[rolled:]
            yield from ({**player, "entropy": new_seed()} for player in players)

    return source


def in_rolled_rooms(seats: int, moves: Callable[[Client, Room], Iterator[Values]]) -> Source:
    def source(client: Client) -> Iterator[Values]:
        while True:
            yield from moves(client, Room(client, seats, seats))

    return source


def grants(_client: Client, room: Room) -> Iterator[Values]:
    return ({**room.host, "seat": number + 1} for number in range(len(room.players)))


def seat_rerolls(client: Client, room: Room) -> Iterator[Values]:
    for grant, player in zip(grants(client, room), room.players, strict=True):
        client.call("allowReroll", "id", **grant)
        yield player


def submissions(_client: Client, room: Room) -> Iterator[Values]:
    return (player | made for player, made in zip(room.players, room.characters, strict=True))


def reveals(_client: Client, room: Room) -> Iterator[Values]:
    yield room.host


def new_characters(*, chosen: bool = False, **values: Any) -> Source:
    """An edit of a character that has just been rolled, or has just chosen its class."""

    def source(client: Client) -> Iterator[Values]:
        choices = WIZARD if chosen else []
        while True:
            selection = "editKey session { id }"
            started = client.call("rollCharacter", selection, system="srd-5.2", choices=choices)
            yield _edit(started) | values

    return source


def complete_receipts(client: Client) -> Iterator[Values]:
    while True:
        yield from client.call("rollParty", "receipt", system="srd-5.2", size=50, complete=True)


def in_new_rooms(arguments: Callable[[Room], Values], **rules: Any) -> Source:
    """One call in each of many rooms of 10 seats, of which none has rolled."""
    return lambda client: (arguments(Room(client, 10, 0, **rules)) for _ in count())


def joins(client: Client) -> Iterator[Values]:
    while True:
        opened = client.call("openRoom", "room { id } invite", system="gaianar")
        invitation = {"room": opened["room"]["id"], "invite": opened["invite"]}
        yield from ({**invitation, "name": f"Player {number}"} for number in range(10))


def rolls_in_rooms(client: Client) -> Iterator[Values]:
    """Each seat's first roll, since the next would need the answer to this one."""
    while True:
        room = Room(client, 10, 0)
        seats = client.call("room", "seats { commitment }", id=room.id)["seats"]
        for player, seat in zip(room.players, seats, strict=True):
            yield {**player, **seat, "formula": "1d20 + 5", "entropy": new_seed()}
