"""Reads queries from a stream, as they arrive."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

import webencodings

from fst_analogy.errors import InputError
from fst_analogy.formats.fields import find_headings
from fst_analogy.formats.text import find_encoding, split_lines

_COMMENT = re.compile(r'"?#( |$)')
_CSV = 10_000
"""No query is longer, and the CSV reader has a limit of its own."""


def read_batches(stream: io.BufferedReader, encoding: str = "utf-8") -> Iterator[list[str]]:
    """The whole lines that have arrived so far, so that a waiting caller gets its answer."""
    # The decoder waits for three bytes, to look for a byte-order mark. A line may be shorter.
    marked = stream.peek(1)[:1] in (b"\xef", b"\xfe", b"\xff")
    codec = find_encoding(encoding)
    decoder = (
        webencodings.IncrementalDecoder(codec, errors="strict")
        if marked
        else codec.codec_info.incrementaldecoder()
    )
    return split_lines(lambda: stream.read1(65536), decoder, "standard input", encoding)


class QuerySplitter:
    """Gives each line's lemma and tags; two empty strings for a blank line, comment or header.

    A line is `lemma⇥tags`, or a triple whose form is to be found again, or as a header says.
    """

    def __init__(self, from_file: bool = True) -> None:
        """An argument is never a comment or a header."""
        self._from_file = from_file
        self.at_header = False
        """Whether the last line was the header."""
        self._header: _Header | None = None
        self._begun = False

    def __call__(self, line: str) -> tuple[str, str]:
        if not self._from_file:
            return _split_query(line)
        self.at_header = False
        if not line.strip().strip(" \t,;") or _COMMENT.match(line):
            return "", ""
        if not self._begun and (header := _find_header(line)):
            self._header, self._begun, self.at_header = header, True, True
            return "", ""
        query = self._header.split(line) if self._header else _split_query(line)
        self._begun = True
        return query


class _Header(NamedTuple):
    delimiter: str
    width: int
    lemma: int
    tags: int

    def split(self, line: str) -> tuple[str, str]:
        fields = _fields(line, self.delimiter)
        if self.delimiter != "\t" and self.tags == self.width - 1:
            fields[self.tags :] = [self.delimiter.join(fields[self.tags :])]
        if not max(self.lemma, self.tags) < len(fields) <= self.width:
            raise InputError(f"expected the header's {self.width} fields, found {line[:40]!r}")
        return fields[self.lemma], fields[self.tags].strip('"')


def _find_header(line: str) -> _Header | None:
    for delimiter in "\t,;":
        lemma, _, tags = find_headings(fields := _fields(line, delimiter))
        if lemma is not None and tags is not None:
            return _Header(delimiter, len(fields), lemma, tags)
    return None


def _split_query(line: str) -> tuple[str, str]:
    fields = line.split("\t")
    if len(fields) == 2 and '"' not in line:
        return fields[0].strip(), fields[1].strip()
    # Without tabs, the separator is whichever ends the lemma.
    found = re.match(r'(?:"[^"]*"|[^,;]*)([,;])', line[:_CSV].strip()) if len(fields) == 1 else None
    fields = _fields(line, found[1] if found else "\t")
    # Tags may hold the separator, unquoted.
    if found and '"' not in line and (found[1] == ";" or ";" not in line or "(" in line):
        fields[1:] = [found[1].join(fields[1:])]
    if len(fields) not in (2, 3):
        raise InputError(f"expected a lemma, a tab and tags, found {line[:40]!r}")
    in_middle = len(fields) == 3 and ";" in fields[1] and ";" not in fields[2]
    return fields[0], fields[1 if in_middle else -1].strip('"')


def _fields(line: str, delimiter: str) -> list[str]:
    if delimiter == "\t":
        fields = line.split("\t")
    else:
        fields = next(csv.reader([line[:_CSV].strip()], delimiter=delimiter, skipinitialspace=True))
    fields = [field.strip() for field in fields]
    while fields and not fields[-1]:
        fields.pop()
    if all(len(field) > 1 and field[0] == field[-1] == '"' for field in fields):
        return [field[1:-1].replace('""', '"') for field in fields]
    return fields
