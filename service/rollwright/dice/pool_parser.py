"""Reads dice and their modifiers, as in `4d6rr1kh3`."""

from rollwright import limits
from rollwright.dice.modifiers import Clamp, Count, Explode, Keep, Modifier, Reroll, share
from rollwright.dice.scanner import Scanner, invalid_formula, number_from, pattern
from rollwright.dice.syntax import FATE_FACES, Pool
from rollwright.errors import limit_exceeded

MODIFIER = pattern(r"k[hl]?|d[hl]?|r[ro]?|xo?|!!?|min|max|cs")
_DICE = pattern(r"(\d*)d(\d+|%|f)?")
_DIGITS = pattern(r"\d+")
# A minus sign needs a comparison before it: `1d6x-1` is a subtraction.
_TARGET = pattern(r"(<=|>=|<|>|=)(-?\d+)?|(\d+)")
_BARE_COMPARISON = pattern(r"(<=|>=|<|>|=)\s*(\d{1,9})?")
_BEYOND = limits.TOTAL + 2
_KEEP_SPELLINGS = {"k": "kh", "d": "dl"}


def read_pool(scanner: Scanner) -> Pool | None:
    position = scanner.position
    found = scanner.take(_DICE)
    if not found:
        return None
    if not found[2]:
        raise scanner.error("the dice lack their sides: write them as in 3d6, d% or 4dF.")
    faces = _faces(found[2].lower(), found.start(2) + 1)
    count = number_from(found[1] or "1")
    return Pool(count, faces, _read_modifiers(scanner, count, faces), position)


def _faces(spelling: str, position: int) -> range:
    if spelling == "f":
        return FATE_FACES
    sides = 100 if spelling == "%" else int(spelling)
    if sides == 0:
        raise invalid_formula(position, "a die has no sides: give it at least 1.")
    if sides > limits.DIE_SIDES:
        raise limit_exceeded(f"A die has too many sides: use at most {limits.DIE_SIDES:,}.")
    return range(1, sides + 1)


def _read_modifiers(scanner: Scanner, count: int, faces: range) -> tuple[Modifier, ...]:
    modifiers: list[Modifier] = []
    while found := scanner.take(MODIFIER):
        position = found.start() + 1
        modifier = _read_modifier(scanner, found[0].lower(), faces, position)
        if found[0].lower() == "d" and isinstance(modifier, Keep) and modifier.number >= count:
            problem = f"this drops every die: for another die, write + d{modifier.number}."
            raise invalid_formula(position, problem)
        if modifiers and isinstance(modifiers[-1], Count):
            problem = f"{modifier.text} follows {modifiers[-1].text}: count once, and last."
            raise invalid_formula(position, problem)
        modifiers.append(modifier)
    _refuse_bare_comparison(scanner)
    if len(modifiers) > limits.TERM_MODIFIERS:
        raise limit_exceeded(f"A term has too many modifiers: use at most {limits.TERM_MODIFIERS}.")
    if sum(isinstance(modifier, Explode) for modifier in modifiers) > limits.TERM_EXPLOSIONS:
        raise limit_exceeded(f"A term may have at most {limits.TERM_EXPLOSIONS} of x and xo.")
    return tuple(modifiers)


def _read_modifier(scanner: Scanner, word: str, faces: range, position: int) -> Modifier:
    if word[0] in "kd":
        word = _KEEP_SPELLINGS.get(word, word)
        digits = scanner.take(_DIGITS)
        number = number_from(digits[0]) if digits else 1
        return Keep(f"{word}{number}", word in ("kh", "dl"), number, word[0] == "d")
    if word in ("min", "max"):
        if not (digits := scanner.take(_DIGITS)):
            raise scanner.error(f"{word} lacks its number: write it as in {word}2.")
        bound = number_from(digits[0])
        return Clamp(f"{word}{bound}", word == "min", bound)
    if word == "!!":
        raise invalid_formula(position, "!! is not supported: write x to explode into more dice.")
    return _read_targeted(scanner, word.replace("!", "x"), faces, position)


def _read_targeted(scanner: Scanner, word: str, faces: range, position: int) -> Modifier:
    written = _read_target(scanner)
    example = written[0] if written else ">=5" if word == "cs" else "1"
    if word == "r":
        raise invalid_formula(
            position,
            f"r means different things in different tools: write ro{example} to re-roll once, "
            f"or rr{example} to re-roll until clear.",
        )
    if not written and word[0] != "x":
        raise scanner.error(f"{word} lacks its target: write it as in {word}{example}.")
    spelling, target = written or _target("=", faces[-1])
    if word == "cs":
        return Count(word + spelling, target)
    if word == "x" and spelling.isdigit() and target.start > faces[-1]:
        problem = f"no face is {spelling}, so nothing explodes: to multiply, write * {spelling}."
        raise invalid_formula(position, problem)
    once = word.endswith("o")
    if not once and share(faces, target) == 1:
        raise invalid_formula(
            position,
            f"{word}{spelling} matches every face, so it would never end: "
            f"leave a face clear, or write {word[0]}o{spelling} to do it once.",
        )
    if word[0] == "r":
        return Reroll(word + spelling, target, once)
    return Explode(word if spelling == str(faces[-1]) else word + spelling, target, once)


def _read_target(scanner: Scanner) -> tuple[str, range] | None:
    found = scanner.take(_TARGET)
    if not found:
        return None
    if not (digits := found[2] or found[3]):
        raise scanner.error(f"{found[1]} lacks its number: write it as in {found[1]}3.")
    return _target(found[1] or "=", number_from(digits))


def _target(comparison: str, number: int) -> tuple[str, range]:
    """The canonical spelling of a comparison, and the values that it matches."""
    start = -_BEYOND if "<" in comparison else number + (comparison == ">")
    stop = _BEYOND if ">" in comparison else number + (comparison != "<")
    sign = "" if comparison == "=" and number >= 0 else comparison
    return f"{sign}{number}", range(start, stop)


def _refuse_bare_comparison(scanner: Scanner) -> None:
    if not (scanner.peek() and (found := scanner.sees(_BARE_COMPARISON))):
        return
    spelling = found[1] + (found[2] or "3")
    raise scanner.error(
        f"a bare comparison means different things in different tools: write cs{spelling} to "
        f"count successes, or rr{spelling} to re-roll. To test the total, ask for the odds.",
    )
