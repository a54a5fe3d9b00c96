import hmac
import json
from functools import partial
from hashlib import sha256
from uuid import uuid4

import pytest

from rollwright.rooms.commitments import commitment_to, roll_secret, seat_seed
from rollwright.rooms.verification import verify_transcript
from tests.support.races import race
from tests.support.redis import RedisServer, replica_of
from tests.support.server import RefusedError, Server, refusal, score_inputs, scores_of


def open_room(api, seats=2, system="gaianar", **rules):
    opened = api.openRoom(system=system, seats=[f"Seat {n}" for n in range(seats)], **rules)
    return opened["room"]["id"], opened["hostKey"], opened["tickets"]


def faults_of(api, room):
    return verify_transcript(json.dumps(api.roomTranscript(room=room)).encode()).faults


def test_the_vectors():
    secret = "ab" * 32
    assert (
        commitment_to(secret) == "a8f5a622566342ace76db48a0754c10fb41db601a570d609d8564b8fdce80b23"
    )
    assert seat_seed(secret, 1, 0, "lucky") == (
        "1aa425a2621c26cedb39ab21415c96ff1c7c9ea02586523cf172249523f7e4cd"
    )


def test_a_whole_room(api):
    room, host, tickets = open_room(api)
    seat = api.rollSeat(room=room, ticket=tickets[1], entropy=" lucky ")
    assert (seat["number"], seat["entropy"]) == (2, "lucky")
    assert api.rollSeat(room=room, ticket=tickets[1], entropy="\x00 luckier") == seat
    assert refusal(api.rerollSeat, room=room, ticket=tickets[1]).code == "RULE_VIOLATION"
    for _ in "12":
        assert api.allowReroll(room=room, hostKey=host, seat=2)["rerollAllowed"]
    again = api.rerollSeat(room=room, ticket=tickets[1])
    assert api.rerollSeat(room=room, ticket=tickets[1]) == again
    assert again["attempts"] == [seat["character"], again["character"]]
    assert again["character"]["seat"] == {"room": room, "seat": 2, "attempt": 1}

    started = api.restoreSession(receipt=again["character"]["receipt"])
    assert "room" in refusal(api.edit, "rerollScores", started).message
    named = api.edit("writeDetails", started, details=[{"key": "name", "values": ["Ash"]}])
    handed = api.submitSeat(room=room, ticket=tickets[1], receipt=named["character"]["receipt"])
    assert (handed["isSubmitted"], handed["character"]) == (True, named["character"])
    assert api.room(id=room)["secret"] is None

    revealed = api.revealRoom(room=room, hostKey=host)
    secret = revealed["secret"]
    assert revealed["commitment"] == sha256(f"rw1-commit:{secret}".encode()).hexdigest()
    for attempt, character in enumerate(again["attempts"]):
        own = hmac.digest(secret.encode(), f"rw1-roll:2:{attempt}".encode(), "sha256").hex()
        seed = hmac.digest(own.encode(), f"rw1-seat:2:{attempt}:lucky".encode(), "sha256").hex()
        alone = api.rollCharacter(system="gaianar", seed=seed)["session"]["character"]
        assert (character["seed"], character["rolls"]) == (seed, alone["rolls"])
    assert api.revealRoom(room=room, hostKey=host) == api.room(id=room) == revealed
    assert refusal(api.rollSeat, room=room, ticket=tickets[0]).code == "CONFLICT"
    assert api.rollSeat(room=room, ticket=tickets[1]) == handed
    assert [update["event"]["kind"] for update in api.roomEvents(room=room, after=3)] == [
        "ROLLED",
        "SUBMITTED",
        "CLOSED",
        "REVEALED",
    ]
    assert faults_of(api, room) == []


def test_a_submission_must_come_from_the_seats_roll(api):
    room, host, tickets = open_room(api, methods=["roll", "point-buy"])
    mine, theirs = (api.rollSeat(room=room, ticket=ticket)["character"] for ticket in tickets)
    raised = api.edit(
        "raiseScore", api.restoreSession(receipt=mine["receipt"]), attribute="str", amount=1
    )
    same_seed = api.rollCharacter(system="gaianar", seed=mine["seed"])["session"]
    keys = [row["attribute"] for row in mine["sheet"]["attributes"]]
    bought = api.buildCharacter(system="gaianar", scores=score_inputs(**dict.fromkeys(keys, 12)))
    submit = partial(refusal, api.submitSeat, room=room, ticket=tickets[0])
    for other in (
        theirs,
        raised["character"],
        same_seed["character"],
        bought["session"]["character"],
    ):
        assert submit(receipt=other["receipt"]).code == "RULE_VIOLATION"
    api.submitSeat(room=room, ticket=tickets[0], receipt=mine["receipt"])
    api.allowReroll(room=room, hostKey=host, seat=1)
    assert not api.rerollSeat(room=room, ticket=tickets[0])["isSubmitted"]
    assert submit(receipt=mine["receipt"]).code == "RULE_VIOLATION"


