"""All that a character draws from its seed after its scores. docs/seeds.md has the labels."""

from collections.abc import Iterator, Sequence
from struct import unpack

from rollwright import limits
from rollwright.characters.state import RolledTotal
from rollwright.dice import Formula, Roll, Stream, recorded_rolls, rolls_of
from rollwright.meter import spend
from rollwright.rules.choices import ChoiceOption, ChoiceRule, Options
from rollwright.rules.scope import Scope

_STREAM_COST = 5


def value_roll(key: str, formula_text: str, seed: str) -> Roll:
    spend(_STREAM_COST)
    [rolled] = rolls_of(formula_text, seed, f"value/{key}", 1)
    return rolled


def rolled_total(key: str, formula: Formula, seed: str) -> RolledTotal:
    return RolledTotal(formula.text, value_roll(key, formula.text, seed).total)


def choice_rolls(
    key: str, formula_text: str, seed: str, most: int = limits.CHOICE_ROLLS
) -> Iterator[Roll]:
    spend(_STREAM_COST)
    return rolls_of(formula_text, seed, f"choice/{key}", most)


def rolls_behind(key: str, formula_text: str, seed: str, totals: Sequence[int]) -> list[Roll]:
    return recorded_rolls(formula_text, seed, f"choice/{key}", totals)


def shuffled[Item](items: Sequence[Item], seed: str, key: str) -> list[Item]:
    """For picks that the game leaves to the player. Unlike dice, they may change with a pack."""
    if len(items) < 2:
        return list(items)
    noise = bytes(Stream(seed, f"pick/{key}").draw(256, 2 * len(items)))
    order = sorted(range(len(items)), key=unpack(f">{len(items)}H", noise).__getitem__)
    return [items[at] for at in order]


def rolled_results(
    choice: ChoiceRule, scope: Scope, seed: str, kept: Options, count: int
) -> tuple[list[list[ChoiceOption]], tuple[int, ...]]:
    """Up to `count` results, each with its open options, and every total that was rolled.

    A total that gives no open option is rolled again, and each kept option uses up one total that
    gives it. The first option of a result is the one to take, where the player has no say.
    """
    taken, unmatched, results, totals = list(kept), list(kept), [], []
    for rolled in choice_rolls(choice.key, choice.roll or "", seed):
        totals.append(total := rolled.total)
        if unmatched and (match := [each for each in unmatched if each in choice.results[total]]):
            unmatched.remove(match[0])
        elif found := shuffled(_open(choice, total, taken, scope), seed, choice.key):
            results.append(found)
            taken.append(found[0])
            if len(results) == count:
                break
    return results, tuple(totals)


def follows_the_dice(choice: ChoiceRule, options: Options, scope: Scope, seed: str) -> bool:
    """Whether rolling could have given these options."""
    left: list[ChoiceOption] = list(options)
    taken: list[ChoiceOption] = []
    rolls = choice_rolls(choice.key, choice.roll or "", seed)
    while left:
        found = next(filter(None, (_open(choice, each.total, taken, scope) for each in rolls)), [])
        if not (match := next((option for option in found if option in left), None)):
            return False
        left.remove(match)
        taken.append(match)
    return True


def _open(
    choice: ChoiceRule, total: int, taken: list[ChoiceOption], scope: Scope
) -> list[ChoiceOption]:
    options = choice.results[total]
    spend(1 + len(options))
    return [option for option in options if taken.count(option) < choice.room_for(option, scope)]
