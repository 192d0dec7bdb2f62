"""Lists what goes into the lexicon: every form of every cell, with its tier and probability."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import ATTESTED, FILLED, INFERRED
from fst_analogy.paradigms.filler import RunnerUp

Integers = NDArray[np.int64]
Reals = NDArray[np.float64]


@dataclass
class Entries:
    """Parallel arrays. The forms of one cell are adjacent, best first."""

    rows: Integers
    columns: Integers
    forms: list[str]
    tiers: Integers
    probabilities: Reals
    places: Integers
    """0 for a cell's best form, 1 for the next, and so on."""


def list_entries(grid: ParadigmGrid, runners_up: Sequence[RunnerUp]) -> Entries:
    rows, columns, forms, tiers, probabilities, places = zip(
        *_entries(grid, runners_up), strict=True
    )
    return Entries(
        np.array(rows),
        np.array(columns),
        list(forms),
        np.array(tiers),
        np.array(probabilities),
        np.array(places),
    )


def _entries(
    grid: ParadigmGrid, runners_up: Sequence[RunnerUp]
) -> Iterator[tuple[int, int, str, int, float, int]]:
    attested = {(row, column): forms for row, column, forms in grid.attested}
    others: dict[tuple[int, int], list[RunnerUp]] = defaultdict(list)
    for other in runners_up:
        others[other.row, other.column].append(other)
    tier_of = [
        INFERRED if number >= len(part.columns) - part.inferred else FILLED
        for part in grid.parts
        for number in range(len(part.columns))
    ]
    twins = _twins(grid, attested)
    for cell, form, confidence in zip(grid.positions(), grid.forms, grid.confidences, strict=True):
        row, column = cell
        if forms := attested.get(cell):
            for place, variant in enumerate(forms):
                yield row, column, variant, ATTESTED, 1.0, place
        elif forms := twins.get(cell):
            for place, variant in enumerate(forms):
                yield row, column, variant, FILLED, 0.99, place
        elif form:
            yield row, column, form, tier_of[column], confidence, 0
            for place, other in enumerate(others.get(cell, ()), 1):
                yield row, column, other.form, tier_of[column], other.probability, place


def _twins(
    grid: ParadigmGrid, attested: dict[tuple[int, int], list[str]]
) -> dict[tuple[int, int], list[str]]:
    """Columns with the same tags in another order share their forms, unless a row has both."""
    alike: dict[tuple[str, ...], list[int]] = defaultdict(list)
    keys = [tuple(sorted(tags)) for tags in grid.columns]
    part_of = [number for number, part in enumerate(grid.parts) for _ in part.columns]
    for column, key in enumerate(keys):
        alike[key].append(column)
    twins, distinct = {}, set()
    for (row, column), forms in attested.items():
        for twin in alike[keys[column]]:
            if twin != column and part_of[twin] == part_of[column]:
                twins[row, twin] = forms
                if set(attested.get((row, twin), forms)) != set(forms):
                    distinct.add(twin)
    return {cell: forms for cell, forms in twins.items() if cell[1] not in distinct}
