"""Writes into some cells of the user's CSV file or workbook, and leaves the rest unchanged.

A workbook is edited as XML. Saving it through openpyxl would drop its charts and the values of its
formulas, and could not tell us what else it had dropped.
"""

import copy
import io
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import webencodings
from lxml import etree
from openpyxl.utils import coordinate_to_tuple

from fst_analogy.errors import InputError
from fst_analogy.fieldwork.cell_text import as_text
from fst_analogy.formats.files.decoding import find_encoding
from fst_analogy.formats.files.workbooks import (
    BREAK,
    column_letters,
    merged_ranges,
    opened_workbook,
    parse_xml,
    workbook_parts,
)
from fst_analogy.formats.tables.fields import BRACKETED_TAG


class Edit(NamedTuple):
    line: int
    column: int
    """Columns are counted from 0, whereas lines are counted from 1."""
    text: str
    colour: str = ""
    """The cell's background as `RRGGBB`, or empty to leave it as it is. Only workbooks use it."""


def edit_text(
    data: bytes, encoding: str, delimiter: str, is_quoted: bool, edits: Sequence[Edit]
) -> bytes:
    """Applies the edits to a CSV or TSV file, keeping its encoding, line ends and quoting."""
    text, used = webencodings.decode(data, find_encoding(encoding), errors="strict")
    starts = [0, *(end.end() for end in re.finditer("\r\n?|\n", text))]
    # This pattern matches the same fields as `split_records`, but keeps their quotes and spaces.
    quoted = rf' *"(?:[^"]|"")*" *|(?:{BRACKETED_TAG}|[^{delimiter}\r\n])*'
    field = re.compile(quoted if is_quoted else "[^\t\r\n]*")
    pieces, done = [], 0
    for line, own in sorted(_by_line(edits).items()):
        fields, end = list[str](), starts[line - 1] - 1
        while not fields or text[end : end + 1] == delimiter:
            found = field.match(text, end + 1)
            fields.append(found[0] if found else "")
            end += 1 + len(fields[-1])
        quotes_all = is_quoted and all(each.lstrip().startswith('"') for each in fields if each)
        fields += [""] * (max(own) + 1 - len(fields))
        for at, edit in own.items():
            new = as_text(edit.text).replace(BREAK, "\n")
            needs_quotes = quotes_all or (is_quoted and re.search(f'["\n{delimiter}]', new))
            fields[at] = '"{}"'.format(new.replace('"', '""')) if needs_quotes else new
        pieces += [text[done : starts[line - 1]], delimiter.join(fields)]
        done = end
    encode = used.codec_info.encode
    byte_order_mark = data[: len(data) - len(encode(text)[0])]
    try:
        return byte_order_mark + bytes(encode("".join([*pieces, text[done:]]))[0])
    except UnicodeEncodeError as error:
        letter = error.object[error.start]
        raise InputError(f"{encoding} has no {letter!r}; save the sheet as UTF-8") from None


def edit_workbook(
    data: bytes, name: str, edits: Mapping[str, Sequence[Edit]], our_colours: Sequence[str]
) -> bytes:
    """Applies the edits, which are keyed by worksheet title, to a workbook.

    A cell that has a formula, or lies in a merged range, is left as it is. A cell is recoloured
    only if it has no background, or one of `our_colours` from an earlier filling.
    """
    with opened_workbook(data, name) as book:
        sheets, parts = workbook_parts(book)
        paths = [parts["workbook"], parts.get("styles"), *(sheets[title] for title in edits)]
        changed = {path: parse_xml(book.read(path)) for path in paths if path}
        painter = _Painter(changed.get(parts.get("styles", "")), our_colours)
        for title, own in edits.items():
            _edit_sheet(changed[sheets[title]], own, painter)
        # Formulas may count or use the new cells, so their stored values are out of date.
        for calculation in changed[parts["workbook"]].iter("{*}calcPr"):
            calculation.set("fullCalcOnLoad", "1")
        with ZipFile(out := io.BytesIO(), "w") as edited:
            for member in book.infolist():
                tree = changed.get(member.filename)
                xml = (
                    book.read(member)
                    if tree is None
                    else etree.tostring(
                        tree, xml_declaration=True, encoding="UTF-8", standalone=True
                    )
                )
                edited.writestr(copy.copy(member), xml, ZIP_DEFLATED)
    return out.getvalue()


def _by_line(edits: Sequence[Edit]) -> dict[int, dict[int, Edit]]:
    lines: dict[int, dict[int, Edit]] = defaultdict(dict)
    for edit in edits:
        lines[edit.line][edit.column] = edit
    return lines


def _edit_sheet(sheet: Any, edits: Sequence[Edit], painter: "_Painter") -> None:
    lines, merged, number = _by_line(edits), merged_ranges(sheet), 0
    columns = [
        (int(c.get("min")), int(c.get("max")), c.get("style", "0")) for c in sheet.iter("{*}col")
    ]
    # A row or a cell may leave out its position, and then follows the one before it.
    for row in sheet.find("{*}sheetData"):
        if (number := int(row.get("r", number + 1))) not in lines:
            continue
        cells, across = {}, 0
        for cell in row.findall("{*}c"):
            across = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else across + 1
            cells[across] = cell
        spans = [(left, right) for left, top, right, bottom in merged if top <= number <= bottom]
        for across, edit in ((at + 1, edit) for at, edit in lines[number].items()):
            if across not in cells:
                inherited = next((s for low, high, s in columns if low <= across <= high), "0")
                cells[across] = _add(
                    row,
                    "c",
                    s=row.get("s", inherited)
                    if row.get("customFormat") in ("1", "true")
                    else inherited,
                )
            cell = cells[across]
            if cell.find("{*}f") is None and not any(low <= across <= high for low, high in spans):
                cell[:] = []
                cell.attrib.update(
                    {"t": "inlineStr", "s": painter.style(cell.get("s", "0"), edit.colour)}
                )
                _add(_add(cell, "is"), "t").text = edit.text.replace(BREAK, "\n")
        row.attrib.pop("spans", None)
        for across, cell in sorted(cells.items(), reverse=True):
            cell.set("r", f"{column_letters(across - 1)}{number}")
            row.insert(0, cell)


def _add(parent: Any, tag: str, **attributes: str) -> Any:
    return etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag), attributes)


class _Painter:
    """Adds to a workbook's styles a coloured copy of each style that a filled cell has."""

    def __init__(self, styles: Any, our_colours: Sequence[str]) -> None:
        self._fills, self._formats = (
            None if styles is None else styles.find(f"{{*}}{name}") for name in ("fills", "cellXfs")
        )
        self._ours = set(our_colours)
        self.style = cache(self._add_style)

    def _add_style(self, base: str, colour: str) -> str:
        """Adds a copy of the style `base` with this background colour, and returns its index.

        If the user has already coloured the cell, `base` is returned unchanged.
        """
        if not colour or self._fills is None or self._formats is None:
            return base
        style = copy.deepcopy(self._formats[int(base)])
        old = self._fills[int(style.get("fillId", "0"))]
        if any(
            own.get("rgb", "")[-6:] not in self._ours
            for own in old.iterfind("*[@patternType='solid']/{*}fgColor")
        ):
            return base
        _add(
            _add(_add(self._fills, "fill"), "patternFill", patternType="solid"),
            "fgColor",
            rgb=f"FF{colour}",
        )
        style.attrib.update({"fillId": str(len(self._fills) - 1), "applyFill": "1"})
        self._formats.append(style)
        for listed in self._fills, self._formats:
            listed.set("count", str(len(listed)))
        return str(len(self._formats) - 1)
