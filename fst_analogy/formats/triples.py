"""Reads inflection tables: a lemma, a form and its tags on each line."""

import logging
import math
import os
import re
import sys
import warnings
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Any

from fst_analogy.errors import InputError, InputWarning, LimitError
from fst_analogy.formats import conllu
from fst_analogy.formats.fields import unquote
from fst_analogy.formats.forms_tables import Row, read_forms_table
from fst_analogy.formats.headings import Role
from fst_analogy.formats.preamble import Kind, names_columns
from fst_analogy.formats.reader import Choice, Columns, parse_count
from fst_analogy.formats.shapes import TAG_SHAPES, WORD_SHAPES, shape
from fst_analogy.formats.sheet_columns import find_sheet
from fst_analogy.formats.sheets import Sheet, forms_in, without_guesses
from fst_analogy.formats.table_columns import choose_columns, choose_pair, parse_columns
from fst_analogy.formats.text import Line, display_name, read_lines
from fst_analogy.formats.workbooks import SHEET
from fst_analogy.labels import check_text, check_word_text
from fst_analogy.limits import MAX_FORMS, MAX_WORD
from fst_analogy.records import StrPath, Triple
from fst_analogy.tags import NO_TAGS, join_tags, parse_tags, word_class

_log = logging.getLogger(__name__)

_TABLE = Kind((Role.LEMMA, Role.FORM, Role.TAGS), "a lemma, a form and tags")
_PAIRS = Kind((Role.LEMMA, Role.FORM), "a lemma and a form")
_NO_FORM = re.compile(r"[-‐‑‒–—―]+|#DEF#")
"""`#DEF#` is how Paralex marks a defective cell."""


def is_dash(form: str, lemma: str) -> bool:
    return form != lemma and bool(_NO_FORM.fullmatch(form))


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
    more: Counter[Triple] = field(default_factory=Counter)
    """How much oftener a row occurs than it stands in `triples`."""
    corpus: set[Triple] = field(default_factory=set)
    """The rows that treebanks gave."""
    sheets: list[Sheet] = field(default_factory=list)

    def add(self, lemma: str, form: str, tags: str, count: float = 1) -> None:
        lemma, form, tags = sys.intern(lemma.strip()), form.strip(), _clean_tags(tags)
        if not lemma:
            raise InputError("the lemma is empty")
        check_word_text(lemma)
        check_word_text(form)
        if not form:
            self.missing += 1
        elif is_dash(form, lemma):
            self.absent.append(Triple(lemma, "", tags))
        else:
            self.triples.append(Triple(lemma, form, tags))
            if count > 1:
                self.more[self.triples[-1]] += math.ceil(count) - 1

    def add_row(self, row: Sequence[Any]) -> None:
        if isinstance(row, str) or len(row) != 3 or not all(isinstance(x, str) for x in row):
            raise InputError(f"expected three strings (lemma, form, tags), found {row!r:.60}")
        self.add(*row)

    def add_fields(self, lemma: str, form: str, tags: str, number: str) -> None:
        self.add(lemma, form, tags, parse_count(number) if number else 1)

    def number_column(self, file: Columns, choice: Choice) -> Sequence[int]:
        return choice[Role.COUNT]

    def summary(self) -> str:
        notes = {
            "read": len(self.triples),
            "with a dash for no form": len(self.absent),
            "with a missing form" + " or lemma" * bool(self.corpus): self.missing,
            "of title, header or comment": self.skipped,
        }
        return f"Rows: {', '.join(f'{n:,} {note}' for note, n in notes.items() if n) or 'none'}"

    def counted(self) -> Counter[Triple]:
        rows = Counter(self.triples)
        rows.update(self.more)
        return rows

    def add_word(self, word: conllu.Word) -> None:
        """A dash is a word here, and one that is too long to be a word is passed over."""
        if not word.lemma or max(len(word.lemma), len(word.form)) > MAX_WORD:
            self.missing += 1
            return
        if (row := Triple(word.lemma, word.form, _clean_tags(word.tags))) in self.corpus:
            self.more[row] += 1
        else:
            check_text(word.lemma + word.form)
            self.triples.append(row)
            self.corpus.add(row)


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
    into: Table | None = None,
) -> Table:
    """A table from a file, several files, or (lemma, form, tags) rows."""
    if isinstance(source, Table):
        return source
    rows: list[Any] = [source] if isinstance(source, str | os.PathLike) else list(source)
    if all(isinstance(row, str | os.PathLike) for row in rows):
        return read_table(*rows, columns=columns, encoding=encoding, lemmas=lemmas, into=into)
    table = into or Table()
    for number, row in enumerate(rows, 1):
        try:
            table.add_row(row)
        except InputError as error:
            raise type(error)(f"row {number}: {error}") from None
    return table


