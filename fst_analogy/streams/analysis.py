"""Running text to `^form/analysis$`, as `lt-proc` cuts and writes it."""

import re
from typing import Any

from fst_analogy.archive.container import SECTIONS, View
from fst_analogy.archive.weights import INFERRED, TIER
from fst_analogy.errors import InputError
from fst_analogy.labels import escape as to_labels
from fst_analogy.limits import MAX_WORD, check_n_best
from fst_analogy.morphology import Morphology
from fst_analogy.records import Reading
from fst_analogy.runtime._lookup import Letters, Runner
from fst_analogy.runtime.spelling import is_in_capitals
from fst_analogy.streams.apertium import BLANK, CACHED, Stream, escape, unescape
from fst_analogy.streams.dictionary import Dictionary, with_case
from fst_analogy.tags.sets import NO_TAGS

_LONGEST = 1000
"""Characters in a unit."""
_REMEMBERED = 8
"""Tokens in a step that is worth remembering."""
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_JOINERS = re.compile(r"([+#])")


_Step = tuple[int, str]
"""The characters that the start of a text takes, and what is written for them."""
_Memory = dict[str, "_Memory | tuple[str, int, str]"]
"""By token: what is written, the tokens used up, and what is left of the next; or, where that
depends on the next token, the same by that."""


