"""Finds analogical clusters, which are series of word pairs of which any two make an analogy.

For example, `walk : walked`, `talk : talked` and `jump : jumped` form a cluster.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, repeat
from typing import Any

from fst_analogy.equations.definition import is_analogy
from fst_analogy.errors import InputError, LimitError
from fst_analogy.grids._grids import ClusterKernel
from fst_analogy.grids.vocabulary import Vocabulary, normalize
from fst_analogy.limits import MAX_PAIRS, MAX_WORDS
from fst_analogy.records import Features, Progress, silent

Cluster = tuple[tuple[str, str], ...]


class Clusters:
    """A compact, read-only list of clusters, largest first. Each is a tuple of word pairs."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.kernel = ClusterKernel(vocabulary.kernel)

    @classmethod
    def of(cls, clusters: Iterable[Sequence[Sequence[str]]]) -> "Clusters":
        """Checks and holds clusters that were found elsewhere, such as by the `nlg` package."""
        given = [[(normalize(a), normalize(b)) for a, b in cluster] for cluster in clusters]
        result = cls(
            Vocabulary(dict.fromkeys(w for pairs in given for pair in pairs for w in pair))
        )
        numbers = {word: number for number, word in enumerate(result.vocabulary.words)}
        # It takes two different pairs to make an analogy.
        distinct = (list(dict.fromkeys(pairs)) for pairs in given)
        for pairs in sorted((own for own in distinct if len(own) > 1), key=len, reverse=True):
            if not result.kernel.add([(numbers[a], numbers[b]) for a, b in pairs]):
                p, q = next((p, q) for p, q in combinations(pairs, 2) if not is_analogy(*p, *q))
                raise InputError(f"not a cluster: {' : '.join(p)} :: {' : '.join(q)} is no analogy")
        return result

    def __len__(self) -> int:
        return len(self.kernel)

    def __getitem__(self, number: int) -> Cluster:
        return self.kernel.pairs(range(len(self))[number], self.vocabulary.words)

    def __iter__(self) -> Iterator[Cluster]:
        return self.spelt(self.vocabulary.words)

    def spelt(self, names: list[str]) -> Iterator[Cluster]:
        """The clusters, with word number `i` of the vocabulary written as `names[i]`."""
        return map(self.kernel.pairs, range(len(self)), repeat(names))

    def tags(self, number: int) -> Cluster:
        """The pairs of a cluster, with each word replaced by its tags."""
        return self.kernel.pairs(range(len(self))[number], self.vocabulary.tags)


def find_clusters(
    words: Iterable[Any],
    *,
    features: Features | str = Features.CHARACTERS,
    min_size: int = 2,
    max_size: int | None = None,
    focus: str | None = None,
    max_words: int = MAX_WORDS,
    max_pairs: int = MAX_PAIRS,
    progress: Progress = silent,
) -> Clusters:
    """Finds the clusters that have from `min_size` to `max_size` pairs.

    With `focus`, only clusters that contain that word are kept.
    """
    if min_size < 2 or (max_size is not None and max_size < min_size):
        raise InputError("the least size of a cluster must be 2 or more, and at most the greatest")
    vocabulary = Vocabulary(words, features)
    if len(vocabulary) > max_words:
        raise LimitError(
            f"the list has {len(vocabulary):,} words and the limit is {max_words:,}, as time "
            f"grows with the square; raise --max-words"
        )
    marks = []
    if focus is not None:
        marks = [word == unicodedata.normalize("NFC", focus) for word in vocabulary.words]
        if not any(marks):
            raise InputError(f"the focus word {focus!r} is not in the list")
    clusters = Clusters(vocabulary)
    try:
        clusters.kernel.find(
            min(min_size, 2**31),
            min(max_size or 2**31, 2**31),
            marks,
            min(max_pairs, 2**31),
            lambda done, total: progress("Clustering", done, total),
        )
    except OverflowError:
        raise LimitError(
            f"these words have more analogies than the limit of {max_pairs:,} pairs allows; "
            f"use fewer words or a greater --min-size, or raise --max-pairs"
        ) from None
    return clusters
