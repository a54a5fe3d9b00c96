"""Checks a room's transcript."""

import json
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from rollwright.errors import invalid_input
from rollwright.rooms.events import Transcript
from rollwright.rooms.verification import find_faults, read_transcript, revealed_secret
from rollwright.shapes import Value


class Verification(Value, frozen=True):
    """What a transcript proves. It is true only if nothing is wrong and the room is revealed."""

    faults: Annotated[Sequence[str], "All that is wrong with it."]
    is_revealed: Annotated[bool, "Until the room's secret is out, no seed is proven."]
    transcript: Annotated[Transcript, "The transcript as it was read."]

    def __bool__(self) -> bool:
        return self.is_revealed and not self.faults


def verify(
    transcript: bytes | str | Mapping[str, Any] | PathLike[str], *, head: str | None = None
) -> Verification:
    """Makes each of a room's moves again, offline.

    Give the transcript as JSON, as what JSON decodes to, or as a `Path`. `head` is an event's hash
    that you saw earlier, which shows that nothing up to that event has been rewritten.
    """
    read = read_transcript(_as_bytes(transcript))
    return Verification(list(find_faults(read, head)), revealed_secret(read) is not None, read)


def _as_bytes(transcript: bytes | str | Mapping[str, Any] | PathLike[str]) -> bytes:
    if isinstance(transcript, PathLike):
        try:
            return Path(transcript).read_bytes()
        except OSError as error:
            raise invalid_input(f"{transcript}: {error.strerror}.") from None
    if isinstance(transcript, bytes):
        return transcript
    text = transcript if isinstance(transcript, str) else json.dumps(transcript)
    return text.encode(errors="replace")
