"""Reads any file of columns: a table, a list, a tag map or a tagged corpus.

`Columns` cuts the lines into fields, and sets the comments, the titles and the header aside. The
reader for each kind of file then chooses the columns that it needs, and gets their rows. Each
decision is logged. If a title or a header was recognised only by its look, an `InputWarning` says
so.
"""

import logging
import re
import warnings
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise, zip_longest

from fst_analogy.errors import InputError, InputWarning
from fst_analogy.formats.files.decoding import Line, display_name, read_lines
from fst_analogy.formats.files.workbooks import BREAK
from fst_analogy.formats.tables.conllu import is_conllu
from fst_analogy.formats.tables.fields import (
    Record,
    find_delimiter,
    split_records,
    tabs_for_spaces,
    unquote,
)
from fst_analogy.formats.tables.headings import (
    Role,
    is_grammar,
    likely_role_of,
    names_counts,
    role_of,
)
from fst_analogy.formats.tables.preamble import Kind, find_preamble, is_comment
from fst_analogy.formats.tables.shapes import (
    TAG_SHAPES,
    WORD_SHAPES,
    Profile,
    Shape,
    is_person,
    shape,
)
from fst_analogy.records import StrPath

Choice = Mapping[Role, Sequence[int]]
"""The columns that hold each role. Several columns of tags are joined."""

_log = logging.getLogger(__name__)

_SAMPLE = 2000
"""Roughly how many rows are examined to tell what the columns hold."""
_GROUPED = re.compile(r"\d{1,3}([ ,.'\u00a0\u202f])\d{3}(\1\d{3})*")
"""Matches a number whose thousands are grouped, such as `1,234,567`."""


def read_columns(path: StrPath, kind: Kind, encoding: str = "utf-8") -> "Columns":
    lines = read_lines(path, encoding)
    is_word_list = kind.words == len(kind.roles) == 1
    return Columns(tabs_for_spaces(lines) if is_word_list else lines, display_name(path), kind)


