"""Formats and prints what the commands show: readings, tables, messages and progress."""

import io
import json
import math
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from json.encoder import encode_basestring as _quote
from pathlib import Path

from fst_analogy.records import Progress, Reading

_COARSE = {"accuracy", "top3", "oracle", "given_back", "megabytes", "seconds", "estimated"}


def complain(message: str) -> None:
    print(f"fst-analogy: {message}", file=sys.stderr, flush=True)


@contextmanager
def reading_summary(quiet: bool = False) -> Iterator[None]:
    """Once the work has succeeded, says how each file was read."""
    import logging

    said = io.StringIO()
    log = logging.getLogger("fst_analogy")
    log.setLevel(logging.INFO)
    log.addHandler(logging.StreamHandler(said))
    yield
    sys.stderr.write("" if quiet else said.getvalue())


def report_written(output: str, more: str = "") -> None:
    if output != "-":
        size = Path(output).stat().st_size
        shown = f"{size / 1e6:.1f} MB" if size > 999_000 else f"{math.ceil(size / 1e3)} kB"
        print(f"Wrote {output}, {shown}{more}", file=sys.stderr)


def reading_fields(reading: Reading, details: bool) -> list[str]:
    fields = [reading.lemma, reading.form, reading.tags]
    return [*fields, reading.source, f"{reading.cost:.2f}"] if details else fields


def reading_line(reading: Reading, details: bool, form: str | None = None) -> str:
    """Formats a tab-separated line. If `form` is given, it is shown in place of `reading.form`."""
    lemma, own, tags, cost, source = reading
    start = f"{lemma}\t{form or own}\t{tags}"
    return f"{start}\t{source}\t{cost:.2f}\n" if details else f"{start}\n"


# Calling `json.dumps` for each line would take several times as long as the lookup.
def analysis_as_json(form: str, lemma: str | None, readings: Sequence[Reading]) -> str:
    listed = [
        f'{{"lemma": {_quote(own)}, "tags": {_quote(tags)}, {_cost_as_json(cost, source)}}}'
        for own, _, tags, cost, source in readings
    ]
    best = "null" if lemma is None else _quote(lemma)
    return f'{{"form": {_quote(form)}, "lemma": {best}, "readings": [{", ".join(listed)}]}}\n'


def inflection_as_json(lemma: str, tags: str, readings: Sequence[Reading]) -> str:
    listed = [f'{{"form": {_quote(r.form)}, {_cost_as_json(r.cost, r.source)}}}' for r in readings]
    query = f'"lemma": {_quote(lemma)}, "tags": {_quote(tags)}'
    best = _quote(readings[0].form) if readings else "null"
    return f'{{{query}, "form": {best}, "readings": [{", ".join(listed)}]}}\n'


@lru_cache(maxsize=16384)
def _cost_as_json(cost: float, source: str) -> str:
    return f'"cost": {round(float(cost), 4)}, "source": "{source}"'


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))


def shown(key: str, value: object) -> str:
    """Formats a value for a table. A float gets two or three decimals, depending on its `key`."""
    if not isinstance(value, float):
        return "" if value is None else str(value)
    return (
        f"{value:.2f}"
        if key in _COARSE or key.endswith(("accuracy", "upos", "features", "_f1"))
        else f"{value:.3f}"
    )


def print_rows(rows: Sequence[Mapping[str, object]], as_json: bool = False) -> None:
    """Prints JSON, or a table of the first row's keys. The table omits values that are dicts."""
    if as_json:
        print_json(rows)
        return
    keys = [key for key, value in rows[0].items() if not isinstance(value, dict)]
    print_table(keys, [[shown(key, row.get(key)) for key in keys] for row in rows])


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints aligned columns on a terminal, and tab-separated lines anywhere else."""
    if not sys.stdout.isatty():
        sys.stdout.writelines("\t".join(row) + "\n" for row in [header, *rows])
        return
    from rich.console import Console
    from rich.table import Column, Table

    table = Table(*(Column(name, overflow="fold") for name in header), box=None)
    for row in rows:
        table.add_row(*row)
    Console(markup=False, emoji=False, highlight=False).print(table)


@contextmanager
def show_progress(quiet: bool = False) -> Iterator[Progress]:
    """Shows a progress bar on a terminal. Elsewhere, prints at most a line every five seconds."""
    if quiet or not sys.stderr.isatty():
        last = time.monotonic()

        def log(stage: str, done: int, total: int) -> None:
            nonlocal last
            if not quiet and time.monotonic() - last > 5:
                last = time.monotonic()
                print(f"{stage}: {done:,} of {total:,}", file=sys.stderr, flush=True)

        yield log
        return
    from rich.console import Console
    from rich.progress import Progress as Bars

    with Bars(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        task = bars.add_task("Reading", total=None)
        yield lambda stage, done, total: bars.update(
            task, description=stage, completed=done, total=total
        )
