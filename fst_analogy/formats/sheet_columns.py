"""Tells a wide sheet from other files, and finds what each of its columns holds."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from statistics import fmean

from rapidfuzz import fuzz

from fst_analogy.errors import InputError
from fst_analogy.formats.fields import Record, find_delimiter, records_of
from fst_analogy.formats.headings import Role, likely_role_of, plain, role_of
from fst_analogy.formats.shapes import Profile, Shape, shape
from fst_analogy.formats.sheets import GUESSES, Sheet, forms_in, from_text, part_tag
from fst_analogy.formats.text import Line
from fst_analogy.formats.workbooks import BREAK
from fst_analogy.glosses import categories
from fst_analogy.limits import MOST_TRAITS
from fst_analogy.schema import features
from fst_analogy.tags import join_tags, parse_tags, part_of_speech, word_class

_log = logging.getLogger(__name__)

_TOP, _SAMPLE = 10, 300
_ALIKE = 62
"""The least mean percentage of a lemma that the forms in a column match."""
_TRAIT = re.compile(
    r"((inflection(al)?|noun|verb|conjugation|declension) )?(class|type|group)|gender|genus"
    r"|declension|conjugation|animacy|transitivity|aspect|paradigm|tone"
)
_ASIDE = re.compile(
    r"(ipa|pronunciation|phonetic|transliteration|transcription|stem|root|example|english|etymology"
    r"|definition|remark|speaker|reference|page|date|checked|status|audio)s?( \w+)?"
)
_GRAMMAR = re.compile(
    r"[mfn]|[spd]|inf(initive)?|sing(ular)?|plur(al)?|dual|past|pres(ent)?|future|pret(erite?)?"
    r"|(im|plu)?perf(ect)?|ptcp|participle|gerund|supine|\w{2,}(ative|itive)|subj(unctive)?"
    r"|(in)?definite|conditional|instrumental|oblique|1st|2nd|3rd|person",
    re.IGNORECASE,
)


def find_sheet(
    lines: Sequence[Line], name: str, title: str, is_one: bool
) -> tuple[Sheet, list[int]] | None:
    """The sheet and its rows' numbers. Where it `is_one` of several, its title gives its tags a
    part of speech."""
    top = [line for _, line in lines[:_SAMPLE] if re.search("[\t,;]", line)]
    delimiter = find_delimiter(top, 2)
    # The sample may end inside a quoted note.
    for end in range(_SAMPLE, _SAMPLE + _TOP):
        with suppress(InputError):
            sample = records_of(lines[:end], delimiter, name)
            break
    else:
        return None
    if not _read(sample, name, title):
        return None
    if not (sheet := _read(records := records_of(lines, delimiter, name), name, title)):
        return None
    if is_one and sheet.part is None:
        sheet.tags = [
            t if not t or part_of_speech(parse_tags(t)) else f"{part_tag(title)};{t}"
            for t in sheet.tags
        ]
    _report(sheet, name)
    return sheet, [number for number, _ in records[len(sheet.head) :]]


def _read(records: Sequence[Record], name: str, title: str) -> Sheet | None:
    rows = [list(map(from_text, fields)) for _, fields in records]
    starts = [
        at for at, row in enumerate(rows[:_TOP]) if sum(map(bool, row)) > 1 and row[0][:2] != "# "
    ]
    for start in starts[:3]:
        end = start + 1
        while end < min(start + 3, len(rows) - 1) and _continues(rows[end - 1], rows[end]):
            end += 1
        try:
            if sheet := _with_header(rows, start, end, title):
                return sheet
        except InputError as error:
            raise type(error)(f"{name}, line {records[start][0]}: {error}") from None
        if sum(map(bool, rows[start])) > 2:
            break
    return None


def _continues(upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Whether headings such as `Present` span the columns under them, `1sg` and `2sg`."""
    labels = list(filter(None, lower))
    spans = any(b and not a for a, b in zip(upper, lower, strict=True))
    is_labels = (
        len(set(labels)) < len(labels) or not lower[next(at for at, a in enumerate(upper) if a)]
    )
    return spans and is_labels and 2 * sum(map(_is_gloss, labels)) >= len(labels)


