"""CoNLL-U in and out, with each word's missing lemma, part of speech and features filled in."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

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
from fst_analogy.formats.tokens import CHUNK
from fst_analogy.labels import BAD_BYTE, check_text
from fst_analogy.morphology import Morphology
from fst_analogy.runtime.batches import OnError
from fst_analogy.text.analyzer import REMEMBERED
from fst_analogy.text.annotator import Annotator
from fst_analogy.text.sentences import Stretch, sentences

_BLANKS = "\t_" * 7


class ConlluAnalyzer:
    def __init__(self, morphology: Morphology) -> None:
        self._annotate = Annotator(morphology.text.analyze).annotate
        self._fields = lru_cache(REMEMBERED)(self._fields_of)
        self._cut, self._sentences = morphology.text.cut, 0

    def fill(self, lines: Sequence[str], on_error: OnError | None = None) -> str:
        """Every other field and line passes through, a bad one too."""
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
        """Plain text as CoNLL-U. Its last sentence ends where it does."""
        lines = (
            map(self._cut, CHUNK.findall(line)) if line.strip() else [()]
            for line in text.split("\n")
        )
        return "".join(map(self.sentence, sentences(chain.from_iterable(lines))))

    def sentence(self, stretches: Sequence[Stretch]) -> str:
        """The lines of one sentence of plain text."""
        self._sentences += 1
        text, lines, number = [], [], 0
        for tokens, is_spaced in stretches:
            for at, (form, words, parts) in enumerate(tokens, 1):
                is_last = is_spaced and at == len(tokens)
                text.append(form + " " if is_last else form)
                misc = "_" if is_last else "SpaceAfter=No"
                if len(words) > 1:
                    lines.append(f"{number + 1}-{number + len(words)}\t{form}{_BLANKS}\t{misc}\n")
                    misc = "_"
                for word, part in zip(words, parts, strict=True):
                    number += 1
                    lines.append(f"{number}\t{self._fields(word, part)}\t{misc}\n")
        comments = f"# sent_id = {self._sentences}\n# text = {''.join(text).rstrip()}\n"
        return f"{comments}{''.join(lines)}\n"

    def _fields_of(self, word: str, part: str) -> str:
        """All of a word's fields but the first and the last."""
        lemma, upos, feats = self._annotate(word, "_", part or "_")
        return f"{word}\t{lemma}\t{upos}\t_\t{feats}\t_\t_\t_"
