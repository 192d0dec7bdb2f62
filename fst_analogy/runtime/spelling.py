"""The one account of case and spelling: which of the table's words a typed word may stand for.

Two words have the same *key* if they differ only in case, marks, invisible characters and
look-alike punctuation. The kernel lists the table's words with a query's key, and `Speller`
says how sure each is, how to guess where there is none, and how to write an answer as the
query was written.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from string import ascii_letters, digits, punctuation
from typing import NamedTuple

from fst_analogy.archive.manifest import Spelling
from fst_analogy.first_use import on_first_use
from fst_analogy.labels import check_word_text
from fst_analogy.runtime.characters import (
    is_invisible,
    is_optional_mark,
    look_alikes,
    parts,
    script,
)
from fst_analogy.runtime.oddities import ADDRESS_MARKS

_USUAL = ascii_letters + digits + punctuation + " "
_GREEK_ACCENT = re.compile("(?<=[Α-Ω\u0308])[\u0300\u0301\u0342]")


class Likeness(IntEnum):
    """Of a query and a word of the table with its key."""

    SAME = 0
    """They differ only in look-alikes, invisible characters, and capitals that the query adds."""
    LIKELY = 1
    """The query lacks a capital or a kind of mark: `ano` may be `año`, or a word of its own."""
    POSSIBLE = 2
    """Its writer does type the marks in which they differ, and so probably meant them."""


class Match(NamedTuple):
    likeness: Likeness
    capitals: int
    """How many of them differ; -1 for the query itself."""
    weight: float
    word: str


class _Details(NamedTuple):
    """What a key leaves out, by place in the key."""

    marks: set[tuple[int, str]]
    capitals: set[int]


def clean(word: str) -> str:
    if not isinstance(word, str):
        raise TypeError(f"a word must be a str, not {type(word).__name__}")
    word = word.strip()
    check_word_text(word)
    return word


def encodings(word: str, spelling: Spelling) -> list[str]:
    """The canonically equivalent strings worth looking up. The first is the one to guess from."""
    if word.isascii():
        return [word]
    composed, decomposed = unicodedata.normalize("NFC", word), unicodedata.normalize("NFD", word)
    usual = {"NFC": composed, "NFD": decomposed}.get(spelling.normal_form or "")
    if usual:
        return list(dict.fromkeys([usual, word]))
    return list(dict.fromkeys([word, spelling.irregular.get(composed, word), composed, decomposed]))


def key(word: str) -> str:
    return word.translate(_BASES)


class _Bases(dict[int, str]):
    def __missing__(self, code: int) -> str:
        return self.setdefault(code, parts(chr(code)).base)


_BASES = _Bases()


def is_in_capitals(word: str) -> bool:
    """One capital only starts a word."""
    return word.isupper() and any(map(str.isupper, word[1:]))


def shared_start(a: str, b: str) -> int:
    return next(
        (n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b))
    )


def has_points(word: str) -> bool:
    """Whether it has marks that are no part of a letter, such as Hebrew's vowels."""
    return any(map(is_optional_mark, unicodedata.normalize("NFC", word)))


