"""What a released version stored opens for ever. Never rewrite these fixtures: add new ones."""

import json
import shutil

import pytest

from rollwright.rules.catalog import load_file
from tests.support.redis import RedisServer
from tests.support.server import ROOT, Server, run_command, scores_of

FIXTURES = ROOT / "tests/fixtures"
STORED = json.loads((FIXTURES / "stored-1.json").read_bytes())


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
    old_api.rollSeat(room=stored["id"], ticket=stored["tickets"][1])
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
