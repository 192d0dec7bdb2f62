"""Writes forms as a cell's text, so that they read back unchanged and never as a formula."""

from collections.abc import Sequence
from contextlib import suppress

from fst_analogy.errors import InputError
from fst_analogy.formats.files.workbooks import BREAK
from fst_analogy.formats.tables.marks import FORMULA, GUESS, is_remark, read_cell, with_escapes


def write_cell(forms: Sequence[str], lemma: str, tags: str, is_wide: bool, is_guess: bool) -> str:
    """Returns the plainest text that `read_cell` reads back as these forms.

    If `is_guess` is true, the text ends in the mark of a guess, as in `Filme?`. Backslash escapes
    are added only if the forms would otherwise be misread.
    """
    for is_escaped in False, True:
        spelt = list(map(with_escapes, forms)) if is_escaped else forms
        is_odd = is_wide and not is_guess and any(is_remark(form, lemma) for form in forms)
        for mark in (GUESS, GUESS * 2) if is_guess else ("!" * is_odd,):
            text = ", ".join(spelt) + mark
            with suppress(InputError):
                read = read_cell(text, lemma, tags, is_wide)
                if list(read.doubtful if is_guess else read.forms) == list(forms):
                    return text
    return BREAK.join(spelt) + mark


def as_text(field: str) -> str:
    """Puts an apostrophe before a CSV field that a spreadsheet would take for a formula."""
    return f"'{field}" if FORMULA.match(field) else field
