"""What a character's steps have made of its origin so far."""

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from rollwright import limits
from rollwright.characters.origin import Origin, Stored
from rollwright.errors import Code
from rollwright.rules.attributes import Attribute
from rollwright.rules.derived import Inputs
from rollwright.rules.format import FEW, Amount, Key, Method, Score
from rollwright.rules.sets import RolledSet
from rollwright.rules.system import GameSystem
from rollwright.shapes import Int
from rollwright.text import Names, named

Scores = tuple[int, ...]
OptionKey = Annotated[str, Meta(pattern=r"^[a-z0-9_]{1,40}$(?!\n)")]
_NOTHING: Mapping[Any, Any] = MappingProxyType({})
_NOT_ROLLED = RolledSet(())


class Pick(Stored, frozen=True):
    """A choice as it was made, with its effect on the scores."""

    options: Annotated[tuple[OptionKey, ...], Meta(min_length=1, max_length=limits.PICKS)]
    adjusts: Annotated[dict[Key, Amount], FEW] | None = None
    bounds: tuple[Score, Score] | None = None
    """Where its adjustments stop."""
    formula: str | None = None
    totals: Annotated[tuple[Int, ...], Meta(max_length=limits.CHOICE_ROLLS)] = ()
    """If it was rolled: each total, those that gave no open option too."""


class RolledTotal(Stored, frozen=True):
    formula: str
    total: Int


class State(Struct, frozen=True):
    """Scores stand in the order of the origin's attributes; `lasting` and `drops` go by position.

    A score has layers: assigned, adjusted by choices, changed for good, and dropped for a while.
    """

    game: GameSystem
    origin: Origin
    rolled: RolledSet
    assigned: Scores
    bases: Scores
    seed: str | None
    """For rolled values and choices. A built character gets one when it first needs it."""
    rerolls: int = 0
    is_arranged: bool = False
    """By the player, so that `complete` leaves the order alone."""
    lasting: Mapping[int, int] = _NOTHING
    drops: Mapping[int, int | None] = _NOTHING
    """None for a drop that found no lower rank."""
    picks: Mapping[str, Pick] = _NOTHING
    values: Mapping[str, RolledTotal] = _NOTHING
    details: Mapping[str, tuple[str, ...]] = _NOTHING
    skills: Sequence[tuple[str, int]] = ()
    draws: Mapping[tuple[str, str], str] = _NOTHING
    """In a room: the seed for each key and formula that has been rolled."""

    def seed_for(self, key: str, formula: str, spare: str | None = None) -> str | None:
        """The seed of a value's or a choice's dice. `spare` is one that it is about to be given."""
        if self.origin.rolls_in_room:
            return self.draws.get((key, formula))
        return self.seed or spare

    @property
    def method(self) -> Method | None:
        return self.game.method_named.get(self.origin.method)

    @property
    def first_scores(self) -> Scores:
        """As rolled or bought, before any arranging."""
        return self.origin.bought or tuple([roll.total for roll in self.rolled.kept])

    @property
    def current(self) -> Scores:
        if not self.drops:
            return self.bases
        dropped = (self.drops.get(position) for position in range(len(self.bases)))
        pairs = zip(self.bases, dropped, strict=True)
        return tuple(base if score is None else min(base, score) for base, score in pairs)

    def with_scores(self, **changes: Any) -> State:
        """For a change in any layer under `bases`."""
        state = replace(self, **changes)
        bases = state.adjusted(state.assigned, state.picks.values())
        if state.lasting:
            bases = tuple(score + state.lasting.get(at, 0) for at, score in enumerate(bases))
        return replace(state, bases=bases)

    def adjusted(self, assigned: Scores, picks: Iterable[Pick]) -> Scores:
        """Adjustments add up, and stop at their bounds. They pull no score back inside them."""
        amounts: dict[str, int] = {}
        floor, cap = limits.PACK_SCORES[0], limits.PACK_SCORES[-1]
        for pick in picks:
            if pick.adjusts and pick.bounds:
                floor, cap = max(floor, pick.bounds[0]), min(cap, pick.bounds[1])
                for key, amount in pick.adjusts.items():
                    amounts[key] = amounts.get(key, 0) + amount
        if not amounts:
            return assigned
        return tuple(
            [
                max(min(floor, score), min(score + amounts.get(key, 0), max(cap, score)))
                for key, score in zip(self.origin.attributes, assigned, strict=True)
            ]
        )

    @property
    def attribute_named(self) -> Names[Attribute]:
        """The character's own attributes, which an edited pack may order otherwise or lack."""
        if self.origin.attributes == self.game.attribute_keys:
            return self.game.attribute_named
        attributes = (
            Attribute(key, self.attribute_name(position), "", 0, 0, (), position, {})
            for position, key in enumerate(self.origin.attributes)
        )
        return named("attribute", attributes, Code.UNKNOWN_ATTRIBUTE)

    def attribute_name(self, position: int) -> str:
        key = self.origin.attributes[position]
        attribute = self.game.attribute_named.get(key)
        return attribute.name if attribute else key

    def inputs(self, current: Scores, bases: Scores) -> Inputs:
        """These scores as the game's formulas take them."""
        known = self._in_game_order(current)
        return (
            *known,
            *(known if bases is current else self._in_game_order(bases)),
            self.origin.options,
        )

    def _in_game_order(self, scores: Scores) -> Sequence[int | None]:
        game = self.game
        if self.origin.attributes == game.attribute_keys and all(map(dict.get, game.rows, scores)):
            return scores
        by_key = dict(zip(self.origin.attributes, scores, strict=True))
        return [
            score if (score := by_key.get(attribute.key)) in attribute.rows else None
            for attribute in game.attributes
        ]


def roll_scores(origin: Origin, attempt: int) -> RolledSet:
    assert origin.rules and origin.seed
    return origin.rules.roll(origin.attributes, origin.seed, f"scores/{attempt}")


def begin(game: GameSystem, origin: Origin) -> State:
    if origin.bought is not None:
        return State(game, origin, _NOT_ROLLED, origin.bought, origin.bought, None)
    rolled = roll_scores(origin, 0)
    totals = tuple([roll.total for roll in rolled.kept])
    return State(
        game, origin, rolled, totals, totals, None if origin.rolls_in_room else origin.seed
    )
