"""Scores a system on every run in a folder."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from statistics import fmean, median
from typing import Any

from fst_analogy.errors import InputError
from fst_analogy.evaluation.breakdown import pool
from fst_analogy.evaluation.datasets import SIZES, find_runs
from fst_analogy.evaluation.jobs import run_trials
from fst_analogy.evaluation.metrics import METRICS
from fst_analogy.evaluation.model import Model
from fst_analogy.evaluation.seq2seq import Seq2seq
from fst_analogy.evaluation.trials import Figures, Trial
from fst_analogy.records import TRAINED, Progress, StrPath, silent

_SUMMARIES: dict[str, Callable[[list[Any]], Any]] = {
    "breakdown": pool,
    "calibration": pool,
    "given_back": min,
    "megabytes": median,
    "seconds": sum,
}


def benchmark(
    model: type[Model],
    folder: StrPath,
    *,
    system: str = "archive",
    task: str = "inflect",
    split: str = "test",
    sizes: Collection[str] = (),
    languages: Collection[str] = (),
    predictions: Sequence[StrPath] = (),
    among: Sequence[str] = (),
    with_dev: bool = False,
    jobs: int = -1,
    cache: StrPath | None = None,
    progress: Progress = silent,
    **neural: Any,
) -> Figures:
    """Scores a system, and returns each run's figures with summaries by size and over all runs.

    `system` is `archive`, `holistic`, `morpheme`, `seq2seq`, `taught` (an archive with the neural
    teacher), `predictions` or `hybrid`. Each folder in `predictions` holds an outside system's
    answers, in files named `LANGUAGE-SIZE-SPLIT`. `neural` are the fields of `Seq2seq`.

    For each run, the hybrid takes the system that is most accurate on dev. It chooses from the
    folders in `predictions` and the systems in `among`, which by default are `archive`, `holistic`
    and `morpheme`.

    If `cache` names a folder, the figures are kept there. A finished run is then not repeated until
    its files or this package change.
    """
    rivals = _rivals(system, among, [Path(path) for path in predictions], with_dev)
    runs = find_runs(Path(folder), sizes, languages)
    splits = list(dict.fromkeys(["dev", split])) if system == "hybrid" else [split]
    trials = {run: [Trial(run, rival, with_dev) for rival in rivals] for run in runs}
    every = [trial for group in trials.values() for trial in group]
    measured = run_trials(model, every, task, splits, Seq2seq(**neural), jobs, cache, progress)
    results = []
    for run, group in trials.items():
        best = max(group, key=lambda trial: measured[trial][0]["accuracy"])
        figures = measured[best][-1]
        if system == "hybrid":
            figures = {k: figures[k] for k in METRICS[task]} | {"chosen": str(best.system)}
        results.append({"language": run.language, "size": run.size} | figures)
    by_size = {size: [r for r in results if r["size"] == size] for size in SIZES}
    return {
        "system": system,
        "task": task,
        "split": split,
        "with_dev": with_dev,
        **_summary(results),
        "sizes": {size: _summary(group) for size, group in by_size.items() if group},
        "languages": results,
    }


def _rivals(
    system: str, among: Sequence[str], folders: list[Path], with_dev: bool
) -> list[str | Path]:
    if system == "hybrid":
        return [*(among or TRAINED), *folders]
    if among:
        raise InputError("--among goes with --system hybrid")
    if system == "predictions" and len(folders) == 1 and not with_dev:
        return [*folders]
    if system == "predictions":
        raise InputError("--system predictions takes one --predictions folder, and no --with-dev")
    if folders:
        raise InputError("--predictions goes with --system predictions or hybrid")
    return [system]


def _summary(results: Sequence[Figures]) -> Figures:
    keys = [key for key, value in results[0].items() if not isinstance(value, str)]
    means = {key: _SUMMARIES.get(key, fmean)([result[key] for result in results]) for key in keys}
    return means | {"runs": len(results)}
