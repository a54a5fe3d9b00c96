"""A long session as its last edit left it, so that the next need not go through all of them.

A snapshot is only a cache: without one that is current, the log is read from its start.
"""

from contextlib import suppress

import msgspec
from isal import isal_zlib

from rollwright.characters.character import Character
from rollwright.characters.origin import Origin, Stored
from rollwright.characters.receipts import Steps
from rollwright.characters.state import Pick, RolledTotal, Scores, State, begin, roll_scores
from rollwright.meter import spend
from rollwright.play.session_log import Session, session_at
from rollwright.rules.catalog import Catalog, system_or_stand_in

SNAPSHOT = b"snapshot/1"
"""Its name in the log's index. Change it whenever `State` changes."""


class SavedState(Stored, frozen=True):
    """All of a `State` but its game and its dice."""

    origin: Origin
    assigned: Scores
    bases: Scores
    seed: str | None
    rerolls: int
    is_arranged: bool
    lasting: dict[int, int]
    drops: dict[int, int | None]
    picks: dict[str, Pick]
    values: dict[str, RolledTotal]
    details: dict[str, tuple[str, ...]]
    skills: tuple[tuple[str, int], ...]
    draws: dict[tuple[str, str], str]


class _SavedSession(Stored, frozen=True):
    version: int
    expires: int
    state: SavedState
    steps: Steps


_encode = msgspec.msgpack.Encoder(enc_hook=dict).encode
_decode = msgspec.msgpack.Decoder(_SavedSession).decode


def write_snapshot(session: Session) -> bytes:
    character, expires = session.character, int(session.expires_at.timestamp())
    state = SavedState(*[getattr(character.state, name) for name in SavedState.__struct_fields__])
    return isal_zlib.compress(
        _encode(_SavedSession(session.version, expires, state, character.steps))
    )


def read_snapshot(catalog: Catalog, session_id: str, data: bytes, version: int) -> Session | None:
    """None unless it is of this version of the session."""
    content, saved = isal_zlib.decompress(data), None
    spend(len(content) / 64)
    with suppress(msgspec.ValidationError):  # A newer version's steps; its log will say so.
        saved = _decode(content)
    if saved is None or saved.version != version:
        return None
    origin, rerolls = saved.state.origin, saved.state.rerolls
    game = system_or_stand_in(catalog, origin.system)
    rolled = roll_scores(origin, rerolls) if rerolls else begin(game, origin).rolled
    state = State(game=game, rolled=rolled, **msgspec.structs.asdict(saved.state))
    character = Character(origin.system, origin.seed, rolled.kept, state, saved.steps)
    return session_at(session_id, version, saved.expires, character)
