"""Parses FAR files of OpenFst's `sttable` type in Python, as OpenFst aborts on a damaged file."""

import base64
import struct
from collections.abc import Iterator

from fst_analogy.archive.container import FAR_MAGIC

FST_MAGIC = struct.pack("<i", 2125659606)
MALFORMED = ValueError, OverflowError, struct.error
"""What this module raises on bytes that run out or make no sense."""

_SYMBOLS_MAGIC = 2125658996
_CHUNK = 4096
"""The number of base64 characters in one symbol. It keeps a symbol within the 8,096 bytes that
OpenFst's text tools can read as one line."""


class _Cursor:
    def __init__(self, data: memoryview) -> None:
        self._data = data
        self.at = 0

    def numbers(self, layout: str) -> tuple[int, ...]:
        values = struct.unpack_from(f"<{layout}", self._data, self.at)
        self.at += struct.calcsize(f"<{layout}")
        return values

    def string(self) -> bytes:
        (size,) = self.numbers("i")
        if not 0 <= size <= len(self._data) - self.at:
            raise ValueError("a string runs past the end")
        self.at += size
        return bytes(self._data[self.at - size : self.at])


def read_entries(data: bytes) -> dict[str, memoryview]:
    """The bytes of each FST, by key."""
    (count,) = struct.unpack_from("<q", data, len(data) - 8)
    index = len(data) - 8 * (count + 2)
    if count < 0 or index < len(FAR_MAGIC):
        raise ValueError("the table of entries is missing")
    listed, *starts = struct.unpack_from(f"<{count + 1}q", data, index)
    if listed != count:
        raise ValueError("the table of entries is missing")
    entries = {}
    for start, end in zip(starts, [*starts[1:], index], strict=False):
        if not len(FAR_MAGIC) <= start < end <= index:
            raise ValueError("an entry lies outside the file")
        cursor = _Cursor(memoryview(data)[start:end])
        key = cursor.string().decode()
        entries[key] = memoryview(data)[start + cursor.at : end]
    return entries


def _header(cursor: _Cursor) -> tuple[bytes, bytes, int, int]:
    """Reads an FST's header, and returns its type, arc type, flags and number of states."""
    if cursor.numbers("i") != struct.unpack("<i", FST_MAGIC):
        raise ValueError("it does not start as an FST does")
    kind, arcs = cursor.string(), cursor.string()
    _, flags, _, _, states, _ = cursor.numbers("iiQqqq")
    return kind, arcs, flags, states


def _symbols(cursor: _Cursor) -> list[bytes]:
    if cursor.numbers("i") != (_SYMBOLS_MAGIC,):
        raise ValueError("a symbol table is missing")
    cursor.string()
    _, count = cursor.numbers("qq")
    symbols = []
    for _ in range(count):
        symbols.append(cursor.string())
        cursor.numbers("q")
    return symbols


def read_symbols(fst: memoryview) -> list[bytes]:
    """The symbols of an FST's input symbol table."""
    cursor = _Cursor(fst)
    _header(cursor)
    return _symbols(cursor)


def is_vector(fst: memoryview) -> bool:
    return _header(_Cursor(fst))[0] == b"vector"


def check_fst(fst: memoryview) -> None:
    """Raises one of `MALFORMED` unless the counts in someone else's FST match its bytes."""
    cursor = _Cursor(fst)
    kind, arcs, flags, states = _header(cursor)
    if kind != b"vector" or arcs not in (b"standard", b"log"):
        raise ValueError(f"its arcs are {arcs.decode(errors='replace')}, not standard or log")
    for table in 1, 2:
        if flags & table:
            _symbols(cursor)
    for _ in range(states):
        _, count = cursor.numbers("fQ")
        cursor.at += 16 * count
    if cursor.at != len(fst):
        raise ValueError("its length is not what its counts say")


def to_chunks(payload: bytes) -> Iterator[str]:
    """Encodes bytes as base64 chunks that can be stored as the symbols of a symbol table.

    Each chunk starts with its number, as in `0:eyJm`, because a symbol table merges equal symbols.
    """
    text = base64.b64encode(payload).decode()
    for number, start in enumerate(range(0, len(text), _CHUNK)):
        yield f"{number}:{text[start : start + _CHUNK]}"


def from_chunks(symbols: list[bytes]) -> bytes:
    return base64.b64decode(b"".join(symbol.partition(b":")[2] for symbol in symbols))
