"""Lemmas' paradigms as a view. They run downwards, as a paradigm may have hundreds of cells."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable

from fst_analogy.errors import InputError
from fst_analogy.formats.page import Cell, Sheet, View, check_cells
from fst_analogy.records import Explanation, Reading

Paradigm = dict[str, list[Reading]]
"""Each tag set's forms."""


def paradigm_view(
    lemmas: Iterable[str],
    paradigm: Callable[[str], list[Reading]],
    explain: Callable[[list[Reading]], list[Explanation]],
) -> View:
    """Lemmas with the same tag sets share a table."""
    tables: dict[tuple[str, ...], dict[str, Paradigm]] = defaultdict(dict)
    size = 0
    for lemma in dict.fromkeys(filter(None, map(str.strip, lemmas))):
        row: Paradigm = defaultdict(list)
        for reading in paradigm(lemma):
            row[reading.tags].append(reading)
        check_cells(size := size + len(row), "name fewer lemmas")
        tables[tuple(row)][lemma] = row
    if not tables:
        raise InputError("name at least one lemma to show")
    sheets = []
    for tag_sets, rows in tables.items():
        # One tag set at a time, as explaining a cell first gathers its column's donors.
        cells = {
            (down, across): _cell(row[tags], explain(row[tags][:1])[0])
            for down, tags in enumerate(tag_sets)
            for across, row in enumerate(rows.values())
        }
        sheets.append(Sheet("", tag_sets, list(rows), cells))
    title = ", ".join([lemma for sheet in sheets for lemma in sheet.columns][:5])
    return View(title, sheets, "A deeper colour is a surer form.")


def _cell(readings: list[Reading], best: Explanation) -> Cell:
    source, confidence = best.reading.source, math.exp(-best.reading.cost)
    note = "" if source == "attested" else f"{confidence:.0%}"
    # One that changes something says more than `x : x :: y : y`.
    analogy = min(best.analogies, key=lambda analogy: analogy.a == analogy.b, default=None)
    return Cell([reading.form for reading in readings], source, confidence, note, analogy)
