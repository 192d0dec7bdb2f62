"""Imports Pynini only when a job needs it, so that lookup works without it."""

from typing import Any

from fst_analogy.errors import MissingDependencyError


def import_pynini() -> Any:
    try:
        import pynini
    except ImportError:
        raise MissingDependencyError(
            "this needs Pynini: `pip install pynini` on Linux x86-64, "
            "or `conda install -c conda-forge pynini` elsewhere"
        ) from None
    return pynini


def exact(weight: object) -> float:
    """The exact value of a Pynini weight.

    Pynini gives a weight only as text with too few digits. This package's weights are multiples of
    `archive.weights.MARGIN` (1/256), so rounding to the nearest 1/4096 restores the lost digits.
    """
    return round(float(weight) * 4096) / 4096  # type: ignore[arg-type]
