"""How many unseen words an analogy with seen ones explains (section 2.5.1, Table 2.5)."""

import random
from collections.abc import Iterable, Mapping, Sequence

from fst_analogy.errors import InputError, LimitError
from fst_analogy.grids import Deriver
from fst_analogy.grids.vocabulary import normalize
from fst_analogy.limits import MAX_WORDS
from fst_analogy.records import Progress, silent
from fst_analogy.studies.levels import Analyses, Level, Morphological, Semantic

_ANALOGIES = 200
"""How many of a word's nearest analogies are tried at a level. More would pass by chance."""


def explain_unseen(
    sentences: Iterable[Sequence[str]],
    *,
    analyses: Analyses | None = None,
    vectors: Mapping[str, Sequence[float]] | None = None,
    folds: int = 10,
    seed: int = 0,
    progress: Progress = silent,
) -> list[dict[str, int]]:
    """Cross-validation over shuffled sentences. For each fold: its unseen words; those explained
    by `form`; and by `morphology`, by `meaning`, and by one analogy that holds in `both`.

    `morphology_known` and `meaning_known` count the unseen words that the level has at all.
    """
    corpus = [[normalize(word) for word in sentence] for sentence in sentences]
    if not 2 <= folds <= len(corpus):
        raise InputError(f"{folds} folds need as many sentences, and there are {len(corpus):,}")
    if (types := len({word for sentence in corpus for word in sentence})) > MAX_WORDS:
        raise LimitError(f"the corpus has {types:,} distinct words; the limit is {MAX_WORDS:,}")
    random.Random(seed).shuffle(corpus)
    levels: dict[str, Level] = {}
    if analyses:
        levels["morphology"] = Morphological(analyses)
    if vectors:
        levels["meaning"] = Semantic(vectors)
    tests = {name: [level] for name, level in levels.items()}
    if len(levels) > 1:
        tests["both"] = list(levels.values())
    rows = []
    for fold in range(folds):
        progress("Cross-validating", fold, folds)
        seen = {word for n, words in enumerate(corpus) if n % folds != fold for word in words}
        held = {word for words in corpus[fold::folds] for word in words}
        unseen = held - seen
        row = {"fold": fold, "training": len(seen), "test": len(held), "unseen": len(unseen)}
        row["form"] = _explained(seen, unseen, [])
        for name, needed in tests.items():
            if name in levels:
                row[f"{name}_known"] = sum(map(levels[name].knows, unseen))
            row[name] = _explained(seen, unseen, needed)
        rows.append(row)
    return rows


def _explained(seen: set[str], unseen: set[str], levels: list[Level]) -> int:
    def known(words: set[str]) -> list[str]:
        return sorted(word for word in words if all(level.knows(word) for level in levels))

    deriver = Deriver(known(seen))
    return sum(
        any(
            all(level.holds(*four) for level in levels)
            for four in deriver.nearest(word, _ANALOGIES if levels else 1)[:_ANALOGIES]
        )
        for word in known(unseen)
    )
