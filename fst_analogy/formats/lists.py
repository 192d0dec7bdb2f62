"""Reads the lists that add empty rows and columns to a paradigm grid."""

import re

from fst_analogy.errors import InputError
from fst_analogy.formats.fields import Record, find_delimiter, split_fields
from fst_analogy.formats.text import display_name, read_lines
from fst_analogy.records import StrPath

_HEADER = re.compile(r"(lemma|lexeme|headword|tag|tag ?set|feature|msd)s?", re.IGNORECASE)


def read_lemmas(path: StrPath, encoding: str = "utf-8") -> list[tuple[str, str | None]]:
    """A lemma on each line, with its part of speech in a second field if known."""
    lines = read_lines(path, encoding)
    records = _body(list(split_fields(lines, find_delimiter(lines, 2), display_name(path))), path)
    return [(fields[0], "".join(fields[1:2]) or None) for _, fields in records]


def read_tag_sets(path: StrPath, encoding: str = "utf-8") -> list[str]:
    """A tag set on each line."""
    records = list(split_fields(read_lines(path, encoding), "\t", display_name(path)))
    return [fields[0].strip('",') for _, fields in _body(records, path)]


def _body(records: list[Record], path: StrPath) -> list[Record]:
    records = [record for record in records if not re.match(r"#(\s|$)", record[1][0])]
    if records and _HEADER.fullmatch(records[0][1][0]):
        del records[0]
    if not records:
        raise InputError(f"{display_name(path)} is empty")
    return records
