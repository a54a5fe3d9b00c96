"""The pack file's format. The parts that clients need are also published as they stand."""

from enum import StrEnum
from typing import Annotated, Literal, Self

from msgspec import Meta

from rollwright import limits
from rollwright.shapes import Id, Value

Key = Annotated[Id, Meta(pattern=r"^[a-z][a-z0-9_]*$(?!\n)", max_length=40)]
Name = Annotated[str, Meta(min_length=1, max_length=80)]
Prose = Annotated[str, Meta(max_length=1000)]
Score = Annotated[int, Meta(ge=limits.PACK_SCORES.start, lt=limits.PACK_SCORES.stop)]
Amount = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]
Count = Annotated[int, Meta(ge=1, le=20)]
FEW = Meta(max_length=limits.PACK_LIST)


class Part(Value, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A section of a pack. Defaults stay out of the revision, so a new key does not change it."""


class Keyed(Part, frozen=True):
    key: Annotated[Key, "What calls and formulas name it by."]
    name: Annotated[Name, "The name to show."]


class Word(StrEnum):
    """A choice that packs write in lower case."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return cls.__members__.get(str(value).upper())


class ModifierKind(Word):
    """How to read a table cell.

    NUMBER: A whole number.
    DICE: Dice to roll.
    CHANCE: A chance of success, in percent.
    PERCENT_CHANGE: A rise or fall, in percent.
    ONLY_ON_CRITICAL_SUCCESS: Only a critical success succeeds.
    UNLESS_CRITICAL_FAILURE: Only a critical failure fails.
    NOT_AVAILABLE: The character cannot do this at all.
    """

    NUMBER = "NUMBER"
    DICE = "DICE"
    CHANCE = "CHANCE"
    PERCENT_CHANGE = "PERCENT_CHANGE"
    ONLY_ON_CRITICAL_SUCCESS = "ONLY_ON_CRITICAL_SUCCESS"
    UNLESS_CRITICAL_FAILURE = "UNLESS_CRITICAL_FAILURE"
    NOT_AVAILABLE = "NOT_AVAILABLE"


class ColumnKind(Word):
    """What a column's plain cells hold.

    NUMBER: Whole numbers or dice.
    CHANCE: Chances of success, in percent.
    PERCENT_CHANGE: Rises and falls, in percent.
    """

    NUMBER = "NUMBER"
    CHANCE = "CHANCE"
    PERCENT_CHANGE = "PERCENT_CHANGE"


class Column(Keyed, frozen=True):
    """One column of an attribute's table."""

    description: Annotated[Prose, "What the column is used for."] = ""
    kind: Annotated[ColumnKind, "What its plain cells hold."] = ColumnKind.NUMBER
    is_bonus: Annotated[bool, "True if it is added to a roll, false for a quantity."] = False
    lower_is_better: Annotated[bool, "True if a player wants it low."] = False


class Mark(Part, frozen=True):
    """A sign or word that stands in a cell in place of a number."""

    text: Annotated[Name, "The mark as printed."]
    kind: Annotated[
        Literal["only_on_critical_success", "unless_critical_failure", "not_available"],
        "What it means.",
    ]
    percent: Annotated[int, Meta(ge=0, le=100), "Its chance in a percentile column."] = 0


class Footnote(Part, frozen=True):
    """A note on the cells that meet all of its conditions."""

    text: Annotated[Prose, "The note."]
    column: Annotated[Key | None, "Only in this column."] = None
    mark: Annotated[str | None, "Only on this mark; `*` for starred cells, empty for blanks."] = (
        None
    )
    min_score: Annotated[Score | None, "Only from this score up."] = None
    max_score: Annotated[Score | None, "Only up to this score."] = None


class Table(Part, frozen=True):
    """Cells by score, for one attribute or shared by several."""

    key: Annotated[Key, "What attributes name it by."]
    columns: Annotated[tuple[Column, ...], FEW, "The columns, left to right."]
    rows: Annotated[dict[str, list[int | str]], "A cell a column, by score or range such as `2-3`."]
    blank: Annotated[str | None, "The mark that an empty cell counts as."] = None
    notes: Annotated[tuple[Footnote, ...], FEW, "Footnotes and rulings."] = ()


class AttributeRule(Keyed, frozen=True):
    """One of the scores that every character has."""

    description: Annotated[Prose, "What it measures."] = ""
    tables: Annotated[
        Annotated[tuple[Key, ...], FEW] | None, "Its tables; by default the one with its own key."
    ] = None


class Rank(Part, frozen=True):
    """A name for a band of scores."""

    name: Annotated[Name, "The rank's name."]
    min_score: Annotated[Score, "The band's lowest score."]
    max_score: Annotated[Score, "The band's highest score."]


class Option(Keyed, frozen=True):
    """A switch that a table may turn on."""

    description: Annotated[Prose, "What it changes."] = ""
    max_score: Annotated[Score | None, "The highest score, and bonus cap, while it is on."] = None
    allows_arranging: Annotated[bool, "Lets players arrange scores of any method."] = False


class MethodKind(Word):
    """How a method gives scores.

    ROLL: One roll of a formula an attribute; use `rollCharacter`.
    POINT_BUY: Scores bought from a budget; use `buildCharacter`.
    ARRAY: Fixed scores in any order; use `buildCharacter`.
    """

    ROLL = "ROLL"
    POINT_BUY = "POINT_BUY"
    ARRAY = "ARRAY"


class ScoreCost(Part, frozen=True):
    """The price of one score in a point-buy."""

    score: Annotated[Score, "The score."]
    points: Annotated[Amount, "What it costs in all."]


class Method(Keyed, frozen=True):
    """A way to get a character's scores. The first of each kind is the usual one."""

    kind: Annotated[MethodKind, "How it gives scores."]
    note: Annotated[Prose | None, "Remarks and rulings."] = None
    in_order: Annotated[bool, "True if the scores may not be arranged afterwards."] = False
    formula: Annotated[str | None, "For a roll: the dice of one score."] = None
    budget: Annotated[Amount | None, "For a point-buy: the usual points."] = None
    min_budget: Annotated[Amount | None, "The least budget that is no house rule."] = None
    max_budget: Annotated[Amount | None, "The greatest budget that is no house rule."] = None
    costs: Annotated[tuple[ScoreCost, ...], "For a point-buy: the scores on sale."] = ()
    scores: Annotated[tuple[Score, ...], "For an array: its scores."] = ()


class DerivedRule(Keyed, frozen=True):
    """A value worked out from the scores."""

    formula: Annotated[str, "A formula without dice, over scores, cells and other derived values."]
    note: Annotated[Prose | None, "Remarks and rulings."] = None


class RerollRule(Part, frozen=True):
    """The game's one general re-roll of all scores."""

    note: Annotated[Prose | None, "Remarks and rulings."] = None
    suggested_below_average: Annotated[Score | None, "Suggest it below this mean score."] = None


class BonusRule(Part, frozen=True):
    """How scores rise for good."""

    name: Annotated[Name, "What the game calls such a rise."]
    cap: Annotated[Score, "The score at which bonuses stop."]
    note: Annotated[Prose | None, "Remarks and rulings."] = None


class DropRule(Part, frozen=True):
    """Scores may drop by whole ranks until they recover."""

    note: Annotated[Prose | None, "Remarks and rulings."] = None


class DetailRule(Keyed, frozen=True):
    """Something that a player writes down, such as a name or gear."""

    required: Annotated[bool, "True if a character is unfinished without it."] = False
    count: Annotated[Count, "How many values it takes."] = 1
    is_number: Annotated[bool, "True if it is a whole number, 0 or more."] = False
    skill_level: Annotated[Amount | None, "The skill level that it counts as in checks."] = None
    suggestions: Annotated[tuple[Name, ...], FEW, "Ideas to offer; any text is allowed."] = ()
    note: Annotated[Prose | None, "Remarks and rulings."] = None


class SkillLevel(Part, frozen=True):
    """The name of a skill level."""

    level: Annotated[Amount, "What it adds to a check."]
    name: Annotated[Name, "The name to show."]


class SkillRule(Part, frozen=True):
    """How a new character chooses skills."""

    count: Annotated[Count, "How many distinct skills."]
    points: Annotated[Amount, "The sum of their levels."]
    min_level: Annotated[Amount, "The lowest level of a chosen skill."]
    max_level: Annotated[Amount, "The highest level of a chosen skill."]
    unskilled_level: Annotated[Amount, "The level in any other skill."] = 0
    levels: Annotated[tuple[SkillLevel, ...], FEW, "The levels' names."] = ()
    suggestions: Annotated[tuple[Name, ...], FEW, "Ideas to offer; any name is allowed."] = ()
    advised_total: Annotated[str | None, "A formula for a total that is advised, not forced."] = (
        None
    )
    advice: Annotated[Prose, "The note on a character whose skills pass that total."] = ""


class Credit(Part, frozen=True):
    """Where a game's rules come from, and on what terms."""

    source: Annotated[Prose, "The work that the pack follows."]
    licence: Annotated[Prose, "The terms on which it is used."]
    attribution: Annotated[Prose, "The notice to show with the game's data."]
    url: Annotated[
        Annotated[str, Meta(pattern=r"^https?://\S+$", max_length=200)] | None, "Where to find it."
    ] = None
