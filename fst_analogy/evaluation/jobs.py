"""Runs trials in parallel, and keeps their figures so that a long benchmark resumes."""

import hashlib
import json
import shutil
import signal
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from multiprocessing.managers import SyncManager
from pathlib import Path

from joblib import Parallel, delayed
from joblib.externals.loky.backend import get_context

from fst_analogy.errors import InputError
from fst_analogy.evaluation.metrics import check_task
from fst_analogy.evaluation.model import Model
from fst_analogy.evaluation.seq2seq import Seq2seq
from fst_analogy.evaluation.trials import Figures, Trial, measure, measure_neural
from fst_analogy.formats.files.saving import write_whole
from fst_analogy.records import NEURAL, SYSTEMS, Progress, StrPath, silent


def run_trials(
    model: type[Model],
    trials: Sequence[Trial],
    task: str,
    splits: Sequence[str],
    variant: Seq2seq,
    jobs: int,
    cache: StrPath | None,
    progress: Progress,
) -> dict[Trial, list[Figures]]:
    """Trains each trial's system once, and returns its figures on each of `splits`, in order."""
    _check(trials, task, splits, variant)
    groups: dict[object, list[Trial]] = defaultdict(list)
    for trial in sorted(set(trials), key=str):
        family = trial.system == NEURAL and variant.family(trial.run.language)
        groups[(family, trial.run.size, trial[1:]) if family else trial].append(trial)
    # Start the largest groups first, so that no long trial is left running alone at the end.
    order = sorted(groups.values(), key=_size_key, reverse=True)
    store = None if cache is None else Path(cache)
    code = _fingerprint(sorted(Path(__file__).parents[1].rglob("*")))
    results: dict[Trial, list[Figures]] = {}
    stage = "Benchmarking"

    def report(steps: int = 0) -> None:
        nonlocal stage
        stage = f"Benchmarking, at training step {steps:,}" if steps else stage
        progress(stage, len(results), len(set(trials)))

    report()
    workers = Parallel(min(jobs, len(order)), return_as="generator_unordered", batch_size=1)
    is_neural = any(trial.system == NEURAL for trial in trials)
    with _counting(report) if is_neural else nullcontext(silent) as step:
        asked = model, task, splits, variant, store, code, step
        for found in workers(delayed(_cached)(group, *asked) for group in order):
            results |= found
            report()
    return results


def _check(trials: Sequence[Trial], task: str, splits: Sequence[str], variant: Seq2seq) -> None:
    check_task(task)
    if any(trial.system == NEURAL for trial in trials):
        variant.check(task)
        if variant.families and not any(variant.family(trial.run.language) for trial in trials):
            raise InputError("--families names none of the languages")
    elif variant != Seq2seq(seed=variant.seed):
        raise InputError(f"the options of a neural system go with the system {NEURAL}")
    for trial in trials:
        if not isinstance(trial.system, Path) and trial.system not in SYSTEMS:
            raise InputError(f"unknown system {trial.system!r}; choose {', '.join(SYSTEMS)}")
        if trial.with_dev and "dev" in splits:
            raise InputError("a system that trains on dev cannot be scored or chosen on dev")
        for path in (path for split in splits for path in trial.files(split)):
            if not path.is_file():
                raise InputError(f"{path} is missing; choose another --split, --size or --language")


def _size_key(group: Sequence[Trial]) -> tuple[int, int]:
    return sum(trial.run.train.stat().st_size for trial in group), group[0].rows or 0


@contextmanager
def _counting(report: Callable[[int], None]) -> Iterator[Progress]:
    """Yields a `Progress` that worker processes can call after each training step.

    Each such call makes this process call `report` with the number of calls so far.
    """
    manager = SyncManager(ctx=get_context("loky"))
    # The manager's process ignores Ctrl-C, so that it is still there to be shut down cleanly.
    manager.start(signal.signal, (signal.SIGINT, signal.SIG_IGN))
    with manager:
        queue = manager.Queue()

        def listen() -> None:
            for steps, _ in enumerate(iter(queue.get, None), 1):
                report(steps)

        (listener := threading.Thread(target=listen)).start()
        try:
            yield lambda stage, done, total: queue.put(done)
        finally:
            queue.put(None)
            listener.join()


def _fingerprint(paths: Iterable[Path], settings: object = "") -> str:
    digest = hashlib.sha256(repr(settings).encode())
    for path in paths:
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]


def _cached(
    group: Sequence[Trial],
    model: type[Model],
    task: str,
    splits: Sequence[str],
    variant: Seq2seq,
    store: Path | None,
    code: str,
    progress: Progress,
) -> dict[Trial, list[Figures]]:
    """Reads a group's figures from the cache in `store`, or measures them if they are not there.

    A group is the trials that share a model, so only the neural system has groups of more than one
    trial. `code` is a hash of this package's files, which is part of the cache's key.
    """
    first = group[0]

    def measured(
        splits: Sequence[str], checkpoints: Path | None
    ) -> dict[tuple[str, str], list[Figures]]:
        if first.system == NEURAL:
            return measure_neural(model, group, task, splits, variant, checkpoints, progress)
        return {key: [figures] for key, figures in measure(model, first, task, splits).items()}

    def entry(task: str, split: str) -> Path:
        assert store
        settings = code, first[1:], first.system == NEURAL and variant
        key = _fingerprint((path for trial in group for path in trial.files(split)), settings)
        return store / f"{first.run.language}-{first.run.size}-{task}-{split}-{key}.json"

    if store is None:
        by_key = measured(splits, None)
        found = [by_key[task, split] for split in splits]
    else:
        if missing := [split for split in splits if not entry(task, split).exists()]:
            checkpoints = entry(task, missing[0]).with_suffix("")
            checkpoints.mkdir(parents=True, exist_ok=True)
            for key, figures in measured(missing, checkpoints).items():
                write_whole(entry(*key), json.dumps(figures).encode())
            shutil.rmtree(checkpoints, ignore_errors=True)
        found = [json.loads(entry(task, split).read_text()) for split in splits]
    return dict(zip(group, map(list, zip(*found, strict=True)), strict=True))
