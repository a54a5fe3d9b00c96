"""The values that a formula's names have for one character."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from rollwright.dice import Span
from rollwright.rules.attributes import ModifierValue

if TYPE_CHECKING:
    from rollwright.rules.choices import ChoiceOption

OPTIONS = "<options>"
"""Under this name a scope holds the keys of the options that are on."""
type Held = Mapping[str, tuple[ChoiceOption, ...]]


class UnknownError(Exception):
    """A name has no value yet. The text says what is lacking, as in "a score for Grit"."""


class AbsentError(UnknownError):
    """A name has no value, and this character's other choices will give it none."""


class Source(Struct, frozen=True):
    """A compiled name or formula: how to read its value, its range, and what it depends on."""

    read: Callable[[Scope], Any]
    """Gives a number, dice, text or a table's mark. Raises UnknownError."""
    label: str
    span: Span | None
    """None for text."""
    scores: frozenset[str] = frozenset()
    """The names of the scores, and of the options, that it depends on."""
    decisions: frozenset[str] = frozenset()
    """The keys of the choices, lists and rolled values that it depends on."""
    waits: bool = False
    """True if it has no value while nothing is chosen or rolled."""
    marks: frozenset[ModifierValue] = frozenset()
    depth: int = 0


def composed(
    read: Callable[[Scope], Any], label: str, span: Span | None, parts: Iterable[Source]
) -> Source:
    parts = list(parts)
    return Source(
        read,
        label,
        span,
        frozenset().union(*[part.scores for part in parts]),
        frozenset().union(*[part.decisions for part in parts]),
        any(part.waits for part in parts),
        frozenset().union(*[part.marks for part in parts]),
        1 + max([part.depth for part in parts], default=0),
    )


def constant(value: object, span: Span | None) -> Source:
    return Source(lambda _: value, "", span)


def lacking(what: str) -> Callable[[Scope], Any]:
    """The `read` of a name whose value must be given to the scope, such as a score."""

    def read(_: Scope) -> Any:
        raise UnknownError(what)

    return read


class Scope(dict[str, Any]):
    """Values by name, each worked out once, when it is first asked for.

    `given` has the scores, the options and the rolled values. `held` has the options of each
    choice that is made, and of each list that something has added to.
    """

    __slots__ = ("_lacking", "held", "sources")

    def __init__(self, sources: Mapping[str, Source], given: Mapping[str, Any], held: Held) -> None:
        self.update(given)
        self.sources = sources
        self.held = held
        self._lacking: dict[str, tuple[type[UnknownError], str]] = {}

    def __missing__(self, name: str) -> Any:
        if name in self._lacking:
            kind, text = self._lacking[name]
            raise kind(text)
        try:
            value = self[name] = self.sources[name].read(self)
        except UnknownError as error:
            self._lacking[name] = type(error), str(error)
            raise
        return value

    def value_of(self, source: Source) -> Any:
        """None if an input is still unknown."""
        try:
            return source.read(self)
        except UnknownError:
            return None

    def fails(self, condition: Source) -> bool:
        """False while an input is unknown, and true if the character will never have it."""
        try:
            return not condition.read(self)
        except UnknownError as error:
            return isinstance(error, AbsentError)

    def holding(self, held: Held) -> Scope:
        """A copy, for a character that will hold more."""
        return Scope(self.sources, self, held)
