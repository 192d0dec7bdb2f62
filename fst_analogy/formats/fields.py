"""Splits lines into fields: at tabs, or as a spreadsheet's CSV."""

import csv
import re
from collections import Counter
from collections.abc import Sequence

from fst_analogy.errors import InputError
from fst_analogy.formats.headings import role_of
from fst_analogy.formats.text import Line
from fst_analogy.formats.workbooks import BREAK

Record = tuple[int, list[str]]

_ALL_QUOTED = re.compile(r'"[^\t]*"(\t("[^\t]*")?)*\s*')
_BROKEN_CELL = re.compile(r'(^|\t)"[^"\t\n]+[\t\n][^"\t\n]+"(\t|\n|$)')
_BESIDE_A_WORD = [
    re.compile(r"^(\d+[.)]?|[-*•]) +(\S)"),
    re.compile(r"([^\s,;]) +(\d+(?:[.,]\d+)?$)"),
    re.compile(r"^([^\sA-Z,;]\S*[^\s,;]) +([A-Z]+$)"),
]
_LONGEST_CSV = 100_000
"""No row is longer, and the CSV reader has a limit of its own."""


def find_delimiter(lines: Sequence[str], width: int) -> str:
    """A tab if most lines have one; else the separator that gives most lines `width` fields."""
    sample = [line for line in lines[:500] if not line.startswith("#")] or lines[:500]
    if 2 * sum("\t" in line for line in sample) >= len(sample):
        return "\t"

    def score(delimiter: str) -> tuple[int, int]:
        rows = (_rejoin_brackets(_csv(line, delimiter, False), delimiter) for line in sample)
        widths = Counter(len(row) for row in rows if len(row) >= width)
        return widths.total(), max(widths.values(), default=0)

    # On a tie the comma wins: tags hold semicolons, and nothing need quote them.
    best = max(",;", key=score)
    spaced = sum(bool(re.match(r"[^\s;]+ +[^;]+ [A-Z.]+;", line[:600])) for line in sample)
    if 2 * score(best)[0] < len(sample) or (best == ";" and 2 * spaced > len(sample)):
        return "\t"  # Spaces for tabs leave only the tags' semicolons, which part no fields.
    return best


def tabs_for_spaces(lines: Sequence[Line]) -> Sequence[Line]:
    """For a list of words whose lines are mostly like `1. go`, `- go`, `go 12` or `go V`."""
    for beside in _BESIDE_A_WORD:
        if 2 * sum(bool(beside.search(line[:300].strip())) for _, line in lines[:500]) > len(
            lines[:500]
        ):
            parted = [(n, beside.sub(r"\1\t\2", line.strip()[:1000], 1)) for n, line in lines]
            # A first line that is not like that may be a header of two words.
            (number, first), *rest = parted
            is_header = "\t" not in first and first.count(" ") == 1 and role_of(first.split()[0])
            return [(number, first.replace(" ", "\t") if is_header else first), *rest]
    return lines


def split_fields(lines: Sequence[Line], delimiter: str, name: str) -> list[Record]:
    """Stripped fields, less any rows and leading columns that are empty throughout."""
    body = [line for _, line in lines if "\t" in line.strip()] or [line for _, line in lines]
    quoted = delimiter == "\t" and all(map(is_quoted, body))
    records = []
    for number, line in lines:
        try:
            fields = split_line(line, delimiter, quoted)
        except InputError as error:
            raise InputError(f"{name}, line {number}: {error}") from None
        if any(fields):
            records.append((number, fields))
    if delimiter == "\t" and not quoted:
        _refuse_broken_cells(lines, name)
    margin = 0
    while records and not any(fields[margin] for _, fields in records):
        margin += 1
    return [(number, fields[margin:]) for number, fields in records] if margin else records


def records_of(lines: Sequence[Line], delimiter: str, name: str) -> list[Record]:
    """For a file whose notes may run over several lines. All records have the same length."""
    if delimiter == "\t":
        rows = [split_line(line, "\t", is_quoted(line)) for _, line in lines]
        numbers = [number for number, _ in lines]
    else:
        texts = (f"{line}\n" for _, line in lines)
        reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True)
        rows, numbers, done = [], [], 0
        try:
            for row in reader:
                rows.append([field.strip().replace("\n", BREAK) for field in row])
                numbers.append(lines[done][0])
                done = reader.line_num
        except csv.Error as error:
            raise InputError(f"{name}, line {lines[done][0]}: bad quoting ({error})") from None
    kept = [
        (n, row)
        for n, row in zip(numbers, rows, strict=True)
        if any(row) and row[0].lower() != "sep="
    ]
    width = max((max(at for at, field in enumerate(row, 1) if field) for _, row in kept), default=0)
    return [(number, row[:width] + [""] * (width - len(row))) for number, row in kept]


def _refuse_broken_cells(lines: Sequence[Line], name: str) -> None:
    """A spreadsheet quotes a cell that holds a tab or a line break, which no word does."""
    for at in (at for at, (_, line) in enumerate(lines) if '"' in line):
        if _BROKEN_CELL.search("\n".join(line[:2000] for _, line in lines[at : at + 2])):
            raise InputError(
                f"{name}, line {lines[at][0]}: a quoted cell holds a tab or a line break"
            )


def is_quoted(line: str) -> bool:
    """Between tabs a quote is part of its word, unless an export has quoted every field."""
    return bool(_ALL_QUOTED.fullmatch(line[:_LONGEST_CSV]))


def split_line(line: str, delimiter: str, quoted: bool = False) -> list[str]:
    if delimiter == "\t" and not quoted:
        fields = line.split("\t")
    elif line.startswith("#") and line.count('"') % 2:
        fields = [line]
    elif line.strip().lower() == f"sep={delimiter}":
        fields = []
    else:
        fields = _rejoin_brackets(_csv(line, delimiter, True), delimiter)
    return list(map(str.strip, fields))


def unquote(tags: str) -> str:
    """Spreadsheets quote a field with a semicolon in it, even between tabs."""
    return tags[1:-1] if len(tags) > 2 and tags[0] == tags[-1] == '"' else tags


def _csv(line: str, delimiter: str, strict: bool) -> list[str]:
    text = line[:_LONGEST_CSV].strip(" ")
    try:
        return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=strict))
    except csv.Error as error:
        raise InputError(f"bad quoting ({error})") from None


def _rejoin_brackets(fields: list[str], delimiter: str) -> list[str]:
    """The separator in an unquoted `NOM(1,SG)` parts no fields."""
    joined, start = [], None
    for field in fields:
        joined.append(field)
        if start is None and re.search(r"[A-Z]\([^)]*$", field[-100:]):
            start = len(joined) - 1
        elif start is not None and field.count(")") > field.count("("):
            joined[start:], start = [delimiter.join(joined[start:])], None
    return joined
