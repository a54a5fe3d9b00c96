"""A roll is made once, against its commitment, and tells nothing until it is stored."""

import json
from functools import partial
from random import Random
from uuid import uuid4

import pytest

from rollwright import limits
from rollwright.characters.actors import actor_of
from rollwright.characters.checks import plan_check, roll_check, roll_plan
from rollwright.characters.creation import roll_character
from rollwright.characters.methods import RollCharacterInput
from rollwright.dice import Stream, parse, roll
from rollwright.errors import RollwrightError
from rollwright.meter import Exhausted, meters
from rollwright.play.service import Service
from rollwright.rooms.commitments import commitment_to, roll_secret, seat_seed
from rollwright.rooms.opening import OpenRoomInput
from rollwright.rooms.roll_terms import RollTermsInput, RoomRollInput
from rollwright.rules.catalog import load_file
from rollwright.shapes import plain
from rollwright.store import open_store
from tests.support.races import race
from tests.support.redis import RedisServer, replica_of
from tests.support.server import ROOT, RefusedError, Server, refusal
from tests.support.sockets import graphql_socket
from tests.support.transcripts import check_inputs, verdict_of

CANARY = "ab" * 32


def test_the_vectors(catalog):
    first, second = roll_secret(CANARY, 1, 0), roll_secret(CANARY, 1, 1)
    seeds = seat_seed(first, 1, 0, "lucky"), seat_seed(second, 1, 1, "again")
    manual = (ROOT / "docs/rooms.md").read_text("utf-8")
    for value, start in zip(
        (first, commitment_to(first), *seeds),
        ("5fdac395", "00429ac0", "a5b3c162", "8c5de580"),
        strict=True,
    ):
        assert (value[:8], f"`{value}`" in manual) == (start, True)
    assert roll_character(catalog["gist"], RollCharacterInput("gist", seeds[0])).state.assigned == (
        7,
        5,
        6,
        9,
    )
    assert [die.face for die in roll(parse("2d20"), Stream(seeds[1], "dice/0")).dice] == [16, 10]


def test_a_check_rolls_in_a_room_as_it_does_alone(catalog):
    random = Random(1)
    for game in [*catalog.values(), load_file(ROOT / "tests/fixtures/packs-2/lantern.toml")]:
        for number in range(20):
            actor = actor_of(
                roll_character(game, RollCharacterInput(game.id, number, complete=True))
            )
            for check in game.checks:
                inputs, seed = check_inputs(game, check, random), str(random.random())
                planned = plain(roll_plan(plan_check(actor, check, inputs), seed))
                alone = plain(roll_check(actor, check, inputs, seed))
                for one, other in zip(planned["stages"], alone["stages"], strict=True):
                    # A plan has the whole number that decides the same.
                    assert abs((one.pop("target") or 0) - (other.pop("target") or 0)) < 1
                assert planned == alone


def test_a_retry_gives_the_same_roll_and_another_call_none(api, table):
    room = table(api, "gaianar")
    ann, bo = room.join(), room.join("Bo")
    first = ann.fresh()
    ann.rollSeat(**first)
    terms = api.previewRoll(room=room.id, seat=1, check="force_door")
    call = ann.fresh() | {"check": "force_door", "label": " Heave "}
    assert refusal(ann.rollInRoom, **call, digest="0" * 64).details["digest"] == terms["digest"]
    call["digest"] = terms["digest"]
    rolled = ann.rollInRoom(**call)
    assert commitment_to(rolled["secret"]) == call["commitment"]
    assert (rolled["event"]["check"], rolled["event"]["label"]) == (terms["check"], "Heave")
    latest = ann.roll(formula="2d20kh1 + @str")["nextCommitment"]
    assert (ann.rollInRoom(**call), ann.rollSeat(**first)["rollCount"]) == (rolled, 3)
    assert refusal(ann.rollInRoom, **call | {"entropy": "other"}).details["commitment"] == latest
    assert refusal(bo.rollInRoom, **call).code == "CONFLICT"
    assert refusal(ann.rollSeat, **first | {"entropy": "other"}).code == "CONFLICT"
    assert verdict_of(room.transcript())["status"] == "verified"
    ann.rollInRoom(commitment=latest, entropy=call["entropy"], formula="1d6")
    assert [each["status"] for each in verdict_of(room.transcript())["rolls"]][2:] == [
        "verified",
        "consistent",
    ]
    assert room.transcript(after=2, first=3)["events"] == room.transcript()["events"][2:5]
    room.revealRoom()
    assert ann.rollInRoom(**call) == rolled
    assert verdict_of(room.transcript())["status"] == "verified"


