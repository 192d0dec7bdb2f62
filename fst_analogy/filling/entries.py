"""Lists the forms of a filled grid, each with its cell, its tier and its probability."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import ATTESTED, FILLED, INFERRED
from fst_analogy.filling.arrays import Integers, Mask, Reals, among, changes, places_in_runs
from fst_analogy.filling.cells import cell_numbers, numbers_of, positions, set_of
from fst_analogy.hangul import has_syllables, to_letters
from fst_analogy.tags.arguments import units

MAX_RUNNERS_UP = 25_000
"""This many runners-up are kept, and one more for each attested form. They take the most room."""
CROWDED_LENGTH, SPARSER_PER_LETTER, MIN_CROWDING = 3, 4.0, 0.01
"""Almost any string of `CROWDED_LENGTH` letters is some word. Each further letter makes that
`SPARSER_PER_LETTER` times less likely, down to a probability of `MIN_CROWDING`."""
MIN_ODDS = 0.5
"""A runner-up is dropped if the odds that it is this cell's form, and no other word, are lower."""
TWIN_PROBABILITY = 0.99
"""The probability of a form that the table gives for the same tags in another order."""


class Entry(NamedTuple):
    row: int
    column: int
    form: str
    tier: int
    probability: float
    place: int
    """0 for a cell's best form, 1 for the next, and so on."""


@dataclass
class Entries:
    """Many an `Entry`, as parallel arrays. The forms of one cell are adjacent, best first."""

    rows: Integers
    columns: Integers
    forms: list[str]
    tiers: Integers
    probabilities: Reals
    places: Integers

    @classmethod
    def of(cls, listed: Sequence[Entry]) -> "Entries":
        return cls(
            np.array([entry.row for entry in listed], int),
            np.array([entry.column for entry in listed], int),
            [entry.form for entry in listed],
            np.array([entry.tier for entry in listed], int),
            np.array([entry.probability for entry in listed], float),
            np.array([entry.place for entry in listed], int),
        )

    @property
    def cells(self) -> Integers:
        return cell_numbers(self.rows, self.columns)

    def take(self, chosen: Integers | Mask) -> "Entries":
        """The entries at these places, or where this mask is true."""
        places = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        arrays = {key: value[places] for key, value in vars(self).items() if key != "forms"}
        return Entries(forms=[self.forms[at] for at in places.tolist()], **arrays)

    def then(self, others: "Entries") -> "Entries":
        """These and the others, sorted by cell. In each cell these come first."""
        arrays = {
            key: np.concatenate([value, getattr(others, key)])
            for key, value in vars(self).items()
            if key != "forms"
        }
        both = Entries(forms=self.forms + others.forms, **arrays)
        both = both.take(np.argsort(both.cells, kind="stable"))
        both.places = places_in_runs(changes(both.cells))
        return both

    def letters_with(self, lemmas: Sequence[str]) -> str:
        """All the characters of the forms and of these lemmas, sorted."""
        return "".join(sorted({*"".join(lemmas), *"".join(self.forms)}))

    def in_letters(self) -> "Entries":
        """A copy in which each Hangul syllable is spelt as its letters."""
        return replace(self, forms=list(map(to_letters, self.forms)))


def list_entries(grid: ParadigmGrid, filled: Entries) -> Entries:
    """The table's own forms, the best filled ones, and the runners-up that are worth their room."""
    shared = twins(grid)
    given = given_entries(grid.attested, ATTESTED, 1.0)
    given = given.then(given_entries(shared, FILLED, TWIN_PROBABILITY))
    is_kept = ~among(filled.cells, set_of(shared))
    runners_up = np.flatnonzero(filled.places > 0)
    chances = filled.probabilities[runners_up]
    other_word = crowding([filled.forms[at] for at in runners_up])
    is_kept[runners_up[chances < MIN_ODDS * other_word * (1 - chances)]] = False
    runners_up = runners_up[is_kept[runners_up]]
    likeliest = runners_up[np.argsort(-filled.probabilities[runners_up], kind="stable")]
    is_kept[likeliest[MAX_RUNNERS_UP + len(given.forms) :]] = False
    filled = filled.take(is_kept)
    filled.tiers = np.where(np.array(grid.is_inferred)[filled.columns], INFERRED, FILLED)
    return filled.then(given)


def crowding(forms: Sequence[str]) -> Reals:
    """The chance that each string is some word outside the table. Most short strings are."""
    letters = map(to_letters, forms) if has_syllables(forms) else forms
    lengths = np.fromiter(map(len, letters), float, len(forms))
    found: Reals = (SPARSER_PER_LETTER ** (CROWDED_LENGTH - lengths)).clip(MIN_CROWDING, 1)
    return found


def given_entries(
    cells: Sequence[tuple[int, int, list[str]]], tier: int, probability: float
) -> Entries:
    """The entries of cells that are given as a row, a column and their forms."""
    numbers = np.repeat(numbers_of(cells), [len(forms) for _, _, forms in cells])
    forms = [form for _, _, forms in cells for form in forms]
    tiers, probabilities = np.full(len(forms), tier), np.full(len(forms), probability)
    return Entries(
        *positions(numbers), forms, tiers, probabilities, places_in_runs(changes(numbers))
    )


def twins(grid: ParadigmGrid) -> list[tuple[int, int, list[str]]]:
    """The empty cells that take the forms of a column with the same tags in another order.

    Two such columns are kept apart if some row has different forms in them.
    """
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
