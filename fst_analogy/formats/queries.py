"""Reads queries from a stream, as they arrive."""

import csv
import io
import re
from collections.abc import Iterator

import webencodings

from fst_analogy.errors import InputError
from fst_analogy.formats.fields import find_headings
from fst_analogy.formats.text import find_encoding, split_lines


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

    def __init__(self) -> None:
        self.at_header = False
        """Whether the last line was the header."""
        self._order: tuple[int, int] | None = None
        self._begun = False

    def __call__(self, line: str) -> tuple[str, str]:
        self.at_header = False
        fields = line.split("\t")
        if (
            self._begun
            and not self._order
            and len(fields) == 2
            and '"' not in line
            and "# " not in line
        ):
            return fields[0].strip(), fields[1].strip()
        fields = _fields(line, fields)
        if not fields or re.match(r"#(\s|$)", line.lstrip('" ')):
            return "", ""
        if not self._begun:
            lemma, _, tags = find_headings(fields)
            if lemma is not None and tags is not None:
                self._order, self.at_header = (lemma, tags), True
            self._begun = len(fields) > 1
            if self.at_header:
                return "", ""
        if self._order and len(fields) > max(self._order):
            return fields[self._order[0]], fields[self._order[1]].strip('"')
        if self._order or len(fields) not in (2, 3):
            raise InputError(f"expected a lemma, a tab and tags, found {line[:40]!r}")
        in_middle = len(fields) == 3 and ";" in fields[1] and ";" not in fields[2]
        return fields[0], fields[1 if in_middle else -1].strip('"')


def _fields(line: str, between_tabs: list[str]) -> list[str]:
    fields = between_tabs if len(between_tabs) > 1 else _csv_fields(line.strip()[:10_000])
    fields = [field.strip() for field in fields]
    while fields and not fields[-1]:
        fields.pop()
    if all(len(field) > 1 and field[0] == field[-1] == '"' for field in fields):
        return [field[1:-1].replace('""', '"') for field in fields]
    return fields


def _csv_fields(line: str) -> list[str]:
    # The separator is whichever ends the lemma.
    found = re.match(r'(?:"[^"]*"|[^,;]*)([,;])', line)
    if not found:
        return [line]
    fields = next(csv.reader([line], delimiter=found[1], skipinitialspace=True))
    is_triple = found[1] == "," and ";" in line and "(" not in line
    if '"' in line or is_triple or None not in find_headings(fields):
        return fields
    # Tags may hold the separator, unquoted.
    return [fields[0], found[1].join(fields[1:])]
