"""Answers many queries at once: most together in the kernel, and the rest one by one."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, TypeVar

from fst_analogy.errors import InputError

T = TypeVar("T")
OnError = Callable[[int, InputError], None]
"""Is told the position of a batch's bad query, and what is wrong with it."""

_BATCH = 4096


def in_batches(
    queries: Iterable[Any],
    quick: Callable[[list[Any]], list[T | None]],
    careful: Callable[[Any], T | None],
    on_error: OnError | None,
) -> list[T | None]:
    """`quick` answers what it can of each batch, and `careful` answers the rest."""
    if isinstance(queries, str):
        raise TypeError("a batch must be an iterable of queries, not one str")
    if type(queries) is list and len(queries) <= _BATCH:
        batches: Iterable[list[Any]] = [queries]
    else:
        pending = iter(queries)
        batches = iter(lambda: list(islice(pending, _BATCH)), [])
    answers: list[T | None] = []
    for batch in batches:
        found = quick(batch)
        for at in [at for at, each in enumerate(found) if each is None] if None in found else ():
            try:
                found[at] = careful(batch[at])
            except InputError as error:
                if on_error:
                    on_error(len(answers) + at, error)
        answers += found
    return answers
