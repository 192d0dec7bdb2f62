"""CoNLL-U in and out, with each word's missing lemma, part of speech and features filled in."""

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
from fst_analogy.formats.text.tokens import Token
from fst_analogy.labels import BAD_BYTE, check_text
from fst_analogy.morphology import Morphology
from fst_analogy.runtime.annotator import Annotator
from fst_analogy.runtime.batches import OnError


class ConlluAnalyzer:
    def __init__(self, morphology: Morphology) -> None:
        self._annotate = Annotator(morphology.analyze).annotate
        self._sentences = 0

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

    def sentence(self, tokens: Sequence[Token]) -> str:
        self._sentences += 1
        text = "".join(form + " " * spaced for form, spaced in tokens).rstrip()
        out = [f"# sent_id = {self._sentences}\n# text = {text}\n"]
        for number, (form, spaced) in enumerate(tokens, 1):
            lemma, upos, feats = self._annotate(form)
            misc = "_" if spaced else "SpaceAfter=No"
            out.append(f"{number}\t{form}\t{lemma}\t{upos}\t_\t{feats}\t_\t_\t_\t{misc}\n")
        return "".join(out) + "\n"
