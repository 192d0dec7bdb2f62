"""Parses what people write in a cell beside its forms: marks of doubt, notes and variants.

`Filme?` is a guess and `*Filmer` is wrong, so neither is learnt from. `Filme!` is confirmed. In
`Filme (rare)` the note is not part of the word. A backslash before a sign makes the sign part of
the word.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fst_analogy.errors import InputError
from fst_analogy.formats.files.workbooks import BREAK, SPREADSHEET_ERROR, UNCALCULATED
from fst_analogy.formats.tables.fields import unquote
from fst_analogy.formats.tables.headings import categories_in
from fst_analogy.formats.tables.shapes import ALIKE, likeness

GUESS = "?"

SIGNS = r"?？؟!*()\[\],;/~\\'#=_.…-"
_UNUSUAL = re.compile(rf"[?？؟!*(\[\\#{BREAK}]|^['=]|_x000|\d[-/.:]|-\d")
_ESCAPED = re.compile(rf"\\([{SIGNS}])")
_HIDDEN = 0x10FF00
"""The first of a range of private-use characters. While a cell is parsed, each escaped sign is
replaced by one of these, so that it is not taken for a mark."""
_REVEALED = dict(enumerate(SIGNS, _HIDDEN))
_VARIANTS = re.compile(r"\s*[,;/]\s*| ~ ")
_NOTE = re.compile(r"(?:^|\s+)(\([^()]*\)|\[[^\[\]]*\])")
_NOTE_IN_A_SHEET = re.compile(r"\s*(\([^()]*\)|\[[^\[\]]*\])|\s+([-–—#]|//)\s.*")
_OPTIONAL_LETTERS = re.compile(r"(?<=\w)\((\w\w?)\)")
_NOTE_WORD = re.compile(r"(?i:ask|check|todo|tbd|unknown|unsure|unattested|missing|not|xxx+)\b")
_UNKNOWN = re.compile(r"[?？؟]+|_|\.{3}|…|#N/A")
_DATE = re.compile(
    r"(\d{1,4}[-/.]){2}\d{1,4}([ T].*)?|\d\d?:\d\d(:\d\d)?|\d\d?-[A-Z][a-z]{2}|[A-Z][a-z]{2}-\d\d"
)
FORMULA = re.compile(r"'*[=+@\t\r]|'*-+[^-]")
"""Matches the start of a text that a spreadsheet would take for a formula, such as `=x` or `-ed`,
even if apostrophes stand before it."""


class Content(NamedTuple):
    forms: Sequence[str] = ()
    doubtful: Sequence[str] = ()
    """The forms that are marked as guessed or wrong, without their marks."""
    has_note: bool = False
    is_confirmed: bool = False


def read_cell(text: str, lemma: str, tags: str, is_wide: bool) -> Content:
    """Splits a cell's text into its forms, and removes their marks and notes.

    A cell of a wide sheet may list variants, such as `learned, learnt`. A long table gives each
    variant a separate row, so a comma there is part of the form.
    """
    if text in ("", lemma) or not (_UNUSUAL.search(text) or (is_wide and not text.isalpha())):
        return Content([text] if text else [])
    if text[-1] == GUESS and text[:-1].isalpha() and GUESS not in lemma:
        # This is a short cut for a plain guess, of which a filled sheet has many.
        return Content([], [text[:-1]])
    check_cell(text, lemma, is_wide)
    if is_wide and (text.lower() == "n/a" or _UNKNOWN.fullmatch(text)):
        return Content(["-"] if text.lower() == "n/a" else [])
    if is_wide and not lemma.startswith('"'):  # Between tabs, Excel quotes a cell with a comma.
        text = unquote(text)
    text = _ESCAPED.sub(lambda m: chr(_HIDDEN + SIGNS.index(m[1])), without_apostrophe(text))
    text = re.sub("_x000[9AD]_", BREAK, text).strip().replace("(?)", GUESS)
    bare = text
    if not re.search(r"[(\[]| [-–—#] ", lemma):
        if is_wide and _OPTIONAL_LETTERS.search(text):  # `Schuh(e)s` is two variants.
            text = BREAK.join(_OPTIONAL_LETTERS.sub(kept, text) for kept in (r"\1", ""))
        bare = (_NOTE_IN_A_SHEET if is_wide else _NOTE).sub("", text).strip()
    forms, doubtful, is_confirmed = list[str](), list[str](), False
    for variant in _variants(bare, lemma, is_wide):
        word, mark = _without_marks(variant, lemma, tags, is_wide)
        word = word.translate(_REVEALED)
        (doubtful if mark == GUESS else forms).append(word)
        is_confirmed |= mark == "!"
    return Content(
        list(filter(None, forms)), list(filter(None, doubtful)), bare != text, is_confirmed
    )


def read_lemma(text: str, row: Iterable[str]) -> str:
    """A wide sheet's lemma without a final note or question mark: `Film (m)` becomes `Film`.

    The ending is kept if a form in the `row` has it too, since it is then part of the word.
    """
    if text.isalpha():
        return text
    text = re.sub("_x000[9AD]_", " ", without_apostrophe(text)).strip()
    if (found := re.fullmatch(r"(.*?\w)(\s+[(\[].*[)\]]|\s*\?)", text)) and not any(
        found[1][-1] + found[2] in form or (len(found[2]) > 2 and found[2] in form) for form in row
    ):
        return found[1]
    return text


def check_cell(text: str, beside: str, is_wide: bool) -> None:
    """Refuses a formula, an error value, a date or a number that stands where a word should.

    `beside` is a related word of the same row, such as the lemma. If it also starts with `=`, or
    also has a digit, then a text that does so is accepted as a word.
    """
    if text == UNCALCULATED or (text[:1] == "=" != beside.lstrip("'")[:1] and len(text) > 2):
        raise InputError(
            "a formula was never calculated; open the file in a spreadsheet and save it"
        )
    if SPREADSHEET_ERROR.fullmatch(text):
        raise InputError(f"{text} is a spreadsheet's error, and no word")
    if (_DATE.fullmatch(text) or (is_wide and text.isdecimal())) and not re.search(r"\d", beside):
        raise InputError(
            f"{text} is a date or a number; format the cell as text, and type it again"
        )


def _variants(text: str, lemma: str, is_wide: bool) -> list[str]:
    """Splits a cell into its variants. In a wide sheet, `learned, learnt` and `learned/learnt` are
    two forms each. `amigo/a` stays whole, because `a` is too short to be a form of the lemma."""
    found: list[str] = []
    for line in filter(None, map(str.strip, text.split(BREAK))):
        forms = list(filter(None, _VARIANTS.split(line))) or [line]
        is_short = 2 * min(map(len, forms)) < min(len(lemma), max(map(len, forms)))
        found += forms if is_wide and not (is_short or _VARIANTS.search(lemma)) else [line]
    return list(dict.fromkeys(found))


def _without_marks(form: str, lemma: str, tags: str, is_wide: bool) -> tuple[str, str]:
    """The form without its marks, and its status: `?` if doubtful, `!` if confirmed, else empty.

    A sign that the lemma has in the same place is part of the word, and not a mark.
    """
    word = form.rstrip("?？؟!* ")
    end, names = form[len(word) :], set(categories_in(tags))
    # UniMorph ends Turkish questions with `?`, and Livonian commands with `!`.
    is_question = end[:1] == "?" and " " in word and names & {"int", "intr", "q"}
    is_command = end[:1] == "!" and not is_wide and "imp" in names
    if end and (is_question or is_command or lemma.endswith(word[-1:] + end[0])):
        word, end = word + end[0], end[1:]
    is_starred = word.startswith(("*", "?")) and word[0] != lemma[:1]
    if end.endswith("!"):
        return word.lstrip("*? ") if is_starred else word, "!"
    # A spreadsheet formula that appends to a guess leaves the mark inside, as in `Filme?n`.
    is_inside = GUESS not in lemma and (GUESS in word[:-1] if is_wide else "? " in word)
    is_doubtful = end or is_starred or is_inside
    return word.lstrip("*? ") if is_starred else word, GUESS if is_doubtful else ""


def is_prose(text: str, lemma: str) -> bool:
    """Whether the text has a sentence's punctuation, or a capitalised word unlike the lemma."""
    if re.search(r"[.:?!] ", text) and not re.search("[.:?!]", lemma):
        return True
    return any(word[0].isupper() and likeness(lemma, word) < ALIKE for word in text.split())


