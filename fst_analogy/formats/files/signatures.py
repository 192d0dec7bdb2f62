"""Tells what a file is from its first bytes, so that it is neither misread nor overwritten."""

import re
import zlib
from contextlib import suppress
from enum import StrEnum

SIGNATURE_BYTES = 4096
"""How many bytes at the start of a file `identify` looks at."""


class FileType(StrEnum):
    FAR = "a FAR archive"
    IMAGE = "a lookup image"
    STLIST = "an stlist FAR archive"
    OPENFST = "an OpenFst transducer"
    HFST = "an HFST transducer"
    LTTOOLBOX = "an lttoolbox dictionary"
    FOMA = "a foma network"
    ATT = "a transducer in AT&T text"
    XLSX = "an Excel workbook"
    XLS = "an Excel or Word file"
    ODS = "an OpenDocument file"
    ZIP = "a ZIP file"
    PDF = "a PDF file"
    PNG = "a PNG picture"
    SVG = "an SVG picture"
    HTML = "an HTML page"
    DOT = "a Graphviz file"
    NUMPY = "a NumPy array"


_SIGNATURES = {
    FileType.FAR: rb"\x5c\xf3\xb2\x7e",
    FileType.IMAGE: rb"\x89FSTA",
    FileType.STLIST: rb"\x5c\x51\x56\x00",
    FileType.OPENFST: rb"\xd6\xfd\xb2\x7e",
    FileType.HFST: rb"HFST\x00",
    FileType.LTTOOLBOX: rb"LTTB(?![ -~\t\n])",
    FileType.FOMA: rb"##foma-net",
    FileType.ATT: rb"(\d+\t\d+\t[^\t\n]+\t[^\t\n]+\t[\d.]+\n){2}",
    FileType.XLSX: rb"PK\x03\x04.*(\[Content_Types\]\.xml|xl/|docProps/|_rels/)",
    FileType.ODS: rb"PK\x03\x04.*opendocument",
    FileType.ZIP: rb"PK\x03\x04",
    FileType.XLS: rb"\xd0\xcf\x11\xe0",
    FileType.PDF: rb"%PDF-",
    FileType.PNG: rb"\x89PNG",
    FileType.SVG: rb"<\?xml.*<svg",
    FileType.HTML: rb"(?i)<!doctype html|<html[ >]",
    FileType.DOT: rb"digraph \S* ?\{",
    FileType.NUMPY: rb"\x93NUMPY",
}


def identify(data: bytes) -> FileType | None:
    head = data[:SIGNATURE_BYTES]
    if head.startswith(b"\x1f\x8b"):  # foma compresses what it saves.
        with suppress(zlib.error):
            head = zlib.decompressobj(wbits=31).decompress(head, SIGNATURE_BYTES)
    matches = (kind for kind, start in _SIGNATURES.items() if re.match(start, head, re.DOTALL))
    return next(matches, None)
