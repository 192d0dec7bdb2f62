"""Renders tables of words as HTML, for Jupyter or as a page that needs no script or other file."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from typing import NamedTuple

from fst_analogy.errors import LimitError
from fst_analogy.formats.files.saving import save
from fst_analogy.limits import MAX_PAGE_CELLS
from fst_analogy.records import Analogy, Source, StrPath


class Cell(NamedTuple):
    words: Sequence[str]
    source: Source
    confidence: float = 1.0
    """A number from 0 to 1. The higher it is, the deeper the cell's colour."""
    note: str = ""
    analogy: Analogy | None = None


class Panel(NamedTuple):
    """One table of a view. `cells` maps (row, column) to a cell, and leaves out empty cells."""

    caption: str
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Mapping[tuple[int, int], Cell]
    notes: Sequence[tuple[str, str]] = ()
    """Pairs of a heading and a text, which are shown under the table."""


def check_cells(count: int, remedy: str) -> None:
    if count > MAX_PAGE_CELLS:
        raise LimitError(f"a page holds at most {MAX_PAGE_CELLS:,} cells; {remedy}")


@dataclass(frozen=True, repr=False)
class View:
    """Tables that Jupyter displays directly. `page` and `save` give them as an HTML document."""

    title: str
    panels: Sequence[Panel]
    shading: str
    """The words in the legend that say what a deeper colour means."""

    def page(self) -> str:
        return (
            '<!doctype html>\n<html>\n<head>\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            '<meta http-equiv="Content-Security-Policy" '
            "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
            f"<title>{escape(self.title)}</title>\n</head>\n"
            f"<body>\n{self._repr_html_()}</body>\n</html>\n"
        )

    def save(self, path: StrPath, overwrite: bool = False) -> None:
        save(path, self.page().encode(), overwrite)

    def __repr__(self) -> str:
        return f"<View of {self.title}>"

    def _repr_html_(self) -> str:
        style = files(__package__).joinpath("page.css").read_text("utf-8")
        sources = sorted({cell.source for panel in self.panels for cell in panel.cells.values()})
        keys = "".join(f'<span class="{source}">{source}</span> ' for source in sources)
        shading = escape(self.shading) * (sources != ["attested"])
        # The two `ignore` classes keep MathJax from typesetting a word with dollar signs.
        return (
            f'<div class="fst-analogy tex2jax_ignore mathjax_ignore">\n<style>\n{style}</style>\n'
            f'<p class="legend">{keys}{shading}</p>\n{"".join(map(_table, self.panels))}</div>\n'
        )


def _text(text: str) -> str:
    """Wraps the text in `<bdi>`, so that its writing direction cannot affect its neighbours."""
    return f"<bdi>{escape(text)}</bdi>"


def _table(panel: Panel) -> str:
    letters = [c for cell in panel.cells.values() for c in cell.words[0]]
    kinds = [unicodedata.bidirectional(c) for c in letters]
    direction = "rtl" if kinds.count("R") + kinds.count("AL") > kinds.count("L") else "ltr"
    head = "".join(f'<th scope="col">{_text(name)}</th>' for name in panel.columns)
    body = "".join(
        f'<tr><th scope="row">{_text(name)}</th>'
        + "".join(_cell(panel.cells.get((row, column))) for column in range(len(panel.columns)))
        + "</tr>\n"
        for row, name in enumerate(panel.rows)
    )
    return (
        f'<table dir="{direction}">\n<caption>{_text(panel.caption)}</caption>\n'
        f"<thead><tr><td></td>{head}</tr></thead>\n<tbody>\n{body}</tbody>\n</table>\n"
        + "".join(f'<p class="note"><b>{_text(a)}:</b> {_text(b)}</p>\n' for a, b in panel.notes)
    )


def _cell(cell: Cell | None) -> str:
    if cell is None:
        return '<td class="empty"></td>'
    parts = [f"<b>{', '.join(map(_text, cell.words))}</b>"]
    if cell.note:
        parts.append(f" <i>{_text(cell.note)}</i>")
    if cell.analogy:
        a, b, c, d = map(_text, cell.analogy[:4])
        parts.append(f'<small title="{escape(cell.analogy.route)}">{a} : {b} :: {c} : {d}</small>')
    return (
        f'<td class="{cell.source}" style="--sure:{cell.confidence:.2f}" title="{cell.source}">'
        f"{''.join(parts)}</td>"
    )
