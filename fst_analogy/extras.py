"""Imports packages that may not be installed, and says how to install a missing one."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from fst_analogy.errors import MissingDependencyError


@contextmanager
def full_install() -> Iterator[None]:
    """Turns a missing module in the enclosed imports into a `MissingDependencyError`.

    An install that is meant only for lookup may lack the packages that other jobs need.
    """
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingDependencyError(
            f"this needs {error.name}; install fst-analogy with its dependencies"
        ) from None


def import_extra(name: str, extra: str = "pictures") -> Any:
    """Imports an optional module. `extra` names the pip extra that provides it."""
    try:
        return import_module(name)
    except ImportError:
        raise MissingDependencyError(
            f"this needs {name.partition('.')[0]}: in a clone, run `pip install '.[{extra}]'`"
        ) from None
