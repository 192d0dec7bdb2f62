"""Merges the tables of one update, so that an old copy of a sheet undoes no one's correction.

A *copy* is a wide sheet, or a file that repeats some of the archive's rows. A cell that a copy
merely repeats does not count as a correction. If a copy changes a cell, and contradicts another
copy or an earlier update there, the update is refused. The user then says which form is right by
putting `!` after it.
"""

import warnings
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple
from unicodedata import normalize

from fst_analogy.errors import InputError, InputWarning
from fst_analogy.homonyms import lemma_of
from fst_analogy.records import Triple

Cell = tuple[str, str]
"""A lemma and its tags."""

_EXAMPLES = 10


class Changes(NamedTuple):
    """One table's rows, spelt as in the archive. An empty form says that the cell has none."""

    name: str
    rows: Counter[Triple]
    confirmed: set[Cell]
    columns: set[str]
    """The tags of each of the table's columns if it is a wide sheet, and otherwise empty."""


class _Claim(NamedTuple):
    table: Changes
    rows: list[Triple]
    is_copy: bool

    @property
    def forms(self) -> set[str]:
        return {normalize("NFC", row.form) for row in self.rows}


def merge(
    old: Mapping[Triple, int], tables: Sequence[Changes], corrected: Set[Cell], keep: bool
) -> tuple[Counter[Triple], set[Cell]]:
    """Returns the rows to apply to the `old` ones, and the cells whose forms they change.

    `corrected` holds the cells that earlier updates changed. With `keep`, no table counts as a
    copy, so contradictions are not checked.
    """
    had: dict[Cell, set[str]] = defaultdict(set)
    for lemma, form, tags in old:
        had[lemma, tags].add(normalize("NFC", form))
    claims: dict[Cell, list[_Claim]] = defaultdict(list)
    shown = set[str]()
    for table in tables:
        cells = defaultdict(list)
        for row in table.rows:
            cells[row.lemma, row.tags].append(row)
        repeated = sum(_Claim(table, rows, True).forms == had.get(c) for c, rows in cells.items())
        is_copy = bool(table.name and (table.columns or repeated)) and not keep
        for cell, rows in cells.items():
            claims[cell].append(_Claim(table, rows, is_copy))
        shown |= table.columns or {tags for _, tags in cells if is_copy and 2 * repeated > len(had)}
    merged, changed = Counter[Triple](), set[Cell]()
    for cell, own in claims.items():
        changing = [claim for claim in own if claim.forms != had.get(cell)]
        confirmed = [claim for claim in changing if cell in claim.table.confirmed]
        _check_agreement(
            cell, confirmed or changing, had[cell] if cell in corrected and not confirmed else set()
        )
        changed.update([cell] if changing else ())
        for claim in confirmed or changing or own[:1]:
            merged.update(
                {
                    row: claim.table.rows[row]
                    for row in claim.rows
                    if not (claim.is_copy and row in merged)
                }
            )
    _report_kept([row for row in old if row.form and row.tags in shown and row[::2] not in claims])
    return merged, changed


def _check_agreement(cell: Cell, claims: list[_Claim], correction: set[str]) -> None:
    copies = [claim for claim in claims if claim.is_copy]
    for claim in copies:
        if not correction <= claim.forms:
            other = f"an earlier update gave it {_spelt(correction)}"
        elif claim.forms != copies[0].forms:
            other = f"{copies[0].table.name} has {_spelt(copies[0].forms)}"
        else:
            continue
        raise InputError(
            f"{claim.table.name} has {_spelt(claim.forms)} for {lemma_of(cell[0])} {cell[1]}, "
            f"but {other}; make them agree, or put ! after the right form in the sheet"
        )


def _spelt(forms: set[str]) -> str:
    return ", ".join(repr(form or "-") for form in sorted(forms))


def _report_kept(rows: list[Triple]) -> None:
    if rows:
        examples = ", ".join(
            f"{form} ({lemma_of(key)}, {tags})" for key, form, tags in rows[:_EXAMPLES]
        )
        warnings.warn(
            f"an update only adds and corrects, so it kept {len(rows):,} forms that the sheet "
            f"lacks, such as {examples}; to drop them, compile the sheet",
            InputWarning,
            stacklevel=5,
        )