class ApertiumAnalyzer(Stream):
    """The longest entry that ends where a word does is one unit; else the word is, with guesses.

    The archive's other analyser, if it has one, decides what an entry is and gives its readings.
    With `dictionary_case`, as with `lt-proc -w`, a lemma does not take its form's capitals.
    """

    def __init__(
        self, morphology: Morphology, n: int | None = None, dictionary_case: bool = False
    ) -> None:
        import regex  # Slow to import, and other lookups do without it.

        super().__init__()
        if n is not None:
            check_n_best(n)
        archive, lookup = morphology.archive, morphology.lookup
        self._morphology, self._n = morphology, n
        self._restores_case = not dictionary_case
        self._speller, self._notation = lookup.speller, lookup.notation
        self._theirs = Dictionary.of(morphology, analysing=True)
        self._lexicon: Runner = self._theirs.runner if self._theirs else lookup.analyzer.runner
        self._ceiling = self._theirs.ceiling if self._theirs else TIER * INFERRED
        self._sections = [
            (k, archive.runner(View(k))) for k in SECTIONS if k in archive.transducers
        ]
        self._letters = Letters(self._speller.capitals() | {" ": [" ", BLANK]})
        own = archive.manifest.theirs.letters
        letter = (
            rf"[\p{{L}}\p{{M}}\p{{Nd}}{regex.escape(own)}]" if own else r"[\p{L}\p{M}\p{Nd}\p{Cf}]"
        )
        self._word = regex.compile(f"{letter}{{0,{_LONGEST}}}").match
        self._tokens = regex.compile(rf"\G{letter}{{0,{_LONGEST}}}+.", regex.DOTALL).findall
        self._memory: _Memory = {}
        self._remembered = 0
        self._units: dict[str, str] = {}
        self._pending = ""
        self._space_is_no_entry = self._step(" ", False) == (1, " ")

    def _answer(self, text: str, is_last: bool) -> str:
        text = self._pending + unescape(text).replace("\u00ad", "")
        # A token is a word and the character after it, which mostly decide the step, and recur.
        tokens, memory, out, at = self._tokens(text), self._memory, [], 0
        cut_word = text[sum(map(len, tokens)) :]
        while at < len(tokens):
            known, end = memory.get(tokens[at]), at + 1
            while type(known) is dict and end < len(tokens):
                known, end = known.get(tokens[end]), end + 1
            if type(known) is not tuple and not (known := self._learn(tokens, at, end)):
                break
            written, used, left = known
            out.append(written)
            at += used
            if left:
                tokens[at] = left
        self._pending = "".join(tokens[at:]) + cut_word
        while is_last and self._pending:
            taken, written = self._step(self._pending, True)
            out.append(written)
            self._pending = self._pending[taken:]
        return "".join(out)

    def _learn(self, tokens: list[str], start: int, end: int) -> tuple[str, int, str] | None:
        """The tokens before `end` may decide the step, and no fewer do."""
        while True:
            text = "".join(tokens[start:end])
            taken, written = self._step(text, len(text) > _LONGEST)
            if taken or end == len(tokens):
                break
            end = min(end + 1 if end - start < _REMEMBERED else 2 * end - start, len(tokens))
        if not taken:
            return None
        if text[taken : taken + 1] == " " and self._space_is_no_entry:
            taken, written = taken + 1, written + " "
        at = start
        while at < end and len(tokens[at]) <= taken:
            taken, at = taken - len(tokens[at]), at + 1
        step = written, at - start, tokens[at][taken:] if taken else ""
        if end - start <= _REMEMBERED and len(text) <= MAX_WORD:
            self._remember(tokens[start:end], step)
        return step

    def _remember(self, tokens: list[str], step: tuple[str, int, str]) -> None:
        self._remembered += 1
        if self._remembered % CACHED == 0 or len(self._units) > CACHED:
            self._memory.clear()
            self._units.clear()
        memory: Any = self._memory
        for token in tokens[:-1]:
            memory = memory.setdefault(token, {})
        memory[tokens[-1]] = step

    def _step(self, text: str, is_last: bool) -> _Step:
        """It takes nothing if it depends on what follows."""
        spelt = text if self._theirs else self._speller.tidy_punctuation(text)
        entries, is_open = self._lexicon.prefixes(self._letters, spelt, self._ceiling)
        number = _NUMBER.match(text)
        if not is_last and (is_open or (number and text[number.end() :] in (".", ","))):
            return 0, ""
        # An entry of lttoolbox's special sections need not end where a word does.
        special = {}
        for key, section in reversed(self._sections) if entries else ():
            for length, _ in section.prefixes(self._letters, spelt, 1)[0]:
                special[length] = key
        ends = [
            length
            for length, _ in entries
            if (length in special or not self._letters_at(text, length))
            and (spelt[0], spelt[length - 1]) == (text[0], text[length - 1])
        ]
        if number and not (self._theirs and ends) and not self._letters_at(text, number.end()):
            ends.append(number.end())
        length = max(ends, default=0) or self._letters_at(text, 0)
        if not ends and not any(map(str.isalnum, text[:length])):
            return length or 1, escape(text[: length or 1])
        form = text[:length].replace(BLANK, " ")
        if (unit := self._units.get(form)) is None:
            unit = self._units[form] = self._unit(form, [w for n, w in entries if n == length])
        if BLANK in text[:length]:
            # They follow the unit, and from the first of them on, so do its spaces.
            unit += re.sub(f"[^ {BLANK}]", "", text[text.index(BLANK) : length])
        kind = special.get(length)
        return length, " " * (kind == "PREBLANK") + unit + " " * (kind == "POSTBLANK")

    def _letters_at(self, text: str, at: int) -> int:
        return self._word(text, at).end() - at  # type: ignore[union-attr]

    def _unit(self, form: str, entries: list[str]) -> str:
        analyses = self._their_analyses(form, entries) or self._our_analyses(form)
        return f"^{escape(form)}/{'/'.join(analyses) or f'*{escape(form)}'}$"

    def _their_analyses(self, form: str, entries: list[str]) -> list[str]:
        if not self._theirs:
            return []
        first, typed = self._restores_case and form[0].isupper(), to_labels(form)
        every = first and len(form) > 1 and form[-1].isupper()
        analyses = (
            self._notation.spell_labels(
                labels if entry == typed else with_case(labels, first, every), escape
            )
            for entry, labels, _ in self._theirs.outputs(map(to_labels, entries))
        )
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


def _escape_lemma(lemma: str) -> str:
    """Unescaped, `+` would join two words and `#` start a multiword's tail."""
    return _JOINERS.sub(r"\\\1", escape(lemma))
