"""Reads the attested forms from a sheet's cells into a `Table`.

Notes, guesses and forms that are marked as wrong are left out, and their cells are reported.
"""

import logging
import warnings
from collections.abc import Sequence

from fst_analogy.errors import InputError, InputWarning
from fst_analogy.formats.sheets.lexemes import homonym_numbers
from fst_analogy.formats.sheets.listed_guesses import mark_listed_guesses
from fst_analogy.formats.sheets.rows import Row, Sheet
from fst_analogy.formats.tables import marks
from fst_analogy.formats.tables.reader import decimal_marks, field_at, parse_count
from fst_analogy.formats.tables.table import Table, check_lemma, clean_tags
from fst_analogy.homonyms import key_of
from fst_analogy.records import SheetRow, Triple

_log = logging.getLogger(__name__)

_EXAMPLES = 12
"""The most cells that one message lists."""


def sheet_table(sheet: Sheet) -> Table:
    sheet.report()
    mark_listed_guesses(sheet)
    return _CellReader(sheet).read()


class _CellReader:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet, self._is_wide, file = sheet, sheet.layout.is_wide, sheet.file
        self._table = Table(file.name)
        self._table.unused["of title, header or comment"] = file.set_aside
        lemmas = file.profiles[sheet.layout.lemma].fields if self._is_wide else []
        self._phrase_columns = {
            at
            for at, profile in enumerate(file.profiles)
            if marks.are_phrases(zip(lemmas, profile.fields, strict=False))
        }
        # The output of `--details` has a column that gives each form's source. It is followed by a
        # column of costs, which must not be read as counts.
        self._sources = [
            at for at, p in enumerate(file.profiles) if p.is_sources and not self._is_wide
        ]
        self._counts = () if self._sources else sheet.layout.counts
        self._decimal = decimal_marks(
            f for at in self._counts[:1] for f in file.profiles[at].filled
        )
        self._homonyms: dict[int, int] = {}
        self._noted, self._doubted, self._starred = list[str](), list[str](), list[str]()

    def read(self) -> Table:
        sheet, rows = self._sheet, self._sheet.rows()
        if self._is_wide:
            self._homonyms = homonym_numbers(sheet, listed := list(rows))
            rows = iter(listed)
        for row in rows:
            at = sheet.layout.lemma
            try:
                if self._add_lemma(row):
                    for at, tags in row.cells.items():
                        self._add_cell(row, at, tags)
            except InputError as error:
                raise type(error)(f"{sheet.file.name}, {sheet.place(row, at)}: {error}") from None
        for rule, cells in [
            (
                "notes are no part of a word (put ! after a form that was taken for one)",
                self._noted,
            ),
            ("forms that are marked as wrong are no evidence", self._starred),
        ]:
            if cells:
                warnings.warn(self._naming(rule, cells), InputWarning, stacklevel=2)
        if self._doubted:  # A filled sheet is full of these, so they are no cause for a warning.
            _log.info(self._naming("guesses are no evidence until you confirm them", self._doubted))
        return self._table

    def _add_lemma(self, row: Row) -> bool:
        """Checks the row's lemma, and records the row if the sheet is wide.

        Returns False for a row of a wide sheet that has neither a lemma nor forms, such as a row
        that holds only a note.
        """
        if row.lemma.isalpha() and not self._is_wide:
            return True
        forms = "".join(field_at(row.fields, at) for at in row.cells)
        if self._is_wide and not row.lemma:
            if forms:
                raise InputError("there are forms, and the lemma is empty")
            return False
        is_also_a_cell = self._is_wide and self._sheet.layout.lemma in row.cells
        if is_also_a_cell and row.lemma.endswith(marks.GUESS):
            raise InputError("the lemma is only a guess; the sheet needs a column headed `lemma`")
        marks.check_cell(row.lemma, forms or row.lemma, False)
        check_lemma(row.lemma)
        if self._is_wide:
            columns = tuple(map(clean_tags, row.cells.values()))
            key = key_of(row.lemma, self._homonyms.get(row.number, 0))
            self._table.sheet_rows.append(SheetRow(key, columns, self._sheet.traits(row)))
        return True

    def _add_cell(self, row: Row, at: int, tags: str) -> None:
        lemma, text = row.lemma, field_at(row.fields, at)
        if text.isalpha() and not (self._is_wide or self._counts or self._sources):
            self._table.add(lemma, text, tags)  # Nearly all of a large table's rows are this plain.
            return
        forms, doubtful, has_note, is_confirmed = marks.read_cell(text, lemma, tags, self._is_wide)
        if not is_confirmed and (words := self._without_remarks(forms, row, at)) != forms:
            forms, has_note = words, True
        is_ours = self._sources and field_at(row.fields, self._sources[0]) in ("filled", "guessed")
        if is_ours and not is_confirmed:
            forms, doubtful = [], [*forms, *doubtful]
        if has_note or doubtful:
            named = self._noted if has_note else self._starred if "*" in text else self._doubted
            named.append(f"{text[:40]!r} ({self._sheet.place(row, at)})")
        count = (
            parse_count(field_at(row.fields, self._counts[0]), self._decimal) if self._counts else 1
        )
        homonym = self._homonyms.get(row.number, 0)
        for form in forms or [""] * (not doubtful):
            self._table.add(lemma, form, tags, count, homonym)
            if is_confirmed:
                self._table.confirmed.add(Triple(key_of(lemma, homonym), form, clean_tags(tags)))

    def _without_remarks(self, forms: Sequence[str], row: Row, at: int) -> Sequence[str]:
        if not self._is_wide:
            # A long table has all its forms in one column, so the column cannot show whether
            # phrases are normal for a cell. A lone form is therefore given the benefit of the
            # doubt, and is a remark only if it reads as prose or as a note.
            is_odd = len(forms) > 1 or any(" " in form and not form.islower() for form in forms)
            return (
                [f for f in forms if not marks.is_remark(f, row.lemma, len(forms) < 2)]
                if is_odd
                else forms
            )
        among_phrases = at in self._phrase_columns or (
            any(" " in form for form in forms)
            and marks.are_phrases((row.lemma, field_at(row.fields, n)) for n in row.cells)
        )
        return [form for form in forms if not marks.is_remark(form, row.lemma, among_phrases)]

    def _naming(self, rule: str, cells: list[str]) -> str:
        rest = f", and {len(cells) - _EXAMPLES:,} more" * (len(cells) > _EXAMPLES)
        return f"{self._sheet.file.name}: {rule}: {', '.join(cells[:_EXAMPLES])}{rest}"
