"""Reads a formula into a tree, by recursive descent."""

from msgspec.structs import replace

from rollwright import limits
from rollwright.dice.pool_parser import MODIFIER, read_pool
from rollwright.dice.scanner import Scanner, invalid_formula, number_from, pattern
from rollwright.dice.syntax import (
    Atom,
    Call,
    Chain,
    Link,
    Name,
    Negation,
    Node,
    Number,
    Pool,
    text_of,
)
from rollwright.errors import RollwrightError, limit_exceeded
from rollwright.text import clean_text, quoted

ROUNDINGS = ("floor", "ceil")
_FUNCTIONS = (*ROUNDINGS, "min", "max")
_NUMBER = pattern(r"\d+")
_NAME = pattern(r"@(\w+(?:\.\w+)*)")
_WORD = pattern(r"(?!d(?:f|[^a-z]|$))[a-z]\w*")
_LABEL = pattern(r"\[([^\[\]]*)\]")
_MODIFIERS = pattern(rf"(?:(?:{MODIFIER.pattern})[<>=]*\d*)+")
_AN_OPERAND = "write dice such as 2d6, a number, or a name such as @strength"
_HINTS = (
    (pattern(r"\)"), "this ) closes nothing: remove it, or add its (."),
    (pattern(r"\.\d"), "decimals are not supported: write a division, as in floor(1d6 * 3 / 2)."),
    (pattern(r"x\s"), "x is not multiplication: write *."),
    (pattern(r"\["), "a term has one label: join the two."),
    (pattern(r"d[\d%f]"), "dice need an operator before them, and a plain number as their count."),
    (_MODIFIERS, "a modifier must follow its dice with no space, as in 4d6kh3."),
    (pattern(r"[\d(@]"), "an operator is missing: add +, -, * or /."),
)


class Parser(Scanner):
    def __init__(self, typed: str) -> None:
        super().__init__(typed)
        self.unrounded_division: int | None = None
        """The position of the first `/` that is outside `floor` and `ceil`."""
        self._open_functions: list[str] = []

    def formula(self) -> Node:
        root = self._sum()
        if self.peek():
            raise self._unexpected("join terms with +, -, * or /")
        return root

    def _sum(self) -> Node:
        first = self._product()
        links = []
        while self.peek() in ("+", "-"):
            position = self.position
            links.append(Link("-" if self._signs_negate() else "+", self._product(), position))
        return Chain(first, tuple(links)) if links else first

    def _product(self) -> Node:
        first = self._signed()
        links = []
        while (operator := self.peek()) in ("*", "/"):
            position = self.position
            if operator == "/" and set(self._open_functions).isdisjoint(ROUNDINGS):
                self.unrounded_division = self.unrounded_division or position
            self.index += 1
            links.append(Link(operator, self._signed(), position))
        return Chain(first, tuple(links)) if links else first

    def _signs_negate(self) -> bool:
        negate = False
        while (sign := self.peek()) in ("+", "-"):
            negate ^= sign == "-"
            self.index += 1
        return negate

    def _signed(self) -> Node:
        negate = self._signs_negate()
        atom = self._atom()
        if self.peek() == "[":
            atom = self._labelled(atom)
        return Negation(atom) if negate else atom

    def _atom(self) -> Atom:
        position = self.position
        if word := self.take(_WORD):
            return self._function(word[0], position)
        if pool := read_pool(self):
            return pool
        if digits := self.take(_NUMBER):
            return Number(number_from(digits[0]))
        if name := self.take(_NAME):
            return Name(name[1].lower(), position)
        if self.skip("("):
            return self._call("")
        if not self.peek():
            raise self.error(f"a term is missing: {_AN_OPERAND}.")
        raise self.error(f"{quoted(self.typed[self.index])} cannot start a term: {_AN_OPERAND}.")

    def _function(self, word: str, position: int) -> Call:
        function = word.lower()
        if function not in _FUNCTIONS:
            problem = f"{quoted(word)} is not floor, ceil, min or max. A name starts with @."
            raise invalid_formula(position, problem)
        if not self.skip("("):
            raise self.error(f"{function} lacks its parentheses: write {function}(...).")
        return self._call(function)

    def _call(self, function: str) -> Call:
        self._open_functions.append(function)
        if len(self._open_functions) > limits.FORMULA_DEPTH:
            raise limit_exceeded(
                f"The formula is nested too deeply: use at most {limits.FORMULA_DEPTH} levels."
            )
        arguments = [self._sum()]
        while self.peek() == ",":
            if function not in ("min", "max"):
                raise self.error("only min and max take several values: remove the comma.")
            self.index += 1
            arguments.append(self._sum())
        if not self.skip(")"):
            raise self._unexpected("add )") if self.peek() else self.error("a ( is open: add ).")
        self._open_functions.pop()
        return Call(function, tuple(arguments))

    def _labelled(self, atom: Atom) -> Atom:
        position = self.position
        if not (found := self.take(_LABEL)):
            raise self.error("a label is open: end it with ], and use no brackets inside it.")
        try:
            typed = self.typed[found.start(1) : found.end(1)]
            label = clean_text(typed, "label", limits.FORMULA_LENGTH)
        except RollwrightError as error:
            raise invalid_formula(position, f"the label is not valid. {error.message}") from None
        if not label:
            raise invalid_formula(position, "the label is empty: fill it in, or remove it.")
        if isinstance(atom, Pool) and (late := self.sees(_MODIFIERS)):
            right = f"{text_of(atom)}{late[0]}[{label}]"
            raise self.error(f"a modifier follows a label: put the label last, as in {right}.")
        return replace(atom, label=label)

    def _unexpected(self, fix: str) -> RollwrightError:
        hint = next((hint for start, hint in _HINTS if self.sees(start)), None)
        return self.error(hint or f"{quoted(self.typed[self.index])} is not expected: {fix}.")
