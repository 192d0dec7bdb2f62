"""CoNLL-U, the format of Universal Dependencies: a word on each line, in ten fields."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from fst_analogy.errors import InputError
from fst_analogy.formats.fields import is_quoted, split_line
from fst_analogy.formats.text import Line
from fst_analogy.tags import NO_TAGS

UNSPECIFIED = "_"
FIELDS = 10
ID, FORM, LEMMA, UPOS, XPOS, FEATS = range(6)

_ID = re.compile(r"\d+([-.]\d+)?")
_LINE = re.compile(r'\s*"?\d+([-.]\d+)?"? *(\t[^\t]*){5}\t *"?(\d+|_)?"? *(\t[^\t]*){3}\s*')
_COLUMNS = "# global.columns ="
_NAMES = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"


class Word(NamedTuple):
    line: int
    form: str
    lemma: str
    """Empty where the file does not give it."""
    upos: str
    feats: str

    @property
    def tags(self) -> str:
        given = (field for field in (self.upos, self.feats) if field != UNSPECIFIED)
        return "|".join(given) or NO_TAGS


def is_conllu(lines: Sequence[Line]) -> bool:
    if lines and lines[0][1].startswith(_COLUMNS):
        return True
    body = [line for _, line in lines[:500] if not _is_comment(line)]
    words = [line for line in body if _LINE.fullmatch(line[:5000])]
    # A table of ten columns may number its rows too, but has no underscores or features.
    return 2 * len(words) > len(body) and any("\t_" in line or "=" in line for line in words)


def _is_comment(line: str) -> bool:
    return line.lstrip(' "').startswith("#")


def word_fields(line: str) -> list[str] | None:
    """None for a comment, a blank line, a multiword token's range or an empty node."""
    if not line.strip() or _is_comment(line):
        if line.startswith(_COLUMNS) and not line.rstrip().endswith(f"= {_NAMES}"):
            raise InputError("this is CoNLL-U Plus; give the ten columns of CoNLL-U")
        return None
    fields = split_line(line, "\t", is_quoted(line))
    while len(fields) > FIELDS and not fields[-1]:
        fields.pop()
    if len(fields) != FIELDS or not _ID.fullmatch(fields[ID]):
        raise InputError(
            f"expected CoNLL-U's {FIELDS} fields between tabs, with a number first; "
            f"found {len(fields)}, in {line[:40]!r}"
        )
    return [field or UNSPECIFIED for field in fields] if fields[ID].isdigit() else None


def read_words(lines: Iterable[Line], name: str) -> Iterator[Word]:
    for number, line in lines:
        try:
            fields = word_fields(line)
        except InputError as error:
            raise InputError(f"{name}, line {number}: {error}") from None
        if fields:
            form, lemma = fields[FORM], fields[LEMMA]
            # Only an underscore has an underscore for its lemma, or for its form.
            if (lemma == UNSPECIFIED) != (form == UNSPECIFIED):
                lemma = ""
            yield Word(number, form, lemma, fields[UPOS], fields[FEATS])