class Columns:
    def __init__(self, lines: Sequence[Line], name: str, kind: Kind, worksheet: str = "") -> None:
        """`worksheet` is the title that `--columns` needs for this table, if the file has
        several."""
        self.name, self.kind, self.worksheet = name, kind, worksheet
        top = [line for _, line in lines[:500]]
        if is_conllu(lines):
            raise InputError(f"{name} is CoNLL-U; give a file with {kind.expected} on each line")
        self.delimiter = find_delimiter(top, max(2, len(kind.roles) + kind.may_be_wide))
        every = split_records(lines, self.delimiter, name)
        self.margin = 0
        """How many empty columns stand to the left of the table. Column indices start after
        them."""
        while every and not any(fields[self.margin] for _, fields in every):
            self.margin += 1
        every = (
            [(number, fields[self.margin :]) for number, fields in every] if self.margin else every
        )
        records = [record for record in every if not is_comment(record[1], kind)]
        start, end = find_preamble(records, kind, name)
        self.titles, self.head = records[:start], [fields for _, fields in records[start:end]]
        self.header = [next(filter(None, own[::-1]), "") for own in zip_longest(*self.head)]
        """The lowest heading of each column. `head` has all the rows of the header."""
        self._preamble, rows = records[:end], records[end:]
        if self.header and role_of(self.header[0]) in (Role.OTHER, Role.GLOSS):
            # A note in the first column may start with `#`, and its row is still a row.
            rows = [
                (n, f)
                for n, f in every
                if n > records[end - 1][0] and (any(f[1:]) or f[0][0] != "#")
            ]
        self.records = [record for record in rows if record[1] not in self.head]
        self.set_aside = len(every) - len(self.records)
        if not self.records:
            raise InputError(f"{name} has no rows; expected {kind.expected} on each line")
        self._align()

    @cached_property
    def profiles(self) -> list[Profile]:
        """A profile of each column, made from a sample of the rows.

        The sample takes runs of 50 rows from all through the file. Runs are needed because a
        lemma's rows tend to stand together, and scattered rows would not show that lemmas repeat.
        """
        step = 50 * (1 + len(self.records) // _SAMPLE)
        starts = range(0, len(self.records), step)
        sample = [fields for at in starts for _, fields in self.records[at : at + 50]]
        width = max(len(self.header), *map(len, sample))
        return [Profile(field_at(fields, at) for fields in sample) for at in range(width)]

    def take_header(self) -> None:
        """Makes the first row the header, where the user's option shows that it is one."""
        self.header = self.records.pop(0)[1]
        self.head = [self.header]
        vars(self).pop("profiles", None)
        if not self.records:
            raise InputError(f"{self.name} has no rows under its header")

    def heading_tags(self, at: int) -> str:
        """The tags that the header gives column `at`, one from each of its rows: `Plural;Nom`.

        In CSV, a merged cell has its text only in its first column. So a blank in an upper row
        takes the nearest heading to its left.
        """
        texts = []
        for row in self.head[:-1]:
            is_merged = any(a == b != "" for a, b in pairwise(row))
            earlier = [] if is_merged or not field_at(self.head[-1], at) else row[:at][::-1]
            texts.append(next(filter(None, [field_at(row, at), *earlier]), ""))
        own = (t for t in [*texts, field_at(self.head[-1], at)] if t and not role_of(t))
        return ";".join(dict.fromkeys(own)).replace(BREAK, " ").replace('"', "") or field_at(
            self.header, at
        )

    def headed(self, *roles: Role | None) -> list[int]:
        """The columns with a heading for one of these roles. None stands for any other heading."""
        return [at for at, text in enumerate(self.header) if likely_role_of(text) in roles]

    @cached_property
    def texts(self) -> list[int]:
        """The columns that are not counts, identifiers or bullets."""
        return [
            at
            for at, profile in enumerate(self.profiles)
            if profile.share(Shape.SYMBOL) < 1
            and profile.filled
            and not (profile.is_numbers or profile.is_identifiers)
        ]

    @cached_property
    def cuts_tags(self) -> bool:
        """Whether the semicolons between fields are also those between tags."""
        return self.delimiter == ";" and not any(";" in "".join(f) for _, f in self.records)

    def rows(self, choice: Choice) -> Iterator[Record]:
        """Each row's line and its fields in the order of `choice`; an absent field is empty."""
        self.report(choice)
        return ((n, [joined(f, columns) for columns in choice.values()]) for n, f in self.records)

    def at_line(self, number: int, error: InputError) -> InputError:
        return type(error)(f"{self.name}, line {number}: {error}")

    def wrong_width(self, fields: Sequence[str], most: int) -> InputError:
        if len(fields) > most:
            return InputError(f"expected {most} fields, found {len(fields)}")
        expected = f"expected {self.kind.expected}, separated by tabs or commas"
        return InputError(f"{expected}, found {len(fields)}")

    def _align(self) -> None:
        """Where tags fill a varying number of fields, moves the later fields back into their
        columns."""
        tags = self.headed(Role.TAGS)
        if tags and self.delimiter != "\t":
            self._absorb(tags[-1])
        elif len({len(_trimmed(fields)) for _, fields in self.records[:_SAMPLE]}) > 1:
            rows = [_trimmed(fields) for _, fields in self.records[:_SAMPLE]]
            last, before = (Profile(field_at(row[::-1], at) for row in rows) for at in (0, 1))
            tagged = sum(shape(f) in TAG_SHAPES or is_person(f) for f in before.fields)
            is_own = last.share(Shape.NUMBER) == 1 or last.share(*WORD_SHAPES) > 0.9
            if is_own and tagged > 0.9 * len(rows) and not self.header:
                width = max(len(fields) for _, fields in self.records)
                for _, fields in self.records:
                    *first, end = _trimmed(fields)
                    fields[:] = [*first, *[""] * (width - len(first) - 1), end]

    def _absorb(self, tags: int) -> None:
        """Joins tags that the delimiter has cut apart back into the column `tags`.

        Such a row has more fields than the header, as `go;went;V;PST` has under `lemma;form;tags`.
        """
        after = len(_trimmed(self.header)) - tags - 1
        for _, fields in self.records:
            end = len(fields) - after
            run = fields[tags:end]
            is_cut = self.delimiter == ";" or all(map(_may_be_tag, run))
            if len(run) > 1 and (is_cut or not any(map(_may_be_tag, run))):
                fields[tags:end] = [joined(run, range(len(run)))]

    def report(self, choice: Choice) -> None:
        """Says what was set aside, how the first row is read, and which columns are left out."""
        is_certain = any(map(role_of, self.header)) or any(map(is_grammar, self.header))
        for at, (number, fields) in enumerate(self._preamble):
            what, text = (
                "title" if at < len(self.titles) else "header",
                ", ".join(filter(None, fields)),
            )
            note = f"{self.name}: line {number} is set aside as a {what}: {text[:80]!r}"
            if is_certain:
                _log.info(note)
            else:
                warnings.warn(note, InputWarning, stacklevel=4)
        number, fields = self.records[0]
        read = [
            f"{role} {joined(fields, columns[:1] if role == Role.FORM else columns)[:60]!r} "
            f"({_places(columns)})"
            for role, columns in choice.items()
            if columns
        ]
        _log.info(f"{self.name}: line {number} is read as {', '.join(read)}")
        used = {at for columns in choice.values() for at in columns}
        for at, profile in enumerate(self.profiles):
            if at not in used and profile.filled:
                heading = f" ({self.header[at][:40]})" if field_at(self.header, at) else ""
                example = profile.filled[0][:40]
                _log.info(f"{self.name}: column {at + 1}{heading} is left out, such as {example!r}")


def count_column(file: Columns, used: Sequence[int], anywhere: bool = False) -> list[int]:
    """The column of counts, as a list of one index, or an empty list if there is none.

    A heading such as `frequency` decides. Failing that, there must be exactly one column of numbers
    that is not in `used` and does not merely number the rows. Unless `anywhere` is set, only
    columns that have no heading and come after the first used column are considered.
    """
    if named := [at for at, text in enumerate(file.header) if names_counts(text)]:
        return named[:1]
    found = [
        at
        for at, profile in enumerate(file.profiles)
        if profile.is_numbers and at not in used and not _is_series(profile.filled)
        if anywhere or (at > min(used) and not field_at(file.header, at))
    ]
    return found if len(found) == 1 and all(map(_is_count, file.profiles[found[0]].filled)) else []


def decimal_marks(fields: Iterable[str]) -> set[str]:
    """The marks that a column of counts shows to be decimal ones, as `2.5` and `0.750` do."""
    return {
        mark
        for field in fields
        for mark in ".,"
        if mark in field and _is_count(field) and not _may_be_grouped(field)
    }


def parse_count(field: str, decimal: Container[str]) -> float:
    """Parses a count, such as `12`, `0.5` or `1,000`. A blank field counts as 1.

    `1.250` is 1250, unless the point is among its column's `decimal` marks.
    """
    if shape(field) == Shape.EMPTY:
        return 1
    if not _is_count(field):
        raise InputError(f"expected a count, found {field[:40]!r}")
    marks = re.sub(r"\d", "", field)
    is_grouped = _may_be_grouped(field) and marks not in decimal
    return min(float(re.sub(r"\D", "", field) if is_grouped else field.replace(",", ".")), 1e15)


def _may_be_grouped(field: str) -> bool:
    return bool(_GROUPED.fullmatch(field)) and not field.startswith("0")


def _is_count(field: str) -> bool:
    return bool(re.fullmatch(r"\d+([.,]\d+)?([eE][-+]?\d+)?", field) or _GROUPED.fullmatch(field))


def _is_series(fields: Sequence[str]) -> bool:
    numbers = [int(field) for field in fields[:50] if field.isdecimal() and len(field) < 20]
    return len(numbers) > 2 and all(b == a + 1 for a, b in pairwise(numbers))


def _places(columns: Sequence[int]) -> str:
    listed = ", ".join(str(at + 1) for at in columns[:8]) + ", ..." * (len(columns) > 8)
    return f"column{'s' * (len(columns) > 1)} {listed}"


def _may_be_tag(field: str) -> bool:
    return shape(field) in (Shape.EMPTY, *TAG_SHAPES) or is_person(field)


def field_at(fields: Sequence[str], at: int) -> str:
    return fields[at] if at < len(fields) else ""


def joined(fields: Sequence[str], columns: Sequence[int]) -> str:
    if len(columns) == 1:
        return field_at(fields, columns[0])
    parts = (unquote(field_at(fields, at)) for at in columns)
    return ";".join(part for part in parts if shape(part) != Shape.EMPTY)


def _trimmed(fields: list[str]) -> list[str]:
    end = len(fields)
    while end and not fields[end - 1]:
        end -= 1
    return fields[:end]
