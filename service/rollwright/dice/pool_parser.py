"""Reads the modifiers of dice and of groups, as in `4d6rr1kh3`."""

import re

from msgspec.structs import replace

from rollwright import limits
from rollwright.dice.ambiguities import product_or_explosion
from rollwright.dice.errors import Fix, FormulaError, IllegalDiceError, TooLargeError
from rollwright.dice.modifiers import (
    BEYOND,
    TOP_FACE,
    Clamp,
    Compound,
    Count,
    Explode,
    Keep,
    Modifier,
    Reroll,
)
from rollwright.dice.pool_checks import fitted
from rollwright.dice.scanner import Scanner, number_from, pattern
from rollwright.dice.syntax import FATE_FACES

MODIFIER_WORD = r"(?>k[hl]?|d[hlf]?|r[ro]?|xo?|!!?|min|max|c[sf])"
# The `d` of `1d20damage` starts a word, and is no modifier.
_NOT_A_WORD = rf"(?={MODIFIER_WORD}++(?![a-z]))"
_MODIFIER = pattern(_NOT_A_WORD + MODIFIER_WORD)
_GROUP_MODIFIER = pattern(_NOT_A_WORD + r"(?:k[hl]?|d(?!f)[hl]?|c[sf])")
_DIGITS = pattern(r"\d+")
# A minus sign needs a comparison before it: `1d6x-1` is a subtraction.
_TARGET = pattern(r"(<=|>=|<|>|=)(-?\d+)?|(\d+)")
_CAP = pattern(r"\d+(?=[<>=])")
_MORE_DICE = pattern(r"d[\d%]")
_KEEP_SPELLINGS = {"k": "kh", "d": "dl"}


