"""Excel workbooks, through openpyxl."""

import io
import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from fst_analogy.errors import InputError, LimitError
from fst_analogy.records import Source

SHEET = "# \ufdd3"
"""Starts the line that names a worksheet. To any reader that does not look for it, a comment."""
BREAK = "\u2028"
"""Stands for a line break in a cell."""

_MOST_ROWS, _MOST_COLUMNS = 1_048_576, 16_384
_COLOURS = {
    "filled": ("EAF4FD", "D0E7FA", "B0D6F6", "90C5F2"),
    "guessed": ("FEF5E6", "FDE7C4", "FCD69B", "FBC571"),
}
_LEVELS = 0.5, 0.8, 0.95
_KEY = (
    "Blue cells were filled by analogy, and orange ones guessed. A deeper colour is a surer form. "
    "Type over a wrong one, or put ! after a right one to confirm it."
)


def workbook_lines(data: bytes, name: str) -> Iterator[tuple[int, str]]:
    """Each row that is not empty, with tabs between its cells; and before them the sheet's name."""
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings(action="ignore"):  # Of styles and extensions that it skips.
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some programs state wrong ones.
            yield 0, SHEET + sheet.title
            for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
                if (line := "\t".join(map(_text, row))).strip():
                    yield number, line
    except MemoryError:
        raise
    except Exception as error:  # A damaged file may fail anywhere in ZIP, XML or openpyxl.
        raise InputError(f"cannot read {name} as an Excel workbook: {error}") from None


def _text(value: object) -> str:
    if value is None or value == "#N/A":
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return BREAK.join(text.replace("\t", " ").splitlines())


class Shaded(NamedTuple):
    text: str
    source: Source = "attested"
    confidence: float = 1


class Worksheet(NamedTuple):
    name: str
    head: Sequence[Sequence[str]]
    rows: Sequence[Sequence[Shaded]]
    lemma: int
    hidden: Sequence[int]


def to_workbook(sheets: Iterable[Worksheet]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.comments import Comment
    from openpyxl.styles import Font, NamedStyle, PatternFill
    from openpyxl.utils import get_column_letter

    book = Workbook()
    book.remove(book.worksheets[0])

    @cache
    def style(source: str, level: int) -> str:
        own = NamedStyle(f"{source} {level + 1}", number_format="@")
        own.font = Font("Calibri", 11, bold=source == "heading", italic=source in _COLOURS)
        if source in _COLOURS:
            own.fill = PatternFill("solid", fgColor=_COLOURS[source][level])
        book.add_named_style(own)
        return own.name

    for name, head, rows, lemma, hidden in sheets:
        every = [*([(text, "heading", 1) for text in row] for row in head), *rows]
        widths = [8] * max(map(len, every))
        if len(every) > _MOST_ROWS or len(widths) > _MOST_COLUMNS:
            raise LimitError(f"{name} has more rows or columns than Excel takes; write CSV")
        sheet = book.create_sheet("".join(c for c in name if c not in "\\/*?:[]")[:31] or None)
        for down, row in enumerate(every, 1):
            for across, (text, source, confidence) in enumerate(row):
                cell = sheet.cell(down, across + 1)
                cell.style = style(source, sum(confidence >= level for level in _LEVELS))
                if text:
                    cell.value = ILLEGAL_CHARACTERS_RE.sub("", text.replace(BREAK, "\n"))
                    cell.data_type = "s"  # Or it would be a formula, if it starts with =.
                if down >= len(head):
                    widths[across] = max(widths[across], min(len(text) + 3, 40))
        for across, width in enumerate(widths):
            column = sheet.column_dimensions[get_column_letter(across + 1)]
            column.width, column.hidden = width, across in hidden
        sheet.cell(len(head), lemma + 1).comment = Comment(_KEY, "fst-analogy", 120, 300)
        sheet.freeze_panes = sheet.cell(len(head) + 1, lemma + 2).coordinate
    book.save(file := io.BytesIO())
    return file.getvalue()
