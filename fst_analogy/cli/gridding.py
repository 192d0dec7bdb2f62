"""`clusters`, `grids` and `fill`."""

import sys
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fst_analogy.cli import word_input as given
from fst_analogy.cli.compiling import check_output
from fst_analogy.cli.options import Encoding, Format, FormatOption, MaxSteps
from fst_analogy.cli.output import complain, report_written, show_progress
from fst_analogy.cli.word_input import WordInput
from fst_analogy.limits import MAX_EXPORTED_PAIRS, MAX_PAIRS, MAX_STEPS, MAX_WORDS
from fst_analogy.records import Features

if TYPE_CHECKING:
    from fst_analogy.grids import Grid, Prediction

app = typer.Typer()

Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="Write a .far archive, with the predicted words, instead."),
]
MaxExported = Annotated[int, typer.Option(min=1, help="Refuse to export more word pairs.")]


@app.command()
def clusters(
    words: given.Words = "-",
    min_size: given.MinSize = 2,
    max_size: given.MaxSize = None,
    focus: given.Focus = None,
    features: given.FeaturesOption = Features.CHARACTERS,
    form: FormatOption = Format.TABLE,
    kind: given.Input = None,
    max_words: given.MaxWords = MAX_WORDS,
    max_pairs: given.MaxPairs = MAX_PAIRS,
    encoding: Encoding = "utf-8",
) -> None:
    """Find the analogical clusters of a word list, largest first."""
    from fst_analogy.cli.grid_output import cluster_texts

    source = WordInput(
        words, kind, features, encoding, min_size, max_size, focus, max_words, max_pairs
    )
    with show_progress() as progress:
        found = source.clusters(progress)
    sys.stdout.writelines(cluster_texts(found, form))


@app.command()
def grids(
    words: given.Words = "-",
    min_size: given.MinSize = 2,
    max_size: given.MaxSize = None,
    saturation: given.Saturation = 0.5,
    focus: given.Focus = None,
    features: given.FeaturesOption = Features.CHARACTERS,
    form: FormatOption = Format.TABLE,
    stats: Annotated[
        bool, typer.Option("--stats", help="Print histograms and the log-log fit instead.")
    ] = False,
    output: Output = None,
    kind: given.Input = None,
    max_words: given.MaxWords = MAX_WORDS,
    max_pairs: given.MaxPairs = MAX_PAIRS,
    max_exported: MaxExported = MAX_EXPORTED_PAIRS,
    encoding: Encoding = "utf-8",
) -> None:
    """Merge a word list's clusters into analogical grids."""
    from fst_analogy.cli.grid_output import grid_text, statistics_text
    from fst_analogy.grids import grid_statistics

    source = WordInput(
        words, kind, features, encoding, min_size, max_size, focus, max_words, max_pairs
    )
    if output:
        check_output(output, [words])
    with show_progress(quiet=sys.stdout.isatty() and not (stats or output)) as progress:
        found = source.grids(saturation, progress)
        if output:
            _export(((g, _predictions(g, 1, MAX_STEPS)) for g in found), output, max_exported)
        elif stats:
            sys.stdout.write(statistics_text(grid_statistics(found), form))
        else:
            sys.stdout.writelines(grid_text(n, grid, form) for n, grid in enumerate(found))


@app.command()
def fill(
    words: given.Words = "-",
    min_size: given.MinSize = 2,
    max_size: given.MaxSize = None,
    saturation: given.Saturation = 0.5,
    focus: given.Focus = None,
    features: given.FeaturesOption = Features.CHARACTERS,
    max_p: Annotated[float, typer.Option(min=0, max=1, help="Fisher's p-value, at most.")] = 1,
    check: Annotated[Path | None, typer.Option(help="A list of valid words.")] = None,
    analyser: Annotated[
        Path | None, typer.Option("--analyser", "--analyzer", help="An FST that reads valid words.")
    ] = None,
    valid_only: Annotated[
        bool, typer.Option("--valid-only", help="Leave out words that fail the check.")
    ] = False,
    form: FormatOption = Format.TABLE,
    output: Output = None,
    kind: given.Input = None,
    max_words: given.MaxWords = MAX_WORDS,
    max_pairs: given.MaxPairs = MAX_PAIRS,
    max_steps: MaxSteps = MAX_STEPS,
    max_exported: MaxExported = MAX_EXPORTED_PAIRS,
    encoding: Encoding = "utf-8",
) -> None:
    """Predict the words of the grids' empty cells."""
    from fst_analogy.cli.grid_output import prediction_text

    source = WordInput(
        words, kind, features, encoding, min_size, max_size, focus, max_words, max_pairs
    )
    if output:
        check_output(output, [words, check, analyser])
    is_valid = _checker(check, analyser, encoding)
    if valid_only and not is_valid:
        raise typer.BadParameter("--valid-only needs --check or --analyser")

    with show_progress(quiet=sys.stdout.isatty() and not output) as progress:

        def filled() -> Iterator[tuple["Grid", list["Prediction"]]]:
            for grid in source.grids(saturation, progress):
                found = _predictions(grid, max_p, max_steps)
                yield grid, [p for p in found if not (valid_only and is_valid) or is_valid(p.word)]

        if output:
            _export(filled(), output, max_exported)
        else:
            for number, (grid, predictions) in enumerate(filled()):
                sys.stdout.write(prediction_text(number, grid, predictions, is_valid, form))


def _predictions(grid: "Grid", max_p: float, max_steps: int) -> list["Prediction"]:
    from fst_analogy.grids import fill_grid

    def skip(error: Exception) -> None:
        complain(f"a cell stays empty: {error}")

    return list(fill_grid(grid, max_p=max_p, max_steps=max_steps, on_error=skip))


def _export(
    filled: Iterator[tuple["Grid", list["Prediction"]]], output: Path, max_pairs: int
) -> None:
    from fst_analogy.compiler.grid_archive import save_grids

    save_grids(filled, output, max_pairs)
    report_written(output)


def _checker(
    check: Path | None, analyser: Path | None, encoding: str
) -> Callable[[str], bool] | None:
    """A word is valid if the list has it or the analyser reads it."""
    from fst_analogy.formats.words import read_words
    from fst_analogy.interop import analyser_check

    tests: list[Callable[[str], bool]] = []
    if check:
        listed = {unicodedata.normalize("NFC", word) for word in read_words(check, encoding)}
        tests.append(listed.__contains__)
    if analyser:
        tests.append(analyser_check(analyser))
    return (lambda word: any(test(word) for test in tests)) if tests else None
