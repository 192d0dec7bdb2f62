"""Lists what goes into the lexicon: every form of every cell, with its tier and probability."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import ATTESTED, FILLED, INFERRED
from fst_analogy.arguments import units
from fst_analogy.hangul import has_syllables, to_letters
from fst_analogy.paradigms.arrays import Integers, Reals, among, changes, places_in_runs
from fst_analogy.paradigms.cells import cell_numbers, numbers_of, positions, set_of

RUNNERS_UP = 25_000
"""The most that are kept, beside one for each attested form. They take the most room."""
SHORT, SPARSER, LEAST_OTHER = 3, 4.0, 0.01
"""Each letter beyond so many makes a string so much less likely to be some word, to this least."""
LEAST_ODDS = 0.5
"""A runner-up is left out if it is this much more likely to be another word."""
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

    @property
    def cells(self) -> Integers:
        return cell_numbers(self.rows, self.columns)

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
        both = both.take(np.argsort(both.cells, kind="stable"))
        both.places = places_in_runs(changes(both.cells))
        return both


def list_entries(grid: ParadigmGrid, filled: Entries) -> Entries:
    """The table's own forms, and the filled ones that are kept."""
    alike = twins(grid)
    given = given_entries(grid.attested, ATTESTED, 1.0).then(given_entries(alike, FILLED, TWIN))
    kept = ~among(filled.cells, set_of(alike))
    at = np.flatnonzero(filled.places > 0)
    chances, crowding = filled.probabilities[at], other_words([filled.forms[n] for n in at])
    kept[at[chances < LEAST_ODDS * crowding * (1 - chances)]] = False
    others = np.flatnonzero(kept & (filled.places > 0))
    likeliest = others[np.argsort(-filled.probabilities[others], kind="stable")]
    kept[likeliest[RUNNERS_UP + len(given.forms) :]] = False
    filled = filled.take(np.flatnonzero(kept))
    is_inferred = np.array(
        [n >= len(p.columns) - p.inferred for p in grid.parts for n in range(len(p.columns))]
    )
    filled.tiers = np.where(is_inferred[filled.columns], INFERRED, FILLED)
    return filled.then(given)


def other_words(forms: Sequence[str]) -> Reals:
    """The chance that each string is a word outside the table. Most short ones are."""
    letters = map(to_letters, forms) if has_syllables(forms) else forms
    lengths = np.fromiter(map(len, letters), float, len(forms))
    found: Reals = (SPARSER ** (SHORT - lengths)).clip(LEAST_OTHER, 1)
    return found


def given_entries(
    cells: Sequence[tuple[int, int, list[str]]], tier: int, probability: float
) -> Entries:
    numbers = np.repeat(numbers_of(cells), [len(forms) for _, _, forms in cells])
    forms, zeros = [form for _, _, forms in cells for form in forms], numbers * 0
    places = places_in_runs(changes(numbers))
    return Entries(
        *positions(numbers), forms, zeros + tier, np.full(len(forms), probability), places, zeros
    )


def twins(grid: ParadigmGrid) -> list[tuple[int, int, list[str]]]:
    """Columns with the same tags in another order share their forms, unless a row has both."""
    alike: dict[tuple[str, ...], list[int]] = defaultdict(list)
    keys = [(*sorted(tags), *sorted(units(tags))) for tags in grid.columns]
    part_of = [number for number, part in enumerate(grid.parts) for _ in part.columns]
    for column, key in enumerate(keys):
        alike[key].append(column)
    attested = {(r, c): forms for r, c, forms in grid.attested if len(alike[keys[c]]) > 1}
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