def read_table(
    *paths: StrPath,
    columns: str | None = None,
    encoding: str = "utf-8",
    lemmas: Container[str] = (),
    into: Table | None = None,
) -> Table:
    """Reads files of triples. `columns`, such as `lemma,tags,form`, overrides the detection,
    which known `lemmas` help."""
    table, given = into or Table(), parse_columns(columns) if columns else None
    for path in paths:
        pages = _pages(read_lines(path, encoding), display_name(path))
        # A worksheet with one column is a note to its reader.
        tables = [page for page in pages if any("\t" in line.strip() for _, line in page[2])]
        for name, _, lines in pages if tables else ():
            if lines and all(name != other for other, _, _ in tables):
                warnings.warn(f"{name} is left out: it has no table", InputWarning, stacklevel=2)
        for name, title, lines in tables or pages[:1]:
            _add_page(table, lines, name, title, len(tables) > 1, given, lemmas)
    return table


def _pages(lines: list[Line], name: str) -> list[tuple[str, str, list[Line]]]:
    """The name for messages, the title and the lines of each worksheet, or of a plain file."""
    if not lines or not lines[0][1].startswith(SHEET):
        return [(name, "", lines)]
    starts = [at for at, (number, _) in enumerate(lines) if not number]
    return [
        (f"{name}, sheet {title}", title, lines[start + 1 : end])
        for start, end in pairwise([*starts, len(lines)])
        for title in [lines[start][1].removeprefix(SHEET)]
    ]


def _add_page(
    table: Table,
    lines: list[Line],
    name: str,
    title: str,
    is_one: bool,
    given: Choice | None,
    lemmas: Container[str],
) -> None:
    if len(table.triples) + len(lines) > MAX_FORMS:
        raise LimitError(f"{name} brings the rows past {MAX_FORMS:,}, the limit")
    if conllu.is_conllu(lines):
        _add_treebank(table, lines, name)
        return
    rows = None if given else read_forms_table(lines, name)
    if not (rows or given) and (found := find_sheet(lines, name, title, is_one)):
        table.sheets.append(sheet := without_guesses(found[0]))
        rows = _sheet_rows(sheet, found[1], name)
    if not rows:
        file, choice = _columns_of(lines, name, given, lemmas)
        lines.clear()
        table.skipped += file.set_aside
        numbers = choice[Role.COUNT] if given else table.number_column(file, choice)
        rows = _table_rows(file, {**choice, Role.COUNT: numbers})
    for number, lemma, form, tags, count in rows:
        try:
            table.add_fields(lemma, form, tags, count)
        except InputError as error:
            raise type(error)(f"{name}, line {number}: {error}") from None


def _table_rows(file: Columns, choice: Choice) -> Iterator[Row]:
    asked = {role: columns for role, columns in choice.items() if columns}
    for number, (lemma, form, *rest) in file.rows(asked):
        tags = rest[0] if Role.TAGS in asked else NO_TAGS
        yield number, lemma, form, tags, rest[-1] if Role.COUNT in asked else ""


def _sheet_rows(sheet: Sheet, numbers: Sequence[int], name: str) -> Iterator[Row]:
    for number, (row, columns) in zip(numbers, sheet.paradigms(), strict=True):
        lemma = row[sheet.lemma]
        if not lemma and any(text and tags for text, tags in zip(row, sheet.tags, strict=True)):
            raise InputError(f"{name}, line {number}: there are forms, and the lemma is empty")
        for at, tags in columns.items():
            yield from (
                (number, lemma, form, tags, "") for form in forms_in(row[at], lemma) or [""]
            )


def _add_treebank(table: Table, lines: Sequence[Line], name: str) -> None:
    words = 0
    for word in conllu.read_words(lines, name):
        try:
            table.add_word(word)
        except InputError as error:
            raise type(error)(f"{name}, line {word.line}: {error}") from None
        words += 1
    _log.info(f"{name}: {words:,} words are read as CoNLL-U, with UPOS and features for tags")


def _columns_of(
    lines: Sequence[Line], name: str, given: Choice | None, lemmas: Container[str]
) -> tuple[Columns, Choice]:
    if (not given[Role.TAGS]) if given else _are_pairs(lines[:500], name):
        file = Columns(lines, name, _PAIRS)
        if choice := given or choose_pair(file, lemmas):
            _check_pairs(file, choice)
            return file, choice
    file = Columns(lines, name, _TABLE)
    choice = choose_columns(file, given, lemmas)
    _check_widths(file, choice)
    return file, choice


def _are_pairs(lines: Sequence[Line], name: str) -> bool:
    try:
        return len(Columns(lines, name, _PAIRS).texts) == 2
    except InputError:
        return False


def _check_pairs(file: Columns, choice: Choice) -> None:
    least = 1 + max(*choice[Role.LEMMA], *choice[Role.FORM])
    for number, fields in file.records:
        if len(fields) < least or any(fields[len(file.profiles) :]):
            raise file.at_line(number, InputError(f"expected {_PAIRS.expected}"))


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
