"""Removes the capitals that a treebank's form has and its lemma lacks, as at a sentence's start."""

from collections import Counter
from collections.abc import Collection, Mapping

from fst_analogy.learning.orthography import has_dotted_i
from fst_analogy.records import Triple
from fst_analogy.runtime.spelling import Speller, is_in_capitals


def without_capitals(
    rows: Counter[Triple], corpus: Collection[Triple]
) -> tuple[Counter[Triple], Counter[Triple]]:
    """Gives the form of each row in `corpus` the case of its lemma: `The` becomes `the`.

    Returns all the rows after this change, and also the changed rows as they were before it.
    """
    if not corpus:
        return rows, Counter()
    speller = Speller("", has_dotted_i("".join(row.form for row in corpus)))
    lowered, capitalised = Counter[Triple](), Counter[Triple]()
    for row, count in rows.items():
        plain = _in_lemmas_case(row, speller) if row in corpus else row
        lowered[plain] += count
        if plain != row:
            capitalised[row] = count
    return lowered, capitalised


def beside_names(rows: Collection[Triple], capitalised: Mapping[Triple, int]) -> dict[Triple, int]:
    """Picks the capitalised rows to restore, because another row still has the same form.

    If `Bill` is both a name and a capitalised `bill`, both rows must keep the capital. Otherwise
    the name would be the only reading of `Bill`.
    """
    names = {row.form for row in rows} if capitalised else set()
    return {row: count for row, count in capitalised.items() if row.form in names}


def _in_lemmas_case(row: Triple, speller: Speller) -> Triple:
    lemma, form, tags = row
    if is_in_capitals(form) and not is_in_capitals(lemma) and lemma[1:] == lemma[1:].lower():
        form = form[0] + speller.lower(form)[1:]
    if form[0].isupper() and not lemma[0].isupper():
        form = speller.lower(form[0]) + form[1:]
    return Triple(lemma, form, tags)
