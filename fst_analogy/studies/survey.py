"""Runs a study of one table over every training file in a folder."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from fst_analogy.evaluation.datasets import find_runs
from fst_analogy.records import Progress, StrPath, silent


def survey(
    study: Callable[..., Mapping[str, float]],
    folder: StrPath,
    *,
    splits: Collection[str] = (),
    sizes: Collection[str] = (),
    languages: Collection[str] = (),
    progress: Progress = silent,
) -> list[dict[str, Any]]:
    """Calls `study` on each run's training file, and returns a row of figures for each run.

    Each of `splits` is passed as a keyword argument, such as `dev=path`, if every run has its file.
    """
    runs = find_runs(Path(folder), sizes, languages)
    splits = [split for split in splits if all(run.split(split).is_file() for run in runs)]
    rows = {}
    # Sorting keeps a language's runs together. Their files share many rows, so the affix rules that
    # are cached for one file serve the next.
    for run in sorted(runs):
        figures = study(run.train, **{split: run.split(split) for split in splits})
        rows[run] = {"language": run.language, "size": run.size, **figures}
        progress("Surveying", len(rows), len(runs))
    return [rows[run] for run in runs]


def overview(rows: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """The least, the mean and the greatest of each figure at each size, as the thesis has them."""
    values = defaultdict(list)
    for key in rows[0]:
        for row in rows:
            if not isinstance(row[key], str):
                values[key, row["size"]].append(row[key])
    return [
        {"figure": key, "size": size, "min": min(found), "mean": fmean(found), "max": max(found)}
        for (key, size), found in values.items()
    ]
