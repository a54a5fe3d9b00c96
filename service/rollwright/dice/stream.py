"""From a seed to faces: the algorithm `rw1`. Any change to its results is a new version."""

import os
from _hashlib import hmac_new
from collections.abc import Sequence
from functools import cache
from typing import Protocol

from rollwright import limits
from rollwright.errors import invalid_input
from rollwright.text import clean_text

BYTE_SIDES = 256
_WORD = 2**32
_LARGEST_SEED = 10**limits.SEED_LENGTH


def clean_seed(seed: str | int) -> str:
    if isinstance(seed, int):
        # Python refuses to print a huge integer. One digit too many is refused just as well.
        seed = str(max(-_LARGEST_SEED, min(seed, _LARGEST_SEED)))
    if cleaned := clean_text(seed, "seed", limits.SEED_LENGTH):
        return cleaned
    raise invalid_input("The seed is empty: give some text, or leave it out for a random one.")


def new_seed() -> str:
    return os.urandom(16).hex()


def block(key: bytes, label: str, index: int) -> bytes:
    # Not public, but all that `hmac.new` does, in two thirds of its time. `hmac.digest` would
    # hand the interpreter to another thread at every block, and a party has hundreds.
    return hmac_new(key, f"rw1:{label}:{index}".encode(), "sha256").digest()


@cache
def byte_translation(sides: int) -> tuple[bytes, bytes]:
    """For `bytes.translate`: each byte's face less one, and the bytes that would be unfair."""
    return bytes(byte % sides for byte in range(256)), bytes(range(256 - 256 % sides, 256))


class FaceSource(Protocol):
    def draw(self, sides: int, count: int) -> Sequence[int]:
        """The next faces, each less one, so that a d256 fits in a byte."""


class Stream:
    """The faces that a clean seed gives under a label."""

    __slots__ = ("_blocks", "_key", "_label", "_unread")

    def __init__(self, seed: str, label: str) -> None:
        self._key = seed.encode()
        self._label = label
        self._blocks = 0
        self._unread = b""

    def face(self, sides: int) -> int:
        return self.draw(sides, 1)[0] + 1

    def draw(self, sides: int, count: int) -> Sequence[int]:
        if sides > BYTE_SIDES:
            return [self._draw_large(sides) for _ in range(count)]
        table, unfair = byte_translation(sides)
        drawn = self._read(count).translate(table, unfair)
        while len(drawn) < count:
            drawn += self._read(count - len(drawn)).translate(table, unfair)
        return drawn

    def _draw_large(self, sides: int) -> int:
        while True:
            word = int.from_bytes(self._read(4), "big")
            if word < _WORD - _WORD % sides:
                return word % sides

    def _read(self, count: int) -> bytes:
        unread = self._unread
        while len(unread) < count:
            unread += block(self._key, self._label, self._blocks)
            self._blocks += 1
        self._unread = unread[count:]
        return unread[:count]


class OutOfFacesError(Exception):
    """A replay was asked for a die beyond those that it holds. The argument is its sides."""


class Replay:
    """Faces that are already known, each less one."""

    def __init__(self, drawn: Sequence[int]) -> None:
        self._drawn = drawn
        self._used = 0

    def draw(self, sides: int, count: int) -> Sequence[int]:
        self._used += count
        if self._used > len(self._drawn):
            raise OutOfFacesError(sides)
        return self._drawn[self._used - count : self._used]
