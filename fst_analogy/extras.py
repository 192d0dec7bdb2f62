"""Imports the optional packages."""

from importlib import import_module
from typing import Any

from fst_analogy.errors import MissingDependencyError


def import_extra(name: str, extra: str = "pictures") -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise MissingDependencyError(
            f"this needs {name.partition('.')[0]}: in a clone, run `pip install '.[{extra}]'`"
        ) from None
