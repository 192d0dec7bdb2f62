"""Aligns each form of a grid with its lemma, to find where its affixes start and end."""

from typing import NamedTuple

import numpy as np

from fst_analogy.equations.equation import DELETE, EDITS, INSERT, Equation
from fst_analogy.filling.arrays import Integers, numbered
from fst_analogy.filling.entries import Entries
from fst_analogy.grammar._trees import Alignments
from fst_analogy.grammar.grammar import Exponent, Segments, Stem

FINER_ALIGNMENT_LEAD = 1.5
"""An alignment that cuts a word into more pieces makes every lookup try more. So it is chosen over
a coarser one only if this many more cells of the column share it."""
EARLIER_ENDINGS = 1 / 8
"""All of a row's endings start at one place in the lemma, except for this share of them at most,
which start earlier."""


class Cut(NamedTuple):
    """What an alignment finds at the edges of a lemma and of its form."""

    lemma: Exponent
    form: Exponent
    changes_stem: bool
    """Whether the form changes the lemma anywhere but at its end, as `Häuser` changes `Haus`."""

    @classmethod
    def of(cls, equation: Equation) -> "Cut":
        steps = equation.steps
        copies = [at for at, (step, _) in enumerate(steps) if step not in EDITS]
        first, last = (copies[0], copies[-1]) if copies else (0, -1)
        before, after = dict(steps[:first]), dict(steps[last + 1 :])
        lemma, form = (Exponent(before.get(e, ""), after.get(e, "")) for e in (DELETE, INSERT))
        return cls(lemma, form, len(copies) < last + 1 - first or bool(lemma.prefix))


class Cuts(NamedTuple):
    distinct: list[Cut]
    """There is one for each way in which a form differs from its lemma."""
    numbers: Integers
    """For each entry, the number of its cut."""


def align(lemmas: list[str], entries: Entries, vowels: str) -> Alignments:
    """Of a form's possible alignments, the kernel keeps the one that most of its column shares."""
    rows, columns = entries.rows.tolist(), entries.columns.tolist()
    confidences, width = entries.probabilities.tolist(), max(columns, default=0) + 1
    return Alignments(
        vowels, lemmas, width, rows, columns, entries.forms, confidences, FINER_ALIGNMENT_LEAD
    )


def find_cuts(alignments: Alignments, count: int) -> Cuts:
    """The cuts of the first `count` entries that were aligned."""
    texts, numbers = alignments.equations(EARLIER_ENDINGS)
    return Cuts([Cut.of(Equation(text)) for text in texts], np.array(numbers[:count], int))


def segment(entries: Entries, cuts: Cuts) -> Segments:
    """Cuts each form where its alignment does, for a lexicon that has no classes."""
    affixes = [cuts.distinct[number].form for number in cuts.numbers.tolist()]
    stems, stem_numbers = numbered(
        Stem(row, own.prefix, own.stem_of(form) or "")
        for row, form, own in zip(entries.rows.tolist(), entries.forms, affixes, strict=True)
    )
    suffixes, suffix_numbers = numbered(own.suffix for own in affixes)
    return Segments(stems, suffixes, stem_numbers, suffix_numbers)
