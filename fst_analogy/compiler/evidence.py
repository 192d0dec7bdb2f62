"""How often each entry can be expected in text: from the table's sample, its counts, or a list."""

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import ATTESTED
from fst_analogy.paradigms.arrays import Integers, Reals, changes, places_in_runs
from fst_analogy.paradigms.cells import numbers_of
from fst_analogy.paradigms.entries import Entries

LEAST_TRUST = 0.2
"""In a column's own rate, as against the mean."""
UNSEEN_COLUMN = 0.5
INFERRED_COLUMNS = 0.6, 0.2
"""Their rates as a share of the mean: from the best supported to the worst."""
UNSEEN_CELL = 0.3
"""The count to expect of a corpus's empty cell, as a share of its row's in such a column."""
ROW_POWER = 0.7
"""A common lemma's empty cells are not as much commoner, or they would not be empty."""
RARITY = 1.0
"""New words are like rare ones, so rules weigh a word by its count to the minus this."""
ATTESTED_EXAMPLE = 3.0
"""What a table's own cell weighs for the rules, beside a sure filled one, which may not exist."""
DOUBT_POWER = 0.5
"""A filled cell weighs its probability to this power, so that a hard column is not outvoted."""
FILLED_EXAMPLES = 3.0
"""What a corpus's filled cells weigh for the rules, beside its attested ones."""
HEAVIEST_FILLED = 0.5
ROUNDS = 4
"""Of sharing a listed word's count among its readings."""


def counts(grid: ParadigmGrid, entries: Entries) -> Reals:
    """How often the table gives each entry."""
    found: Reals = (entries.tiers == ATTESTED).astype(float)
    cells = np.repeat(numbers_of(grid.counts), [len(own) for _, _, own in grid.counts])
    at = np.searchsorted(entries.cells, cells) + places_in_runs(changes(cells))
    found[at] = [count for _, _, own in grid.counts for count in own]
    return found


def for_readings(grid: ParadigmGrid, entries: Entries, forms: Integers) -> Reals:
    """Each entry's expected count, if its form is right. `forms` numbers these."""
    given, rates = counts(grid, entries), _column_rates(grid, entries)
    if grid.tokens:
        given = given * grid.is_corpus + _listed(grid, entries, forms, rates * given.clip(1))
    elif not grid.is_corpus:
        weighed: Reals = rates * given.clip(1) / rates.mean()
        return weighed
    rows = (np.bincount(entries.rows, given)[entries.rows] + 1) ** ROW_POWER
    shares = rates / np.bincount(entries.rows, rates * (entries.places == 0))[entries.rows]
    expected: Reals = given + UNSEEN_CELL * rows * shares
    return expected


def for_rules(grid: ParadigmGrid, entries: Entries) -> Reals:
    """What each entry says about words outside the table. The mean is about 1."""
    if not grid.is_corpus:
        rates = _column_rates(grid, entries, for_all=True)
        trust = np.where(entries.tiers == ATTESTED, ATTESTED_EXAMPLE, 1)
        own = trust * entries.probabilities**DOUBT_POWER * rates
        found: Reals = own * entries.probabilities.mean() / own.mean()
        return found
    given, columns = counts(grid, entries), entries.columns
    own = np.where(given > 0, given.clip(1) ** -RARITY, 0)
    filled = np.bincount(columns, (given == 0) & (entries.places == 0)).clip(1)
    each = FILLED_EXAMPLES * np.bincount(columns, own) / filled
    return np.where(given > 0, own, entries.probabilities * each.clip(0, HEAVIEST_FILLED)[columns])


def _listed(grid: ParadigmGrid, entries: Entries, forms: Integers, priors: Reals) -> Reals:
    """Shares each listed word among its readings, by how common their other forms make them."""
    listed = np.array([grid.frequencies.get(form, 0) for form in entries.forms], float)
    weights = likely = entries.probabilities * priors
    for _ in range(ROUNDS):
        shared: Reals = listed * weights / np.bincount(forms, weights)[forms].clip(1e-30)
        weights = likely * (np.bincount(entries.rows, shared)[entries.rows] - shared + 1)
    return shared


def _column_rates(grid: ParadigmGrid, entries: Entries, for_all: bool = False) -> Reals:
    """How often the table has each entry's column, for a row.

    With `for_all`, a column's filled cells stand for its empty ones too.
    """
    first = (entries.tiers == ATTESTED) & (entries.places == 0)
    seen = np.bincount(entries.columns[first], minlength=len(grid.columns))
    filled = np.bincount(entries.columns[entries.places == 0], minlength=len(seen))
    rates: list[float] = []
    for part, rows, columns in grid.spans():
        own = seen[columns.start : columns.stop]
        # Shrink towards the mean by as much of the spread as sampling alone explains.
        mean = own.sum() / max(len(own) - part.inferred, 1)
        spread = own[: len(own) - part.inferred].var()
        trust = max(LEAST_TRUST, 1 - mean * max(0, 1 - mean / len(rows)) / max(spread, 1e-9))
        rate = np.where(own > 0, mean + trust * (own - mean), UNSEEN_COLUMN * mean)
        if part.inferred:
            rate[-part.inferred :] = np.linspace(*INFERRED_COLUMNS, part.inferred) * min(mean, 1)
        rates += list(rate / (np.maximum(filled[columns], 1) if for_all else len(rows)))
    result: Reals = np.array(rates)[entries.columns]
    return result
