"""Reads Paralex lexicons and CLDF forms tables.

These may name a lexeme or a cell by an identifier, such as `walk_1`, which another table describes.
"""

import json
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from fst_analogy.errors import InputError
from fst_analogy.formats.files.decoding import Line, read_lines
from fst_analogy.formats.files.pages import Page
from fst_analogy.formats.sheets.rows import part_tag
from fst_analogy.formats.tables.fields import find_delimiter, split_records
from fst_analogy.formats.tables.headings import is_citation, plain
from fst_analogy.formats.tables.shapes import Profile, likeness
from fst_analogy.records import Aliases
from fst_analogy.tags.sets import parse_tags, stated_part

_log = logging.getLogger(__name__)

_LEXEMES = "lexeme", "lexeme id", "lemma", "lemma id", "headword", "entry id"
_CELLS = "cell", "cell id", "paradigm cell", "features", "tags", "inflection"
_NO_FORM, _UNKNOWN = "#DEF#", "#MISSING#"
_GLOSSED = re.compile(r"(.+?)[._:\s-]((?:[1-4]?[A-Z]+|[1-4])(?:[._;\s-](?:[1-4]?[A-Z]+|[1-4]))*)")
"""Splits a name such as `walk.1SG.PST` into its lexeme and its cell."""

Entry = dict[str, str]
"""A row's filled fields, by their headings."""


class Form(NamedTuple):
    place: str
    lemma: str
    form: str
    tags: str
    frequency: str
    homonym: int = 0


def is_forms_table(lines: Sequence[Line]) -> bool:
    for _, line in lines[:10]:
        found = {*map(plain, re.split("[\t,;]", line[:2000]))}
        is_paralex = {"lexeme", "cell"} <= found and found & {"form id", "orth form", "phon form"}
        if is_paralex or ("language id" in found and found & {"parameter id", *_LEXEMES}):
            return True
    return False


def package_tables(path: Path) -> dict[str, list[Path]]:
    """The files of each table that a data package's JSON lists."""
    try:
        resources = json.loads("".join(line for _, line in read_lines(path)))["resources"]
        listed = {
            r["name"]: [r["path"]] if isinstance(r["path"], str) else r["path"]
            for r in resources
            if "path" in r
        }
        tables = {name: [path.parent / file for file in files] for name, files in listed.items()}
    except (ValueError, LookupError, TypeError, RecursionError):
        tables = {}
    if "forms" not in tables:
        raise InputError(f"{path} is no Paralex package: its resources have no table named forms")
    for file in (file for files in listed.values() for file in files):
        if Path(file).is_absolute() or ".." in Path(file).parts:
            raise InputError(f"{path} lists {file}, which lies outside its folder")
    return tables


def tables_beside(path: Path) -> dict[str, list[Path]]:
    """Finds the tables, such as `lexemes` and `cells`, that belong with this forms table.

    If a data package in the same folder or the one above lists the forms table, its tables are
    used. Otherwise files are matched by name: `fr_lexemes.csv` belongs with `fr_forms.csv`.
    """
    for package in sorted(
        [*path.parent.glob("*package.json"), *path.parent.glob("../*package.json")]
    ):
        with suppress(InputError):
            tables = package_tables(package)
            if path.resolve() in map(Path.resolve, tables["forms"]):
                return tables
    found = {}
    for table in "lexemes", "cells", "parameters":
        files = [file for file in sorted(path.parent.glob(f"*{table}.[ct]sv*")) if file != path]
        if files := [file for file in files if path.name.startswith(file.name.partition(table)[0])]:
            found[table] = [max(files, key=lambda file: len(file.name))]
    return found


def read_forms(
    pages: Sequence[Page], tables: dict[str, list[Path]], encoding: str
) -> tuple[list[Form], Aliases]:
    """The forms of a lexicon, and the identifiers by which it names its lexemes and cells.

    `pages` are the files of one forms table. `tables` has the files that describe its identifiers,
    under the keys `lexemes`, `cells` and `parameters`.
    """
    name = pages[0].name
    rows = {f"{p.name}, line {n}": row for p in pages for n, row in _entries(p, is_forms_table)}
    if len(languages := sorted({row.get("language id", "") for row in rows.values()} - {""})) > 1:
        raise InputError(f"{name} has several languages ({', '.join(languages[:4])}); keep one")
    lexemes, cells, parameters = (
        {
            _first(row, "id", f"{table[:-1]} id"): row
            for path in tables.get(table, ())
            for _, row in _entries(Page(str(path), read_lines(path, encoding)), bool)
        }
        for table in ("lexemes", "cells", "parameters")
    )
    # Where two cells have the same UniMorph tags, only their identifiers tell them apart.
    shared = Counter(cell.get("unimorph") for cell in cells.values())
    aliases, forms = Aliases.none(), []
    for place, row in rows.items():
        lexeme, cell = _lexeme_and_cell(row, parameters)
        about = cells.get(cell, {})
        tags = about.get("unimorph") if shared[about.get("unimorph")] == 1 else None
        tags = tags or (_label(about) if cell.isdecimal() else cell)
        if not (lexeme and tags):
            raise InputError(
                f"{place}: this is a Paralex or CLDF table, but the row does not name its lexeme "
                f"and its cell; add the columns Lexeme and Cell, such as go and 1SG.PST"
            )
        aliases.cells.update({cell: tags} if tags != cell else {})
        part = part_tag(_first(about | lexemes.get(lexeme, {}) | row, "pos"))
        if part and (tags == cell or not stated_part(parse_tags(tags))):
            tags = f"{part};{tags}"
        forms.append(Form(place, lexeme, _spelling(row), tags, row.get("frequency", "")))
    if not forms:
        raise InputError(f"{name} has no rows")
    lemmas = _lemmas(forms, {key: _label(row) for key, row in lexemes.items()}, name)
    sharing, numbers = Counter[str](), {}
    for lexeme, lemma in lemmas.items():
        numbers[lexeme] = sharing[lemma]
        sharing[lemma] += 1
    for _, lexeme, form, tags, *_ in forms:
        for other in lexeme, _label(lexemes.get(lexeme, {})):
            if other and other not in sharing:
                aliases.lemmas.setdefault(other, lemmas[lexeme])
        if sharing[lemmas[lexeme]] > 1 and form:
            aliases.homonyms.setdefault(lexeme, {}).setdefault(tags, form * (form != _NO_FORM))
    forms = [form._replace(lemma=lemmas[form.lemma], homonym=numbers[form.lemma]) for form in forms]
    _log.info(f"{name} is read as a forms table: {', '.join(map(repr, forms[0][1:4]))}")
    return forms, aliases


