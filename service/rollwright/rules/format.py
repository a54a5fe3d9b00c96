"""The pack file's format. The parts that clients need are also published as they stand."""

from enum import StrEnum
from typing import Annotated, ClassVar, Literal, Self

from msgspec import Meta

from rollwright import limits
from rollwright.shapes import Id, Value

Key = Annotated[Id, Meta(pattern=r"^[a-z][a-z0-9_]*$(?!\n)", max_length=40)]
Name = Annotated[str, Meta(min_length=1, max_length=80)]
Prose = Annotated[str, Meta(max_length=limits.PACK_TEXT)]
Score = Annotated[int, Meta(ge=limits.PACK_SCORES.start, lt=limits.PACK_SCORES.stop)]
Amount = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]
SmallCount = Annotated[int, Meta(ge=1, le=20)]
FEW = Meta(max_length=limits.PACK_LIST)
IS_FORMULA = {"is_formula": True}
FormulaText = Annotated[str, Meta(extra=IS_FORMULA, extra_json_schema={"format": "formula"})]
ConditionText = Annotated[str, Meta(max_length=limits.FORMULA_LENGTH)]
Cell = int | Prose
Swaps = Annotated[int, Meta(ge=0, le=limits.ATTRIBUTES)]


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
    TEXT: Words, such as a title.
    """

    NUMBER = "NUMBER"
    DICE = "DICE"
    CHANCE = "CHANCE"
    PERCENT_CHANGE = "PERCENT_CHANGE"
    ONLY_ON_CRITICAL_SUCCESS = "ONLY_ON_CRITICAL_SUCCESS"
    UNLESS_CRITICAL_FAILURE = "UNLESS_CRITICAL_FAILURE"
    NOT_AVAILABLE = "NOT_AVAILABLE"
    TEXT = "TEXT"


class ColumnKind(Word):
    """What a column's plain cells hold.

    NUMBER: Whole numbers or dice.
    CHANCE: Chances of success, in percent.
    PERCENT_CHANGE: Rises and falls, in percent.
    TEXT: Words, such as titles.
    """

    NUMBER = "NUMBER"
    CHANCE = "CHANCE"
    PERCENT_CHANGE = "PERCENT_CHANGE"
    TEXT = "TEXT"


class Column(Keyed, frozen=True):
    """One column of a table."""

    description: Annotated[Prose, "What the column is used for."] = ""
    kind: Annotated[ColumnKind, "What its plain cells hold."] = ColumnKind.NUMBER
    is_bonus: Annotated[bool, "True if it is added to a roll, false for a quantity."] = False
    lower_is_better: Annotated[bool, "True if a player wants it low."] = False
    overridden_by: Annotated[
        Key | None, "A derived value that stands in this cell on a sheet that has it."
    ] = None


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
    """Cells by an attribute's score or, with `by`, by any formula, dice or choice."""

    key: Annotated[Key, "What attributes and formulas name it by."]
    columns: Annotated[tuple[Column, ...], FEW, "The columns, left to right."]
    rows: Annotated[
        dict[str, list[int | str]],
        Meta(max_length=limits.PACK_ROWS),
        "A cell a column, by a number, a range such as `2-3`, or a choice's options.",
    ]
    blank: Annotated[str | None, "The mark that an empty cell counts as."] = None
    notes: Annotated[tuple[Footnote, ...], FEW, "Footnotes and rulings."] = ()
    by: Annotated[FormulaText | None, "What picks the row: a formula, dice, or `@choice`."] = None
    name: Annotated[Name | None, "For a table by dice: the name of its roll."] = None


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
    swaps: Annotated[Swaps | None, "Lets players swap this many pairs of scores."] = None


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


class AttributeDice(Part, frozen=True):
    """The dice of one attribute."""

    attribute: Annotated[Key, "The attribute's key."]
    formula: Annotated[FormulaText, "The dice of its score."]


class Method(Keyed, frozen=True):
    """A way to get a character's scores. The first of each kind is the usual one."""

    kind: Annotated[MethodKind, "How it gives scores."]
    note: Annotated[Prose | None, "Remarks and rulings."] = None
    in_order: Annotated[bool, "True if the scores may not be arranged afterwards."] = False
    formula: Annotated[FormulaText | None, "For a roll: the dice of one score."] = None
    budget: Annotated[Amount | None, "For a point-buy: the usual points."] = None
    min_budget: Annotated[Amount | None, "The least budget that is no house rule."] = None
    max_budget: Annotated[Amount | None, "The greatest budget that is no house rule."] = None
    costs: Annotated[tuple[ScoreCost, ...], "For a point-buy: the scores on sale."] = ()
    scores: Annotated[tuple[Score, ...], "For an array: its scores."] = ()
    formulas: Annotated[tuple[AttributeDice, ...], FEW, "Attributes with dice of their own."] = ()
    rolls: Annotated[Amount | None, "How many totals are rolled; the lowest are dropped."] = None
    min_total: Annotated[Amount | None, "A set with a lower total is rolled again."] = None
    max_total: Annotated[Amount | None, "A set with a higher total is rolled again."] = None
    swaps: Annotated[Swaps | None, "If set, arranging may only swap this many pairs."] = None


