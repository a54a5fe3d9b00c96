"""A cursor over a formula's text, and errors that point into it."""

import re

from rollwright import limits
from rollwright.dice.errors import Fix, FormulaError, TooLargeError
from rollwright.text import PLAIN_DASHES

_PLAIN_SIGNS = PLAIN_DASHES | str.maketrans("×÷", "*/")


def pattern(expression: str) -> re.Pattern[str]:
    # Without ASCII, `\d` takes every script's digits and `k` takes the Kelvin sign.
    return re.compile(expression, re.ASCII | re.IGNORECASE)


def number_from(digits: str) -> int:
    number = int(digits)
    if abs(number) > limits.TOTAL:
        raise TooLargeError(f"A number in the formula is too large: use at most {limits.TOTAL:,}.")
    return number


class Scanner:
    def __init__(self, typed: str) -> None:
        self.typed = typed
        self.text = typed if typed.isascii() else typed.translate(_PLAIN_SIGNS)
        self.index = 0

    @property
    def position(self) -> int:
        return self.index + 1

    def peek(self) -> str:
        """Skip white space, and show the next character, which is empty at the end."""
        while (character := self.text[self.index : self.index + 1]).isspace():
            self.index += 1
        return character

    def skip(self, character: str, *, at_once: bool = False) -> bool:
        """Passes the character if it comes next: after any white space, unless `at_once`."""
        found = self.text.startswith(character, self.index) if at_once else self.peek() == character
        self.index += found
        return found

    def sees(self, wanted: re.Pattern[str]) -> re.Match[str] | None:
        return wanted.match(self.text, self.index)

    def take(self, wanted: re.Pattern[str]) -> re.Match[str] | None:
        if found := wanted.match(self.text, self.index):
            self.index = found.end()
        return found

    def error(self, problem: str, advice: str = "", *fixes: Fix) -> FormulaError:
        return FormulaError(self.position, problem, advice, fixes)
