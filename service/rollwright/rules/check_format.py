"""How a pack describes its checks."""

from typing import Annotated

from rollwright.rules.format import (
    FEW,
    Amount,
    ConditionText,
    FormulaText,
    Key,
    Keyed,
    Name,
    Part,
    Prose,
    Word,
)

NATURAL, TOTAL = "roll.natural", "roll.total"
"""What the condition of an outcome names the dice by."""


class InputKind(Word):
    """What a check's input takes. Values are sent as text.

    NUMBER: A whole number.
    FLAG: `true` or `false`; false by default.
    DICE: A dice formula, such as a weapon's `1d8`.
    ATTRIBUTE: One of the game's attributes.
    DERIVED: One of the derived values in `choices`.
    SKILL: A level, or the name of a skill of the character; unskilled by default.
    """

    NUMBER = "NUMBER"
    FLAG = "FLAG"
    DICE = "DICE"
    ATTRIBUTE = "ATTRIBUTE"
    DERIVED = "DERIVED"
    SKILL = "SKILL"


class CheckInput(Keyed, frozen=True):
    """Something that the caller of a check supplies."""

    kind: Annotated[InputKind, "What it takes."]
    description: Annotated[Prose, "What to enter."] = ""
    min: Annotated[Amount, "For a number or level: the least."] = -1000
    max: Annotated[Amount, "For a number or level: the greatest."] = 1000
    default: Annotated[Amount | None, "For a number: its value if left out."] = None
    choices: Annotated[tuple[Key, ...], FEW, "For a derived value: the keys allowed."] = ()
    otherwise: Annotated[
        FormulaText | None, "For a number or dice: the actor's value to use if it is left out."
    ] = None
    optional: Annotated[bool, "For a target: if it is left out, the check gives an amount."] = False


class Addition(Part, frozen=True):
    """Something added to a check's dice."""

    name: Annotated[Name, "The name to show."]
    formula: Annotated[FormulaText, "A formula over the actor's values and the inputs."]
    penalty_needs: Annotated[Key | None, "A flag without which a penalty here is left out."] = None


class Band(Keyed, frozen=True):
    """A named outcome of a roll, such as a partial hit or a fumble."""

    when: Annotated[
        ConditionText | None,
        "Its condition, which may name `@roll.natural` and `@roll.total`. The last has none.",
    ] = None
    success: Annotated[bool, "Whether it counts as a success."] = False


class Stage(Part, frozen=True):
    """One roll of a check. With no target and no outcomes it gives an amount, such as damage."""

    name: Annotated[Name, "The name to show."]
    roll: Annotated[FormulaText, "The dice. Their total is the natural roll."]
    add: Annotated[tuple[Addition, ...], FEW, "What is added, in order."] = ()
    at_least: Annotated[FormulaText | None, "A target that the total must meet or beat."] = None
    at_most: Annotated[FormulaText | None, "A target that the total must not pass."] = None
    succeeds_on: Annotated[tuple[Amount, ...], FEW, "Natural rolls that always succeed."] = ()
    fails_on: Annotated[tuple[Amount, ...], FEW, "Natural rolls that always fail."] = ()
    minimum: Annotated[Amount | None, "The least total."] = None
    outcomes: Annotated[
        tuple[Band, ...], FEW, "In place of a target: the first whose condition holds decides."
    ] = ()

    @property
    def target(self) -> str | None:
        return self.at_most if self.at_least is None else self.at_least

    @property
    def can_succeed(self) -> bool:
        return self.target is not None or bool(self.outcomes)


class Check(Keyed, frozen=True):
    """A roll that the game's rules define, for `rollCheck`."""

    stages: Annotated[tuple[Stage, ...], FEW, "Rolled in turn until one succeeds."]
    inputs: Annotated[tuple[CheckInput, ...], FEW, "What the caller supplies."] = ()
    note: Annotated[Prose | None, "Remarks and rulings."] = None
