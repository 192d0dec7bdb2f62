"""Relates a typed word's characters to those of one table, and respells answers to match the word.

Two words have the same *key* if they differ only in case, marks, invisible characters and
look-alike punctuation: `Füße` and `FUSSE` both have the key `fusse`. A *mark* is a diacritic. The
module `variants` says which of the table's words with the same key a query may mean. A word is
*tidy* once it has been through `Speller.tidy`.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_letters, digits, punctuation
from typing import NamedTuple

from fst_analogy.archive.manifest import Spelling
from fst_analogy.first_use import on_first_use
from fst_analogy.labels import check_word_text, escape, is_word
from fst_analogy.runtime.characters import (
    is_invisible,
    is_optional_mark,
    is_unstable,
    look_alikes,
    parts,
    script,
)
from fst_analogy.runtime.oddities import ADDRESS_MARKS, oddity

_USUAL = ascii_letters + digits + punctuation + " "
_GREEK_ACCENT = re.compile("(?<=[Α-Ω\u0308])[\u0300\u0301\u0342]")


class Trait:
    """The bit flags with which `Speller.describe` describes a character to the lookup kernel."""

    CAPITAL, SMALL, LETTER, NUMERIC, SPACE = 1, 2, 4, 8, 16
    UNTIDY = 32
    """A word that has such a character must go through `Speller.prepare`."""
    UNSTABLE = 64
    """Unicode normalisation may change a word that has such a character."""
    STRAY, OWN_SCRIPT = 128, 256
    """`STRAY` flags a letter that is foreign to the table, and `OWN_SCRIPT` a character of the
    table's script. A word with both may have a look-alike letter, such as a Latin `i` in
    Ukrainian."""
    IN_ADDRESS = 512
    COMPOSED = 1024


class Prepared(NamedTuple):
    """The spellings to look up for a word that the kernel cannot read as it was typed.

    `cleaned` is the word without surrounding spaces, and `exact` is the same word escaped as
    labels. `tidy` and `look_alike` are escaped too.
    """

    cleaned: str
    exact: str
    tidy: str
    look_alike: str
    """Another spelling of the tidy word to try, or empty if there is none. It is the table's
    spelling if that is in neither normal form. Otherwise it is the result of
    `Speller.with_look_alikes`."""
    is_address: bool


def clean(word: str) -> str:
    if not isinstance(word, str):
        raise TypeError(f"a word must be a str, not {type(word).__name__}")
    word = word.strip()
    check_word_text(word)
    return word


def in_spelling(word: str, spelling: Spelling) -> str:
    """Converts a word to the table's Unicode normal form, if the table has one."""
    return unicodedata.normalize(spelling.normal_form, word) if spelling.normal_form else word  # type: ignore[arg-type]


def key(word: str) -> str:
    return word.translate(_BASES)


class _Bases(dict[int, str]):
    def __missing__(self, code: int) -> str:
        return self.setdefault(code, parts(chr(code)).base)


_BASES = _Bases()


def is_in_capitals(word: str) -> bool:
    """Whether a word is all in capitals, like `GPU`. A lone `A` counts only as capitalised."""
    return word.isupper() and any(map(str.isupper, word[1:]))


def shared_start(a: str, b: str) -> int:
    return next(
        (n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b))
    )


def has_points(word: str) -> bool:
    """Whether the word has marks that stay separate even in NFC, such as Hebrew's vowel points."""
    return any(map(is_optional_mark, unicodedata.normalize("NFC", word)))


