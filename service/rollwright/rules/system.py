"""A loaded game: its rules for clients, and lookups against them."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar

from rollwright import limits
from rollwright.dice import Formula, Roller
from rollwright.errors import Code, RollwrightError, invalid_input, limit_exceeded
from rollwright.rules.attributes import Attribute, AttributeScore
from rollwright.rules.check_format import Check
from rollwright.rules.derived import Derivation, DerivedValue
from rollwright.rules.format import (
    BonusRule,
    Credit,
    DerivedRule,
    DetailRule,
    DropRule,
    Method,
    Option,
    Rank,
    RerollRule,
    SkillRule,
)
from rollwright.rules.sheets import ScoreInput, Sheet
from rollwright.shapes import Id, Value
from rollwright.text import Names

Options = tuple[str, ...]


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
    min_score: int
    max_score: int
    attribute_keys: tuple[str, ...]
    tables: Sequence[dict[int, AttributeScore]]
    attribute_named: Names[Attribute]
    method_named: Names[Method]
    option_named: Names[Option]
    detail_named: Names[DetailRule]
    check_named: Names[Check]
    rollers: dict[str, Roller]
    derivations: Sequence[Derivation]
    advised_skill_total: Derivation | None
    is_shared: ClassVar[bool] = True

    def chosen_options(self, names: Sequence[str] | None) -> Options:
        if not names:
            return ()
        check_list(names, "options")
        return tuple(sorted({self.option_named[name].key for name in names}))

    def raised_by(self, options: Options, score: int) -> int:
        """A top score or a cap, as far as the options raise it."""
        for key in options:
            option = self.option_named.get(key)
            if option and option.max_score is not None:
                score = max(score, option.max_score)
        return score

    def top_score(self, options: Options) -> int:
        return self.raised_by(options, self.max_score)

    def row(self, attribute: Attribute, score: int, options: Options) -> AttributeScore:
        row = attribute.rows.get(score)
        if row and (score <= self.max_score or score <= self.top_score(options)):
            return row
        raise self._out_of_range(f"{attribute.name} {score} is out of range", score, options)

    def check_score_formula(self, formula: Formula, options: Options) -> None:
        """Refuses a formula for scores that could leave the tables."""
        if formula.names:
            message = (
                f"A formula for scores cannot use @{formula.names[0]}: there are no scores yet."
            )
            raise RollwrightError(Code.INVALID_FORMULA, message)
        if formula.lowest < self.min_score or formula.highest > self.top_score(options):
            reach = f"{formula.text} can give {formula.lowest} to {formula.highest}"
            raise self._out_of_range(reach, formula.highest, options)
        if formula.expected_draws > limits.DICE_PER_SCORE:
            raise limit_exceeded(
                f"{formula.text} draws more than {limits.DICE_PER_SCORE} dice for one score."
            )

    def _out_of_range(self, fault: str, score: Any, options: Options) -> RollwrightError:
        top = self.top_score(options)
        message = f"{fault}: scores in {self.name} go from {self.min_score} to {top}."
        for option in self.options:
            if option.max_score is not None and top < score <= option.max_score:
                message += f" The option {option.key} allows up to {option.max_score}."
        return RollwrightError(Code.SCORE_OUT_OF_RANGE, message, min=self.min_score, max=top)

    def sheet(self, scores: Sequence[ScoreInput], options: Options) -> Sheet:
        ordered = tuple(scores_in_order(self.attribute_named, scores))
        whole = self.whole_sheet(ordered, ordered)
        if whole and max(whole.bases) <= self.max_score:
            return whole
        rows = [
            self.row(attribute, score, options)
            for attribute, score in zip(self.attributes, ordered, strict=True)
            if score is not None
        ]
        return Sheet(rows, self.derive(ordered + ordered), [row.score for row in rows])

    def whole_sheet(self, current: tuple[Any, ...], bases: tuple[Any, ...]) -> Sheet | None:
        """None unless the tables, with every option on, have all these scores."""
        rows: list[Any] = list(map(dict.get, self.tables, current))
        if all(rows) and (current is bases or all(map(dict.get, self.tables, bases))):
            return Sheet(rows, self.derive(current + bases), bases)
        return None

    def derive(self, current_then_base: tuple[int | None, ...]) -> list[DerivedValue]:
        return [
            value
            for derivation in self.derivations
            if (value := derivation[derivation.inputs(current_then_base)])
        ]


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
