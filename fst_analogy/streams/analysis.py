"""Analyses running text into Apertium's `^form/analysis$` units, as `lt-proc` does."""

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
from fst_analogy.streams.apertium import BLANK, CACHE_SIZE, Stream, escape, unescape
from fst_analogy.streams.dictionary import Dictionary, with_case
from fst_analogy.tags.sets import NO_TAGS

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_JOINERS = re.compile(r"([+#])")


class _Rules(NamedTuple):
    """The callbacks and limits that the kernel's `Scanner` uses to cut a text into units."""

    is_letter: Callable[[str], bool]
    number_at_start: Callable[[str], tuple[int, bool]]
    entries_outrank_numbers: bool
    """Whether a matching entry is taken even where a longer number starts at the same place."""
    respell: Callable[[str], str] | None
    """Replaces a text's punctuation with the variants that the lexicon uses, keeping its length."""
    write: Callable[[str, bool, list[str], str | None], str]
    longest: int = 1000
    """A unit has at most this many characters."""
    capacity: int = CACHE_SIZE


class ApertiumAnalyzer(Stream):
    """Cuts running text into units and analyses each of them.

    A unit is the longest entry of the lexicon that ends at the end of a word. Where no entry
    matches, the unit is the next word, and its analyses are guessed.

    If the archive holds another toolkit's analyser, that analyser supplies the entries and their
    readings. With `dictionary_case`, as with `lt-proc -w`, a lemma does not take its form's
    capitals.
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
        """Formats one unit, or just escapes the text if it is punctuation or space and no entry.

        `entries` are the lexicon's spellings that match the text, such as `the` for `The`.
        `section` is the type of the special lttoolbox section that has the entry, if there is one.
        """
        if not (is_entry or any(map(str.isalnum, text))):
            return escape(text)
        form = text.replace(BLANK, " ")
        analyses = self._their_analyses(form, entries) or self._our_analyses(form)
        unit = f"^{escape(form)}/{'/'.join(analyses) or f'*{escape(form)}'}$"
        if BLANK in text:
            # A blank inside a multiword is written after the unit. So is each space that comes
            # after the first blank.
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
        # The form is too long to be a word.
        except InputError:
            return []
        if not any(map(str.isalpha, form)):
            readings = [reading for reading in readings if reading.source != "guessed"]
        if readings and readings[0].tags == NO_TAGS and readings[0].source == "guessed":
            # A word that the guesser leaves unanalysed is an unknown word to Apertium.
            return []
        readings = [r for r in readings if r.tags != NO_TAGS or r.source != "guessed"]
        spell = self._notation.spell
        analyses = (
            spell(self._lemma(reading, form), reading.tags, _escape_lemma) for reading in readings
        )
        return list(dict.fromkeys(analyses))

    def _lemma(self, reading: Reading, form: str) -> str:
        """Gives the lemma the capitals that the form has in the text but not in the table.

        `Mice` gets the lemma `Mouse`, so that a generator can restore the capital later.
        """
        if reading.form == form or not (self._restores_case and form[0].isupper()):
            return reading.lemma
        restore = self._speller.upper if is_in_capitals(form) else self._speller.capitalize
        return restore(reading.lemma, form)


def _number_at_start(text: str) -> tuple[int, bool]:
    """Returns the length of the number that starts the text, and whether it is left unfinished.

    It is unfinished if the text ends in a separator, as `3.` does, since digits may follow.
    """
    end = number.end() if (number := _NUMBER.match(text)) else 0
    return end, text[end:] in (".", ",")


def _escape_lemma(lemma: str) -> str:
    """Also escapes `+`, which would join two words, and `#`, which starts a multiword's tail."""
    return _JOINERS.sub(r"\\\1", escape(lemma))
