"""The paradigm grid, as it travels inside an archive."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from itertools import chain

from fst_analogy.limits import MAX_WORD
from fst_analogy.tags import TagSet


@dataclass
class Part:
    """The rows and columns of one part of speech."""

    name: str
    lemmas: list[str]
    columns: list[TagSet]
    inferred: int = 0
    """How many of the last columns were found by analogy between tag sets."""


@dataclass
class ParadigmGrid:
    """Rows, columns and cells are numbered through the parts in order, cells row by row."""

    vowels: str
    parts: list[Part]
    attested: list[tuple[int, int, list[str]]]
    """Row, column and forms of each cell that the training data has."""
    forms: list[str] = field(default_factory=list)
    """The best form of every cell; empty where nothing was found."""
    confidences: list[float] = field(default_factory=list)
    predicted: list[tuple[int, int, str]] = field(default_factory=list)
    """Row, column and form of each cell that an outside system filled."""

    @property
    def lemmas(self) -> list[str]:
        return [lemma for part in self.parts for lemma in part.lemmas]

    @property
    def columns(self) -> list[TagSet]:
        return [tags for part in self.parts for tags in part.columns]

    @property
    def size(self) -> int:
        return sum(len(part.lemmas) * len(part.columns) for part in self.parts)

    def spans(self) -> Iterator[tuple[Part, range, range, int]]:
        """Each part with its rows, its columns and the number of its first cell."""
        row = column = cell = 0
        for part in self.parts:
            rows = range(row, row + len(part.lemmas))
            columns = range(column, column + len(part.columns))
            yield part, rows, columns, cell
            row, column, cell = rows.stop, columns.stop, cell + len(rows) * len(columns)

    def positions(self) -> Iterator[tuple[int, int]]:
        """The row and column of each cell."""
        for _, rows, columns, _ in self.spans():
            for row in rows:
                for column in columns:
                    yield row, column

    def to_bytes(self) -> bytes:
        fields = {
            "vowels": self.vowels,
            "parts": [asdict(part) for part in self.parts],
            "attested": self.attested,
            "forms": self.forms,
            "percent": [max(1, round(100 * confidence)) for confidence in self.confidences],
            **({"predicted": self.predicted} if self.predicted else {}),
        }
        return zlib.compress(
            json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode(), 4
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> "ParadigmGrid":
        fields = json.loads(zlib.decompress(data))
        grid = cls(
            fields["vowels"],
            [
                Part(p["name"], p["lemmas"], [tuple(tags) for tags in p["columns"]], p["inferred"])
                for p in fields["parts"]
            ],
            [(row, column, forms) for row, column, forms in fields["attested"]],
            fields["forms"],
            [percent / 100 for percent in fields["percent"]],
            [(row, column, form) for row, column, form in fields.get("predicted", ())],
        )
        if not grid._is_whole():
            raise ValueError("the grid index contradicts itself")
        return grid

    def _is_whole(self) -> bool:
        """The kernels trust these numbers, and a checksum is no proof of sense."""
        part_of_row = [n for n, part in enumerate(self.parts) for _ in part.lemmas]
        part_of_column = [n for n, part in enumerate(self.parts) for _ in part.columns]
        given = self.attested + [(row, column, [form]) for row, column, form in self.predicted]
        words = chain(self.lemmas, self.forms, *(forms for _, _, forms in given))
        names = chain([self.vowels], (part.name for part in self.parts), *self.columns)
        return (
            all(part.lemmas and 0 <= part.inferred < len(part.columns) for part in self.parts)
            and all(type(part.inferred) is int for part in self.parts)
            and all(isinstance(name, str) for name in names)
            and len(self.forms) == len(self.confidences) == self.size > 0
            and len(set(self.columns)) == len(part_of_column)
            and all(isinstance(word, str) and len(word) <= MAX_WORD for word in words)
            and all(
                min(row, column) >= 0 and forms and part_of_row[row] == part_of_column[column]
                for row, column, forms in given
            )
        )
