"""`evaluate`, `benchmark` and `fit`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from fst_analogy.cli.compiling import check_output
from fst_analogy.cli.options import ArchivePath, Columns, Encoding, Jobs, Json, Task, TaskOption
from fst_analogy.cli.output import print_json, print_table, show_progress
from fst_analogy.morphology import Morphology

app = typer.Typer()


class Size(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Split(StrEnum):
    DEV = "dev"
    TEST = "test"


class System(StrEnum):
    ARCHIVE = "archive"


Folder = Annotated[Path, typer.Argument(help="LANGUAGE-train-SIZE, -dev and -test files.")]
Languages = Annotated[list[str] | None, typer.Option("--language", help="Only these languages.")]


def _shown(key: str, value: Any) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:.3f}" if key in ("levenshtein", "precision", "recall", "f1") else f"{value:.2f}"


def _print_counts(report: dict[str, Any], table: str, title: str, keys: list[str]) -> None:
    """Each count as a percentage of its row's total."""
    total = "questions" if table == "breakdown" else "answers"
    rows = [
        [size, name, f"{counts[total]:.0f}"]
        + [f"{100 * counts.get(key, 0) / counts[total]:.1f}" for key in keys]
        for size, summary in report["sizes"].items()
        for name, counts in summary[table].items()
    ]
    print_table(["size", title, total, *(f"{key.replace('_', ' ')} %" for key in keys)], rows)


@app.command()
def evaluate(
    archive: ArchivePath,
    gold: Annotated[str, typer.Argument(help="A file of lemma, form and tags.")] = "-",
    task: TaskOption = Task.INFLECT,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    as_json: Json = False,
) -> None:
    """Score an archive against gold triples."""
    from fst_analogy.formats.triples import read_table

    morphology = Morphology.load(archive)
    scores = morphology.evaluate(read_table(gold, columns=columns, encoding=encoding).triples, task)
    if as_json:
        print_json(scores)
        return
    for key, value in scores.items():
        print(f"{key}\t{_shown(key, value)}")


@app.command()
def benchmark(
    folder: Folder,
    system: Annotated[System, typer.Option(help="What to measure.")] = System.ARCHIVE,
    task: TaskOption = Task.INFLECT,
    sizes: Annotated[list[Size] | None, typer.Option("--size", help="Only these sizes.")] = None,
    split: Annotated[Split, typer.Option(help="The files to score against.")] = Split.TEST,
    languages: Languages = None,
    jobs: Jobs = None,
    cache: Annotated[
        Path | None, typer.Option(help="Where finished runs are kept. [default: the user's cache]")
    ] = None,
    breakdown: Annotated[
        bool, typer.Option("--breakdown", help="Show kinds of error and calibration instead.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Compile and score every language in a folder. A stopped benchmark resumes."""
    from platformdirs import user_cache_path

    with show_progress() as progress:
        report = Morphology.benchmark(
            folder,
            task=task.value,
            split=split.value,
            sizes=[size.value for size in sizes or ()],
            languages=languages or (),
            jobs=jobs or -1,
            cache=cache or user_cache_path("fst-analogy") / "benchmark",
            progress=progress,
        )
    if as_json:
        print_json(report)
        return
    if breakdown:
        _print_counts(report, "breakdown", "question", ["right", "outranked", "never_proposed"])
        print()
        _print_counts(report, "calibration", "probability from", ["expected", "right"])
        return
    means = [{"language": "all", "size": size} | row for size, row in report["sizes"].items()]
    keys = [key for key, value in report["languages"][0].items() if not isinstance(value, dict)]
    print_table(keys, [[_shown(k, row[k]) for k in keys] for row in report["languages"] + means])


@app.command()
def fit(
    folder: Folder,
    output: Annotated[Path, typer.Option("--output", "-o", help="The .npy file to write.")],
    languages: Languages = None,
    jobs: Jobs = None,
) -> None:
    """Refit the ranker's weights, on training and dev files only."""
    import numpy as np

    from fst_analogy.evaluation.datasets import find_runs
    from fst_analogy.evaluation.fitting import fit_ranker

    check_output(output, ())
    with show_progress() as progress:
        weights = fit_ranker(find_runs(folder, (), languages or ()), jobs or -1, progress)
    with output.open("wb") as file:
        np.save(file, weights.astype(np.float16))
