"""Describes a grammar's classes for a person: each with its members, and an exemplar's forms."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.weights import FILLED, SOURCES
from fst_analogy.filling.cells import cell_numbers
from fst_analogy.grammar.grammar import Exponent, Grammar
from fst_analogy.records import InflectionClass, Triple


def pattern(lemma: Exponent, form: Exponent) -> str:
    """Describes how a form is made from its lemma, such as `~ar → ~o, with e → ie`."""
    changes = ", with " + " and ".join(map(str, form.alternations)) if form.alternations else ""
    return f"{lemma.prefix}~{lemma.suffix} → {form.prefix}~{form.suffix}{changes}"


class Summaries:
    def __init__(self, grammar: Grammar, grid: ParadigmGrid) -> None:
        self._grammar = grammar
        self._places = {column: place for place, column in enumerate(grid.column_order())}
        entries = grammar.table_entries
        self._shown = entries.take((entries.places == 0) & (entries.tiers <= FILLED))
        self._cells = self._shown.cells
        self._rows: dict[int, list[int]] = defaultdict(list)
        self._subclasses: dict[int | None, list[int]] = defaultdict(list)
        for row in grid.row_order():
            number: int | None = grammar.lexemes[row].paradigm_class
            while number is not None:
                self._rows[number].append(row)
                number = grammar.classes[number].parent
        for number in sorted(self._rows, key=lambda own: (-len(self._rows[own]), own)):
            self._subclasses[grammar.classes[number].parent].append(number)

    def top_level(self, n: int | None) -> list[InflectionClass]:
        """Summarises the top-level classes, largest first: all, or `n` per part of speech."""
        found, counts = [], Counter[str]()
        for number in self._subclasses[None]:
            counts[part := self._grammar.classes[number].part] += 1
            if n is None or counts[part] <= n:
                found.append(self._summary(number))
        return found

    def _summary(self, number: int) -> InflectionClass:
        grammar, shown = self._grammar, self._shown
        own, rows = grammar.classes[number], self._rows[number]
        lexemes = [grammar.lexemes[row] for row in rows]
        columns = sorted(own.cells, key=self._places.__getitem__)
        cells = dict(self._forms_of(own.exemplar, columns))
        exceptions = [
            Triple(lexeme.lemma, shown.forms[at], grammar.columns[column])
            for row, lexeme in zip(rows, lexemes, strict=True)
            if lexeme.paradigm_class == number and lexeme.exceptions
            for column, at in self._forms_of(
                row, [e.column for e in lexeme.exceptions if not e.place]
            )
        ]
        return InflectionClass(
            part=own.part,
            exemplar=grammar.lexemes[own.exemplar].lemma,
            members=[lexeme.lemma for lexeme in lexemes],
            exceptions=exceptions,
            patterns={grammar.columns[c]: pattern(own.lemma, own.cells[c]) for c in cells},
            forms={grammar.columns[c]: shown.forms[at] for c, at in cells.items()},
            sources={grammar.columns[c]: SOURCES[shown.tiers[at]] for c, at in cells.items()},
            name=own.name,
            tags=dict(Counter(t for x in lexemes for t in (*x.tags, *x.traits)).most_common()),
            alternations=[*dict.fromkeys(str(a) for c in cells for a in own.cells[c].alternations)],
            subclasses=list(map(self._summary, self._subclasses[number])),
        )

    def _forms_of(self, row: int, columns: list[int]) -> Iterator[tuple[int, int]]:
        """Yields each of these columns in which the row has a form, with its index in `_shown`."""
        wanted = cell_numbers(np.full(len(columns), row), np.array(columns, int))
        places = np.searchsorted(self._cells, wanted).clip(0, len(self._cells) - 1)
        for column, at, is_there in zip(
            columns, places.tolist(), self._cells[places] == wanted, strict=True
        ):
            if is_there:
                yield column, at
