"""What people write in a cell beside its forms: marks of doubt, notes, and several variants.

`Filme?` is a guess, and `*Filmer` is wrong: neither is evidence. `Filme!` is confirmed. In
`Filme (rare)` the note is no part of the word. A backslash makes the next character a letter.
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
"""An escaped sign is moved to a private-use character from here while the cell is read."""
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


class Content(NamedTuple):
    forms: Sequence[str] = ()
    doubtful: Sequence[str] = ()
    """The forms that are marked as guessed or wrong, without their marks."""
    has_note: bool = False
    is_confirmed: bool = False


def read_cell(text: str, lemma: str, tags: str, is_wide: bool) -> Content:
    """A cell of a wide sheet may list variants. In a long table each has a row of its own."""
    if text in ("", lemma) or not (_UNUSUAL.search(text) or (is_wide and not text.isalpha())):
        return Content([text] if text else [])
    if text[-1] == GUESS and text[:-1].isalpha() and GUESS not in lemma:
        return Content([], [text[:-1]])  # A filled sheet has many of these, so they go first.
    check_cell(text, lemma, is_wide)
    if is_wide and (text.lower() == "n/a" or _UNKNOWN.fullmatch(text)):
        return Content(["-"] if text.lower() == "n/a" else [])
    if is_wide and not lemma.startswith('"'):  # Between tabs, Excel quotes a cell with a comma.
        text = unquote(text)
    text = _ESCAPED.sub(lambda m: chr(_HIDDEN + SIGNS.index(m[1])), from_text(text))
    text = re.sub("_x000[9AD]_", BREAK, text).strip().replace("(?)", GUESS)
    bare = text
    if not re.search(r"[(\[]| [-–—#] ", lemma):
        if is_wide and _OPTIONAL_LETTERS.search(text):  # `Schuh(e)s` is two variants.
            text = BREAK.join(_OPTIONAL_LETTERS.sub(kept, text) for kept in (r"\1", ""))
        bare = (_NOTE_IN_A_SHEET if is_wide else _NOTE).sub("", text).strip()
    forms, doubtful, is_confirmed = list[str](), list[str](), False
    for variant in _variants(bare, lemma, is_wide):
        word, mark = _without_marks(variant, lemma, tags, is_wide)
        word = re.sub("[\U0010ff00-\U0010ffff]", lambda m: SIGNS[ord(m[0]) - _HIDDEN], word)
        (doubtful if mark == GUESS else forms).append(word)
        is_confirmed |= mark == "!"
    return Content(
        list(filter(None, forms)), list(filter(None, doubtful)), bare != text, is_confirmed
    )


def read_lemma(text: str, row: Iterable[str]) -> str:
    """A wide sheet's lemma without its note or doubt, unless the row's forms end in the same."""
    if text.isalpha():
        return text
    text = re.sub("_x000[9AD]_", " ", from_text(text)).strip()
    if (found := re.fullmatch(r"(.*?\w)(\s+[(\[].*[)\]]|\s*\?)", text)) and not any(
        found[1][-1] + found[2] in form or (len(found[2]) > 2 and found[2] in form) for form in row
    ):
        return found[1]
    return text


def check_cell(text: str, beside: str, is_wide: bool) -> None:
    """Refuses what a spreadsheet has put in a word's place, unless the word `beside` is alike."""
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
    """`learned, learnt` and `learned/learnt` are two forms. `amigo/a` is one."""
    found: list[str] = []
    for line in filter(None, map(str.strip, text.split(BREAK))):
        forms = list(filter(None, _VARIANTS.split(line))) or [line]
        is_short = 2 * min(map(len, forms)) < min(len(lemma), max(map(len, forms)))
        found += forms if is_wide and not (is_short or _VARIANTS.search(lemma)) else [line]
    return list(dict.fromkeys(found))


def _without_marks(form: str, lemma: str, tags: str, is_wide: bool) -> tuple[str, str]:
    """The word, and `?`, `!` or nothing. A sign that the lemma has in that place is a letter."""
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
    # A formula that adds to a guess leaves the mark inside the word.
    is_inside = GUESS not in lemma and (GUESS in word[:-1] if is_wide else "? " in word)
    is_doubtful = end or is_starred or is_inside
    return word.lstrip("*? ") if is_starred else word, GUESS if is_doubtful else ""


def is_prose(text: str, lemma: str) -> bool:
    """Whether it has a sentence's punctuation, or a capitalised word that is not the lemma's."""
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
    """Whether most of these lemmas' texts, and at least two different ones, add words to them."""
    filled = {text: len(text.split()) > len(lemma.split()) for lemma, text in cells if text}
    return sum(filled.values()) >= max(2, len(filled) / 2)


def are_forms(lemmas: Sequence[str], texts: Sequence[str]) -> bool | None:
    """For a column that repeats the lemma under a heading that we do not know. None is doubt."""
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
    """A hyphen or a full stop inside a word needs none."""
    return re.sub(rf"(?!(?<=\w)[-.'](?=[^\W\d]))[{SIGNS}]", r"\\\g<0>", form)


def from_text(field: str) -> str:
    return field[1:] if field.startswith("'") and FORMULA.match(field) else field
