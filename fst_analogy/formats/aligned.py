"""Prints rows of words as an aligned table, in the layout of Fam's thesis."""

from collections.abc import Sequence
from functools import lru_cache

from rich.cells import cell_len

_width = lru_cache(maxsize=65536)(cell_len)


def format_table(rows: Sequence[Sequence[str | None]], separator: str = " : ") -> str:
    """Pads by display width, so that columns line up in a terminal even in Chinese or Japanese."""
    texts = [[word or "" for word in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*texts, strict=True)]
    lines = []
    for row in texts:
        padded = [word + " " * (w - _width(word)) for word, w in zip(row, widths, strict=True)]
        lines.append(separator.join(padded).rstrip() + "\n")
    return "".join(lines)
