"""Says in words why a character does not meet a condition."""

from rollwright.dice import Formula
from rollwright.dice.syntax import Comparison, Condition, Logic, Name, NonZero, Not, Tree, text_of
from rollwright.rules.names import as_text
from rollwright.rules.scope import Scope, UnknownError

_WORDING = {
    ">=": "{}",
    ">": "above {}",
    "<=": "{} or less",
    "<": "below {}",
    "=": "of exactly {}",
    "!=": "other than {}",
}


def unmet(condition: Formula, scope: Scope) -> list[str]:
    """Each thing that is needed, as in "Constitution 9; this character has 4"."""
    assert isinstance(condition.root, Condition)
    return _Explanation(condition, scope).needs(condition.root)


class _Explanation:
    def __init__(self, formula: Formula, scope: Scope) -> None:
        self._formula = formula
        self._scope = scope

    def needs(self, condition: Condition) -> list[str]:
        if isinstance(condition, Logic) and condition.operator == "and":
            failed = [each for each in condition.operands if self._value(each) == 0]
            return [need for each in failed for need in self.needs(each)]
        if isinstance(condition, Comparison):
            return [f"{self._worded(condition)}; this character has {self._shown(condition.left)}"]
        return [self._worded(condition)]

    def _worded(self, condition: Tree) -> str:
        match condition:
            case Logic(operator, operands):
                return f" {operator} ".join(map(self._operand, operands))
            case Comparison(left, operator, right):
                return f"{self._worded(left)} {_WORDING[operator].format(self._shown(right))}"
            case Not(NonZero(operand)):
                return f"to be without {self._worded(operand)}"
            case NonZero(operand):
                return self._worded(operand)
            case Name():
                return self._scope.sources[condition.name].label
        return text_of(condition)

    def _operand(self, condition: Condition) -> str:
        words = self._worded(condition)
        return f"({words})" if isinstance(condition, Logic) else words

    def _value(self, tree: Tree) -> object:
        part = self._formula.part(tree)
        try:
            return part.evaluator({name: name for name in part.names})(self._scope)
        except UnknownError:
            return None

    def _shown(self, tree: Tree) -> str:
        value = self._value(tree)
        return text_of(tree) if value is None else as_text(value)  # type: ignore[arg-type]
