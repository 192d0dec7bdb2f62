"""Defines `evaluate`, `score` and `benchmark` to measure accuracy, and `fit` to fit the ranker."""

from pathlib import Path
from typing import Any

import click

from fst_analogy.cli import options
from fst_analogy.cli.output import print_json, print_rows, print_table, show_progress, shown
from fst_analogy.formats.files.saving import save, unless_of_type
from fst_analogy.formats.files.signatures import FileType
from fst_analogy.morphology import Morphology
from fst_analogy.records import SYSTEMS, TAUGHT, TRAINED

app = click.Group()

_gold = options.together(
    click.argument("gold", default="-", help="A file of lemma, form and tags, or CoNLL-U."),
    click.option(
        "--task",
        type=click.Choice(["inflect", "analyze", "text"]),
        show_default="inflect; for CoNLL-U, analyze",
        help="What to score. With text, a treebank's plain text is cut into words first.",
    ),
    options.columns,
    options.encoding,
    options.as_json,
)


def _print_scores(scores: dict[str, float], as_json: bool) -> None:
    if as_json:
        print_json(scores)
        return
    for key, value in scores.items():
        print(f"{key}\t{shown(key, value)}")


def _print_counts(report: dict[str, Any], table: str, title: str, keys: list[str]) -> None:
    """Prints one of a benchmark's tables, with each count as a percentage of its row's total."""
    total = "questions" if table == "breakdown" else "answers"
    rows = [
        [size, name, f"{counts[total]:.0f}"]
        + [f"{100 * counts.get(key, 0) / counts[total]:.1f}" for key in keys]
        for size, summary in report["sizes"].items()
        for name, counts in summary[table].items()
    ]
    print_table(["size", title, total, *(f"{key.replace('_', ' ')} %" for key in keys)], rows)


@app.command()
@options.archive
@_gold
def evaluate(archive: Path, gold: str, task: str | None, as_json: bool, **reading: Any) -> None:
    """Score an archive against gold triples, or against a treebank's tokens."""
    _print_scores(Morphology.load(archive).evaluate(gold, task, **reading), as_json)


@app.command()
@click.argument("predictions", help="Any system's lemma, form and tags for the gold questions.")
@_gold
def score(predictions: str, gold: str, task: str | None, as_json: bool, **reading: Any) -> None:
    """Score another system's predictions against gold triples."""
    from fst_analogy.evaluation import predictions as outside

    _print_scores(outside.score(predictions, gold, task or "inflect", **reading), as_json)


@app.command()
@options.folder
@options.choice("--system", among=[*SYSTEMS, "predictions", "hybrid"], help="What to measure.")
@options.task
@options.sizes
@options.split
@options.languages
@click.option(
    "--predictions",
    type=options.PATH,
    multiple=True,
    help="A folder of another system's LANGUAGE-SIZE-SPLIT files.",
)
@click.option(
    "--among",
    type=click.Choice(SYSTEMS),
    multiple=True,
    show_default=", ".join(TRAINED),
    help="Our systems that the hybrid may choose.",
)
@click.option("--with-dev", is_flag=True, help="Train on the dev file too.")
@options.seq2seq
@options.jobs
@options.cache
@click.option("--breakdown", is_flag=True, help="Show kinds of error and calibration instead.")
@options.as_json
def benchmark(folder: Path, breakdown: bool, as_json: bool, **settings: Any) -> None:
    """Train and score every language in a folder. A stopped benchmark resumes."""
    if breakdown and settings["system"] not in ("archive", TAUGHT):
        raise click.UsageError("--breakdown needs --system archive or taught")
    with show_progress() as progress:
        report = Morphology.benchmark(folder, progress=progress, **settings)
    if as_json:
        print_json(report)
    elif breakdown:
        _print_counts(report, "breakdown", "question", ["right", "outranked", "never_proposed"])
        print()
        _print_counts(report, "calibration", "probability from", ["expected", "right"])
    else:
        means = [{"language": "all", "size": size} | row for size, row in report["sizes"].items()]
        print_rows(report["languages"] + means)


@app.command()
@options.folder
@options.output("The .npy file to write.")
@options.languages
@click.option(
    "--folds",
    type=click.IntRange(0, 255),
    default=0,
    help="Cut the languages into this many groups, and also fit once without each.",
)
@options.jobs
def fit(
    folder: Path, output: str, force: bool, languages: tuple[str, ...], folds: int, jobs: int
) -> None:
    """Refit the ranker's weights, on training and dev files only."""
    from fst_analogy.evaluation.datasets import find_runs
    from fst_analogy.evaluation.fitting import fit_ranker

    options.check_output(output, force, objection=unless_of_type(FileType.NUMPY))
    with show_progress() as progress:
        rankers = fit_ranker(find_runs(folder, (), languages), folds, jobs, progress)
    save(output, rankers.to_bytes(), force)
