"""Checks a room's transcript."""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from rollwright.errors import invalid_input
from rollwright.library.arguments import checked
from rollwright.rooms.verification import Verdict, verify_transcript


def verify(
    transcript: bytes | str | Mapping[str, Any] | PathLike[str], *, head: str | None = None
) -> Verdict:
    """Makes each of a room's moves again, offline.

    Give the transcript as JSON, as what JSON decodes to, or as a file's path. `head` is an event's
    hash that you saw earlier, which shows that nothing up to that event has been rewritten.
    """
    return verify_transcript(_as_bytes(transcript), checked("head", head, str | None))


def _as_bytes(transcript: bytes | str | Mapping[str, Any] | PathLike[str]) -> bytes:
    if isinstance(transcript, str) and transcript.lower().endswith(".json"):
        transcript = Path(transcript)
    if isinstance(transcript, PathLike):
        try:
            return Path(transcript).read_bytes()
        except OSError as error:
            raise invalid_input(f"{transcript}: {error.strerror}.") from None
    if isinstance(transcript, bytes):
        return transcript
    text = transcript if isinstance(transcript, str) else json.dumps(transcript, default=_as_dict)
    return text.encode(errors="replace")


def _as_dict(value: object) -> dict[Any, Any]:
    if not isinstance(value, Mapping):
        raise invalid_input(f"A transcript holds only JSON values, not a {type(value).__name__}.")
    return dict(value)
