import json
import shutil
from functools import partial
from uuid import uuid4

import pytest

from tests.support.races import race
from tests.support.server import ROOT, Server, refusal
from tests.support.sockets import graphql_socket


def test_a_deleted_session_stays_deleted(api):
    creation = {"system": "gaianar", "requestKey": str(uuid4())}
    started = api.rollCharacter(**creation)
    session, stranger = started["session"], started | {"editKey": "0" * 32}
    assert refusal(api.edit, "deleteSession", stranger).code == "FORBIDDEN"
    assert refusal(api.edit, "deleteSession", started, ifVersion=2).code == "CONFLICT"
    assert api.session(id=session["id"]) == session

    for _ in range(2):
        assert api.edit("deleteSession", started, ifVersion=1) == session["id"]
    for error in (
        refusal(api.session, id=session["id"]),
        refusal(api.edit, "rerollScores", started),
        refusal(api.edit, "deleteSession", stranger),
        refusal(api.rollCharacter, **creation),
    ):
        assert (error.code, "deleted" in error.message) == ("NOT_FOUND", True)
    assert api.replay(receipt=session["character"]["receipt"]) == session["character"]
    assert refusal(api.deleteSession, session="0" * 32, editKey="key").code == "NOT_FOUND"


def test_only_the_host_deletes_a_room(api):
    creation = {"system": "gist", "seats": ["North"], "requestKey": str(uuid4())}
    opened = api.openRoom(**creation)
    room, host, [ticket] = opened["room"]["id"], opened["hostKey"], opened["tickets"]
    api.rollSeat(room=room, ticket=ticket)
    assert refusal(api.deleteRoom, room=room, hostKey=ticket).code == "FORBIDDEN"
    for typed in (room, room.upper()):
        assert api.deleteRoom(room=typed, hostKey=host) == room
    for error in (
        refusal(api.room, id=room),
        refusal(api.roomTranscript, room=room),
        refusal(api.rollSeat, room=room, ticket=ticket),
        refusal(api.revealRoom, room=room, hostKey=host),
        refusal(api.openRoom, **creation),
        *(refusal(api.roomEvents, room=room, after=after) for after in range(4)),
    ):
        assert (error.code, "deleted" in error.message) == ("NOT_FOUND", True)


def test_a_feed_on_another_replica_ends_with_the_reason(replicas):
    opened = replicas[0].rest.openRoom(system="gist", seats=["North"])
    room = opened["room"]["id"]
    query = f'subscription {{ roomEvents(room: "{room}") {{ cursor }} }}'
    with graphql_socket(replicas[1]) as listener:
        listener.subscribe(query)
        assert listener.receive()["type"] == "next"
        replicas[0].rest.deleteRoom(room=room, hostKey=opened["hostKey"])
        [error] = listener.receive()["payload"]["errors"]
        assert listener.receive()["type"] == "complete"
    assert (error["extensions"]["code"], "deleted" in error["message"]) == ("NOT_FOUND", True)


def test_no_racing_edit_outlives_a_deletion(replicas, shared_redis):
    started = replicas[0].rest.rollCharacter(system="gaianar")
    session, bonus = started["session"]["id"], {"attribute": "str", "amount": 1}
    edits = [partial(each.rest.edit, "raiseScore", started, **bonus) for each in replicas * 4]
    deletions = [partial(each.rest.edit, "deleteSession", started) for each in replicas]
    assert race(edits + deletions)[-2:] == [session, session]
    client, name = shared_redis.client(), f"rollwright:1:session:{session}"
    assert [len(record) for record in client.lrange(name, 0, -1)] == [32]
    assert client.ttl(name) > 29 * 86_400


def test_deleted_text_is_in_none_of_the_sqlite_files(tmp_path):
    def stored():
        return b"".join(path.read_bytes() for path in tmp_path.glob("store.db*"))

    with Server(tmp_path) as server:
        started = server.rest.rollCharacter(system="gist")
        server.rest.edit("writeDetails", started, details=[{"key": "name", "values": ["Canary"]}])
        assert b"Canary" in stored()
        server.rest.edit("deleteSession", started)
        assert b"Canary" not in stored()


@pytest.mark.parametrize("kind", ["redis", "sqlite"])
def test_logs_of_the_first_release_can_be_deleted(tmp_path, shared_redis, kind):
    stored = json.loads((ROOT / "tests/fixtures/stored-1.json").read_bytes())
    shutil.copy(ROOT / "tests/fixtures/store-1.db", tmp_path / "store.db")
    for key, records in stored["redis"].items() if kind == "redis" else ():
        shared_redis.client().rpush(key, *map(bytes.fromhex, records))
    with Server(tmp_path, store=shared_redis.url if kind == "redis" else None) as server:
        room, session = stored["room"], stored["sessions"][0]
        server.rest.deleteRoom(room=room["id"], hostKey=room["hostKey"])
        server.rest.deleteSession(session=session["id"], editKey=session["editKey"])
        assert "deleted" in refusal(server.rest.room, id=room["id"]).message
        assert "deleted" in refusal(server.rest.session, id=session["id"]).message
