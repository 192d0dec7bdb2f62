"""Rebuilds the SIGMORPHON shared task's baseline from sections 3.7.1 and 4.5.1 of Fam's thesis.

Each training pair gives rules that replace an ending, one for each length: `walk : walked` gives
`k → ked`, `lk → lked` and so on. It also gives one rule that replaces the prefix, which may be
empty. A word takes the longest ending rule that fits it, then the commonest prefix rule that fits.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from fst_analogy.evaluation.affixing import Link, bias, segment
from fst_analogy.records import Reading, Triple

Outcomes = Counter[tuple[str, str]]
"""For one ending, how often each pair of a new ending and a tag set was seen."""


def _sides(links: Sequence[Link]) -> tuple[str, str]:
    return "".join(a for a, _ in links), "".join(b for _, b in links)


class _Rules:
    def __init__(self) -> None:
        self._endings: dict[str, Outcomes] = defaultdict(Counter)
        self._beginnings: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)

    def learn(self, source: str, target: str, tags: str) -> None:
        prefix, stem, suffix = segment(source, target)
        old = new = ""
        self._endings[old][new, tags] += not suffix
        for a, b in reversed(stem + suffix):
            old, new = a + old, b + new
            self._endings[old][new, tags] += 1
        old, new = _sides(prefix)
        self._beginnings[tags, old][new] += 1

    def apply(self, word: str, tags: str) -> tuple[str, str]:
        """Returns the rewritten word and its ending rule's tags, or `tags` if no such rule fits."""
        for cut in range(len(word) + 1):
            if outcomes := self._endings.get(word[cut:]):
                ending, tags = max(outcomes, key=lambda key: (outcomes[key], len(key[0])))
                word = word[:cut] + ending
                break
        beginnings = [
            (count, new + word[cut:])
            for cut in range(len(word) + 1)
            for new, count in self._beginnings.get((tags, word[:cut]), {}).items()
        ]
        return max(beginnings, key=lambda rule: rule[0], default=(0, word))[1], tags


class MorphemeSystem:
    """The baseline system. If a language mostly uses prefixes, it works on reversed words."""

    def __init__(self, train: Sequence[Triple]) -> None:
        self._train = train
        counts = bias((row.lemma, row.form) for row in train)
        self._step = -1 if counts["prefix"] > counts["suffix"] else 1

    @cached_property
    def _inflection(self) -> dict[str, _Rules]:
        rules: dict[str, _Rules] = defaultdict(_Rules)
        for lemma, form, tags in self._train:
            rules[tags].learn(lemma[:: self._step], form[:: self._step], tags)
        return dict(rules)

    @cached_property
    def _analysis(self) -> _Rules:
        rules = _Rules()
        for lemma, form, tags in self._train:
            rules.learn(form[:: self._step], lemma[:: self._step], tags)
        return rules

    @cached_property
    def _commonest(self) -> str:
        return Counter(row.tags for row in self._train).most_common(1)[0][0]

    def inflect(self, lemma: str, tags: str) -> str:
        """Applies the rules of these tags. If training lacked the tags, the lemma is returned."""
        if tags not in self._inflection:
            return lemma
        return self._inflection[tags].apply(lemma[:: self._step], tags)[0][:: self._step]

    def analyze(self, form: str) -> Reading:
        lemma, tags = self._analysis.apply(form[:: self._step], self._commonest)
        return Reading(lemma[:: self._step] or form, form, tags, 0.0, "guessed")

    def inflect_batch(self, queries: Iterable[tuple[str, str]]) -> list[str | None]:
        return [self.inflect(*query) for query in queries]

    def analyze_batch(self, forms: Iterable[str], n: int = 1) -> list[list[Reading]]:
        return [[self.analyze(form)] for form in forms]
