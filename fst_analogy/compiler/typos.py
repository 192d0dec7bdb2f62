"""Lets the analyser read a treebank's typos. No rule learns from them, and no cell has them."""

from collections import Counter

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import ATTESTED, FILLED, TIER_MARGINS
from fst_analogy.compiler import weighing
from fst_analogy.compiler.branches import Branch
from fst_analogy.equations.equation import DELETE, INSERT
from fst_analogy.labels import spell_tags
from fst_analogy.paradigms.entries import Entries
from fst_analogy.tags import parse_tags


def add_typos(analyser: Branch, grid: ParadigmGrid, entries: Entries, tags: list[str]) -> None:
    """Appends their tags to `tags`. A typo that is also a word comes after that word's readings."""
    words = {*entries.forms, *grid.lemmas} if grid.typos else set()
    totals, earlier = Counter[str](), Counter[str]()
    for _, typo, _, count in grid.typos:
        totals[typo] += count
    for lemma, typo, text, count in sorted(grid.typos, key=lambda row: -row[3]):
        tier, share = (FILLED, 0.0) if typo in words else (ATTESTED, count / totals[typo])
        weight = (
            tier * TIER_MARGINS
            + int(weighing.costs(np.array([share]))[0])
            + earlier[typo]
            + (not share)
        )
        earlier[typo] += 1
        tags.append(spell_tags(parse_tags(text)))
        analyser.add(DELETE + typo, (len(tags) - 1, INSERT + lemma, weight))
