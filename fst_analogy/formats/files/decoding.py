"""Reads a file, or standard input, as bytes or as numbered lines."""

import codecs
import io
import os
from collections.abc import Iterable, Iterator
from itertools import chain

import webencodings

from fst_analogy.errors import InputError, LimitError
from fst_analogy.first_use import import_late
from fst_analogy.formats.files.signatures import FileType, identify
from fst_analogy.labels import BAD_BYTE
from fst_analogy.limits import MAX_LINE, check_unpacked
from fst_analogy.records import StrPath

Line = tuple[int, str]
"""A line's number, counted from 1, and its text."""

_CHUNK = 1 << 20
_MAX_HELD = 1 << 27
"""A file that unpacks to more bytes than this is measured first, and only then kept in memory."""

_KEEP_GOING = "fst-analogy.bad-byte"
codecs.register_error(_KEEP_GOING, lambda error: (BAD_BYTE, error.end))


def display_name(path: StrPath) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def find_encoding(label: str) -> webencodings.Encoding:
    try:
        return webencodings.lookup(label) or webencodings.Encoding(label, codecs.lookup(label))
    except LookupError:
        raise InputError(f"unknown encoding {label!r}") from None


def read_chunks(path: StrPath) -> Iterator[bytes]:
    """The file's bytes, unpacked if it is compressed. A path of `-` is standard input."""
    try:
        with import_late("xopen").xopen(os.fspath(path), "rb", threads=0) as file:
            yield from iter(lambda: file.read(_CHUNK), b"")
    except MemoryError:
        raise
    except Exception as error:  # Each decompressor has its own class of error for a damaged file.
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {display_name(path)}: {cause}") from None


def read_bytes(path: StrPath) -> bytes:
    """The whole file, unpacked. A small file that unpacks to gigabytes is refused before it can
    fill the memory."""
    on_disk = os.path.getsize(path) if os.path.isfile(path) else 0  # noqa: PTH113, PTH202
    chunks, size = [], 0
    for chunk in read_chunks(path):
        if (size := size + len(chunk)) > on_disk:
            check_unpacked(size, display_name(path))
        if not on_disk or size <= max(on_disk, _MAX_HELD):
            chunks.append(chunk)
    return b"".join(chunks if sum(map(len, chunks)) == size else read_chunks(path))


def read_lines(path: StrPath, encoding: str = "utf-8", name: str | None = None) -> list[Line]:
    """The lines that are not blank. A workbook gives the rows of its visible worksheets."""
    data, name = read_bytes(path), name or display_name(path)
    if identify(data) == FileType.XLSX:
        sheets = import_late("fst_analogy.formats.files.workbooks").read_workbook(data, name)
        return [line for s in sheets if not s.is_hidden for line in s.lines]
    return list(decode_lines([data], name, encoding))


def decode_lines(chunks: Iterable[bytes], name: str, encoding: str) -> Iterator[Line]:
    """Yields the lines that are not blank. A file with any byte that is not text is refused."""
    rest = iter(chunks)
    if (kind := identify(head := next(rest, b""))) not in (None, FileType.ATT):
        advice = "; save it as .xlsx or CSV" * (kind in (FileType.XLS, FileType.ODS))
        raise InputError(f"{name} is {kind}, which cannot be read here{advice}")
    if head.startswith(b"version https://git-lfs"):
        raise InputError(f"{name} is a Git LFS pointer, not the data; fetch it with `git lfs pull`")
    batches = split_lines(decode(chain([head], rest), encoding), name)
    for number, line in enumerate(chain.from_iterable(batches), 1):
        if "\0" in line or BAD_BYTE in line:
            raise InputError(
                f"{name}, line {number}: not {encoding} text; "
                f"name the file's encoding with --encoding"
            )
        # Joining files with `cat` leaves their byte-order marks at the start of lines.
        if (line := line.removeprefix("\ufeff")).strip():
            yield number, line


def decode(chunks: Iterable[bytes], encoding: str) -> Iterator[str]:
    """The text of each chunk as it arrives. A byte that is not text becomes `BAD_BYTE`."""
    rest, codec = iter(chunks), find_encoding(encoding)
    # The decoder of `webencodings` waits for three bytes, to look for a byte-order mark. An
    # interactive query may be shorter, so that decoder is used only if the first byte could start
    # such a mark.
    if (head := next(rest, b""))[:1] in (b"\xef", b"\xfe", b"\xff"):
        decoder = webencodings.IncrementalDecoder(codec, errors=_KEEP_GOING)
    else:
        decoder = codec.codec_info.incrementaldecoder(_KEEP_GOING)
    yield from map(decoder.decode, chain([head], rest))
    yield decoder.decode(b"", True)


def split_lines(texts: Iterable[str], name: str) -> Iterator[list[str]]:
    """Yields the lines that each piece of text completes, as soon as that piece arrives.

    A program that writes one query to a pipe and then waits therefore gets its answer.
    """
    # `str.splitlines` would also cut at characters such as U+0085 and U+2028, which do not end a
    # line here.
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    pending, count = io.StringIO(), 0
    for text in chain(texts, [None]):
        first, *rest = newlines.decode(text or "", text is None).split("\n")
        pending.write(first)
        if max([pending.tell(), *map(len, rest)]) > MAX_LINE:
            raise LimitError(f"{name}, line {count + 1}: past the limit of {MAX_LINE:,} characters")
        if rest:
            lines, pending = [pending.getvalue(), *rest[:-1]], io.StringIO()
            pending.write(rest[-1])
            count += len(lines)
            yield lines
    if pending.tell():
        yield [pending.getvalue()]
