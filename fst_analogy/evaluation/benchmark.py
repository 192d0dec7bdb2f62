"""Compiles, saves, reloads and scores every run in a folder, in parallel and resumably."""

import hashlib
import json
import tempfile
import time
from collections.abc import Collection, Sequence
from pathlib import Path
from statistics import fmean, median
from typing import Any

from joblib import Parallel, delayed

from fst_analogy.errors import InputError
from fst_analogy.evaluation.breakdown import analyse_errors, pool
from fst_analogy.evaluation.datasets import SIZES, Run, find_runs
from fst_analogy.evaluation.metrics import TASKS, evaluate
from fst_analogy.formats.triples import read_table
from fst_analogy.morphology import Morphology
from fst_analogy.records import Progress, StrPath, Triple, silent

Figures = dict[str, Any]


def benchmark(
    folder: StrPath,
    *,
    task: str = "inflect",
    split: str = "test",
    sizes: Collection[str] = (),
    languages: Collection[str] = (),
    jobs: int = -1,
    cache: StrPath | None = None,
    progress: Progress = silent,
) -> Figures:
    """Means over all runs and for each size, and each run's own figures.

    With `cache`, a folder, a finished run is not repeated until its files or this package change.
    """
    if task not in TASKS:
        raise InputError(f"unknown task {task!r}; choose {' or '.join(TASKS)}")
    runs = find_runs(Path(folder), sizes, languages)
    if absent := [run.split(split) for run in runs if not run.split(split).is_file()]:
        raise InputError(f"{absent[0]} is missing; choose another --split")
    # The largest first, so that no core waits for one long run at the end.
    runs.sort(key=lambda run: -run.train.stat().st_size)
    store = None if cache is None else Path(cache)
    code = _fingerprint(sorted(Path(__file__).parents[1].rglob("*")))
    results = []
    progress("Benchmarking", 0, len(runs))
    workers = Parallel(min(jobs, len(runs)), return_as="generator_unordered", batch_size=1)
    for result in workers(delayed(_recall_or_measure)(run, split, store, code) for run in runs):
        results.append(result)
        progress("Benchmarking", len(results), len(runs))
    results.sort(key=lambda result: (SIZES.index(result["size"]), result["language"]))
    by_size = {size: [r for r in results if r["size"] == size] for size in SIZES}
    return {
        "system": "archive",
        "task": task,
        "split": split,
        **_summary(results, task),
        "sizes": {size: _summary(group, task) for size, group in by_size.items() if group},
        "languages": [
            {"language": result["language"], "size": result["size"], **result[task]}
            | {key: value for key, value in result.items() if key not in TASKS}
            for result in results
        ],
    }


def _summary(results: Sequence[Figures], task: str) -> Figures:
    scores = {
        key: (pool if isinstance(value, dict) else fmean)(result[task][key] for result in results)
        for key, value in results[0][task].items()
    }
    return scores | {
        "runs": len(results),
        "given_back": min(result["given_back"] for result in results),
        "megabytes": median(result["megabytes"] for result in results),
        "seconds": sum(result["seconds"] for result in results),
    }


def _fingerprint(paths: Sequence[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]


def _recall_or_measure(run: Run, split: str, store: Path | None, code: str) -> Figures:
    if store is None:
        return measure(run, split)
    data = _fingerprint([run.train, run.split(split)])
    path = store / f"{run.language}-{run.size}-{split}-{code}-{data}.json"
    if not path.exists():
        store.mkdir(parents=True, exist_ok=True)
        result = json.dumps(measure(run, split))
        with tempfile.NamedTemporaryFile("w", dir=store, delete=False) as draft:
            draft.write(result)
        Path(draft.name).replace(path)
    figures: Figures = json.loads(path.read_text())
    return figures


def measure(run: Run, split: str) -> Figures:
    """Both tasks at once, as the compile is nearly all of the cost."""
    train, gold = read_table(run.train).triples, read_table(run.split(split)).triples
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "language.far")
        start = time.perf_counter()
        Morphology.learn(train).save(path)
        seconds = time.perf_counter() - start
        morphology, size = Morphology.load(path), path.stat().st_size
    return {
        "language": run.language,
        "size": run.size,
        **{
            task: evaluate(morphology, gold, task) | analyse_errors(morphology, train, gold, task)
            for task in TASKS
        },
        "given_back": given_back(morphology, train),
        "megabytes": size / 1e6,
        "seconds": seconds,
    }


def given_back(morphology: Morphology, train: Sequence[Triple]) -> float:
    """The percentage of training rows that come back, as attested, in both directions."""

    def comes_back(row: Triple) -> bool:
        directions = morphology.inflections(row.lemma, row.tags, 50), morphology.analyze(row.form)
        return all(any(r[:3] == row and r.source == "attested" for r in d) for d in directions)

    return 100 * sum(map(comes_back, train)) / len(train)
