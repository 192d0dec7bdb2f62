"""Imports the optional packages."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from fst_analogy.errors import MissingDependencyError


@contextmanager
def full_install() -> Iterator[None]:
    """Around imports that an install for lookup alone may lack."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingDependencyError(
            f"this needs {error.name}; install fst-analogy with its dependencies"
        ) from None


def import_extra(name: str, extra: str = "pictures") -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise MissingDependencyError(
            f"this needs {name.partition('.')[0]}: in a clone, run `pip install '.[{extra}]'`"
        ) from None
