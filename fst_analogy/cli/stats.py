"""Defines the `stats` commands, which repeat the studies of Fam's thesis."""

import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from fst_analogy.cli import options
from fst_analogy.cli.output import print_rows, show_progress
from fst_analogy.formats.files.saving import save, unless_of_type
from fst_analogy.formats.files.signatures import FileType
from fst_analogy.records import AUGMENTATIONS, SYSTEMS, TRAINED

app = click.Group()

_source = options.together(
    click.argument("source", type=options.PATH, help="A table, or a folder as for benchmark."),
    options.sizes,
    options.languages,
    click.option("--each", is_flag=True, help="Show each run of a folder, not the overview."),
    options.columns,
    options.encoding,
    options.as_json,
)
_plot = options.together(
    click.option("--plot", type=options.PATH, help="Also write an .svg, .png or .pdf plot."),
    options.force,
)
_corpus = click.argument(
    "corpus", help="A token and its tag on each line; a blank line ends a sentence."
)
_min_size = click.option("--min-size", default=3, help="The fewest pairs in a cluster.")


@app.group()
def stats() -> None:
    """Run one of the studies of Fam's thesis."""


def _survey(
    study: Callable[..., Mapping[str, float]],
    source: Path,
    each: bool,
    columns: str | None,
    encoding: str,
    as_json: bool,
    **which: Any,
) -> None:
    from fst_analogy.formats.triples import read_table
    from fst_analogy.studies import overview, survey

    def of_files(train: Path, **others: Path) -> Mapping[str, float]:
        reading: dict[str, Any] = {"columns": columns, "encoding": encoding}
        tables = {name: read_table(path, **reading) for name, path in others.items()}
        return study(read_table(str(train), **reading), **tables)

    if not source.is_dir():
        print_rows([of_files(source)], as_json)
        return
    with show_progress() as progress:
        rows = survey(of_files, source, progress=progress, **which)
    print_rows(rows if each else overview(rows), as_json)


def _check_plot(plot: Path | None, force: bool, *inputs: str) -> None:
    from fst_analogy.pictures.plots import check_plot

    if plot:
        check_plot(plot)
        options.check_output(
            str(plot), force, inputs, unless_of_type(FileType[plot.suffix[1:].upper()])
        )


def _save_plot(figure: Any, plot: Path, force: bool) -> None:
    from fst_analogy.pictures.plots import render

    save(plot, render(figure, plot), force)


@stats.command()
@_source
def data(**given: Any) -> None:
    """Count characters, lemmas, tags and rules, and the unseen ones."""
    from fst_analogy.studies import coverage

    _survey(coverage, splits=("dev", "test"), **given)


@stats.command("tolerance")
@_source
def tolerance_(**given: Any) -> None:
    """Count productive rules by the Tolerance Principle."""
    from fst_analogy.studies import tolerance

    _survey(tolerance, **given)


@stats.command("complexity")
@_source
def complexity_(**given: Any) -> None:
    """Measure morphological complexity, true and estimated."""
    from fst_analogy.studies import complexity

    _survey(complexity, **given)


@stats.command()
@options.folder
@options.choice("--system", among=TRAINED, help="The system whose accuracy is used.")
@options.task
@options.sizes
@options.split
@options.languages
@options.jobs
@options.cache
@options.as_json
def correlation(folder: Path, as_json: bool, **settings: Any) -> None:
    """Correlate complexity with a system's accuracy."""
    from fst_analogy.morphology import Morphology
    from fst_analogy.studies import complexity, correlations, survey

    with show_progress() as progress:
        report = Morphology.benchmark(folder, progress=progress, **settings)
        rows = survey(complexity, folder, sizes=settings["sizes"], languages=settings["languages"])
    print_rows(correlations(rows, report), as_json)


@stats.command()
@options.folder
@click.option(
    "--system",
    "systems",
    type=click.Choice(SYSTEMS),
    multiple=True,
    show_default=", ".join(TRAINED),
    help="Only these systems.",
)
@click.option(
    "--rows",
    type=options.POSITIVE,
    multiple=True,
    show_default="100, 300, 1000...",
    help="A size of sample.",
)
@click.option("--with-dev", is_flag=True, help="Also train with the dev file added.")
@options.task
@options.split
@options.languages
@options.seq2seq
@options.jobs
@options.cache
@_plot
@options.as_json
def curves(folder: Path, plot: Path | None, force: bool, as_json: bool, **settings: Any) -> None:
    """Score systems against the size of their training data."""
    from fst_analogy.pictures import plot_learning_curves
    from fst_analogy.studies import learning_curves

    _check_plot(plot, force)
    with show_progress() as progress:
        points = learning_curves(folder, progress=progress, **settings)
    print_rows(points, as_json)
    if plot:
        _save_plot(plot_learning_curves(points), plot, force)


