"""Explains an unseen word by the analogies that produce it (section 2.5.1 of the thesis)."""

from collections.abc import Iterable

from fst_analogy.equations.definition import is_analogy
from fst_analogy.equations.solving import solve
from fst_analogy.errors import LimitError
from fst_analogy.grids.vocabulary import Vocabulary, normalize
from fst_analogy.limits import check_n_best
from fst_analogy.records import Analogy

_CONSIDERED = 20
_STEPS = 20_000


class Deriver:
    """Holds a word list, to explain many words by it."""

    def __init__(self, words: Iterable[str]) -> None:
        self._vocabulary = Vocabulary(words)

    def derive(self, word: str, n: int = 5) -> list[Analogy]:
        """Up to `n` analogies `a : b :: c : word` among the list's other words; none only if none
        exists. The search starts from the nearest `c`, and the plainest analogies come first."""
        check_n_best(n)
        ranked = sorted(self.nearest(word, max(n, _CONSIDERED)), key=lambda t: _strain(*t))
        return [Analogy(*four, "in the list") for four in ranked[:n]]

    def nearest(self, word: str, enough: int) -> list[tuple[str, str, str, str]]:
        """At least `enough` analogies, if there are as many; those with the nearest `c` first."""
        word, words = normalize(word), self._vocabulary.words
        found = self._vocabulary.kernel.analogies(word, enough) if word else []
        terms = ((words[a], words[b], words[c], word) for a, b, c in found)
        return [four for four in terms if is_analogy(*four)]


def _strain(a: str, b: str, c: str, d: str) -> float:
    """The solver's cost for `d`, if it is among the equation's first few solutions."""
    try:
        costs = dict(solve(a, b, c, 3, max_steps=_STEPS))
    except LimitError:
        costs = {}
    return costs.get(d, float("inf"))
