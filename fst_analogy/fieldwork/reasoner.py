"""Answers the questions that need more than a transducer: whole rows, and a cell's analogies."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Postfix

from fst_analogy.archive.weights import ATTESTED, SOURCES
from fst_analogy.equations.pairs import solutions
from fst_analogy.fieldwork import eliciting
from fst_analogy.filling import ranker
from fst_analogy.filling.arrays import Integers, among
from fst_analogy.filling.budget import cells_to_fill
from fst_analogy.filling.cells import numbers_of, positions
from fst_analogy.filling.entries import Entries
from fst_analogy.filling.filler import DIRECT_ROUTES, Candidate, Filler, KnownCell
from fst_analogy.filling.gaps import inapplicable_cells
from fst_analogy.filling.layout import nearest_part
from fst_analogy.filling.lemma_tags import column_kinds, fitting_columns
from fst_analogy.first_use import BUILDING, on_first_use
from fst_analogy.homonyms import keys_of, lemma_of, shared_lemmas
from fst_analogy.learning.contents import Contents
from fst_analogy.limits import MAX_WORD
from fst_analogy.records import Analogy, Explanation, Reading
from fst_analogy.runtime.lookup import Lookup
from fst_analogy.tags.arguments import meaning, topics, units
from fst_analogy.tags.sets import TagSet, join_tags, parse_tags

MAX_ANALOGIES = 5
MAX_ENDING, MIN_LEMMAS_ALIKE = 5, 3
"""An unknown lemma gets the commonest part of speech among the lemmas that end as it does. The
ending used is the longest one, up to `MAX_ENDING` letters, that at least `MIN_LEMMAS_ALIKE` lemmas
share."""


class Reasoner:
    """Reasons from an archive's grid and grammar. One instance may be shared between threads."""

    def __init__(self, contents: Contents, lookup: Lookup) -> None:
        self.grid = grid = contents.grid
        self._contents, self._lookup = contents, lookup
        self._filler: Filler | None = None
        self._spans, self._lemmas = list(grid.spans()), grid.lemmas
        self._names = list(map(join_tags, grid.columns))
        self._part_of_row = [n for n, part in enumerate(grid.parts) for _ in part.lemmas]
        self._part_of = {tags: n for n, part in enumerate(grid.parts) for tags in part.columns}
        self._rows: dict[str, list[int]] = defaultdict(list)
        for row, lemma in enumerate(self._lemmas):
            self._rows[lemma].append(row)
        self._attested = positions(numbers_of(grid.attested))
        self._kinds = list(map(column_kinds, grid.parts))

    @contextmanager
    def filler(self) -> Iterator[Filler]:
        """Lends out the `Filler`, which holds the grid in the native kernel, building it if needed.

        The lock lets only one thread use it at a time, and makes a fork wait until that use is
        over.
        """
        with BUILDING:
            if not self._filler:
                weights = ranker.shipped().weights[0]
                self._filler = Filler(self.grid, self._best.cells, weights, self._best)
            yield self._filler

    def rows_of(self, lemma: str) -> Sequence[int]:
        """A lemma has a row in each of its parts of speech, and one for each homonym."""
        return self._rows.get(lemma, ())

    def row_of(self, key: str, tags: str) -> int | None:
        """Finds the lexeme's row in the part of speech that has these tags as a column, if any.

        `key` is the lemma, with a number added for a later homonym. See `homonyms`.
        """
        part = self._part_of.get(parse_tags(tags))
        rows = [row for row in self.rows_of(lemma_of(key)) if self._part_of_row[row] == part]
        return dict(zip(keys_of(self._lemmas[row] for row in rows), rows, strict=True)).get(key)

    def rows(self) -> Iterator[tuple[int, str, list[str]]]:
        """Each row's number, its lemma and its columns, in the table's order."""
        for row in self.grid.row_order():
            yield row, self._lemmas[row], self._columns(self._part_of_row[row], row)

    def row_columns(self, lemma: str) -> list[str]:
        """The columns of the lemma's rows. An unknown lemma gets its likeliest part's columns."""
        if rows := self.rows_of(lemma):
            return list(
                dict.fromkeys(chain(*(self._columns(self._part_of_row[r], r) for r in rows)))
            )
        return self._columns(self._likeliest_part(lemma), None)

    def questions(self, n: int) -> list[Reading]:
        """Chooses up to `n` cells to ask a speaker about, and gives the best reading of each.

        A cell for which there is no guess gets a reading with an empty form.
        """
        grid, best = self.grid, self._best
        cells = np.union1d(cells_to_fill(grid), best.cells)
        doubts = np.ones(len(cells))
        doubts[np.searchsorted(cells, best.cells)] = 1 - best.probabilities
        rows, columns = positions(cells)
        is_open = ~among(cells, best.cells[best.tiers == ATTESTED])
        is_open &= ~(np.array(grid.is_inferred)[columns] | inapplicable_cells(grid, cells))
        rows, columns = rows[is_open], columns[is_open]
        attested = np.bincount(self._attested[1], minlength=len(self._names))
        chosen = eliciting.choose(self._lemmas, rows, columns, doubts[is_open], attested, n)
        asked = ((int(rows[at]), self._names[columns[at]]) for at in chosen)
        return [
            next(
                iter(self.best_readings(row, tags)),
                Reading(self._lemmas[row], "", tags, math.inf, "guessed"),
            )
            for row, tags in asked
        ]

    def best_readings(self, row: int, tags: str) -> list[Reading]:
        """The best reading of a row in one of the grid's columns, as a list of one or none.

        The inflector reads only a lemma, and so cannot tell homonyms apart. A homonym's form is
        therefore taken from the grammar's entries. If they have none, and the table does not mark
        the cell as having no form, the inflector's answer is given as a guess.
        """
        if row not in self._homonyms:
            return self._lookup.inflect(self._lemmas[row], tags, 1)
        if own := self._own_reading(row, self._column_numbers[tags]):
            return [own]
        if (row, self._column_numbers[tags]) in self._absent:
            return []
        found = self._lookup.inflect(self._lemmas[row], tags, 1)
        return [reading._replace(source="guessed") for reading in found]

    def candidates(self, lemma: str, tags: TagSet, row: int | None = None) -> list[Candidate]:
        """Solves one cell afresh, from the rest of its row.

        If the lemma has homonyms, `row` says which is meant. By default it is the first.
        """
        part = self._part(tags)
        own = [r for r in self.rows_of(lemma) if self._part_of_row[r] == part]
        row = row if row is not None else next(iter(own), None)
        with self.filler() as filler:
            columns = filler.columns_read(part, tags) | set(self._attested_columns(row).tolist())
            asked = (c for c in sorted(columns) if self._names[c] != join_tags(tags))
            cells = [cell for column in asked for cell in self._known_cell(lemma, row, column)]
            return filler.solve(part, row, lemma, cells, tags)

    def contradicting_forms(self, lemma: str, tags: TagSet, ignored: Sequence[str]) -> set[str]:
        """Finds the forms that must be wrong for a query with a tag that its part of speech lacks.

        For example, if no noun in the table has a plural, analogy has nothing to make one from and
        would give the singular. So this returns the lemma's forms in the columns that state another
        value of the same feature, here number. `ignored` are the query's tags that the whole table
        lacks.
        """
        part = self.grid.parts[self._part(tags)]
        shown = {meaning(unit) for column in part.columns for unit in units(column)}
        lacking = [unit for unit in (*units(tags), *ignored) if meaning(unit) not in shown]
        asked = {topic for unit in lacking for topic in topics(unit)} - {"part of speech"}
        return {
            reading.form
            for column in (part.columns if asked else ())
            if any(topics(unit) & asked for unit in units(column))
            for reading in self._lookup.inflect(lemma, join_tags(column), 1)
        }

    def explain(self, readings: list[Reading], row: int | None = None) -> list[Explanation]:
        """The analogies that give each of these readings of one cell."""
        candidates = self.candidates(readings[0].lemma, parse_tags(readings[0].tags), row)
        support = {candidate.form: candidate.analogies for candidate in candidates}
        explanations = []
        for reading in readings:
            solved = support.get(reading.form, [])
            # Evidence from attested cells comes first, then the column, then other filled cells.
            direct = [analogy for analogy in solved if analogy.route in DIRECT_ROUTES]
            distinct: dict[str, Analogy] = {}
            for analogy in chain(direct, islice(self._column_analogies(reading), 3), solved):
                distinct.setdefault(str(analogy), analogy)
            explanations.append(Explanation(reading, tuple(distinct.values())[:MAX_ANALOGIES]))
        return explanations

    def _own_reading(self, row: int, column: int) -> Reading | None:
        best, cell = self._best, int(numbers_of([(row, column)])[0])
        at = int(self._best_cells.searchsorted(cell))
        if at == len(best.forms) or self._best_cells[at] != cell:
            return None
        cost, source = abs(math.log(best.probabilities[at])), SOURCES[best.tiers[at]]
        return Reading(self._lemmas[row], best.forms[at], self._names[column], cost, source)

    @on_first_use
    def _homonyms(self) -> set[int]:
        shared = shared_lemmas(self.grid.keys)
        return {row for lemma in shared for row in self._rows[lemma]}

    @on_first_use
    def _absent(self) -> set[tuple[int, int]]:
        return set(self.grid.absent)

    @on_first_use
    def _best(self) -> Entries:
        """The best form of each cell that has one."""
        return self._contents.entries.take(self._contents.entries.places == 0)

    @on_first_use
    def _best_cells(self) -> Integers:
        return self._best.cells

    @on_first_use
    def _column_numbers(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self._names)}

    def _known_cell(self, lemma: str, row: int | None, column: int) -> Iterator[KnownCell]:
        """Yields the row's form in this column, or else the inflector's answer, if there is one."""
        own = None if row is None else self._own_reading(row, column)
        for reading in [own] if own else self._lookup.inflect(lemma, self._names[column], 1):
            form, is_attested = reading.form[:MAX_WORD], reading.source == "attested"
            yield KnownCell(column, form, math.exp(-reading.cost), is_attested)

    def _attested_columns(self, row: int | None) -> Integers:
        rows, columns = self._attested
        return columns[slice(*np.searchsorted(rows, [0, 0] if row is None else [row, row + 1]))]

    def _columns(self, part: int, row: int | None) -> list[str]:
        """Lists the columns of a part of speech that suit this row, in the table's order.

        Inferred columns are left out, as the table does not say that they exist.
        """
        first, order = self._spans[part][2].start, self._orders[part]
        fits = fitting_columns(self._kinds[part], self._attested_columns(row) - first)
        return [self._names[first + column] for column in order[fits[order]].tolist()]

    @on_first_use
    def _orders(self) -> list[Integers]:
        """For each part of speech, lists the columns that were not inferred, in the table's order.

        Each column is numbered within its part, so that the part's first column is 0.
        """
        places = np.argsort(self.grid.column_order())
        return [np.argsort(places[c.start : c.stop - part.inferred]) for part, _, c in self._spans]

    def _likeliest_part(self, lemma: str) -> int:
        parts = self.grid.parts
        for length in range(min(len(lemma), MAX_ENDING), 0, -1):
            votes = [sum(word.endswith(lemma[-length:]) for word in part.lemmas) for part in parts]
            if sum(votes) >= MIN_LEMMAS_ALIKE:
                return votes.index(max(votes))
        return max(range(len(parts)), key=lambda n: len(parts[n].lemmas))

    def _column_analogies(self, reading: Reading) -> Iterator[Analogy]:
        """Yields analogies with other lemmas in the same column that give the reading's form.

        An example is `walk : walked :: talk : talked`. The lemmas that share the longest ending
        with the reading's lemma come first.
        """
        if (column := self._column_numbers.get(reading.tags)) is None:
            return
        best, c = self._best, reading.lemma
        cells = np.flatnonzero(best.columns == column)
        lemmas = list(map(self._lemmas.__getitem__, best.rows[cells].tolist()))
        for a, _, at in process.extract(c, lemmas, scorer=Postfix.similarity, limit=None):
            b = best.forms[cells[at]]
            if a != c and reading.form in dict(solutions(a, b, c, self.grid.vowels)):
                yield Analogy(a, b, c, reading.form, "from the lemma, by the column")

    def _part(self, tags: TagSet) -> int:
        if tags in self._part_of:
            return self._part_of[tags]
        columns = {part.name: part.columns for part in self.grid.parts}
        return list(columns).index(nearest_part(tags, columns))
