"""A whole pack file: reading it as people save it, and its JSON Schema."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from rollwright import limits
from rollwright.errors import RollwrightError
from rollwright.rules.check_format import Check, InputKind
from rollwright.rules.format import (
    FEW,
    AttributeRule,
    BonusRule,
    ColumnKind,
    Credit,
    DerivedRule,
    DetailRule,
    DropRule,
    Mark,
    Method,
    MethodKind,
    Name,
    Option,
    Part,
    Prose,
    Rank,
    RerollRule,
    Score,
    SkillRule,
    Table,
)
from rollwright.shapes import public_fields
from rollwright.text import PLAIN_DASHES, is_clean, listed, quoted, whole_number

_NUMBER_KEY = re.compile(
    r"(.*_)?(scores?|budget|level|on|average|min|max|minimum|default|points|percent|cap|count)"
)
_KINDS = {"methods": MethodKind, "columns": ColumnKind, "inputs": InputKind}
_FORMULA_KEYS = {"formula", "roll", "at_least", "at_most", "advised_total"}


class Pack(Part, frozen=True):
    """A game's rules, as Rollwright reads them."""

    format: Annotated[Literal[1], "The version of this file format."]
    id: Annotated[
        str, Meta(pattern=r"^[a-z0-9][a-z0-9._-]*$(?!\n)", max_length=40), "The game's id."
    ]
    name: Annotated[Name, "The game's name."]
    min_score: Annotated[Score, "The lowest score."]
    max_score: Annotated[Score, "The highest score, options aside."]
    credit: Annotated[Credit, "Source and licence."]
    attributes: Annotated[
        tuple[AttributeRule, ...],
        Meta(min_length=1, max_length=limits.ATTRIBUTES),
        "In the order in which they are rolled.",
    ]
    methods: Annotated[tuple[Method, ...], FEW, "The ways to get scores."]
    description: Annotated[Prose, "A line about the game."] = ""
    tables: Annotated[tuple[Table, ...], FEW, "The modifier tables."] = ()
    marks: Annotated[tuple[Mark, ...], FEW, "Signs that stand in cells."] = ()
    ranks: Annotated[tuple[Rank, ...], FEW, "Names for bands of scores."] = ()
    options: Annotated[tuple[Option, ...], FEW, "Switches."] = ()
    derived: Annotated[tuple[DerivedRule, ...], FEW, "Values worked out from scores."] = ()
    reroll: Annotated[RerollRule | None, "The general re-roll, if there is one."] = None
    bonuses: Annotated[BonusRule | None, "Lasting bonuses, if there are any."] = None
    drops: Annotated[DropRule | None, "Temporary drops, if there are any."] = None
    details: Annotated[tuple[DetailRule, ...], FEW, "What players write down."] = ()
    skills: Annotated[SkillRule | None, "Starting skills, if there are any."] = None
    checks: Annotated[tuple[Check, ...], FEW, "The game's checks."] = ()

    @property
    def all_scores(self) -> range:
        """With every option on."""
        tops = [option.max_score for option in self.options if option.max_score is not None]
        return range(self.min_score, max([self.max_score, *tops]) + 1)


class PackError(Exception):
    """Faults in a pack, each as `place: what is wrong`."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


class Problems(list[str]):
    """Gathers a pack's faults, so that its author sees them together."""

    def add(self, place: str, message: str) -> None:
        self.append(f"{place}: {message}")

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        try:
            yield
        except RollwrightError as error:
            self.add(place, error.message)

    def raise_any(self) -> None:
        if self:
            raise PackError(*dict.fromkeys(self))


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
        known = {field.name for part in _parts(Part) for field in public_fields(part)}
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


def pack_schema() -> dict[str, Any]:
    """A JSON Schema for editors."""
    schema = msgspec.json.schema(Pack)
    for part in _parts(Part):
        properties = schema["$defs"].get(part.__name__, {}).get("properties", {})
        for field in public_fields(part):
            if field.name in properties:
                properties[field.name]["description"] = field.description
    for definition in schema["$defs"].values():
        if "enum" in definition:
            definition["enum"] += [word.lower() for word in definition["enum"]]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _parts(base: type[Part]) -> Iterator[type]:
    for part in base.__subclasses__():
        yield part
        yield from _parts(part)
