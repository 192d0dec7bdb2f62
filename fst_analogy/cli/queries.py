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
    """Queries, and what to do with a bad one: stop for a lone argument, else say so and go on.

    After the last answer, a bad query makes the exit status 1.
    """
    first, failed = 1, False

    def report(at: int, error: InputError) -> None:
        nonlocal failed
        if given and len(given) == 1:
            raise error
        failed = True
        complain(str(error) if given else f"line {first + at}: {error}")

    stdin = cast(io.BufferedReader, sys.stdin.buffer) if not given else None
    for lines in read_batches(stdin, encoding) if stdin else [list(given or ())]:
        yield lines, report
        sys.stdout.flush()
        first += len(lines)
    if failed:
        sys.exit(1)


def answer_each(
    lines: list[str], on_error: OnError, answer: Callable[[str], str], end: str = ""
) -> None:
    for at, line in enumerate(lines):
        try:
            sys.stdout.write(answer(line) if line.strip() else "")
        except InputError as error:
            on_error(at, error)
        sys.stdout.write(end)
