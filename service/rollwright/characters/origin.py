"""Where a character's scores came from, and what its steps have made of them so far."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Annotated, Any

from msgspec import Struct

from rollwright.dice import Roll, Roller, parse
from rollwright.errors import Code
from rollwright.meter import spend
from rollwright.rules.attributes import Attribute
from rollwright.rules.loader import named
from rollwright.rules.system import GameSystem
from rollwright.shapes import Id, Int, Value
from rollwright.text import Names

_NOTHING: Mapping[Any, Any] = MappingProxyType({})


class SeatClaim(Value, frozen=True, array_like=True):
    """The room roll that a receipt says it came from. Only the room can confirm it."""

    room: Annotated[Id, "The room's id."]
    seat: Annotated[Int, "The seat's number."]
    attempt: Annotated[Int, "0 for the first roll, 1 for the re-roll."]


class Origin(Struct, frozen=True, array_like=True, omit_defaults=True, forbid_unknown_fields=True):
    """Stored in receipts and sessions: fields may be added at the end, and never changed."""

    system: str
    revision: str
    attributes: tuple[str, ...]
    method: str
    options: tuple[str, ...]
    formula: str | None = None
    seed: str | None = None
    seat: SeatClaim | None = None
    bought: tuple[int, ...] | None = None
    budget: Int | None = None


class Progress(Struct, frozen=True):
    """Scores stand in the order of the origin's attributes; `drops` goes by those positions."""

    game: GameSystem
    origin: Origin
    rolls: tuple[Roll, ...]
    assigned: tuple[int, ...]
    bases: tuple[int, ...]
    rerolls: int = 0
    drops: Mapping[int, int] = _NOTHING
    details: Mapping[str, tuple[str, ...]] = _NOTHING
    skills: Sequence[tuple[str, int]] = ()

    @property
    def current(self) -> tuple[int, ...]:
        if not self.drops:
            return self.bases
        return tuple(self.drops.get(position, base) for position, base in enumerate(self.bases))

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

    def derivation_inputs(self) -> tuple[int | None, ...]:
        """The current scores and then the base scores, each in the game's order."""
        return self._in_game_order(self.current) + self._in_game_order(self.bases)

    def _in_game_order(self, scores: tuple[int, ...]) -> tuple[int | None, ...]:
        """None stands for a score that today's tables do not have."""
        by_key = dict(zip(self.origin.attributes, scores, strict=True))
        return tuple(
            score if (score := by_key.get(attribute.key)) in attribute.rows else None
            for attribute in self.game.attributes
        )


def roll_scores(game: GameSystem, origin: Origin, attempt: int) -> tuple[Roll, ...]:
    formula = origin.formula or ""
    roller = game.rollers.get(formula)
    if roller is None:
        parsed = parse(formula)
        spend((parsed.expected_draws + len(formula)) * len(origin.attributes))
        roller = Roller(parsed, remember=False)
    return roller.roll_set(origin.seed or "", f"scores/{attempt}", len(origin.attributes))


def begin(game: GameSystem, origin: Origin) -> Progress:
    if origin.bought is not None:
        return Progress(game, origin, (), origin.bought, origin.bought)
    rolls = roll_scores(game, origin, 0)
    totals = tuple([roll.total for roll in rolls])
    return Progress(game, origin, rolls, totals, totals)
