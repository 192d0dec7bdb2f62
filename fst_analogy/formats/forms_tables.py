"""Paralex's and CLDF's forms tables, whose lexemes and cells may be identifiers."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from rapidfuzz.distance import Indel

from fst_analogy.errors import InputError
from fst_analogy.formats.fields import Record, find_delimiter, records_of
from fst_analogy.formats.headings import plain
from fst_analogy.formats.shapes import Profile
from fst_analogy.formats.text import Line, read_lines
from fst_analogy.glosses import categories

_log = logging.getLogger(__name__)

_LEXEMES = "lexeme", "lexeme id", "lemma", "lemma id", "headword", "entry id"
_CELLS = "cell", "cell id", "paradigm cell", "features", "tags", "inflection"
_FORMS = "orth form", "form", "value", "phon form", "segments"
_SPACED = "phon form", "segments"
_NO_FORM, _UNKNOWN = "#DEF#", "#MISSING#"
_HOMONYM = re.compile(r"(?<=[^\W\d_])([_.:#-]?\d+|[_:#][A-Za-z]+\d*)+$")
_GLOSSED = re.compile(r"(.+?)[._:\s-]((?:[1-4]?[A-Z]+|[1-4])(?:[._;\s-](?:[1-4]?[A-Z]+|[1-4]))*)")
_CITATION = {"inf", "nfin", "infinitive", "nom", "abs", "sg", "m", "masc", "indf", "n", "v", "adj"}
_ALIKE = 0.5

Row = tuple[int, str, str, str, str]
"""A line's number, lemma, form, tags and count."""


def read_forms_table(lines: Sequence[Line], name: str) -> Iterator[Row] | None:
    """None for any other file. The table of lexemes, cells or parameters beside it gives labels."""
    top = [line for _, line in lines[:10]]
    names = ({*map(plain, re.split("[\t,;]", line[:2000]))} for line in top)
    for at, found in enumerate(names):
        is_paralex = {"lexeme", "cell"} <= found and found & {"form id", "orth form", "phon form"}
        if is_paralex or ("language id" in found and found & {"parameter id", *_LEXEMES}):
            header, *records = records_of(lines[at:], find_delimiter(top[at : at + 1], 3), name)
            return _rows(list(map(plain, header[1])), records, name)
    return None


def _rows(header: list[str], records: Sequence[Record], name: str) -> Iterator[Row]:
    def column(*headings: str) -> tuple[str, list[str]]:
        for heading in headings:
            if heading in header and any(own := [f[header.index(heading)] for _, f in records]):
                return heading, own
        return "", []

    if len(languages := sorted(set(column("language id")[1]))) > 1:
        raise InputError(f"{name} has several languages ({', '.join(languages[:4])}); keep one")
    kind, forms = column(*_FORMS)
    forms = [f.replace(" ", "") if kind in _SPACED else f for f in forms]
    forms = ["" if form == _UNKNOWN else form for form in forms]
    lexemes, cells = column(*_LEXEMES)[1], column(*_CELLS, "gloss")[1]
    parameters = _labelled(column("parameter id")[1], name, "parameters")
    glossed = list(map(_GLOSSED.fullmatch, parameters))
    if not lexemes and all(glossed) and not column(*_CELLS)[1]:
        lexemes, cells = ([found[n] for found in glossed if found] for n in (1, 2))
    elif not lexemes:
        lexemes = parameters
    elif not column(*_CELLS)[1]:
        cells = parameters or cells
    if cells and Profile(cells[:500]).is_numbers:
        cells = _labelled(cells, name, "cells")
    if not (forms and lexemes and cells) or Profile(cells[:500]).is_numbers:
        raise InputError(
            f"{name} is a Paralex or CLDF table, but does not name each form's lexeme and cell; "
            f"add the columns Lexeme and Cell, such as go and 1SG.PST"
        )
    lemmas = _lemmas(lexemes, forms, cells, name)
    _log.info(f"{name} is read as a forms table: {lemmas[0]!r}, {forms[0]!r}, {cells[0]!r}")
    counts = column("frequency")[1] or [""] * len(forms)
    return zip((number for number, _ in records), lemmas, forms, cells, counts, strict=True)


def _labelled(identifiers: list[str], name: str, table: str) -> list[str]:
    path = Path(name).with_name(Path(name).name.replace("forms", table))
    if path == Path(name) or not identifiers or not path.is_file():
        return identifiers
    lines = read_lines(path)
    delimiter = find_delimiter([line for _, line in lines[:1]], 2)
    header, *rows = [fields for _, fields in records_of(lines, delimiter, str(path))] or [[]]
    places = {plain(heading): at for at, heading in enumerate(header)}
    key, label = (
        next((places[n] for n in names if n in places), None)
        for names in (("id", f"{table[:-1]} id"), ("label", "name", "lemma"))
    )
    labels = {} if key is None or label is None else {row[key]: row[label] for row in rows}
    return [labels.get(identifier) or identifier for identifier in identifiers]


def _lemmas(lexemes: list[str], forms: list[str], cells: list[str], name: str) -> list[str]:
    """A lexeme's label, or its identifier, if these are words; else its citation form."""
    paradigms: dict[str, dict[str, str]] = defaultdict(dict)
    for lexeme, form, cell in zip(lexemes, forms, cells, strict=True):
        if form not in ("", _NO_FORM):
            paradigms[lexeme].setdefault(cell, form)
    labels = [_HOMONYM.sub("", label) for label in _labelled(lexemes, name, "lexemes")]
    sample = list(zip(lexemes, labels, strict=True))[:: 1 + len(labels) // 500]
    likeness = [
        max(Indel.normalized_similarity(label, form) for form in paradigms[lexeme].values())
        for lexeme, label in sample
        if lexeme in paradigms
    ]
    if fmean(likeness or [1]) >= _ALIKE and len(set(labels)) > len(paradigms) / 2:
        return labels
    having = Counter(cell for paradigm in paradigms.values() for cell in paradigm)
    lengths = Counter[str]()
    for paradigm in paradigms.values():
        lengths.update({cell: len(form) for cell, form in paradigm.items()})

    def rank(cell: str) -> tuple[bool, bool, float]:
        is_usual = {c.lower() for c in categories(cell.split(";"))} <= _CITATION
        return 2 * having[cell] < max(having.values()), not is_usual, lengths[cell] / having[cell]

    order = sorted(having, key=rank)
    _log.info(f"{name}: lexemes are identifiers, so each one's {order[0]!r} is its lemma")
    cited = {x: own[next(c for c in order if c in own)] for x, own in paradigms.items()}
    return [cited.get(lexeme, lexeme) for lexeme in lexemes]
