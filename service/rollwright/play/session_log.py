"""A session as it is stored: an opening entry, then an entry for each edit.

An entry of format 1 is a MessagePack array, and one of format 2 a map, which can grow.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

import msgspec

from rollwright.characters import format1
from rollwright.characters.character import Character, make_character
from rollwright.characters.edits import Edit, amended
from rollwright.characters.origin import Origin, Stored
from rollwright.characters.receipts import Steps
from rollwright.errors import Code, RollwrightError, newer_version
from rollwright.meter import spend
from rollwright.play.keys import RequestKey
from rollwright.rules.catalog import Catalog, system_or_stand_in
from rollwright.shapes import Id, Input, Int, Value
from rollwright.store import Entry


class Session(Value, frozen=True):
    """A stored character."""

    id: Annotated[Id, "Unguessable; it lets its holder read."]
    version: Annotated[int, "1 at first, and one more with each edit."]
    expires_at: Annotated[datetime, "When it is forgotten, unless it is edited again."]
    character: Annotated[Character, "The character as it stands, with its history."]


class SessionEdit(Input, frozen=True):
    """Which session to edit, and by what right."""

    session: Annotated[Id, "The session's id."]
    edit_key: Annotated[str, "The key that came with the session."]
    if_version: Annotated[Int | None, "If the session has another version, it is a CONFLICT."] = (
        None
    )
    request_key: RequestKey = None


def check_version(edit: SessionEdit, version: int) -> None:
    if edit.if_version not in (None, version):
        message = f"The session is at version {version}. Read it again, then edit."
        raise RollwrightError(Code.CONFLICT, message, version=version)


class OpeningEntry(Stored, frozen=True):
    expires: int
    origin: Origin
    key_hash: bytes
    steps: Steps = ()
    fingerprint: bytes = b""
    salt: bytes = b""


class EditEntry(Stored, frozen=True):
    expires: int
    edit: Edit
    fingerprint: bytes = b""


class _EditEntry1(EditEntry, frozen=True):
    """Its step was only ever added: the text that it replaced stays in the history."""


_OpeningEntry1 = tuple[
    Literal[1], int, format1.OriginArray, list[format1.StepArray], bytes, bytes, bytes
]
_encode = msgspec.msgpack.Encoder().encode
_decode_opening = msgspec.msgpack.Decoder(OpeningEntry | _OpeningEntry1).decode
_decode_edit = msgspec.msgpack.Decoder(
    EditEntry | tuple[Literal[1], int, format1.StepArray, bytes]
).decode


def encode(entry: OpeningEntry | EditEntry) -> bytes:
    """A session that is only rolled, as most are, takes less room in format 1."""
    if (
        isinstance(entry, OpeningEntry)
        and not entry.steps
        and (origin := format1.write_origin(entry.origin))
    ):
        return _encode(
            (1, entry.expires, origin, (), entry.key_hash, entry.fingerprint, entry.salt)
        )
    return _encode(entry)


def _decoded(decode: Any, data: bytes) -> Any:
    try:
        return decode(data)
    except msgspec.ValidationError:
        if not isinstance(msgspec.msgpack.decode(data), dict):
            raise
        raise newer_version("session") from None


def decode_opening(data: bytes) -> OpeningEntry:
    entry = _decoded(_decode_opening, data)
    if isinstance(entry, OpeningEntry):
        return entry
    _, expires, origin, steps, key_hash, fingerprint, salt = entry
    steps = tuple(map(format1.read_step, steps)) if steps else ()
    return OpeningEntry(expires, format1.read_origin(origin), key_hash, steps, fingerprint, salt)


def decode_edit(data: bytes) -> EditEntry:
    entry = _decoded(_decode_edit, data)
    if isinstance(entry, EditEntry):
        return entry
    _, expires, step, fingerprint = entry
    return _EditEntry1(expires, Edit((format1.read_step(step),)), fingerprint)


def session_at(session_id: str, version: int, expires: int, character: Character) -> Session:
    return Session(session_id, version, datetime.fromtimestamp(expires, UTC), character)


def session_from(catalog: Catalog, session_id: str, entries: Sequence[Entry]) -> Session:
    opening = decode_opening(entries[0].data)
    expires, steps = opening.expires, opening.steps
    for entry in entries[1:]:
        spend(2 + len(entry.data) / 64)
        edited = decode_edit(entry.data)
        expires, edit = edited.expires, edited.edit
        steps = steps + edit.steps if isinstance(edited, _EditEntry1) else amended(steps, edit)
    game = system_or_stand_in(catalog, opening.origin.system)
    return session_at(
        session_id, len(entries), expires, make_character(game, opening.origin, steps)
    )
