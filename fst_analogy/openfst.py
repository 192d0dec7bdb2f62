"""Imports Pynini for the jobs that need it. Lookup is not one of them."""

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
    """Pynini gives a weight as text with too few digits; ours are multiples of a power of two."""
    return round(float(weight) * 4096) / 4096  # type: ignore[arg-type]
