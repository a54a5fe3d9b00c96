"""Format 1 of an origin and of a step: arrays, whose fields go by position and cannot grow."""

from typing import Any

import msgspec

from rollwright.characters.detail_steps import ChooseSkills, Describe
from rollwright.characters.origin import Origin, SeatClaim
from rollwright.characters.play_steps import Bonus, Drop, Recover
from rollwright.characters.score_steps import Arrange, RerollScores
from rollwright.characters.steps import Step
from rollwright.rules.sets import SetRules
from rollwright.shapes import Int

_LAYOUTS: dict[int, tuple[type[Step], tuple[str, ...]]] = {
    1: (RerollScores, ()),
    2: (Arrange, ("scores",)),
    3: (Bonus, ("position", "amount")),
    4: (Drop, ("position", "score")),
    5: (Recover, ("position",)),
    6: (Describe, ("details",)),
    7: (ChooseSkills, ("skills",)),
}
_TAGS = {kind: tag for tag, (kind, _) in _LAYOUTS.items()}
StepArray = list[Any]


class OriginArray(msgspec.Struct, array_like=True, forbid_unknown_fields=True, gc=False):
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


def read_origin(array: OriginArray) -> Origin:
    return Origin(
        array.system,
        array.revision,
        array.attributes,
        array.method,
        array.options,
        None if array.formula is None else SetRules(array.formula),
        array.seed,
        array.seat,
        array.bought,
        array.budget,
    )


def write_origin(origin: Origin) -> OriginArray | None:
    """None if this format cannot hold it."""
    if origin.rolls_in_room:
        return None
    rules = origin.rules
    array = OriginArray(
        origin.system,
        origin.revision,
        origin.attributes,
        origin.method,
        origin.options,
        rules.formula if rules else None,
        origin.seed,
        origin.seat,
        origin.bought,
        origin.budget,
    )
    return array if rules is None or rules == SetRules(rules.formula) else None


def read_step(array: StepArray) -> Any:
    """Raises ValueError."""
    tag, *values = array
    if type(tag) is not int or tag not in _LAYOUTS:
        raise ValueError("no such step")
    kind, fields = _LAYOUTS[tag]
    return msgspec.convert(dict(zip(fields, values, strict=True)), kind)


def write_step(step: Step) -> StepArray | None:
    """None if this format cannot hold it."""
    if (tag := _TAGS.get(type(step))) is None:
        return None
    kind, fields = _LAYOUTS[tag]
    values = [getattr(step, field) for field in fields]
    return [tag, *values] if kind(*values) == step else None
