"""Writes an archive's whole grid as wide sheets, one for each part of speech.

An archive of format 2 holds copies of the user's sheets, with their notes. Those sheets keep their
layout and notes. The archive's forms are written into their cells, and any rows and columns that
they lack are added.
"""

import copy
from collections.abc import Collection, Iterable
from functools import cache
from unicodedata import normalize

from fst_analogy.archive.grid_index import ParadigmGrid, Part
from fst_analogy.archive.stored_sheets import StoredSheet
from fst_analogy.fieldwork.cell_text import write_cell
from fst_analogy.fieldwork.editing import Edit
from fst_analogy.fieldwork.guesses import show_guess, to_csv, to_workbook
from fst_analogy.fieldwork.reasoner import Reasoner
from fst_analogy.formats.sheets.rows import part_tag
from fst_analogy.homonyms import keys_of, lemma_of
from fst_analogy.tags.sets import TagInventory, join_tags, stated_part

Cells = dict[tuple[int, int], tuple[str, str]]
"""Maps a (row, column) of a sheet to the lexeme's key and the tags of the form that goes there."""


def plain_table(reasoner: Reasoner, as_workbook: bool, marks: bool) -> bytes:
    grid = reasoner.grid
    keys, columns = grid.keys, list(map(join_tags, grid.columns))
    given = {(keys[row], columns[column]): own for row, column, own in grid.attested}
    given |= {(keys[row], columns[column]): ["-"] for row, column in grid.absent}
    wanted = {(keys[row], tags): row for row, _, own in reasoner.rows() for tags in own}
    sheets = _lay_out(grid, wanted)
    tables, edits = dict[str, list[list[str]]](), dict[str, list[Edit]]()
    for sheet, cells in sheets if as_workbook or len(sheets) == 1 else [_as_one(sheets)]:
        title = _free_title(sheet.name, tables)
        tables[title], edits[title] = [*sheet.head, *sheet.rows], []
        for (row, at), (key, tags) in cells.items():
            lemma = lemma_of(key)
            sheet.rows[row] += [""] * (at + 1 - len(sheet.rows[row]))
            if forms := given.get((key, tags)):
                sheet.rows[row][at] = (
                    write_cell(forms, lemma, tags, True, False) if marks else ", ".join(forms)
                )
            for reading in () if forms else reasoner.best_readings(wanted[key, tags], tags):
                shown = show_guess(reading, lemma, tags, True, marks)
                edits[title].append(Edit(len(sheet.head) + row + 1, at, *shown))
    return to_workbook(tables, edits) if as_workbook else to_csv(tables[title], edits[title])


def _lay_out(
    grid: ParadigmGrid, wanted: Collection[tuple[str, str]]
) -> list[tuple[StoredSheet, Cells]]:
    part_of = {join_tags(tags): part for part in grid.parts for tags in part.columns}
    sheets = [
        (sheet, _stored_cells(sheet, grid, wanted)) for sheet in copy.deepcopy(grid.stored_sheets)
    ]
    homes = {part_of[tags].name: own for own in sheets for _, tags in own[1].values()}
    placed = {cell: place for _, cells in sheets for place, cell in cells.items()}
    rows = {(lemma, part_of[tags].name): row for (lemma, tags), (row, _) in placed.items()}
    columns = {tags: at for (_, tags), (_, at) in placed.items()}
    numbers = {
        (lemma, part.name): n for part in grid.parts for n, lemma in enumerate(keys_of(part.lemmas))
    }
    for lemma, tags in (cell for cell in wanted if cell not in placed):
        if (part := part_of[tags]).name not in homes:
            head = ["lemma", *part.traits]
            homes[part.name] = (
                StoredSheet(
                    _title(part), [head], [], 0, [""] * len(head), list(range(1, len(head)))
                ),
                {},
            )
            sheets.append(homes[part.name])
        sheet, cells = homes[part.name]
        if rows.setdefault((lemma, part.name), len(sheet.rows)) == len(sheet.rows):
            traits = {
                at: own[numbers[lemma, part.name]]
                for at, own in zip(sheet.traits, part.traits.values(), strict=False)
            }
            texts = traits | {sheet.part: part.name, sheet.lemma: lemma_of(lemma)}
            sheet.rows.append([texts.get(at, "") for at in range(len(sheet.tags))])
        if columns.setdefault(tags, len(sheet.tags)) == len(sheet.tags):
            sheet.tags.append(tags)
            sheet.head[-1].append(tags)
        cells[rows[lemma, part.name], columns[tags]] = lemma, tags
    return sheets


def _stored_cells(
    sheet: StoredSheet, grid: ParadigmGrid, wanted: Collection[tuple[str, str]]
) -> Cells:
    spelling, inventory = {normalize("NFC", w): w for w in grid.lemmas}, TagInventory(grid.columns)
    column_for = cache(lambda text: join_tags(inventory.admit(text)))
    cells = {}
    for row, texts in enumerate(sheet.rows):
        lemma = spelling.get(normalize("NFC", texts[sheet.lemma]), "")
        part = "" if sheet.part is None else part_tag(texts[sheet.part])
        for at, tags in enumerate(sheet.tags):
            for text in (tags, f"{part};{tags}") if tags else ():
                if (lemma, column_for(text)) in wanted:
                    cells[row, at] = lemma, column_for(text)
    return cells


def _title(part: Part) -> str:
    """Chooses the title of the worksheet for a part of speech.

    When the sheet is read again, its title may be added to its columns as a tag. So the part's name
    is used only if every column already states it. The title `words` adds no tag.
    """
    is_stated = all(part.name in (tags[0], stated_part(tags)) for tags in part.columns)
    return part.name if is_stated or part.name.startswith("words") else "words"


def _free_title(name: str, taken: Iterable[str]) -> str:
    """Makes a worksheet title that Excel accepts and that is not yet taken.

    Excel allows at most 31 characters, forbids some punctuation, and ignores case when it compares
    titles.
    """
    base = title = "".join(c for c in name if c not in "\\/*?:[]'")[:28] or "words"
    used = {other.casefold() for other in taken}
    for number in range(2, len(used) + 2):
        title = f"{base}{number}" if title.casefold() in used else title
    return title


def _as_one(sheets: list[tuple[StoredSheet, Cells]]) -> tuple[StoredSheet, Cells]:
    """Merges the sheets for CSV, which holds only one. A `pos` column gives each row's sheet."""
    places, rows, all_cells, titles = (
        {"lemma": 0, "pos": 1},
        list[dict[int, str]](),
        {},
        list[str](),
    )
    for sheet, cells in sheets:
        titles.append(_free_title(sheet.name, titles))
        others = {at: name for at, name in enumerate(sheet.head[-1]) if not sheet.tags[at]}
        others = {at: name or f"{sheet.name} {at + 1}" for at, name in others.items()} | {
            sheet.lemma: "lemma"
        }
        for name in others.values():
            places.setdefault(name, len(places))
        for (row, _), cell in cells.items():
            all_cells[len(rows) + row, places.setdefault(cell[1], len(places))] = cell
        rows += [
            {1: titles[-1]} | {places[name]: row[at] for at, name in others.items()}
            for row in sheet.rows
        ]
    texts = [[row.get(at, "") for at in range(len(places))] for row in rows]
    return StoredSheet("", [list(places)], texts, 0, [], []), all_cells
