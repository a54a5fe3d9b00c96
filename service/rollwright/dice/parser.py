"""Reads a formula into a tree, by recursive descent."""

from msgspec.structs import replace

from rollwright import limits
from rollwright.dice import ambiguities, hints
from rollwright.dice.binding import opposite, resolved
from rollwright.dice.errors import FormulaError
from rollwright.dice.formula import too_deep
from rollwright.dice.pool_checks import plain_pool
from rollwright.dice.pool_parser import ModifierReader
from rollwright.dice.scanner import Scanner, number_from, pattern
from rollwright.dice.syntax import (
    DIGIT_DICE,
    ROUNDINGS,
    Atom,
    Call,
    Chain,
    Comparison,
    ComputedPool,
    Condition,
    Group,
    If,
    Link,
    Logic,
    Name,
    Negation,
    Node,
    NonZero,
    Not,
    Number,
    Pool,
    Tree,
    exposed_pools,
    has_dice,
)
from rollwright.errors import RollwrightError
from rollwright.text import clean_text

_FUNCTIONS = (*ROUNDINGS, "abs", "min", "max", "if", "has")
# Most terms are a number or dice, with no sign, modifier, label or factor. One match reads those.
_PLAIN_TERM = pattern(r" ?((?:(\d{0,4})d(?!0*666?\b))?(\d{1,9})) ?(?=[-+,)}<>=]|\Z)")
_NUMBER = pattern(r"\d+")
_NAME = pattern(r"@(\w+(?:\.\w+)*)")
_OPTION = pattern(r"@?(\w+(?:\.\w+)*)")
_WORD = pattern(r"(?!d(?:f|[^a-z]|$))[a-z]\w*")
_COUNT = pattern(r"(\d*)d")
_D = pattern(r"d(?=[\d%f(])")
_SIDES = pattern(r"(\d+)|\((\d+)\)|(%)|f")
_LABEL = pattern(r"\[([^\[\]]*)\]")
_TIMES = pattern(r"x(\s*)(?=[\d(@{]|d[\d%f(]|(?:floor|ceil|round|abs|min|max|if|has)\s*\()")
_THOUSANDS = pattern(r"(?<=\d),0\d\d")
_COMPARISON = pattern(r"<=|>=|==|!=|[<>=≤≥≠]")
_COMPARISON_SPELLINGS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}
_KEYWORDS = {word: pattern(rf"{word}\b") for word in ("and", "or", "not")}