def test_a_seat_that_has_not_rolled_may_hand_in_an_allowed_build(api):
    def bought(score, budget=32):
        scores = score_inputs(shape=score, agility=8, mind=8, soul=8)
        return api.buildCharacter(system="gist", scores=scores, budget=budget)["session"][
            "character"
        ]

    room, _, tickets = open_room(api, system="gist", methods=["roll", "point_buy"], budget=32)
    seat = {"room": room, "ticket": tickets[0]}
    for score, words in ((9, "budget is 32"), (8, "house budget")):
        assert (
            words in refusal(api.submitSeat, **seat, receipt=bought(score, 99)["receipt"]).message
        )
    assert scores_of(api.submitSeat(**seat, receipt=bought(8)["receipt"])["character"]) == [8] * 4
    assert refusal(api.rollSeat, **seat).code == "RULE_VIOLATION"
    assert faults_of(api, room) == []
    room, _, tickets = open_room(api, system="gist")
    error = refusal(api.submitSeat, room=room, ticket=tickets[0], receipt=bought(2)["receipt"])
    assert error.code == "RULE_VIOLATION"


@pytest.mark.parametrize(
    ("rules", "code"),
    [
        ({"seats": ["Strauß", "STRAUSS"]}, "INVALID_INPUT"),
        ({"seats": ["Ash", " ash"]}, "INVALID_INPUT"),
        ({"seats": ["Ash", "Ash\u200b"]}, "INVALID_INPUT"),
        ({"seats": ["\u200b"]}, "INVALID_INPUT"),
        ({"seats": ["a\x1b"]}, "INVALID_INPUT"),
        ({"seats": list(map(str, range(101)))}, "LIMIT_EXCEEDED"),
        ({"seats": ["a"], "budget": 30}, "INVALID_INPUT"),
        ({"seats": ["a"], "methods": ["array"]}, "INVALID_INPUT"),
    ],
)
def test_bad_rules_are_refused(api, rules, code):
    assert refusal(api.openRoom, system="gist", **rules).code == code


def test_wrong_and_foreign_keys_are_forbidden(replicas):
    first, second = replicas[0].graphql, replicas[1].rest
    room, host, tickets = open_room(first)
    _, foreign_host, foreign_tickets = open_room(first)
    for api in (first, second):
        for ticket in ("", "wrong", host, foreign_tickets[0]):
            for call in (api.rollSeat, api.rerollSeat, partial(api.submitSeat, receipt="r1")):
                assert refusal(call, room=room, ticket=ticket).code == "FORBIDDEN"
        for key in ("", "wrong", tickets[0], foreign_host):
            for call in (api.revealRoom, partial(api.allowReroll, seat=1)):
                assert refusal(call, room=room, hostKey=key).code == "FORBIDDEN"
    assert second.room(id=room)["cursor"] == 1


def test_a_retried_opening_returns_the_same_keys(replicas):
    request = {"system": "gist", "seats": ["a", "b"], "requestKey": str(uuid4())}
    opened = replicas[0].graphql.openRoom(**request)
    assert replicas[1].rest.openRoom(**request) == opened
    assert refusal(replicas[1].rest.openRoom, **request | {"seats": ["a"]}).code == "CONFLICT"


def test_50_racing_calls_on_one_ticket_give_one_character(replicas):
    room, _, tickets = open_room(replicas[0].rest)
    seats = race(
        [
            partial(replicas[n % 2].rest.rollSeat, room=room, ticket=tickets[0], entropy=str(n))
            for n in range(50)
        ]
    )
    assert all(seat == seats[0] for seat in seats)
    assert replicas[1].rest.room(id=room)["cursor"] == 2


def rolls_by_all(replicas, room, tickets):
    return [
        partial(replicas[n % 2].graphql.rollSeat, room=room, ticket=ticket)
        for n, ticket in enumerate(tickets)
    ]


