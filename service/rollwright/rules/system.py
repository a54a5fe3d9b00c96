"""A loaded game: its rules for clients, and lookups against them."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Annotated, Any

from rollwright import limits
from rollwright.dice import Formula, parse
from rollwright.dice.syntax import spelled_name
from rollwright.errors import Code, RollwrightError, invalid_input, limit_exceeded
from rollwright.rules.attributes import Attribute, AttributeScore
from rollwright.rules.check_format import Check, CheckInput
from rollwright.rules.choice_format import RolledRule
from rollwright.rules.choices import ChoiceRule, Decision
from rollwright.rules.format import (
    BonusRule,
    Credit,
    DerivedRule,
    DetailRule,
    DropRule,
    FallRule,
    Method,
    NumberRule,
    Option,
    Rank,
    RerollRule,
    SkillRule,
    TextRule,
)
from rollwright.rules.holders import Holder
from rollwright.rules.lookup_tables import LookupTable
from rollwright.rules.names import Namespace
from rollwright.rules.scope import Scope, Source
from rollwright.rules.set_odds import expected_sets
from rollwright.rules.sets import SetRules
from rollwright.rules.sheets import ScoreInput, Sheet, SheetMaker
from rollwright.rules.shortcuts import Shortcut, shortcuts
from rollwright.shapes import Id, Value, published
from rollwright.text import Names

OptionsOn = tuple[str, ...]


class PartKind(StrEnum):
    """How a part of a character is filled in.

    CHOICE: With `choose` or `rollFor`.
    ROLLED_VALUE: With `rollFor`, or along with any choice.
    DETAIL: With `writeDetails`.
    SKILLS: With `chooseSkills`.
    """

    CHOICE = "CHOICE"
    ROLLED_VALUE = "ROLLED_VALUE"
    DETAIL = "DETAIL"
    SKILLS = "SKILLS"


class CharacterPart(Value, frozen=True):
    """Something that a character may need before it is finished."""

    key: Annotated[Id, "What `missing` names it by."]
    name: Annotated[str, "The name to show."]
    kind: Annotated[PartKind, "How it is filled in."]


class GameSystem(Value, frozen=True, eq=False):
    """A game, with all that a client needs to make and play its characters."""

    id: Annotated[Id, "What calls name the game by."]
    name: Annotated[str, "The name to show."]
    revision: Annotated[str, "A hash of the pack's content."]
    description: Annotated[str, "A line about the game."]
    credit: Annotated[Credit, "Source and licence, to show with the game's data."]
    attributes: Annotated[Sequence[Attribute], "In the order in which they are rolled."]
    methods: Annotated[Sequence[Method], "The ways to get scores."]
    options: Annotated[Sequence[Option], "Switches that calls may turn on."]
    ranks: Annotated[Sequence[Rank], "Names for bands of scores, lowest first."]
    derived: Annotated[Sequence[DerivedRule], "The formulas of a sheet's derived values."]
    reroll: Annotated[RerollRule | None, "The general re-roll, if the game has one."]
    bonuses: Annotated[BonusRule | None, "Lasting bonuses, if the game has them."]
    drops: Annotated[DropRule | None, "Temporary drops, if the game has them."]
    details: Annotated[Sequence[DetailRule], "What players write down."]
    skills: Annotated[SkillRule | None, "Starting skills, if the game has them."]
    checks: Annotated[Sequence[Check], "What `rollCheck` can roll."]
    choices: Annotated[Sequence[ChoiceRule], "What players pick or roll, in a workable order."]
    rolled_values: Annotated[Sequence[RolledRule], "Dice rolled once for each character."]
    texts: Annotated[Sequence[TextRule], "The patterns of a sheet's words."]
    tables: Annotated[Sequence[LookupTable], "Tables by formula, dice or choice."]
    falls: Annotated[FallRule | None, "Lasting falls, if the game has them."]
    min_score: int
    max_score: int
    attribute_keys: tuple[str, ...]
    rows: Sequence[dict[int, AttributeScore]]
    attribute_named: Names[Attribute]
    method_named: Names[Method]
    option_named: Names[Option]
    detail_named: Names[DetailRule]
    check_named: Names[Check]
    input_named: Mapping[str, Names[CheckInput]]
    """By the key of each check."""
    input_choice_named: Mapping[tuple[str, str], Names[NumberRule]]
    """By the keys of a check and of one of its inputs: the derived values that it can name."""
    choice_named: Names[ChoiceRule]
    decision_named: Names[Decision]
    """Choices and rolled values, each after those that it needs."""
    growing_lists: Sequence[str]
    lists: Sequence[Holder]
    set_rules: Mapping[str, SetRules]
    """By the key of each method that is rolled."""
    names: Namespace
    sheets: SheetMaker
    may_reroll: Source
    should_reroll: Source
    advised_skill_total: Source | None
    notes: Sequence[Source]

    @published
    def parts(self) -> Sequence[CharacterPart]:
        """All that a character's `missing` can name, in a workable order."""
        parts = [
            CharacterPart(
                each.key,
                each.name,
                PartKind.CHOICE if isinstance(each, ChoiceRule) else PartKind.ROLLED_VALUE,
            )
            for each in self.decision_named.values()
        ]
        parts += [CharacterPart(d.key, d.name, PartKind.DETAIL) for d in self.details if d.required]
        if self.skills:
            parts.append(CharacterPart(self.skills.key, self.skills.name, PartKind.SKILLS))
        return parts

    @published
    def shortcuts(self) -> Sequence[Shortcut]:
        """The check that each value on a sheet stands for, if any."""
        cells = [f"{each.key}.{column.key}" for each in self.attributes for column in each.columns]
        numbers = [rule.key for rule in (*self.derived, *self.rolled_values)]
        return shortcuts(self.checks, self.attribute_keys, {*self.attribute_keys, *cells, *numbers})

    def chosen_options(self, names: Sequence[str] | None) -> OptionsOn:
        if not names:
            return ()
        check_list(names, "options")
        return tuple(sorted({self.option_named[name].key for name in names}))

    def raised_by(self, options: OptionsOn, score: int) -> int:
        """A top score or a cap, as far as the options raise it."""
        for key in options:
            option = self.option_named.get(key)
            if option and option.max_score is not None:
                score = max(score, option.max_score)
        return score

    def top_score(self, options: OptionsOn) -> int:
        return self.raised_by(options, self.max_score)

    def cap(self, options: OptionsOn) -> int:
        """The score at which rises stop."""
        return self.raised_by(options, self.bonuses.cap if self.bonuses else self.max_score)

    def swaps(self, method: Method | None, options: OptionsOn) -> int | None:
        """How many pairs of scores the game lets a player swap. None if arranging is free."""
        allowed = [None if method is None else 0 if method.in_order else method.swaps]
        for option in filter(None, map(self.option_named.get, options)):
            allowed.append(None if option.allows_arranging else option.swaps or 0)
        return None if None in allowed else max(filter(None, allowed), default=0)

    def row(self, attribute: Attribute, score: int, options: OptionsOn) -> AttributeScore:
        row = attribute.rows.get(score)
        if row and (score <= self.max_score or score <= self.top_score(options)):
            return row
        raise self._out_of_range(f"{attribute.name} {score} is out of range", score, options)

    def check_set_rules(self, rules: SetRules, options: OptionsOn) -> None:
        """Refuses rules that could leave the tables, or that too few sets meet."""
        rules.check_shape(self.attribute_keys)
        for formula in dict.fromkeys([*rules.dice(self.attribute_keys), parse(rules.formula)]):
            self._check_score_formula(formula, options)
        expected_sets(rules, self.attribute_keys)

    def _check_score_formula(self, formula: Formula, options: OptionsOn) -> None:
        if formula.names:
            name = spelled_name(formula.names[0])
            message = f"A formula for scores cannot use {name}: there are no scores yet."
            raise RollwrightError(Code.INVALID_FORMULA, message)
        if formula.lowest < self.min_score or formula.highest > self.top_score(options):
            reach = f"{formula.text} can give {formula.lowest} to {formula.highest}"
            raise self._out_of_range(reach, formula.highest, options)
        if formula.expected_draws > limits.DICE_PER_SCORE:
            raise limit_exceeded(
                f"{formula.text} draws more than {limits.DICE_PER_SCORE} dice for one score."
            )

    def _out_of_range(self, cause: str, score: Any, options: OptionsOn) -> RollwrightError:
        top = self.top_score(options)
        message = f"{cause}: scores in {self.name} go from {self.min_score} to {top}."
        for option in self.options:
            if option.max_score is not None and top < score <= option.max_score:
                message += f" The option {option.key} allows up to {option.max_score}."
        return RollwrightError(Code.SCORE_OUT_OF_RANGE, message, min=self.min_score, max=top)

    def sheet(self, scores: Sequence[ScoreInput], options: OptionsOn) -> Sheet:
        ordered: list[Any] = scores_in_order(self.attribute_named, scores)
        rows: list[Any] = list(map(dict.get, self.rows, ordered))
        given = ordered
        if not all(rows) or max(ordered) > self.max_score:
            rows = self._checked_rows(ordered, options)
            given = [row.score for row in rows]
        return self.sheets.sheet(rows, (*ordered, *ordered, options), given, given)

    def scope(self, scores: Sequence[ScoreInput], options: OptionsOn) -> Scope:
        """For plain scores, with nothing chosen."""
        ordered = scores_in_order(self.attribute_named, scores)
        self._checked_rows(ordered, options)
        return self.sheets.scope((*ordered, *ordered, options), {}, {})

    def _checked_rows(self, ordered: list[int | None], options: OptionsOn) -> list[AttributeScore]:
        pairs = zip(self.attributes, ordered, strict=True)
        return [self.row(each, score, options) for each, score in pairs if score is not None]


def scores_in_order(named: Names[Attribute], scores: Sequence[ScoreInput]) -> list[int | None]:
    """None stands for an attribute that was left out."""
    ordered: list[int | None] = [None] * len(named)
    for given in scores:
        attribute = named[given.attribute]
        if ordered[attribute.position] is not None:
            raise invalid_input(f"{attribute.name} is given twice. Give each attribute once.")
        ordered[attribute.position] = given.score
    return ordered


def check_list(items: Sequence[object], what: str) -> None:
    if len(items) > limits.LIST_LENGTH:
        raise limit_exceeded(f"There are more than {limits.LIST_LENGTH} {what}.")
