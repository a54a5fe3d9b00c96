"""Why a formula is refused. Callers tell the kinds apart by class."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from rollwright import limits
from rollwright.errors import Code, RollwrightError
from rollwright.text import quoted


class Fix(NamedTuple):
    """An edit that may give what the writer meant: `text` in place of `formula[start:end]`."""

    start: int
    end: int
    text: str
    purpose: str = ""
    """Tells the fixes of one error apart, as in "to multiply"."""


class FormulaError(RollwrightError):
    """An error at a position. `advice` is shown if none of the fixes gives a valid formula."""

    def __init__(
        self, position: int, problem: str, advice: str = "", fixes: Sequence[Fix] = ()
    ) -> None:
        self.position, self.problem, self.fixes = position, problem, fixes
        super().__init__(Code.INVALID_FORMULA, self.worded(advice), position=position)

    def copy(self) -> Self:
        """Without the traceback, which would keep its frames alive."""
        fresh = type(self).__new__(type(self), *self.args)
        vars(fresh).update(vars(self), details=dict(self.details))
        return fresh

    def worded(self, advice: str) -> str:
        ending = f": {advice}." if advice else "."
        return f"At position {self.position} of the formula, {self.problem}{ending}"


class ZeroDivisorError(FormulaError):
    """A divisor can be zero."""


class FractionError(FormulaError):
    """A fraction can stand where a whole number is needed."""

    def __init__(self, position: int, part: str = "a division") -> None:
        advice = "put it inside floor(...), ceil(...) or round(...)"
        super().__init__(position, f"{part} may leave a fraction", advice)


class IllegalDiceError(FormulaError):
    """Dice can have a count or sides that no dice have, or that their modifiers do not suit."""


class TooLargeError(RollwrightError):
    """A total, a number of dice or their sides can pass a limit."""

    def __init__(self, message: str) -> None:
        super().__init__(Code.LIMIT_EXCEEDED, message)


def total_too_large(part: str = "") -> TooLargeError:
    subject = f"In the formula, {quoted(part)}" if part else "The formula, or a part of it,"
    return TooLargeError(f"{subject} can pass ±{limits.TOTAL:,}: use smaller numbers.")
