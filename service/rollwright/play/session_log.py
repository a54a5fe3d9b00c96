"""A session as it is stored: an opening entry, then an entry a step."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated, Literal

import msgspec

from rollwright.characters.character import Character, make_character
from rollwright.characters.origin import Origin
from rollwright.characters.receipts import AnyStep, Steps
from rollwright.rules.catalog import Catalog, system_or_stand_in
from rollwright.shapes import Id, Value
from rollwright.store import Entry


class Session(Value, frozen=True):
    """A stored character."""

    id: Annotated[Id, "Unguessable; it lets its holder read."]
    version: Annotated[int, "1 at first, and one more with each edit."]
    expires_at: Annotated[datetime, "When it is forgotten, unless it is edited again."]
    character: Annotated[Character, "The character as it stands, with its history."]


class Opened(msgspec.Struct, frozen=True, array_like=True):
    format: Literal[1]
    expires: int
    origin: Origin
    steps: Steps
    key_hash: bytes
    fingerprint: bytes
    salt: bytes


class Edited(msgspec.Struct, frozen=True, array_like=True):
    format: Literal[1]
    expires: int
    step: AnyStep
    fingerprint: bytes


encode = msgspec.msgpack.Encoder().encode
decode_opened = msgspec.msgpack.Decoder(Opened).decode
decode_edited = msgspec.msgpack.Decoder(Edited).decode


def session_at(session_id: str, version: int, expires: int, character: Character) -> Session:
    return Session(session_id, version, datetime.fromtimestamp(expires, UTC), character)


def session_from(catalog: Catalog, session_id: str, entries: Sequence[Entry]) -> Session:
    opened = decode_opened(entries[0].data)
    expires, steps = opened.expires, opened.steps
    if len(entries) > 1:
        edits = [decode_edited(entry.data) for entry in entries[1:]]
        expires, steps = edits[-1].expires, (*steps, *(edit.step for edit in edits))
    game = system_or_stand_in(catalog, opened.origin.system)
    return session_at(session_id, len(entries), expires, make_character(game, opened.origin, steps))
