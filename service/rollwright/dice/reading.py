"""From text to a formula."""

from rollwright.caches import ByteCache
from rollwright.dice.errors import FormulaError
from rollwright.dice.formula import Formula, check_length, make_formula
from rollwright.dice.parser import Parser
from rollwright.dice.suggestions import add_suggestions

_parsed: ByteCache[tuple[str, bool, str], Formula] = ByteCache(3 * 1024 * 1024)
# One request may name an invalid formula many times, and finding suggestions parses it again.
_refused: ByteCache[tuple[str, bool, str], FormulaError] = ByteCache(512 * 1024)


def parse(text: str, *, fractional: bool = False) -> Formula:
    """Reads stored text, in which `3d6x5` explodes on 5 and `d66` is one die.

    With `fractional`, a division may stand outside `floor`, `ceil` and `round`.
    """
    return _parsed.get((text, fractional, "stored")) or _read(text, fractional, "stored")


def parse_typed(text: str, *, fractional: bool = False) -> Formula:
    """Reads what a person has just written: as `parse`, but refuses what has two meanings."""
    return _parsed.get((text, fractional, "typed")) or _read(text, fractional, "typed")


def parse_condition(text: str) -> Formula:
    """Reads a typed condition without dice, such as `@strength >= 9`. Its value is 1 or 0."""
    return _parsed.get((text, False, "condition")) or _read(text, False, "condition")


def _read(text: str, fractional: bool, kind: str) -> Formula:
    def attempt(candidate: str) -> Formula:
        check_length(candidate)
        parser = Parser(candidate, is_typed=kind != "stored")
        root, caption = parser.whole_text(is_condition=kind == "condition")
        return make_formula(root, fractional, caption)

    key = (text, fractional, kind)
    if refusal := _refused.get(key):
        raise refusal.copy()
    try:
        formula = attempt(text)
    except FormulaError as error:
        add_suggestions(error, text, attempt)
        _refused.keep(key, error.copy(), 2_000 + 8 * (len(text) + len(error.message)))
        raise
    return _parsed.keep(key, formula, formula.size + 4 * len(text))