def test_50_racing_rolls_against_one_commitment_give_one(replicas, table):
    room = table(replicas[0].rest)
    ann = room.join()
    call = {"room": room.id, "ticket": ann.ticket, "formula": "1d20"} | ann.fresh()
    results = race(
        [
            partial(replicas[n % 2].rest.rollInRoom, **call | {"entropy": str(n // 2)})
            for n in range(50)
        ]
    )
    one, twin = [each for each in results if not isinstance(each, RefusedError)]
    assert {each.code for each in results if isinstance(each, RefusedError)} == {"CONFLICT"}
    assert (one, [one["event"]]) == (twin, room.transcript(after=2)["events"])


def test_an_unconfirmed_roll_is_shown_to_nobody(tmp_path, table):
    feed = "subscription($room: ID!) { roomEvents(room: $room) { cursor } }"
    with (
        RedisServer(tmp_path) as primary,
        replica_of(primary) as standby,
        Server(tmp_path, store=primary.url) as server,
        graphql_socket(server) as listener,
    ):
        room = table(api := server.rest)
        ann = room.join()
        call = ann.fresh()
        listener.subscribe(feed, room=room.id)
        assert [listener.receive()["payload"]["data"]["roomEvents"]["cursor"] for _ in "12"] == [
            1,
            2,
        ]
        standby.freeze()
        assert refusal(ann.rollSeat, **call).code == "STORE_UNAVAILABLE"
        assert primary.client().llen(f"rollwright:1:room:{room.id}") == 3
        with pytest.raises(TimeoutError):
            listener.connection.recv(0.1)
        with Server(tmp_path, store=primary.url) as other:
            assert other.rest.room(id=room.id)["seats"][0]["character"] is None
        assert api.roomEvents(room=room.id, after=2) == room.transcript(after=2)["events"] == []
        standby.thaw()
        assert listener.receive()["payload"]["data"]["roomEvents"]["cursor"] == 3
        assert ann.rollSeat(**call)["rollCount"] == 1


def test_a_retry_after_a_killed_replica_and_a_failover_gives_the_same_roll(tmp_path, table):
    with RedisServer(tmp_path) as primary, replica_of(primary) as standby:
        with Server(tmp_path, store=primary.url) as server:
            ann = table(server.rest).join()
            call = ann.fresh() | {"formula": "10d20"}
            rolled = ann.rollInRoom(**call)
            server.process.kill()
            primary.kill()
        standby.client().execute_command("REPLICAOF", "NO", "ONE")
        with Server(tmp_path, store=standby.url) as server:
            ann.api = server.graphql
            assert refusal(ann.rollInRoom, **call | {"entropy": "other"}).code == "CONFLICT"
            assert ann.rollInRoom(**call) == rolled


class TestWithACanarySecret:
    pytestmark = pytest.mark.anyio

    @pytest.fixture
    async def room(self, tmp_path, catalog, monkeypatch):
        monkeypatch.setattr("rollwright.play.rooms.new_secret", lambda: CANARY)
        self.store = open_store(f"sqlite:///{tmp_path}/store.db", max_bytes=2**20)
        self.service = Service(catalog, self.store, 60)
        self.opened = await self.service.rooms.open_room(OpenRoomInput("gist", ["Ann"]))
        yield self.opened.room.id
        await self.store.close()

    def roll(self, formula, entropy, number=0):
        commitment = commitment_to(roll_secret(CANARY, 1, number))
        asked = RoomRollInput(formula, commitment=commitment, entropy=entropy)
        return self.service.seats.roll_in_room(self.opened.room.id, self.opened.tickets[0], asked)

    def entropies(self, formula, count):
        """Those with which roll 0 draws the fewest and the most dice."""

        def dice(entropy):
            stream = Stream(seat_seed(roll_secret(CANARY, 1, 0), 1, 0, entropy), "dice/0")
            return len(roll(parse(formula), stream).dice)

        texts = [f"{number:07}" for number in range(count)]
        return min(texts, key=dice), max(texts, key=dice)

    async def refusals(self, room, formula):
        """For a short and a long run of explosions."""
        found = []
        for entropy in self.entropies(formula, 200):
            with pytest.raises(RollwrightError) as refused:
                await self.roll(formula, entropy)
            found.append((refused.value.code, refused.value.message, refused.value.details))
        transcript = await self.service.rooms.room_transcript(room)
        assert roll_secret(CANARY, 1, 0) not in f"{found} {transcript}"
        return found

    async def test_dice_that_fail_midway_spend_the_commitment(self, room, monkeypatch):
        _, unlucky = self.entropies("1d2x", 200)
        await self.service.seats.preview_roll(room, 1, RollTermsInput("1d2x"))
        monkeypatch.setattr(limits, "TOTAL", 12)  # Once it is parsed. A real freak is far rarer.
        rolled = await self.roll("1d2x", unlucky)
        assert (rolled.event.is_void, rolled.roll) == (True, None)
        transcript = json.loads(json.dumps(plain(await self.service.rooms.room_transcript(room))))
        assert verdict_of(transcript)["faults"] == []

    async def test_an_allowance_is_judged_before_the_dice(self, room, monkeypatch):
        monkeypatch.setattr(limits, "SEAT_BYTES", 1_700)
        short, long = await self.refusals(room, "100d2x")
        assert (short[0], short) == ("LIMIT_EXCEEDED", long)
        monkeypatch.setattr(limits, "SEAT_BYTES", 0)
        assert (await self.service.hosting.reveal_room(room, self.opened.host_key)).secret == CANARY

    async def test_the_store_and_the_meter_are_asked_the_same_whatever_the_dice(
        self, room, monkeypatch
    ):
        asked = []

        async def refuse(*arguments):
            asked.append((arguments[-1], meters.current.left))
            raise RollwrightError("STORE_FULL", "The store is full.")

        monkeypatch.setattr(self.store, "append", refuse)
        for entropy in ("warm-up", *self.entropies("100d2x", 200)):
            monkeypatch.setattr(meters.current, "left", 10_000)
            with pytest.raises(RollwrightError, match="full"):
                await self.roll("100d2x", entropy)
        assert asked[1] == asked[2]
        meters.current.left = 10_000 - asked[1][1] - 50
        with pytest.raises(Exhausted):
            await self.roll("100d2x", "0000000")
        assert len(asked) == 3


def test_a_roll_whose_answer_is_too_costly_is_stored_all_the_same(server, table):
    ann = table(server.rest).join()
    call = ann.fresh() | {"formula": "1000d2x"}
    dice = " ".join(f"a{n}: dice {{ {'f' * 600}: face }}" for n in range(200))
    answer = server.query(
        f"mutation($r: ID!, $t: String!, $i: RoomRollInput!) {{"
        f" rollInRoom(room: $r, ticket: $t, input: $i) {{ roll {{ {dice} }} }} }}",
        r=ann.room,
        t=ann.ticket,
        i=call,
    )
    assert answer["errors"][0]["extensions"]["code"] == "LIMIT_EXCEEDED"
    assert ann.ownSeat()["rollCount"] == 1, answer
    assert ann.rollInRoom(**call)["number"] == 0


def test_a_listener_far_behind_gets_every_event_once(server, table):
    room = table(server.rest)
    ann = room.join()
    commitment = ann.fresh()["commitment"]
    for _ in range(230):
        call = {"commitment": commitment, "entropy": str(uuid4()), "formula": "1"}
        commitment = ann.rollInRoom(**call)["nextCommitment"]
    with graphql_socket(server) as listener:
        feed = (
            "subscription($room: ID!) { roomEvents(room: $room, after: 1) { seat { rollCount } } }"
        )
        listener.subscribe(feed, room=room.id)
        seats = [listener.receive()["payload"]["data"]["roomEvents"]["seat"] for _ in range(231)]
    assert [seat["rollCount"] for seat in seats] == list(range(231))
    assert len(room.transcript()["events"]) == 232


def test_a_room_and_its_index_last_180_days_and_go_together(replicas, shared_redis, table):
    room = table(replicas[0].rest)
    room.join()
    client = shared_redis.client()
    assert [round(client.ttl(key) / 86_400) for key in client.keys(f"*{room.id}*")] == [180, 180]
    room.deleteRoom()
    assert len(client.keys(f"*{room.id}*")) == 1
