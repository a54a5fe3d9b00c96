"""Turns an error's fixes into whole formulas, and offers only those that are accepted."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from rollwright.dice.errors import Fix, FormulaError
from rollwright.errors import RollwrightError

_MOST_SUGGESTIONS = 4
# In characters parsed, so that a long text gets few attempts and is still refused quickly.
_EFFORT = 1_200


def add_suggestions(error: FormulaError, text: str, attempt: Callable[[str], object]) -> None:
    effort = _EFFORT

    def follow(text: str, fixes: Sequence[Fix], chosen: list[str]) -> Iterator[tuple[str, str]]:
        """A fix may uncover the next error, whose fixes are followed in turn."""
        nonlocal effort
        # One who means a product by the first `x` means it by the second too.
        for fix in [fix for fix in fixes if fix.purpose in chosen] or fixes:
            fixed = " ".join((text[: fix.start] + fix.text + text[fix.end :]).split())
            effort -= len(fixed) + 20
            if effort < 0:
                return
            purposes = list(dict.fromkeys(filter(None, [*chosen, fix.purpose])))
            try:
                attempt(fixed)
            except FormulaError as later:
                yield from follow(fixed, later.fixes, purposes)
            except RollwrightError:
                continue
            else:
                yield fixed, " and ".join(purposes)

    found = dict(islice(follow(text, error.fixes, []), _MOST_SUGGESTIONS))
    if found:
        choices = [
            f"{why}, write {fixed}" if why else f"write {fixed}" for fixed, why in found.items()
        ]
        error.message = error.worded("; ".join(choices))
        error.args = (error.message,)
        error.details["suggestions"] = list(found)
