"""Reads an outside system's predictions: triples, each perhaps with its probability."""

import math
import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from fst_analogy.errors import InputError
from fst_analogy.formats.headings import Role, names_probabilities
from fst_analogy.formats.reader import Choice, Columns
from fst_analogy.formats.triples import Table, TableSource, to_table
from fst_analogy.records import PREDICTED, Prediction

PredictionSource = TableSource | Iterable[tuple[str, str, str, float]]


@dataclass
class _Predictions(Table):
    probabilities: dict[int, float] = field(default_factory=dict)
    """By place among the triples."""

    def number_column(self, file: Columns, choice: Choice) -> list[int]:
        """The one that a heading names; or with no heading, numbers just after the triple."""
        if named := [at for at, text in enumerate(file.header) if names_probabilities(text)]:
            return named[:1]
        at = 1 + max(*choice[Role.LEMMA], *choice[Role.FORM], *choice[Role.TAGS])
        is_last_tag = at - 1 in choice[Role.TAGS][1:] and not file.header
        if is_last_tag and set(file.profiles[at - 1].filled) <= {"0", "1"}:
            raise InputError(
                f"{file.name}: cannot tell whether column {at} holds persons or probabilities; "
                "name it with --columns, as tags or as probability"
            )
        is_bare = at < len(file.profiles) and not any(file.header[at : at + 1])
        fields = file.profiles[at].filled if is_bare else []
        return [at] if any(re.match(r"[-+−]?[.,]?\d", text) for text in fields) else []

    def add_fields(self, lemma: str, form: str, tags: str, number: str) -> None:
        self.probabilities[len(self.triples)] = _probability(number) if form else 0
        self.add(lemma, form, tags)

    def add_row(self, row: Sequence[Any]) -> None:
        has_own = not isinstance(row, str) and len(row) == 4
        self.probabilities[len(self.triples)] = _probability(str(row[3]) if has_own else "")
        super().add_row(row[:3] if has_own else row)


def read_predictions(
    source: PredictionSource, columns: str | None, encoding: str, lemmas: Container[str]
) -> list[Prediction]:
    """Likeliest first, and else in the order given."""
    read = _Predictions()
    rows = to_table(source, columns, encoding, lemmas, read).triples  # type: ignore[arg-type]
    found = [Prediction(*row, read.probabilities.get(at, PREDICTED)) for at, row in enumerate(rows)]
    return sorted(found, key=lambda row: -row.probability)


def _probability(text: str) -> float:
    """A spreadsheet may write `0,9` or `90%`."""
    try:
        value = float(text.removesuffix("%").replace(",", ".") or PREDICTED)
    except ValueError:
        value = math.nan
    value /= 100 if text.endswith("%") else 1
    if not 0 <= value <= 1:
        raise InputError(
            f"expected a probability from 0 to 1, found {text[:40]!r}; "
            "to leave the column out, give --columns lemma,form,tags"
        )
    return value
