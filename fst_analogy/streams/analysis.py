"""Running text to `^form/analysis$`, as `lt-proc` cuts and writes it."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from fst_analogy.archive.container import SECTIONS, View
from fst_analogy.archive.weights import INFERRED, TIER
from fst_analogy.errors import InputError
from fst_analogy.labels import escape as to_labels
from fst_analogy.limits import check_n_best
from fst_analogy.morphology import Morphology
from fst_analogy.records import Reading
from fst_analogy.runtime._lookup import Letters, Scanner
from fst_analogy.runtime.spelling import is_in_capitals
from fst_analogy.streams.apertium import BLANK, CACHED, Stream, escape, unescape
from fst_analogy.streams.dictionary import Dictionary, with_case
from fst_analogy.tags.sets import NO_TAGS

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_JOINERS = re.compile(r"([+#])")


class _Rules(NamedTuple):
    """What the kernel's scanner asks as it cuts a text into units."""

    is_letter: Callable[[str], bool]
    number_at_start: Callable[[str], tuple[int, bool]]
    entries_outrank_numbers: bool
    respell: Callable[[str], str] | None
    """This gives a text the lexicon's own punctuation, character for character."""
    write: Callable[[str, bool, list[str], str | None], str]
    longest: int = 1000
    """A unit has at most this many characters."""
    capacity: int = CACHED


class ApertiumAnalyzer(Stream):
    """The longest entry that ends where a word does is one unit; else the word is, with guesses.

    The archive's other analyser, if it has one, decides what an entry is and gives its readings.
    With `dictionary_case`, as with `lt-proc -w`, a lemma does not take its form's capitals.
    """

    def __init__(
        self, morphology: Morphology, n: int | None = None, dictionary_case: bool = False
    ) -> None:
        super().__init__()
        if n is not None:
            check_n_best(n)
        archive, lookup = morphology.archive, morphology.lookup
        self._morphology, self._n = morphology, n
        self._restores_case = not dictionary_case
        self._speller, self._notation = lookup.speller, lookup.notation
        self._letters = archive.manifest.theirs.letters
        self._theirs = theirs = Dictionary.of(morphology, analysing=True)
        respell = None if theirs else self._speller.tidy_punctuation
        self._scanner = Scanner(
            theirs.runner if theirs and not archive.manifest.job else lookup.analyzer.runner,
            theirs.ceiling if theirs else TIER * INFERRED,
            Letters(self._speller.capitals() | {" ": [" ", BLANK]}),
            [(key, archive.runner(View(key))) for key in SECTIONS if key in archive.transducers],
            _Rules(self._is_letter, _number_at_start, bool(theirs), respell, self._write),
        )
        self._pending = ""

    def _answer(self, text: str, is_last: bool) -> str:
        text = self._pending + unescape(text).replace("\u00ad", "")
        written, self._pending = self._scanner.scan(text, is_last)
        return written

    def _is_letter(self, character: str) -> bool:
        category = unicodedata.category(character)
        is_own = character in self._letters if self._letters else category == "Cf"
        return is_own or category[0] in "LM" or category == "Nd"

    def _write(self, text: str, is_entry: bool, entries: list[str], section: str | None) -> str:
        """`entries` are the lexicon's spellings of the text, and `section` is any special one."""
        if not (is_entry or any(map(str.isalnum, text))):
            return escape(text)
        form = text.replace(BLANK, " ")
        analyses = self._their_analyses(form, entries) or self._our_analyses(form)
        unit = f"^{escape(form)}/{'/'.join(analyses) or f'*{escape(form)}'}$"
        if BLANK in text:
            # Blanks follow the unit, and from the first of them on, so do its spaces.
            unit += re.sub(f"[^ {BLANK}]", "", text[text.index(BLANK) :])
        return " " * (section == "PREBLANK") + unit + " " * (section == "POSTBLANK")

    def _their_analyses(self, form: str, entries: list[str]) -> list[str]:
        if not (self._theirs and entries):
            return []
        first, typed = self._restores_case and form[0].isupper(), to_labels(form)
        every = first and len(form) > 1 and form[-1].isupper()
        spell = self._notation.spell_labels
        analyses = [
            spell(labels if entry == typed else with_case(labels, first, every), escape)
            for entry, labels, _ in self._theirs.outputs(map(to_labels, entries))
        ]
        return list(dict.fromkeys(analyses))[: self._n]

    def _our_analyses(self, form: str) -> list[str]:
        try:
            readings = self._morphology.text.analyze(form, self._n)
        except InputError:  # It is too long to be a word.
            return []
        if not any(map(str.isalpha, form)):
            readings = [reading for reading in readings if reading.source != "guessed"]
        if readings and readings[0].tags == NO_TAGS and readings[0].source == "guessed":
            return []  # What is left alone is an unknown word to Apertium.
        readings = [r for r in readings if r.tags != NO_TAGS or r.source != "guessed"]
        spell = self._notation.spell
        analyses = (
            spell(self._lemma(reading, form), reading.tags, _escape_lemma) for reading in readings
        )
        return list(dict.fromkeys(analyses))

    def _lemma(self, reading: Reading, form: str) -> str:
        """With the capitals that the table's own spelling lacks, for a generator to give back."""
        if reading.form == form or not (self._restores_case and form[0].isupper()):
            return reading.lemma
        restore = self._speller.upper if is_in_capitals(form) else self._speller.capitalize
        return restore(reading.lemma, form)


def _number_at_start(text: str) -> tuple[int, bool]:
    """Its length, and whether more text may make it longer."""
    end = number.end() if (number := _NUMBER.match(text)) else 0
    return end, text[end:] in (".", ",")


def _escape_lemma(lemma: str) -> str:
    """Unescaped, `+` would join two words and `#` start a multiword's tail."""
    return _JOINERS.sub(r"\\\1", escape(lemma))
