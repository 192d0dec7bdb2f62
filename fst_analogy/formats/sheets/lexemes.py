"""Decides which lexeme each row of a wide sheet describes.

Two rows with the same lemma and the same columns are two lexemes, unless their forms and traits are
identical too.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from unicodedata import normalize

from fst_analogy.errors import InputError
from fst_analogy.formats.sheets.rows import Row, Sheet
from fst_analogy.formats.tables.marks import read_cell
from fst_analogy.formats.tables.reader import field_at


def homonym_numbers(sheet: Sheet, rows: Sequence[Row]) -> dict[int, int]:
    """Maps a row's line number to the number of its lexeme among the homonyms, counted from 0.

    Only the rows that share their lemma and columns are listed. Any other row's number is 0.
    """
    alike = defaultdict(list)
    for row in rows:
        alike[normalize("NFC", row.lemma), *row.cells.values()].append(row)
    numbers = {}
    for group in (group for group in alike.values() if len(group) > 1):
        lexemes: dict[tuple[object, ...], int] = {}
        for row in group:
            said = (*cell_forms(row), *sheet.traits(row).items())
            numbers[row.number] = lexemes.setdefault(said, len(lexemes))
    return numbers


def cell_forms(row: Row) -> list[tuple[int, str]]:
    """The column and the text of each form that a row gives. A dash counts as a form here."""
    found = []
    for at, tags in row.cells.items():
        with suppress(InputError):  # The reader refuses such a cell, and names it.
            forms = read_cell(field_at(row.fields, at), row.lemma, tags, True).forms
            found += [(at, normalize("NFC", form)) for form in forms]
    return found
