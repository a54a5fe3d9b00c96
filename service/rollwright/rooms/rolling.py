"""Draws the dice of a roll's event. The server and the verifier both do it here."""

from collections.abc import Iterable
from typing import Any, assert_never

from msgspec.structs import replace

from rollwright import limits
from rollwright.characters.checks import StageResult, roll_stages
from rollwright.dice import Formula, Roll, Stream, parse, roll
from rollwright.errors import RollwrightError, limit_exceeded
from rollwright.rooms.commitments import seat_seed
from rollwright.rooms.events import (
    CheckRolled,
    DiceRolled,
    Rolled,
    RollEvent,
    RoomRules,
    ValuesRolled,
)
from rollwright.rules.sets import SetRules

_RESULTS = {"is_void", "faces", "scores", "totals", "success", "outcome"}


def _set_rules(rules: RoomRules, event: Rolled) -> SetRules:
    method = rules.method(event.method)
    assert method and method.rules
    return method.rules


def _formulas(rules: RoomRules, event: RollEvent) -> Iterable[Formula]:
    match event:
        case Rolled():
            return _set_rules(rules, event).dice(rules.attributes)
        case DiceRolled():
            return [parse(event.formula)]
        case CheckRolled(check=check):
            texts = ([stage.roll, *(each.formula for each in stage.add)] for stage in check.stages)
            return (parse(text) for stage in texts for text in stage)
        case ValuesRolled():
            return (parse(draw.formula) for draw in event.draws)
        case _:
            assert_never(event)


def expected_dice(rules: RoomRules, event: RollEvent) -> float:
    """How many dice the event will hold, on average. Raises if no seed could roll them."""
    count = 0.0
    for formula in _formulas(rules, event):
        formula.require_rollable()
        count += formula.expected_draws + 1
        if count > 2 * limits.FORMULA_DRAWS:
            raise limit_exceeded("This roll has too many dice.")
    if not count:
        raise limit_exceeded("This roll has no formula.")
    return count


def expected_sets(rules: RoomRules, event: RollEvent) -> int:
    """How many sets to allow for: a bound on the total may discard many."""
    is_bounded = isinstance(event, Rolled) and _set_rules(rules, event).bounds_total
    return limits.RAREST_SET if is_bounded else 1


def rolled[AnyRoll: RollEvent](
    rules: RoomRules, event: AnyRoll, number: int, secret: str, later: str
) -> AnyRoll:
    """The seat's roll of this number, by its own `secret`. `later` commits to the next."""
    seed = seat_seed(secret, event.seat, number, event.entropy)
    proof = {"roll": number, "secret": secret, "next_commitment": later}
    return _with_results(rules, replace(event, seed=seed, **proof))


def rolled_in_format_1[AnyRoll: RollEvent](
    rules: RoomRules, event: AnyRoll, number: int, secret: str | None
) -> AnyRoll:
    """By the room's `secret`. Until that is revealed, a verifier has only the event's own seed."""
    seed = seat_seed(secret, event.seat, number, event.entropy) if secret else event.seed or "-"
    bare = replace(event, seed=seed, roll=None, secret=None, next_commitment=None)
    return _with_results(rules, bare)


def _with_results[AnyRoll: RollEvent](rules: RoomRules, event: AnyRoll) -> AnyRoll:
    """A roll whose dice pass a limit is recorded as void: refusing it would give a second try."""
    results: dict[str, Any] = dict.fromkeys(_RESULTS.intersection(event.__struct_fields__))
    try:
        results |= _results(rules, event)
    except RollwrightError:
        results["is_void"] = True
    return replace(event, **results)


def _results(rules: RoomRules, event: RollEvent) -> dict[str, object]:
    seed = event.seed
    match event:
        case Rolled():
            kept = _set_rules(rules, event).roll(rules.attributes, seed, "scores/0").kept
            return _faces_and("scores", kept)
        case DiceRolled():
            return _faces_and("totals", [formula_roll(event)])
        case ValuesRolled():
            rolls = [
                roll(parse(draw.formula), Stream(seed, f"{draw.kind.lower()}/{draw.key}"))
                for draw in event.draws
            ]
            return _faces_and("totals", rolls)
        case CheckRolled():
            stages = roll_stages(event.check, seed)
            return {
                "faces": list(map(_stage_faces, stages)),
                "totals": [stage.total or 0 for stage in stages],
                "success": stages[-1].success,
                "outcome": stages[-1].outcome,
            }
        case _:
            assert_never(event)


def formula_roll(event: DiceRolled) -> Roll:
    return roll(parse(event.formula), Stream(event.seed, "dice/0"))


def _faces_and(name: str, rolls: list[Roll] | tuple[Roll, ...]) -> dict[str, object]:
    faces = [[die.face for die in each.dice] for each in rolls]
    return {"faces": faces, name: [each.total for each in rolls]}


def _stage_faces(stage: StageResult) -> list[int]:
    rolls = [stage.roll, *(each.roll for each in stage.contributions)]
    return [die.face for each in rolls if each for die in each.dice]
