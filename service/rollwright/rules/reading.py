"""Reads a pack file as people save it."""

import re
import tomllib
import unicodedata
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

import msgspec

from rollwright import limits
from rollwright.rules.check_format import InputKind
from rollwright.rules.format import (
    ColumnKind,
    MethodKind,
    Part,
)
from rollwright.rules.pack import Pack, all_parts
from rollwright.rules.problems import PackError
from rollwright.shapes import public_fields
from rollwright.text import PLAIN_DASHES, is_clean, listed, quoted, whole_number

_NUMBER_KEY = re.compile(
    r"(.*_)?(scores?|budget|level|on|average|min|max|minimum|default|points|percent|cap|count)"
)
_KINDS = {"methods": MethodKind, "columns": ColumnKind, "inputs": InputKind}
_FORMULA_KEYS = {"formula", "roll", "at_least", "at_most", "advised_total"}


def read_pack(content: bytes) -> Pack:
    if len(content) > limits.PACK_BYTES:
        raise PackError(f"The file is larger than {limits.PACK_BYTES:,} bytes.")
    try:
        text = unicodedata.normalize("NFC", content.decode("utf-8-sig"))
        document = _tidied(tomllib.loads(text))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise PackError(f"line {line}: The file is not UTF-8. Save it as UTF-8.") from None
    except ValueError as error:
        raise PackError(_syntax_problem(str(error), text)) from None
    except RecursionError:
        raise PackError("The file nests too deeply to be a pack.") from None
    try:
        return msgspec.convert(document, Pack, strict=False)
    except msgspec.ValidationError as error:
        message, _, path = str(error).partition(" - at `$")
        raise PackError(f"{_place(document, path)}: {_with_hint(message, path)}") from None


def _syntax_problem(message: str, text: str) -> str:
    found = re.search(r"at line (\d+)", message)
    if not found:
        return f"This is not valid TOML: {message}."
    line = text.split("\n")[int(found[1]) - 1].strip()
    hint = ""
    if re.search("[“”‘’]", line):  # noqa: RUF001
        hint = ' Use straight quotes (").'
    elif line != line.translate(PLAIN_DASHES) or "\xa0" in line:
        hint = " A typographic dash or space must stand inside quotes."
    return f"line {found[1]}: This is not valid TOML: {message}, in {quoted(line)}.{hint}"


def _tidied(node: Any, key: str = "") -> Any:
    """Lets text such as `"+1"` stand for a number, and a number for a formula."""
    if isinstance(node, dict):
        if key == "rows":
            return {scores: _tidied(_row(cells), "cell") for scores, cells in node.items()}
        return {name: _tidied(value, name) for name, value in node.items()}
    if isinstance(node, list):
        return [_tidied(item, key) for item in node]
    if type(node) is int and key in _FORMULA_KEYS:
        return str(node)
    if not isinstance(node, str):
        return node
    text = " ".join(node.split())
    if text and not is_clean(text, len(text)):
        raise PackError(f"{key}: {quoted(node)} holds a control character. Remove it.")
    number = whole_number(text) if _NUMBER_KEY.fullmatch(key) else None
    return text if number is None else str(number)


def _row(cells: Any) -> list[Any]:
    """The table's own check names a wrong cell or count, and its row."""
    cells = cells if isinstance(cells, list) else [cells]
    return [cell if type(cell) in (int, str) else str(cell) for cell in cells]


def _with_hint(message: str, path: str) -> str:
    if "regex '^[a-z" in message:
        return "Write it in lower-case a to z, digits and _, starting with a letter."
    if unknown := re.search("unknown field `(.*)`", message):
        known = {field.name for part in all_parts(Part) for field in public_fields(part)}
        close = get_close_matches(unknown[1][:40], known - {unknown[1]}, n=1)
        hint = f"Did you mean {close[0]}?" if close else "Remove it."
        if unknown[1] in Pack.__struct_fields__:
            hint = "Top-level keys must come before the first [section]."
        return f"There is no key {quoted(unknown[1])} here. {hint}"
    section = re.search(r"(\w+)\[\d+\]\.kind", path)
    if section and section[1] in _KINDS:
        return f"{message}. Choose from {listed(_KINDS[section[1]]).lower()}."
    return f"{message}."


def _place(document: Any, path: str) -> str:
    """`.tables[2].columns[0]` as `tables.wisdom.columns.save`, where the entries have keys."""
    names = []
    node = document
    for field, index in re.findall(r"\.(\w+)|\[(\d+)\]", path):
        with suppress(LookupError, TypeError):
            node = node[field or int(index)]
        key = node.get("key") if isinstance(node, dict) else None
        names.append(field or (key if isinstance(key, str) else f"#{int(index) + 1}"))
    return ".".join(names) or "top level"
