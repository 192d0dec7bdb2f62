"""Trains and scores one system on one run, and keeps the figures so that long jobs resume."""

import hashlib
import json
import random
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from joblib import Parallel, delayed

from fst_analogy.archive.archive import Archive
from fst_analogy.compiler.learning import Sources, learn
from fst_analogy.errors import InputError
from fst_analogy.evaluation.breakdown import analyse_errors
from fst_analogy.evaluation.datasets import Run
from fst_analogy.evaluation.holistic import HolisticSystem
from fst_analogy.evaluation.metrics import TASKS, check_task, evaluate
from fst_analogy.evaluation.model import Model
from fst_analogy.evaluation.morpheme import MorphemeSystem
from fst_analogy.evaluation.predictions import score
from fst_analogy.formats.saving import write_whole
from fst_analogy.formats.triples import read_table
from fst_analogy.records import TRAINED, Progress, StrPath, Triple, silent

Figures = dict[str, Any]


class Trial(NamedTuple):
    run: Run
    system: str | Path = "archive"
    """One of `TRAINED`, or a folder of an outside system's predictions."""
    with_dev: bool = False
    rows: int | None = None
    """Train on this many rows of the file. With one seed, a sample holds each smaller one."""
    seed: int = 0

    def training_rows(self) -> list[Triple]:
        rows = read_table(self.run.train).triples
        if not rows:
            raise InputError(f"{self.run.train} has no form to learn from")
        if self.rows is not None:
            random.Random(self.seed).shuffle(rows)
        dev = read_table(self.run.split("dev")).triples if self.with_dev else []
        return rows[: self.rows] + dev

    def files(self, split: str) -> list[Path]:
        """All that the figures depend on. The last is an outside system's, if there is one."""
        files = [self.run.train, self.run.split(split), *[self.run.split("dev")] * self.with_dev]
        if isinstance(self.system, Path):
            files.append(self.system / f"{self.run.language}-{self.run.size}-{split}")
        return files


def run_trials(
    model: type[Model],
    trials: Sequence[Trial],
    task: str,
    splits: Sequence[str],
    jobs: int,
    cache: StrPath | None,
    progress: Progress,
) -> dict[Trial, list[Figures]]:
    """Each trial's figures on each split, from one training."""
    check_task(task)
    for trial in trials:
        if not isinstance(trial.system, Path) and trial.system not in TRAINED:
            raise InputError(f"unknown system {trial.system!r}; choose {', '.join(TRAINED)}")
        if trial.with_dev and "dev" in splits:
            raise InputError("a system that trains on dev cannot be scored or chosen on dev")
        for path in (path for split in splits for path in trial.files(split)):
            if not path.is_file():
                raise InputError(f"{path} is missing; choose another --split, --size or --language")
    # The largest first, so that no core waits for one long trial at the end.
    order = sorted(set(trials), key=lambda t: (-t.run.train.stat().st_size, -(t.rows or 0), str(t)))
    store = None if cache is None else Path(cache)
    code = _fingerprint(sorted(Path(__file__).parents[1].rglob("*")))
    results: dict[Trial, list[Figures]] = {}
    progress("Benchmarking", 0, len(order))
    workers = Parallel(min(jobs, len(order)), return_as="generator_unordered", batch_size=1)
    for trial, found in workers(
        delayed(_recall)(model, t, task, splits, store, code) for t in order
    ):
        results[trial] = found
        progress("Benchmarking", len(results), len(order))
    return results


def _fingerprint(paths: Iterable[Path], settings: object = "") -> str:
    digest = hashlib.sha256(repr(settings).encode())
    for path in paths:
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]


def _recall(
    model: type[Model],
    trial: Trial,
    task: str,
    splits: Sequence[str],
    store: Path | None,
    code: str,
) -> tuple[Trial, list[Figures]]:
    if store is None:
        measured = measure(model, trial, task, splits)
        return trial, [measured[task, split] for split in splits]

    def entry(task: str, split: str) -> Path:
        key = _fingerprint(trial.files(split), (code, trial[1:]))
        return store / f"{trial.run.language}-{trial.run.size}-{task}-{split}-{key}.json"

    if missing := [split for split in splits if not entry(task, split).exists()]:
        store.mkdir(parents=True, exist_ok=True)
        for key, figures in measure(model, trial, task, missing).items():
            write_whole(entry(*key), json.dumps(figures).encode())
    return trial, [json.loads(entry(task, split).read_text()) for split in splits]


def measure(
    model: type[Model], trial: Trial, task: str, splits: Sequence[str]
) -> dict[tuple[str, str], Figures]:
    """Figures by task and split."""
    golds = {split: read_table(trial.run.split(split)).triples for split in splits}
    if isinstance(trial.system, Path):
        return {(task, s): score(trial.files(s)[-1], gold, task) for s, gold in golds.items()}
    train = trial.training_rows()
    if trial.system == "archive":
        return _measure_archive(model, trial.run.language, train, golds)
    if trial.system == "morpheme":
        baseline = MorphemeSystem(train)
        return {(task, split): evaluate(baseline, gold, task) for split, gold in golds.items()}
    holistic = HolisticSystem(train)
    return {
        (task, split): evaluate(holistic, gold, task) | {"oracle": holistic.oracle(gold, task)}
        for split, gold in golds.items()
    }


def _measure_archive(
    model: type[Model], language: str, train: Sequence[Triple], golds: dict[str, list[Triple]]
) -> dict[tuple[str, str], Figures]:
    """Ranked by weights that never saw the language, then saved and reloaded.

    Both tasks at once, as the compile is nearly all of the cost.
    """
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "language.far")
        start = time.perf_counter()
        learn(Sources(train), silent, language).save(path)
        seconds = time.perf_counter() - start
        morphology, size = model(Archive.load(path), "ignore"), path.stat().st_size
    own = {"given_back": given_back(morphology, train), "megabytes": size / 1e6, "seconds": seconds}
    return {
        (task, split): evaluate(morphology, gold, task)
        | analyse_errors(morphology, train, gold, task)
        | own
        for split, gold in golds.items()
        for task in TASKS
    }


def given_back(morphology: Model, train: Sequence[Triple]) -> float:
    """The percentage of training rows that come back, as attested, in both directions."""

    def comes_back(row: Triple) -> bool:
        directions = morphology.inflections(row.lemma, row.tags, 50), morphology.analyze(row.form)
        return all(any(r[:3] == row and r.source == "attested" for r in d) for d in directions)

    return 100 * sum(map(comes_back, train)) / len(train)
