"""Reads and writes the text format of Fam and Lepage's `nlg` package.

Each line holds one grid or cluster, such as `a : b :: c : None`, where `None` is an empty cell. A
word that would be read as syntax (`None`, a leading `#`, a lone colon) gets a backslash.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from fst_analogy.errors import InputError
from fst_analogy.formats.files.decoding import Line
from fst_analogy.labels import check_word_text

Rows = list[list[str | None]]

_SYNTAX = r"(?:^(?=\\*(?:None$|#))|(?<![^ ])(?=\\*::?(?: |$)))"
_ESCAPE = re.compile(_SYNTAX)
_UNESCAPE = re.compile(_SYNTAX + r"\\")


@lru_cache(maxsize=65536)
def escape(word: str | None) -> str:
    return "None" if word is None else _ESCAPE.sub(r"\\", word)


def format_rows(rows: Iterable[Iterable[str | None]]) -> str:
    """Writes a grid's rows, or a cluster's pairs, as one line."""
    return format_escaped([map(escape, row) for row in rows])


def format_escaped(rows: Iterable[Iterable[str]]) -> str:
    """Like `format_rows`, but much quicker, for cells that have been through `escape` already."""
    return " :: ".join(map(" : ".join, rows))


def looks_like_nlg(lines: Sequence[Line]) -> bool:
    sample = [line for _, line in lines[:200] if not line.startswith("#")]
    return 2 * sum(" :: " in line and " : " in line for line in sample) > len(sample)


def parse_rows(lines: Sequence[Line], name: str) -> list[Rows]:
    items = []
    for number, line in lines:
        if line.lstrip().startswith("#"):
            continue
        try:
            rows = [
                [_word(cell.strip()) for cell in row.split(" : ")] for row in line.split(" :: ")
            ]
            if len(rows) < 2 or len(rows[0]) < 2 or len({len(row) for row in rows}) > 1:
                raise InputError("expected rows of equal length, like a : b :: c : None")
        except InputError as error:
            raise type(error)(f"{name}, line {number}: {error}") from None
        items.append(rows)
    return items


@lru_cache(maxsize=65536)
def _word(cell: str) -> str | None:
    word = _UNESCAPE.sub("", cell) if "\\" in cell else cell
    check_word_text(word)
    return None if cell in ("None", "") else word
