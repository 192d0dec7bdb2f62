"""Reads a file as *pages* of lines. A text file is one page, and so is each worksheet."""

import shlex
import warnings
from collections.abc import Sequence
from typing import NamedTuple

from fst_analogy.errors import InputError, InputWarning, LimitError
from fst_analogy.formats.files.decoding import Line, decode_lines
from fst_analogy.formats.files.signatures import FileType, identify
from fst_analogy.formats.files.workbooks import read_workbook
from fst_analogy.limits import MAX_FORMS


class ReadOptions(NamedTuple):
    """What the user has said about how to read the files."""

    columns: str | Sequence[str] | None = None
    """The names of the columns, such as `lemma,tags,form`. A value that starts with a title, such
    as `Verbs:lemma,PRS,PST`, applies only to that worksheet."""
    encoding: str = "utf-8"
    sheets: str | Sequence[str] = ()
    """The titles of the worksheets to read."""

    def columns_for(self, title: str) -> str | None:
        general = None
        for option in _several(self.columns):
            start, colon, rest = option.partition(":")
            if not colon or "lemma" not in rest.lower():
                general = option
            elif start.casefold() == title.casefold():
                return rest
        return general


class Page(NamedTuple):
    name: str
    """The name that messages use, such as `words.xlsx, sheet Verbs`."""
    lines: list[Line]
    title: str = ""

    def leave_out(self, cause: str) -> None:
        advice = f"to read it, give --sheet {shlex.quote(self.title)}"
        warnings.warn(f"{self.name} is left out: {cause}; {advice}", InputWarning, stacklevel=4)


def read_pages(data: bytes, name: str, options: ReadOptions) -> list[Page]:
    """The pages of a file. A workbook gives the worksheets that `options` names or, if it names
    none, the visible worksheets that hold a table."""
    if identify(data) != FileType.XLSX:
        if data.count(b"\n") > 2 * MAX_FORMS:  # Up to half of the lines may be blank.
            raise LimitError(f"{name} brings the rows past {MAX_FORMS:,}, the limit")
        return [Page(name, list(decode_lines([data], name, options.encoding)))]
    book = read_workbook(data, name)
    pages = {
        tab.title.casefold(): Page(f"{name}, sheet {tab.title}", tab.lines, tab.title)
        for tab in book
    }
    if titles := [title.casefold() for title in _several(options.sheets)]:
        if not (chosen := [page for title, page in pages.items() if title in titles]) or len(
            chosen
        ) < len(set(titles)):
            missing = next(title for title in titles if title not in pages)
            raise InputError(
                f"{name} has no sheet {missing!r}; it has {', '.join(t.title for t in book)}"
            )
        return chosen
    visible = [page for page, tab in zip(pages.values(), book, strict=True) if not tab.is_hidden]
    tables = [page for page in visible if any("\t" in line.strip() for _, line in page.lines)]
    tables = tables or visible[:1] or [Page(name, [])]
    for page in pages.values():
        if page.lines and page not in tables:
            page.leave_out("it has no table" if page in visible else "it is hidden")
    return tables


def _several(given: str | Sequence[str] | None) -> Sequence[str]:
    return [given] if isinstance(given, str) else given or ()
