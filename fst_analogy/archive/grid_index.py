"""The paradigm grid, as it travels inside an archive."""

import json
import math
import zlib
from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from typing import Any
from unicodedata import normalize

from fst_analogy.archive.stored_sheets import StoredSheet
from fst_analogy.formats.tokens import Chunk, Token
from fst_analogy.hangul import has_syllables, to_letters
from fst_analogy.homonyms import keys_of, lemma_of
from fst_analogy.limits import MAX_CELLS, MAX_WORD, check_word
from fst_analogy.records import PREDICTED
from fst_analogy.tags.sets import TagSet

CountedRow = tuple[str, str, str, int]
"""A lemma, a form, its tags, and how often it occurs."""


@dataclass
class Part:
    """The rows and columns of one part of speech."""

    name: str
    lemmas: list[str]
    columns: list[TagSet]
    inferred: int = 0
    """How many of the last columns were found by analogy between tag sets."""
    lemma_tags: list[str] = field(default_factory=list)
    """Those that belong to a lemma, as a noun's gender does."""
    traits: dict[str, list[str]] = field(default_factory=dict)
    """What a sheet's columns such as gender say of each lemma. They are no tags."""

    @property
    def table_columns(self) -> list[TagSet]:
        """The columns that were not inferred."""
        return self.columns[: len(self.columns) - self.inferred]


