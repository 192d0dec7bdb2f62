"""Saves a filled sheet: the user's own, or a plain table of the whole grid."""

import os
from pathlib import Path

from fst_analogy.errors import InputError
from fst_analogy.fieldwork.plain_table import plain_table
from fst_analogy.fieldwork.sheet_filling import Filling
from fst_analogy.formats.files.pages import ReadOptions
from fst_analogy.formats.files.saving import check_target, compressed, write_whole
from fst_analogy.records import StrPath

_IS_WORKBOOK = {"xlsx": True, "xlsm": True, "csv": False, "tsv": False, "txt": False}


def save_sheet(
    filling: Filling,
    path: StrPath,
    format: str | None,
    overwrite: bool,
    into: StrPath | None,
    options: ReadOptions,
) -> None:
    as_workbook = _check_target(path, format, into, overwrite, filling.marks, filling.refresh)
    if into is None:
        data = plain_table(filling.reasoner, bool(as_workbook), filling.marks)
    else:
        data = filling.fill(into, options, as_workbook)
    write_whole(path, compressed(data, path))


def _check_target(
    path: StrPath,
    format: str | None,
    into: StrPath | None,
    overwrite: bool,
    marks: bool,
    refresh: bool,
) -> bool | None:
    """Checks that `path` may be written, and returns whether to write a workbook.

    None means that the output keeps the format of `into`, the sheet that is being filled.

    An existing file may hold the user's edits, so it is replaced only with `overwrite`. The
    exception is `into` itself, since filling its blanks loses nothing. With `refresh` even `into`
    needs `overwrite`: forms that end in `?` are then replaced, and the user may have typed them.
    """
    name = format or Path(path).suffix[1:].lower()
    if name not in ("csv", "xlsx") and (format or into is None):
        raise InputError("name a file that ends in .xlsx or .csv, or give one of these formats")
    as_workbook = _IS_WORKBOOK.get(name)
    is_itself = (
        into is not None and all(map(os.path.isfile, (into, path))) and Path(path).samefile(into)
    )
    if is_itself and (format or not marks):
        raise InputError(f"{os.fspath(path)} is the sheet itself; write this copy to another file")
    if as_workbook or os.fspath(path) != "-":
        may_replace = overwrite or (is_itself and not refresh)
        check_target(path, None if may_replace else lambda _: "it may hold your edits")
    return None if is_itself else as_workbook