def test_100_seats_roll_at_once(replicas):
    room, host, tickets = open_room(replicas[0].rest, seats=100)
    seats = race(rolls_by_all(replicas, room, tickets))
    assert replicas[1].graphql.revealRoom(room=room, hostKey=host)["seats"] == seats
    pages = [replicas[0].rest.roomEvents(room=room, after=after) for after in (0, 100)]
    assert [[update["cursor"] for update in page] for page in pages] == [
        list(range(1, 101)),
        [101, 102, 103],
    ]
    assert len({seat["character"]["seed"] for seat in seats}) == 100
    assert faults_of(replicas[0].rest, room) == []


def test_no_roll_lands_after_a_racing_reveal(replicas):
    for _ in range(3):
        room, host, tickets = open_room(replicas[0].rest, seats=30, system="gist")
        calls = rolls_by_all(replicas, room, tickets)
        calls.insert(10, partial(replicas[1].rest.revealRoom, room=room, hostKey=host))
        results = race(calls)
        revealed = results.pop(10)
        assert replicas[0].rest.room(id=room) == revealed
        for result, seat in zip(results, revealed["seats"], strict=True):
            if isinstance(result, RefusedError):
                assert (result.code, seat["character"]) == ("CONFLICT", None)
            else:
                assert result == seat


def test_a_roll_and_a_reveal_wait_for_redis_replicas(tmp_path):
    with (
        RedisServer(tmp_path) as primary,
        replica_of(primary) as follower,
        Server(tmp_path, store=primary.url) as server,
    ):
        room, host, tickets = open_room(api := server.rest)
        follower.freeze()
        assert refusal(api.rollSeat, room=room, ticket=tickets[0]).code == "STORE_UNAVAILABLE"
        assert refusal(api.revealRoom, room=room, hostKey=host).code == "STORE_UNAVAILABLE"
        assert api.room(id=room)["secret"] is None
        follower.thaw()
        assert api.rollSeat(room=room, ticket=tickets[0])["character"]
        assert api.revealRoom(room=room, hostKey=host)["secret"]


def test_no_key_or_secret_leaks(replicas, shared_redis):
    server, request_key = replicas[0], str(uuid4())
    api = server.graphql
    opened = api.openRoom(system="gaianar", seats=["a", "b"], requestKey=request_key)
    room, host, tickets = opened["room"]["id"], opened["hostKey"], opened["tickets"]
    started = api.rollCharacter(system="gist", requestKey=request_key)
    keys = [request_key, opened["invite"], host, *tickets, started["editKey"]]
    seen = [
        api.rollSeat(room=room, ticket=tickets[0]),
        api.allowReroll(room=room, hostKey=host, seat=1),
        api.room(id=room),
        api.roomEvents(room=room),
        api.roomTranscript(room=room),
        refusal(api.rerollSeat, room=room, ticket=tickets[1]).message,
    ]
    by_variable = "mutation($e: SessionEdit!) { rerollScores(edit: $e) { id } }"
    for key in keys:
        edits = [{"editKey": key}, {"session": "s", "editKey": key, "editKye": 1}, key, [key]]
        edits += [
            {"session": "s", "editKey": [key]},
            {"session": [key], "editKey": "", "ifVersion": key},
        ]
        seen += [server.query(by_variable, e=edit) for edit in edits]
        seen += [server.http.post("/v1/sessions/s/reroll", json=edit).text for edit in edits]
        literals = [f'{{editKey: "{key}"}}', f'"{key}"', f'{{editKey "{key}"}}', f'{{"{key}"}}']
        literals += [f'{{session: 1, editKey: ["{key}"], ifVersion: "{key}", other: 1}}']
        seen += [
            server.query(f"mutation {{ rerollScores(edit: {each}) {{ id }} }}") for each in literals
        ]
    secret = api.revealRoom(room=room, hostKey=host)["secret"]
    exposed = str(seen) + server.log + server.http.get("/metrics").text
    for hidden in (*keys, secret, roll_secret(secret, 1, 1), roll_secret(secret, 2, 0)):
        assert hidden not in exposed
    assert room not in server.log
    client = shared_redis.client()
    name = f"rollwright:1:room:{room}"
    stored = b"".join(
        [*client.lrange(name, 0, -1), *client.hvals(f"rollwright:index:1:{{{name}}}")]
    )
    assert secret.encode() in stored
    assert not any(key.encode() in stored for key in keys)
