"""Makes extra training rows from the filled cells of a grid (section 3.9.2)."""

from fst_analogy.errors import InputError
from fst_analogy.formats.triples import TableSource
from fst_analogy.morphology import Morphology
from fst_analogy.neural.augmentation import CONFIDENT, confident_rows
from fst_analogy.records import Progress, Triple, silent


def augment_by_analogy(
    source: TableSource | Morphology, *, confidence: float = CONFIDENT, progress: Progress = silent
) -> list[Triple]:
    """The filled cells whose probability, to two decimals, is at least `confidence`.

    `source` is either a table to learn from or a `Morphology` that is already compiled.
    """
    if not 0 <= confidence <= 1:
        raise InputError(f"the confidence must be from 0 to 1, such as 0.9, not {confidence:g}")
    if not isinstance(source, Morphology):
        source = Morphology.learn(source, progress=progress)
    return confident_rows(source.cells(), confidence)
