"""Splits lines into fields: at tabs, or as a spreadsheet's CSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from fst_analogy.errors import InputError
from fst_analogy.formats.files.decoding import Line
from fst_analogy.formats.files.workbooks import BREAK
from fst_analogy.formats.tables.headings import role_of

Record = tuple[int, list[str]]
"""The number of the line on which a row starts, and the row's fields."""

BRACKETED_TAG = r"[A-Z]\((?:[A-Z0-9,;+.]|\([A-Z0-9,;+.]*\))*\)"
"""Matches the end of a tag such as `NOM(1,SG)`. A comma or a semicolon inside the brackets does not
separate fields, even if the field is not quoted."""

_ALL_QUOTED = re.compile(r'"[^\t]*"(\t("[^\t]*")?)*\s*')
_BESIDE_A_WORD = [
    re.compile(r"^(\d+[.)]?|[-*•]) +(\S)"),
    re.compile(r"([^\s,;]) +(\d+(?:[.,]\d+)?$)"),
    re.compile(r"^([^\sA-Z,;]\S*[^\s,;]) +([A-Z]+$)"),
]


def find_delimiter(lines: Sequence[str], width: int) -> str:
    """Chooses a tab if most lines have one. Otherwise it chooses the comma or the semicolon,
    whichever gives more lines at least `width` fields."""
    sample = [line[:2000] for line in lines[:500] if not line.startswith("#")] or lines[:500]
    if 2 * sum("\t" in line for line in sample) >= len(sample):
        return "\t"
    if header := re.match('"?lemma"?([,;])', sample[0], re.IGNORECASE):
        return header[1]

    def score(delimiter: str) -> tuple[int, int]:
        lines = (re.sub(BRACKETED_TAG, "", line[:2000]) for line in sample)
        rows = (next(csv.reader([line], delimiter=delimiter)) for line in lines)
        widths = Counter(len(row) for row in rows if len(row) >= width)
        return widths.total(), max(widths.values(), default=0)

    # On a tie the comma wins, because a file with commas may have unquoted tags such as `V;PST`.
    best = max(",;", key=score)
    spaced = sum(bool(re.match(r"[^\s;]+ +[^;]+ [A-Z.]+;", line[:600])) for line in sample)
    if best == ";" and 2 * spaced > len(sample):
        # The file has spaces where tabs belong, and its semicolons are only those inside tags.
        return "\t"
    if 2 * score(best)[0] >= len(sample):
        return best
    return find_delimiter(lines, 2) if width > 2 else "\t"


def tabs_for_spaces(lines: Sequence[Line]) -> Sequence[Line]:
    """Puts a tab between each word and the number, bullet or tag beside it.

    This is done only if most lines are like `1. go`, `- go`, `go 12` or `go V`.
    """
    sample = [line[:300].strip() for _, line in lines[:500]]
    for beside in _BESIDE_A_WORD:
        if 2 * sum(bool(beside.search(line)) for line in sample) > len(sample):
            parted = [(n, beside.sub(r"\1\t\2", line.strip()[:1000], 1)) for n, line in lines]
            # A first line that did not match may be a header of two words, such as `word count`.
            (number, first), *rest = parted
            is_header = "\t" not in first and first.count(" ") == 1 and role_of(first.split()[0])
            return [(number, first.replace(" ", "\t") if is_header else first), *rest]
    return lines


def uses_quotes(lines: Sequence[Line], delimiter: str) -> bool:
    """Whether quotation marks enclose fields, as in CSV, and are not part of the words.

    With commas or semicolons they always do. With tabs they do only if every field is quoted, or if
    the rows line up better that way, as they do where a quoted note holds a line break.
    """
    if delimiter != "\t":
        return True
    body = [line for _, line in lines if "\t" in line.strip()] or [line for _, line in lines]
    if all(_ALL_QUOTED.fullmatch(line[:100_000]) for line in body):
        return True
    if not any(line.startswith('"') or '\t"' in line for _, line in lines):
        return False
    try:
        widths = {len(fields) for _, fields in _csv_records(lines, "\t", "")}
    except InputError:
        return False
    return len(widths) < len({line.count("\t") for _, line in lines})


def split_records(lines: Sequence[Line], delimiter: str, name: str) -> list[Record]:
    """The stripped fields of each row that is not empty. A quoted field may run over lines."""
    if uses_quotes(lines, delimiter):
        records = _csv_records(lines, delimiter, name)
    else:
        records = ((number, list(map(str.strip, line.split("\t")))) for number, line in lines)
    return [record for record in records if any(record[1])]


def split_line(line: str, delimiter: str) -> list[str]:
    return next((fields for _, fields in split_records([(1, line)], delimiter, "")), [])


def _csv_records(lines: Sequence[Line], delimiter: str, name: str) -> Iterator[Record]:
    def texts() -> Iterator[str]:
        for at, (_, line) in enumerate(lines):
            starts_row = at == done
            if starts_row and line.strip().lower() == f"sep={delimiter}":  # Excel may write this.
                line = ""
            elif starts_row and line.startswith("#") and f'{delimiter}"' not in line:
                line = line.replace('"', "'")  # A comment need not close its quotes.
            if "(" in line:
                line = re.sub(BRACKETED_TAG, lambda tag: tag[0].replace(delimiter, "\0"), line)
            yield f"{line.strip(' ')}\n"

    reader, done = csv.reader(texts(), delimiter=delimiter, skipinitialspace=True, strict=True), 0
    try:
        for row in reader:
            yield (
                lines[done][0],
                [f.strip().replace("\n", BREAK).replace("\0", delimiter) for f in row],
            )
            done = reader.line_num
    except csv.Error as error:
        place = f"{name}, line {lines[done][0]}: " * bool(name)
        raise InputError(f"{place}bad quoting ({error})") from None


def unquote(tags: str) -> str:
    """Strips the quotes that spreadsheets put around a field with a semicolon, even between
    tabs."""
    return tags[1:-1] if len(tags) > 2 and tags[0] == tags[-1] == '"' else tags
