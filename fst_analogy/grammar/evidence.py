"""Estimates how often each form of a grid occurs in text, and how much it says about new words.

A table is a sample of cells, so only its columns' rates are known. A treebank has a count for each
form, and a list of frequencies has one for each spelling.
"""

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import ATTESTED
from fst_analogy.filling.arrays import Integers, Reals, changes, places_in_runs
from fst_analogy.filling.cells import numbers_of
from fst_analogy.filling.entries import Entries

MIN_TRUST = 0.2
"""A column's count is shrunk towards the mean count, but keeps at least this share of its lead."""
UNSEEN_COLUMN_RATE = 0.5
"""A column with no attested form is taken to have this share of the mean count."""
INFERRED_COLUMN_RATES = 0.6, 0.2
"""The same for inferred columns, from the best supported one to the worst. The larger the mean
count, the less likely it is that a real column was missed, so a mean over 1 enters by its root."""
UNSEEN_CELL_RATE = 0.3
"""A cell that a corpus lacks is expected this share as often as its row and column suggest."""
ROW_POWER = 0.7
"""A row's count enters that estimate at this power. If a common lemma's empty cells were as much
commoner as the lemma is, they would not be empty."""
ATTESTED_EXAMPLE_WEIGHT = 3.0
"""To the rules, an attested cell counts this many times a sure filled one, which may not exist."""
DOUBT_POWER = 0.5
"""A filled cell counts as its probability to this power, so that a hard column is not outvoted."""
FILLED_EXAMPLES_WEIGHT, MAX_FILLED_EXAMPLE_WEIGHT = 3.0, 0.5
"""In a corpus, a column's filled cells together count this many times its attested ones; but no
one filled cell counts more than the second number."""
SHARING_ROUNDS = 4


def expected_counts(grid: ParadigmGrid, entries: Entries, forms: Integers) -> Reals:
    """How often each entry would occur if its form is right. `forms` numbers these forms."""
    counts, rates = _table_counts(grid, entries), column_counts(grid, entries)
    rates /= np.array([len(part.lemmas) for part in grid.parts for _ in part.columns])
    rates = rates[entries.columns]
    if not (grid.tokens or grid.is_corpus):
        relative: Reals = rates * counts.clip(1) / rates.mean()
        return relative
    if grid.tokens:
        listed = _listed_counts(grid, entries, forms, rates * counts.clip(1))
        counts = counts + listed if grid.is_corpus else listed
    of_row = (np.bincount(entries.rows, counts)[entries.rows] + 1) ** ROW_POWER
    share_of_row = rates / np.bincount(entries.rows, rates * (entries.places == 0))[entries.rows]
    expected: Reals = counts + UNSEEN_CELL_RATE * of_row * share_of_row
    return expected


def table_example_weights(grid: ParadigmGrid, entries: Entries) -> Reals:
    """How much each entry of a table counts in learning the analyser's rules; about 1 on average.

    A column counts as much as it is common, however many of its cells were filled.
    """
    cells = np.bincount(entries.columns[entries.places == 0], minlength=len(grid.columns))
    rates = (column_counts(grid, entries) / cells.clip(1))[entries.columns]
    trust = np.where(entries.tiers == ATTESTED, ATTESTED_EXAMPLE_WEIGHT, 1)
    weights = trust * entries.probabilities**DOUBT_POWER * rates
    scaled: Reals = weights * entries.probabilities.mean() / weights.mean()
    return scaled


def corpus_example_weights(grid: ParadigmGrid, entries: Entries) -> Reals:
    """The same for a corpus. New words are like rare ones, so a form counts 1 over its count."""
    counts, columns = _table_counts(grid, entries), entries.columns
    attested = np.where(counts > 0, 1 / counts.clip(1), 0)
    filled_cells = np.bincount(columns, (counts == 0) & (entries.places == 0)).clip(1)
    each = FILLED_EXAMPLES_WEIGHT * np.bincount(columns, attested) / filled_cells
    filled = entries.probabilities * each.clip(0, MAX_FILLED_EXAMPLE_WEIGHT)[columns]
    return np.where(counts > 0, attested, filled)


def _table_counts(grid: ParadigmGrid, entries: Entries) -> Reals:
    """How often the table gives each entry."""
    found: Reals = (entries.tiers == ATTESTED).astype(float)
    cells = np.repeat(numbers_of(grid.counts), [len(own) for _, _, own in grid.counts])
    at = np.searchsorted(entries.cells, cells) + places_in_runs(changes(cells))
    found[at] = [count for _, _, own in grid.counts for count in own]
    return found


def _listed_counts(grid: ParadigmGrid, entries: Entries, forms: Integers, priors: Reals) -> Reals:
    """Shares a listed word's count among its readings, favouring rows with common other forms."""
    listed = np.array([grid.frequencies.get(form, 0) for form in entries.forms], float)
    weights = likely = entries.probabilities * priors
    for _ in range(SHARING_ROUNDS):
        shared: Reals = listed * weights / np.bincount(forms, weights)[forms].clip(1e-30)
        weights = likely * (np.bincount(entries.rows, shared)[entries.rows] - shared + 1)
    return shared


def column_counts(grid: ParadigmGrid, entries: Entries) -> Reals:
    """How many attested cells each column has, smoothed."""
    is_attested_cell = (entries.tiers == ATTESTED) & (entries.places == 0)
    seen = np.bincount(entries.columns[is_attested_cell], minlength=len(grid.columns))
    smoothed = []
    for part, rows, columns in grid.spans():
        own = seen[columns.start : columns.stop]
        real = own[: len(part.table_columns)]
        mean = own.sum() / len(real)
        # The counts are shrunk by as much of their variance as sampling alone would explain.
        by_chance = mean * max(0, 1 - mean / len(rows))
        trust = max(MIN_TRUST, 1 - by_chance / max(real.var(), 1e-9))
        counts = np.where(own > 0, mean + trust * (own - mean), UNSEEN_COLUMN_RATE * mean)
        counts[len(real) :] = np.linspace(*INFERRED_COLUMN_RATES, part.inferred) * min(
            mean, mean**0.5
        )
        smoothed.append(counts)
    return np.concatenate(smoothed)
