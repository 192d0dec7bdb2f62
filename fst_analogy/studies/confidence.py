"""Measures how many of the words that are predicted for a grid's empty cells are valid.

As in Table 2.7, it does so with and without parts of speech, and with and without Fisher's test.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from fst_analogy.errors import InputError
from fst_analogy.grids import Features, build_grids, fill_grid, find_clusters
from fst_analogy.grids.vocabulary import normalize
from fst_analogy.records import Progress, silent


def filling_confidence(
    tokens: Sequence[tuple[str, str]],
    is_valid: Callable[[str], bool],
    *,
    saturations: Iterable[float] = (0.5, 0.9),
    max_p: float = 0.05,
    min_size: int = 3,
    progress: Progress = silent,
) -> list[dict[str, Any]]:
    """Builds and fills the grids of a corpus, and counts the new words that they generate.

    Each token is a pair `(word, part of speech)`. A word is counted once, and only if the corpus
    lacks it. It is `significant` if Fisher's test gives one of its cells a p-value of at most
    `max_p`.
    """
    if not all(tag for _, tag in tokens):
        raise InputError(
            "this study needs a tagged corpus: a token, a tab and its tag on each line"
        )
    words, saturations = [normalize(word) for word, _ in tokens], list(saturations)
    known, rows = set(words), []
    for features, items in (Features.CHARACTERS, words), (Features.POS, tokens):
        clusters = find_clusters(items, features=features, min_size=min_size, progress=progress)
        for saturation in saturations:
            empty = 0
            p_values: dict[str, float] = {}
            for grid in build_grids(clusters, saturation, progress):
                empty += grid.size - len(grid.cells)
                for _, _, word, p_value, *_ in fill_grid(grid, on_error=lambda _: None):
                    if word not in known:
                        p_values[word] = min(p_value, p_values.get(word, 1))
            valid = set(filter(is_valid, p_values))
            significant = {word for word, p_value in p_values.items() if p_value <= max_p}
            rows.append(
                {
                    "features": features.value,
                    "saturation": saturation,
                    "empty_cells": empty,
                    "generated": len(p_values),
                    "valid": len(valid),
                    "significant": len(significant),
                    "significant_valid": len(significant & valid),
                }
            )
    return rows
