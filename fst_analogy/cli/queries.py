"""Runs a command over its queries: the arguments, or else the lines of standard input."""

import io
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import cast

from fst_analogy.cli.output import complain
from fst_analogy.errors import InputError
from fst_analogy.formats.queries import read_batches
from fst_analogy.morphology import OnError


def batches(given: Sequence[str] | None, encoding: str) -> Iterator[tuple[list[str], OnError]]:
    """Queries, and what to do with a bad one: stop for a lone argument, else say so and go on."""

    def stop(at: int, error: InputError) -> None:
        raise error

    if given:
        yield list(given), stop if len(given) == 1 else lambda _, error: complain(str(error))
        return
    first = 1
    for lines in read_batches(cast(io.BufferedReader, sys.stdin.buffer), encoding):

        def report(at: int, error: InputError, first: int = first) -> None:
            complain(f"line {first + at}: {error}")

        yield lines, report
        sys.stdout.flush()
        first += len(lines)


def answer_each(
    lines: list[str], on_error: OnError, answer: Callable[[str], str], end: str = ""
) -> None:
    for at, line in enumerate(lines):
        try:
            sys.stdout.write(answer(line) if line.strip() else "")
        except InputError as error:
            on_error(at, error)
        sys.stdout.write(end)
