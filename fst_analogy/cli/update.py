"""Defines `download`, `update` and `audit`, which fetch, correct and check a language's table."""

import sys
from pathlib import Path

import click

from fst_analogy.cli import options
from fst_analogy.cli.options import check_output
from fst_analogy.cli.output import reading_summary, report_written, show_progress
from fst_analogy.morphology import Morphology

app = click.Group()


@app.command()
@click.argument("code", help="An ISO 639-3 code, such as spa.")
@click.option(
    "--cache", type=options.PATH, show_default="the user's cache", help="Where to keep it."
)
@click.option("--mirror", help="A URL with CODE/FILE and lfs/CODE/FILE.")
@click.option(
    "--file",
    "files",
    multiple=True,
    show_default="the main table",
    help="A file's name or pattern.",
)
def download(code: str, cache: Path | None, mirror: str | None, files: tuple[str, ...]) -> None:
    """Fetch a UniMorph language, show its licence, and print the table's path."""
    from fst_analogy.formats import unimorph

    site = unimorph.Site.mirror(mirror) if mirror else None
    found = unimorph.download(code, cache, site, files)
    print(f"Fetched: {', '.join(found.files)}\nLicence: {found.licence}", file=sys.stderr)
    if found.others:
        print(f"Other files, for --file: {', '.join(found.others)}", file=sys.stderr)
    print(found.path)


@app.command()
@options.archive
@click.argument("rows", nargs=-1, help="Files of new or corrected triples, or an edited sheet.")
@options.output()
@options.additions
@click.option("--keep", is_flag=True, help="Keep a cell's old forms too.")
@click.option("--remove", multiple=True, metavar="LEMMA", help="Leave this lemma out.")
@options.reading
@options.encoding
@options.quiet
def update(
    archive: Path,
    rows: tuple[str, ...],
    output: str,
    force: bool,
    lemmas: Path | None,
    tags: Path | None,
    predictions: tuple[str, ...],
    frequencies: str | None,
    teacher: str | None,
    running_text: bool | None,
    keep: bool,
    remove: tuple[str, ...],
    columns: tuple[str, ...],
    sheets: tuple[str, ...],
    encoding: str,
    quiet: bool,
) -> None:
    """Recompile an archive with new or corrected rows. -o may name the archive itself."""
    check_output(output, force, [*rows, lemmas, tags, frequencies, *predictions])
    with reading_summary(quiet), show_progress(quiet) as progress:
        Morphology.load(archive).update(
            rows,
            lemmas=lemmas or (),
            tags=tags or (),
            predictions=predictions,
            frequencies=frequencies,
            teacher=teacher,
            running_text=running_text,
            keep=keep,
            remove=remove,
            columns=columns,
            encoding=encoding,
            sheets=sheets,
            progress=progress,
        ).save(output, force)
    if not quiet:
        report_written(output)


@app.command()
@options.archive
@click.option("-n", default=100, help="Rows to list, at most.")
def audit(archive: Path, n: int) -> None:
    """List the attested rows that the rest of the grid contradicts most."""
    with show_progress() as progress:
        suspects = Morphology.load(archive).audit(n, progress)
    for (lemma, form, tags), expected, probability, analogies in suspects:
        print(f"{lemma}\t{form}\t{tags}\t{expected}\t{probability:.3f}", *analogies, sep="\t")
