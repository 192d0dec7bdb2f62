"""Reads Excel workbooks as lines of text, through openpyxl."""

import io
import posixpath
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple
from zipfile import ZipFile

from fst_analogy.errors import FstAnalogyError, InputError
from fst_analogy.limits import check_unpacked

BREAK = "\u2028"
"""Stands for a line break in a cell."""
UNCALCULATED = "#UNCALCULATED!"
"""Stands for a formula whose value the workbook does not hold."""
SPREADSHEET_ERROR = re.compile(r"#[¡¿]?[A-ZÄÖÜА-Я/0]{3,}[!?]|Err:5\d\d")
"""Matches a spreadsheet's error value, such as `#REF!` or the German `#WERT!`."""


class Worksheet(NamedTuple):
    title: str
    is_hidden: bool
    lines: list[tuple[int, str]]
    """The number and the text of each row that is not empty, with tabs between its cells."""


@contextmanager
def opened_workbook(data: bytes, name: str) -> Iterator[ZipFile]:
    try:
        with ZipFile(io.BytesIO(data)) as book:
            check_unpacked(sum(member.file_size for member in book.infolist()), name)
            yield book
    except (FstAnalogyError, MemoryError):
        raise
    except Exception as error:  # A damaged file may fail anywhere in ZIP, XML or openpyxl.
        raise InputError(f"cannot read {name} as an Excel workbook: {error}") from None


def parse_xml(data: bytes) -> Any:
    from lxml import etree

    return etree.fromstring(data, etree.XMLParser(resolve_entities=False))


def workbook_parts(book: ZipFile) -> tuple[dict[str, str], dict[str, str]]:
    """Finds the paths of a workbook's parts within its ZIP file.

    The first result maps each worksheet's title to its path. The second maps the type of a part,
    such as `workbook` or `styles`, to its path.
    """

    def related(part: str) -> list[tuple[str, str, str]]:
        folder, file = posixpath.split(part)
        links = parse_xml(book.read(posixpath.join(folder, "_rels", f"{file}.rels")))
        return [
            (link.get("Id"), link.get("Type").rpartition("/")[2], path.lstrip("/"))
            for link in links.iter("{*}Relationship")
            for path in [posixpath.normpath(posixpath.join(folder, link.get("Target")))]
        ]

    main = next(path for _, kind, path in related("") if kind == "officeDocument")
    paths = {key: path for key, _, path in related(main)}
    sheets = {
        sheet.get("name"): paths[sheet.xpath("string(@*[local-name()='id'])")]
        for sheet in parse_xml(book.read(main)).iter("{*}sheet")
    }
    return sheets, {"workbook": main} | {kind: path for _, kind, path in related(main)}


def column_letters(at: int) -> str:
    """`A` for column 0, and `AA` for column 26."""
    return (column_letters(at // 26 - 1) if at >= 26 else "") + chr(ord("A") + at % 26)


def merged_ranges(sheet: Any) -> list[tuple[int, int, int, int]]:
    """The left, top, right and bottom of each merged range in a worksheet's XML, counted from 1."""
    from openpyxl.worksheet.cell_range import CellRange

    return [CellRange(merge.get("ref")).bounds for merge in sheet.iter("{*}mergeCell")]


def read_workbook(data: bytes, name: str) -> list[Worksheet]:
    from openpyxl import load_workbook

    # openpyxl warns of the styles and extensions that it skips.
    with opened_workbook(data, name) as book, warnings.catch_warnings(action="ignore"):
        paths, found = workbook_parts(book)[0], []
        for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            # Some programs record a wrong size for a worksheet, which would hide cells.
            sheet.reset_dimensions()
            numbered = enumerate(sheet.iter_rows(values_only=True), 1)
            rows = {n: dict(enumerate(map(_text, row), 1)) for n, row in numbered if row}
            if re.search(rb"[<:](f[ >/]|mergeCell )", xml := book.read(paths[sheet.title])):
                _add_what_values_omit(rows, parse_xml(xml))
            lines = [
                (number, "\t".join(row.get(at, "") for at in range(1, max(row) + 1)))
                for number, row in sorted(rows.items())
                if "".join(row.values()).strip()
            ]
            found.append(Worksheet(sheet.title, sheet.sheet_state != "visible", lines))
    return found


def _add_what_values_omit(rows: dict[int, dict[int, str]], sheet: Any) -> None:
    """Marks formulas that were never calculated, and copies a merged cell's text to each cell that
    it covers."""
    from openpyxl.utils import coordinate_to_tuple

    for cell in (formula.getparent() for formula in sheet.iter("{*}f")):
        if cell.get("r") and cell.get("t") != "str" and not cell.findtext("{*}v"):
            number, at = coordinate_to_tuple(cell.get("r"))
            rows.setdefault(number, {})[at] = UNCALCULATED
    used = {at for row in rows.values() for at, text in row.items() if text}
    last_row = max(rows, default=0)
    for left, top, right, bottom in merged_ranges(sheet):
        if text := rows.get(top, {}).get(left):
            # A cell that is merged across from the first column is a title, and is read once.
            across = range(left, left + 1 if left == min(used) else min(right, max(used)) + 1)
            for number in range(top, min(bottom, last_row) + 1):
                rows.setdefault(number, {}).update(dict.fromkeys(across, text))


def _text(value: object) -> str:
    if value is None or value == "#N/A":
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return BREAK.join(text.replace("\t", " ").splitlines())
