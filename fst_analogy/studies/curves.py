"""Measures how accuracy grows with the number of training rows (Figures 3.18, 4.5 and 4.6)."""

from collections.abc import Collection, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from fst_analogy.errors import InputError
from fst_analogy.evaluation.datasets import find_runs, largest_runs
from fst_analogy.evaluation.jobs import run_trials
from fst_analogy.evaluation.metrics import METRICS
from fst_analogy.evaluation.seq2seq import Seq2seq
from fst_analogy.evaluation.trials import Trial
from fst_analogy.morphology import Morphology
from fst_analogy.records import TRAINED, Progress, StrPath, silent


def learning_curves(
    folder: StrPath,
    *,
    systems: Sequence[str] = (),
    rows: Collection[int] = (),
    task: str = "inflect",
    split: str = "test",
    languages: Collection[str] = (),
    with_dev: bool = False,
    seed: int = 0,
    jobs: int = -1,
    cache: StrPath | None = None,
    progress: Progress = silent,
    **neural: Any,
) -> list[dict[str, Any]]:
    """Mean scores after training on nested samples of each language's largest file.

    `rows` are the sizes of the samples. By default they go up to the size of the largest file of
    any language. A language counts only if it has enough rows for the largest sample, so that every
    point averages the same languages. `with_dev` adds a second curve, for which the dev file is
    added to each sample. `neural` are the fields of `Seq2seq`.
    """
    lengths = {
        run: len(Trial(run).training_rows())
        for run in largest_runs(find_runs(Path(folder), (), languages))
    }
    most = max(lengths.values())
    steps = sorted(set(rows)) or _steps(most)
    if steps[0] < 1 or steps[-1] > most:
        raise InputError(f"--rows must be from 1 to {most:,}, the most that a training file has")
    # Allow a file to fall 1% short, because a few of its rows may have no form and be skipped.
    runs = [run for run, length in lengths.items() if length >= 0.99 * steps[-1]]
    points = {
        (system, dev, step): [Trial(run, system, dev, step, seed) for run in runs]
        for system in systems or TRAINED
        for dev in (False, True)[: 1 + with_dev]
        for step in steps
    }
    trials = [trial for group in points.values() for trial in group]
    variant = Seq2seq(seed=seed, **neural)
    measured = run_trials(Morphology, trials, task, [split], variant, jobs, cache, progress)
    return [
        {"system": system, "with_dev": dev, "rows": step, "languages": len(group)}
        | {key: fmean(measured[trial][0][key] for trial in group) for key in METRICS[task]}
        for (system, dev, step), group in points.items()
    ]


def _steps(most: int) -> list[int]:
    """The default sample sizes: 100, 300, 1,000 and so on, ending with `most`.

    They are about evenly spaced on a logarithmic axis. If `most` is under 1,000, they start at 10.
    """
    steps = [lead * 10**power for power in range(1 + (most >= 1000), 8) for lead in (1, 3)]
    return [step for step in steps if step < 0.8 * most] + [most]