class Parser(Scanner):
    """With `is_typed`, it refuses the spellings that players use for something else."""

    def __init__(self, typed: str, *, is_typed: bool) -> None:
        super().__init__(typed)
        self._is_typed = is_typed
        self._depth = 0
        self._last: hints.LastTerm | None = None
        # Parentheses that opened a condition, and turned out to be the start of a value.
        self._read_ahead: tuple[Call, int] | None = None
        # By a pool's position: where the target of its final explosion starts, and where it ends.
        self._explosion_targets: dict[int, tuple[int, int]] = {}

    def whole_text(self, *, is_condition: bool) -> tuple[Tree, str | None]:
        """The tree, and its caption."""
        root = self._checked_condition() if is_condition else self._sum()
        if not self.peek():
            return root, None
        if self.skip("#"):
            ambiguities.refuse_repetition(self, root)
            caption = self._clean(self.typed[self.index :], "caption", self.index)
            return root, caption or None
        raise self._unexpected("join terms with +, -, * or /")

    def _unexpected(self, advice: str) -> FormulaError:
        return hints.unexpected(self, self._last, advice, is_nested=self._depth > 0)

    def _open(self) -> None:
        self._depth += 1
        if self._depth > limits.FORMULA_DEPTH:
            raise too_deep()

    def _close(self, closing: str = ")") -> None:
        if not self.skip(closing):
            if self.peek():
                raise self._unexpected(f"add {closing}")
            raise self.error(f"a {'(' if closing == ')' else '{'} is open", f"add {closing}")
        self._depth -= 1

    def _sum(self) -> Node:
        first = self._product()
        links = []
        while self.peek() in ("+", "-"):
            position = self.position
            links.append(Link("-" if self._signs_negate() else "+", self._product(), position))
        return Chain(first, tuple(links)) if links else first

    def _product(self) -> Node:
        if not self._read_ahead and (plain := self.take(_PLAIN_TERM)):
            (start, end), count, number = plain.span(1), plain[2], int(plain[3])
            atom: Atom = (
                Number(number) if count is None else plain_pool(int(count or 1), number, start + 1)
            )
            self._last = hints.LastTerm(atom, start, end)
            return atom
        first = last = self._signed()
        links = []
        while (operator := self.peek()) in ("*", "/", "x", "X"):
            if operator in "xX" and not self._sees_times():
                break
            position = self.position
            self.index += 1
            operand = self._signed()
            if operator in "xX" and isinstance(last, Number) and has_dice(operand):
                raise ambiguities.times_or_repeats(position, last.value)
            links.append(Link("/" if operator == "/" else "*", last := operand, position))
        return Chain(first, tuple(links)) if links else first

    def _sees_times(self) -> bool:
        """After dice, an `x` is a product only with a space on both sides."""
        if not (found := self.sees(_TIMES)):
            return False
        if self._last and isinstance(self._last.atom, Pool | ComputedPool):
            return bool(found[1]) and self.text[self.index - 1].isspace()
        return True

    def _signs_negate(self) -> bool:
        negate = False
        while (sign := self.peek()) in ("+", "-"):
            negate ^= sign == "-"
            self.index += 1
        return negate

    def _signed(self) -> Node:
        negate = not self._read_ahead and self._signs_negate()
        start = self._read_ahead[1] if self._read_ahead else self.index
        atom = self._atom(start)
        end = self.index
        if self.peek() == "[":
            atom = self._labelled(atom)
        self._last = hints.LastTerm(atom, start, end)
        return Negation(atom) if negate else atom

    def _atom(self, start: int) -> Atom:
        if self._read_ahead or self.skip("(", at_once=True):
            inner = self._read_ahead[0] if self._read_ahead else self._call("")
            self._read_ahead = None
            return self._dice(inner.arguments[0], start) if self.take(_D) else inner
        if word := self.take(_WORD):
            return self._function(word[0], start)
        if count := self.take(_COUNT):
            return self._dice(Number(number_from(count[1] or "1")), start)
        if digits := self.take(_NUMBER):
            return Number(number_from(digits[0]))
        if name := self.take(_NAME):
            return Name(name[1].lower(), start + 1)
        if self.skip("{"):
            return self._group(start)
        raise hints.no_term(self)

    def _dice(self, count: Node, start: int) -> Pool | ComputedPool:
        """After the `d`."""
        sides: Node | None
        if written := self.take(_SIDES):
            digits = "100" if written[3] else written[1] or written[2]
            number = number_from(digits) if digits else None
            sides = None if number is None else Number(number)
        elif self.skip("(", at_once=True):
            sides = self._call("").arguments[0]
        else:
            raise hints.no_sides(self)
        bare: Pool | ComputedPool
        if written and isinstance(count, Number):
            bare = plain_pool(count.value, number, start + 1)
        else:
            bare = resolved(ComputedPool(count, sides, (), start + 1))
        reader = self._reader_for(bare)
        pool = replace(bare, modifiers=reader.of_dice())
        if self._is_typed and written and written[1] and int(written[1]) in DIGIT_DICE:
            raise ambiguities.digit_dice(self, pool, written)
        if reader.explosion_target is not None:
            self._explosion_targets[pool.position] = reader.explosion_target, self.index
        return pool

    def _reader_for(self, pool: Pool | ComputedPool) -> ModifierReader:
        if isinstance(pool, Pool):
            return ModifierReader(self, pool.count, pool.faces, self._is_typed)
        count = pool.count.value if isinstance(pool.count, Number) else None
        faces = None
        if pool.sides is None or isinstance(pool.sides, Number):
            faces = plain_pool(1, pool.sides.value if pool.sides else None, pool.position).faces
        return ModifierReader(self, count, faces, self._is_typed)

    def _group(self, start: int) -> Group:
        self._open()
        members = [self._sum()]
        while self._comma():
            members.append(self._sum())
        self._close("}")
        end = self.index
        modifiers = ModifierReader(self, len(members), None, self._is_typed).of_group()
        if modifiers and len(members) == 1:
            raise ambiguities.group_of_one(self, members[0], start, end)
        return Group(tuple(members), modifiers, start + 1)

    def _function(self, word: str, start: int) -> Atom:
        function = word.lower()
        if function not in _FUNCTIONS:
            raise hints.unknown_word(self, self._last, word, start, _FUNCTIONS)
        if not self.skip("("):
            raise self.error(f"{function} lacks its parentheses", f"write {function}(...)")
        if function == "has":
            return self._has(start)
        return self._if() if function == "if" else self._call(function)

    def _call(self, function: str) -> Call:
        self._open()
        arguments = [self._sum()]
        while self.peek() == ",":
            if function not in ("min", "max"):
                raise self.error("only min and max take several values", "remove the comma")
            self._comma()
            arguments.append(self._sum())
        self._close()
        return Call(function, tuple(arguments))

    def _comma(self) -> bool:
        if self._is_typed and self.sees(_THOUSANDS):
            raise self._unexpected("remove it")
        return self.skip(",")

    def _has(self, start: int) -> Name:
        self._open()
        self.peek()
        if not (option := self.take(_OPTION)):
            raise self.error("has lacks its option", "write it as in has(race.dwarf)")
        self._close()
        return Name(f"has({option[1].lower()})", start + 1)

    def _if(self) -> If:
        self._open()
        condition = self._checked_condition()
        then, otherwise = self._branch(), self._branch()
        if self.peek() == ",":
            raise self.error("if has too many values", "write if(condition, then, otherwise)")
        self._close()
        return If(condition, then, otherwise)

    def _branch(self) -> Node:
        if self._comma():
            return self._sum()
        if self.peek() in (")", ""):
            raise self.error("if lacks a value", "write if(condition, then, otherwise)")
        raise self._unexpected("add a comma")

    def _checked_condition(self) -> Condition:
        condition = self._logic("or")
        if self._explosion_targets:
            self._refuse_hidden_comparison(condition)
        return condition

    def _refuse_hidden_comparison(self, condition: Tree) -> None:
        if isinstance(condition, Logic | Not):
            for operand in condition.children():
                self._refuse_hidden_comparison(operand)
        elif isinstance(condition, NonZero):
            for pool in exposed_pools(condition.operand):
                if target := self._explosion_targets.get(pool.position):
                    raise ambiguities.target_or_comparison(self, pool.position - 1, *target)

    def _keyword(self, word: str) -> bool:
        return self.peek().lower() == word[0] and bool(self.take(_KEYWORDS[word]))

    def _logic(self, operator: str) -> Condition:
        operands: list[Condition] = []
        while not operands or self._keyword(operator):
            operands.append(self._logic("and") if operator == "or" else self._negatable())
        return Logic(operator, tuple(operands)) if len(operands) > 1 else operands[0]

    def _negatable(self) -> Condition:
        negate = False
        while self._keyword("not"):
            negate = not negate
        condition = self._comparison()
        return opposite(condition) if negate else condition

    def _comparison(self) -> Condition:
        if self.peek() == "(":
            start = self.index
            self.index += 1
            self._open()
            inner = self._logic("or")
            self._close()
            if not isinstance(inner, NonZero):
                return inner
            self._read_ahead = Call("", (inner.operand,)), start
        left = self._sum()
        if not (found := self.take(_COMPARISON)):
            return NonZero(left)
        right = self._sum()
        if self.sees(_COMPARISON):
            raise self.error("one comparison follows another", "join two comparisons with and")
        return Comparison(left, _COMPARISON_SPELLINGS.get(found[0], found[0]), right)

    def _labelled(self, atom: Atom) -> Atom:
        position = self.position
        if not (found := self.take(_LABEL)):
            raise self.error("a label is open", "end it with ], and use no brackets inside it")
        if not (label := self._clean(self.typed[found.start(1) : found.end(1)], "label", position)):
            raise FormulaError(position, "the label is empty", "fill it in, or remove it")
        return replace(atom, label=label)

    def _clean(self, text: str, what: str, position: int) -> str:
        try:
            return clean_text(text, what, limits.FORMULA_LENGTH)
        except RollwrightError as error:
            problem = f"the {what} is not valid. {error.message.removesuffix('.')}"
            raise FormulaError(position, problem) from None