def _with_header(rows: list[list[str]], start: int, end: int, title: str) -> Sheet | None:
    *uppers, last = rows[start:end]
    spread = [_spread(row) for row in uppers]
    own = [next(filter(None, reversed(column)), "") for column in zip(*uppers, last, strict=True)]
    body = rows[end:]
    columns = [Profile(fields) for fields in zip(*body[:: 1 + len(body) // _SAMPLE], strict=True)]
    roles = list(map(likely_role_of, own))
    if not body or Role.TAGS in roles or (Role.FORM in roles and Role.LEMMA in roles):
        return None
    is_aside = [
        role_of(text) in (Role.OTHER, Role.GLOSS)
        or text == GUESSES
        or bool(_ASIDE.fullmatch(plain(text)))
        for text in own
    ]
    words = [
        at
        for at, column in enumerate(columns)
        if column.filled and not (is_aside[at] or column.is_numbers or column.is_identifiers)
    ]
    named = [at for at in words if roles[at] in (Role.LEMMA, Role.FORM) or word_class(own[at])]
    named.sort(key=lambda at: plain(own[at]) != Role.LEMMA)
    varied = [at for at in words if _variety(columns[at]) > 0.7]
    if not (firsts := [at for at in [*named, *words] if at in varied][:3]):
        return None
    is_named = any(plain(text) == Role.LEMMA for text in own)
    if any(columns[at].share(Shape.TAGS) > 0.5 for at in words) and not is_named:
        return None
    # Without a heading to say so, the lemma is the first column that the others look like.
    alikes = {
        at: [o for o in words if o != at and _are_forms(columns[at], columns[o])] for at in firsts
    }
    lemma = firsts[0] if firsts[0] in named else max(firsts, key=lambda at: bool(alikes[at]))
    alike = alikes[lemma]
    traits = [
        at for at, text in enumerate(own) if _TRAIT.fullmatch(plain(text)) and at not in alike
    ]
    part = next((at for at in words if roles[at] == Role.PART), None)
    headings = [
        " ".join(filter(None, (*(row[at] for row in spread), last[at]))) if last[at] else own[at]
        for at in range(len(own))
    ]
    free = [
        at
        for at, text in enumerate(own)
        if text and not is_aside[at] and at not in (lemma, part, *traits)
    ]
    used = {c.casefold() for at in alike for c in categories(re.split("[;|]", headings[at]))}
    cells = [
        at
        for at in free
        if at in alike
        or (_is_gloss(own[at], used) and not columns[at].is_numbers and _variety(columns[at]) > 0.3)
    ]
    glossed = sum(_is_gloss(own[at]) for at in cells)
    is_a_row = own[lemma] and fmean([_match(own[lemma], own[at]) for at in cells] or [0]) >= _ALIKE
    # In a long table with no header, the first row's tags look like headings.
    is_tagged = any(_is_gloss(field) for at in cells for field in columns[at].filled[:1])
    if not (alike or named) or (is_a_row and not glossed) or (is_tagged and lemma not in named):
        return None
    if min(len(cells), len(body)) < 2 and not (glossed and lemma in named):
        return None
    if unnamed := [at for at in alike if not own[at]]:
        raise InputError(f"column {unnamed[0] + 1} has forms and no heading")
    traits += [at for at in free if at not in cells and 0 < _variety(columns[at]) <= 0.3]
    tags = [_tags(headings[at]) if at in cells else "" for at in range(len(own))]
    return Sheet(title, rows[:end], rows[end:], lemma, tags, traits[:MOST_TRAITS], part)


def _spread(headings: list[str]) -> list[str]:
    """A merged cell has its text in its first column alone."""
    last = ""
    return [last := heading or last for heading in headings]


def _tags(heading: str) -> str:
    return join_tags(parse_tags(heading.replace(BREAK, " ").strip('"')))


def _variety(column: Profile) -> float:
    return len(set(column.filled)) / len(column.filled) if column.filled else 1


def _is_gloss(heading: str, used: Sequence[str] | set[str] = ()) -> bool:
    """Whether it is made of the names of grammatical categories."""
    own = categories(filter(None, map(str.strip, re.split("[;|]", heading.strip('"')[:200]))))
    known = [c.casefold() in used or bool(features(c) or _GRAMMAR.fullmatch(c)) for c in own]
    return 2 * sum(known) > len(known)


def _match(lemma: str, form: str) -> float:
    """A sentence that has the word in it is no form of it."""
    is_long = len(form) > 3 * len(lemma) + 12 or 2 * len(form) < len(lemma)
    return 0 if is_long else fuzz.partial_ratio(lemma[:99].lower(), form[:99].lower())


def _are_forms(lemmas: Profile, column: Profile) -> bool:
    pairs = zip(lemmas.fields, column.fields, strict=True)
    found = [
        _match(a, b)
        for a, text in pairs
        if a
        for b in forms_in(text, a)[:1]
        if shape(b) != Shape.EMPTY
    ]
    return fmean(found or [0]) >= _ALIKE and _variety(column) > 0.3


def _report(sheet: Sheet, name: str) -> None:
    cells, headings = list(filter(None, sheet.tags)), sheet.headings()
    _log.info(
        f"{name} is read as a wide sheet, with lemmas in column {sheet.lemma + 1} and "
        f"{len(cells):,} columns of forms, from {cells[0]!r} to {cells[-1]!r}"
    )
    for at, heading in enumerate(headings):
        if not sheet.tags[at] and at not in (sheet.lemma, sheet.part) and heading != GUESSES:
            use = "belongs to the lemma" if at in sheet.traits else "is kept out of the grid"
            _log.info(f"{name}: column {at + 1} ({heading[:40]}) {use}")
