"""Trains and scores one system on one run."""

import random
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from fst_analogy.archive.archive import Archive
from fst_analogy.errors import InputError
from fst_analogy.evaluation.breakdown import analyse_errors
from fst_analogy.evaluation.datasets import Run
from fst_analogy.evaluation.holistic import HolisticSystem
from fst_analogy.evaluation.metrics import TASKS, evaluate
from fst_analogy.evaluation.model import Model
from fst_analogy.evaluation.morpheme import MorphemeSystem
from fst_analogy.evaluation.predictions import score
from fst_analogy.evaluation.seq2seq import NeuralSystem, Seq2seq, train_together
from fst_analogy.formats.triples import read_table
from fst_analogy.learning.pipeline import learn
from fst_analogy.learning.sources import Sources
from fst_analogy.neural.augmentation import augment_by_rules, confident_rows
from fst_analogy.records import NEURAL, TAUGHT, Progress, Triple, silent

Figures = dict[str, Any]

FILLED_PER_ROW = 5
"""Augmentation by analogy adds at most this many rows for each training row. That is the same limit
as augmentation by rules has."""


class Trial(NamedTuple):
    run: Run
    system: str | Path = "archive"
    """One of `SYSTEMS`, or a folder of an outside system's predictions."""
    with_dev: bool = False
    rows: int | None = None
    """If given, train on a random sample of this many rows. With the same seed, a larger sample
    contains every smaller one."""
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
        """The files that the figures depend on. An outside system's predictions come last."""
        files = [self.run.train, self.run.split(split)]
        if self.with_dev or self.system == NEURAL:
            files.append(self.run.split("dev"))
        if isinstance(self.system, Path):
            files.append(self.system / f"{self.run.language}-{self.run.size}-{split}")
        return files


def measure(
    model: type[Model], trial: Trial, task: str, splits: Sequence[str]
) -> dict[tuple[str, str], Figures]:
    """Trains the trial's system, and returns its figures under the keys `(task, split)`."""
    golds = {split: read_table(trial.run.split(split)).triples for split in splits}
    if isinstance(trial.system, Path):
        return {(task, s): score(trial.files(s)[-1], gold, task) for s, gold in golds.items()}
    train = trial.training_rows()
    if trial.system in ("archive", TAUGHT):
        teacher = "neural" if trial.system == TAUGHT else None
        return _measure_archive(model, trial.run.language, train, teacher, golds)
    if trial.system == "morpheme":
        baseline = MorphemeSystem(train)
        return {(task, split): evaluate(baseline, gold, task) for split, gold in golds.items()}
    holistic = HolisticSystem(train)
    return {
        (task, split): evaluate(holistic, gold, task) | {"oracle": holistic.oracle(gold, task)}
        for split, gold in golds.items()
    }


def measure_neural(
    model: type[Model],
    trials: Sequence[Trial],
    task: str,
    splits: Sequence[str],
    variant: Seq2seq,
    checkpoints: Path | None,
    progress: Progress,
) -> dict[tuple[str, str], list[Figures]]:
    """Trains one model for all the trials, and lists their figures under each `(task, split)`."""
    systems = []
    for trial in trials:
        train, dev = trial.training_rows(), read_table(trial.run.split("dev")).triples
        if variant.augment == "rules":
            train += augment_by_rules(train, seed=variant.seed)
        elif variant.augment == "analogy":
            archive = learn(Sources(train), silent, trial.run.language)
            filled = confident_rows(model(archive, "ignore").cells())
            random.Random(variant.seed).shuffle(filled)
            train += filled[: FILLED_PER_ROW * len(train)]
        code = trial.run.language if len(trials) > 1 else ""
        systems.append(NeuralSystem(train, dev, code, variant.grid_id))
    train_together(systems, task, variant, checkpoints, progress)
    return {
        (task, split): [
            evaluate(system, read_table(trial.run.split(split)).triples, task)
            for system, trial in zip(systems, trials, strict=True)
        ]
        for split in splits
    }


def _measure_archive(
    model: type[Model],
    language: str,
    train: Sequence[Triple],
    teacher: str | None,
    golds: dict[str, list[Triple]],
) -> dict[tuple[str, str], Figures]:
    """Compiles an archive, saves and reloads it, and scores it.

    The ranker uses weights that were fitted without this language. Both tasks are scored at once,
    because compiling takes nearly all of the time.
    """
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "language.far")
        start = time.perf_counter()
        learn(Sources(train, teacher=teacher), silent, language).save(path)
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
    """The percentage of training rows that both inflection and analysis return as attested."""

    def comes_back(row: Triple) -> bool:
        directions = morphology.inflections(row.lemma, row.tags, 50), morphology.analyze(row.form)
        return all(any(r[:3] == row and r.source == "attested" for r in d) for d in directions)

    return 100 * sum(map(comes_back, train)) / len(train)
