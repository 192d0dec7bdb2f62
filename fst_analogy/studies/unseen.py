"""Counts the unseen words that an analogy with seen words explains (section 2.5.1, Table 2.5)."""

import random
from collections.abc import Iterable, Mapping, Sequence

from fst_analogy.errors import InputError, LimitError
from fst_analogy.grids import Deriver
from fst_analogy.grids.vocabulary import normalize
from fst_analogy.limits import MAX_WORDS
from fst_analogy.records import Progress, silent
from fst_analogy.studies.levels import Analyses, Level, Morphological, Semantic

_ANALOGIES = 200
"""Only this many of a word's nearest analogies are tested in morphology or meaning. If more were
tested, some would hold by chance."""


def explain_unseen(
    sentences: Iterable[Sequence[str]],
    *,
    analyses: Analyses | None = None,
    vectors: Mapping[str, Sequence[float]] | None = None,
    folds: int = 10,
    seed: int = 0,
    progress: Progress = silent,
) -> list[dict[str, int]]:
    """Cross-validates over the shuffled sentences, and returns a row of counts for each fold.

    `unseen` counts the fold's words that no other fold has, and `form` those of them that an
    analogy with three seen words explains. `morphology` (given `analyses`) and `meaning` (given
    `vectors`) count the words for which such an analogy also holds at that level. For `both`, a
    single analogy must hold at the two levels.

    `morphology_known` and `meaning_known` count the unseen words that have an analysis or a vector.
    """
    corpus = [[normalize(word) for word in sentence] for sentence in sentences]
    if folds < 2:
        raise InputError(f"there must be at least 2 folds, not {folds}")
    if folds > len(corpus):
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
