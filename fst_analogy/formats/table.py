"""The rows that one or more files give, as triples of a lemma, a form and its tags."""

import math
import re
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from fst_analogy.errors import InputError, LimitError
from fst_analogy.formats import conllu
from fst_analogy.formats.fields import unquote
from fst_analogy.formats.workbooks import BREAK
from fst_analogy.labels import check_text, check_word_text
from fst_analogy.limits import MAX_FORMS
from fst_analogy.records import Aliases, SheetRow, Triple
from fst_analogy.tags import join_tags, parse_tags

_NO_FORM = re.compile(r"[-‐‑‒–—―]+|#DEF#")
"""`#DEF#` is how Paralex marks a defective cell."""


@dataclass
class Table:
    """Triples, and what else a file says about its language."""

    name: str = ""
    """Of the file or the worksheet. Rows that a program gives have none."""
    triples: list[Triple] = field(default_factory=list)
    absent: list[Triple] = field(default_factory=list)
    """The cells that a dash says have no form. Each has an empty one."""
    more: Counter[Triple] = field(default_factory=Counter)
    """How much oftener a row occurs than it stands in `triples`."""
    corpus: set[Triple] = field(default_factory=set)
    """The rows that treebanks gave."""
    tokens: Counter[conllu.Word] = field(default_factory=Counter)
    """All their words, to score against."""
    typos: Counter[Triple] = field(default_factory=Counter)
    confirmed: set[Triple] = field(default_factory=set)
    """The rows that are marked with `!`."""
    sheet_rows: list[SheetRow] = field(default_factory=list)
    aliases: Aliases = field(default_factory=Aliases)
    unused: Counter[str] = field(default_factory=Counter)
    """How many rows gave no triple, for each reason."""

    def add(self, lemma: str, form: str, tags: str, count: float = 1) -> None:
        lemma, form, tags = sys.intern(lemma.strip()), form.strip(), clean_tags(tags)
        check_lemma(lemma)
        check_word_text(form)
        if not form:
            self.unused["with a missing form"] += 1
        elif form != lemma and _NO_FORM.fullmatch(form):
            self.absent.append(Triple(lemma, "", tags))
        else:
            self.triples.append(Triple(lemma, form, tags))
            if count > 1:
                self.more[self.triples[-1]] += math.ceil(count) - 1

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

    def summary(self) -> str:
        notes = {
            "read": len(self.triples),
            "with a dash for no form": len(self.absent),
        } | self.unused
        return f"Rows: {', '.join(f'{n:,} {note}' for note, n in notes.items() if n) or 'none'}"

    def counted(self) -> Counter[Triple]:
        rows = Counter(self.triples)
        rows.update(self.more)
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
