"""Reads queries from a stream, as they arrive."""

import csv
import io
import re
from collections.abc import Iterator

import webencodings

from fst_analogy.errors import InputError, LimitError
from fst_analogy.formats.text import find_encoding, undecodable

_LONGEST = 10_000_000
"""A line is held whole, as it may be a paragraph of running text."""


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
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    pending, count, chunk = "", 0, b"?"
    while chunk:
        chunk = stream.read1(65536)
        try:
            text = decoder.decode(chunk, not chunk)
        except UnicodeDecodeError as error:
            line = count + error.object.count(b"\n", 0, error.start) + 1
            raise undecodable("standard input", line, encoding) from None
        *lines, pending = (pending + newlines.decode(text, not chunk)).split("\n")
        if len(pending) > _LONGEST:
            raise LimitError(f"standard input, line {count + 1}: over {_LONGEST:,} characters")
        if not chunk and pending:
            lines.append(pending)
        if lines:
            count += len(lines)
            yield lines


def split_query(line: str) -> tuple[str, str]:
    """The lemma and tags of `lemma⇥tags`, or of a triple whose form is to be found again."""
    fields = line.split("\t")
    if len(fields) == 2 and '"' not in line:
        return fields[0].strip(), fields[1].strip()
    if len(fields) == 1:
        fields = _csv_fields(line.strip()[:10_000])
    fields = [field.strip() for field in fields]
    while fields and not fields[-1]:
        fields.pop()
    if not fields:
        return "", ""
    if len(fields) not in (2, 3):
        raise InputError(f"expected a lemma, a tab and tags, found {line[:40]!r}")
    if all(len(field) > 1 and field[0] == field[-1] == '"' for field in fields):
        fields = [field[1:-1].replace('""', '"') for field in fields]
    in_middle = len(fields) == 3 and ";" in fields[1] and ";" not in fields[2]
    return fields[0], fields[1 if in_middle else -1].strip('"')


def _csv_fields(line: str) -> list[str]:
    # The separator is whichever ends the lemma.
    found = re.match(r'(?:"[^"]*"|[^,;]*)([,;])', line)
    if not found:
        return [line]
    lemma, *rest = next(csv.reader([line], delimiter=found[1], skipinitialspace=True))
    return [lemma, *rest] if '"' in line else [lemma, found[1].join(rest)]
