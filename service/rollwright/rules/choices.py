"""A game's choices and rolled values, and what they allow a character."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated

from msgspec import Struct

from rollwright import limits
from rollwright.dice import Formula
from rollwright.rules.scope import AbsentError, Held, Scope, Source
from rollwright.rules.wording import unmet
from rollwright.shapes import Id, Value
from rollwright.text import Names, listed


class Adjustment(Value, frozen=True):
    """What an option adds to a score."""

    attribute: Annotated[Id, "The attribute's key."]
    amount: Annotated[int, "Negative if it lowers the score."]


class OptionValue(Value, frozen=True):
    """A value that comes with an option."""

    key: Annotated[Id, "Formulas name it as `@choice.key`."]
    name: Annotated[str | None, "The name to show; null if it is not meant for players."]
    text: Annotated[str, "A number, dice, words, or `=` and a formula."]


class Grant(Value, frozen=True):
    """Options that come with another."""

    list: Annotated[Id, "The key of their list."]
    name: Annotated[str, "The name of their list."]
    names: Annotated[Sequence[str], "Their names."]
    options: Sequence[ChoiceOption]


class ChoiceOption(Value, frozen=True, eq=False):
    """One option of a choice."""

    key: Annotated[Id, "What `choose` takes."]
    name: Annotated[str, "The name to show."]
    note: Annotated[str | None, "Remarks and rulings."]
    requires: Annotated[str | None, "The condition on which it is open."]
    primary: Annotated[Sequence[Id], "The attributes that matter most to it."]
    adjustments: Annotated[Sequence[Adjustment], "What it adds to scores, its grants included."]
    values: Annotated[Sequence[OptionValue], "What formulas can name."]
    grants: Annotated[Sequence[Grant], "What comes with it."]
    offers: Mapping[str, frozenset[str]]


Options = tuple[ChoiceOption, ...]


class Requirement(Struct, frozen=True):
    formula: Formula
    source: Source

    def unmet(self, scope: Scope) -> Iterable[str]:
        try:
            self.source.read(scope)
        except AbsentError as error:
            return [str(error)]
        return unmet(self.formula, scope)


class ChoiceRule(Value, frozen=True, eq=False):
    """Something that a player picks or rolls, such as a class."""

    key: Annotated[Id, "What `choose` takes."]
    name: Annotated[str, "The name to show."]
    note: Annotated[str | None, "Remarks and rulings."]
    list: Annotated[Id | None, "The shared list that its picks join, if any."]
    count: Annotated[str, "A formula for how many to pick."]
    when: Annotated[str | None, "The condition on which a character has it."]
    repeats: Annotated[int, "How often a character may have one option."]
    roll: Annotated[str | None, "The dice that pick an option, if the game has any."]
    must_roll: Annotated[bool, "True if picking against the dice is a house rule."]
    options: Annotated[Sequence[ChoiceOption], "All its options, open or not."]
    option_named: Names[ChoiceOption]
    among: str | None
    """The list of which it picks only what is already held."""
    condition: Source
    counter: Source
    requirements: Mapping[ChoiceOption, Requirement]
    results: Mapping[int, Options]
    """The options that each total of the roll gives."""
    limited_by: Sequence[str]
    """The choices and lists that have options with `offers` for it."""
    names_primaries: bool
    adjusts_scores: bool
    needs: frozenset[str] = frozenset()
    """The earlier choices and rolled values that bear on it, directly or not."""
    condition_needs: frozenset[str] = frozenset()
    """Those of them that decide whether it applies."""

    def wanted(self, scope: Scope) -> int:
        """How many picks it takes: none if it does not apply. Raises UnknownError."""
        try:
            if self.when and not self.condition.read(scope):
                return 0
            count: int = self.counter.read(scope)
        except AbsentError:
            return 0
        return count if 0 <= count <= limits.PICKS else 0

    def room_for(self, option: ChoiceOption, scope: Scope) -> int:
        """How often the option may be picked: 0 if it is closed."""
        if self.among and option not in scope.held.get(self.among, ()):
            return 0
        if self.limited_by and any(self._excluders(option, scope)):
            return 0
        if self.requirements and self._fails(option, scope):
            return 0
        taken = scope.held.get(self.list, ()).count(option) if self.list else 0
        return self.repeats - taken if taken < self.repeats else 0

    def why_closed(self, option: ChoiceOption, scope: Scope) -> Iterator[str]:
        if self.among and option not in scope.held.get(self.among, ()):
            yield f"{self.name} is for what the character already has, and it lacks {option.name}."
        for other in self._excluders(option, scope):
            left = (self.option_named[key].name for key in sorted(other.offers[self.key]))
            yield f"{option.name} is not open to {other.name}, which offers {listed(left)}."
        if self._fails(option, scope):
            for need in self.requirements[option].unmet(scope):
                yield f"{option.name} needs {need}."
        if self.list and scope.held.get(self.list, ()).count(option) >= self.repeats:
            yield f"The character already has {option.name}."

    def _excluders(self, option: ChoiceOption, scope: Scope) -> Iterator[ChoiceOption]:
        for key in self.limited_by:
            for other in scope.held.get(key, ()):
                if option.key not in other.offers.get(self.key, (option.key,)):
                    yield other

    def _fails(self, option: ChoiceOption, scope: Scope) -> bool:
        """A condition that names an open choice is judged once that choice is made."""
        requirement = self.requirements.get(option)
        return requirement is not None and scope.fails(requirement.source)


class RolledValueRule(Struct, frozen=True, eq=False):
    key: str
    name: str
    when: str | None
    condition: Source
    dice: Source
    needs: frozenset[str] = frozenset()


Decision = ChoiceRule | RolledValueRule


def hold(held: dict[str, Options], choice: ChoiceRule, options: Options) -> None:
    """Adds a choice's options, and what they grant, to what a character holds."""
    held[choice.key] = options
    if not options:
        return
    if choice.list:
        held[choice.list] = held.get(choice.list, ()) + options
    for option in options:
        for grant in option.grants:
            before = held.get(grant.list, ())
            held[grant.list] = before + tuple(each for each in grant.options if each not in before)


def net_adjustments(options: Options, held: Held) -> dict[str, int]:
    """What a character already has adds nothing when it is granted again."""
    amounts: dict[str, int] = {}
    granted: list[ChoiceOption] = []
    for option in options:
        for each in option.adjustments:
            amounts[each.attribute] = amounts.get(each.attribute, 0) + each.amount
        for grant in option.grants:
            for gift in grant.options:
                is_repeat = gift in granted or gift in held.get(grant.list, ())
                for each in gift.adjustments if is_repeat else ():
                    amounts[each.attribute] = amounts.get(each.attribute, 0) - each.amount
                granted.append(gift)
    return amounts
