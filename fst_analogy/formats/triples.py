"""Reads inflection tables: a lemma, a form and its tags on each line."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from fst_analogy.errors import InputError
from fst_analogy.formats.fields import Record, find_delimiter, find_headings, split_fields
from fst_analogy.formats.text import display_name, read_lines
from fst_analogy.labels import check_text
from fst_analogy.limits import check_word
from fst_analogy.records import StrPath, Triple
from fst_analogy.tags import join_tags, parse_tags

Order = tuple[int, int, int]
"""Where the lemma, the form and the tags stand."""

_MISSING = re.compile(r"[-‐‑‒–—―]*")
_TAG_LIKE = re.compile(r'"?([A-Z0-9][A-Z0-9._+/:{}() ,-]*|.*\w[;|] ?\w.*)"?')
_DERIVATION = re.compile(r"[A-Z.]+:[A-Z.]+")
_REMEDY = "name the order with --columns, such as --columns lemma,form,tags"


@dataclass
class Table:
    """Triples, and a count of what was read but is not one."""

    triples: list[Triple] = field(default_factory=list)
    missing: int = 0
    """Rows with a dash or nothing for a form."""
    skipped: int = 0
    """Titles, headers and comments."""

    def add(self, lemma: str, form: str, tags: str) -> None:
        lemma, form, tags = lemma.strip(), form.strip(), _clean_tags(tags)
        if not lemma:
            raise InputError("the lemma is empty")
        for word in lemma, form:
            check_word(word)
            check_text(word)
        if _MISSING.fullmatch(form):
            self.missing += 1
        else:
            self.triples.append(Triple(lemma, form, tags))


@lru_cache(maxsize=8192)
def _clean_tags(tags: str) -> str:
    cleaned = join_tags(parse_tags(tags))
    check_text(cleaned)
    return cleaned


TableSource = StrPath | Iterable[StrPath] | Iterable[Sequence[str]] | Table


def to_table(source: TableSource, columns: str | None = None, encoding: str = "utf-8") -> Table:
    """A table from a file, several files, or (lemma, form, tags) rows."""
    if isinstance(source, Table):
        return source
    rows: list[Any] = [source] if isinstance(source, str | os.PathLike) else list(source)
    if all(isinstance(row, str | os.PathLike) for row in rows):
        return read_table(*rows, columns=columns, encoding=encoding)
    table = Table()
    for number, row in enumerate(rows, 1):
        try:
            if isinstance(row, str) or len(row) != 3 or not all(isinstance(x, str) for x in row):
                raise InputError(f"expected three strings (lemma, form, tags), found {row!r:.60}")
            table.add(*row)
        except InputError as error:
            raise type(error)(f"row {number}: {error}") from None
    return table


def read_table(*paths: StrPath, columns: str | None = None, encoding: str = "utf-8") -> Table:
    """Reads files of triples. `columns`, such as `lemma,tags,form`, overrides the detection."""
    table = Table()
    for path in paths:
        _read_into(table, path, _parse_order(columns) if columns else None, encoding)
    return table


def _read_into(table: Table, path: StrPath, order: Order | None, encoding: str) -> None:
    name = display_name(path)
    lines = read_lines(path, encoding)
    delimiter = find_delimiter(lines, 3)
    records = list(split_fields(lines, delimiter, name))
    header, rows = _separate(records)
    table.skipped += len(records) - len(rows)
    if not rows:
        raise InputError(f"{name} has no rows; expected a lemma, a form and tags on each line")
    if all(len(fields) > 3 and _DERIVATION.fullmatch(fields[2]) for _, fields in rows[:20]):
        raise InputError(f"{name} seems to list derivations (such as N:ADJ), not inflections")
    order = order or header or _detect_order(rows, name)
    if delimiter != "\t":
        rows = _rejoin_tags(rows, order, delimiter, name)
    for number, fields in rows:
        try:
            if len(fields) <= max(order):
                raise InputError(
                    f"expected a lemma, a form and tags, separated by tabs or commas; "
                    f"found {len(fields)} field(s)"
                )
            table.add(fields[order[0]], fields[order[1]], _unquote(fields[order[2]]))
        except InputError as error:
            raise type(error)(f"{name}, line {number}: {error}") from None
    _check_widths(rows, order, name)


def _separate(records: list[Record]) -> tuple[Order | None, list[Record]]:
    """The order that a header gives, and the records that are neither it, title nor comment."""
    header: Order | None = None
    rows: list[Record] = []
    for record in records:
        fields = record[1]
        filled = sum(map(bool, fields))
        if fields[0].startswith("#") and (filled < 3 or fields[0].startswith("# ")):
            continue
        if not rows and (named := _header_order(fields)):
            header = named
        elif header and _header_order(fields) == header:
            continue
        elif rows or filled > 1 or _is_mistyped_row(max(fields)):
            rows.append(record)
    # What stands above a header is a title, however many fields it has.
    for at, (_, fields) in enumerate(rows[:10] if header is None else []):
        if (named := _header_order(fields)) and not any(_has_tags(f) for _, f in rows[:at]):
            return named, rows[at + 1 :]
    return header, rows


def _has_tags(fields: list[str]) -> bool:
    return len(fields) > 2 and any(";" in text for text in fields)


def _is_mistyped_row(text: str) -> bool:
    return bool(re.search(r"\w;\w", text))


def _header_order(fields: list[str]) -> Order | None:
    lemma, form, tags = find_headings(fields)
    return None if lemma is None or form is None or tags is None else (lemma, form, tags)


def _parse_order(columns: str) -> Order:
    order = _header_order(columns.split(","))
    if order is None:
        raise InputError(f"--columns must name lemma, form and tags, not {columns!r}")
    return order


def _detect_order(rows: list[Record], name: str) -> Order:
    sample = [fields for _, fields in rows[:: 1 + len(rows) // 5000] if len(fields) > 2]
    if not sample:
        return 0, 1, 2
    values = [[fields[i] for fields in sample] for i in range(3)]
    distinct = [len(set(column)) for column in values]
    # Each test is weaker than the last; the first to single out a column decides.
    for tagged in (
        [2 * sum(";" in text for text in column) > len(sample) for column in values],
        [2 * sum(bool(_TAG_LIKE.fullmatch(t)) for t in column) > len(sample) for column in values],
        [False, *(1.5 * count < max(distinct[1:]) for count in distinct[1:])],
    ):
        if sum(tagged) == 1:
            tags = tagged.index(True)
            break
    else:
        raise InputError(f"{name}: cannot tell which column holds the tags; {_REMEDY}")
    lemma, form = (i for i in range(3) if i != tags)
    # A table never has many more lemmas than forms, so these two are probably swapped.
    pairs = [
        p for p in zip(values[lemma], values[form], strict=True) if not _MISSING.fullmatch(p[1])
    ]
    if len({first for first, _ in pairs}) > 1.2 * len({second for _, second in pairs}) + 2:
        raise InputError(f"{name}: the forms seem to come before the lemmas; {_REMEDY}")
    return lemma, form, tags


def _unquote(tags: str) -> str:
    """Spreadsheets quote a field with a semicolon in it, even between tabs."""
    return tags[1:-1] if len(tags) > 2 and tags[0] == tags[-1] == '"' else tags


def _rejoin_tags(rows: list[Record], order: Order, delimiter: str, name: str) -> list[Record]:
    """Mends tags that the file's own separator, unquoted, has cut apart."""
    if delimiter != ";" or any(";" in "".join(fields) for _, fields in rows):
        return rows
    if order[2] == 2:
        return [(n, [*f[:2], ";".join(f[2:])] if len(f) > 3 else f) for n, f in rows]
    if wide := next((number for number, fields in rows if any(fields[max(order) + 1 :])), None):
        raise InputError(
            f"{name}, line {wide}: semicolons part both fields and tags; quote the tags"
        )
    return rows


def _check_widths(rows: list[Record], order: Order, name: str) -> None:
    """An extra column is ignored, unless it may be a stray separator or more tags."""
    width = max(order) + 1
    wide = [(number, fields) for number, fields in rows if any(fields[width:])]
    if not wide:
        return
    if 2 * sum(len(fields) > width for _, fields in rows) < len(rows):
        number, fields = wide[0]
        raise InputError(f"{name}, line {number}: expected {width} fields, found {len(fields)}")
    more_tags = sum(bool(re.fullmatch(r"[A-Z][A-Z0-9.;]*", f[width])) for _, f in wide)
    if order[2] == width - 1 and 2 * more_tags > len(wide):
        raise InputError(
            f"{name}, line {wide[0][0]}: the tags seem to be spread over several columns; "
            f"join them with semicolons"
        )
