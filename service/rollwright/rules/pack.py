"""A whole pack, and its JSON Schema."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from rollwright import limits
from rollwright.rules.check_format import Check
from rollwright.rules.choice_format import PackChoice, PackList, RolledRule
from rollwright.rules.format import (
    FEW,
    AttributeRule,
    BonusRule,
    Credit,
    DerivedRule,
    DetailRule,
    DropRule,
    FallRule,
    Mark,
    Method,
    Name,
    NoteRule,
    Option,
    Part,
    Prose,
    Rank,
    RerollRule,
    Score,
    SkillRule,
    Table,
    TextRule,
)
from rollwright.shapes import public_fields

LATEST_FORMAT = 2


class Pack(Part, frozen=True):
    """A game's rules, as Rollwright reads them."""

    format: Annotated[Literal[1, 2], "The version of this file format."]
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
    tables: Annotated[tuple[Table, ...], FEW, "Tables by score, formula, dice or choice."] = ()
    marks: Annotated[tuple[Mark, ...], FEW, "Signs that stand in cells."] = ()
    ranks: Annotated[tuple[Rank, ...], FEW, "Names for bands of scores."] = ()
    options: Annotated[tuple[Option, ...], FEW, "Switches."] = ()
    derived: Annotated[
        tuple[DerivedRule, ...], Meta(max_length=limits.PACK_DERIVED), "The sheet's numbers."
    ] = ()
    reroll: Annotated[RerollRule | None, "The general re-roll, if there is one."] = None
    bonuses: Annotated[BonusRule | None, "Lasting bonuses, if there are any."] = None
    drops: Annotated[DropRule | None, "Temporary drops, if there are any."] = None
    details: Annotated[tuple[DetailRule, ...], FEW, "What players write down."] = ()
    skills: Annotated[SkillRule | None, "Starting skills, if there are any."] = None
    checks: Annotated[tuple[Check, ...], FEW, "The game's checks."] = ()
    lists: Annotated[tuple[PackList, ...], FEW, "Options that are shared or granted."] = ()
    choices: Annotated[tuple[PackChoice, ...], FEW, "What players pick or roll."] = ()
    rolled: Annotated[tuple[RolledRule, ...], FEW, "Dice rolled once for each character."] = ()
    texts: Annotated[tuple[TextRule, ...], FEW, "The sheet's words."] = ()
    notes: Annotated[tuple[NoteRule, ...], FEW, "Remarks for some characters."] = ()
    falls: Annotated[FallRule | None, "Lasting falls, if the game has them."] = None

    @property
    def all_scores(self) -> range:
        """With every option on."""
        tops = [option.max_score for option in self.options if option.max_score is not None]
        return range(self.min_score, max([self.max_score, *tops]) + 1)


def pack_schema() -> dict[str, Any]:
    """A JSON Schema for editors."""
    schema = msgspec.json.schema(Pack)
    for part in _all_parts(Part):
        properties = schema["$defs"].get(part.__name__, {}).get("properties", {})
        for field in public_fields(part):
            if field.name in properties:
                properties[field.name]["description"] = field.description
    for definition in schema["$defs"].values():
        for member in definition.get("properties", {}).values():
            for choice in member.get("anyOf", [member]):
                if choice.pop("format", None):  # A formula may be a plain number.
                    choice["type"] = ["string", "integer"]
        if "enum" in definition:
            definition["enum"] += [word.lower() for word in definition["enum"]]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _all_parts(base: type[Part]) -> Iterator[type]:
    for part in base.__subclasses__():
        yield part
        yield from _all_parts(part)
