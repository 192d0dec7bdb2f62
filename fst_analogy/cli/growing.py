"""`download`, `update` and `audit`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from fst_analogy.cli.compiling import Lemmas, Output, TagSets, check_output
from fst_analogy.cli.options import ArchivePath, Columns, Encoding
from fst_analogy.cli.output import report_written, show_progress
from fst_analogy.morphology import Morphology

app = typer.Typer()


@app.command()
def download(
    code: Annotated[str, typer.Argument(help="An ISO 639-3 code, such as spa.")],
    cache: Annotated[Path | None, typer.Option(help="[default: the user's cache]")] = None,
    mirror: Annotated[
        str | None, typer.Option(help="A URL with CODE/FILE and lfs/CODE/FILE.")
    ] = None,
) -> None:
    """Fetch a UniMorph language, show its licence, and print the file's path."""
    from fst_analogy.formats import unimorph

    base = (mirror or "").rstrip("/").replace("{", "{{").replace("}", "}}")
    urls = (f"{base}/{{code}}/{{name}}", f"{base}/lfs/{{code}}/{{name}}") if mirror else ()
    path, licence = unimorph.download(code, cache, *urls)
    print(f"Licence: {licence}", file=sys.stderr)
    print(path)


@app.command()
def update(
    archive: ArchivePath,
    output: Output,
    rows: Annotated[list[str] | None, typer.Argument(help="New or corrected triples.")] = None,
    lemmas: Lemmas = None,
    tags: TagSets = None,
    keep: Annotated[bool, typer.Option("--keep", help="Keep a cell's old forms too.")] = False,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Recompile from an archive alone, with your rows over its own. -o may name the same file."""
    check_output(output, [*(rows or ()), lemmas, tags])
    with show_progress() as progress:
        Morphology.load(archive).update(
            rows or (),
            lemmas=lemmas or (),
            tags=tags or (),
            keep=keep,
            columns=columns,
            encoding=encoding,
            progress=progress,
        ).save(output)
    report_written(output)


@app.command()
def audit(
    archive: ArchivePath, n: Annotated[int, typer.Option("-n", help="Rows to list, at most.")] = 100
) -> None:
    """List the attested rows that the rest of the grid contradicts most."""
    with show_progress() as progress:
        suspects = Morphology.load(archive).audit(n, progress)
    for (lemma, form, tags), expected, probability, analogies in suspects:
        print(f"{lemma}\t{form}\t{tags}\t{expected}\t{probability:.3f}", *analogies, sep="\t")
