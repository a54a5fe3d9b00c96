"""The `fields` parameter, with which a REST caller chooses the parts of an answer."""

from collections.abc import Sequence
from typing import Any

from graphql import get_named_type

from rollwright.errors import invalid_input, limit_exceeded
from rollwright.text import misspelt

FIELDS = "fields"
FIELDS_DESCRIPTION = (
    "Which parts of the answer to send: dotted paths, with commas between. A path with a leading"
    " `-` is left out. By default all are sent."
)
_LONGEST = 2_000

Path = tuple[str, ...]
_WHOLE: Path = ()


def selection_set(type_: Any, text: str = "", default: Sequence[str] = ()) -> str:
    """`text` as GraphQL. If it only leaves things out, they go from `default`, or else from all."""
    if len(text) > _LONGEST:
        raise limit_exceeded(f"`{FIELDS}` has at most {_LONGEST:,} characters.")
    entries = [entry for each in text.split(",") if (entry := each.strip())]
    wanted = {_path(type_, entry) for entry in entries if not entry.startswith("-")}
    unwanted = {_path(type_, entry[1:]) for entry in entries if entry.startswith("-")}
    selected = _selected(type_, wanted or {(name,) for name in default} or {_WHOLE}, unwanted)
    if selected is None:
        raise invalid_input(f"`{FIELDS}` leaves nothing to send.")
    return selected


def _fields_of(type_: Any) -> dict[str, Any]:
    return getattr(get_named_type(type_), "fields", {})


def _path(type_: Any, text: str) -> Path:
    path = tuple(text.split("."))
    for depth, name in enumerate(path):
        fields = _fields_of(type_)
        if name not in fields:
            place = f" under {'.'.join(path[:depth])}" if depth else ""
            raise invalid_input(f"In `{FIELDS}`{place}: {misspelt('field', name, fields)}")
        type_ = fields[name].type
    return path


def _selected(type_: Any, wanted: set[Path], unwanted: set[Path]) -> str | None:
    """Empty for a leaf, and None if nothing of the value is left."""
    if not wanted or _WHOLE in unwanted:
        return None
    if not (fields := _fields_of(type_)):
        return ""
    parts = []
    for name, field in fields.items():
        below = _selected(field.type, _below(name, wanted), _below(name, unwanted))
        if below is not None:
            parts.append(f"{name} {below}")
    return f"{{ {' '.join(parts)}}}" if parts else None


def _below(name: str, paths: set[Path]) -> set[Path]:
    return {path[1:] for path in paths if path == _WHOLE or path[0] == name}
