"""Reads CoNLL-U, the format of Universal Dependencies, which gives each word ten fields."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from fst_analogy.errors import InputError
from fst_analogy.formats.files.decoding import Line
from fst_analogy.formats.tables.fields import split_line
from fst_analogy.formats.tokens import Chunk, Token
from fst_analogy.tags.sets import NO_TAGS

UNSPECIFIED = "_"
FIELDS = 10
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(FIELDS)
TYPO = "Typo=Yes"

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
    correct: str = ""
    """How the word should be spelt, or empty for a typo that the file does not correct."""
    typed: str = ""
    """The word as it was typed. If a stray space cut it, as in `note book`, the first piece holds
    the whole text here, and the later pieces hold an empty string."""

    @property
    def tags(self) -> str:
        """UPOS and FEATS, without `Typo=Yes`, which describes one token and not its cell."""
        given = (t for t in (self.upos, *self.feats.split("|")) if t not in (UNSPECIFIED, TYPO))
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
    """The ten fields of a word's line. The result is None for a comment, a blank line, a multiword
    token's range or an empty node."""
    fields = _fields(line)
    return fields if fields and fields[ID].isdigit() else None


def _fields(line: str) -> list[str] | None:
    if not line.strip() or _is_comment(line):
        if line.startswith(_COLUMNS) and not line.rstrip().endswith(f"= {_NAMES}"):
            raise InputError("this is CoNLL-U Plus; give the ten columns of CoNLL-U")
        return None
    fields = split_line(line, "\t") if line[0] == '"' else [f.strip() for f in line.split("\t")]
    while len(fields) > FIELDS and not fields[-1]:
        fields.pop()
    if len(fields) != FIELDS or not _ID.fullmatch(fields[ID]):
        raise InputError(
            f"expected CoNLL-U's {FIELDS} fields between tabs, with a number first; "
            f"found {len(fields)}, in {line[:40]!r}"
        )
    return [field or UNSPECIFIED for field in fields]


def is_fragment(fields: Sequence[str]) -> bool:
    """Whether this is a later piece of a word that a stray space has cut, such as `note book`."""
    return fields[DEPREL].partition(":")[0] == "goeswith"


def correct_form(fields: Sequence[str]) -> str | None:
    found = re.search(r"(?:^|\|)CorrectForm=([^|]+)", fields[MISC])
    return found[1] if found else None


def read_words(lines: Iterable[Line], name: str) -> list[Word]:
    words: list[Word] = []
    head = 0
    for number, line in lines:
        try:
            fields = word_fields(line)
        except InputError as error:
            raise InputError(f"{name}, line {number}: {error}") from None
        if not fields:
            continue
        form, lemma = fields[FORM], fields[LEMMA]
        if is_fragment(fields) and words:
            first = words[head]
            typed, whole = f"{first.typed} {form}", first.typed.replace(" ", "") + form
            correct = first.correct if first.correct != first.form else ""
            words[head] = first._replace(
                typed=typed, correct=correct or whole * (whole == first.lemma)
            )
            words.append(
                Word(number, form, lemma * (lemma != UNSPECIFIED), fields[UPOS], fields[FEATS])
            )
            continue
        # A lemma of `_` means that none is given, unless the form is `_` too. A form of `_` with
        # any other lemma means that the form is not given, so that lemma is dropped as well.
        lemma *= (lemma == UNSPECIFIED) == (form == UNSPECIFIED)
        correct = correct_form(fields) or form * (TYPO not in fields[FEATS].split("|"))
        head = len(words)
        words.append(Word(number, form, lemma, fields[UPOS], fields[FEATS], correct, form))
    return words


def read_chunks(lines: Iterable[Line]) -> Iterator[Chunk]:
    """Yields the text's chunks, each of which is a run of tokens with no space between them.

    The lines must have passed `read_words`, as an error here would not name its line.
    """
    chunk: list[Token] = []
    pending, is_spaced = 0, True
    for fields in filter(None, (_fields(line) for _, line in lines)):
        first, _, last = fields[ID].partition("-")
        if "." in first:  # An empty node is not in the text.
            continue
        form, part = fields[FORM], fields[UPOS].removeprefix(UNSPECIFIED)
        if pending:
            text, words, parts = chunk[-1]
            chunk[-1] = Token(text, (*words, form), (*parts, part))
            pending -= 1
            continue
        if chunk and (is_spaced or first == "1"):
            yield tuple(chunk)
            chunk = []
        pending = max(0, int(last) - int(first) + 1) if last else 0
        chunk.append(Token(form, (), ()) if pending else Token(form, (form,), (part,)))
        is_spaced = "SpaceAfter=No" not in fields[MISC]
    if chunk and not pending:
        yield tuple(chunk)
