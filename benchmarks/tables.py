"""Markdown on standard output, and progress on standard error."""

import sys
from collections.abc import Iterable, Sequence


def print_table(caption: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [headings, ["---"] * len(headings), *rows]
    print(f"\n{caption}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)


def figure(value: float) -> str:
    """At least three significant digits."""
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def verdict(target: str, is_met: bool) -> str:
    return f"{target}: {'met' if is_met else '**missed**'}"


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
