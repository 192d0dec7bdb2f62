"""Reads the lists that add empty rows and columns to a paradigm grid."""

import re
from collections.abc import Iterable

from fst_analogy.errors import InputError
from fst_analogy.formats.fields import Record, find_delimiter, find_headings, split_fields
from fst_analogy.formats.text import display_name, read_lines
from fst_analogy.labels import check_text
from fst_analogy.limits import check_word
from fst_analogy.records import StrPath
from fst_analogy.tags import part_of_speech

_PART = re.compile(r"u?pos( tag)?|parts?[ _-]of[ _-]speech|(word )?class|category|tags?", re.I)
_COUNT = re.compile(r"[\d.,\s]*")
_LEMMA, _TAGS = 0, 2
"""Their places among `find_headings`."""


def read_lemmas(path: StrPath, encoding: str = "utf-8") -> list[tuple[str, str | None]]:
    """A lemma on each line, with its part of speech in a second field if known."""
    lines, name = read_lines(path, encoding), display_name(path)
    header, at, records = _body(split_fields(lines, find_delimiter(lines, 2), name), _LEMMA, name)
    named = (number for number, heading in enumerate(header) if _PART.fullmatch(heading))
    part_at = next(named, None) if sum(map(bool, header)) > 1 else 1
    lemmas = []
    for number, fields in records:
        lemma, part = _field(fields, at), _field(fields, part_at)
        try:
            if not lemma:
                raise InputError("the lemma is empty")
            check_word(lemma)
            check_text(lemma)
        except InputError as error:
            raise type(error)(f"{name}, line {number}: {error}") from None
        lemmas.append((lemma, None if _COUNT.fullmatch(part) else part))
    return lemmas


def read_tag_sets(path: StrPath, encoding: str = "utf-8") -> list[str]:
    """A tag set on each line."""
    lines, name = read_lines(path, encoding), display_name(path)
    delimiter = _tag_delimiter("\n".join(text for _, text in lines[:500]))
    header, at, records = _body(split_fields(lines, delimiter, name), _TAGS, name)
    for number, fields in records:
        if delimiter == "," and any(fields[max(len(header), 1) :]) and ";" not in fields[0]:
            raise InputError(f"{name}, line {number}: join the tags with semicolons, like V;PST")
    return [_field(fields, at).strip('",') for _, fields in records]


def _tag_delimiter(sample: str) -> str:
    """A semicolon parts fields only beside a quote, and a comma only outside brackets."""
    if "\t" in sample or ("(" in sample and '"' not in sample):
        return "\t"
    return ";" if re.search('";|;"(?!$|,)', sample, re.MULTILINE) else ","


def _field(fields: list[str], at: int | None) -> str:
    return fields[at] if at is not None and at < len(fields) else ""


def _body(found: Iterable[Record], wanted: int, name: str) -> tuple[list[str], int, list[Record]]:
    """The header, if any; where the wanted field stands; and the records below title and header."""
    records = [record for record in found if not re.match(r"#(\s|$)|```", record[1][0])]
    header: list[str] = []
    at = 0
    for place, (_, fields) in enumerate(records[:5]):
        heading = find_headings(fields)[wanted]
        if heading is not None and _is_header(fields, heading, records[:place]):
            header, at, records = fields, heading, records[place + 1 :]
            break
    if not records:
        raise InputError(f"{name} is empty")
    return header, at, records


def _is_header(fields: list[str], heading: int, above: list[Record]) -> bool:
    """`lemma` and `base` are also words that a list may hold."""
    if others := [text for at, text in enumerate(fields) if text and at != heading]:
        return not any(_COUNT.fullmatch(text) or part_of_speech((text,)) for text in others)
    is_below_title = all(" " in line[0] or line[0].endswith(":") for _, line in above)
    return is_below_title and fields[heading].lower() not in ("base", "bases")
