"""The steps that record choices and rolled values, and the seed that they need."""

from collections.abc import Iterator, Mapping
from typing import Annotated, ClassVar

from msgspec import Meta, field
from msgspec.structs import replace

from rollwright import limits
from rollwright.characters.state import Pick, RolledTotal, State
from rollwright.characters.steps import Step, StepKind
from rollwright.dice import parse
from rollwright.errors import RollwrightError
from rollwright.meter import spend
from rollwright.rules.format import Key
from rollwright.text import is_clean, listed

_MOST_KEYS = 4 * limits.PACK_LIST
_FEW = Meta(max_length=_MOST_KEYS)


class GiveSeed(Step, frozen=True, tag="seed"):
    kind: ClassVar = StepKind.SEEDED
    seed: str
    dice: Annotated[dict[Key, str], _FEW] | None = None
    """In a room: the only keys that this seed is for, each with its formula."""

    def fits(self, state: State) -> bool:
        if bool(self.dice) != state.origin.rolls_in_room:
            return False
        spend(len(state.draws))
        return state.seed is None and is_clean(self.seed, limits.SEED_LENGTH)

    def applied(self, state: State) -> State:
        if self.dice:
            return replace(
                state, draws={**dict.fromkeys(self.dice.items(), self.seed), **state.draws}
            )
        return replace(state, seed=self.seed)

    def summary(self, before: State) -> str:
        if self.dice:
            return f"Its room rolled the seed {self.seed} for {listed(self.dice)}."
        return f"Drew the seed {self.seed} for what is left to chance."


class Choose(Step, frozen=True, tag="choose"):
    """Sets picks and rolled values by key; None takes one away.

    Whether they are legal depends on the whole character, so `review.py` judges that.
    """

    kind: ClassVar = StepKind.CHOICES
    picks: Annotated[dict[Key, Pick | None], _FEW] = field(default_factory=dict)
    values: Annotated[dict[Key, RolledTotal | None], _FEW] = field(default_factory=dict)

    def fits(self, state: State) -> bool:
        spend(len(state.picks) + len(state.values) + 3 * len(self.picks))
        picks = [pick for pick in self.picks.values() if pick]
        made = (*self.picks.items(), *self.values.items())
        dice = [(key, each.formula) for key, each in made if each and each.formula is not None]
        return (
            len(state.picks) + len(state.values) <= _MOST_KEYS
            and all(bool(pick.totals) == (pick.formula is not None) for pick in picks)
            and all(state.seed_for(key, text) for key, text in dice)
            and all(map(_can_be_rolled, {text for _, text in dice}))
        )

    def violations(self, state: State) -> Iterator[str]:
        if state.lasting:
            yield from out_of_bounds(state, self.applied(state).bases)

    def applied(self, state: State) -> State:
        picks, values = _updated(state.picks, self.picks), _updated(state.values, self.values)
        return state.with_scores(picks=picks, values=values)

    def summary(self, before: State) -> str:
        names = {key: decision.name for key, decision in before.game.decision_named.items()}
        chosen: list[str] = []
        rolled: list[str] = []
        opened: list[str] = []
        for key, pick in self.picks.items():
            if pick is None:
                opened.append(names.get(key, key))
                continue
            words = f"{names.get(key, key)}: {listed(option_names(before, key, pick))}"
            (rolled if pick.totals else chosen).append(words)
        for key, value in self.values.items():
            if value is None:
                opened.append(names.get(key, key))
            else:
                rolled.append(f"{names.get(key, key)}: {value.total} on {value.formula}")
        parts = (("Chose", chosen), ("Rolled", rolled), ("Cleared", opened))
        return " ".join(f"{verb} {'; '.join(items)}." for verb, items in parts if items)


def option_names(state: State, key: str, pick: Pick) -> list[str]:
    """An option that today's pack lacks goes by its key."""
    choice = state.game.choice_named.get(key)
    known = choice.option_named if choice else {}
    return [known[each].name if each in known else each for each in pick.options]


def out_of_bounds(state: State, bases: tuple[int, ...]) -> Iterator[str]:
    """Adjustments lie under lasting changes, so they could carry a score past the game's limits."""
    floor, cap = state.game.min_score, state.game.cap(state.origin.options)
    for at, (before, after) in enumerate(zip(state.bases, bases, strict=True)):
        if not min(floor, before) <= after <= max(cap, before):
            name = state.attribute_name(at)
            yield f"With its lasting changes {name} would be {after}, outside {floor} to {cap}."


def _updated[Item](old: Mapping[str, Item], new: Mapping[str, Item | None]) -> dict[str, Item]:
    return {key: item for key, item in {**old, **new}.items() if item is not None}


def _can_be_rolled(text: str) -> bool:
    spend(len(text))
    try:
        formula = parse(text)
    except RollwrightError:
        return False
    is_printable = is_clean(text, 2 * limits.FORMULA_LENGTH)
    return is_printable and not formula.names and formula.expected_draws <= limits.DICE_PER_SCORE
