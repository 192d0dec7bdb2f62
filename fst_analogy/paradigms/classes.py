"""Inflection classes: the rows that make the same equations.

Filling decides each cell alone, so many rows differ from a common class only in a few doubtful
cells. Such a row joins the class, and keeps its own forms there as runners-up.
"""

from dataclasses import replace

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import ATTESTED
from fst_analogy.equations.equation import Equation
from fst_analogy.paradigms.entries import Entries, Integers, Reals
from fst_analogy.paradigms.masks import Mask, cell_numbers

LEAST_MEMBERS = 2
"""The rows that make a class which others may join."""
MOST_CLASSES = 400
"""Of one part of speech, that others may join."""
SURE = 0.85
"""A row does not give up a form that it is this sure of."""
PRICE = 0.03
"""The probability that a row may lose in joining, as a mean over its cells."""
UNSTATED = 0.25
"""Of what a cell's best form leaves, the share of a form that is not among its runners-up."""


def join_classes(
    grid: ParadigmGrid, entries: Entries, equations: list[Equation], is_open: Mask
) -> Entries:
    """The entries once the rows have joined their classes, in the cells that are open to fill."""
    cells = cell_numbers(grid, entries.rows, entries.columns)
    best = np.flatnonzero((entries.places == 0) & is_open[cells])
    codes, sureness = np.full(grid.size, -1), np.full(grid.size, np.inf)
    codes[cells[best]] = entries.equations[best]
    in_doubt = (entries.tiers[best] != ATTESTED) & (entries.probabilities[best] < SURE)
    sureness[cells[best[in_doubt]]] = entries.probabilities[best[in_doubt]]
    others = np.flatnonzero(entries.places > 0)
    stated = dict(
        zip(
            zip(cells[others].tolist(), entries.equations[others].tolist(), strict=True),
            entries.probabilities[others].tolist(),
            strict=True,
        )
    )
    changes: dict[int, tuple[int, str, float]] = {}
    for part, rows, columns, first in grid.spans():
        span, shape = slice(first, first + len(rows) * len(columns)), (len(rows), len(columns))
        own, sure = codes[span].reshape(shape), sureness[span].reshape(shape)
        for row, classes in _nearest_classes(own, sure):
            for wanted in classes:
                at = np.flatnonzero(wanted != own[row]).tolist()
                forms = [equations[wanted[c]].solve(part.lemmas[row]) for c in at]
                if not all(forms):
                    continue
                found = {}
                for column, form in zip(at, forms, strict=True):
                    cell, code = first + row * len(columns) + column, int(wanted[column])
                    same = form == grid.forms[cell]
                    p = (
                        sure[row, column]
                        if same
                        else stated.get((cell, code), UNSTATED * (1 - sure[row, column]))
                    )
                    found[cell] = code, form or "", p
                if (
                    sum(sureness[cell] - p for cell, (*_, p) in found.items())
                    <= PRICE * (own[row] >= 0).sum()
                ):
                    changes |= found
                    break
    return _changed(entries, cells, changes)


def _nearest_classes(codes: Integers, sureness: Reals) -> list[tuple[int, Integers]]:
    """Each row that has doubts, and the commoner classes that differ from it in nothing else."""
    classes, of_row, members = np.unique(codes, axis=0, return_inverse=True, return_counts=True)
    common = np.argsort(-members, kind="stable")[:MOST_CLASSES]
    common = common[members[common] >= LEAST_MEMBERS]
    candidates, sizes = classes[common].astype(np.int32), members[common]
    found = []
    for row in np.flatnonzero(np.isfinite(sureness).any(axis=1)).tolist():
        larger = candidates[: np.searchsorted(-sizes, -2 * members[of_row.flat[row]], "right")]
        is_open = np.isfinite(sureness[row])
        probe = np.flatnonzero(~is_open)[:: 1 + len(is_open) // 6]
        larger = larger[(larger[:, probe] == codes[row, probe]).all(axis=1)]
        if len(larger):
            losses = np.where(
                (larger != codes[row]), np.where(larger < 0, np.inf, sureness[row]), 0
            ).sum(axis=1)
            order = np.argsort(losses, kind="stable")[:3]
            if len(order := order[np.isfinite(losses[order])]):
                found.append((row, larger[order]))
    return found


def _changed(
    entries: Entries, cells: Integers, changes: dict[int, tuple[int, str, float]]
) -> Entries:
    """The class's form comes first in each changed cell, as likely as the one it displaces."""
    touched = np.flatnonzero(np.isin(cells, list(changes))).tolist()
    firsts = [at for at in touched if entries.places[at] == 0]
    fresh = [changes[cells[at]] for at in firsts]
    kept = np.ones(len(cells), bool)
    kept[[at for at in touched if entries.forms[at] == changes[cells[at]][1]]] = False
    probabilities = entries.probabilities.copy()
    evened = np.array(
        [(p + probabilities[at]) / 2 for at, (*_, p) in zip(firsts, fresh, strict=True)]
    )
    probabilities[firsts] = evened
    added = replace(
        entries.take(np.array(firsts, int)),
        forms=[form for _, form, _ in fresh],
        equations=np.array([code for code, *_ in fresh], int),
        probabilities=evened,
    )
    return added.then(replace(entries, probabilities=probabilities).take(np.flatnonzero(kept)))
