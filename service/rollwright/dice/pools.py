"""Rolls one pool. This is the one place where modifiers act on dice."""

from collections.abc import Callable
from functools import cache

from rollwright.dice.die import DICE, SHARED_SIDES, Die, DieStatus
from rollwright.dice.modifiers import Clamp, Compound, Count, Explode, Keep, Modifier, Reroll
from rollwright.dice.stream import FaceSource
from rollwright.dice.syntax import Pool

KEPT, DROPPED, REROLLED = DieStatus.KEPT, DieStatus.DROPPED, DieStatus.REROLLED

PoolRoller = Callable[[FaceSource, list[Die]], int]
"""Adds a pool's dice to a list, and returns their total."""
_Draw = Callable[[FaceSource, int], list[Die]]
_Step = Callable[[FaceSource, list[Die]], None]


def pool_roller(pool: Pool) -> PoolRoller:
    count, faces = pool.count, pool.faces
    draw = _draw_shared(faces) if len(faces) in SHARED_SIDES else _draw_new(len(faces))
    steps = [_step(modifier, draw) for modifier in pool.modifiers]

    def roll_pool(source: FaceSource, record: list[Die]) -> int:
        dice = draw(source, count)
        for step in steps:
            step(source, dice)
        record += dice
        total = 0
        for die in dice:
            if die.status is KEPT:
                total += die.value
        return total

    return roll_pool


@cache
def _draw_shared(faces: range) -> _Draw:
    sides = len(faces)
    dice = [DICE[sides, face, value, KEPT, False] for face, value in enumerate(faces, 1)]
    return lambda source, count: [dice[drawn] for drawn in source.draw(sides, count)]


def _draw_new(sides: int) -> _Draw:
    return lambda source, count: [
        Die(sides, drawn + 1, drawn + 1, KEPT, False) for drawn in source.draw(sides, count)
    ]


def _step(modifier: Modifier, draw: _Draw) -> _Step:
    if isinstance(modifier, Keep):
        return _keep(modifier)
    if isinstance(modifier, Clamp | Count):
        return _revalue(modifier.value_of)
    if isinstance(modifier, Compound):
        return _compound(modifier.target, draw)
    return _add_dice(modifier, draw)


def _keep(modifier: Keep) -> _Step:
    sign = -1 if modifier.keeps_highest else 1

    def keep(_: FaceSource, dice: list[Die]) -> None:
        # The index breaks ties, so the earlier of two equal dice is kept.
        ranked = [(sign * die.value, index) for index, die in enumerate(dice) if die.status is KEPT]
        ranked.sort()
        for _value, index in ranked[modifier.kept(len(ranked)) :]:
            die = dice[index]
            dice[index] = DICE[die.sides, die.face, die.value, DROPPED, die.exploded]

    return keep


def _revalue(value_of: Callable[[int], int]) -> _Step:
    def revalue(_: FaceSource, dice: list[Die]) -> None:
        for index, die in enumerate(dice):
            if die.status is KEPT and (value := value_of(die.value)) != die.value:
                dice[index] = DICE[die.sides, die.face, value, KEPT, die.exploded]

    return revalue


def _add_dice(modifier: Reroll | Explode, draw: _Draw) -> _Step:
    target, once = modifier.target, modifier.once
    explodes = isinstance(modifier, Explode)
    status = KEPT if explodes else REROLLED
    cap = modifier.cap if isinstance(modifier, Explode) else None

    def add_dice(source: FaceSource, dice: list[Die]) -> None:
        most = None if cap is None else len(dice) + cap
        # Unless it acts once, the scan runs on into the dice that it adds.
        for index, die in enumerate(dice.copy() if once else dice):
            if die.value in target and die.status is KEPT and len(dice) != most:
                dice[index] = DICE[die.sides, die.face, die.value, status, explodes or die.exploded]
                dice += draw(source, 1)

    return add_dice


def _compound(target: range, draw: _Draw) -> _Step:
    def compound(source: FaceSource, dice: list[Die]) -> None:
        for index, die in enumerate(dice.copy()):
            if die.value not in target or die.status is not KEPT:
                continue
            value, goes_on = die.value, True
            while goes_on:
                face = draw(source, 1)[0].face
                value, goes_on = value + face, face in target
                dice.append(DICE[die.sides, face, face, DieStatus.COMPOUNDED, goes_on])
            dice[index] = DICE[die.sides, die.face, value, KEPT, True]

    return compound
