"""Builds values and imports modules on first use, safely across threads and forks.

A child process starts with only the thread that forked it. If another thread was building a value
or importing a module at that moment, the child would wait for ever on that thread's lock. So all
such work is done under the lock `BUILDING`, and a fork waits until that lock is free.
"""

# Python runs the hooks before a fork in reverse order of registration. Importing `logging` first
# makes its hook run after ours. Otherwise a fork could hold the lock of `logging` while it waits
# for `BUILDING`, and deadlock with a thread that holds `BUILDING` and wants to log.
import logging  # noqa: F401
import os
import threading
from collections.abc import Callable
from importlib import import_module
from typing import Any, Generic, TypeVar

T = TypeVar("T")

BUILDING = threading.RLock()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=BUILDING.acquire, after_in_parent=BUILDING.release, after_in_child=BUILDING.release
    )


class on_first_use(Generic[T]):
    """A decorator like `functools.cached_property` that holds `BUILDING` while it builds."""

    def __init__(self, build: Callable[[Any], T]) -> None:
        self._build, self._name, self.__doc__ = build, build.__name__, build.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        with BUILDING:
            if self._name not in vars(instance):
                vars(instance)[self._name] = self._build(instance)
            value: T = vars(instance)[self._name]
        return value


def import_late(name: str) -> Any:
    """Imports a module that is too slow to import at start-up, and that only some lookups need."""
    with BUILDING:
        return import_module(name)
