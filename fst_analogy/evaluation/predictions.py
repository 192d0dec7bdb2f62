"""Scores an outside system from the triples that it wrote."""

import os
import unicodedata
from collections.abc import Callable, Hashable, Sequence

from fst_analogy.errors import InputError
from fst_analogy.evaluation.metrics import evaluate
from fst_analogy.formats.triples import TableSource, to_table
from fst_analogy.records import Reading, Triple
from fst_analogy.tags.sets import cell_key, parse_tags


def _cell(lemma: str, tags: str) -> Hashable:
    return unicodedata.normalize("NFC", lemma), cell_key(parse_tags(tags))


class Predictions:
    """Answers questions by looking them up in an outside system's rows.

    If the rows match the questions line by line, each row answers the question on its line.
    Otherwise a question takes the first row that matches it, and has no answer if none does.
    """

    def __init__(self, rows: Sequence[Triple], name: str) -> None:
        self._rows = rows
        self._name = name

    def inflect_batch(self, queries: Sequence[tuple[str, str]]) -> list[str | None]:
        found = self._match([_cell(*q) for q in queries], lambda row: _cell(row.lemma, row.tags))
        return [row.form if row else None for row in found]

    def analyze_batch(self, forms: Sequence[str], n: int = 1) -> list[list[Reading]]:
        asked = [unicodedata.normalize("NFC", form) for form in forms]
        found = self._match(asked, lambda row: unicodedata.normalize("NFC", row.form))
        return [[Reading(*row, 0.0, "guessed")] if row else [] for row in found]

    def _match(
        self, asked: Sequence[Hashable], question: Callable[[Triple], Hashable]
    ) -> Sequence[Triple | None]:
        answered = list(map(question, self._rows))
        if answered == asked:
            return self._rows
        first = dict(zip(reversed(answered), reversed(self._rows), strict=True))
        if first.keys().isdisjoint(asked):
            raise InputError(f"no row of {self._name} answers any of the gold questions")
        return [first.get(key) for key in asked]


def score(
    predictions: TableSource,
    gold: TableSource,
    task: str = "inflect",
    columns: str | None = None,
    encoding: str = "utf-8",
) -> dict[str, float]:
    """Scores any system's triples by the same measures as `Morphology.evaluate`."""
    name = str(predictions) if isinstance(predictions, str | os.PathLike) else "the predictions"
    system = Predictions(to_table(predictions, columns, encoding).triples, name)
    return evaluate(system, to_table(gold, columns, encoding).triples, task)
