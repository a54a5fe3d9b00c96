"""What a move costs in an old room or a long session, beside the same in a new one."""

import asyncio
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from secrets import token_hex
from statistics import median

from benchmarks.client import Client
from benchmarks.servers import Server, redis_beside_the_load
from benchmarks.tables import figure, print_table
from rollwright.characters.methods import RollCharacterInput
from rollwright.play.service import Service
from rollwright.play.session_log import SessionEdit
from rollwright.rooms.opening import OpenRoomInput
from rollwright.rooms.roll_terms import RoomRollInput
from rollwright.rules.catalog import load_catalog
from rollwright.store import open_store

ROLLS, STEPS, CALLS = 20_000, 1_000, 60
_SECONDS = 3_600


class Player:
    """The one seat of a room that has had so many rolls."""

    async def fill(self, service: Service, rolls: int) -> Player:
        opened = await service.rooms.open_room(OpenRoomInput("gist", ["Ann"]))
        self.keys = {"room": opened.room.id, "ticket": opened.tickets[0]}
        self.commitment, self.cursor = opened.room.seats[0].commitment or "", rolls + 1
        for _ in range(rolls):
            asked = RoomRollInput("20d6", commitment=self.commitment, entropy=token_hex(16))
            rolled = await service.seats.roll_in_room(**self.keys, input=asked)
            self.commitment = rolled.next_commitment
        return self

    def roll(self, client: Client) -> None:
        asked = {"commitment": self.commitment, "entropy": token_hex(16), "formula": "20d6"}
        answer = client.call("rollInRoom", "nextCommitment roll { total }", **self.keys, **asked)
        self.commitment, self.cursor = answer["nextCommitment"], self.cursor + 1

    def poll(self, client: Client, behind: int) -> None:
        fields = "cursor event { kind hash totals } seat { name }"
        found = client.call(
            "roomEvents", fields, room=self.keys["room"], after=self.cursor - behind
        )
        assert len(found) == behind


async def _session(service: Service, steps: int) -> dict[str, str]:
    """Each step is a drop or a recovery, so each stays in the history."""
    sessions = service.sessions
    receipt = service.roll_party(RollCharacterInput("gist", "tavern"), 1)[0].receipt
    started = await sessions.restore_session(receipt)
    edit = SessionEdit(started.session.id, started.edit_key)
    for _ in range(steps // 2):
        await sessions.drop_rank(edit, "soul")
        await sessions.recover_scores(edit)
    return {"session": edit.session, "editKey": edit.edit_key}


async def _prepare(url: str) -> tuple[list[Player], list[list[dict[str, str]]]]:
    store = open_store(url, max_bytes=2**30)
    service = Service(load_catalog(), store, _SECONDS)
    players = [await Player().fill(service, rolls) for rolls in (0, ROLLS)]
    # A session grows as it is measured, so the short ones are each edited only once.
    short = [await _session(service, 10) for _ in range(3 * CALLS)]
    long = await _session(service, STEPS - 2 * CALLS)
    await store.close()
    return players, [short, [long] * 3 * CALLS]


def _row(name: str, new: Callable[[], object], old: Callable[[], object]) -> list[str]:
    """The two take turns, so that a slow moment of the machine falls on both."""
    times: list[list[float]] = [[], []]
    for _ in range(CALLS):
        for call, own in zip((new, old), times, strict=True):
            started = time.perf_counter()
            call()
            own.append(1e6 * (time.perf_counter() - started))
    first, later = map(median, times)
    return [name, figure(first), figure(later), f"{later / first:.2f}"]


def _rows(folder: Path, store: str, url: str) -> Iterator[list[str]]:
    (new, old), (short, long) = asyncio.run(_prepare(url))
    with Server(folder, url) as server, server.connection() as connection:
        client = Client(connection)

        def drop(sessions: list[dict[str, str]]) -> None:
            client.call("dropRank", "version", **sessions.pop(), attribute="soul")

        def undo(sessions: list[dict[str, str]]) -> None:
            client.call("undoStep", "version", **sessions.pop())

        def name(sessions: list[dict[str, str]]) -> None:
            details = [{"key": "name", "values": [token_hex(4)]}]
            client.call("writeDetails", "version", **sessions.pop(), details=details)

        yield [store, *_row("A roll", lambda: new.roll(client), lambda: old.roll(client))]
        for title, behind in (("A poll with no news", 0), ("A poll of 10 events", 10)):
            polls = (partial(player.poll, client, behind) for player in (new, old))
            yield [store, *_row(title, *polls)]
        yield [store, *_row("Writing a name", lambda: name(short), lambda: name(long))]
        yield [store, *_row("A drop", lambda: drop(short), lambda: drop(long))]
        yield [store, *_row("An undo", lambda: undo(short), lambda: undo(long))]


def run(_options: Namespace, folder: Path) -> None:
    with redis_beside_the_load(folder) as redis:
        rows = [*_rows(folder, "Redis", redis.url)]
    rows += _rows(folder, "SQLite", f"sqlite:///{folder}/rooms.db")
    print_table(
        f"A new room beside one of {ROLLS:,} rolls, and a session of 10 steps beside one of nearly"
        f" {STEPS:,}. Medians of {CALLS} GraphQL calls from one client.",
        ["Store", "Call", "New, µs", "Old, µs", "Ratio"],
        rows,
    )