class NumberRule(Keyed, frozen=True, kw_only=True):
    group: Annotated[Name | None, "Its heading on a sheet. Those with none are the main ones."] = (
        None
    )
    is_bonus: Annotated[bool, "True if it is added to a roll, and shown with its sign."] = False
    words: Annotated[Prose, "Its formula as a player reads it; by default made from that."] = ""


class DerivedRule(NumberRule, frozen=True):
    """A number worked out from scores, choices and other values."""

    formula: Annotated[FormulaText, "A formula without dice."]
    note: Annotated[Prose | None, "Remarks and rulings."] = None
    when: Annotated[ConditionText | None, "The condition on which a sheet has it."] = None
    otherwise: Annotated[
        FormulaText | None, "The formula to use while a choice that `formula` needs is open."
    ] = None


class TextRule(Keyed, frozen=True):
    """Words made from scores, choices and other values."""

    text: Annotated[Prose, "Each `{name or formula}` in it is filled in."]
    when: Annotated[ConditionText | None, "The condition on which a sheet has it."] = None


class NoteRule(Part, frozen=True):
    """A remark for the characters that meet a condition."""

    when: Annotated[ConditionText, "The condition."]
    text: Annotated[Prose, "Each `{name or formula}` in it is filled in."]


class RerollRule(Part, frozen=True):
    """The game's one general re-roll of all scores."""

    note: Annotated[Prose | None, "Remarks and rulings."] = None
    suggested_below_average: Annotated[Score | None, "Suggest it below this mean score."] = None
    when: Annotated[ConditionText | None, "The condition on which it is allowed."] = None
    suggested_when: Annotated[ConditionText | None, "Suggest it on this condition."] = None


class BonusRule(Part, frozen=True):
    """How scores rise for good."""

    name: Annotated[Name, "What the game calls such a rise."]
    cap: Annotated[Score, "The score at which bonuses stop."]
    note: Annotated[Prose | None, "Remarks and rulings."] = None


class FallRule(Part, frozen=True):
    """How scores fall for good."""

    name: Annotated[Name, "What the game calls such a fall."]
    floor: Annotated[Score | None, "The score at which falls stop; by default the lowest."] = None
    note: Annotated[Prose | None, "Remarks and rulings."] = None


class DropRule(Part, frozen=True):
    """Scores may drop by whole ranks until they recover."""

    note: Annotated[Prose | None, "Remarks and rulings."] = None


class DetailRule(Keyed, frozen=True):
    """Something that a player writes down, such as a name or gear."""

    required: Annotated[bool, "True if a character is unfinished without it."] = False
    count: Annotated[SmallCount, "How many values it takes."] = 1
    is_number: Annotated[bool, "True if it is a whole number, 0 or more."] = False
    skill_level: Annotated[Amount | None, "The skill level that it counts as in checks."] = None
    suggestions: Annotated[tuple[Name, ...], FEW, "Ideas to offer; any text is allowed."] = ()
    note: Annotated[Prose | None, "Remarks and rulings."] = None
    endings: Annotated[
        tuple[Name, ...], FEW, "Words to follow a suggestion, such as surnames."
    ] = ()


class SkillLevel(Part, frozen=True):
    """The name of a skill level."""

    level: Annotated[Amount, "What it adds to a check."]
    name: Annotated[Name, "The name to show."]


class SkillRule(Part, frozen=True):
    """How a new character chooses skills."""

    count: Annotated[SmallCount, "How many distinct skills."]
    points: Annotated[Amount, "The sum of their levels."]
    min_level: Annotated[Amount, "The lowest level of a chosen skill."]
    max_level: Annotated[Amount, "The highest level of a chosen skill."]
    unskilled_level: Annotated[Amount, "The level in any other skill."] = 0
    levels: Annotated[tuple[SkillLevel, ...], FEW, "The levels' names."] = ()
    suggestions: Annotated[tuple[Name, ...], FEW, "Ideas to offer; any name is allowed."] = ()
    advised_total: Annotated[FormulaText | None, "A total that is advised, not forced."] = None
    advice: Annotated[Prose, "The note on a character whose skills pass that total."] = ""
    key: ClassVar[str] = "skills"
    name: ClassVar[str] = "Skills"


class Credit(Part, frozen=True):
    """Where a game's rules come from, and on what terms."""

    source: Annotated[Prose, "The work that the pack follows."]
    licence: Annotated[Prose, "The terms on which it is used."]
    attribution: Annotated[Prose, "The notice to show with the game's data."]
    url: Annotated[
        Annotated[str, Meta(pattern=r"^https?://\S+$", max_length=200)] | None, "Where to find it."
    ] = None