class Speller:
    def __init__(self, alphabet: str, dotted_i: bool) -> None:
        self._alphabet = {*alphabet, *unicodedata.normalize("NFD", alphabet)}
        self._letters = {c for letter in self._alphabet for c in letter + letter.swapcase()}
        self._dotted_i = dotted_i
        scripts = Counter(script(c) for c in alphabet if c.islower())
        self._script = max(scripts, key=scripts.__getitem__, default="")
        self._plain = set(filter(self._is_plain, {*self._letters, *_USUAL}))
        self._tidied = lru_cache(maxsize=4096)(self._tidy_character)

    def keys(self) -> dict[str, tuple[list[str], bool]]:
        """For the kernel: each character's key, and whether it may guess from it unaided."""
        plain = self._plain - ADDRESS_MARKS
        return {c: ([key(c)], c in plain) for c in sorted({*self._letters, *_USUAL})}

    def capitals(self) -> dict[str, tuple[list[str], bool]]:
        """For the kernel: each character, and the capital that running text may have for it."""
        return {c: ([c, *{self.upper(c), c.upper()} - {c}], True) for c in sorted(self._alphabet)}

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
        """With the table's own character for each that only looks like it, and none unseen."""
        if self._plain.issuperset(word) or self._letters.issuperset(word):
            return word
        return "".join(map(self._tidied, unicodedata.normalize("NFC", word))).strip()

    def tidy_punctuation(self, text: str) -> str:
        """As `tidy`, but only where one character stands for one."""
        if self._plain.issuperset(text):
            return text
        return "".join(own if len(own := self._tidied(c)) == 1 else c for c in text)

    def variants(self, word: str) -> list[str]:
        """A tidy word, and the same with the table's look-alikes for letters from elsewhere."""
        if self._plain.issuperset(word):
            return [word]
        odd = {c for c in word if self._is_stray(c) or (c not in self._letters and not c.isascii())}
        if not odd or not any(script(c) == self._script for c in word):
            return [word]
        own = {
            ord(c): self._look_alike(c, self._script)
            for c in odd
            if c.isalpha() and not parts(c).marks
        }
        return list(dict.fromkeys([word, word.translate(own)]))

    def matches(self, word: str, entries: Iterable[tuple[str, float]]) -> list[Match]:
        """Of weighted words with this word's key, those that it may stand for, likeliest first."""
        found, own = [], None
        for entry, weight in entries:
            if entry == word:
                found.append(Match(Likeness.SAME, -1, weight, entry))
                continue
            if entry == self.lower(word):
                found.append(Match(Likeness.SAME, sum(map(str.isupper, word)), weight, entry))
                continue
            own, theirs = own or self._details(word), self._details(entry)
            # In capitals, `ß` is `SS`.
            marks, every = (
                {(at, m) for at, m in side.marks if at not in own.capitals or len(m.upper()) < 2}
                for side in (theirs, own)
            )
            typed = {(at, mark) for at, mark in every if self._has_mark(mark)}
            if every == marks and theirs.capitals <= own.capitals:
                likeness = Likeness.SAME
            elif typed <= marks and {m for _, m in typed}.isdisjoint(m for _, m in marks - typed):
                likeness = Likeness.LIKELY
            elif typed <= marks or marks <= typed:
                likeness = Likeness.POSSIBLE
            else:
                continue
            found.append(Match(likeness, len(own.capitals ^ theirs.capitals), weight, entry))
        return sorted(found)

    def respell(self, form: str, lemma: str, typed: str) -> str:
        """A form of the table's `lemma`, with the marks and the case that `typed` gives it."""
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
        """Greek capitals have no accents, unless their writer puts them."""
        form = self.upper(form, typed)
        if self._script != "GREEK" or _GREEK_ACCENT.search(unicodedata.normalize("NFD", typed)):
            return form
        return unicodedata.normalize(
            "NFC", _GREEK_ACCENT.sub("", unicodedata.normalize("NFD", form))
        )

    def _with_marks(self, form: str, lemma: str, typed: str) -> str:
        own, theirs = ({mark for _, mark in self._details(w).marks} for w in (typed, lemma))
        lost = theirs - own
        # Whoever leaves out one point leaves out all.
        if has_points(lemma) and not has_points(typed):
            lost |= set(filter(is_optional_mark, form)) - own
        letters, before, after = map(_clusters, (form, lemma, typed))
        for at, (old, new) in enumerate(zip(before, after, strict=False)):
            if letters[at : at + 1] != [old] or key(old) != key(new):
                break
            if (
                all(c in self._alphabet for c in new[1:])
                and self._details(new).marks != self._details(old).marks
            ):
                letters[at] = new
        return "".join(_without(c, lost) for c in "".join(letters))

    def _details(self, word: str) -> _Details:
        details, at = _Details(set(), set()), 0
        if self._has_dotted_i(word):
            word = word.replace("I", "\0").replace("İ", "I")
        for character in word:
            base, marks = parts("ı" if character == "\0" else character)
            at += len(base)
            if marks:
                details.marks.update((at, mark) for mark in marks)
            if character.isupper() or character == "\0":
                details.capitals.add(at)
        return details

    def _has_dotted_i(self, word: str) -> bool:
        return self._dotted_i or "İ" in word

    def _has_mark(self, mark: str) -> bool:
        """One that no word of the table has, such as a stress mark, tells none apart."""
        return mark in self._letters

    def _is_plain(self, character: str) -> bool:
        has_order = unicodedata.combining(character) and not is_optional_mark(character)
        is_kept = character in self._letters or not self._own_punctuation.get(key(character))
        return is_kept and not has_order and not self._is_stray(character)

    def _is_stray(self, character: str) -> bool:
        return character.swapcase() != character and script(character) != self._script != ""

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
        near = [c for c in look_alikes(character) if c in self._letters and script(c) == wanted]
        return min((c for c in near if c.isupper() == character.isupper()), default=character)


def _clusters(word: str) -> list[str]:
    """Each letter with its marks."""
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
