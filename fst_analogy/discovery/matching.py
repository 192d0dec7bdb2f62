"""Finds, for every possible stem, which exponents make a word of the list from it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array

from fst_analogy.discovery.patterns import ALTERNATION_REACH, alternate
from fst_analogy.filling.arrays import Integers, Mask, Reals, numbered
from fst_analogy.grammar.grammar import Alternations, Exponent

MIN_STEM = 2
MIN_FORMS = 2
"""One word alone fits any class, so a stem needs this many."""
MIN_SAMPLE = 2000
"""A short list would make every affix seem common, so this many more stems are counted."""


class Matches:
    """The words and the exponents are in lower case."""

    def __init__(self, words: Sequence[str], exponents: Sequence[Exponent]) -> None:
        affixes, affix_of = numbered((each.prefix, each.suffix) for each in exponents)
        numbers, by_affix = _strip_affixes(words, affixes)
        kept, every = np.flatnonzero(np.diff(by_affix.indptr) >= MIN_FORMS), list(numbers)
        self.stems = [every[number] for number in kept.tolist()]
        self.chances: Reals = (np.diff(by_affix.tocsc().indptr)[affix_of] + 1) / (
            len(every) + MIN_SAMPLE
        )
        """For each exponent, the share of all possible stems that make a word with its affixes."""
        self.can_alternate: dict[Alternations, Mask] = {}
        self._by_letter: dict[str, list[int]] = defaultdict(list)
        for at, stem in enumerate(self.stems):
            for letter in set(stem[-ALTERNATION_REACH:]):
                self._by_letter[letter].append(at)

        names, name_of = numbered(each.alternations for each in exponents)
        found = []
        for number, name in enumerate(names):
            own = np.flatnonzero(name_of == number)
            stems = self._alternated(name, numbers) if name else kept
            block = by_affix[stems][:, affix_of[own]].tocoo()
            found.append((block.data, block.row, own[block.col]))
        data, rows, columns = map(np.concatenate, zip(*found, strict=True))
        self.words = csr_array((data, (rows, columns)), (len(self.stems), len(exponents)))
        """For a stem and an exponent: the place of their word in the list, counted from 1."""

    def _alternated(self, name: Alternations, numbers: dict[str, int]) -> Integers:
        """The number of each stem after these alternations, or -1 if no word has the result."""
        found = np.full(len(self.stems), -1)
        applies = self.can_alternate[name] = np.zeros(len(self.stems), bool)
        last = name[-1].old[-1:]
        for at in self._by_letter[last] if last else range(len(self.stems)):
            if stem := alternate(self.stems[at], name):
                found[at], applies[at] = numbers.get(stem, -1), True
        return found


def _strip_affixes(
    words: Iterable[str], affixes: Sequence[tuple[str, str]]
) -> tuple[dict[str, int], csr_array]:
    """Numbers the stems. The matrix has a row for each, and then an empty row for any other."""
    prefixes: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for number, (prefix, suffix) in enumerate(affixes):
        prefixes[suffix].append((prefix, number))
    longest, stems = max(map(len, prefixes)), dict[str, int]()
    places, rows, columns = [], [], []
    for place, word in enumerate(words, 1):
        for end in range(max(MIN_STEM, len(word) - longest), len(word) + 1):
            for prefix, number in prefixes.get(word[end:], ()):
                if word.startswith(prefix, 0, end - MIN_STEM):
                    places.append(place)
                    rows.append(stems.setdefault(word[len(prefix) : end], len(stems)))
                    columns.append(number)
    return stems, csr_array((places, (rows, columns)), (len(stems) + 1, len(affixes)), dtype=int)
