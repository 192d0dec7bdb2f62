"""This package repeats the studies of Fam's thesis. Compiling and lookup use none of it.

Numbers of sections, tables, figures and formulas in this package refer to that thesis.
"""

from fst_analogy.neural.augmentation import augment_by_rules
from fst_analogy.studies.augmentation import augment_by_analogy
from fst_analogy.studies.complexity import complexity, correlations
from fst_analogy.studies.confidence import filling_confidence
from fst_analogy.studies.coverage import coverage
from fst_analogy.studies.curves import learning_curves
from fst_analogy.studies.saturation import grid_shapes, saturation_fits
from fst_analogy.studies.survey import overview, survey
from fst_analogy.studies.tolerance import tolerance
from fst_analogy.studies.unseen import explain_unseen

__all__ = [
    "augment_by_analogy",
    "augment_by_rules",
    "complexity",
    "correlations",
    "coverage",
    "explain_unseen",
    "filling_confidence",
    "grid_shapes",
    "learning_curves",
    "overview",
    "saturation_fits",
    "survey",
    "tolerance",
]
