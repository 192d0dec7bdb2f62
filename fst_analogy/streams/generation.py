"""Replaces each `^lemma<tags>$` in Apertium's stream with its form, as `lt-proc -g` does."""

import re
from functools import lru_cache

from fst_analogy import labels
from fst_analogy.errors import InputError
from fst_analogy.limits import check_n_best
from fst_analogy.morphology import Morphology
from fst_analogy.records import Reading
from fst_analogy.runtime._lookup import Letters
from fst_analogy.streams.apertium import BLANK, CACHE_SIZE, Stream, escape, unescape
from fst_analogy.streams.dictionary import Dictionary, with_case

_LONGEST = 8000
"""A unit has at most this many characters. A `^` with no `$` within that distance is plain text."""
_UNIT = re.compile(rf"\\.|\^((?:[^$^\\]|\\.){{0,{_LONGEST}}}+)(\$|\Z)", re.DOTALL)


class ApertiumGenerator(Stream):
    """Generates the form of each unit in a stream.

    If the archive holds another toolkit's transducer, that transducer alone answers for the lemmas
    that it knows. Several forms of one unit are separated by `/`.

    Without `marks`, as with `lt-proc -n`, a word that has no form gets no `#`, `*` or `@`.
    """

    def __init__(self, morphology: Morphology, n: int | None = None, marks: bool = True) -> None:
        super().__init__()
        if n is not None:
            check_n_best(n)
        morphology.archive.check_key("INFLECT")
        self._morphology, self._n, self._marks = morphology, n, marks
        self._notation = morphology.lookup.notation
        self._theirs = Dictionary.of(morphology, analysing=False)
        self._letters = Letters(morphology.lookup.speller.capitals())
        self._generate = lru_cache(CACHE_SIZE)(self._unit)
        self._pending = ""

    def _answer(self, text: str, is_last: bool) -> str:
        text, self._pending = self._pending + text, ""

        def answer(unit: re.Match[str]) -> str:
            if unit[2]:
                return self._generate(unit[1])
            if unit[1] is None or is_last:
                return unit[0]
            self._pending = unit[0]
            return ""

        return _UNIT.sub(answer, text)

    def _unit(self, text: str) -> str:
        if BLANK in text:
            return BLANK * text.count(BLANK) + self._unit(text.replace(BLANK, ""))
        if text.startswith("="):
            return "=" + self._unit(text.lstrip("="))
        analysis = unescape(re.sub(r"\\(.)", lambda m: labels.OPEN if m[1] == "<" else m[0], text))
        word = labels.unescape(analysis.partition("<")[0])
        if word.startswith(("*", "%")):
            return escape(labels.unescape(analysis)[not self._marks :])
        if word.startswith("@"):
            return escape(word[not self._marks :])
        try:
            forms = self._their_forms(analysis)
            if not (forms or self._is_their_lemma(word)):
                forms = self._our_forms(analysis)
        except InputError:
            forms = []
        return "/".join(map(escape, forms)) or "#" * (self._marks and bool(text)) + escape(word)

    def _is_their_lemma(self, lemma: str) -> bool:
        """Tells whether the other toolkit's transducer knows the lemma.

        We do not guess a missing form of such a lemma, as that is for its maintainers to add.
        """
        theirs = self._theirs
        return theirs is not None and theirs.runner.has_lemma(self._letters, lemma, theirs.ceiling)

    def _their_forms(self, analysis: str) -> list[str]:
        if not self._theirs:
            return []
        typed = self._notation.to_labels(analysis)
        inputs = [typed]
        if any(map(str.isupper, re.sub("<[^>]*>", "", typed))):
            lemma, bracket, rest = typed.partition("<")
            lowered = re.sub("(?<=>)[^<]+", lambda text: text[0].lower(), rest)
            runner, ceiling = self._theirs.runner, self._theirs.ceiling
            inputs = [
                labels.escape(entry) + bracket + tail
                for tail in dict.fromkeys([rest, lowered])
                for entry, _ in runner.spellings(
                    self._letters, lemma, (bracket + tail).encode(), ceiling
                )
            ]
        first, every = typed[:1].isupper(), typed[1:2].isupper()
        forms = (
            labels.unescape(form if entry == typed else with_case(form, first, every))
            for entry, form, _ in self._theirs.outputs(inputs)
        )
        # An inverted analyser also generates spellings that it was only meant to accept. So by
        # default only its first form is given.
        return list(dict.fromkeys(forms))[: self._n or self._theirs.inverted or None]

    def _our_forms(self, analysis: str) -> list[str]:
        """Generates the forms of an analysis with our inflector.

        The analysis may have an uninflected tail, as in `think<V># of`, or clitics, as in
        `give<V>+it<PRO>`. Both are appended to the inflected word.
        """
        pieces = self._notation.pieces(analysis)
        tail = ""
        if len(pieces) > 2 and isinstance(last := pieces[-1], str) and last.startswith("#"):
            tail, pieces = labels.unescape(last[1:]), pieces[:-1]
        if len(pieces) < 4:
            lemma, tags = self._notation.split_pieces(pieces)
            head, mark, inner = lemma.partition("# ")
            return self._word(labels.unescape(head), tags, " " * bool(mark) + inner + tail)
        if self._theirs or len(pieces) % 2:
            return []  # Their generator knows what a clitic does to its host, and we do not.
        words = [
            self._notation.split_pieces(pieces[at : at + 2]) for at in range(0, len(pieces), 2)
        ]
        if not all(lemma.startswith("+") for lemma, _ in words[1:]):
            return []
        clitics = "".join(
            self._clitic(labels.unescape(lemma[1:]), tags) for lemma, tags in words[1:]
        )
        return [
            form + clitics + tail
            for form in self._word(labels.unescape(words[0][0]), words[0][1], "")
        ]

    def _word(self, lemma: str, tags: str, tail: str) -> list[str]:
        whole = self._readings(lemma + tail, tags)
        if not tail or any(reading.source != "guessed" for reading in whole):
            return [reading.form for reading in whole]
        return [reading.form + tail for reading in self._readings(lemma, tags)]

    def _clitic(self, lemma: str, tags: str) -> str:
        known = self._readings(lemma, tags) if self._morphology.knows_tags(tags) else []
        return next((reading.form for reading in known if reading.source != "guessed"), lemma)

    def _readings(self, lemma: str, tags: str) -> list[Reading]:
        return self._morphology.inflections(lemma, tags, self._n or 1)
