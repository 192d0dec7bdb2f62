"""Gives the user's sheets back with their blanks filled; or makes such sheets from any grid."""

import csv
import io
import math
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.errors import InputError
from fst_analogy.formats.saving import check_target, write_whole
from fst_analogy.formats.sheets import GUESSES, Sheet, as_text, forms_in, list_guesses, merged
from fst_analogy.formats.triples import is_dash
from fst_analogy.formats.workbooks import BREAK, Shaded, Worksheet, to_workbook
from fst_analogy.records import Reading, StrPath
from fst_analogy.tags import TagInventory, join_tags

Inflect = Callable[[str, str], list[Reading]]
"""A cell's best reading, if it has one, as the grid's own row."""


def save_sheets(
    grid: ParadigmGrid, inflect: Inflect, path: StrPath, format: str | None, overwrite: bool
) -> None:
    """Any other file may be a sheet that the user has edited, so none is replaced unasked."""
    format = format or Path(path).suffix[1:].lower()
    if format not in ("csv", "xlsx"):
        raise InputError("name a file that ends in .xlsx or .csv, or give one of these formats")
    if format == "xlsx" or os.fspath(path) != "-":
        check_target(path, None if overwrite else lambda _: "it may hold your edits")
    sheets = all_sheets(grid)
    if format == "csv":
        write_whole(path, to_csv(*filled(grid, [as_one(sheets)], inflect)))
    else:
        write_whole(path, to_workbook(filled(grid, sheets, inflect)))


def all_sheets(grid: ParadigmGrid) -> list[Sheet]:
    """The user's own, and after them or within them whatever else the grid has."""
    lemmas, columns, sheets = grid.lemmas, grid.columns, list(grid.sheets)
    inventory, shown = TagInventory(columns), defaultdict[str, set[str]](set)
    for sheet in sheets:
        for row, own in sheet.paradigms():
            shown[normalize("NFC", row[sheet.lemma])].update(own.values())
    names = {text: inventory.admit(text) for text in set().union(*shown.values())}
    typed = {tags: text for text, tags in sorted(names.items())}
    for part, rows, own_columns in grid.spans():
        real = own_columns[: len(own_columns) - part.inferred]
        tags = [
            typed.get(columns[c], join_tags(columns[c])) for c in grid.column_order() if c in real
        ]
        lacking = [
            [lemmas[row], *[""] * len(tags)]
            for row in grid.row_order()
            if row in rows and not shown[normalize("NFC", lemmas[row])].issuperset(tags)
        ]
        if lacking:
            whole = Sheet(part.name, [["lemma", *tags]], lacking, 0, ["", *tags], [])
            sheets = merged(sheets, [whole], edits=False)
    return sheets


def filled(grid: ParadigmGrid, sheets: list[Sheet], inflect: Inflect) -> Iterator[Worksheet]:
    lemmas, columns = grid.lemmas, list(map(join_tags, grid.columns))
    given = {(lemmas[r], columns[c]): forms for r, c, forms in grid.attested}
    given |= {(lemmas[r], columns[c]): ["-"] for r, c in grid.absent}
    spelling, admit = {normalize("NFC", w): w for w in lemmas}, TagInventory(grid.columns).admit
    names: dict[str, str] = {}
    for sheet in sheets:
        rows, marks = [], []
        for row, own in sheet.paradigms():
            cells, guesses = list(map(Shaded, row)), []
            lemma = spelling.get(normalize("NFC", row[sheet.lemma]), "")
            for at, text in own.items() if lemma else ():
                tags = names.get(text) or names.setdefault(text, join_tags(admit(text)))
                typed = forms_in(row[at], lemma)
                if forms := given.get((lemma, tags)):
                    if not typed or not {"-" if is_dash(f, lemma) else f for f in typed} <= set(
                        forms
                    ):
                        cells[at] = Shaded(", ".join(forms))
                    continue
                for _, form, _, cost, source in inflect(lemma, tags):
                    cells[at] = Shaded(form, source, math.exp(-cost))
                    guesses.append((text, form))
            rows.append(cells)
            marks.append(list_guesses(guesses))
        more, width = max(map(len, marks), default=1), len(sheet.tags)
        head = [row + [GUESSES * (row is sheet.head[-1])] * more for row in sheet.head]
        rows = [row + list(map(Shaded, own)) for row, own in zip(rows, marks, strict=True)]
        yield Worksheet(sheet.name, head, rows, sheet.lemma, range(width, width + more))


def as_one(sheets: list[Sheet]) -> Sheet:
    """For CSV, which has no room for several. Each row then names its part of speech."""
    if len(sheets) == 1:
        return sheets[0]
    places: dict[str, int] = {"lemma": 0, "pos": 1}
    tags, traits, rows = ["", ""], set[int](), []
    for sheet in sheets:
        headings = sheet.headings()
        headings[sheet.lemma] = "lemma"
        for row, own in sheet.paradigms():
            part = next(iter(own.values()), "").partition(";")[0]
            texts = {own.get(at, headings[at]): text for at, text in enumerate(row)} | {"pos": part}
            tags += [
                name * (name in {*own.values(), *sheet.tags})
                for name in texts
                if name not in places
            ]
            rows.append(
                {places.setdefault(name, len(places)): text for name, text in texts.items()}
            )
        traits.update(places[headings[at]] for at in sheet.traits if headings[at] in places)
    lines = [[row.get(at, "") for at in places.values()] for row in rows]
    return replace(
        sheets[0],
        head=[list(places)],
        rows=lines,
        lemma=0,
        tags=tags,
        traits=sorted(traits),
        part=1,
    )


def to_csv(sheet: Worksheet) -> bytes:
    file = io.StringIO()
    rows = [*sheet.head, *([cell.text for cell in row] for row in sheet.rows)]
    csv.writer(file).writerows([as_text(text.replace(BREAK, "\n")) for text in row] for row in rows)
    return file.getvalue().encode()
