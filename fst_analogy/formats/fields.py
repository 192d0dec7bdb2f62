"""Splits lines into fields: at tabs, or as a spreadsheet's CSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from fst_analogy.errors import InputError
from fst_analogy.formats.text import Line

Record = tuple[int, list[str]]

_HEADINGS = {
    "lemma": "lemma|lexeme|headword|base|base form|citation form|dictionary form",
    "form": "form|word|word ?form|inflection|inflected|(inflected|surface|target) (form|word)"
    "|surface|target",
    "tags": "tag|tag ?set|(target )?msd|feat|(morphological |morph )?(feature|tag)|feature bundle"
    "|analysis|unimorph",
}
_ALL_QUOTED = re.compile(r'"[^\t]*"(\t("[^\t]*")?)+\s*')


def find_headings(fields: Sequence[str]) -> list[int | None]:
    """Which field is a heading for lemmas, which for forms, and which for tags."""
    names = [re.sub(r"[_\s]+", " ", text[:100].lower()).strip('#" ') for text in fields]
    return [
        next((i for i, name in enumerate(names) if re.fullmatch(f"({heading})s?", name)), None)
        for heading in _HEADINGS.values()
    ]


def find_delimiter(lines: Sequence[Line], width: int) -> str:
    """A tab if most lines have one; else the separator that gives most lines `width` fields."""
    sample = [line for _, line in lines[:500] if not line.startswith("#")]
    if 2 * sum("\t" in line for line in sample) >= len(sample):
        return "\t"

    def score(delimiter: str) -> tuple[int, int]:
        rows = (next(csv.reader([line[:10_000]], delimiter=delimiter)) for line in sample)
        widths = Counter(len(row) for row in rows if len(row) >= width)
        return widths.total(), max(widths.values(), default=0)

    # On a tie the comma wins: tags hold semicolons, and nothing need quote them.
    best = max(",;", key=score)
    spaced = sum(bool(re.match(r"[^\s;]+ +[^;]+ [A-Z.]+;", line[:600])) for line in sample)
    if 2 * score(best)[0] < len(sample) or (best == ";" and 2 * spaced > len(sample)):
        return "\t"  # Spaces for tabs leave only the tags' semicolons, which part no fields.
    return best


def split_fields(lines: Sequence[Line], delimiter: str, name: str) -> Iterator[Record]:
    """Stripped fields, less any rows and leading columns that are empty throughout."""
    records = []
    # Between tabs a quote is part of its word, unless an export has quoted every field.
    body = [line for _, line in lines if "\t" in line.strip()]
    as_csv = delimiter != "\t" or (bool(body) and all(map(_ALL_QUOTED.fullmatch, body)))
    for number, line in lines:
        try:
            fields = [field.strip() for field in _split(line, delimiter, as_csv)]
        except csv.Error as error:
            raise InputError(f"{name}, line {number}: bad quoting ({error})") from None
        if any(fields) and line.strip().lower() != f"sep={delimiter}":
            records.append((number, fields))
    margin = 0
    while records and not any(fields[margin] for _, fields in records):
        margin += 1
    return ((number, fields[margin:]) for number, fields in records)


def _split(line: str, delimiter: str, as_csv: bool) -> list[str]:
    if not as_csv:
        return line.split("\t")
    if line.startswith("#") and line.count('"') % 2:
        return [line]
    return next(csv.reader([line.strip()], delimiter=delimiter, skipinitialspace=True, strict=True))
