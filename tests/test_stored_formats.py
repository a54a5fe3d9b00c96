"""What a released version stored opens for ever. Never rewrite these fixtures: add new ones."""

import json
import shutil
from itertools import count

import msgspec
import pytest

from rollwright.characters.receipts import read_receipt, write_receipt
from rollwright.play.session_log import decode_edit, decode_opening, encode
from rollwright.rules.catalog import load_file
from tests.support.characters import newer_receipts, numbers_of, picks_of
from tests.support.redis import RedisServer
from tests.support.server import ROOT, Server, refusal, run_command, scores_of

FIXTURES = ROOT / "tests/fixtures"
STORED = json.loads((FIXTURES / "stored-1.json").read_bytes())
SESSIONS_2 = json.loads((FIXTURES / "sessions-2.json").read_bytes())


@pytest.fixture(params=["redis", "sqlite"])
def old_api(request, tmp_path):
    if request.param == "sqlite":
        shutil.copy(FIXTURES / "store-1.db", tmp_path / "store.db")
        with Server(tmp_path) as server:
            yield server.rest
        return
    with RedisServer(tmp_path) as redis, Server(tmp_path, store=redis.url) as server:
        for key, entries in STORED["redis"].items():
            redis.client().rpush(key, *map(bytes.fromhex, entries))
        yield server.rest


def test_sessions_and_rooms_of_format_1(old_api):
    first = old_api.rollCharacter(
        system="gist", seed="tavern", options=["superhuman"], requestKey="fixture-request-key-1"
    )
    assert first["editKey"] == STORED["sessions"][0]["editKey"]
    for stored in STORED["sessions"]:
        session = old_api.session(id=stored["id"])
        assert (session["version"], scores_of(session["character"])) == (
            stored["version"],
            stored["scores"],
        )
        assert [entry["kind"] for entry in session["character"]["history"]] == stored["history"]
        details = [{"key": "name", "values": ["Ash"]}]
        edited = old_api.writeDetails(
            session=stored["id"], editKey=stored["editKey"], details=details
        )
        assert edited["version"] == stored["version"] + 1

    stored = STORED["room"]
    room = old_api.room(id=stored["id"])
    assert (room["head"], scores_of(room["seats"][0]["character"])) == (
        stored["head"],
        stored["scores"],
    )
    seat = {"room": stored["id"], "ticket": stored["tickets"][1]}
    assert (room["format"], room["seats"][1]["commitment"]) == (1, None)
    old_api.rollSeat(**seat)
    old_api.allowReroll(room=stored["id"], hostKey=stored["hostKey"], seat=2)
    receipt = old_api.rerollSeat(**seat)["character"]["receipt"]
    handed_in = old_api.submitSeat(**seat, receipt=receipt, requestKey="fixture-request-key-2")
    assert old_api.roomEvents(room=stored["id"])[-1]["seat"] == handed_in
    dice = {"commitment": "", "entropy": "", "formula": "1d6"}
    assert "format 1" in refusal(old_api.rollInRoom, **seat, **dice).message
    old_api.revealRoom(room=stored["id"], hostKey=stored["hostKey"])
    transcript = json.dumps(old_api.roomTranscript(room=stored["id"]))
    assert run_command("verify", "-", "--head", stored["head"], input=transcript).returncode == 0


def test_receipts_of_format_1(server):
    characters = [server.rest.replay(receipt=receipt) for receipt in STORED["receipts"]]
    assert list(map(scores_of, characters)) == list(STORED["receipts"].values())
    assert [each["values"] for each in characters[0]["details"]] == [["Éowyn"], ["Rope", "Lamp"]]
    assert [each["level"] for each in characters[0]["skills"]] == [3, 2, 1]


def test_a_pack_of_format_1_keeps_its_revision():
    assert load_file(FIXTURES / "lantern.toml").revision == "40a50f8b01ec"


@pytest.mark.parametrize(
    "stored", json.loads((FIXTURES / "sheets-1.json").read_bytes()), ids=count()
)
def test_sheets_of_format_1_are_as_they_were(server, stored):
    character = server.rest.replay(receipt=stored["receipt"])
    sheet = character["sheet"]
    assert {
        "receipt": character["receipt"],
        "scores": scores_of(character),
        "bases": [each["base"] for each in sheet["scores"]],
        "cells": [
            " ".join(cell["text"] for cell in row["modifiers"]) for row in sheet["attributes"]
        ],
        "derived": numbers_of(character),
        "history": [entry["kind"] for entry in character["history"]],
        "departures": len(character["departures"]),
    } == stored
    for roll in character["rolls"]:
        assert server.rest.rollDice(formula=roll["formula"])["roll"]["formula"] == roll["formula"]
    started = server.rest.restoreSession(receipt=stored["receipt"])
    assert server.rest.session(id=started["session"]["id"])["character"] == character
    assert (
        server.rest.edit("completeCharacter", started)["character"]["departures"]
        == character["departures"]
    )