@stats.command()
@click.argument("train", nargs=-1, required=True, help="Files of lemma, form and tags.")
@options.choice(
    "--by",
    among=AUGMENTATIONS,
    help="Affix rules around random letters, or the filled grid.",
)
@options.seed
@click.option(
    "--confidence", type=options.SHARE, default=0.9, help="The least probability of a filled cell."
)
@options.columns
@options.encoding
def augment(train: tuple[str, ...], by: str, seed: int, confidence: float, **reading: Any) -> None:
    """Print more training rows."""
    from fst_analogy.formats.triples import read_table
    from fst_analogy.studies import augment_by_analogy, augment_by_rules

    table = read_table(*train, **reading)
    with show_progress() as progress:
        if by == "rules":
            rows = augment_by_rules(table, seed=seed)
        else:
            rows = augment_by_analogy(table, confidence=confidence, progress=progress)
    sys.stdout.writelines("\t".join(row) + "\n" for row in rows)


@stats.command("saturation")
@click.argument(
    "lists", nargs=-1, required=True, metavar="WORDS...", help="Word lists or running text."
)
@click.option(
    "--words",
    "first",
    type=options.POSITIVE,
    default=4000,
    help="The first N distinct words of each. Time grows faster than the square.",
)
@_min_size
@click.option(
    "--saturation",
    type=options.SHARE,
    default=0.0,
    help="The least share of a grid that is filled.",
)
@options.encoding
@_plot
@options.as_json
def saturation_(
    lists: tuple[str, ...],
    first: int,
    encoding: str,
    plot: Path | None,
    force: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """Fit the saturation of grids to their size."""
    from fst_analogy.formats.text.words import read_words
    from fst_analogy.pictures import plot_saturation
    from fst_analogy.studies import grid_shapes, saturation_fits

    _check_plot(plot, force, *lists)
    words = {path: list(dict.fromkeys(read_words(path, encoding)))[:first] for path in lists}
    with show_progress() as progress:
        shapes = {path: grid_shapes(words[path], progress=progress, **settings) for path in words}
    rows = [
        {"list": path, "words": len(words[path])} | fit
        for path in words
        for fit in saturation_fits(shapes[path])
    ]
    print_rows(rows, as_json)
    if plot:
        stems = {Path(path).stem: found for path, found in shapes.items()}
        _save_plot(plot_saturation(stems if len(stems) == len(shapes) else shapes), plot, force)


@stats.command()
@click.argument("corpus", help="A tagged corpus, or running text with a sentence on each line.")
@click.option(
    "--analyser", "--analyzer", type=options.PATH, help="An FST, to validate by morphology."
)
@click.option("--vectors", help="Word vectors in word2vec text format, to validate by meaning.")
@click.option("--folds", type=click.IntRange(min=2), default=10, help="Parts to hold out in turn.")
@options.seed
@options.encoding
@options.as_json
def unseen(
    corpus: str,
    analyser: Path | None,
    vectors: str | None,
    encoding: str,
    as_json: bool,
    **settings: Any,
) -> None:
    """Count the unseen words that analogies explain."""
    from fst_analogy.formats.text.vectors import read_vectors
    from fst_analogy.formats.text.words import read_sentences
    from fst_analogy.interop import analyser_readings
    from fst_analogy.studies import explain_unseen

    sentences = [[word for word, _ in tokens] for tokens in read_sentences(corpus, encoding)]
    words = {word for sentence in sentences for word in sentence}
    with show_progress() as progress:
        rows = explain_unseen(
            sentences,
            analyses=analyser_readings(analyser) if analyser else None,
            vectors=read_vectors(vectors, words, encoding) if vectors else None,
            progress=progress,
            **settings,
        )
    sums = {key: sum(row[key] for row in rows) for key in list(rows[0])[3:]}
    print_rows([*rows, {"fold": "all", **sums}], as_json)


@stats.command()
@_corpus
@click.option(
    "--analyser",
    "--analyzer",
    type=options.PATH,
    required=True,
    help="An FST that reads valid words.",
)
@click.option("--sentences", type=options.POSITIVE, default=1000, help="Only the first N.")
@_min_size
@click.option(
    "--max-p", type=options.SHARE, default=0.05, help="Fisher's p-value that counts as significant."
)
@options.encoding
@options.as_json
def confidence(
    corpus: str, analyser: Path, sentences: int, encoding: str, as_json: bool, **settings: Any
) -> None:
    """Count valid predicted words, with and without POS and Fisher's test."""
    from fst_analogy.formats.text.words import read_sentences
    from fst_analogy.interop import analyser_check
    from fst_analogy.studies import filling_confidence

    tokens = [token for found in read_sentences(corpus, encoding)[:sentences] for token in found]
    with show_progress() as progress:
        rows = filling_confidence(tokens, analyser_check(analyser), progress=progress, **settings)
    print_rows(rows, as_json)
