"""Rebuilds Fam and Lepage's holistic method, as a system to compare with.

It follows sections 3.7.2 and 4.5.2 of Fam's thesis, and Algorithm 1 of their 2017 paper. There is
no training. Donor pairs are ranked by four measures of their similarity to the given word: common
suffix, common prefix, common subsequence and Levenshtein distance. Which measure comes first
depends on whether the language mostly uses suffixes, prefixes or infixes. The best-ranked donors
whose equations have a solution then vote on the answer.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein, Postfix, Prefix
from rapidfuzz.process import cdist

from fst_analogy.equations.definition import Ratio, ratio
from fst_analogy.equations.solving import solve_batch
from fst_analogy.errors import LimitError
from fst_analogy.evaluation.affixing import bias
from fst_analogy.records import Reading, Triple

_HEURISTICS = {
    "suffix": (Postfix.similarity, Levenshtein.distance, LCSseq.similarity, Prefix.similarity),
    "prefix": (Prefix.similarity, Levenshtein.distance, LCSseq.similarity, Postfix.similarity),
    "infix": (LCSseq.similarity, Levenshtein.distance, Postfix.similarity, Prefix.similarity),
}
_STEPS = 20_000
"""The solver gives up after this many steps. Solutions that take longer to find are mere shuffles
of the letters."""


def _solve(a: str, b: str, c: str) -> str | None:
    try:
        return solve_batch([(a, b, c)], _STEPS)[0]
    except LimitError:
        return None


class _Donors:
    """Holds the donor pairs `a : b` and their tags, with which to solve `a : b :: word : x`."""

    def __init__(self, rows: Sequence[tuple[str, str, str]], affixing: str) -> None:
        self._rows = rows
        self._sources = [a for a, _, _ in rows]
        self._heuristics = _HEURISTICS[affixing]

    def _ties(self, word: str) -> Iterator[list[int]]:
        """The donors, in groups that the heuristics cannot tell apart, best first."""
        ranks = np.zeros(len(self._rows), np.int64)
        for heuristic in self._heuristics:
            scores = cdist([word], self._sources, scorer=heuristic, dtype=np.int64)[0]
            ranks = 256 * ranks + (scores if heuristic is Levenshtein.distance else 255 - scores)
        order = np.argsort(ranks, kind="stable")
        start = 0
        for end in [*np.flatnonzero(np.diff(ranks[order])) + 1, len(order)]:
            yield order[start:end].tolist()
            start = end

    def vote(self, word: str) -> tuple[str, str] | None:
        """The commonest solution, and the commonest tags among the donors that give it."""
        for group in self._ties(word):
            rows = (self._rows[number] for number in group)
            if solved := [(x, tags) for a, b, tags in rows if (x := _solve(a, b, word))]:
                best = Counter(x for x, _ in solved).most_common(1)[0][0]
                return best, Counter(tags for x, tags in solved if x == best).most_common(1)[0][0]
        return None

    @cached_property
    def _by_ratio(self) -> dict[Ratio, list[tuple[str, str]]]:
        pairs = defaultdict(list)
        for a, b, _ in self._rows:
            pairs[ratio(a, b)].append((a, b))
        return dict(pairs)

    def proposes(self, word: str, right: str) -> bool:
        """Whether the best solution of some donor's equation is `right`.

        Only a donor with the same ratio as `word : right` can give it, so no other is tried.
        """
        pairs = self._by_ratio.get(ratio(word, right), ())
        return any(_solve(a, b, word) == right for a, b in pairs)


class HolisticSystem:
    """Inflects and analyses by the donors' vote. If no equation is solved, the word is kept."""

    def __init__(self, train: Sequence[Triple]) -> None:
        counts = bias((row.lemma, row.form) for row in train)
        self.affixing = max(_HEURISTICS, key=counts.__getitem__)
        columns = defaultdict(list)
        for row in train:
            columns[row.tags].append(row)
        self._columns = {tags: _Donors(rows, self.affixing) for tags, rows in columns.items()}
        self._forms = _Donors([(form, lemma, tags) for lemma, form, tags in train], self.affixing)
        self._commonest = max(columns, key=lambda tags: len(columns[tags]))

    def inflect(self, lemma: str, tags: str) -> str:
        found = self._columns[tags].vote(lemma) if tags in self._columns else None
        return found[0] if found else lemma

    def analyze(self, form: str) -> Reading:
        lemma, tags = self._forms.vote(form) or (form, self._commonest)
        return Reading(lemma, form, tags, 0.0, "guessed")

    def inflect_batch(self, queries: Iterable[tuple[str, str]]) -> list[str | None]:
        return [self.inflect(*query) for query in queries]

    def analyze_batch(self, forms: Iterable[str], n: int = 1) -> list[list[Reading]]:
        return [[self.analyze(form)] for form in forms]

    def oracle(self, gold: Sequence[Triple], task: str = "inflect") -> float:
        """The percentage of right forms, or lemmas, that some equation or the fallback gives."""

        def reached(lemma: str, form: str, tags: str) -> bool:
            donors = self._columns.get(tags) if task == "inflect" else self._forms
            word, right = (lemma, form) if task == "inflect" else (form, lemma)
            if donors and donors.proposes(word, right):
                return True
            return word == right and not (donors and donors.vote(word))

        return 100 * sum(reached(*row) for row in gold) / len(gold)
