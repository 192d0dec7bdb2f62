"""Fills the blanks of the user's own sheet with marked guesses, and changes nothing else in it.

Whatever is written has the mark of a guess, even a form that the archive has as attested. So the
filled sheet gives the same evidence as before, and a form that the user deleted stays deleted.
"""

import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from fst_analogy.errors import InputError, LeftOutWarning, UnknownTagError
from fst_analogy.fieldwork.editing import Edit, edit_text, edit_workbook
from fst_analogy.fieldwork.guesses import COLOURS, show_guess, to_csv, to_workbook
from fst_analogy.fieldwork.reasoner import Reasoner
from fst_analogy.filling.sheet_rows import match_columns
from fst_analogy.formats.files.decoding import display_name, read_bytes
from fst_analogy.formats.files.pages import Page, ReadOptions, read_pages
from fst_analogy.formats.sheets.forms_tables import is_forms_table
from fst_analogy.formats.sheets.lexemes import cell_forms, homonym_numbers
from fst_analogy.formats.sheets.listed_guesses import mark_listed_guesses
from fst_analogy.formats.sheets.rows import Row, Sheet, find_sheets
from fst_analogy.formats.tables import conllu
from fst_analogy.formats.tables.fields import split_records, uses_quotes
from fst_analogy.formats.tables.marks import read_cell, without_apostrophe
from fst_analogy.formats.tables.reader import field_at
from fst_analogy.formats.tables.table import clean_tags
from fst_analogy.homonyms import key_of, match_homonyms, shared_lemmas
from fst_analogy.records import Reading, SheetRow, StrPath

_log = logging.getLogger(__name__)


class Filling(NamedTuple):
    reasoner: Reasoner
    inflect: Callable[[str, str], list[Reading]]
    """Gives a cell's best reading, if it has one."""
    marks: bool
    refresh: bool
    """Whether a form that is marked as a guess is replaced too, and not only a blank."""

    def fill(self, path: StrPath, options: ReadOptions, as_workbook: bool | None) -> bytes:
        """Returns the bytes of the filled sheet.

        The result is a workbook if `as_workbook` is true and text if it is false. If it is None,
        the file keeps its format.
        """
        data, name = read_bytes(path), display_name(path)
        pages = read_pages(data, name, options)
        if conllu.is_conllu(pages[0].lines) or is_forms_table(pages[0].lines):
            raise InputError(
                f"{name} is a treebank or a lexicon's forms table, and no sheet to fill"
            )
        sheets = find_sheets(pages, options)
        edits = {sheet.title: list(self._edits(sheet)) for sheet in sheets}
        page = next(page for page in pages if page.title == sheets[0].title)
        delimiter, own = sheets[0].file.delimiter, edits[page.title]
        if page.title and as_workbook is not False:
            return edit_workbook(data, name, edits, COLOURS)
        if not page.title and not as_workbook:
            return edit_text(
                data, options.encoding, delimiter, uses_quotes(page.lines, delimiter), own
            )
        if not page.title:
            return to_workbook({"Sheet1": _rows(page, delimiter)}, {"Sheet1": own})
        if len(sheets) > 1:
            raise InputError("CSV holds one worksheet; write .xlsx, or choose one with --sheet")
        message = f"CSV holds only the values of {page.name}; write .xlsx to keep all the rest"
        warnings.warn(message, LeftOutWarning, stacklevel=3)
        return to_csv(_rows(page, delimiter), own)

    def _edits(self, sheet: Sheet) -> Iterator[Edit]:
        margin, is_wide = sheet.file.margin, sheet.layout.is_wide
        yield from (Edit(line, margin + at, text) for line, at, text in mark_listed_guesses(sheet))
        rows = [row for row in sheet.rows() if row.lemma]
        columns = match_columns(
            self.reasoner.grid,
            [SheetRow(r.lemma, tuple(map(clean_tags, r.cells.values())), {}) for r in rows]
            * is_wide,
        )
        homonyms = self._homonyms(sheet, rows) if is_wide else {}
        filled = outdated = 0
        for row in rows:
            for at, tags in row.cells.items():
                text = field_at(row.fields, at)
                try:
                    cell = read_cell(text, row.lemma, tags, is_wide)
                    if cell.forms or cell.has_note or (cell.doubtful and not text.endswith("?")):
                        continue
                    found = self._best(row.lemma, columns.get(clean_tags(tags), tags))
                    if found and row.number in homonyms:
                        found = self._own(found, homonyms[row.number])
                except InputError as error:
                    raise type(error)(
                        f"{sheet.file.name}, {sheet.place(row, at)}: {error}"
                    ) from None
                if not found or (list(cell.doubtful) == [found.form] and not self.refresh):
                    continue
                if cell.doubtful and not self.refresh:
                    outdated += 1
                    continue
                filled += 1
                yield Edit(
                    row.number,
                    margin + at,
                    *show_guess(found, row.lemma, tags, is_wide, self.marks),
                )
        _log.info(f"{sheet.file.name}: {filled:,} cells are filled")
        if outdated:
            _log.info(f"{outdated:,} marked forms are not our best guess; --refresh replaces them")

    def _homonyms(self, sheet: Sheet, rows: list[Row]) -> dict[int, str]:
        """For each row whose lemma has homonyms in the grid, maps its line to its lexeme's key."""
        grid = self.reasoner.grid
        if not (shared := shared_lemmas(grid.keys)):
            return {}
        rows = [row for row in rows if row.lemma in shared]
        numbers, facts = homonym_numbers(sheet, rows), dict[str, set[str]]()
        keys = {row.number: key_of(row.lemma, numbers.get(row.number, 0)) for row in rows}
        for row in rows:
            own = [*(form for _, form in cell_forms(row)), *sheet.traits(row).values()]
            facts.setdefault(keys[row.number], set()).update(own)
        matches = match_homonyms(facts, grid.facts(shared))
        return {line: matches[key] for line, key in keys.items()}

    def _own(self, best: Reading, key: str) -> Reading | None:
        """Returns the reading of the homonym `key` in the column of `best`.

        `best` is the best reading among all the homonyms. It is used if the grid has no such row.
        """
        row = self.reasoner.row_of(key, best.tags)
        return (
            best if row is None else next(iter(self.reasoner.best_readings(row, best.tags)), None)
        )

    def _best(self, lemma: str, tags: str) -> Reading | None:
        """Returns the best reading, or None if there is none or the tags are unknown."""
        with suppress(UnknownTagError):
            return next(iter(self.inflect(lemma, tags)), None)
        return None


def _rows(page: Page, delimiter: str) -> list[list[str]]:
    """Returns the page's records, indexed by the line on which each starts, as an `Edit` expects.

    A line on which no record starts gets an empty row.
    """
    records = dict(split_records(page.lines, delimiter, page.name))
    return [
        list(map(without_apostrophe, records.get(line, []))) for line in range(1, max(records) + 1)
    ]
