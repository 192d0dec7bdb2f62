"""Answers queries with lines of `input⇥output⇥weight`, as `hfst-lookup` does."""

from collections.abc import Sequence

from fst_analogy import labels
from fst_analogy.errors import InputError
from fst_analogy.limits import MAX_WORD, check_n_best
from fst_analogy.morphology import Morphology
from fst_analogy.runtime.batches import OnError
from fst_analogy.streams.dictionary import Dictionary

Answers = list[tuple[str, float]]


class HfstLookup:
    """Analyses and inflects in the format of `hfst-lookup`.

    If the archive was learnt from another toolkit's analyser, that analyser is asked first. Our
    transducers answer only where it has no answer.
    """

    def __init__(self, morphology: Morphology) -> None:
        self._morphology, self._notation = morphology, morphology.lookup.notation
        is_learnt = not morphology.archive.manifest.job
        self._analyser = Dictionary.of(morphology, analysing=True) if is_learnt else None
        self._generator = Dictionary.of(morphology, analysing=False)

    def analyze(
        self, lines: Sequence[str], n: int | None = None, on_error: OnError | None = None
    ) -> str:
        """Analyses one word per line, and gives up to `n` readings of each."""

        def write(at: int) -> str:
            line, readings = lines[at], []
            if theirs := self.their_lines(line, n):
                return theirs
            try:
                readings = self._morphology.analyze(line, n)
            except InputError as error:
                if on_error:
                    on_error(at, error)
            return hfst_lines(
                line, [(self._notation.spell(r.lemma, r.tags), r.cost) for r in readings]
            )

        if n is not None:
            check_n_best(n)
        # The kernel can format most lines itself, which is faster. But it cannot ask the other
        # analyser first, and it writes tags only as our transducer spells them.
        if self._analyser or not self._notation.is_as_labels:
            return "".join(map(write, range(len(lines))))
        return self._morphology.lookup.analyzer.lines(list(lines), n or 0, True, write)

    def inflect(self, lines: Sequence[str], n: int = 1, on_error: OnError | None = None) -> str:
        out = []
        for at, line in enumerate(lines):
            answers: Answers = []
            try:
                answers = self._forms(line.strip(), n) if line.strip() else []
            except InputError as error:
                if on_error:
                    on_error(at, error)
            out.append(hfst_lines(line, answers))
        return "".join(out)

    def their_lines(self, line: str, n: int | None) -> str | None:
        """The answer of the analyser that the archive was learnt from, if it has one."""
        if not (self._analyser and labels.is_word(line)):
            return None
        paths = self._analyser.outputs([labels.escape(line.strip())])
        answers = {self._notation.spell_labels(text): weight for _, text, weight in paths}
        return hfst_lines(line, list(answers.items())[:n]) if answers else None

    def _forms(self, analysis: str, n: int) -> Answers:
        labels.check_text(analysis)
        if self._generator and (
            paths := self._generator.outputs([self._notation.to_labels(analysis)])
        ):
            return list({labels.unescape(form): weight for _, form, weight in paths}.items())[:n]
        lemma, tags = self._notation.split_pieces(self._notation.pieces(analysis))
        return [(r.form, r.cost) for r in self._morphology.inflections(lemma, tags, n)]


def hfst_lines(word: str, answers: Answers) -> str:
    lines = [f"{word}\t{text}\t{cost:.6f}\n" for text, cost in answers]
    return "".join(lines or [f"{word[:MAX_WORD]}\t{word[:MAX_WORD]}+?\tinf\n"]) + "\n"
