"""Sample sheets, and ways to save and read them."""

import csv
import io

import openpyxl
from conftest import ROOT

from fst_analogy.formats.triples import read_table

NOUNS = ROOT / "grammars" / "german" / "nouns.csv"
GRID = list(csv.reader(NOUNS.read_text("utf-8").splitlines()))
VERBS = [
    ["verb", "V;PST", "V;3;SG;PRS"],
    ["walk", "walked", "walks"],
    ["learn", "learned, learnt", ""],
    ["burn", "burned/burnt", "burns"],
    ["jump", "", ""],
]


def as_csv(path, rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def as_xlsx(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([text or None for text in row])
    book.save(path)
    return path


def rows_in(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8"))))


def attested(morphology):
    return {cell[:3] for cell in morphology.cells() if cell.source == "attested"}


def evidence(path, **options):
    return set(read_table(path, **options).triples)
