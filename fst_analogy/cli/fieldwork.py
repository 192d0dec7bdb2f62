"""Defines `cells`, `elicit` and `classes`, which help a linguist to review and complete a table."""

import math
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import click

from fst_analogy.cli import options
from fst_analogy.cli.output import print_json, print_table, reading_line, reading_summary
from fst_analogy.errors import InputError
from fst_analogy.morphology import Morphology
from fst_analogy.records import InflectionClass, PositionTable

app = click.Group()

_ON_A_TERMINAL = 12
"""A terminal is shown at most this many of a class's cells, members and exceptions."""


@app.command()
@options.archive
@click.option("--below", type=options.SHARE, help="Only the cells that are less sure than this.")
@options.details
@click.option(
    "--format",
    "form",
    type=click.Choice(["triples", "csv", "xlsx"]),
    show_default="by the suffix of -o, or else triples",
    help="Lines, or the whole table as a wide sheet.",
)
@click.option("--into", metavar="SHEET", help="Fill the blanks of your own sheet, in a copy.")
@click.option("--refresh", is_flag=True, help="With --into, replace the forms that end in ? too.")
@click.option("--no-marks", is_flag=True, help="Write no ? after a guess, for printing.")
@options.output("The sheet to write.", required=False)
@options.reading
@options.encoding
def cells(
    archive: Path,
    below: float | None,
    details: bool,
    form: str | None,
    into: str | None,
    refresh: bool,
    no_marks: bool,
    output: str | None,
    force: bool,
    columns: tuple[str, ...],
    sheets: tuple[str, ...],
    encoding: str,
) -> None:
    """List the grid's cells, or its doubtful ones; or fill a sheet with them."""
    if (refresh or columns or sheets) and not into:
        raise InputError("--refresh, --columns and --sheet go with --into")
    morphology = Morphology.load(archive)
    if output or into or form in ("csv", "xlsx"):
        if below is not None or details or form == "triples":
            raise InputError(
                "a sheet has every cell; for triples, leave out -o, --into and --format"
            )
        if output:
            options.check_output(output, force, [archive], None)
        with reading_summary():
            morphology.save_sheet(
                output or "-",
                form,
                force,
                into=into,
                marks=not no_marks,
                refresh=refresh,
                columns=columns,
                encoding=encoding,
                sheets=sheets,
            )
        return
    for cell in morphology.cells():
        if below is None or round(math.exp(-cell.cost), 2) < below:
            sys.stdout.write(reading_line(cell, details))


@app.command()
@options.archive
@click.option("-n", default=20, help="Cells to list, at most.")
@options.details
def elicit(archive: Path, n: int, details: bool) -> None:
    """List the cells whose answers would teach the most, with our best form for each."""
    sys.stdout.writelines(
        reading_line(cell, details) for cell in Morphology.load(archive).elicit(n)
    )


@app.command()
@options.archive
@click.option("-n", type=options.POSITIVE, show_default="all", help="The largest N of each part.")
@options.choice("--format", "form", among=["table", "html", "json"], help="Lines, a page, or JSON.")
def classes(archive: Path, n: int | None, form: str) -> None:
    """Show the inflection classes with their subclasses, any slots, and the principal parts."""
    morphology = Morphology.load(archive)
    if form == "html":
        sys.stdout.write(morphology.view_classes(n).page())
        return
    found, parts = morphology.classes(n), morphology.principal_parts()
    if form == "json":
        listed = list(map(_as_json, found))
        slots = [table.as_json() for table in morphology.slots()]
        principal = [part._asdict() for part in parts]
        print_json({"slots": slots, "classes": listed, "principal_parts": principal})
        return
    for table in morphology.slots():
        sys.stdout.writelines(f"{line}\n" for line in _slot_lines(table))
        print()
    for each in found:
        sys.stdout.writelines(f"{line}\n" for line in _class_lines(each))
        print()
    rows = [[part, tags, f"{entropy:.3f}"] for part, tags, entropy in parts]
    print_table(["part", "principal part", "bits left in each cell"], rows)


def _as_json(found: InflectionClass) -> dict[str, object]:
    exceptions = [exception._asdict() for exception in found.exceptions]
    return found._asdict() | {
        "exceptions": exceptions,
        "subclasses": [*map(_as_json, found.subclasses)],
    }


def _slot_lines(table: PositionTable) -> Iterator[str]:
    """Yields a heading, and then the affixes of each slot, in their order in the word."""
    yield f"{table.part}: {table.describe()}"
    for position, own in groupby(table.affixes, lambda affix: affix.position):
        variants = defaultdict(list)
        for affix in own:
            variants[affix.tags or "otherwise"].append(affix.describe())
        width = max(map(len, variants))
        yield f"    {'suffix' if position > 0 else 'prefix'} {abs(position)}"
        lines = [f"{tags:{width}}  {'; '.join(texts)}" for tags, texts in variants.items()]
        yield from (f"        {line}" for line in _some(lines))
    yield from (f"    {name} is {meaning}" for name, meaning in table.harmonies.items())


def _class_lines(found: InflectionClass) -> Iterator[str]:
    """Yields a heading, with the exemplar's paradigm and each subclass indented under it."""
    from rich.cells import cell_len, set_cell_size

    yield f"{found.name}: {found.describe()}"
    cells = [(tags, form, found.patterns[tags]) for tags, form in found.forms.items()]
    widths = [max((cell_len(cell[at]) for cell in cells), default=0) for at in (0, 1)]
    lines = _some(
        [
            f"{set_cell_size(tags, widths[0])}  {set_cell_size(form, widths[1])}  {rest}"
            for tags, form, rest in cells
        ]
    )
    lines.append(f"members: {', '.join(_some(found.members))}")
    if exceptions := [f"{form} ({lemma}, {tags})" for lemma, form, tags in found.exceptions]:
        lines.append(f"exceptions: {', '.join(_some(exceptions))}")
    for subclass in found.subclasses:
        lines += _class_lines(subclass)
    yield from (f"    {line}" for line in lines)


def _some(items: list[str]) -> list[str]:
    is_cut = sys.stdout.isatty() and len(items) > _ON_A_TERMINAL
    return (
        [*items[:_ON_A_TERMINAL], f"and {len(items) - _ON_A_TERMINAL:,} more"] if is_cut else items
    )
