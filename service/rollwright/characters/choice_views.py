"""A character's choices as callers see them: those made, and what is on offer."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from rollwright.characters.choice_steps import option_names
from rollwright.characters.drawing import rolls_behind, value_roll
from rollwright.characters.state import Pick, RolledTotal, State
from rollwright.characters.walk import Walk, options_of
from rollwright.dice import Roll
from rollwright.meter import spend
from rollwright.rules.choices import ChoiceOption, ChoiceRule
from rollwright.rules.scope import Held
from rollwright.shapes import Id, Value, published


class Choice(Value, frozen=True):
    """A choice as made."""

    key: Annotated[Id, "The choice's key."]
    name: Annotated[str, "The choice's name."]
    values: Annotated[Sequence[Id], "The options' keys."]
    list: Annotated[Id | None, "The list that its options have joined, in `lists`."]
    pick: Pick
    state: State

    @published
    def names(self) -> Sequence[str]:
        """The options' names."""
        return option_names(self.state, self.key, self.pick)

    @published
    def rolls(self) -> Sequence[Roll]:
        """If it was rolled: each roll, those that gave no open option too."""
        formula = self.pick.formula
        seed = formula and self.state.seed_for(self.key, formula)
        if not formula or not seed:
            return ()
        return rolls_behind(self.key, formula, seed, self.pick.totals)


class HeldList(Value, frozen=True):
    """All that a character has of one list, whether chosen or granted."""

    key: Annotated[Id, "The list's key."]
    name: Annotated[str, "The list's name."]
    values: Annotated[Sequence[Id], "The options' keys."]
    names: Annotated[Sequence[str], "The options' names."]


class RolledValue(Value, frozen=True):
    """Dice that were rolled once for a character. The total is in `sheet.derived` too."""

    key: Annotated[Id, "The value's key."]
    name: Annotated[str, "The value's name."]
    total: Annotated[int, "The result."]
    stored: RolledTotal
    seed: str

    @published
    def roll(self) -> Roll:
        """Its dice."""
        return value_roll(self.key, self.stored.formula, self.seed)


class MenuItem(Value, frozen=True):
    """One option, as it stands for one character."""

    option: Annotated[ChoiceOption, "The option, with what it gives."]
    is_chosen: Annotated[bool, "Whether the character has picked it."]
    is_open: Annotated[bool, "Whether `choose` would take it."]
    reasons: Annotated[Sequence[str], "Why it is closed."]


class ChoiceMenu(Value, frozen=True):
    """One choice that a character has, made or not."""

    key: Annotated[Id, "What `choose` takes."]
    name: Annotated[str, "The name to show."]
    count: Annotated[int | None, "How many to pick; null while that rests on an open choice."]
    values: Annotated[Sequence[Id], "The options picked so far."]
    repeats: Annotated[int, "How often one option may be picked."]
    roll: Annotated[str | None, "The dice that `rollFor` uses, if the game has any."]
    must_roll: Annotated[bool, "True if picking against the dice is a house rule."]
    items: Annotated[Sequence[MenuItem], "Every option, in the game's order."]


def made_choices(state: State) -> Iterator[Choice]:
    known = state.game.choice_named
    for key in {**known, **state.picks} if state.picks else ():
        if pick := state.picks.get(key):
            name, shared = (known[key].name, known[key].list) if key in known else (key, None)
            yield Choice(key, name, pick.options, shared, pick, state)


def held_lists(state: State, held: Held) -> Iterator[HeldList]:
    for each in state.game.lists:
        if options := held.get(each.key):
            keys, names = [o.key for o in options], [o.name for o in options]
            yield HeldList(each.key, each.name, keys, names)


def rolled_values(state: State) -> Iterator[RolledValue]:
    known = state.game.decision_named
    for key in {**known, **state.values} if state.values else ():
        if value := state.values.get(key):
            name = known[key].name if key in known else key
            yield RolledValue(
                key, name, value.total, value, state.seed_for(key, value.formula) or ""
            )


def choice_menus(state: State) -> Iterator[ChoiceMenu]:
    walk = Walk(state)
    for choice in walk.decisions():
        if isinstance(choice, ChoiceRule) and walk.applies(choice) and walk.wanted(choice) != 0:
            yield _menu(walk, choice)


def _menu(walk: Walk, choice: ChoiceRule) -> ChoiceMenu:
    spend(5 * len(choice.options))
    chosen = options_of(choice, walk.state.picks.get(choice.key))
    items = []
    for option in choice.options:
        reasons = walk.judge(choice, (option,))[1]
        items.append(MenuItem(option, option in chosen, not reasons, reasons))
    values = [option.key for option in chosen]
    return ChoiceMenu(
        choice.key,
        choice.name,
        walk.wanted(choice),
        values,
        choice.repeats,
        choice.roll,
        choice.must_roll,
        items,
    )
