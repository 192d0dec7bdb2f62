"""Defines `compile`, which builds an archive, and `info`, which describes one."""

import sys
import time
from pathlib import Path

import click

from fst_analogy.archive.loading import load
from fst_analogy.cli import options
from fst_analogy.cli.options import check_output
from fst_analogy.cli.output import print_json, reading_summary, report_written, show_progress
from fst_analogy.morphology import Morphology

app = click.Group()


@app.command("compile")
@click.argument(
    "train",
    nargs=-1,
    required=True,
    help="Tables of lemma, form and tags, or CoNLL-U; - is standard input.",
)
@options.output()
@options.additions
@options.reading
@options.encoding
@options.quiet
def compile_(
    train: tuple[str, ...],
    output: str,
    force: bool,
    lemmas: Path | None,
    tags: Path | None,
    predictions: tuple[str, ...],
    frequencies: str | None,
    teacher: str | None,
    running_text: bool | None,
    columns: tuple[str, ...],
    sheets: tuple[str, ...],
    encoding: str,
    quiet: bool,
) -> None:
    """Compile inflection tables or treebanks into an archive."""
    check_output(output, force, [*train, lemmas, tags, frequencies, *predictions])
    start = time.monotonic()
    with reading_summary(quiet), show_progress(quiet) as progress:
        morphology = Morphology.learn(
            train,
            lemmas=lemmas or (),
            tags=tags or (),
            predictions=predictions,
            frequencies=frequencies,
            teacher=teacher,
            running_text=running_text,
            columns=columns,
            encoding=encoding,
            sheets=sheets,
            progress=progress,
        )
        morphology.save(output, force)
    if quiet:
        return
    counts = morphology.counts
    print(
        f"Grid: {counts['lemmas']:,} lemmas, {counts['columns']:,} tag sets "
        f"({counts['inferred_columns']:,} inferred)\n"
        f"Cells: {counts['attested_cells']:,} attested, {counts['filled_cells']:,} filled, "
        f"{counts['guessed_cells']:,} guessed",
        file=sys.stderr,
    )
    report_written(output, f", in {time.monotonic() - start:.1f} s")


@app.command()
@options.archive
@options.as_json
def info(archive: Path, as_json: bool) -> None:
    """Show an archive's manifest, tags and sizes."""
    fields = load(archive).describe()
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