class Speller:
    def __init__(self, alphabet: str, dotted_i: bool) -> None:
        self._alphabet = {*alphabet, *unicodedata.normalize("NFD", alphabet)}
        self._letters = {c for letter in self._alphabet for c in letter + letter.swapcase()}
        self._dotted_i = dotted_i
        scripts = Counter(script(c) for c in alphabet if c.islower())
        self._script = max(scripts, key=scripts.__getitem__, default="")
        self._tidied = lru_cache(maxsize=4096)(self._tidy_character)

    @property
    def letters(self) -> list[str]:
        """The characters that a word of the lexicon may have."""
        return sorted({*self._alphabet, *_USUAL})

    @property
    def marks_lost_in_capitals(self) -> int:
        """The bits of the marks that vanish in capitals. `ß` is one, so `FUSS` matches `Fuß`."""
        return self._bits(mark for mark in self._marks if len(mark.upper()) > 1)

    def describe(self, character: str) -> tuple[int, int, str, str, str, str]:
        """Describes a character to the kernel.

        Returns its `Trait` bits, the bits of its marks, its key, its lower case, its lower case at
        the end of a word, and its title case. Both lower cases are empty unless it is a capital.
        """
        capital = character.isupper()
        plain = (
            "I" if character == "İ" else "ı" if character == "I" and self._dotted_i else character
        )
        traits = (
            Trait.CAPITAL * capital
            | Trait.SMALL * character.islower()
            | Trait.LETTER * character.isalpha()
            | Trait.NUMERIC * character.isnumeric()
            | Trait.SPACE * character.isspace()
            | Trait.UNTIDY * (not self._is_tidy(character))
            | Trait.UNSTABLE * is_unstable(character)
            | Trait.COMPOSED * (not unicodedata.is_normalized("NFD", character))
            | Trait.STRAY * self._may_be_mistyped(character)
            | Trait.OWN_SCRIPT * (script(character) == self._script)
            | Trait.IN_ADDRESS * (character in ADDRESS_MARKS)
        )
        # A Greek sigma has another shape at the end of a word.
        lower = (self.lower(character), self.lower(f"a{character}")[1:]) if capital else ("", "")
        title = self.capitalize(character)
        return traits, self._bits(parts(plain).marks), key(character), *lower, title

    def prepare(self, word: str, spelling: Spelling) -> Prepared:
        word = clean(word)
        tidy = in_spelling(self.tidy(word), spelling)
        other = spelling.irregular.get(tidy) or self.with_look_alikes(tidy)
        other = escape(other) if other != tidy else ""
        return Prepared(word, escape(word), escape(tidy), other, oddity(tidy) == "address")

    def capitals(self) -> dict[str, list[str]]:
        """Maps each of the table's characters to the ways that text may write it: `a` or `A`."""
        return {c: [c, *{self.upper(c), c.upper()} - {c}] for c in sorted(self._alphabet)}

    def lower(self, word: str) -> str:
        dotless = word.replace("I", "ı") if self._has_dotted_i(word) else word
        return dotless.replace("İ", "i").replace("I\u0307", "i").lower()

    def upper(self, word: str, like: str = "") -> str:
        return (word.replace("i", "İ") if self._has_dotted_i(like) else word).upper()

    def capitalize(self, word: str, like: str = "") -> str:
        at = 0 if word[:1].isalnum() else next((n for n, c in enumerate(word) if c.isalnum()), 0)
        first = word[at : at + 1]
        return (
            word[:at]
            + (self.upper(first, like) if first == "i" else first.title())
            + word[at + 1 :]
        )

    def tidy(self, word: str) -> str:
        """Replaces variant characters with the table's own, and drops invisible ones that it lacks.

        For example, `l’ami` becomes `l'ami` if the table has only the straight apostrophe.
        """
        if self._letters.issuperset(word) or self._plain.issuperset(word):
            return word
        return "".join(map(self._tidied, unicodedata.normalize("NFC", word))).strip()

    def tidy_punctuation(self, text: str) -> str:
        """Works like `tidy`, but only replaces one character with one, so that offsets are kept."""
        if self._plain.issuperset(text):
            return text
        return "".join(own if len(own := self._tidied(c)) == 1 else c for c in text)

    def with_look_alikes(self, word: str) -> str:
        """Replaces foreign letters in a tidy word with the table's letters that look the same.

        For example, a Latin `i` in a Ukrainian word becomes the Cyrillic letter. A word that has no
        letter of the table's script is left as it is.
        """
        odd = set(filter(self._may_be_mistyped, word))
        if not odd or not any(script(c) == self._script for c in word):
            return word
        return word.translate({ord(c): self._look_alike(c, self._script) for c in odd})

    def respell(self, form: str, lemma: str, typed: str) -> str:
        """Rewrites a form of the table's `lemma` with the case and the marks of the `typed` lemma.

        For example, `bailo` becomes `BAILO` if `bailar` was typed as `BAILAR`, and `rēgibus`
        becomes `regibus` if `rēx` was typed as `rex`.
        """
        if lemma == typed:
            return form
        if (
            typed[1:] == lemma[1:]
            and typed[0] != lemma[0] == self.lower(typed[0])
            and not is_in_capitals(typed)
        ):
            return self.capitalize(form, typed)
        if self.lower(typed) != self.lower(lemma):
            form = self._with_marks(form, lemma, typed)
        if is_in_capitals(typed) and not is_in_capitals(lemma):
            return self._in_capitals(form, typed)
        if typed.islower():
            return self.lower(form)
        if len(typed) == len(lemma):
            shared = shared_start(form, lemma)
            if self.lower(typed[:shared]) == self.lower(form[:shared]):
                form = typed[:shared] + form[shared:]
        return (
            self.capitalize(form, typed) if typed[0].isupper() and not lemma[0].isupper() else form
        )

    def _in_capitals(self, form: str, typed: str) -> str:
        """Puts a form in capitals. Greek then drops its accents, unless `typed` has an accent."""
        form = self.upper(form, typed)
        if self._script != "GREEK" or _GREEK_ACCENT.search(unicodedata.normalize("NFD", typed)):
            return form
        return unicodedata.normalize(
            "NFC", _GREEK_ACCENT.sub("", unicodedata.normalize("NFD", form))
        )

    def _with_marks(self, form: str, lemma: str, typed: str) -> str:
        own, theirs = self._marks_of(typed), self._marks_of(lemma)
        lost = theirs - own
        # A user who typed the lemma without its vowel points wants none in the form either, not
        # even those that only the form has.
        if has_points(lemma) and not has_points(typed):
            lost |= set(filter(is_optional_mark, form)) - own
        letters, before, after = map(_clusters, (form, lemma, typed))
        for at, (old, new) in enumerate(zip(before, after, strict=False)):
            if letters[at : at + 1] != [old] or key(old) != key(new):
                break
            if all(c in self._alphabet for c in new[1:]) and self._marks_of(new) != self._marks_of(
                old
            ):
                letters[at] = new
        return "".join(_without(c, lost) for c in "".join(letters))

    def _marks_of(self, word: str) -> set[str]:
        if self._has_dotted_i(word):
            word = word.replace("I", "ı").replace("İ", "I")
        return {mark for character in word for mark in parts(character).marks}

    @on_first_use
    def _marks(self) -> dict[str, int]:
        """Gives each of the table's marks a bit. The lowest bit is kept for all other marks."""
        used = sorted(
            {mark for c in self._letters for mark in parts(c).marks if mark in self._letters}
        )
        return {mark: 2 << number % 63 for number, mark in enumerate(used)}

    def _bits(self, marks: Iterable[str]) -> int:
        return sum({self._marks.get(mark, 1) for mark in marks})

    def _has_dotted_i(self, word: str) -> bool:
        return self._dotted_i or "İ" in word

    def _is_tidy(self, character: str) -> bool:
        is_label = is_word(character) and character != "<"
        return is_label and self._tidied(character) == character

    def _may_be_mistyped(self, character: str) -> bool:
        is_odd = self._is_stray(character) or not (
            character in self._letters or character.isascii()
        )
        return is_odd and character.isalpha() and not parts(character).marks

    def _is_stray(self, character: str) -> bool:
        return character.swapcase() != character and script(character) != self._script != ""

    @on_first_use
    def _plain(self) -> set[str]:
        return {c for c in (*self._letters, *_USUAL) if self._tidied(c) == c}

    @on_first_use
    def _own_punctuation(self) -> dict[str, str]:
        return {
            key(c): c for c in sorted(self._alphabet, reverse=True) if key(c) in ("'", "-", " ")
        }

    def _tidy_character(self, character: str) -> str:
        if character in self._letters or is_invisible(character):
            return character if character in self._letters else ""
        base = key(character)
        if base in ("'", "-", " "):
            return self._own_punctuation.get(base, " " if base == " " else character)
        plain = unicodedata.normalize("NFKC", character)
        if plain != character and key(plain) == base:
            return plain
        # In scripts with no case, keyboards differ in the code that they give one letter.
        if unicodedata.category(character) != "Lo":
            return character
        return self._look_alike(character, script(character))

    def _look_alike(self, character: str, wanted: str) -> str:
        own = {c for c in self._letters if script(c) == wanted}
        near = own and own & look_alikes(character)
        return min((c for c in near if c.isupper() == character.isupper()), default=character)


def _clusters(word: str) -> list[str]:
    """Splits a word into letters, each with the combining marks that follow it."""
    clusters: list[str] = []
    for character in word:
        if clusters and is_optional_mark(character):
            clusters[-1] += character
        else:
            clusters.append(character)
    return clusters


def _without(character: str, marks: set[str]) -> str:
    base, own = parts(character)
    if own.isdisjoint(marks):
        return character
    bare = unicodedata.normalize(
        "NFC", base + "".join(sorted(filter(is_optional_mark, own - marks)))
    )
    return bare.upper() if character.isupper() else bare
