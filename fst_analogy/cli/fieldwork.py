"""`cells`, `elicit` and `classes`."""

import math
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from fst_analogy.cli import options
from fst_analogy.cli.output import print_json, print_table, reading_line, reading_summary
from fst_analogy.errors import InputError
from fst_analogy.morphology import Morphology

app = click.Group()

_ON_A_TERMINAL = 8
"""Members, exceptions or cells of a pattern."""


@app.command()
@options.archive
@click.option("--below", type=options.SHARE, help="Only the cells that are less sure than this.")
@options.details
@click.option(
    "--format",
    "form",
    type=click.Choice(["triples", "csv", "xlsx"]),
    show_default="triples, or as -o ends",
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
    """List the inflection classes, largest first, and the principal parts."""
    from fst_analogy.paradigms.inflection_classes import summarise

    morphology = Morphology.load(archive)
    if form == "html":
        sys.stdout.write(morphology.view_classes(n).page())
        return
    found, parts = morphology.classes(n), morphology.principal_parts()
    if form == "json":
        listed = [c._asdict() | {"exceptions": [e._asdict() for e in c.exceptions]} for c in found]
        print_json({"classes": listed, "principal_parts": [part._asdict() for part in parts]})
        return
    print_table(
        ["part", "exemplar", "size", "pattern", "members", "exceptions"],
        [
            [
                *(each.part, each.exemplar, str(len(each.members))),
                _some(summarise(each.patterns).split(", ")),
                _some(each.members),
                _some([f"{form} ({lemma}, {tags})" for lemma, form, tags in each.exceptions]),
            ]
            for each in found
        ],
    )
    print()
    rows = [[part, tags, f"{entropy:.3f}"] for part, tags, entropy in parts]
    print_table(["part", "principal part", "bits left in each cell"], rows)


def _some(items: Sequence[str]) -> str:
    is_cut = sys.stdout.isatty() and len(items) > _ON_A_TERMINAL
    return ", ".join([*items[:_ON_A_TERMINAL], "…"] if is_cut else items)
