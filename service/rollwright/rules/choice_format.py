"""How a pack describes its choices and rolled values."""

from typing import Annotated

from msgspec import Meta, field

from rollwright import limits
from rollwright.rules.format import (
    FEW,
    Amount,
    Cell,
    ConditionText,
    FormulaText,
    Key,
    Keyed,
    Name,
    NumberRule,
    Part,
    Prose,
    SmallCount,
)

_MANY = Meta(max_length=limits.PACK_ROWS)
OptionNames = Annotated[tuple[Name, ...], _MANY]
OptionValues = Annotated[dict[Key, Cell], FEW]


class PackOption(Part, frozen=True):
    """One option of a choice or a list. Its name alone may stand for it."""

    name: Annotated[Name, "The name to show."]
    key: Annotated[
        Key | None, "By default its name in lower case, with _ for spaces and signs."
    ] = None
    on: Annotated[Cell | None, "The totals of the `roll` that give it, such as `4-14`."] = None
    requires: Annotated[ConditionText | None, "The condition on which it is open."] = None
    values: Annotated[OptionValues, "What formulas name as `@choice.value`."] = field(
        default_factory=dict
    )
    adjusts: Annotated[dict[Key, Amount], FEW, "What it adds to scores, by attribute."] = field(
        default_factory=dict
    )
    grants: Annotated[dict[Key, OptionNames], FEW, "Options that come with it, by list."] = field(
        default_factory=dict
    )
    offers: Annotated[
        dict[Key, OptionNames], FEW, "By choice: the only options that it leaves open."
    ] = field(default_factory=dict)
    primary: Annotated[
        tuple[Key, ...], FEW, "The attributes that `complete` gives the best scores, in order."
    ] = ()
    note: Annotated[Prose | None, "Shown on the sheet of a character that has it."] = None


class PackList(Keyed, frozen=True):
    """Options that several choices share, or that other options grant."""

    options: Annotated[tuple[Name | PackOption, ...], _MANY, "In the order of the `roll`."] = ()
    defaults: Annotated[OptionValues, "Values for the options that do not give them."] = field(
        default_factory=dict
    )
    labels: Annotated[dict[Key, Name], FEW, "Names for the values that players should see."] = (
        field(default_factory=dict)
    )
    roll: Annotated[FormulaText | None, "The dice that pick an option."] = None
    repeats: Annotated[SmallCount, "How often a character may have one option."] = 1


class PackChoice(PackList, frozen=True):
    """Something that a player picks or rolls, from its own `options` or from a list."""

    list: Annotated[Key | None, "The list that has its options."] = None
    among_held: Annotated[bool, "Pick among what the character already has of that list."] = False
    count: Annotated[FormulaText, "How many to pick."] = "1"
    when: Annotated[ConditionText | None, "The condition on which a character has it."] = None
    must_roll: Annotated[bool, "True if picking against the dice is a house rule."] = False
    note: Annotated[Prose | None, "Shown on the sheet once it is made."] = None


class RolledRule(NumberRule, frozen=True):
    """Dice that are rolled once from a character's seed, such as its gold."""

    formula: Annotated[FormulaText, "The dice. They may name scores, choices and other values."]
    when: Annotated[ConditionText | None, "The condition on which a character has it."] = None
    note: Annotated[Prose | None, "Remarks and rulings."] = None
