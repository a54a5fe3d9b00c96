"""Guesses what was meant by text that does not parse. suggestions.py tries each guess."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rollwright.dice.errors import Fix, FormulaError
from rollwright.dice.pool_parser import MODIFIER
from rollwright.dice.scanner import Scanner, pattern
from rollwright.dice.syntax import Atom, Call, ComputedPool, Group, Name, Node, Number, Pool, Tree
from rollwright.text import listed, quoted

_AN_OPERAND = "write dice such as 2d6, a number, or a name such as @strength"
_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_AMOUNT = rf"(?:\s*(\d+)(?![\dd])|\s+({'|'.join(_NUMBER_WORDS)})\b)?"
_MODIFIERS = pattern(rf"(?:(?:{MODIFIER.pattern})\d*(?:\s*[<>=]+\s*-?\d+)?)+(?![a-z])")
_DICE = pattern(r"\s*\d*d[\d%f(]")
_LOW_OR_HIGH = pattern(r"(?:(l)(?:ow(?:est)?)?|h(?:igh(?:est)?)?)\b")


class LastTerm(NamedTuple):
    """The term before a fault. `end` is where its label starts, if it has one."""

    atom: Atom
    start: int
    end: int


class _Fault(NamedTuple):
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
        if last and (found := scanner.sees(start)):  # noqa: SIM102
            if error := explain(_Fault(scanner, last, found, is_nested)):
                return error
    return scanner.error(f"{quoted(scanner.typed[scanner.index])} is not expected", advice)


def _saying(problem: str, advice: str) -> Callable[[_Fault], FormulaError]:
    return lambda fault: fault.scanner.error(problem, advice)


def _split_dice(fault: _Fault) -> FormulaError | None:
    scanner, (atom, start, end) = fault.scanner, fault.last
    joined = Fix(fault.gap, scanner.index, "")
    if atom.label or fault.follows_dice:
        return None
    if isinstance(atom, Number) or (isinstance(atom, Call) and not atom.function):
        return scanner.error("a space splits the dice from their count", "remove it", joined)
    count = Fix(start, scanner.index, f"({scanner.typed[start:end].strip()})")
    return scanner.error("a computed count needs parentheses", "write it as in (@level)d6", count)


def _advantage(fault: _Fault) -> FormulaError | None:
    scanner = fault.scanner
    before = scanner.text[: fault.gap]
    keep = "kl" if fault.found[1] else "kh"
    fixes = [
        Fix(
            die.start(),
            fault.found.end(),
            f"2d20{die[1]}{keep}{scanner.typed[die.end() : fault.gap]}",
        )
        for die in re.finditer(r"(?<![\w)])[12]?d20((?:r[ro]?[<=]*\d+)?)(?![\w!])", before, re.I)
    ]
    advice = f"roll twice and keep one, as in 2d20{keep}"
    return scanner.error(f"{quoted(fault.found[0])} is no modifier", advice, *fixes[:1])


def _keep_in_words(fault: _Fault) -> FormulaError | None:
    if not fault.follows_dice:
        return None
    verb, digits, word, end, late_digits, late_word = (
        each and each.lower() for each in fault.found.groups()
    )
    side = ("l" if end in ("lowest", "low", "worst") else "h") if end else "hl"[verb == "drop"]
    number = digits or late_digits or _NUMBER_WORDS.get(word or late_word, 1)
    fix = fault.as_modifier(f"{verb[0]}{side}{number}")
    return fault.scanner.error("a modifier is written in words", "write it as in 4d6dl1", fix)


def _reroll_in_words(fault: _Fault) -> FormulaError | None:
    if not fault.follows_dice:
        return None
    target = fault.found[1] or "1"
    fixes = [fault.as_modifier(f"ro{target}", "to re-roll once")]
    if not fault.found[2]:
        fixes.append(fault.as_modifier(f"rr{target}", "to re-roll until clear"))
    return fault.scanner.error("a modifier is written in words", "write it as in 3d6rr1", *fixes)


def _spaced_times(fault: _Fault) -> FormulaError | None:
    number = fault.found[1]
    return fault.scanner.error(
        f"x{number} could multiply or explode",
        f"multiply with *, or explode with x={number}",
        fault.replaced(f"*{number}", "to multiply"),
        fault.as_modifier(f"x={number}", f"to explode on {number}"),
    )


def _late_modifier(fault: _Fault) -> FormulaError | None:
    scanner, modifiers = fault.scanner, "".join(fault.found[0].split())
    if not fault.follows_dice:
        problem = "a modifier follows something other than dice"
        return scanner.error(problem, "put it straight after its dice, as in 4d6kh3 + 1")
    if fault.last.atom.label:
        problem, advice = "a modifier follows a label", "put the label last"
    elif fault.gap < scanner.index:
        problem, advice = "a modifier must follow its dice with no space", "remove the space"
    else:
        return scanner.error("a group takes only kh, kl, dh, dl, cs and cf")
    if more := re.match(r"d(\d+)", modifiers, re.I):
        fixes = [fault.as_modifier(f"dl{modifiers[1:]}", "to drop dice")]
        if int(more[1]) > 1:
            fixes = [Fix(fault.gap, scanner.index, "+", "for another die")]
        return scanner.error("an operator is missing", "add +, -, * or /", *fixes)
    return scanner.error(problem, advice, fault.as_modifier(modifiers))


def _bare_comparison(fault: _Fault) -> FormulaError | None:
    scanner, found = fault.scanner, fault.found
    fixes = []
    if fault.follows_dice and found[2] and found[1] in ("<", "<=", "=", ">=", ">"):
        target = found[1] + found[2]
        if scanner.text[: fault.last.end].rstrip().lower().endswith(("x", "xo", "!")):
            fixes.append(fault.as_modifier(target, "to explode on those faces"))
        fixes.append(fault.as_modifier(f"cs{target}", "to count successes"))
        if not isinstance(fault.last.atom, Group):
            fixes.append(fault.as_modifier(f"rr{target}", "to re-roll"))
    if not fault.is_nested:
        test, mark, caption = scanner.typed.partition("#")
        whole = f"if({test.strip()}, 1, 0) {mark}{caption}"
        fixes.insert(0, Fix(0, len(scanner.typed), whole, "to test the total"))
    problem = "a comparison stands outside a condition"
    if len(fixes) > 1:
        problem = "a bare comparison means different things in different tools"
    return scanner.error(problem, "put it inside if(..., 1, 0)", *fixes)


def _other_logic(fault: _Fault) -> FormulaError | None:
    word = "and" if fault.found[0][0] == "&" else "or"
    return fault.scanner.error(
        f"{fault.found[0]} is spelled {word}", "", fault.replaced(f" {word} ")
    )


def _thousands(fault: _Fault) -> FormulaError | None:
    if (
        not isinstance(fault.last.atom, Number | Pool)
        or not fault.scanner.text[fault.gap - 1].isdigit()
    ):
        return None
    fix = fault.replaced(fault.found[0].replace(",", ""))
    return fault.scanner.error("a number has a comma", "remove it", fix)


def _missing_operator(fault: _Fault) -> FormulaError | None:
    scanner, fixes = fault.scanner, []
    gap, start = fault.gap, scanner.index
    if fault.follows_dice and scanner.text[gap - 1] in "xX":
        fixes.append(Fix(gap - 1, start, "*", "to multiply"))
    elif gap == start and fault.found[0] == "(":
        fixes.append(Fix(start, start, "*", "to multiply"))
    elif not re.search(r"[a-z]$", scanner.text[:gap], re.I) or isinstance(fault.last.atom, Name):
        if not isinstance(fault.last.atom, Number):
            fixes.append(Fix(gap, start, "+", "to add"))
    elif fault.follows_dice and scanner.text[gap - 1] not in "fF":
        fixes.append(Fix(gap, start, ""))
    return scanner.error("an operator is missing", "add +, -, * or /", *fixes)


def _words(fault: _Fault) -> FormulaError | None:
    scanner, words = fault.scanner, fault.found[0].strip()
    problem = f"{quoted(words)} is not part of the notation"
    advice = "put a caption after #, or a label inside [ ]"
    rest = scanner.text[fault.found.end() :]
    if fault.gap == scanner.index or re.match(r"(?:and|or|plus|minus|times)\b", words, re.I):
        return scanner.error(problem, "join terms with +, -, * or /")
    # A caption would swallow any further terms in silence.
    if fault.is_nested or re.search(r"[\d@]", rest):
        return scanner.error(problem, advice, fault.replaced(f"[{words}]"))
    return scanner.error(problem, advice, Fix(scanner.index, scanner.index, "# "))


_AFTER_A_TERM: Sequence[tuple[re.Pattern[str], Callable[[_Fault], FormulaError | None]]] = [
    (pattern(expression), explain)
    for expression, explain in (
        (r"\)", _saying("this ) closes nothing", "remove it, or add its (")),
        (r"\.\d", _saying("decimals are not supported", "divide, as in floor(1d6 * 3 / 2)")),
        (r"\[", _saying("a term has one label", "join the two")),
        (r"(?:,\d{3})+(?![\dd])", _thousands),
        (r"d\s*[\d%(]|df\b", _split_dice),
        (r"(?:with\s+)?(?:(dis)(?:adv(?:antage)?)?|adv(?:antage)?)\b", _advantage),
        (
            rf"(keep|drop)(?:\s+the)?{_AMOUNT}(?:\s*(lowest|low|worst|highest|high|best))?{_AMOUNT}",
            _keep_in_words,
        ),
        (r"re-?roll(?:ing)?\s*(?:(\d+)'?s?|ones)(\s+once)?", _reroll_in_words),
        (r"x\s*(\d+)(?![\da-z<>=])", _spaced_times),
        (_MODIFIERS.pattern, _late_modifier),
        (r"(<=|>=|==|!=|[<>=≤≥≠])\s*(\d+(?![\dd]))?", _bare_comparison),
        (r"&&?|\|\|?", _other_logic),
        (r"[\d(@{]|d%", _missing_operator),
        (r"(?:[a-z']|[^\x00-\x7f])+(?: +(?!d[\d%])(?:[a-z']|[^\x00-\x7f])+)*", _words),
    )
]


def no_term(scanner: Scanner) -> FormulaError:
    if not scanner.peek():
        return scanner.error("a term is missing", _AN_OPERAND)
    command = (
        scanner.sees(pattern(r"[/!](?:roll|r)\s+"))
        if not scanner.text[: scanner.index].strip()
        else None
    )
    fixes = [Fix(0, command.end(), "")] if command else []
    return scanner.error(
        f"{quoted(scanner.typed[scanner.index])} cannot start a term", _AN_OPERAND, *fixes
    )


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
    if not last and word.lower() in ("r", "roll"):
        fix = Fix(0, scanner.index, "")
        return FormulaError(start + 1, f"{quoted(word)} is not needed", "remove it", [fix])
    advice = "without one, write its number; with one, put @ before the name"
    return FormulaError(
        start + 1, f"{quoted(word)} is a name, and a name needs a character", advice
    )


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
    start, number = pool.position - 1, int(sides[1])
    count, modifiers = (
        scanner.text[start : sides.start() - 1] or "1",
        scanner.text[sides.end() : scanner.index],
    )
    each = "1" if modifiers else count
    digits = (
        "+".join(f"{each}d6*{10**place}" for place in range(len(str(number)) - 1, 0, -1))
        + f"+{each}d6"
    )
    if modifiers:
        # Modifiers act on each whole number, as they do on the members of a group.
        members = min(pool.count, 20) if isinstance(pool, Pool) and pool.count <= 20 else 0
        digits = f"{{{', '.join([digits] * members)}}}{modifiers}"
    elif scanner.text[:start].strip() or scanner.text[scanner.index :].strip():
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
