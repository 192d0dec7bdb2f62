"""Reads an outside system's predictions: triples, each perhaps with its probability."""

import math
import os
import re
from collections.abc import Container, Iterable, Iterator
from typing import Any

from fst_analogy.errors import InputError
from fst_analogy.formats.files.decoding import display_name, read_bytes
from fst_analogy.formats.files.pages import ReadOptions, read_pages
from fst_analogy.formats.sheets.rows import Sheet, find_sheets
from fst_analogy.formats.tables.headings import names_probabilities
from fst_analogy.formats.tables.marks import read_cell
from fst_analogy.formats.tables.reader import field_at
from fst_analogy.formats.tables.table import Table
from fst_analogy.formats.triples import TableSource
from fst_analogy.records import PREDICTED, OutsideRow

PredictionSource = TableSource | Iterable[tuple[str, str, str, float]]


def read_predictions(
    source: PredictionSource, columns: str | None, encoding: str, lemmas: Container[str]
) -> list[OutsideRow]:
    """The predictions, likeliest first. Those of equal probability stay in the order given.

    `lemmas` are the lemmas already known, which help to tell their column from that of the forms.
    """
    given: Any = source.triples if isinstance(source, Table) else source
    items = [given] if isinstance(given, str | os.PathLike) else list(given)
    rows: Iterable[tuple[str, Any]] = ((f"row {n}", row) for n, row in enumerate(items, 1))
    if all(isinstance(item, str | os.PathLike) for item in items):
        rows = _file_rows(items, ReadOptions(columns, encoding), lemmas)
    table, probabilities = Table(), list[float]()
    for place, row in rows:
        try:
            has_own = not isinstance(row, str) and len(row) == 4
            table.add_row(row[:3] if has_own else row)
            if len(table.triples) > len(probabilities):
                probabilities.append(_probability(str(row[3]) if has_own else ""))
        except InputError as error:
            raise type(error)(f"{place}: {error}") from None
    found = [OutsideRow(*row, p) for row, p in zip(table.triples, probabilities, strict=True)]
    return sorted(found, key=lambda row: -row.probability)


def _file_rows(
    paths: list[Any], options: ReadOptions, lemmas: Container[str]
) -> Iterator[tuple[str, Any]]:
    """Yields each row's place, for messages, and its lemma, form, tags and probability as text.

    A form that is marked as a guess, such as `Filme?`, is a prediction like any other.
    """
    for path in paths:
        for sheet in find_sheets(
            read_pages(read_bytes(path), display_name(path), options), options, lemmas
        ):
            column = sheet.layout.counts if options.columns else _probability_column(sheet)
            sheet.layout = sheet.layout._replace(counts=column)
            sheet.report()
            for row in sheet.rows():
                number = field_at(row.fields, column[0]) if column else ""
                for at, tags in row.cells.items():
                    cell = read_cell(
                        field_at(row.fields, at), row.lemma, tags, sheet.layout.is_wide
                    )
                    for form in *cell.forms, *cell.doubtful:
                        yield (
                            f"{sheet.file.name}, line {row.number}",
                            (row.lemma, form, tags, number),
                        )


def _probability_column(sheet: Sheet) -> list[int]:
    """The column of probabilities, as a list of one index, or an empty list if there is none.

    A heading such as `probability` or `score` decides. Failing that, the column just after the
    lemma, the form and the tags is taken if it holds numbers and has no heading.
    """
    file, layout = sheet.file, sheet.layout
    if named := [at for at, text in enumerate(file.header) if names_probabilities(text)]:
        return named[:1]
    at = 1 + max(layout.lemma, *layout.forms, *layout.tags)
    is_last_tag = at - 1 in layout.tags[1:] and not file.header
    if is_last_tag and set(file.profiles[at - 1].filled) <= {"0", "1"}:
        raise InputError(
            f"{file.name}: cannot tell whether column {at} holds persons or probabilities; "
            "name it with --columns, as tags or as probability"
        )
    is_bare = at < len(file.profiles) and not any(file.header[at : at + 1])
    fields = file.profiles[at].filled if is_bare else []
    return [at] if any(re.match(r"[-+−]?[.,]?\d", text) for text in fields) else []


def _probability(text: str) -> float:
    """Parses `0.9`, or `0,9` or `90%` as a spreadsheet may write it. A blank is `PREDICTED`."""
    try:
        value = float(text.removesuffix("%").replace(",", ".") or PREDICTED)
    except ValueError:
        value = math.nan
    value /= 100 if text.endswith("%") else 1
    if not 0 <= value <= 1:
        raise InputError(
            f"expected a probability from 0 to 1, found {text[:40]!r}; "
            "to leave the column out, give --columns lemma,form,tags"
        )
    return value
