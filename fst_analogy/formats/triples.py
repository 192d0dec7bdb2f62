"""Reads inflection tables, of any kind of file, as triples of a lemma, a form and its tags."""

import logging
import os
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from fst_analogy.errors import InputError
from fst_analogy.formats.files.decoding import display_name, read_bytes
from fst_analogy.formats.files.pages import Page, ReadOptions, read_pages
from fst_analogy.formats.sheets import forms_tables
from fst_analogy.formats.sheets.cells import sheet_table
from fst_analogy.formats.sheets.rows import find_sheets
from fst_analogy.formats.tables import conllu
from fst_analogy.formats.tables.reader import decimal_marks, parse_count
from fst_analogy.formats.tables.table import Table, clean_tags
from fst_analogy.homonyms import lemma_of
from fst_analogy.labels import check_text
from fst_analogy.limits import MAX_WORD
from fst_analogy.records import StrPath, Triple

_log = logging.getLogger(__name__)

TableSource = StrPath | Iterable[StrPath] | Iterable[Sequence[str]] | Table


def to_table(source: TableSource, columns: str | None = None, encoding: str = "utf-8") -> Table:
    """Reads one table from a file, several files, or (lemma, form, tags) rows.

    Homonyms are not told apart: each row has its lemma, and not a key from `homonyms`.
    """
    table = joined_tables(to_tables(source, ReadOptions(columns, encoding)))
    if keys := {key: lemma_of(key) for key in table.lexeme_keys() if key != lemma_of(key)}:
        table.rename(keys)
    return table


def read_table(*paths: StrPath, columns: str | None = None, encoding: str = "utf-8") -> Table:
    """Reads the files as one table. `columns`, such as `lemma,tags,form`, names their columns."""
    return to_table(paths, columns, encoding)


def joined_tables(tables: Iterable[Table]) -> Table:
    whole = Table()
    for table in tables:
        whole.extend(table)
    return whole


def to_tables(
    source: TableSource, options: ReadOptions, lemmas: Container[str] = ()
) -> Iterator[Table]:
    """Yields a table for each file or worksheet, and one for all the files of a Paralex lexicon.

    `lemmas` are the lemmas already known, which help to tell their column from that of the forms.
    """
    if isinstance(source, Table):
        yield source
        return
    items: list[Any] = [source] if isinstance(source, str | os.PathLike) else list(source)
    if not all(isinstance(item, str | os.PathLike) for item in items):
        yield _rows_table(items)
        return
    # The files of one lexicon are read together, as they share its lexemes.
    lexicons: dict[Path, dict[Path, list[Page]]] = defaultdict(dict)
    described: dict[Path, dict[str, list[Path]]] = {}
    for given in items:
        is_package = Path(given).suffix == ".json"
        tables = forms_tables.package_tables(Path(given)) if is_package else {}
        for path in tables.get("forms", [given]):
            pages = read_pages(read_bytes(path), display_name(path), options)
            if conllu.is_conllu(pages[0].lines):
                yield from map(_treebank, pages)
            elif not options.columns and forms_tables.is_forms_table(pages[0].lines):
                tables = tables or forms_tables.tables_beside(Path(path))
                key = tables.get("lexemes", [Path(path).parent])[0].resolve()
                lexicons[key][Path(path).resolve()], described[key] = pages[:1], tables
            else:
                sheets = find_sheets(pages, options, lemmas)
                del pages
                yield from map(sheet_table, sheets)
    for key, files in lexicons.items():
        yield _lexicon([page for own in files.values() for page in own], described[key], options)


def _rows_table(rows: Iterable[Any]) -> Table:
    """Rows passed from Python are taken literally. A mark or a note in a form is not parsed."""
    table = Table()
    for number, row in enumerate(rows, 1):
        try:
            table.add_row(row)
        except InputError as error:
            raise type(error)(f"row {number}: {error}") from None
    return table


def _lexicon(pages: list[Page], tables: dict[str, list[Path]], options: ReadOptions) -> Table:
    forms, aliases = forms_tables.read_forms(pages, tables, options.encoding)
    table = Table(pages[0].name, aliases=aliases)
    decimal = decimal_marks(count for *_, count, _ in forms)
    for place, lemma, form, tags, count, homonym in forms:
        try:
            table.add(lemma, form, tags, parse_count(count, decimal), homonym)
        except InputError as error:
            raise type(error)(f"{place}: {error}") from None
    return table


def _treebank(page: Page) -> Table:
    """Reads a CoNLL-U file. Unlike in a table, a dash is a word and not a missing form.

    A token that is too long to be a word gives no triple, and is not an error.
    """
    table, rows = Table(page.name), Counter[Triple]()
    for word in conllu.read_words(page.lines, page.name):
        table.tokens[word._replace(line=0)] += 1
        if (
            not (word.lemma and word.typed)
            or max(map(len, (word.lemma, word.typed, word.correct))) > MAX_WORD
        ):
            table.unused["too long" if word.lemma and word.typed else "with no lemma"] += 1
            continue
        try:
            check_text(word.lemma + word.typed + word.correct)
            row = Triple(word.lemma, word.correct, clean_tags(word.tags))
        except InputError as error:
            raise type(error)(f"{page.name}, line {word.line}: {error}") from None
        if word.correct:
            rows[row] += 1
        if word.typed != word.correct:
            table.typos[row._replace(form=word.typed)] += 1
    table.triples, table.corpus, table.extra_counts = (
        list(rows),
        set(rows),
        rows - Counter(rows.keys()),
    )
    table.chunks.update(conllu.read_chunks(page.lines))
    _log.info(f"{page.name}: {table.tokens.total():,} words are read as CoNLL-U")
    return table
