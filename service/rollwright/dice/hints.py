"""Guesses what was meant by text that does not parse. suggestions.py tries each guess."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec import Struct

from rollwright.dice.ambiguities import product_or_explosion
from rollwright.dice.errors import Fix, FormulaError
from rollwright.dice.modifiers import Reroll
from rollwright.dice.pool_parser import MODIFIER_WORD
from rollwright.dice.scanner import Scanner, pattern
from rollwright.dice.syntax import Atom, Call, ComputedPool, Group, Number, Pool
from rollwright.text import listed, quoted

_AN_OPERAND = "write dice such as 2d6, a number, or a name such as @strength"
_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_IN_WORDS = "a modifier is written in words"
_ONLY_A_NOTE = "if that is only a note"
_FACES = (
    r"(?P<low>\d+)'?s?(?:(?:-|\s+to\s+)(?P<high>\d+)(?![\dd])'?s?|(?P<or_more>\+(?!\s*[\w(@{])))?"
)
_FACE_IN_WORDS = pattern(r"\s*(?:ones|twos|'?s)\b")
_AMOUNT = rf"(?:\s*(\d+)(?![\dd])|\s+({'|'.join(_NUMBER_WORDS)})\b)?"
_MODIFIERS = (
    rf"(?!m(?:in|ax)(?!\s*\d))(?:{MODIFIER_WORD}(?:\s*\d+)?(?:\s*[<>=]+\s*-?\d+)?)++(?![a-z])"
)
_LETTER = r"(?:[a-z']|[^\x00-\x7f])"
# Words that ask for arithmetic or for other dice. In a caption they would be ignored in silence.
_INSTRUCTION = pattern(
    r"\b(?:and|or|plus|minus|add|times|twice|per|half|halved|doubled?|crit(?:ical)?|take|keep|drop"
    r"|best|worst|highest|lowest|re-?roll\w*|explod\w*|(?:dis)?ad(?:v|vantage)?|even|odd|divided?"
    r"|multipl\w+|subtract\w*|less|over|discard\w*|remove|ignore|round\w*|min\w*mum|max\w*mum)\b"
)
_AGAINST = pattern(r"[^-+*/]*\b(?:vs|dc|ac)\b[\w .]*$")
_AVRAE_MODIFIERS = {"e": "x=", "mi": "min", "ma": "max"}
_CHAT_COMMAND = pattern(r"\s*[/!]?(?:roll|r)\s+")
_DICE = pattern(r"\d*d[\d%f(]")
_LOW_OR_HIGH = pattern(r"(?:(l)(?:ow(?:est)?)?|h(?:igh(?:est)?)?)\b")


class LastTerm(Struct, frozen=True):
    """The term before an error. `end` is where its label starts, if it has one."""

    atom: Atom
    start: int
    end: int


class _Unexpected(NamedTuple):
    """Text that cannot follow the term before it."""

    scanner: Scanner
    last: LastTerm
    found: re.Match[str]
    is_nested: bool

    @property
    def follows_dice(self) -> bool:
        return isinstance(self.last.atom, Pool | ComputedPool | Group)

    @property
    def gap(self) -> int:
        """Where the white space before it starts."""
        return len(self.scanner.text[: self.found.start()].rstrip())

    def replaced(self, text: str, purpose: str = "") -> Fix:
        return Fix(self.gap, self.found.end(), text, purpose)

    def as_modifier(self, modifier: str, purpose: str = "") -> Fix:
        label = self.scanner.typed[self.last.end : self.gap]
        return Fix(self.last.end, self.found.end(), modifier + label, purpose)


def unexpected(
    scanner: Scanner, last: LastTerm | None, advice: str, *, is_nested: bool
) -> FormulaError:
    for start, explain in _AFTER_A_TERM:
        found = scanner.sees(start)
        if last and found and (error := explain(_Unexpected(scanner, last, found, is_nested))):
            return error
    return scanner.error(f"{quoted(scanner.typed[scanner.index])} is not expected", advice)


def _fixed_message(problem: str, advice: str) -> Callable[[_Unexpected], FormulaError]:
    return lambda stray: stray.scanner.error(problem, advice)


def _split_dice(stray: _Unexpected) -> FormulaError | None:
    scanner, atom, start, end = stray.scanner, stray.last.atom, stray.last.start, stray.last.end
    joined = Fix(stray.gap, scanner.index, "")
    if atom.label or stray.follows_dice:
        return None
    if isinstance(atom, Number) or (isinstance(atom, Call) and not atom.function):
        return scanner.error("a space splits the dice from their count", "remove it", joined)
    count = Fix(start, scanner.index, f"({scanner.typed[start:end].strip()})")
    return scanner.error("a computed count needs parentheses", "write it as in (@level)d6", count)


def _advantage(stray: _Unexpected) -> FormulaError | None:
    scanner = stray.scanner
    before = scanner.text[: stray.gap]
    keep = "kl" if stray.found[1] else "kh"
    fixes = [
        Fix(
            die.start(),
            stray.found.end(),
            f"2d20{die[1]}{keep}{scanner.typed[die.end() : stray.gap]}",
        )
        for die in re.finditer(r"(?<![\w)])[12]?d20((?:r[ro]?[<=]*\d+)?)(?![\w!])", before, re.I)
    ]
    advice = f"roll twice and keep one, as in 2d20{keep}"
    return scanner.error(f"{quoted(stray.found[0])} is no modifier", advice, *fixes[:1])


def _keep_in_words(stray: _Unexpected) -> FormulaError | None:
    if not stray.follows_dice:
        return None
    if _FACE_IN_WORDS.match(stray.scanner.text, stray.found.end()):
        return stray.scanner.error(_IN_WORDS, "dice are kept or dropped by rank, as in 4d6dl1")
    verb, digits, word, end, late_digits, late_word = (
        each and each.lower() for each in stray.found.groups()
    )
    side = ("l" if end in ("lowest", "low", "worst") else "h") if end else "hl"[verb == "drop"]
    number = digits or late_digits or _NUMBER_WORDS.get(word or late_word, 1)
    fix = stray.as_modifier(f"{verb[0]}{side}{number}")
    return stray.scanner.error(_IN_WORDS, "write it as in 4d6dl1", fix)


def _target_in_words(stray: _Unexpected) -> str | None:
    """For `1`, `1-2` or `5+`. None if no one comparison means those faces."""
    low, high, pool = int(stray.found["low"] or 1), stray.found["high"], stray.last.atom
    if stray.found["or_more"]:
        return f">={low}"
    if not high:
        return f"={low}"
    if not isinstance(pool, Pool) or int(high) <= low:
        return None
    if low == pool.faces[0]:
        return f"<={high}"
    return f">={low}" if int(high) == pool.faces[-1] else None


def _reroll_in_words(stray: _Unexpected) -> FormulaError | None:
    if not stray.follows_dice:
        return None
    fixes = []
    if target := _target_in_words(stray):
        fixes.append(stray.as_modifier(f"ro{target.lstrip('=')}", "to re-roll once"))
        if not stray.found["once"]:
            fixes.append(stray.as_modifier(f"rr{target.lstrip('=')}", "to re-roll until clear"))
    return stray.scanner.error(_IN_WORDS, "write it as in 3d6rr1", *fixes)


def _explosion_in_words(stray: _Unexpected) -> FormulaError | None:
    if not stray.follows_dice:
        return None
    target = _target_in_words(stray) if stray.found["low"] else ""
    fixes = [] if target is None else [stray.as_modifier(f"x{target}")]
    return stray.scanner.error(_IN_WORDS, "write it as in 3d6x", *fixes)


def _avrae_modifier(stray: _Unexpected) -> FormulaError | None:
    if not stray.follows_dice:
        return None
    word, number = stray.found.groups()
    fix = stray.as_modifier(_AVRAE_MODIFIERS[word.lower()] + number)
    return stray.scanner.error(f"{word} is no modifier here", "use x, min or max", fix)


def _spaced_times(stray: _Unexpected) -> FormulaError | None:
    number = int(stray.found[1])
    fixes = [
        stray.replaced(f"*{number}", "to multiply"),
        stray.as_modifier(f"x={number}", f"to explode on {number}"),
    ]
    return product_or_explosion(stray.scanner.position, number, fixes)


def _times_sign(stray: _Unexpected) -> FormulaError | None:
    return stray.scanner.error(
        "x could multiply or explode", "", stray.replaced("*", "to multiply")
    )


def _late_modifier(stray: _Unexpected) -> FormulaError | None:
    scanner, modifiers = stray.scanner, "".join(stray.found[0].split())
    if not stray.follows_dice:
        problem = "a modifier follows something other than dice"
        return scanner.error(problem, "put it straight after its dice, as in 4d6kh3 + 1")
    if stray.last.atom.label:
        problem, advice = "a modifier follows a label", "put the label last"
    elif stray.gap < scanner.index:
        problem, advice = "a modifier must follow its dice with no space", "remove the space"
    else:
        return scanner.error("a group takes only kh, kl, dh, dl, cs and cf")
    if more := re.match(r"d(\d+)", modifiers, re.I):
        fixes = [stray.as_modifier(f"dl{modifiers[1:]}", "to drop dice")]
        if int(more[1]) > 1:
            fixes = [Fix(stray.gap, scanner.index, "+", "for another die")]
        return scanner.error("an operator is missing", "add +, -, * or /", *fixes)
    return scanner.error(problem, advice, stray.as_modifier(modifiers))


def _bare_comparison(stray: _Unexpected) -> FormulaError | None:
    scanner, found = stray.scanner, stray.found
    fixes = []
    if stray.follows_dice and found[2] and found[1] in ("<", "<=", "=", ">=", ">"):
        target = found[1] + found[2]
        if scanner.text[: stray.last.end].rstrip().lower().endswith(("x", "xo", "!")):
            fixes.append(stray.as_modifier(target, "to explode on those faces"))
        fixes.append(stray.as_modifier(f"cs{target}", "to count successes"))
        if isinstance(atom := stray.last.atom, Pool) and Reroll not in map(type, atom.modifiers):
            fixes.append(stray.as_modifier(f"rr{target}", "to re-roll"))
    if not stray.is_nested:
        test, mark, caption = scanner.typed.partition("#")
        whole = f"if({test.strip()}, 1, 0) {mark}{caption}"
        fixes.insert(0, Fix(0, len(scanner.typed), whole, "to test the total"))
    problem = "a comparison stands outside a condition"
    if len(fixes) > 1:
        problem = "a bare comparison means different things in different tools"
    return scanner.error(problem, "put it inside if(..., 1, 0)", *fixes)


def _other_logic(stray: _Unexpected) -> FormulaError | None:
    word = "and" if stray.found[0][0] == "&" else "or"
    return stray.scanner.error(
        f"{stray.found[0]} is spelled {word}", "", stray.replaced(f" {word} ")
    )


def _thousands(stray: _Unexpected) -> FormulaError | None:
    if (
        not isinstance(stray.last.atom, Number | Pool)
        or not stray.scanner.text[stray.gap - 1].isdigit()
    ):
        return None
    fix = stray.replaced(stray.found[0].replace(",", ""))
    return stray.scanner.error("a number has a comma", "remove it", fix)


def _missing_operator(stray: _Unexpected) -> FormulaError | None:
    scanner, gap, start = stray.scanner, stray.gap, stray.scanner.index
    modifier = scanner.text[gap - 1].lower() if stray.follows_dice else ""
    fixes = []
    if modifier == "x":
        fixes.append(Fix(gap - 1, start, "*", "to multiply"))
    elif gap == start and stray.found[0] == "(":
        fixes.append(Fix(start, start, "*", "to multiply"))
    elif modifier in ("k", "h", "l") and not _DICE.match(scanner.text, start):
        fixes.append(Fix(gap, start, ""))
    elif not isinstance(stray.last.atom, Number):
        fixes.append(Fix(gap, start, "+", "to add"))
    return scanner.error("an operator is missing", "add +, -, * or /", *fixes)


def _words(stray: _Unexpected) -> FormulaError | None:
    scanner, words = stray.scanner, stray.found[0].strip()
    if not words.replace(" ", "").replace("'", "").isalpha():
        return None
    problem = f"{quoted(words)} is not part of the notation"
    if _INSTRUCTION.search(words) or (stray.gap == scanner.index and len(words) < 4):
        return scanner.error(problem, "use modifiers such as kh3, and join terms with +, -, * or /")
    rest, fixes = scanner.text[stray.found.end() :].strip(), []
    is_last = not stray.is_nested and (not rest or scanner.sees(_AGAINST))
    # Where terms have labels, the last words name their term too.
    if is_last and (rest or "[" not in scanner.text):
        fixes.append(Fix(stray.gap, scanner.index, " # ", _ONLY_A_NOTE))
    elif not rest or rest[0] in "+-*/),}#":
        fixes.append(stray.replaced(f"[{words}]", _ONLY_A_NOTE))
    return scanner.error(problem, "put a caption after #, or a label inside [ ]", *fixes)


_AFTER_A_TERM: Sequence[tuple[re.Pattern[str], Callable[[_Unexpected], FormulaError | None]]] = [
    (pattern(expression), explain)
    for expression, explain in (
        (r"\)", _fixed_message("this ) closes nothing", "remove it, or add its (")),
        (r"\.\d", _fixed_message("decimals are not supported", "divide, as in floor(1d6 * 3 / 2)")),
        (r"\[", _fixed_message("a term has one label", "join the two")),
        (r"(?:,\d{3})+(?![\dd])", _thousands),
        (r"d\s*[\d%(]|df\b", _split_dice),
        (r"(?:with\s+)?(?:(dis)(?:adv(?:antage)?)?|adv(?:antage)?)\b", _advantage),
        (
            rf"(keep|drop)(?:\s+the)?{_AMOUNT}(?:\s*(lowest|low|worst|highest|high|best))?{_AMOUNT}"
            r"(?:\s+(?:die|dice|rolls?)\b)?",
            _keep_in_words,
        ),
        (rf"re-?roll(?:ing)?\s*(?:{_FACES}|ones)(?P<once>\s+once)?", _reroll_in_words),
        (r"x\s*(\d+)(?![\da-z<>=])", _spaced_times),
        (r"x(?=\s*(?:\d*d[\d%]|[(@])|\s+(?:-\d|[a-z]))", _times_sign),
        (rf"explod(?:e|es|ing)\b(?:\s+on\s+{_FACES})?", _explosion_in_words),
        (r"(e|mi|ma)(\d+)", _avrae_modifier),
        (_MODIFIERS, _late_modifier),
        (r"(<=|>=|==|!=|[<>=≤≥≠])\s*(\d+(?![\dd]))?", _bare_comparison),
        (r"&&?|\|\|?", _other_logic),
        (r"[\d(@{]|d%", _missing_operator),
        (rf"{_LETTER}+(?: +(?!d[\d%]){_LETTER}+)*", _words),
    )
]


def no_term(scanner: Scanner) -> FormulaError:
    if not scanner.peek():
        return scanner.error("a term is missing", _AN_OPERAND)
    fixes = []
    if command := _CHAT_COMMAND.match(scanner.text):
        fixes.append(Fix(0, command.end(), ""))
    elif scanner.peek() == "!":
        fixes.append(Fix(scanner.index, scanner.index + 1, "not "))
    problem = f"{quoted(scanner.typed[scanner.index])} cannot start a term"
    return scanner.error(problem, _AN_OPERAND, *fixes)


def no_sides(scanner: Scanner) -> FormulaError:
    fixes = []
    if found := scanner.sees(pattern(r"\s*(@\w+(?:\.\w+)*)|\s+(?=[\d%(])")):
        fixes.append(Fix(found.start(), found.end(), f"({found[1]})" if found[1] else ""))
    return scanner.error("the dice lack their sides", "write them as in 3d6, d% or 4dF", *fixes)


def unknown_word(
    scanner: Scanner, last: LastTerm | None, word: str, start: int, functions: Sequence[str]
) -> FormulaError:
    if scanner.peek() == "(":
        return FormulaError(start + 1, f"{quoted(word)} is no function", f"use {listed(functions)}")
    drops = _LOW_OR_HIGH.fullmatch(word)
    if (
        drops
        and last
        and isinstance(last.atom, Pool)
        and scanner.text[last.end : start].strip() == "-"
    ):
        fix = Fix(last.end, start + len(word), "dl1" if drops[1] else "dh1")
        return FormulaError(start + 1, f"-{word} is no modifier", "drop with dl1 or dh1", [fix])
    if not last and (command := _CHAT_COMMAND.match(scanner.text)):
        fix = Fix(0, command.end(), "")
        return FormulaError(start + 1, f"{quoted(word)} is not needed", "remove it", [fix])
    advice = "write its number or, when rolling for a character, put @ before its key"
    return FormulaError(
        start + 1, f"{quoted(word)} is a name, and a name needs a character", advice
    )
