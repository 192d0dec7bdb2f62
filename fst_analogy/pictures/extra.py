"""Imports the optional packages that pictures need."""

from importlib import import_module
from typing import Any

from fst_analogy.errors import MissingDependencyError


def import_extra(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise MissingDependencyError(
            f"this needs {name.partition('.')[0]}: `pip install 'fst-analogy[pictures]'`"
        ) from None
