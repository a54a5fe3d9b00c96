"""Seeded transcripts of both formats, honest and tampered, each with Python's verdict."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import deepcopy
from hashlib import sha256
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

from msgspec import msgpack
from msgspec.structs import replace

from rollwright.characters.check_inputs import CheckValueInput
from rollwright.characters.choice_steps import GiveSeed
from rollwright.characters.methods import SetRulesInput
from rollwright.characters.play_steps import Bonus
from rollwright.characters.receipts import read_receipt, write_receipt
from rollwright.characters.score_steps import Arrange
from rollwright.errors import RollwrightError
from rollwright.play.keys import hashed
from rollwright.play.room_log import Sealed
from rollwright.play.service import Service
from rollwright.play.session_log import SessionEdit
from rollwright.rooms.events import RoomOpened
from rollwright.rooms.opening import OpenRoomInput, opening_event
from rollwright.rooms.roll_terms import RoomRollInput
from rollwright.rooms.verification import verify_transcript
from rollwright.rules.catalog import load_catalog
from rollwright.rules.check_format import InputKind
from rollwright.rules.sheets import ScoreInput
from rollwright.shapes import plain
from rollwright.store import Entry, open_store

FORMULAS = ["1d20+5", "4d6kh3 # stat", "2d6x", "{1d8x, 1d6x}kh", "10d10cs>=8", "4dF", "3d1000"]
NAMES = ["Ann", "Strauß", "Kıl", "Kil", "Éowyn", "ΟΔΥΣΣΕΥΣ", "🎲 Bo"]  # noqa: RUF001
TWINS = ["ann", "STRAUSS", "strauẞ", "οδυσσευς", "A\u200bnn", "", "a\x1b"]
TAMPERED_FOR_EACH = 7


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


def rechain(events):
    """As docs/rooms.md describes it, and as a forger would."""
    head = ""
    for number, event in enumerate(events, 1):
        content = without_nulls(event | {"hash": None, "number": number})
        text = json.dumps(content, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        head = sha256(f"rw1-event:{head}:{text}".encode()).hexdigest()
        event.update(hash=head, number=number)


def verdict_of(transcript, head=None):
    return json.loads(json.dumps(plain(verify_transcript(json.dumps(transcript).encode(), head))))


def check_inputs(game, check, random):
    values = {
        InputKind.NUMBER: lambda each: str(max(each.min, min(each.max, random.randint(1, 15)))),
        InputKind.FLAG: lambda _: random.choice(["true", "false"]),
        InputKind.DICE: lambda _: "1d8",
        InputKind.ATTRIBUTE: lambda _: random.choice(game.attribute_keys),
        InputKind.DERIVED: lambda each: random.choice(each.choices),
        InputKind.SKILL: lambda _: "1",
    }
    return [CheckValueInput(each.key, values[each.kind](each)) for each in check.inputs]


class Table:
    """Plays a room at random, through the use cases. Refused moves leave no trace."""

    def __init__(self, service, store, random):
        self.service, self.store, self.random = service, store, random
        self.game = random.choice(list(service.catalog.values()))

    def text(self):
        return f"{self.random.getrandbits(128):032x}"

    async def open(self, is_old):
        random, game = self.random, self.game
        seats = random.sample(NAMES, random.choice([2, 3] if is_old else [0, 0, 2]))
        house = random.choice([None, None, SetRulesInput(swaps=1), SetRulesInput(rolls=9)])
        methods = [method.key for method in game.methods]
        rules = OpenRoomInput(game.id, seats, methods, set_rules=None if is_old else house)
        if not is_old:
            opened = await self.service.rooms.open_room(rules, self.text())
            self.room, self.host, self.invite = opened.room.id, opened.host_key, opened.invite
            self.tickets = list(opened.tickets)
            return
        self.room, self.host, self.invite, secret = (self.text() for _ in range(4))
        self.tickets = [self.text() for _ in seats]
        new = opening_event(game, rules, self.room, secret).rules
        methods = [replace(each, in_order=None, swaps=None) for each in new.methods]
        event = RoomOpened(replace(new, methods=methods, format=None)).chained(1, "")
        sealed = Sealed(secret, hashed(self.host), list(map(hashed, self.tickets)), b"", b"")
        entry = Entry(bytes(16), msgpack.encode((1, 2**31, event, sealed)))
        await self.store.create(f"room:{self.room}", entry, 3600)

    async def join(self):
        name = self.random.choice(NAMES + TWINS)
        if self.random.random() < 0.7:
            joined = await self.service.hosting.join_room(self.room, self.invite, name)
        else:
            joined = await self.service.hosting.add_seat(self.room, self.host, name)
        self.tickets.append(joined.ticket)

    async def host_move(self, number):
        hosting, keys, random = self.service.hosting, (self.room, self.host), self.random
        match random.randrange(9):
            case 0:
                await hosting.rename_seat(*keys, number, random.choice(NAMES))
            case 1:
                self.tickets[number - 1] = (await hosting.replace_ticket(*keys, number)).ticket
            case 2:
                await hosting.set_door(*keys, random.random() < 0.5)
            case 3:
                self.invite = await hosting.replace_invite(*keys)
            case 4:
                await hosting.allow_changes(*keys, number)
            case 5 if number > 1:
                await hosting.retire_seat(*keys, number)
            case _:
                await hosting.allow_reroll(*keys, number)

    async def player_move(self, ticket):
        service, random, game, keys = self.service, self.random, self.game, (self.room, ticket)
        seats, sessions = service.seats, service.sessions
        seat = await seats.own_seat(*keys)
        edit = SessionEdit(seat.id, ticket)
        entropy = random.choice([self.text()] * 12 + ["", "lucky"])

        def roll(**what):
            return seats.roll_in_room(
                *keys, RoomRollInput(commitment=seat.commitment or "", entropy=entropy, **what)
            )

        arrays = [method for method in game.methods if method.scores]
        match random.randrange(12) if seat.character else None:
            case None if arrays and seat.session and random.random() < 0.4:
                scores = list(map(ScoreInput, game.attribute_keys, arrays[0].scores, strict=True))
                await service.seat_sessions.build_seat(*keys, scores, arrays[0].key)
                await seats.submit_seat(*keys)
            case None:
                await seats.roll_seat(*keys, entropy, commitment=seat.commitment)
            case 0:
                await seats.reroll_seat(*keys, entropy, seat.commitment)
            case 1 | 2 if seat.session:
                await sessions.complete_character(edit, leave_dice=True)
                with suppress(RollwrightError):
                    await roll(values=[])
                await seats.submit_seat(*keys)
            case 1 | 2 | 3:
                started = await sessions.restore_session(seat.character.receipt)
                own = SessionEdit(started.session.id, started.edit_key)
                order = list(started.session.character.state.assigned)
                order[:2] = order[1::-1]
                scores = list(map(ScoreInput, game.attribute_keys, order, strict=True))
                arranged = await sessions.arrange_scores(own, scores)
                await seats.submit_seat(*keys, arranged.character.receipt)
            case 4:
                change = random.choice([sessions.raise_score, sessions.lower_score])
                await change(edit, random.choice(game.attribute_keys), 1)
            case 5:
                await sessions.drop_rank(edit, random.choice(game.attribute_keys))
                await random.choice([sessions.recover_scores, sessions.undo_step])(edit)
            case 6 | 7 | 8:
                check = random.choice(game.checks)
                await roll(check=check.key, inputs=check_inputs(game, check, random))
            case _:
                await roll(formula=random.choice([*FORMULAS, f"1d20+@{game.attribute_keys[0]}"]))

    async def play(self, is_old):
        random = self.random
        await self.open(is_old)
        for _ in range(random.randint(8, 40)):
            with suppress(RollwrightError):
                if len(self.tickets) < 2 or random.random() < 0.05:
                    await self.join()
                elif random.random() < 0.2:
                    await self.host_move(random.randint(1, len(self.tickets)))
                else:
                    await self.player_move(random.choice(self.tickets))
        if random.random() < 0.4:
            await self.service.hosting.reveal_room(self.room, self.host)
        return json.loads(json.dumps(plain(await self.service.rooms.room_transcript(self.room))))


def _leaves(value):
    """Each place that holds a number, a flag or a text."""
    for key in value if isinstance(value, dict) else range(len(value)):
        if isinstance(value[key], dict | list):
            yield from _leaves(value[key])
        elif value[key] is not None and key not in ("hash", "number", "kind", "mark"):
            yield value, key


def _other_value(events, random):
    holder, key = random.choice(list(_leaves(random.choice(events))))
    old = holder[key]
    if isinstance(old, bool):
        holder[key] = not old
    elif isinstance(old, int):
        holder[key] = old + 1
    else:
        holder[key] = "1d6" if key in ("formula", "roll") else old[:-1] + "01"[old[-1:] == "0"]


def _other_receipt(events, random):
    event = random.choice([each for each in events if each["receipt"]])
    origin, steps = read_receipt(event["receipt"])
    seat = verdict_of({"format": events[0]["rules"]["format"] or 1, "events": events})["seats"]
    scores = seat[event["seat"] - 1]["scores"]
    step = random.choice(
        [Arrange((*scores[1:], scores[0])), Arrange((18,) * len(scores)), Bonus(0, 1)]
        + [GiveSeed("mine", {"gold": "3d6"})] * origin.rolls_in_room
    )
    event["receipt"] = write_receipt(origin, (*steps, step))


def _swap(events, random):
    at = random.randrange(1, len(events))
    events[at - 1 : at + 1] = events[at], events[at - 1]


def _having(events, random, member):
    return random.choice([each for each in events if each[member] is not None])


TAMPERINGS = {
    "a value": _other_value,
    "another value": _other_value,
    "a receipt": _other_receipt,
    "white space": lambda events, random: (event := _having(events, random, "receipt")).update(
        receipt=f" {event['receipt']}"
    ),
    "the order": _swap,
    "an event left out": lambda events, random: events.pop(random.randrange(len(events))),
    "an event repeated": lambda events, random: events.append(dict(random.choice(events))),
    "a member left out": lambda events, random: (event := random.choice(events)).pop(
        random.choice([key for key in event if event[key] is not None and key != "kind"])
    ),
    "a misplaced member": lambda events, random: random.choice(events).update(attempt=0),
    "a void roll": lambda events, random: _having(events, random, "faces").update(
        isVoid=True, faces=None, scores=None, totals=None, success=None, outcome=None
    ),
    "a name": lambda events, random: _having(events, random, "name").update(
        name=random.choice(TWINS)
    ),
    "an unknown member": lambda events, random: random.choice(events).update(blessing=1),
    "an unknown rule": lambda events, _: events[0]["rules"]["methods"][0].update(blessing=1),
    "an unknown kind": lambda events, random: random.choice(events).update(kind="BLESSED"),
}


async def _honest(random, count):
    with (
        TemporaryDirectory() as directory,
        patch("rollwright.play.rooms.new_secret", lambda: f"{random.getrandbits(256):064x}"),
        patch("rollwright.characters.completion.new_seed", lambda: str(random.random())),
    ):
        store = open_store(f"sqlite:///{Path(directory)}/rooms.db", max_bytes=2**30)
        service = Service(load_catalog(), store, 3600)
        try:
            return [await Table(service, store, random).play(n % 4 == 3) for n in range(count)]
        finally:
            await store.close()


def cases(seed, count):
    """`count` of {name, transcript, verdict}. One in eight is honest."""
    random, rooms = Random(seed), -(-count // (TAMPERED_FOR_EACH + 1))
    with ThreadPoolExecutor(1) as thread:  # The caller may be inside an event loop.
        honest = thread.submit(asyncio.run, _honest(random, rooms)).result()
    found = []
    for number, transcript in enumerate(honest):
        found.append((f"room {number}: honest", transcript))
        while len(found) % (TAMPERED_FOR_EACH + 1):
            name, forged = random.choice(list(TAMPERINGS)), deepcopy(transcript)
            with suppress(IndexError, ValueError):  # The room has nothing of the kind.
                TAMPERINGS[name](forged["events"], random)
                if random.random() < 0.9:
                    rechain(forged["events"])
                found.append((f"room {number}: {name}", forged))
    for name, transcript in found[:count]:
        yield {"name": name, "transcript": transcript, "verdict": verdict_of(transcript)}
