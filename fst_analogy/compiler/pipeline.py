"""From a filled grid to an archive."""

from collections.abc import Sequence

import numpy as np

from fst_analogy import __version__
from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.manifest import FORMAT_VERSION, MORPHOLOGY, Manifest
from fst_analogy.archive.weights import ATTESTED, FILLED, INFERRED, MARGIN
from fst_analogy.compiler import weighing
from fst_analogy.compiler._builder import Kernel
from fst_analogy.compiler.entries import Entries, list_entries
from fst_analogy.compiler.guesser import analysis_guesser, inflection_guesser
from fst_analogy.compiler.orthography import find_casing, find_spelling
from fst_analogy.compiler.packing import pack
from fst_analogy.labels import escape, spell_tags
from fst_analogy.paradigms.filler import RunnerUp
from fst_analogy.records import Progress, silent
from fst_analogy.tags import join_tags


def compile_grid(
    grid: ParadigmGrid,
    runners_up: Sequence[RunnerUp],
    options: dict[str, int],
    progress: Progress = silent,
) -> bytes:
    progress("Building transducers", 0, 5)
    entries = list_entries(grid, runners_up)
    fsts = _transducers(grid, entries, progress)
    data = pack(fsts, grid.to_bytes(), _manifest(grid, entries, options).to_bytes())
    progress("Building transducers", 5, 5)
    return data


def _transducers(grid: ParadigmGrid, entries: Entries, progress: Progress) -> dict[str, bytes]:
    kernel = Kernel(
        grid.vowels,
        [escape(lemma) for lemma in grid.lemmas],
        [spell_tags(tags).encode() for tags in grid.columns],
        entries.rows.tolist(),
        entries.columns.tolist(),
        [escape(form) for form in entries.forms],
        entries.probabilities.tolist(),
    )
    progress("Building transducers", 1, 5)
    weights, inferred = weighing.inflection_weights(entries), entries.tiers == INFERRED
    lexicon = [kernel.lexicon(True, np.where(inferred, -1, weights).tolist())]
    progress("Building transducers", 2, 5)
    guesser = [inflection_guesser(kernel, entries)]
    if inferred.any():
        guesser.append(kernel.lexicon(True, np.where(inferred, weights, -1).tolist()))
    progress("Building transducers", 3, 5)
    priors = weighing.priors(grid, entries)
    analyser = [
        kernel.lexicon(False, weighing.analysis_weights(grid, entries, priors).tolist()),
        analysis_guesser(kernel, entries, priors),
    ]
    progress("Building transducers", 4, 5)
    inflector = lexicon + guesser
    unions = {"ANALYZE": analyser, "GUESSER": guesser, "INFLECT": inflector, "LEXICON": lexicon}
    return {key: kernel.write(branches, MARGIN) for key, branches in unions.items()}


def _manifest(grid: ParadigmGrid, entries: Entries, options: dict[str, int]) -> Manifest:
    columns = grid.columns
    cells = np.bincount(entries.tiers[entries.places == 0], minlength=3).tolist()
    counts = {
        "lemmas": len(set(grid.lemmas)),
        "columns": len(columns),
        "inferred_columns": sum(part.inferred for part in grid.parts),
        "attested_forms": int((entries.tiers == ATTESTED).sum()),
        "attested_cells": cells[ATTESTED],
        "filled_cells": cells[FILLED],
        "guessed_cells": grid.size - cells[ATTESTED] - cells[FILLED],
    }
    return Manifest(
        format_version=FORMAT_VERSION,
        kind=MORPHOLOGY,
        written_by=f"fst-analogy {__version__}",
        options=options,
        counts=counts,
        tags=sorted({tag for tags in columns for tag in tags}),
        columns=[join_tags(tags) for tags in columns],
        lemma_spelling=find_spelling(grid.lemmas),
        form_spelling=find_spelling(entries.forms),
        alphabet="".join(sorted({*"".join(grid.lemmas), *"".join(entries.forms)})),
        casing=find_casing(grid),
    )
