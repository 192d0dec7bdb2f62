"""More training rows, read off the filled grid (section 3.9.2)."""

from fst_analogy.errors import InputError
from fst_analogy.formats.triples import TableSource
from fst_analogy.morphology import Morphology
from fst_analogy.neural.augmentation import CONFIDENT, confident_rows
from fst_analogy.records import Progress, Triple, silent


def augment_by_analogy(
    source: TableSource | Morphology, *, confidence: float = CONFIDENT, progress: Progress = silent
) -> list[Triple]:
    """The filled cells that are at least this sure. `source` may be compiled already."""
    if not 0 <= confidence <= 1:
        raise InputError(f"the confidence must be from 0 to 1, such as 0.9, not {confidence:g}")
    if not isinstance(source, Morphology):
        source = Morphology.learn(source, progress=progress)
    return confident_rows(source.cells(), confidence)
