"""`compile` and `info`."""

import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from fst_analogy.archive.archive import Archive
from fst_analogy.cli.options import ArchivePath, Columns, Encoding, Json
from fst_analogy.cli.output import print_json, show_progress
from fst_analogy.errors import InputError
from fst_analogy.morphology import Morphology
from fst_analogy.runtime.lookup import describe

app = typer.Typer()

Output = Annotated[Path, typer.Option("--output", "-o", help="The archive to write.")]
Lemmas = Annotated[Path | None, typer.Option(help="More lemmas to fill, one a line.")]
TagSets = Annotated[Path | None, typer.Option(help="More tag sets to fill, one a line.")]


def check_output(output: Path, inputs: Iterable[str | Path | None]) -> None:
    """Refuses, before any long work, a path that cannot or must not be written."""
    if output.is_dir() or not output.resolve().parent.is_dir():
        cause = "it is a folder" if output.is_dir() else "its folder does not exist"
        raise InputError(f"cannot write {output}: {cause}")
    for path in filter(None, inputs):
        if output.exists() and Path(path).exists() and output.samefile(path):
            raise InputError(f"{output} is one of the inputs; choose another name for -o")


@app.command("compile")
def compile_(
    train: Annotated[
        list[str], typer.Argument(help="Files of lemma, form and tags; - is standard input.")
    ],
    output: Output,
    lemmas: Lemmas = None,
    tags: TagSets = None,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="No progress or summary.")] = False,
) -> None:
    """Compile inflection tables into an archive."""
    from fst_analogy.formats.triples import read_table

    check_output(output, [*train, lemmas, tags])
    start = time.monotonic()
    with show_progress(quiet) as progress:
        table = read_table(*train, columns=columns, encoding=encoding)
        morphology = Morphology.learn(
            table, lemmas=lemmas or (), tags=tags or (), encoding=encoding, progress=progress
        )
        morphology.save(output)
    if quiet:
        return
    counts = morphology.counts
    notes = {
        "read": len(table.triples),
        "with a missing form": table.missing,
        "of title, header or comment": table.skipped,
    }
    print(
        f"Rows: {', '.join(f'{count:,} {note}' for note, count in notes.items() if count)}\n"
        f"Grid: {counts['lemmas']:,} lemmas, {counts['columns']:,} tag sets "
        f"({counts['inferred_columns']:,} inferred)\n"
        f"Cells: {counts['attested_cells']:,} attested, {counts['filled_cells']:,} filled, "
        f"{counts['guessed_cells']:,} guessed\n"
        f"Wrote {output}, {output.stat().st_size / 1e6:.1f} MB, "
        f"in {time.monotonic() - start:.1f} s",
        file=sys.stderr,
    )


@app.command()
def info(archive: ArchivePath, as_json: Json = False) -> None:
    """Show an archive's manifest, tags and sizes."""
    fields = describe(Archive.load(archive))
    if as_json:
        print_json(fields)
        return
    lines = {
        key: fields[key] for key in ("format_version", "kind", "written_by", "sha256", "bytes")
    }
    lines |= {"job": fields["job"]} if "job" in fields else {}
    lines |= fields.get("options", {}) | fields["counts"]
    for key, size in fields["transducers"].items():
        lines[key] = f"{size['states']} states, {size['arcs']} arcs"
    if "tags" in fields:
        lines["tags"] = " ".join(fields["tags"])
    if "job" in fields:
        lines["columns"] = " ".join(fields["columns"])
    for key, value in lines.items():
        print(f"{key.replace('_', ' '):<18}{value}")
