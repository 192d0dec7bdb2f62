"""Writes forms into a cell so that reading the cell gives them back, and no formula."""

from collections.abc import Sequence
from contextlib import suppress

from fst_analogy.errors import InputError
from fst_analogy.formats.files.workbooks import BREAK
from fst_analogy.formats.tables.marks import FORMULA, GUESS, is_remark, read_cell, with_escapes


def write_cell(forms: Sequence[str], lemma: str, tags: str, is_wide: bool, is_guess: bool) -> str:
    """The plainest text that `read_cell` reads as these forms, and as a guess if they are one."""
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
    """For CSV. A spreadsheet would take a field that starts so for a formula."""
    return f"'{field}" if FORMULA.match(field) else field
