"""Runs a command over its queries: the arguments, or else the lines of standard input or a file."""

import io
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import cast

from fst_analogy.cli.output import complain
from fst_analogy.errors import InputError
from fst_analogy.formats.files.decoding import decode, display_name, read_chunks, split_lines
from fst_analogy.labels import BAD_BYTE, check_text
from fst_analogy.runtime.batches import OnError
from fst_analogy.streams.apertium import Stream


def batches(
    given: Sequence[str] | None, encoding: str, path: str = "-"
) -> Iterator[tuple[list[str], OnError]]:
    """Yields the queries in batches, each with a function to call when one of its queries is bad.

    If the query is the only argument, that function raises the error. Otherwise it prints the
    error, the other queries are still answered, and the program then exits with status 1.
    """
    first, failed = 1, False

    def report(at: int, error: InputError) -> None:
        nonlocal failed
        if given and len(given) == 1:
            raise error
        failed = True
        complain(str(error) if given else f"{path}, " * is_file + f"line {first + at}: {error}")

    is_file = path != "-"
    texts = decode(read_chunks(path) if is_file else _arriving_bytes(), encoding)
    for lines in [list(given)] if given else split_lines(texts, display_name(path)):
        yield lines, report
        sys.stdout.flush()
        first += len(lines)
    if failed:
        sys.exit(1)


def relay(stream: Stream, given: Sequence[str] | None, encoding: str, null_flush: bool) -> None:
    """Passes the arguments, or else standard input, through Apertium's stream as it arrives."""
    is_damaged = False
    for text in [f"{text}\n" for text in given] if given else decode(_arriving_bytes(), encoding):
        is_damaged |= BAD_BYTE in text
        sys.stdout.write(stream.feed(text))
        sys.stdout.flush()
    sys.stdout.write(stream.flush() + "\0" * null_flush)
    if is_damaged:
        check_text(BAD_BYTE)


def _arriving_bytes() -> Iterator[bytes]:
    stdin = cast(io.BufferedReader, sys.stdin.buffer)
    return iter(lambda: stdin.read1(65536), b"")


def answer_each(
    lines: list[str], on_error: OnError, answer: Callable[[str], str], end: str = ""
) -> None:
    for at, line in enumerate(lines):
        try:
            sys.stdout.write(answer(line) if line.strip() else "")
        except InputError as error:
            on_error(at, error)
        sys.stdout.write(end)
