"""What is said to Redis, and what its replies mean. A log is a list of operation id + data."""

import hashlib
from collections.abc import Callable
from importlib.resources import files
from typing import Any, cast

import hiredis
from msgspec import Struct
from msgspec.structs import replace

from rollwright.store.failures import Cause, UnavailableError
from rollwright.store.interface import TOMBSTONE, Appended
from rollwright.store.space import ENTRY_OVERHEAD, LOG_OVERHEAD

PREFIX = b"rollwright:1:"

Words = tuple[bytes | str | int, ...]
# hiredis declares a tuple of one word, and takes any number.
pack = cast("Callable[[Words], bytes]", hiredis.pack_command)

FULL, SHARE_USED = -1, -2
UNCOUNTED = 100
"""Added to the reply of a write that should have been charged, and could not be."""

_CONSTANTS = {
    **{outcome.name: outcome.value for outcome in Appended},
    "FULL": FULL,
    "SHARE_USED": SHARE_USED,
    "UNCOUNTED": UNCOUNTED,
    "TOMBSTONE": TOMBSTONE.decode(),
    "LOG_OVERHEAD": LOG_OVERHEAD,
    "ENTRY_OVERHEAD": ENTRY_OVERHEAD,
}
_PREAMBLE = "".join(f"local {name} = {value!r}\n" for name, value in _CONSTANTS.items())
_READS, _SHARES, _WRITES = (
    (files(__package__) / f"{name}.lua").read_text("utf-8")
    for name in ("reads", "shares", "writes")
)


class Command(Struct, frozen=True):
    """Its arguments are a key and what follows it."""

    decode: Callable[[Any], object] | None
    writes: bool
    needs: frozenset[str]
    """The Redis commands without which it cannot run."""
    words: Words
    script: str = ""


def _scripted(
    function: str, decode: Callable[[Any], object] | None, needs: str, writes: bool
) -> Command:
    script = f"{_PREAMBLE}{_READS}{_SHARES + _WRITES if writes else ''}return {function}()"
    sha = hashlib.sha1(script.encode(), usedforsecurity=False).hexdigest().encode()
    return Command(decode, writes, frozenset(needs.split()), (b"EVALSHA", sha, b"1"), script)


def _written(outcome: Callable[[int], object]) -> Callable[[int], object]:
    def decode(reply: int) -> object:
        if reply >= 0:
            return outcome(reply % UNCOUNTED)
        return UnavailableError(Cause.FULL if reply == FULL else Cause.SHARE_USED)

    return decode


CREATE = _scripted("create", _written(bool), "EXISTS RPUSH EXPIRE", writes=True)
APPEND = _scripted("append", _written(Appended), "LRANGE LLEN RPUSH EXPIRE", writes=True)
APPEND_INDEXED = replace(APPEND, needs=APPEND.needs | {"HGET", "HSET"})
DELETE = _scripted("delete", bool, "LRANGE LLEN PTTL PEXPIRE RPUSH", writes=True)
TOUCH = _scripted("touch", bool, "LRANGE PTTL PEXPIRE", writes=True)
READ_SMALL = _scripted("read_small", None, "LRANGE", writes=False)
LOOK_UP = _scripted("look_up", None, "LRANGE LLEN HGET", writes=False)
MEASURE = _scripted("length", None, "LRANGE LLEN", writes=False)
SCRIPTED = (CREATE, APPEND, APPEND_INDEXED, DELETE, TOUCH, READ_SMALL, LOOK_UP, MEASURE)

READ = Command(None, False, frozenset(["LRANGE"]), (b"LRANGE",))
# Counts as a write because it is sent after the checks that a write must pass.
PING = replace(READ, writes=True)
