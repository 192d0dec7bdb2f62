"""Defines `clusters`, `grids` and `fill`, which find and use the analogies within a word list."""

import sys
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fst_analogy.cli import options
from fst_analogy.cli.options import check_output
from fst_analogy.cli.output import complain, report_written, show_progress
from fst_analogy.cli.word_input import WordInput, word_input
from fst_analogy.limits import MAX_EXPORTED_PAIRS, MAX_STEPS
from fst_analogy.records import SATURATION

if TYPE_CHECKING:
    from fst_analogy.grids import Grid, Prediction

app = click.Group()

_FORMATS = "table", "jsonl", "nlg"
_grid_options = options.together(
    word_input,
    click.option(
        "--saturation", default=SATURATION, help="The least share of a grid that is filled, 0 to 1."
    ),
    options.choice("--format", "form", among=[*_FORMATS, "html"], help="How to print."),
    options.output("Write a .far archive, with the predicted words, instead.", required=False),
    click.option(
        "--max-exported",
        type=options.POSITIVE,
        default=MAX_EXPORTED_PAIRS,
        help="Refuse to export more word pairs.",
    ),
)


@app.command()
@word_input
@options.choice("--format", "form", among=_FORMATS, help="How to print.")
def clusters(form: str, **given: Any) -> None:
    """Find the analogical clusters of a word list, largest first."""
    from fst_analogy.cli.grid_output import cluster_texts

    source = WordInput(**given)
    with show_progress() as progress:
        found = source.clusters(progress)
    sys.stdout.writelines(cluster_texts(found, form))


@app.command()
@_grid_options
@click.option("--stats", is_flag=True, help="Print histograms and the log-log fit instead.")
def grids(
    saturation: float,
    form: str,
    output: str | None,
    force: bool,
    max_exported: int,
    stats: bool,
    **given: Any,
) -> None:
    """Merge a word list's clusters into analogical grids."""
    from fst_analogy.cli.grid_output import grid_text, statistics_text
    from fst_analogy.grids import grid_statistics
    from fst_analogy.grids.viewing import view_grids

    source = WordInput(**given)
    if form == "html" and (stats or output):
        raise click.UsageError("--format html prints a page, and takes neither --stats nor -o")
    if output is not None:
        check_output(output, force, [source.path])
    with show_progress(quiet=sys.stdout.isatty() and not (stats or output)) as progress:
        found = source.grids(saturation, progress)
        if output:
            _export(
                ((g, _predictions(g, 1, MAX_STEPS)) for g in found), output, max_exported, force
            )
        elif form == "html":
            sys.stdout.write(view_grids((grid, ()) for grid in found).page())
        elif stats:
            sys.stdout.write(statistics_text(grid_statistics(found), form))
        else:
            sys.stdout.writelines(grid_text(n, grid, form) for n, grid in enumerate(found))


@app.command()
@_grid_options
@click.option("--max-p", type=options.SHARE, default=1.0, help="Fisher's p-value, at most.")
@click.option("--check", type=options.PATH, help="A list of valid words.")
@click.option("--analyser", "--analyzer", type=options.PATH, help="An FST that reads valid words.")
@click.option("--valid-only", is_flag=True, help="Leave out words that fail the check.")
@options.max_steps
def fill(
    saturation: float,
    form: str,
    output: str | None,
    force: bool,
    max_exported: int,
    max_p: float,
    check: Path | None,
    analyser: Path | None,
    valid_only: bool,
    max_steps: int,
    **given: Any,
) -> None:
    """Predict the words of the grids' empty cells."""
    from fst_analogy.cli.grid_output import prediction_text
    from fst_analogy.grids.viewing import view_grids

    source = WordInput(**given)
    if form == "html" and output:
        raise click.UsageError("--format html prints a page, and does not take -o")
    if output is not None:
        check_output(output, force, [source.path, check, analyser])
    is_valid = _checker(check, analyser, source.encoding)
    if valid_only and not is_valid:
        raise click.UsageError("--valid-only needs --check or --analyser")

    with show_progress(quiet=sys.stdout.isatty() and not output) as progress:

        def filled() -> Iterator[tuple["Grid", list["Prediction"]]]:
            for grid in source.grids(saturation, progress):
                found = _predictions(grid, max_p, max_steps)
                yield grid, [p for p in found if not (valid_only and is_valid) or is_valid(p.word)]

        if output:
            _export(filled(), output, max_exported, force)
        elif form == "html":
            sys.stdout.write(view_grids(filled()).page())
        else:
            for number, (grid, predictions) in enumerate(filled()):
                sys.stdout.write(prediction_text(number, grid, predictions, is_valid, form))


def _predictions(grid: "Grid", max_p: float, max_steps: int) -> list["Prediction"]:
    from fst_analogy.grids import fill_grid

    def skip(error: Exception) -> None:
        complain(f"a cell stays empty: {error}")

    return list(fill_grid(grid, max_p=max_p, max_steps=max_steps, on_error=skip))


def _export(
    filled: Iterator[tuple["Grid", list["Prediction"]]], output: str, max_pairs: int, force: bool
) -> None:
    from fst_analogy.learning.word_grids import save_grids

    save_grids(filled, output, max_pairs, force)
    report_written(output)


def _checker(
    check: Path | None, analyser: Path | None, encoding: str
) -> Callable[[str], bool] | None:
    """A word is valid if the list has it or the analyser reads it."""
    from fst_analogy.formats.text.words import read_words
    from fst_analogy.interop import analyser_check

    tests: list[Callable[[str], bool]] = []
    if check:
        listed = {unicodedata.normalize("NFC", word) for word in read_words(check, encoding)}
        tests.append(listed.__contains__)
    if analyser:
        tests.append(analyser_check(analyser))
    return (lambda word: any(test(word) for test in tests)) if tests else None
