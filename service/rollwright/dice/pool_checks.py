"""Makes a pool once its count and sides are known, and refuses dice that cannot be rolled."""

from msgspec.structs import replace

from rollwright import limits
from rollwright.dice.errors import IllegalDiceError, TooLargeError
from rollwright.dice.modifiers import Compound, Explode, Modifier, Reroll, is_endless, share
from rollwright.dice.syntax import FATE_FACES, ComputedPool, Pool


def plain_pool(count: int, sides: int | None, position: int) -> Pool:
    """Dice without modifiers. `sides` is None for Fate dice."""
    if count < 0:
        raise IllegalDiceError(position, f"there are {count} dice", "use max(0, ...)")
    check_count(count)
    if sides is None:
        return Pool(count, FATE_FACES, (), position)
    if sides < 1:
        raise IllegalDiceError(position, "a die has no sides", "give it at least 1")
    if sides > limits.DIE_SIDES:
        raise TooLargeError(f"A die has too many sides: use at most {limits.DIE_SIDES:,}.")
    return Pool(count, range(1, sides + 1), (), position)


def make_pool(written: ComputedPool, count: int, sides: int | None) -> Pool:
    pool = plain_pool(count, sides, written.position)
    modifiers = tuple([fitted(each, pool.faces, pool.position) for each in written.modifiers])
    return replace(pool, modifiers=modifiers, label=written.label)


def check_count(dice: float) -> None:
    if dice > limits.FORMULA_DICE:
        raise TooLargeError(f"The formula has too many dice: use at most {limits.FORMULA_DICE:,}.")


def check_draws(draws: float) -> None:
    if round(draws) > limits.FORMULA_DRAWS:
        raise TooLargeError(
            f"With its re-rolls and explosions the formula would draw about {draws:,.0f} dice, "
            f"and the limit is {limits.FORMULA_DRAWS:,}: use fewer dice, or match fewer faces."
        )


def fitted(modifier: Modifier, faces: range, position: int) -> Modifier:
    """The modifier as it acts on these faces, and as it is then spelled."""
    if not isinstance(modifier, Reroll | Explode | Compound):
        return modifier
    top = faces[-1]
    if not isinstance(modifier, Reroll):
        word = modifier.text.rstrip("0123456789").removesuffix("=")
        if not modifier.target or (word in ("x", "xo", "!!") and modifier.target[0] == top):
            modifier = replace(modifier, text=word, target=range(top, top + 1))
        elif word == "x" and modifier.target[0] > top:
            raise IllegalDiceError(
                position, f"no face is {modifier.target[0]}, so nothing explodes"
            )
    repeats = not modifier.once if isinstance(modifier, Reroll) else is_endless(modifier)
    if repeats and share(faces, modifier.target) == 1:
        problem = f"{modifier.text} matches every face, so it would never end"
        raise IllegalDiceError(position, problem, "leave a face clear")
    return modifier
