"""A whole pack, and its JSON Schema."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from rollwright import limits
from rollwright.rules.check_format import Check
from rollwright.rules.format import (
    FEW,
    AttributeRule,
    BonusRule,
    Credit,
    DerivedRule,
    DetailRule,
    DropRule,
    Mark,
    Method,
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


def pack_schema() -> dict[str, Any]:
    """A JSON Schema for editors."""
    schema = msgspec.json.schema(Pack)
    for part in all_parts(Part):
        properties = schema["$defs"].get(part.__name__, {}).get("properties", {})
        for field in public_fields(part):
            if field.name in properties:
                properties[field.name]["description"] = field.description
    for definition in schema["$defs"].values():
        if "enum" in definition:
            definition["enum"] += [word.lower() for word in definition["enum"]]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def all_parts(base: type[Part]) -> Iterator[type]:
    for part in base.__subclasses__():
        yield part
        yield from all_parts(part)
