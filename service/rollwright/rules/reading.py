"""Reads a pack file as people save it."""

import re
import tomllib
import unicodedata
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect

from rollwright import limits
from rollwright.dice import parse, parse_typed
from rollwright.errors import RollwrightError
from rollwright.rules.errors import ErrorList, PackError
from rollwright.rules.format import IS_FORMULA
from rollwright.rules.pack import LATEST_FORMAT, Pack
from rollwright.text import PLAIN_DASHES, is_clean, listed, quoted, whole_number


def read_pack(content: bytes) -> Pack:
    document = _document(content)
    version = whole_number(str(document.get("format")))
    if version and version > LATEST_FORMAT:
        raise PackError(f"format: Format {version} needs a newer version of Rollwright. Upgrade.")
    tidier = _Tidier(version)
    document = tidier.tidied(document, _pack_type(), "")
    tidier.errors.raise_any()
    try:
        return msgspec.convert(document, Pack, strict=False)
    except msgspec.ValidationError as error:
        message, _, path = str(error).partition(" - at `$")
        raise PackError(f"{_place(document, path)}: {message}.") from None


@cache
def _pack_type() -> inspect.Type:
    return inspect.type_info(Pack)


def _document(content: bytes) -> dict[str, Any]:
    if len(content) > limits.PACK_BYTES:
        raise PackError(f"The file is larger than {limits.PACK_BYTES:,} bytes.")
    try:
        text = unicodedata.normalize("NFC", content.decode("utf-8-sig"))
        return tomllib.loads(text)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise PackError(f"line {line}: The file is not UTF-8. Save it as UTF-8.") from None
    except ValueError as error:
        raise PackError(_syntax_error(str(error), text)) from None
    except RecursionError:
        raise PackError("The file nests too deeply to be a pack.") from None


def _syntax_error(message: str, text: str) -> str:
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


class _Tidier:
    """Walks a document beside its declared types, to tidy it and to find all its wrong keys.

    A value of the wrong type is left for msgspec to report.
    """

    def __init__(self, version: int | None) -> None:
        self._version = version
        self.errors = ErrorList()

    def tidied(self, node: Any, wanted: inspect.Type, place: str) -> Any:
        match wanted, node:
            case inspect.Metadata(extra=extra), str() | int() if extra == IS_FORMULA:
                return self._formula(self._text(str(node), place))
            case inspect.Metadata(type=inner), _:
                return self.tidied(node, inner, place)
            case inspect.UnionType(types=choices), _:
                return self.tidied(node, _member_for(node, choices), place)
            case inspect.StructType() as section, dict():
                return self._section(node, section, place)
            case inspect.DictType(value_type=inner), dict():
                return {
                    self._text(key, place): self.tidied(value, inner, f"{place}.{key}")
                    for key, value in node.items()
                }
            case inspect.CollectionType(item_type=inner), list():
                return [
                    self.tidied(item, inner, f"{place}.{_label(item, at)}")
                    for at, item in enumerate(node)
                ]
            case inspect.CollectionType(), str() | int():
                return self.tidied([node], wanted, place)
            case inspect.StrType(), float():
                return str(node)
            case _, str():
                return self._word(self._text(node, place), wanted, place)
        return node

    def _section(self, node: dict[str, Any], wanted: inspect.StructType, place: str) -> Any:
        fields = {field.encode_name: field for field in wanted.fields}
        for key in node:
            if key not in fields:
                hint = _hint(key, [name for name in fields if name not in node])
                self._report(place, f"There is no key {quoted(key)} here. {hint}")
        return {
            key: self.tidied(value, fields[key].type, f"{place}.{key}")
            for key, value in node.items()
            if key in fields
        }

    def _text(self, typed: str, place: str) -> str:
        text = " ".join(typed.split())
        if text and not is_clean(text, len(text)):
            self._report(place, f"{quoted(typed)} holds a control character. Remove it.")
        return text

    def _word(self, text: str, wanted: inspect.Type, place: str) -> str | int:
        match wanted:
            case inspect.IntType() if (number := whole_number(text)) is not None:
                return number
            case inspect.EnumType(cls=words) if text.upper() not in words.__members__:
                choices = listed(words.__members__).lower()
                self._report(place, f"It cannot be {quoted(text)}. Choose from {choices}.")
            case inspect.StrType(pattern=str(pattern)) if pattern.startswith("^[a-z"):
                if not re.search(pattern, text):
                    message = "Write it in lower-case a to z, digits and _, starting with a letter."
                    self._report(place, message)
        return text

    def _formula(self, text: str) -> str:
        """Format 1 gives a meaning to `3d6x5` and `d66`, which are refused when typed."""
        if self._version == 1:
            try:
                parse_typed(text, fractional=True)
            except RollwrightError:
                with suppress(RollwrightError):
                    return parse(text, fractional=True).text
        return text

    def _report(self, place: str, message: str) -> None:
        self.errors.add(place.removeprefix(".") or "top level", message)


def _member_for(node: Any, choices: tuple[inspect.Type, ...]) -> inspect.Type:
    """Of a union's members: a section for a TOML table, text for text, or else the first."""
    kind = inspect.StructType if isinstance(node, dict) else inspect.StrType
    plain = (each for each in choices if isinstance(getattr(each, "type", each), kind))
    return next(plain, choices[0])


def _hint(key: str, allowed: list[str]) -> str:
    if close := get_close_matches(key[:40], allowed, n=1):
        return f"Did you mean {close[0]}?"
    if key in Pack.__struct_fields__:
        return "Top-level keys must come before the first [section]."
    return "Remove it."


def _label(entry: Any, index: int) -> str:
    names = (entry.get(key) for key in ("key", "name")) if isinstance(entry, dict) else ()
    usable = (name for name in names if isinstance(name, str) and is_clean(name, 80))
    return next(usable, f"#{index + 1}")


def _place(document: Any, path: str) -> str:
    """`.tables[2].columns[0]` as `tables.wisdom.columns.save`, where the entries have keys."""
    names = []
    node = document
    for field, index in re.findall(r"\.(\w+)|\[(\d+)\]", path):
        with suppress(LookupError, TypeError):
            node = node[field or int(index)]
        names.append(field or _label(node, int(index)))
    return ".".join(names) or "top level"
