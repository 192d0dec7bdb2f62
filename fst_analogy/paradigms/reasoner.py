"""Reasons from an archive's grid index at lookup time: the slow path, and explanations."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice

import numpy as np
from rapidfuzz.distance import Postfix

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import ATTESTED, FILLED, GUESSED, TIER
from fst_analogy.arguments import meaning, topics, units
from fst_analogy.equations.pairs import solutions
from fst_analogy.first_use import BUILDING, on_first_use
from fst_analogy.limits import MAX_WORD
from fst_analogy.paradigms import eliciting, ranker
from fst_analogy.paradigms.arrays import Integers
from fst_analogy.paradigms.budget import lexicon_cells
from fst_analogy.paradigms.cells import numbers_of, positions
from fst_analogy.paradigms.entries import Entries, given_entries
from fst_analogy.paradigms.filler import DIRECT_ROUTES, Candidate, Filler, KnownCell
from fst_analogy.paradigms.gaps import inapplicable_cells
from fst_analogy.paradigms.inflection_classes import (
    Paradigm,
    find_classes,
    find_principal_parts,
    paradigms,
)
from fst_analogy.paradigms.layout import nearest_part
from fst_analogy.paradigms.lemma_tags import column_kinds, fitting_columns
from fst_analogy.records import Analogy, Explanation, InflectionClass, PrincipalPart, Reading
from fst_analogy.runtime.lookup import Lookup
from fst_analogy.tags import TagSet, join_tags, parse_tags

_ANALOGIES = 5


class Reasoner:
    """Safe to share between threads."""

    def __init__(self, grid: ParadigmGrid, lookup: Lookup) -> None:
        self.grid = grid
        self._lookup = lookup
        self._filler: Filler | None = None
        self._spans = list(grid.spans())
        self._names = [[join_tags(tags) for tags in part.columns] for part in grid.parts]
        self._rows = [dict(zip(part.lemmas, rows, strict=True)) for part, rows, _ in self._spans]
        self._attested = positions(numbers_of(grid.attested))
        self._kinds = list(map(column_kinds, grid.parts))
        self._part_of = {tags: n for n, part in enumerate(grid.parts) for tags in part.columns}

    @contextmanager
    def filler(self) -> Iterator[Filler]:
        """The grid in the kernel, for one thread at a time, and never during a fork."""
        with BUILDING:
            if not self._filler:
                weights = ranker.shipped().weights[0]
                self._filler = Filler(self.grid, self._filled.cells, weights, self._filled)
            yield self._filler

    @on_first_use
    def _filled(self) -> Entries:
        """The grid's forms, read back from the inflector."""
        rows, columns = positions(lexicon_cells(self.grid))
        lemmas, names = (np.array(x, object) for x in (self.grid.lemmas, list(chain(*self._names))))
        forms, weights = self._lookup.inflector.lightest(
            lemmas[rows].tolist(), names[columns].tolist()
        )
        tiers, costs = np.divmod(np.array(weights), TIER)
        has_form = np.fromiter(map(bool, forms), bool, len(forms))
        tiers = np.where(has_form, tiers, GUESSED).astype(int)
        return Entries(rows, columns, forms, tiers, np.exp(-costs) * has_form, rows * 0, rows * 0)

    def _attested_columns(self, row: int | None) -> Integers:
        rows, columns = self._attested
        return columns[slice(*np.searchsorted(rows, [0, 0] if row is None else [row, row + 1]))]

    def rows(self) -> Iterator[tuple[str, list[str]]]:
        """Each row's lemma and columns, in the table's order."""
        lemmas, parts = self.grid.lemmas, [n for n, own in enumerate(self._rows) for _ in own]
        for row in self.grid.row_order():
            yield lemmas[row], self._columns(parts[row], lemmas[row])

    def _columns(self, part: int, lemma: str) -> list[str]:
        """Inferred ones are left out: the training data does not say that they exist."""
        attested = self._attested_columns(self._rows[part].get(lemma)) - self._spans[part][2].start
        order = self._orders[part]
        fitting = order[fitting_columns(self._kinds[part], attested)[order]]
        return [self._names[part][column] for column in fitting.tolist()]

    @on_first_use
    def _orders(self) -> list[Integers]:
        places = np.argsort(self.grid.column_order())
        return [np.argsort(places[c.start : c.stop - part.inferred]) for part, _, c in self._spans]

    @on_first_use
    def _real(self) -> Entries:
        """`_filled`, but for the inferred columns."""
        is_real = np.zeros(len(self.grid.columns), bool)
        for part, _, columns in self._spans:
            is_real[columns.start : columns.stop - part.inferred] = True
        return self._filled.take(np.flatnonzero(is_real[self._filled.columns]))

    @property
    def lexicon(self) -> Entries:
        """Every attested form, and the best one of each filled cell."""
        attested = given_entries(self.grid.attested, ATTESTED, 1.0)
        return attested.then(self._real.take(np.flatnonzero(self._real.tiers == FILLED)))

    @on_first_use
    def paradigms(self) -> list[tuple[str, dict[str, Paradigm]]]:
        return list(paradigms(self.grid, self.lexicon))

    def classes(self, n: int | None) -> list[InflectionClass]:
        found = [each for part in self.paradigms for each in find_classes(*part)[:n]]
        return sorted(found, key=lambda each: -len(each.members))

    def principal_parts(self) -> list[PrincipalPart]:
        return [each for part in self.paradigms for each in find_principal_parts(*part)]

    def questions(self, n: int) -> list[tuple[str, str]]:
        """The lemma and tags of the cells to ask about."""
        is_open = (self._real.tiers != ATTESTED) & ~inapplicable_cells(self.grid, self._real.cells)
        cells = self._real.take(np.flatnonzero(is_open))
        lemmas, names = self.grid.lemmas, list(chain(*self._names))
        forms = np.bincount(self._attested[1], minlength=len(names))
        chosen = eliciting.choose(lemmas, cells, forms, n)
        return [(lemmas[cells.rows[at]], names[cells.columns[at]]) for at in chosen]

    def has_row(self, lemma: str) -> bool:
        return any(lemma in rows for rows in self._rows)

    def row_columns(self, lemma: str) -> list[str]:
        """The columns of the lemma's rows; else those of the likeliest part."""
        parts = [n for n, rows in enumerate(self._rows) if lemma in rows]
        parts = parts or [self._likeliest_part(lemma)]
        return [name for part in parts for name in self._columns(part, lemma)]

    def _likeliest_part(self, lemma: str) -> int:
        for length in range(min(len(lemma), 5), 0, -1):
            votes = [sum(w.endswith(lemma[-length:]) for w in rows) for rows in self._rows]
            if sum(votes) >= 3:
                return votes.index(max(votes))
        return max(range(len(self._rows)), key=lambda n: len(self._rows[n]))

    def candidates(self, lemma: str, tags: TagSet) -> list[Candidate]:
        """Solves one cell afresh, from the rest of its row as the archive has it."""
        part = self._part(tags)
        row, first = self._rows[part].get(lemma), self._spans[part][2].start
        with self.filler() as filler:
            columns = filler.columns_read(part, tags) | set(self._attested_columns(row).tolist())
            names = {column: self._names[part][column - first] for column in sorted(columns)}
            cells = [
                _known(column, reading)
                for column, name in names.items()
                if name != join_tags(tags)
                for reading in self._lookup.inflect(lemma, name, 1)
            ]
            return filler.solve(part, row, lemma, cells, tags)

    def contradicting_forms(self, lemma: str, tags: TagSet, ignored: Sequence[str]) -> set[str]:
        """The lemma's forms in columns that rule out a tag which its part of speech never shows.

        If no noun has a plural, analogy has nothing to make one from and would give the singular.
        `ignored` are the query's tags that the whole table lacks.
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

    def explain(self, readings: list[Reading]) -> list[Explanation]:
        """For the readings of one cell."""
        candidates = self.candidates(readings[0].lemma, parse_tags(readings[0].tags))
        support = {candidate.form: candidate.analogies for candidate in candidates}
        explanations = []
        for reading in readings:
            solved = support.get(reading.form, [])
            # Evidence from the training data first; then the column; then other filled cells.
            direct = [analogy for analogy in solved if analogy.route in DIRECT_ROUTES]
            distinct: dict[str, Analogy] = {}
            for analogy in chain(direct, islice(self._column_analogies(reading), 3), solved):
                distinct.setdefault(str(analogy), analogy)
            explanations.append(Explanation(reading, tuple(distinct.values())[:_ANALOGIES]))
        return explanations

    def _column_analogies(self, reading: Reading) -> Iterator[Analogy]:
        """The rows whose own form in this column gives the reading's, nearest by ending first."""
        tags = parse_tags(reading.tags)
        if tags not in self._part_of:
            return
        part, rows, columns = self._spans[self._part_of[tags]]
        own = np.flatnonzero(self._filled.columns == columns[part.columns.index(tags)])
        cells = self._filled.take(own)
        donors = zip(
            (part.lemmas[row - rows.start] for row in cells.rows), cells.forms, strict=True
        )
        for a, b in sorted(donors, key=lambda donor: -Postfix.similarity(donor[0], reading.lemma)):
            if b and a != reading.lemma:
                found = solutions(a, b, reading.lemma, self.grid.vowels)
                if any(form == reading.form for form, _ in found):
                    yield Analogy(
                        a, b, reading.lemma, reading.form, "from the lemma, by the column"
                    )

    def _part(self, tags: TagSet) -> int:
        if tags in self._part_of:
            return self._part_of[tags]
        columns = {part.name: part.columns for part in self.grid.parts}
        return list(columns).index(nearest_part(tags, columns))


def _known(column: int, reading: Reading) -> KnownCell:
    attested = reading.source == "attested"
    return KnownCell(column, reading.form[:MAX_WORD], math.exp(-reading.cost), attested)
