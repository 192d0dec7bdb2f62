"""Finds how a table is written: its Unicode normal form, and what it does with capitals."""

import unicodedata
from collections.abc import Iterable

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.manifest import Casing, Spelling
from fst_analogy.tags.sets import join_tags

MIN_DOTLESS_SHARE = 0.05
"""A language is taken to have both `i` and `ı`, as Turkish does, if `ı` makes up more than this
share of their combined count. A few Turkish names in another language's table stay below it."""


def find_spelling(words: Iterable[str]) -> Spelling:
    composed = decomposed = True
    irregular: dict[str, str] = {}
    for word in words:
        if not word.isascii():
            is_nfc, is_nfd = (unicodedata.is_normalized(form, word) for form in ("NFC", "NFD"))
            composed, decomposed = composed and is_nfc, decomposed and is_nfd
            if not (is_nfc or is_nfd):
                irregular.setdefault(unicodedata.normalize("NFC", word), word)
    return Spelling("NFC" if composed else "NFD" if decomposed else None, irregular)


def has_dotted_i(text: str) -> bool:
    return text.count("ı") > MIN_DOTLESS_SHARE * (text.count("i") + text.count("ı"))


def find_casing(grid: ParadigmGrid) -> Casing:
    """Finds how the table uses capitals, for each part of speech.

    Its lemmas may mostly start with a capital, as German nouns do. Or else a form may keep its
    lemma's capital after a lower-case prefix, as Irish `hÉireann` does.
    """
    lemmas = grid.lemmas
    casing = Casing(has_dotted_i("".join(forms[0] for _, _, forms in grid.attested)), [], [])
    behind_prefix = {
        row
        for row, _, (form, *_) in grid.attested
        if lemmas[row][0].isupper() and form[0].islower() and not form.islower()
    }
    for part, rows, _ in grid.spans():
        if 2 * sum(lemma[0].isupper() for lemma in part.lemmas) > len(rows):
            casing.capitalised.extend(map(join_tags, part.columns))
        elif not behind_prefix.isdisjoint(rows):
            casing.inner_capitals.extend(map(join_tags, part.columns))
    return casing
