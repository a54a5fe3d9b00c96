"""Errors for text that could be read, but that players and other tools often mean otherwise."""

import re

from rollwright.dice.errors import Fix, FormulaError
from rollwright.dice.scanner import Scanner, pattern
from rollwright.dice.syntax import ComputedPool, Node, Number, Pool, Tree

_DICE = pattern(r"\s*\d*d[\d%f(]")


def product_or_explosion(position: int, number: int, fixes: list[Fix]) -> FormulaError:
    advice = f"multiply with *, or explode with x={number}"
    return FormulaError(position, f"x{number} could multiply or explode", advice, fixes)


def times_or_repeats(position: int, number: int) -> FormulaError:
    problem = f"x before dice could multiply them, or ask for {number} separate rolls"
    fix = Fix(position - 1, position, "*", "to multiply")
    return FormulaError(position, problem, "multiply with *", [fix])


def refuse_repetition(scanner: Scanner, root: Tree) -> None:
    """Some chat bots read `6#4d6kh3` as six rolls. Here it would be the number 6."""
    if isinstance(root, Number) and scanner.sees(_DICE):
        problem = "# starts a caption, and does not repeat a roll"
        fix = Fix(0, scanner.index, "", "for each roll")
        raise FormulaError(scanner.index, problem, "roll once for each", [fix])


def digit_dice(scanner: Scanner, pool: Pool | ComputedPool, sides: re.Match[str]) -> FormulaError:
    start, number, text = pool.position - 1, int(sides[1]), scanner.text
    count = text[start : sides.start() - 1] or "1"
    modifiers = text[sides.end() : scanner.index]
    places = ("*100", "*10", "")[-len(str(number)) :]
    digits = "+".join(f"{1 if modifiers else count}d6{place}" for place in places)
    if modifiers:
        # Modifiers act on each whole number, as they do on the members of a group.
        members = pool.count if isinstance(pool, Pool) else 0
        digits = f"{{{', '.join([digits] * members)}}}{modifiers}"
    elif text[:start].strip() or text[scanner.index :].strip():
        digits = f"({digits})"
    return FormulaError(
        pool.position,
        f"d{number} could be one d6 for each digit, or one die of {number} sides",
        f"add up a d6 for each digit, or write d({number})",
        [
            Fix(start, scanner.index, digits, "for digits"),
            Fix(start, sides.end(), f"{count}d({number})", "for one die"),
        ],
    )


def group_of_one(scanner: Scanner, member: Node, start: int, end: int) -> FormulaError:
    problem = "a group's modifiers act on whole members, and this group has only one"
    is_dice = isinstance(member, Pool | ComputedPool)
    fixes = [Fix(start, end, scanner.typed[start + 1 : end - 1].strip())] if is_dice else []
    return FormulaError(end + 1, problem, "separate the members with commas", fixes)


def target_or_comparison(scanner: Scanner, start: int, target: int, end: int) -> FormulaError:
    """For `if(1d6x>=5, ...)`, with the indexes of the dice, of `>=` and of what follows the 5."""
    dice, rest = scanner.text[start:target], scanner.text[target:end]
    fixes = [Fix(start, target, f"({dice})", "to compare the total")] if rest[0] in "<>=" else []
    if dice.endswith("!") and not dice.endswith("!!") and rest[0] == "=":
        fixes.insert(0, Fix(target - 1, target + 1, " != ", "for a total that differs"))
    problem = f"{rest} could be the explosion's target or a comparison"
    return FormulaError(target + 1, problem, "close the dice in ( ), and then compare them", fixes)
