"""Lays out plain text."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest


def table(rows: Iterable[Sequence[object]], *, right: Sequence[int] = ()) -> str:
    texts = [[str(cell) for cell in cells] for cells in rows]
    widths = [max(map(len, column)) for column in zip_longest(*texts, fillvalue="")]
    return "\n".join(
        "  ".join(
            cell.rjust(widths[at]) if at in right else cell.ljust(widths[at])
            for at, cell in enumerate(cells)
        ).rstrip()
        for cells in texts
    )


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def columns(pairs: Sequence[Sequence[str]], count: int) -> str:
    """Names and numbers, down each column in turn."""
    height = -(-len(pairs) // count)
    rows = (
        [cell for name, value in pairs[at::height] for cell in (name, value, "")]
        for at in range(height)
    )
    return table(rows, right=range(1, 3 * count, 3))
