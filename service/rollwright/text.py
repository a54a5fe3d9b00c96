"""Text as people type it: cleaning it, matching names, and quoting it back safely."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from sys import getsizeof
from typing import Protocol

from rollwright import limits
from rollwright.caches import ByteCache
from rollwright.errors import Code, RollwrightError, invalid_input, limit_exceeded
from rollwright.meter import spend

# Unicode's White_Space. `str.strip()` would also take U+001C to U+001F, which are controls.
_WHITE_SPACE = (
    "\t\n\v\f\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009"
    "\u200a\u2028\u2029\u202f\u205f\u3000"
)
_CONTROL_OR_SURROGATE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_QUOTED_LENGTH = 40
PLAIN_DASHES = str.maketrans("−–—\u2010\u2011", "-----")
_SUGGESTION_COST = 50
"""Of comparing a name with one spelling."""
_same_texts: ByteCache[str, str] = ByteCache(1024 * 1024)


def _spend_on(text: str) -> None:
    """Outside ASCII a character may expand to 18, and sorting a run of marks takes its square."""
    length = len(text)
    spend(1 + length / 16 if text.isascii() else length + length * length / 200)


def clean_text(text: str, what: str, longest: int) -> str:
    """Trim and normalise to NFC. The result may be empty."""
    text = text.strip(_WHITE_SPACE)
    # Normalising is slow on long runs of marks, and joins at most four code points into one.
    if len(text) <= 4 * longest and not text.isascii():
        _spend_on(text)
        text = unicodedata.normalize("NFC", text)
    if len(text) > longest:
        raise invalid_input(f"The {what} is too long: use at most {longest} characters.")
    if found := _CONTROL_OR_SURROGATE.search(text):
        raise invalid_input(
            f"The {what} holds U+{ord(found[0]):04X}, a control character or surrogate: remove it."
        )
    return text


def is_clean(text: str, longest: int) -> bool:
    """Whether stored text is safe to use. Unicode grows, so its normal form is not checked."""
    return 0 < len(text) <= longest and not _CONTROL_OR_SURROGATE.search(text)


def quoted(text: str) -> str:
    """A caller's text for a message: short, on one line, with controls escaped."""
    return repr(text if len(text) <= _QUOTED_LENGTH else text[:_QUOTED_LENGTH] + "…")


def listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def misspelt(what: str, name: str, known: Collection[str]) -> str:
    """The message for a name that a program got wrong."""
    close = get_close_matches(name[:_QUOTED_LENGTH], known, n=1)
    # The name is not echoed unless it looks like one: it might be a misplaced key.
    shown = f" {quoted(name)}" if re.fullmatch(r"\D{1,19}", name) else ""
    hint = f"Did you mean {close[0]}?" if close else f"Known: {listed(known) or 'none'}."
    return f"Unknown {what}{shown}. {hint}"


def whole_number(text: str) -> int | None:
    """Reads `3`, `+3`, `−3` and `1,280`."""
    text = text.translate(PLAIN_DASHES).strip()
    if re.fullmatch(r"[+-]?(\d{1,9}|[1-9]\d{0,2}(,\d{3}){1,2})", text):
        return int(text.replace(",", ""))
    return None


def folded(name: str) -> str:
    """A name less its case, accents, spaces and punctuation."""
    _spend_on(name)
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def same_text(text: str) -> str:
    """Free text less its case, spacing and invisible characters. Empty if nothing shows."""
    _spend_on(text)
    if known := _same_texts.get(text):
        return known
    same = unicodedata.normalize("NFKC", text).casefold()
    if not same.isprintable():
        invisible = (ord(c) for c in set(same) if unicodedata.category(c) == "Cf")
        same = same.translate(dict.fromkeys(invisible))
    same = " ".join(same.split())
    return _same_texts.keep(text, same, 200 + getsizeof(text) + getsizeof(same))


class Names[Item](dict[str, Item]):
    """Items by key. A look-up also takes a display name, any case, or an unambiguous start."""

    def __init__(
        self,
        what: str,
        entries: Iterable[tuple[str, str, Item]],
        code: Code = Code.INVALID_INPUT,
    ) -> None:
        super().__init__()
        self._what = what
        self._code = code
        self._spellings: dict[str, set[str]] = {}
        for key, name, item in entries:
            self[key] = item
            self._spellings.setdefault(folded(name), set()).add(key)
        self._spellings.update((folded(key), {key}) for key in self)

    def __missing__(self, name: str) -> Item:
        if len(name) > (most := limits.TEXT_LENGTH):
            raise limit_exceeded(f"The name of the {self._what} is longer than {most} characters.")
        typed = folded(name)
        spend(len(self._spellings) / 8)
        keys = self._spellings.get(typed) or {
            key
            for spelling, owners in self._spellings.items()
            if typed and spelling.startswith(typed)
            for key in owners
        }
        if len(keys) == 1:
            return self[next(iter(keys))]
        raise self._ambiguous(name, keys) if keys else self._unknown(name)

    def _ambiguous(self, name: str, keys: set[str]) -> RollwrightError:
        candidates = [key for key in self if key in keys]
        message = (
            f"The {self._what} {quoted(name)} is ambiguous: write one of {listed(candidates)}."
        )
        return RollwrightError(self._code, message, candidates=candidates)

    def _unknown(self, name: str) -> RollwrightError:
        spend(_SUGGESTION_COST * len(self._spellings))
        message = f"There is no {self._what} {quoted(name)}."
        details: dict[str, object] = {"candidates": list(self)}
        if close := get_close_matches(folded(name)[:_QUOTED_LENGTH], self._spellings, n=1):
            details["nearest"] = nearest = min(self._spellings[close[0]])
            message += f" Did you mean {nearest}?"
        choices = f" Choose from {listed(self)}." if self else " There are none to choose from."
        return RollwrightError(self._code, message + choices, **details)


class _HasKeyAndName(Protocol):
    @property
    def key(self) -> str: ...
    @property
    def name(self) -> str: ...


def named[Named: _HasKeyAndName](
    what: str, items: Iterable[Named], code: Code = Code.INVALID_INPUT
) -> Names[Named]:
    return Names(what, ((item.key, item.name, item) for item in items), code)
