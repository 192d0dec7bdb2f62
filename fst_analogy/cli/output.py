"""Lines, tables, messages and progress."""

import io
import json
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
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
        print(f"Wrote {output}, {Path(output).stat().st_size / 1e6:.1f} MB{more}", file=sys.stderr)


def reading_fields(reading: Reading, details: bool) -> list[str]:
    fields = [reading.lemma, reading.form, reading.tags]
    return [*fields, reading.source, f"{reading.cost:.2f}"] if details else fields


def reading_line(reading: Reading, details: bool) -> str:
    return "\t".join(reading_fields(reading, details)) + "\n"


def json_line(
    query: dict[str, str | None], readings: Sequence[Reading], keys: Sequence[str]
) -> str:
    listed = [
        {key: getattr(r, key) for key in keys} | {"cost": round(r.cost, 4), "source": r.source}
        for r in readings
    ]
    return json.dumps(query | {"readings": listed}, ensure_ascii=False) + "\n"


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))


def shown(key: str, value: object) -> str:
    """A figure, to as many places as its kind deserves."""
    if not isinstance(value, float):
        return "" if value is None else str(value)
    return (
        f"{value:.2f}"
        if key in _COARSE or key.endswith(("accuracy", "upos", "features", "_f1"))
        else f"{value:.3f}"
    )


def print_rows(rows: Sequence[Mapping[str, object]], as_json: bool = False) -> None:
    """The first row's keys are the columns, less any that hold tables."""
    if as_json:
        print_json(rows)
        return
    keys = [key for key, value in rows[0].items() if not isinstance(value, dict)]
    print_table(keys, [[shown(key, row.get(key)) for key in keys] for row in rows])


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Aligned on a terminal; tab-separated anywhere else."""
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
    """A bar on a terminal; in a log, a line every few seconds."""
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
