"""Reads inflection tables: a lemma, a form and its tags on each line."""

import os
import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from fst_analogy.errors import InputError
from fst_analogy.formats.fields import unquote
from fst_analogy.formats.headings import Role
from fst_analogy.formats.preamble import Kind, names_columns
from fst_analogy.formats.reader import Choice, Columns, read_columns
from fst_analogy.formats.shapes import TAG_SHAPES, WORD_SHAPES, shape
from fst_analogy.formats.table_columns import choose_columns, parse_columns
from fst_analogy.labels import check_text, check_word_text
from fst_analogy.records import StrPath, Triple
from fst_analogy.tags import join_tags, parse_tags, word_class

_TABLE = Kind((Role.LEMMA, Role.FORM, Role.TAGS), "a lemma, a form and tags")
_NO_FORM = re.compile(r"[-‐‑‒–—―]+|#DEF#")
"""`#DEF#` is how Paralex marks a defective cell."""


@dataclass
class Table:
    """Triples, and a count of what was read but is not one."""

    triples: list[Triple] = field(default_factory=list)
    absent: list[Triple] = field(default_factory=list)
    """The cells that a dash says have no form. Each has an empty one."""
    missing: int = 0
    """Rows with nothing for a form, which is then not known."""
    skipped: int = 0
    """Titles, headers and comments."""

    def add(self, lemma: str, form: str, tags: str) -> None:
        lemma, form, tags = lemma.strip(), form.strip(), _clean_tags(tags)
        if not lemma:
            raise InputError("the lemma is empty")
        check_word_text(lemma)
        check_word_text(form)
        if not form:
            self.missing += 1
        elif form != lemma and _NO_FORM.fullmatch(form):
            self.absent.append(Triple(lemma, "", tags))
        else:
            self.triples.append(Triple(lemma, form, tags))


@lru_cache(maxsize=8192)
def _clean_tags(tags: str) -> str:
    cleaned = join_tags(parse_tags(unquote(tags)))
    check_text(cleaned)
    return cleaned


TableSource = StrPath | Iterable[StrPath] | Iterable[Sequence[str]] | Table


def to_table(
    source: TableSource,
    columns: str | None = None,
    encoding: str = "utf-8",
    lemmas: Container[str] = (),
) -> Table:
    """A table from a file, several files, or (lemma, form, tags) rows."""
    if isinstance(source, Table):
        return source
    rows: list[Any] = [source] if isinstance(source, str | os.PathLike) else list(source)
    if all(isinstance(row, str | os.PathLike) for row in rows):
        return read_table(*rows, columns=columns, encoding=encoding, lemmas=lemmas)
    table = Table()
    for number, row in enumerate(rows, 1):
        try:
            if isinstance(row, str) or len(row) != 3 or not all(isinstance(x, str) for x in row):
                raise InputError(f"expected three strings (lemma, form, tags), found {row!r:.60}")
            table.add(*row)
        except InputError as error:
            raise type(error)(f"row {number}: {error}") from None
    return table


def read_table(
    *paths: StrPath,
    columns: str | None = None,
    encoding: str = "utf-8",
    lemmas: Container[str] = (),
) -> Table:
    """Reads files of triples. `columns`, such as `lemma,tags,form`, overrides the detection,
    which known `lemmas` help."""
    table, given = Table(), parse_columns(columns) if columns else None
    for path in paths:
        file = read_columns(path, _TABLE, encoding)
        choice = choose_columns(file, given, lemmas)
        _check_widths(file, choice)
        table.skipped += file.set_aside
        for number, row in file.rows(choice):
            try:
                table.add(*row)
            except InputError as error:
                raise file.at_line(number, error) from None
    return table


def _check_widths(file: Columns, choice: Choice) -> None:
    """A column may be left out, but not a field that a stray separator has made."""
    tags = choice[Role.TAGS]
    least = 1 + max(*choice[Role.LEMMA], *choice[Role.FORM], tags[0])
    kept = [at + 1 for at, p in enumerate(file.profiles) if 2 * len(p.filled) >= len(p.fields)]
    most = max(least, tags[-1] + 1, len(file.header), *kept)
    is_tagged = tags[0] < len(file.profiles) and file.profiles[tags[0]].is_tags
    for number, fields in file.records:
        if len(fields) < least:
            problem = f"expected {_TABLE.expected}, separated by tabs or commas"
        elif len(fields) > least and (
            any(fields[most:]) or (is_tagged and _is_shifted(*fields[tags[0] : tags[0] + 2]))
        ):
            problem = f"expected {min(most, len(fields) - 1)} fields"
        elif is_tagged and shape(fields[tags[0]]) in WORD_SHAPES and names_columns(fields, _TABLE):
            raise file.at_line(number, InputError("a header stands among the rows; delete it"))
        else:
            continue
        raise file.at_line(number, InputError(f"{problem}, found {len(fields)}"))


def _is_shifted(tags: str, after: str = "") -> bool:
    return shape(tags) in WORD_SHAPES and not word_class(tags) and shape(after) in TAG_SHAPES
