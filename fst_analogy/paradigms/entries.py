"""Lists what goes into the lexicon: every form of every cell, with its tier and probability."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import ATTESTED, FILLED, INFERRED
from fst_analogy.paradigms.filler import RunnerUp
from fst_analogy.paradigms.masks import Mask, cell_numbers, mask_of, positions

Integers = NDArray[np.int64]
Reals = NDArray[np.float64]
T = TypeVar("T")

RUNNERS_UP = 25_000
"""The most that are kept, beside one for each attested form. They take the most room."""
TWIN = 0.99
"""The probability of a form that the table gives for the same tags in another order."""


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
    equations: Integers
    """The number of each one's equation, once they are known."""

    @classmethod
    def of(cls, listed: Sequence[tuple[int, int, str, int, float, int]]) -> "Entries":
        """From each one's fields, up to its place."""
        rows, columns, tiers, places = (np.array([e[n] for e in listed], int) for n in (0, 1, 3, 5))
        forms, probabilities = [e[2] for e in listed], np.array([e[4] for e in listed], float)
        return cls(rows, columns, forms, tiers, probabilities, places, places * 0)

    def take(self, chosen: Integers) -> "Entries":
        forms = [self.forms[at] for at in chosen.tolist()]
        arrays = {key: value[chosen] for key, value in vars(self).items() if key != "forms"}
        return Entries(forms=forms, **arrays)

    def then(self, others: "Entries") -> "Entries":
        """These and the others, cell by cell. In each cell these come first."""
        arrays = {
            key: np.concatenate([value, getattr(others, key)])
            for key, value in vars(self).items()
            if key != "forms"
        }
        both = Entries(forms=self.forms + others.forms, **arrays)
        both = both.take(np.lexsort((both.columns, both.rows)))
        both.places = places_in_runs(changes(both.rows) | changes(both.columns))
        return both


def changes(numbers: Integers) -> Mask:
    """Where a run of equal numbers starts. None may be negative."""
    found: Mask = np.diff(numbers, prepend=-1) != 0
    return found


def places_in_runs(is_first: Mask) -> Integers:
    """0 where a run starts, then 1, 2 and so on."""
    places: Integers = np.arange(len(is_first)) - np.flatnonzero(is_first)[np.cumsum(is_first) - 1]
    return places


def numbered(items: Iterable[T]) -> tuple[list[T], Integers]:
    """The distinct items in the order met, and each item's place among them."""
    numbers: dict[T, int] = {}
    found = np.array([numbers.setdefault(item, len(numbers)) for item in items], int)
    return list(numbers), found


def list_entries(grid: ParadigmGrid, runners_up: Sequence[RunnerUp]) -> Entries:
    alike = twins(grid)
    given = [
        (row, column, form, tier, probability, place)
        for cells, tier, probability in ((grid.attested, ATTESTED, 1.0), (alike, FILLED, TWIN))
        for row, column, forms in cells
        for place, form in enumerate(forms)
    ]
    is_filled = np.fromiter(map(bool, grid.forms), bool) & ~mask_of(grid, given)
    cells = np.flatnonzero(is_filled)
    rows, columns = positions(grid, cells)
    forms, zeros = list(compress(grid.forms, is_filled.tolist())), cells * 0
    best = Entries(rows, columns, forms, zeros, np.array(grid.confidences)[cells], zeros, zeros)
    others = Entries.of([(r, c, form, FILLED, p, 1) for r, c, form, p in runners_up])
    others = others.take(np.flatnonzero(is_filled[cell_numbers(grid, others.rows, others.columns)]))
    likeliest = np.argsort(-others.probabilities, kind="stable")
    others = others.take(np.sort(likeliest[: RUNNERS_UP + len(given)]))
    is_inferred = np.array(
        [n >= len(p.columns) - p.inferred for p in grid.parts for n in range(len(p.columns))]
    )
    for solved in best, others:
        solved.tiers = np.where(is_inferred[solved.columns], INFERRED, FILLED)
    return best.then(Entries.of(given).then(others))


def twins(grid: ParadigmGrid) -> list[tuple[int, int, list[str]]]:
    """Columns with the same tags in another order share their forms, unless a row has both."""
    attested = {(row, column): forms for row, column, forms in grid.attested}
    alike: dict[tuple[str, ...], list[int]] = defaultdict(list)
    keys = [tuple(sorted(tags)) for tags in grid.columns]
    part_of = [number for number, part in enumerate(grid.parts) for _ in part.columns]
    for column, key in enumerate(keys):
        alike[key].append(column)
    found, distinct = {}, set()
    for (row, column), forms in attested.items():
        for twin in alike[keys[column]]:
            if twin != column and part_of[twin] == part_of[column]:
                found[row, twin] = forms
                if set(attested.get((row, twin), forms)) != set(forms):
                    distinct.add(twin)
    taken = {*attested, *grid.absent}
    return [
        (*at, forms) for at, forms in found.items() if at[1] not in distinct and at not in taken
    ]
