"""Fills in each word's missing lemma, part of speech and features in a CoNLL-U file."""

from collections.abc import Sequence

from fst_analogy.errors import InputError
from fst_analogy.formats.tables.conllu import (
    FEATS,
    FORM,
    LEMMA,
    UPOS,
    correct_form,
    is_fragment,
    word_fields,
)
from fst_analogy.labels import BAD_BYTE, check_text
from fst_analogy.morphology import Morphology
from fst_analogy.runtime.batches import OnError
from fst_analogy.streams.plain_text import SentenceWriter
from fst_analogy.text.annotator import Annotator


class ConlluAnalyzer:
    def __init__(self, morphology: Morphology) -> None:
        self._annotate = Annotator(morphology.text.analyze).annotate
        self._writer = SentenceWriter(morphology.text)

    def fill(self, lines: Sequence[str], on_error: OnError | None = None) -> str:
        """Fills the LEMMA, UPOS and FEATS fields that are `_`, and copies everything else.

        A malformed line is copied too, and is reported to `on_error` with its index.
        """
        out = []
        for at, line in enumerate(lines):
            try:
                check_text(BAD_BYTE if BAD_BYTE in line else "")
                if (f := word_fields(line)) and is_fragment(f):
                    # Universal Dependencies annotates only the first piece of a broken word.
                    line = "\t".join([*f[:UPOS], f[UPOS].replace("_", "X"), *f[UPOS + 1 :]])
                elif f:
                    word = correct_form(f) or f[FORM]
                    f[LEMMA], f[UPOS], f[FEATS] = self._annotate(word, f[LEMMA], f[UPOS], f[FEATS])
                    line = "\t".join(f)
            except InputError as error:
                if on_error:
                    on_error(at, error)
            out.append(f"{line}\n")
        return "".join(out)

    def text(self, text: str) -> str:
        """Converts plain text to annotated CoNLL-U. The end of the text ends its last sentence."""
        try:
            out = "".join(map(self._writer.feed, text.split("\n")))
        finally:
            last = self._writer.flush()
        return out + last