class ModifierReader:
    """`count` and `faces` are None where they wait for a name."""

    def __init__(
        self, scanner: Scanner, count: int | None, faces: range | None, is_typed: bool
    ) -> None:
        self._scanner = scanner
        self._count = count
        self._faces = faces
        self._is_typed = is_typed
        self.explosion_target: int | None = None
        """If the last modifier is an explosion with a target, the index at which that starts."""

    def of_dice(self) -> tuple[Modifier, ...]:
        modifiers = self._read_all(_MODIFIER)
        if [*map(type, modifiers)].count(Explode) > limits.TERM_EXPLOSIONS:
            raise TooLargeError(f"A term may have at most {limits.TERM_EXPLOSIONS} of x and xo.")
        if modifiers and (last := modifiers[-1]).text[0] == "x" and last.text[1:].isdigit():
            modifiers[-1] = replace(last, text=f"x={last.text[1:]}")
        return tuple(modifiers)

    def of_group(self) -> tuple[Keep | Count, ...]:
        return tuple(
            each for each in self._read_all(_GROUP_MODIFIER) if isinstance(each, Keep | Count)
        )

    def _read_all(self, words: re.Pattern[str]) -> list[Modifier]:
        modifiers: list[Modifier] = []
        starts: list[int] = []
        while found := self._scanner.take(words):
            self.explosion_target = None
            starts.append(found.start())
            modifier = self._read(found[0].lower(), found.start())
            last = modifiers[-1] if modifiers else None
            if isinstance(last, Count) and not last.deducted and modifier.text.startswith("df"):
                assert isinstance(modifier, Count)
                modifiers[-1] = Count(last.text + modifier.text, last.target, modifier.deducted)
                continue
            self._check_order(modifiers, modifier, starts)
            modifiers.append(modifier)
        if len(modifiers) > limits.TERM_MODIFIERS:
            raise TooLargeError(
                f"A term has too many modifiers: use at most {limits.TERM_MODIFIERS}."
            )
        return modifiers

    def _check_order(self, earlier: list[Modifier], modifier: Modifier, starts: list[int]) -> None:
        if not earlier:
            return
        if isinstance(earlier[-1], Count):
            advice = "count once, and last"
        elif isinstance(modifier, Compound):
            if all(isinstance(each, Reroll | Clamp) for each in earlier):
                return
            advice = "only re-rolls, min and max may come before !!"
        elif isinstance(modifier, Reroll | Explode) and Compound in map(type, earlier):
            advice = "re-roll before !!, and explode in one way only"
        else:
            return
        text, (before, start), end = self._scanner.text, starts[-2:], self._scanner.index
        problem = f"{modifier.text} follows {earlier[-1].text}"
        swap = Fix(before, end, text[start:end] + text[before:start])
        raise FormulaError(start + 1, problem, advice, [swap])

    def _read(self, word: str, start: int) -> Modifier:
        scanner = self._scanner
        if word[0] in "kd" and word != "df":
            return self._keep(word, start)
        if word in ("min", "max"):
            if not (digits := scanner.take(_DIGITS)):
                raise scanner.error(f"{word} lacks its number", f"write it as in {word}2")
            bound = number_from(digits[0])
            return Clamp(f"{word}{bound}", word == "min", bound)
        if word[0] in "x!":
            return self._fitted(self._explosion(word, start), start)
        after_word = scanner.index
        written = self._target()
        if word == "r":
            target = "" if written else "1"
            raise FormulaError(
                start + 1,
                "r means different things in different tools",
                "write ro to re-roll once, or rr to re-roll until clear",
                [
                    Fix(start, after_word, f"ro{target}", "to re-roll once"),
                    Fix(start, after_word, f"rr{target}", "to re-roll until clear"),
                ],
            )
        if not written:
            example = ">=5" if word == "cs" else "=1"
            raise scanner.error(f"{word} lacks its target", f"write it as in {word}{example}")
        comparison, number = written
        spelling, matched = _spelled(comparison, number), _matched(comparison, number)
        if word == "df":
            return Count(f"df{comparison}{number}", None, matched)
        if word[0] == "c":
            return Count(word + spelling, matched)
        return self._fitted(Reroll(word + spelling, matched, word == "ro"), start)

    def _keep(self, typed: str, start: int) -> Keep:
        word = _KEEP_SPELLINGS.get(typed, typed)
        digits = self._scanner.take(_DIGITS)
        number = number_from(digits[0]) if digits else 1
        if typed == "d" and number >= (2 if self._count is None else self._count):
            fixes = [Fix(start, start, "+", "for another die")] if number > 1 and digits else []
            if self._count is None:
                fixes.append(Fix(start, start + 1, "dl", "to drop dice"))
            verb = "drops" if self._count is not None else "may drop"
            raise FormulaError(start + 1, f"this {verb} every die", "drop fewer", fixes)
        return Keep(f"{word}{number}", word in ("kh", "dl"), number, word[0] == "d")

    def _explosion(self, typed: str, start: int) -> Explode | Compound:
        scanner = self._scanner
        word = "x" if typed == "!" else typed
        if typed == "x" and self._is_typed and scanner.sees(_MORE_DICE):
            fixes = [Fix(start, start + 1, "*", "to multiply")]
            if self._count != 1:
                fixes.append(Fix(start, start + 2, "xdl", "to explode and then drop dice"))
            raise FormulaError(start + 1, "x could multiply or explode", "multiply with *", fixes)
        cap = None if word == "!!" else scanner.take(_CAP)
        target_start = scanner.index
        written = self._target()
        if written:
            self.explosion_target = target_start
            if typed == "x" and scanner.text[target_start].isdigit():
                self._refuse_product(start, written[1])
        spelling = _spelled(*written) if written else ""
        target = _matched(*written) if written else TOP_FACE
        if word == "!!":
            if self._faces == FATE_FACES:
                raise FormulaError(start + 1, "Fate dice do not compound", "explode them with x")
            return Compound(word + spelling, target)
        if not (cap and written):
            return Explode(word + spelling, target, word == "xo")
        if (most := int(cap[0])) > limits.FORMULA_DICE:
            raise TooLargeError(f"A cap on explosions is at most {limits.FORMULA_DICE:,}.")
        return Explode(f"{word}{most}{written[0]}{written[1]}", target, word == "xo", most)

    def _refuse_product(self, start: int, number: int) -> None:
        """For a bare number after `x`."""
        scanner = self._scanner
        ends_term = not scanner.sees(_MODIFIER)
        multiply = Fix(start, start + 1, "*", "to multiply")
        if not (ends_term or scanner.sees(_MORE_DICE)):
            return
        if self._faces and number > self._faces[-1]:
            problem = f"no face is {number}, so nothing explodes"
            raise IllegalDiceError(start + 1, problem, "multiply with *", [multiply])
        if self._is_typed:
            explode = Fix(start, start + 1, "x=", f"to explode on {number}")
            raise product_or_explosion(
                start + 1, number, [multiply, explode] if ends_term else [multiply]
            )

    def _fitted(self, modifier: Reroll | Explode | Compound, start: int) -> Modifier:
        if self._faces is None:
            return modifier
        try:
            return fitted(modifier, self._faces, start + 1)
        except IllegalDiceError as error:
            if not isinstance(modifier, Compound):
                once = "ro" if isinstance(modifier, Reroll) else "xo"
                end = start + (2 if isinstance(modifier, Reroll) else 1)
                if not modifier.target or self._faces[0] in modifier.target:
                    error.fixes = [Fix(start, end, once, "to do it once")]
            raise

    def _target(self) -> tuple[str, int] | None:
        found = self._scanner.take(_TARGET)
        if not found:
            return None
        if not (digits := found[2] or found[3]):
            advice = f"write it as in {found[1]}3, or close the dice in ( ) to compare their total"
            raise self._scanner.error(f"{found[1]} lacks its number", advice)
        return found[1] or "=", number_from(digits)


def _spelled(comparison: str, number: int) -> str:
    return str(number) if comparison == "=" and number >= 0 else f"{comparison}{number}"


def _matched(comparison: str, number: int) -> range:
    start = -BEYOND if "<" in comparison else number + (comparison == ">")
    stop = BEYOND if ">" in comparison else number + (comparison != "<")
    return range(start, stop)
