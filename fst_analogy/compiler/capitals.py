"""Takes from a treebank's forms the capitals that their lemmas lack, as at a sentence's start."""

from collections import Counter

from fst_analogy.compiler.orthography import has_dotted_i
from fst_analogy.formats.triples import Table
from fst_analogy.records import Triple
from fst_analogy.runtime.spelling import Speller, is_in_capitals


def counted_rows(table: Table) -> Counter[Triple]:
    """Each row and how often it is given."""
    rows = table.counted()
    if not table.corpus:
        return rows
    speller = Speller("", has_dotted_i("".join(row.form for row in table.corpus)))
    plain = {row: _without_capitals(row, speller) for row in table.corpus}
    # A word that is also a name keeps its capital too, or the name would be its only reading.
    names = {row.form for row in rows if plain.get(row, row) == row}
    counted = Counter[Triple]()
    for row, count in rows.items():
        counted[plain.get(row, row)] += count
        if plain.get(row, row) != row and row.form in names:
            counted[row] += count
    return counted


def _without_capitals(row: Triple, speller: Speller) -> Triple:
    lemma, form, tags = row
    if is_in_capitals(form) and not is_in_capitals(lemma) and lemma[1:] == lemma[1:].lower():
        form = form[0] + speller.lower(form)[1:]
    if form[0].isupper() and not lemma[0].isupper():
        form = speller.lower(form[0]) + form[1:]
    return Triple(lemma, form, tags)
