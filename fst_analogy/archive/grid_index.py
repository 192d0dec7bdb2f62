"""Defines the paradigm grid, and its storage as compressed JSON in an archive's GRID entry."""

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
    """The tags that belong to a lemma and not to one of its forms, such as a noun's gender."""
    traits: dict[str, list[str]] = field(default_factory=dict)
    """For each of a sheet's columns such as gender, the value for each lemma. These values are not
    part of any tag set."""

    @property
    def table_columns(self) -> list[TagSet]:
        """The columns that were not inferred."""
        return self.columns[: len(self.columns) - self.inferred]


@dataclass
class ParadigmGrid:
    """The training data as a grid, with a row for each lexeme and a column for each tag set.

    Rows and columns are numbered consecutively across the parts of speech: if the first part has 10
    rows, the second starts at row 10. The forms that the compiler fills in are not kept here, but
    in the grammar and the transducers.
    """

    vowels: str
    parts: list[Part]
    attested: list[tuple[int, int, list[str]]]
    """Row, column and forms of each cell that the training data has."""
    predicted: list[tuple[int, int, str]] = field(default_factory=list)
    """Row, column and form of each cell that an outside system filled."""
    absent: list[tuple[int, int]] = field(default_factory=list)
    """Row and column of each cell that the table says has no form."""
    counts: list[tuple[int, int, list[int]]] = field(default_factory=list)
    """Row, column and each form's count, for each cell in which the table repeats a form."""
    order: list[int] = field(default_factory=list)
    """The numbers of the columns, in the order in which they first appear in the table."""
    frequencies: dict[str, int] = field(default_factory=dict)
    """The count of each word in a word list or a text. An archive keeps only the words it needs."""
    rows: list[int] = field(default_factory=list)
    """The numbers of the rows, in the order in which they first appear in the table."""
    stored_sheets: list[StoredSheet] = field(default_factory=list)
    """Copies of the user's wide sheets. They are read from archives of format 2, and are never
    saved again."""
    leanings: dict[str, float] = field(default_factory=dict)
    """This language's adjustment to the weight of each of the ranker's features, by name."""
    probabilities: list[float] = field(default_factory=list)
    """The probability that the outside system gave to each form in `predicted`."""
    has_headings: bool = False
    """Whether the table came from wide sheets, which have a heading for each column."""
    tokens: int = 0
    """The total count of all the words in the word list, even those that `frequencies` omits."""
    corrected: list[tuple[int, int]] = field(default_factory=list)
    """Row and column of each cell that an update has changed."""
    capitalised: list[CountedRow] = field(default_factory=list)
    """A treebank's rows whose form had a capital that its lemma lacks."""
    typos: list[CountedRow] = field(default_factory=list)
    """A treebank's rows whose form is a typo, as it was typed."""
    chunks: list[tuple[Chunk, int]] = field(default_factory=list)
    """How often a treebank has each sequence of tokens between two spaces."""
    is_corpus: bool = False
    """Whether the rows were counted from running text. This is saved in the archive's manifest, and
    not in its grid index."""

    def row_order(self) -> list[int]:
        return list(dict.fromkeys([*self.rows, *range(len(self.lemmas))]))

    def column_order(self) -> list[int]:
        return list(dict.fromkeys([*self.order, *range(len(self.columns))]))

    @property
    def lemmas(self) -> list[str]:
        return [lemma for part in self.parts for lemma in part.lemmas]

    @property
    def keys(self) -> list[str]:
        """Each row's lemma, with a number added to each later homonym. See `homonyms`."""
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
        """Gives the attested forms and the traits of each lexeme of these lemmas, by its key.

        `match_homonyms` uses them to tell which of several homonyms a row of a sheet is.
        """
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
        """Serialises the grid, with the fields of its grammar, for an archive's GRID entry."""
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
        if not grid._is_valid():
            raise ValueError("the grid index contradicts itself")
        return grid

    def _is_valid(self) -> bool:
        """Checks the types, ranges and consistency of fields that were read from a file.

        The kernels use these numbers unchecked, and a valid checksum does not prove them right.
        """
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
