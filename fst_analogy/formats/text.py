"""Reads a file, or standard input, into numbered lines."""

import codecs
import lzma
import os
import re
import zlib
from collections.abc import Iterator

import webencodings
from xopen import xopen

from fst_analogy.errors import InputError
from fst_analogy.records import StrPath

Line = tuple[int, str]

# Not str.splitlines, which also cuts at characters that real words hold.
_NEWLINE = re.compile(r"\r\n|\r|\n")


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


def read_lines(path: StrPath, encoding: str = "utf-8") -> list[Line]:
    """The lines that are not blank. A path of `-` is standard input."""
    name = display_name(path)
    try:
        with xopen(os.fspath(path), "rb", threads=0) as file:
            data = file.read()
        text, _ = webencodings.decode(data, find_encoding(encoding), errors="strict")
    except UnicodeDecodeError as error:
        raise undecodable(name, error.object.count(b"\n", 0, error.start) + 1, encoding) from None
    except (OSError, EOFError, ImportError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {name}: {cause}") from None
    if "\0" in text:
        raise undecodable(name, text.count("\n", 0, text.index("\0")) + 1, encoding)
    if text.startswith("version https://git-lfs"):
        raise InputError(f"{name} is a Git LFS pointer, not the data; fetch it with `git lfs pull`")
    return list(_numbered(text))


def _numbered(text: str) -> Iterator[Line]:
    for number, line in enumerate(_NEWLINE.split(text), 1):
        # Joining files with `cat` leaves their byte-order marks at the start of lines.
        if (line := line.removeprefix("\ufeff")).strip():
            yield number, line
