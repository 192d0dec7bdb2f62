"""Writes the manifest of a compiled grid."""

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid, Part
from fst_analogy.archive.manifest import FORMAT_VERSION, MORPHOLOGY, Manifest
from fst_analogy.archive.weights import ATTESTED, FILLED
from fst_analogy.filling.entries import Entries
from fst_analogy.grammar.grammar import Grammar
from fst_analogy.learning.conventions import learn_conventions
from fst_analogy.learning.orthography import find_casing, find_spelling
from fst_analogy.records import Aliases
from fst_analogy.runtime.oddities import oddity
from fst_analogy.tags.sets import join_tags, word_class
from fst_analogy.version import __version__


def describe(
    grid: ParadigmGrid, entries: Entries, alphabet: str, options: dict[str, int], aliases: Aliases
) -> Manifest:
    columns, lemmas = grid.columns, grid.lemmas
    cells = np.bincount(entries.tiers[entries.places == 0], minlength=3).tolist()
    counts = {
        "lemmas": len(set(lemmas)),
        "columns": len(columns),
        "inferred_columns": sum(part.inferred for part in grid.parts),
        "attested_forms": int((entries.tiers == ATTESTED).sum()),
        "attested_cells": cells[ATTESTED],
        "filled_cells": cells[FILLED],
        "guessed_cells": grid.size - cells[ATTESTED] - cells[FILLED] - len(grid.absent),
        "absent_cells": len(grid.absent),
    }
    kinds = {oddity(form) for _, _, forms in grid.attested for form in forms}
    return Manifest(
        format_version=FORMAT_VERSION,
        kind=MORPHOLOGY,
        written_by=f"fst-analogy {__version__}",
        options=options,
        counts=counts,
        tags=sorted({tag for tags in columns for tag in tags}),
        columns=[join_tags(tags) for tags in columns],
        lemma_spelling=find_spelling(lemmas),
        form_spelling=find_spelling(entries.forms),
        alphabet=alphabet,
        casing=find_casing(grid),
        lemma_tags=sorted({tag for part in grid.parts for tag in _optional_tags(part)}),
        is_corpus=grid.is_corpus,
        oddities=sorted(filter(None, kinds)),
        aliases=aliases,
        inferred=np.flatnonzero(grid.is_inferred).tolist(),
        conventions=learn_conventions(dict(grid.chunks)).to_text() if grid.chunks else "",
    )


def with_list(manifest: Manifest, grammar: Grammar) -> Manifest:
    """The manifest of an archive that has also learnt from a word list."""
    found = len(grammar.lexemes) - len(grammar.table_lexemes)
    return manifest._replace(counts=manifest.counts | {"found_lemmas": found}, has_list=True)


def _optional_tags(part: Part) -> list[str]:
    """Lists the tags of one part of speech that a query may leave out.

    These are the tags that belong to a lemma, such as its gender. The name of the part of speech is
    included if every column has it as a tag and it is not a well-known name such as `N`. Lookup
    already treats the well-known names as optional.
    """
    is_own_name = not word_class(part.name) and all(part.name in tags for tags in part.columns)
    return [*part.lemma_tags, *[part.name] * is_own_name]
