"""Explains an unseen word by the analogies that produce it (section 2.5.1 of the thesis)."""

from collections.abc import Iterable

from fst_analogy.equations.definition import is_analogy
from fst_analogy.equations.solving import solve
from fst_analogy.errors import LimitError
from fst_analogy.grids.vocabulary import Vocabulary, normalize
from fst_analogy.limits import check_n_best
from fst_analogy.records import Analogy

_CONSIDERED = 20
"""`derive` looks for at least this many analogies to rank, even if it is asked for fewer."""
_STEPS = 20_000
"""The solver may take this many steps to rank one analogy. If it needs more, the analogy ranks
last."""


class Deriver:
    """Indexes a word list once, so that many words can be explained by analogies with its words."""

    def __init__(self, words: Iterable[str]) -> None:
        self._vocabulary = Vocabulary(words)

    def derive(self, word: str, n: int = 5) -> list[Analogy]:
        """Up to `n` analogies `a : b :: c : word`, where `a`, `b` and `c` are other listed words.

        The result is empty only if no such analogy exists. The search starts from the `c` nearest
        to `word`. Of the analogies found, those that the solver gives the lowest cost come first.
        """
        check_n_best(n)
        ranked = sorted(self.nearest(word, max(n, _CONSIDERED)), key=lambda t: _solver_cost(*t))
        return [Analogy(*four, "in the list") for four in ranked[:n]]

    def nearest(self, word: str, enough: int) -> list[tuple[str, str, str, str]]:
        """Analogies `(a, b, c, word)`, in order of the distance from `c` to `word`.

        There are at least `enough` of them, unless the list has fewer.
        """
        word, words = normalize(word), self._vocabulary.words
        found = self._vocabulary.kernel.analogies(word, enough) if word else []
        terms = ((words[a], words[b], words[c], word) for a, b, c in found)
        return [four for four in terms if is_analogy(*four)]


def _solver_cost(a: str, b: str, c: str, d: str) -> float:
    """The solver's cost for `d` if it is among the three best solutions, and otherwise infinity."""
    try:
        costs = dict(solve(a, b, c, 3, max_steps=_STEPS))
    except LimitError:
        costs = {}
    return costs.get(d, float("inf"))
