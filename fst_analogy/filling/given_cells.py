"""Gathers a table's rows into cells, with one spelling for each word and each tag."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import NamedTuple
from unicodedata import is_normalized, normalize

from fst_analogy.filling.parts_of_speech import spell_alike
from fst_analogy.records import Triple
from fst_analogy.tags.sets import TagSet


class GivenCell(NamedTuple):
    lemma: str
    tags: TagSet
    forms: list[str]
    """Commonest first, and else in the order given. Empty if the cell is said to have no form."""
    counts: list[int]
    """Empty if each form is given once."""


_ONCE: list[int] = []


def gather(rows: Mapping[Triple, int], frequencies: Mapping[str, int]) -> list[GivenCell]:
    """The cells, in the order in which the rows first name them."""
    parsed = spell_alike(rows)
    lemmas, forms = (_first_spellings([row[n] for row in rows]) for n in (0, 1))
    cells: list[GivenCell] = []
    places: dict[TagSet, dict[str, int]] = {tags: {} for tags in parsed.values()}
    tallies: dict[int, dict[str, int]] = {}
    for (lemma, form, text), count in rows.items():
        lemma, form, tags = lemmas.get(lemma, lemma), forms.get(form, form), parsed[text]
        if is_new := (at := places[tags].setdefault(lemma, len(cells))) == len(cells):
            cells.append(GivenCell(lemma, tags, [form], _ONCE))
        # Most cells of a large table have one form, once, and need no tally.
        if count > 1 or not (is_new and form):
            tally = tallies.setdefault(at, {} if is_new else {cells[at].forms[0]: 1})
            tally[form] = tally.get(form, 0) + count
    for at, tally in tallies.items():
        ranked = sorted(filter(None, tally), key=partial(_rank, tally, frequencies))
        counts = [tally[form] for form in ranked] if max(tally.values()) > 1 else _ONCE
        cells[at] = cells[at]._replace(forms=ranked, counts=counts)
    return cells


def _rank(tally: dict[str, int], listed: Mapping[str, int], form: str) -> tuple[bool, int, int]:
    """A variant that only adds capitals comes last."""
    is_repeat = not form.islower() and any(o.islower() and o.upper() == form.upper() for o in tally)
    return is_repeat, -tally[form], -listed.get(form, 0)


def _first_spellings(words: Collection[str]) -> dict[str, str]:
    """For each word that is typed in two canonically equal ways, the first of these."""
    twice = {normalize("NFC", word) for word in words if not is_normalized("NFC", word)}
    first: dict[str, str] = {}
    return {
        word: first.setdefault(composed, word)
        for word in (words if twice else ())
        if (composed := normalize("NFC", word)) in twice
    }