def _entries(page: Page, is_header: Callable[[list[Line]], bool]) -> Iterator[tuple[int, Entry]]:
    lines = list(dropwhile(lambda line: not is_header([line]), page.lines))
    records = split_records(lines, find_delimiter([line for _, line in lines[:1]], 2), page.name)
    header = [plain(heading) for _, fields in records[:1] for heading in fields]
    for number, fields in records[1:]:
        yield number, {key: text for key, text in zip(header, fields, strict=False) if text}


def _first(row: Entry, *headings: str) -> str:
    return next((row[heading] for heading in headings if heading in row), "")


def _label(row: Entry) -> str:
    return _first(row, "label", "name", "lemma")


def _spelling(row: Entry) -> str:
    """The written form, or else the phonemic one. A defective cell gives `_NO_FORM`."""
    if "defectiveness tag" in row:
        return _NO_FORM
    known = {heading: text for heading, text in row.items() if text != _UNKNOWN}
    sounds = _first(known, "phon form", "segments").replace(" ", "")
    return _first(known, "orth form", "form", "value") or sounds


def _lexeme_and_cell(row: Entry, parameters: dict[str, Entry]) -> tuple[str, str]:
    """In CLDF, the parameter may be the lexeme, the cell, or both, as in `walk.1SG.PST`."""
    lexeme, cell, key = _first(row, *_LEXEMES), _first(row, *_CELLS), row.get("parameter id", "")
    parameter = _label(parameters.get(key, {})) or key
    if not (lexeme or cell) and (glossed := _GLOSSED.fullmatch(parameter)):
        return glossed[1], glossed[2]
    return lexeme or parameter, cell or (lexeme and parameter) or row.get("gloss", "")


def _lemmas(forms: Sequence[Form], labels: dict[str, str], name: str) -> dict[str, str]:
    """Maps each lexeme's identifier to its lemma.

    The lemma is the lexeme's label, or else its identifier, provided that this name is a word and
    that the names as a whole resemble the forms. Otherwise the lemma is the lexeme's form in the
    cell that looks most like a citation form, such as the infinitive.
    """
    paradigms: dict[str, dict[str, str]] = {form.lemma: {} for form in forms}
    for _, lexeme, form, tags, *_ in forms:
        if form not in ("", _NO_FORM):
            paradigms[lexeme].setdefault(tags, form)
    names = {lexeme: labels.get(lexeme) or lexeme for lexeme in paradigms}
    known = {lexeme: own for lexeme, own in paradigms.items() if own}
    signs = set("".join(form.form for form in forms))
    # An identifier such as `walk_1` has signs that no form has. A label such as `ma1` is trusted.
    words = {
        x
        for x, word in names.items()
        if labels.get(x) or all(c in signs or c.isalpha() for c in word)
    }
    likest = (max(own.values(), key=partial(likeness, names[x])) for x, own in known.items())
    if not known or Profile(likest).resembles(Profile(names[lexeme] for lexeme in known)):
        known = {lexeme: own for lexeme, own in known.items() if lexeme not in words}
    having, lengths = Counter[str](), Counter[str]()
    for paradigm in paradigms.values():
        having.update(paradigm.keys())
        lengths.update({tags: len(form) for tags, form in paradigm.items()})

    def rank(tags: str) -> tuple[bool, bool, bool, float]:
        is_rare, is_finite = 2 * having[tags] < max(having.values()), bool(re.search(r"\d", tags))
        return is_rare, not is_citation(tags), is_finite, lengths[tags] / having[tags]

    order = sorted(having, key=rank)
    if known:
        _log.info(f"{name}: {len(known):,} lexemes have no label, so their lemma is {order[0]!r}")
    return names | {x: own[next(tags for tags in order if tags in own)] for x, own in known.items()}
