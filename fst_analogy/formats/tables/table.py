"""Holds the rows that were read from files, as triples of a lemma, a form and its tags."""

import math
import re
import sys
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar
from unicodedata import normalize

from fst_analogy.errors import InputError, LimitError
from fst_analogy.formats.files.workbooks import BREAK
from fst_analogy.formats.tables import conllu
from fst_analogy.formats.tables.fields import unquote
from fst_analogy.formats.tokens import Chunk
from fst_analogy.homonyms import key_of, lemma_of
from fst_analogy.labels import check_text, check_word_text
from fst_analogy.limits import MAX_FORMS
from fst_analogy.records import Aliases, SheetRow, Triple
from fst_analogy.tags.sets import join_tags, parse_tags

_Row = TypeVar("_Row", Triple, SheetRow)

_NO_FORM = re.compile(r"[-‐‑‒–—―]+|#DEF#")
"""`#DEF#` is how Paralex marks a defective cell."""


@dataclass
class Table:
    """Triples, and what else a file says about its language.

    The lemma of a homonym's rows is its key; see `homonyms`.
    """

    name: str = ""
    """The name of the file or the worksheet. It is empty for rows that were passed from Python."""
    triples: list[Triple] = field(default_factory=list)
    absent: list[Triple] = field(default_factory=list)
    """The cells that a dash marks as having no form. The form of each triple is an empty string."""
    extra_counts: Counter[Triple] = field(default_factory=Counter)
    """Each row's occurrences beyond those in `triples`. A row with a count of 5 has 4 here."""
    corpus: set[Triple] = field(default_factory=set)
    """The rows that treebanks gave."""
    tokens: Counter[conllu.Word] = field(default_factory=Counter)
    """All the words of the treebanks, which an evaluation scores against."""
    chunks: Counter[Chunk] = field(default_factory=Counter)
    """The text of the treebanks, as runs of tokens with no space between them."""
    typos: Counter[Triple] = field(default_factory=Counter)
    """The misspelt words of the treebanks, each with its form as it was typed."""
    confirmed: set[Triple] = field(default_factory=set)
    """The rows that are marked with `!`."""
    sheet_rows: list[SheetRow] = field(default_factory=list)
    aliases: Aliases = field(default_factory=Aliases.none)
    unused: Counter[str] = field(default_factory=Counter)
    """How many rows gave no triple, for each reason."""

    def add(self, lemma: str, form: str, tags: str, count: float = 1, homonym: int = 0) -> None:
        lemma, form, tags = sys.intern(lemma.strip()), form.strip(), clean_tags(tags)
        check_lemma(lemma)
        check_word_text(form)
        key = key_of(lemma, homonym) if homonym else lemma
        if not form:
            self.unused["with a missing form"] += 1
        elif form != lemma and _NO_FORM.fullmatch(form):
            self.absent.append(Triple(key, "", tags))
        else:
            self.triples.append(Triple(key, form, tags))
            if count > 1:
                self.extra_counts[self.triples[-1]] += math.ceil(count) - 1

    def add_row(self, row: Sequence[Any]) -> None:
        if isinstance(row, str) or len(row) != 3 or not all(isinstance(x, str) for x in row):
            raise InputError(f"expected three strings (lemma, form, tags), found {row!r:.60}")
        self.add(*row)

    def extend(self, other: "Table") -> None:
        if len(self.triples) + len(other.triples) > MAX_FORMS:
            raise LimitError(f"{other.name} brings the rows past {MAX_FORMS:,}, the limit")
        for name, own in vars(self).items():
            if name != "name":
                (own.extend if isinstance(own, list) else own.update)(getattr(other, name))

    def lexeme_keys(self) -> set[str]:
        return {row.lemma for rows in (self.triples, self.absent, self.sheet_rows) for row in rows}

    def facts(self, lemmas: Container[str]) -> dict[str, set[str]]:
        """The forms and traits of each lexeme of these lemmas, which `match_homonyms` compares."""
        found: dict[str, set[str]] = {
            key: set() for key in self.lexeme_keys() if lemma_of(key) in lemmas
        }
        for key, form, _ in (row for row in [*self.triples, *self.absent] if row.lemma in found):
            found[key].add(normalize("NFC", form) or "-")
        for key, _, traits in (row for row in self.sheet_rows if row.lemma in found):
            found[key].update(traits.values())
        return found

    def rename(self, keys: Mapping[str, str]) -> None:
        def renamed(row: _Row) -> _Row:
            return row._replace(lemma=keys[row.lemma]) if row.lemma in keys else row

        self.triples, self.absent = (
            list(map(renamed, self.triples)),
            list(map(renamed, self.absent)),
        )
        self.sheet_rows = list(map(renamed, self.sheet_rows))
        self.confirmed = set(map(renamed, self.confirmed))
        more, self.extra_counts = self.extra_counts, Counter()
        for row, count in more.items():
            self.extra_counts[renamed(row)] += count

    def summary(self) -> str:
        notes = {
            "read": len(self.triples),
            "with a dash for no form": len(self.absent),
        } | self.unused
        return f"Rows: {', '.join(f'{n:,} {note}' for note, n in notes.items() if n) or 'none'}"

    def counted(self) -> Counter[Triple]:
        rows = Counter(self.triples)
        rows.update(self.extra_counts)
        return rows


@lru_cache(maxsize=8192)
def clean_tags(tags: str) -> str:
    cleaned = join_tags(parse_tags(unquote(tags)))
    check_text(cleaned)
    return cleaned


def check_lemma(lemma: str) -> None:
    if not lemma:
        raise InputError("the lemma is empty")
    if BREAK in lemma:
        raise InputError("a quoted cell holds a line break, which no lemma does")
    check_word_text(lemma)
