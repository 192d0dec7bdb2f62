"""Chooses the text and colour of a guessed cell, and writes rows as a workbook or a CSV file."""

import csv
import io
import math
from bisect import bisect
from collections.abc import Mapping, Sequence

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from fst_analogy.errors import LimitError
from fst_analogy.fieldwork.cell_text import as_text, write_cell
from fst_analogy.fieldwork.editing import Edit, edit_workbook
from fst_analogy.formats.files.workbooks import BREAK, column_letters
from fst_analogy.records import Reading

_MAX_ROWS, _MAX_COLUMNS = 1_048_576, 16_384
"""The most rows and columns that an Excel worksheet can have."""
_BLUES = "EAF4FD", "D0E7FA", "B0D6F6", "90C5F2"
_ORANGES = "FEF5E6", "FDE7C4", "FCD69B", "FBC571"
COLOURS = _BLUES + _ORANGES
_DEPTHS = 0.5, 0.8, 0.95
"""A form's colour is one shade deeper for each of these probabilities that it reaches."""


def show_guess(
    reading: Reading, lemma: str, tags: str, is_wide: bool, marks: bool
) -> tuple[str, str]:
    """Returns the text and the colour of the cell that shows a reading.

    The colour is orange if the rules guessed the form, and otherwise blue. With `marks`, the text
    ends in `?`.
    """
    shades = _ORANGES if reading.source == "guessed" else _BLUES
    text = write_cell([reading.form], lemma, tags, is_wide, True) if marks else reading.form
    return text, shades[bisect(_DEPTHS, math.exp(-reading.cost))]


def to_workbook(
    sheets: Mapping[str, list[list[str]]], edits: Mapping[str, Sequence[Edit]]
) -> bytes:
    return edit_workbook(_new_workbook(sheets), "the sheet", edits, COLOURS)


def to_csv(rows: list[list[str]], edits: Sequence[Edit]) -> bytes:
    for line, column, text, _ in edits:
        rows[line - 1] += [""] * (column + 1 - len(rows[line - 1]))
        rows[line - 1][column] = text
    file = io.StringIO()
    csv.writer(file).writerows([as_text(text.replace(BREAK, "\n")) for text in row] for row in rows)
    return file.getvalue().encode()


def _new_workbook(sheets: Mapping[str, Sequence[Sequence[str]]]) -> bytes:
    """Builds a workbook with a worksheet for each title. Every cell is text, never a formula."""
    book = Workbook()
    book.remove(book.worksheets[0])
    for title, rows in sheets.items():
        widths = [12] * max(map(len, rows))
        if len(rows) > _MAX_ROWS or len(widths) > _MAX_COLUMNS:
            raise LimitError(f"{title} has more rows or columns than Excel takes; write CSV")
        sheet = book.create_sheet(title)
        for down, row in enumerate(rows, 1):
            for across, text in enumerate(row):
                value = ILLEGAL_CHARACTERS_RE.sub("", text.replace(BREAK, "\n")) or None
                cell = sheet.cell(down, across + 1, value)
                cell.data_type, cell.number_format = "s" if value else "n", "@"
                widths[across] = max(widths[across], min(len(text) + 4, 40))
        for across, width in enumerate(widths):
            sheet.column_dimensions[column_letters(across)].width = width
        sheet.freeze_panes = "B2"
    book.save(file := io.BytesIO())
    return file.getvalue()
