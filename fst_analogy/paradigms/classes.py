"""Inflection classes: the rows that make the same equations.

Filling decides each cell alone, so many rows differ from a common class only in a few doubtful
cells. Such a row joins the class, and keeps its own forms there as runners-up.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import ATTESTED
from fst_analogy.equations.equation import Equation
from fst_analogy.paradigms.arrays import Integers, Reals, among, changes, numbered_runs
from fst_analogy.paradigms.cells import set_of
from fst_analogy.paradigms.entries import Entries

LEAST_MEMBERS = 2
"""The rows that make a class which others may join."""
LARGER = 2
"""A row joins a class with this many times the members of its own."""
MOST_CLASSES = 400
"""Of one part of speech, that others may join."""
SURE = 0.85
"""A row does not give up a form that it is this sure of."""
PRICE = 0.03
"""The probability that a row may lose in joining, as a mean over its cells."""
UNSTATED = 0.25
"""Of what a cell's best form leaves, the share of a form that is not among its runners-up."""
_PROBES = 6
_TRIED = 3


class Change(NamedTuple):
    """What a class would make of one cell."""

    equation: int
    form: str
    probability: float


def join_classes(
    grid: ParadigmGrid, entries: Entries, equations: list[Equation], open_cells: Integers
) -> Entries:
    """The entries once the rows have joined their classes, in the cells that are open to fill."""
    lemmas, cells = grid.lemmas, entries.cells
    in_doubt = (entries.tiers != ATTESTED) & (entries.probabilities < SURE)
    in_doubt &= ~among(cells, set_of(grid.predicted))
    sureness = np.where(in_doubt, entries.probabilities, np.inf)
    others = np.flatnonzero(entries.places > 0)
    keys = zip(cells[others].tolist(), entries.equations[others].tolist(), strict=True)
    stated = dict(zip(keys, entries.probabilities[others].tolist(), strict=True))

    def change(at: int, code: int) -> Change:
        form = equations[code].solve(lemmas[entries.rows[at]]) or ""
        if form == entries.forms[at]:
            return Change(code, form, sureness[at])
        return Change(code, form, stated.get((cells[at], code), UNSTATED * (1 - sureness[at])))

    changed: dict[int, Change] = {}
    for block in _blocks(entries, np.flatnonzero((entries.places == 0) & among(cells, open_cells))):
        codes = entries.equations[block]
        for row, classes in _nearest_classes(codes, sureness[block]):
            for wanted in classes:
                differs = wanted != codes[row]
                pairs = zip(block[row, differs].tolist(), wanted[differs].tolist(), strict=True)
                found = {at: change(at, code) for at, code in pairs}
                loss = sum(sureness[at] - new.probability for at, new in found.items())
                if all(new.form for new in found.values()) and loss <= PRICE * len(wanted):
                    changed |= {cells[at]: new for at, new in found.items()}
                    break
    return _changed(entries, cells, changed) if changed else entries


def _blocks(entries: Entries, best: Integers) -> Iterator[Integers]:
    """The entries of the rows that have the same columns, as a matrix."""
    starts = np.flatnonzero(changes(entries.rows[best]))
    shapes, of_row = numbered_runs(entries.columns[best], starts)
    groups = np.split(starts[np.argsort(of_row, kind="stable")], np.cumsum(np.bincount(of_row)))
    for columns, firsts in zip(shapes, groups, strict=False):
        if len(firsts) > LEAST_MEMBERS:
            yield best[firsts[:, None] + np.arange(len(columns))]


def _nearest_classes(codes: Integers, sureness: Reals) -> Iterator[tuple[int, Integers]]:
    """Each row that has doubts, and the commoner classes that differ from it in nothing else."""
    classes, of_row, members = np.unique(codes, axis=0, return_inverse=True, return_counts=True)
    common = np.argsort(-members, kind="stable")[:MOST_CLASSES]
    common = common[members[common] >= LEAST_MEMBERS]
    candidates, sizes = classes[common].astype(np.int32), members[common]
    for row in np.flatnonzero(np.isfinite(sureness).any(axis=1)).tolist():
        larger = candidates[: np.searchsorted(-sizes, -LARGER * members[of_row.flat[row]], "right")]
        # A few sure cells rule most classes out, for less than comparing whole rows.
        probe = np.flatnonzero(np.isinf(sureness[row]))[:: 1 + codes.shape[1] // _PROBES]
        larger = larger[(larger[:, probe] == codes[row, probe]).all(axis=1)]
        losses = np.where(larger != codes[row], sureness[row], 0).sum(axis=1)
        nearest = np.argsort(losses, kind="stable")[:_TRIED]
        yield row, larger[nearest[np.isfinite(losses[nearest])]]


def _changed(entries: Entries, cells: Integers, changed: dict[int, Change]) -> Entries:
    """The class's form comes first in each changed cell, as likely as the one it displaces."""
    touched = np.flatnonzero(np.isin(cells, list(changed))).tolist()
    firsts = [at for at in touched if entries.places[at] == 0]
    fresh = [changed[cells[at]] for at in firsts]
    kept = np.ones(len(cells), bool)
    kept[[at for at in touched if entries.forms[at] == changed[cells[at]].form]] = False
    probabilities = entries.probabilities.copy()
    evened = (probabilities[firsts] + [new.probability for new in fresh]) / 2
    probabilities[firsts] = evened
    added = replace(
        entries.take(np.array(firsts, int)),
        forms=[new.form for new in fresh],
        equations=np.array([new.equation for new in fresh], int),
        probabilities=evened,
    )
    return added.then(replace(entries, probabilities=probabilities).take(np.flatnonzero(kept)))