@dataclass
class ParadigmGrid:
    """Rows and columns are numbered through the parts. The inflector has the filled forms."""

    vowels: str
    parts: list[Part]
    attested: list[tuple[int, int, list[str]]]
    """Row, column and forms of each cell that the training data has."""
    predicted: list[tuple[int, int, str]] = field(default_factory=list)
    """Row, column and form of each cell that an outside system filled."""
    absent: list[tuple[int, int]] = field(default_factory=list)
    """Row and column of each cell that the table says has no form."""
    counts: list[tuple[int, int, list[int]]] = field(default_factory=list)
    """Row, column, and how often the table gives each form; for the cells that it repeats."""
    order: list[int] = field(default_factory=list)
    """The table's columns, as it first gives them."""
    frequencies: dict[str, int] = field(default_factory=dict)
    """The counts of the words of a list or a text. An archive keeps only those that it needs."""
    rows: list[int] = field(default_factory=list)
    """The table's rows, as it first gives them."""
    stored_sheets: list[StoredSheet] = field(default_factory=list)
    """The user's wide sheets. Only format 2 has them, and they are never written."""
    leanings: dict[str, float] = field(default_factory=dict)
    """What each of the ranker's features adds to a score in this language."""
    probabilities: list[float] = field(default_factory=list)
    """The outside system's, for each of `predicted`."""
    has_headings: bool = False
    """Whether it came from wide sheets."""
    tokens: int = 0
    """The sum of the frequencies of all the words in the list."""
    corrected: list[tuple[int, int]] = field(default_factory=list)
    """Row and column of each cell that an update has changed."""
    capitalised: list[CountedRow] = field(default_factory=list)
    """A treebank's rows whose form had a capital that its lemma lacks."""
    typos: list[CountedRow] = field(default_factory=list)
    chunks: list[tuple[Chunk, int]] = field(default_factory=list)
    """How often a treebank has each sequence of tokens between two spaces."""
    is_corpus: bool = False
    """Whether the rows were counted from running text. An archive has this in its manifest."""

    def row_order(self) -> list[int]:
        return list(dict.fromkeys([*self.rows, *range(len(self.lemmas))]))

    def column_order(self) -> list[int]:
        return list(dict.fromkeys([*self.order, *range(len(self.columns))]))

    @property
    def lemmas(self) -> list[str]:
        return [lemma for part in self.parts for lemma in part.lemmas]

    @property
    def keys(self) -> list[str]:
        """The lemmas, with those of homonyms told apart; see `homonyms`."""
        return [key for part in self.parts for key in keys_of(part.lemmas)]

    @property
    def columns(self) -> list[TagSet]:
        return [tags for part in self.parts for tags in part.columns]

    @property
    def is_inferred(self) -> list[bool]:
        """For each column, whether it was found by analogy between tag sets."""
        return [n >= len(p.columns) - p.inferred for p in self.parts for n in range(len(p.columns))]

    @property
    def size(self) -> int:
        return sum(len(part.lemmas) * len(part.columns) for part in self.parts)

    @property
    def is_syllabic(self) -> bool:
        """Whether its words have Hangul syllables."""
        forms = (form for _, _, own in self.attested for form in own)
        return has_syllables(chain(self.lemmas, forms, (form for *_, form in self.predicted)))

    def facts(self, lemmas: Container[str]) -> dict[str, set[str]]:
        """The forms and the traits of each lexeme of these lemmas, to recognise it by."""
        keys = self.keys
        found: dict[str, set[str]] = {key: set() for key in keys if lemma_of(key) in lemmas}
        for row, _, forms in [*self.attested, *((*cell, ["-"]) for cell in self.absent)]:
            if keys[row] in found:
                found[keys[row]].update(normalize("NFC", form) for form in forms)
        for part, rows, _ in self.spans():
            for values in part.traits.values():
                for row, value in zip(rows, values, strict=True):
                    found.get(keys[row], set()).add(value)
        return found

    def in_letters(self) -> "ParadigmGrid":
        """A copy in which each Hangul syllable is spelt as its letters."""

        def spell(word: str) -> str:
            check_word(letters := to_letters(word))
            return letters

        return replace(
            self,
            parts=[replace(part, lemmas=list(map(spell, part.lemmas))) for part in self.parts],
            attested=[(row, column, list(map(spell, own))) for row, column, own in self.attested],
            predicted=[(row, column, spell(form)) for row, column, form in self.predicted],
        )

    def spans(self) -> Iterator[tuple[Part, range, range]]:
        """Each part with its rows and its columns."""
        rows = columns = range(0)
        for part in self.parts:
            rows = range(rows.stop, rows.stop + len(part.lemmas))
            columns = range(columns.stop, columns.stop + len(part.columns))
            yield part, rows, columns

    def to_bytes(self, grammar: dict[str, Any]) -> bytes:
        """The index of an archive, which also has the fields of the grid's grammar."""
        fields = vars(self) | {"parts": list(map(vars, self.parts)), "grammar": grammar}
        del fields["stored_sheets"], fields["is_corpus"]
        return zlib.compress(json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode())

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> "ParadigmGrid":
        grid = cls(
            fields["vowels"],
            [
                Part(**p | {"columns": [tuple(tags) for tags in p["columns"]]})
                for p in fields["parts"]
            ],
            [(row, column, forms) for row, column, forms in fields["attested"]],
            [(row, column, form) for row, column, form in fields.get("predicted", ())],
            [(row, column) for row, column in fields.get("absent", ())],
            [(row, column, counts) for row, column, counts in fields.get("counts", ())],
            list(fields.get("order", ())),
            dict(fields.get("frequencies", ())),
            list(fields.get("rows", ())),
            [StoredSheet(**sheet) for sheet in fields.get("sheets", ())],
            dict(fields.get("leanings", ())),
            list(fields.get("probabilities", [PREDICTED] * len(fields.get("predicted", ())))),
            bool(fields.get("has_headings", fields.get("sheets"))),
            int(fields.get("tokens", sum(dict(fields.get("frequencies", ())).values()))),
            [(row, column) for row, column in fields.get("corrected", ())],
            [(lemma, form, tags, n) for lemma, form, tags, n in fields.get("capitalised", ())],
            [(lemma, form, tags, n) for lemma, form, tags, n in fields.get("typos", ())],
            [
                (tuple(map(Token.from_fields, chunk)), int(n))
                for chunk, n in fields.get("chunks", ())
            ],
        )
        if not grid._is_whole():
            raise ValueError("the grid index contradicts itself")
        return grid

    def _is_whole(self) -> bool:
        """The kernels trust these numbers, and a checksum is no proof of sense."""
        part_of_row = [n for n, part in enumerate(self.parts) for _ in part.lemmas]
        part_of_column = [n for n, part in enumerate(self.parts) for _ in part.columns]
        given = self.attested + [(row, column, [form]) for row, column, form in self.predicted]
        given += [(row, column, [""]) for row, column in [*self.absent, *self.corrected]]
        given += [(row, column, [""]) for row, column, _ in self.counts]
        words = chain(self.lemmas, chain.from_iterable(forms for _, _, forms in given))
        counted = [*self.capitalised, *self.typos]
        words = chain(words, (word for row in counted for word in row[:2]))
        names = chain([self.vowels], (part.name for part in self.parts), *self.columns)
        names = chain(names, *(part.lemma_tags for part in self.parts))
        return (
            all(part.lemmas and 0 <= part.inferred < len(part.columns) for part in self.parts)
            and all(type(part.inferred) is int for part in self.parts)
            and all(isinstance(name, str) for name in names)
            and 0 < self.size <= MAX_CELLS
            and all(a[:2] < b[:2] for a, b in pairwise(self.attested))
            and all(type(c) is int and 0 <= c < len(part_of_column) for c in self.order)
            and all(type(n) is int and n > 0 for _, _, counts in self.counts for n in counts)
            and all(type(n) is int and n > 0 for n in self.frequencies.values())
            and all(type(row) is int and 0 <= row < len(part_of_row) for row in self.rows)
            and all(type(x) is float and math.isfinite(x) for x in self.leanings.values())
            and len(self.probabilities) == len(self.predicted)
            and all(0 <= p <= 1 for p in self.probabilities)
            and all(map(StoredSheet.is_whole, self.stored_sheets))
            and all(isinstance(tags, str) and type(n) is int and n > 0 for _, _, tags, n in counted)
            and all(
                len(own) == len(p.lemmas) for p in self.parts for own in dict(p.traits).values()
            )
            and len(set(self.columns)) == len(part_of_column)
            and all(isinstance(word, str) and len(word) <= MAX_WORD for word in words)
            and all(
                min(row, column) >= 0 and forms and part_of_row[row] == part_of_column[column]
                for row, column, forms in given
            )
        )