def is_remark(form: str, lemma: str, among_phrases: bool = False) -> bool:
    """Whether a supposed form is a note, such as `ask JS` or `TODO`.

    `among_phrases` says that its column or its row has periphrases, such as `haya sido`.
    """
    is_longer = len(form.split()) > len(lemma.split())
    if not (is_longer or _NOTE_WORD.fullmatch(form) or (form.isupper() and not lemma.isupper())):
        return False
    is_related = any(max(likeness(w, lemma), likeness(lemma, w)) >= ALIKE for w in form.split())
    if among_phrases or not is_longer:
        as_lemma = form[0].lower() + form[1:] if lemma[0].isupper() and is_longer else form
        return not is_related and (is_prose(as_lemma, lemma) or bool(_NOTE_WORD.match(form)))
    return not is_related or is_prose(form, lemma)


def are_phrases(cells: Iterable[tuple[str, str]]) -> bool:
    """Whether the cells, given as (lemma, text), hold periphrases such as `haya sido`.

    At least half of the distinct texts, and at least two, must have more words than their lemmas.
    """
    filled = {text: len(text.split()) > len(lemma.split()) for lemma, text in cells if text}
    return sum(filled.values()) >= max(2, len(filled) / 2)


def are_forms(lemmas: Sequence[str], texts: Sequence[str]) -> bool | None:
    """Whether a column holds forms and not notes, or None if that cannot be told.

    This is asked of a column whose `texts` resemble the lemmas, but whose heading is unknown.
    """
    pairs = [(a, re.split("[,(]", b)[0]) for a, b in zip(lemmas, texts, strict=True) if a and b]
    phrases = [(a, text) for a, text in pairs if len(text.split()) > len(a.split())]
    if 2 * len(phrases) < len(pairs):
        return not all(text.endswith(GUESS) for _, text in pairs)
    if any(is_prose(text, lemma) for lemma, text in phrases):
        return False
    # A periphrasis takes its other words from a few auxiliaries, where a note has any words.
    others = [w for lemma, text in phrases for w in text.split() if likeness(lemma, w) < ALIKE]
    return (2 * len(set(others)) <= len(others) + 2 and 4 * len(pairs) > len(lemmas)) or None


def with_escapes(form: str) -> str:
    """Puts a backslash before each sign that `read_cell` could take for a mark or a separator.

    A hyphen, a full stop or an apostrophe inside a word, as in `e-mail`, needs no backslash.
    """
    return re.sub(rf"(?!(?<=\w)[-.'](?=[^\W\d]))[{SIGNS}]", r"\\\g<0>", form)


def without_apostrophe(field: str) -> str:
    """Removes the apostrophe that keeps a spreadsheet from reading `'-ed` as a formula."""
    return field[1:] if field.startswith("'") and FORMULA.match(field) else field
