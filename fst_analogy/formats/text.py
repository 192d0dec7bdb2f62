"""Reads a file, or standard input, into numbered lines."""

import codecs
import io
import lzma
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import BinaryIO

import webencodings

from fst_analogy.errors import InputError, LimitError
from fst_analogy.formats.signatures import HEAD, FileType, identify
from fst_analogy.formats.workbooks import workbook_lines
from fst_analogy.limits import MAX_LINE
from fst_analogy.records import StrPath

Line = tuple[int, str]

_WORKBOOKS = FileType.XLS, FileType.ODS


def display_name(path: StrPath) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def find_encoding(label: str) -> webencodings.Encoding:
    try:
        return webencodings.lookup(label) or webencodings.Encoding(label, codecs.lookup(label))
    except LookupError:
        raise InputError(f"unknown encoding {label!r}") from None


def undecodable(name: str, line: int, encoding: str) -> InputError:
    return InputError(
        f"{name}, line {line}: not {encoding} text; name the file's encoding with --encoding"
    )


@contextmanager
def opened(path: StrPath, name: str | None = None) -> Iterator[BinaryIO]:
    """Decompressed, if it is compressed. A path of `-` is standard input."""
    from xopen import xopen  # Slow to import, and a lookup reads no file.

    try:
        with xopen(os.fspath(path), "rb", threads=0) as file:
            yield file
    except BrokenPipeError:
        raise
    except (OSError, EOFError, ImportError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {name or display_name(path)}: {cause}") from None


def read_bytes(path: StrPath) -> bytes:
    with opened(path) as file:
        return file.read()


def read_lines(path: StrPath, encoding: str = "utf-8", name: str | None = None) -> list[Line]:
    """The lines that are not blank."""
    return list(stream_lines(path, encoding, name))


def stream_lines(path: StrPath, encoding: str = "utf-8", name: str | None = None) -> Iterator[Line]:
    """As `read_lines`, for a file that may be too large to hold."""
    name, number = name or display_name(path), 0
    with opened(path, name) as file:
        decoder = webencodings.IncrementalDecoder(find_encoding(encoding), errors="strict")
        head = file.read(HEAD)
        if (kind := identify(head)) == FileType.XLSX:
            yield from workbook_lines(head + file.read(), name)
            return
        if kind not in (None, FileType.ATT):
            advice = "; save it as .xlsx or CSV" * (kind in _WORKBOOKS)
            raise InputError(f"{name} is {kind}, which cannot be read here{advice}")
        chunks = chain([head], iter(lambda: file.read(1 << 20), b""))
        for lines in split_lines(partial(next, chunks, b""), decoder, name, encoding):
            for line in lines:
                number += 1
                if "\0" in line:
                    raise undecodable(name, number, encoding)
                if number == 1 and line.startswith("version https://git-lfs"):
                    raise InputError(
                        f"{name} is a Git LFS pointer, not the data; fetch it with `git lfs pull`"
                    )
                # Joining files with `cat` leaves their byte-order marks at the start of lines.
                if (line := line.removeprefix("\ufeff")).strip():
                    yield number, line


def split_lines(
    read: Callable[[], bytes], decoder: codecs.IncrementalDecoder, name: str, encoding: str
) -> Iterator[list[str]]:
    """The whole lines of each chunk that `read` gives, until it gives none."""
    # Not str.splitlines, which also cuts at characters that real words hold.
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    pending, count, chunk = io.StringIO(), 0, b"?"
    while chunk:
        chunk = read()
        try:
            text = decoder.decode(chunk, not chunk)
        except UnicodeDecodeError as error:
            line = count + error.object.count(b"\n", 0, error.start) + 1
            raise undecodable(name, line, encoding) from None
        first, *rest = newlines.decode(text, not chunk).split("\n")
        pending.write(first)
        if pending.tell() > MAX_LINE:
            raise LimitError(f"{name}, line {count + 1}: past the limit of {MAX_LINE:,} characters")
        lines = []
        if rest:
            lines, pending = [pending.getvalue(), *rest[:-1]], io.StringIO()
            pending.write(rest[-1])
        if not chunk and pending.tell():
            lines.append(pending.getvalue())
        if lines:
            count += len(lines)
            yield lines