def test_a_transcript_keeps_formulas_that_are_now_refused_when_typed():
    assert run_command("verify", FIXTURES / "transcript-1-formulas.json").returncode == 0


def test_sessions_and_receipts_of_format_2(tmp_path):
    with RedisServer(tmp_path) as redis, Server(tmp_path, store=redis.url) as server:
        for stored in SESSIONS_2:
            key = f"rollwright:1:session:{stored['id']}"
            redis.client().rpush(key, *map(bytes.fromhex, stored["entries"]))
            session = server.rest.session(id=stored["id"])
            character = session["character"]
            assert character == server.rest.replay(receipt=stored["receipt"])
            assert (session["version"], character["receipt"]) == (
                stored["version"],
                stored["receipt"],
            )
            assert (scores_of(character), picks_of(character)) == (
                stored["scores"],
                stored["choices"],
            )
            assert {each["key"]: each["total"] for each in character["rolledValues"]} == stored[
                "rolled"
            ]
            assert [entry["kind"] for entry in character["history"]] == stored["history"]

            later = {"expires": 1, "edit": {"steps": [{"step": "level up"}]}}
            redis.client().rpush(key, bytes(16) + msgspec.msgpack.encode(later))
            assert refusal(server.rest.session, id=stored["id"]).code == "NEWER_VERSION"


def test_entries_of_format_2_are_written_to_the_byte_as_they_were():
    for stored in SESSIONS_2:
        first, *edits = (bytes.fromhex(entry)[16:] for entry in stored["entries"])
        assert [encode(decode_opening(first)), *map(encode, map(decode_edit, edits))] == [
            first,
            *edits,
        ]


@pytest.mark.parametrize("receipt", newer_receipts(), ids=count())
def test_a_receipt_of_a_newer_version_is_told_from_a_damaged_one(api, receipt):
    error = refusal(api.replay, receipt=receipt)
    assert (error.code, "newer version" in error.message) == ("NEWER_VERSION", True)


def test_a_receipt_of_an_absent_game_is_not_taken_for_one_with_a_like_name(api):
    origin, steps = read_receipt(list(STORED["receipts"])[1])
    actor = {"receipt": write_receipt(msgspec.structs.replace(origin, system="gaia"), steps)}
    assert scores_of(api.replay(**actor)) == [15, 12, 12, 14, 10, 9, 10, 15]
    assert refusal(api.rollCheck, check="force_door", actor=actor).code == "UNKNOWN_SYSTEM"
    assert refusal(api.rollDice, formula="@strength", actor=actor).code == "UNKNOWN_SYSTEM"


@pytest.mark.parametrize("store", ["redis", "sqlite"])
def test_a_room_of_format_2_goes_on(tmp_path, store):
    stored = json.loads((FIXTURES / "room-2.json").read_bytes())
    room, keys = stored["room"], {"room": stored["room"], "ticket": stored["ticket"]}
    shutil.copy(FIXTURES / "room-2.db", tmp_path / "store.db")
    with (
        RedisServer(tmp_path) as redis,
        Server(tmp_path, store=redis.url if store == "redis" else None) as server,
    ):
        name, api = f"rollwright:1:room:{room}", server.rest
        index = dict(map(bytes.fromhex, pair) for pair in stored["index"].items())
        redis.client().rpush(name, *map(bytes.fromhex, stored["entries"]))
        redis.client().hset(f"rollwright:index:1:{{{name}}}", mapping=index)
        assert api.room(id=room)["head"] == stored["head"]
        assert api.session(id=f"{room}:1")["character"]["receipt"] == stored["draft"]
        assert api.rollInRoom(**keys, **stored["roll"])["event"]["hash"] == stored["head"]
        assert api.joinRoom(room=room, **stored["join"])["ticket"] == stored["ticket"]
        assert api.submitSeat(**keys)["character"]["receipt"] == stored["draft"]
        api.revealRoom(room=room, hostKey=stored["hostKey"])
        transcript = json.dumps(api.roomTranscript(room=room))
    assert run_command("verify", "-", "--head", stored["head"], input=transcript).returncode == 0
