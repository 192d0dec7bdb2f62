"""Finds the runs in a folder laid out like SIGMORPHON 2018's or 2023's."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from fst_analogy.errors import InputError

SIZES = ("low", "medium", "high")


class Run(NamedTuple):
    """One language at one training size."""

    language: str
    size: str
    train: Path

    def split(self, name: str) -> Path:
        if self.train.suffix == ".trn":
            return self.train.with_suffix(".tst" if name == "test" else ".dev")
        return self.train.with_name(f"{self.language}-{name}")


def largest_runs(runs: Iterable[Run]) -> list[Run]:
    """Each language's largest training file."""
    return list({run.language: run for run in sorted(runs, key=_size)}.values())


def _size(run: Run) -> int:
    return SIZES.index(run.size)


def find_runs(
    folder: Path, sizes: Collection[str] = (), languages: Collection[str] = ()
) -> list[Run]:
    """Finds a run for each `LANGUAGE-train-SIZE` file, and one of size high for `LANGUAGE.trn`."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    runs = [
        Run(path.name.removesuffix(f"-train-{size}"), size, path)
        for size in SIZES
        for path in sorted(folder.glob(f"*-train-{size}"))
    ]
    runs += [Run(path.stem, "high", path) for path in sorted(folder.glob("*.trn"))]
    if unknown := set(languages) - {run.language for run in runs}:
        raise InputError(f"{folder} has no training file for {', '.join(sorted(unknown))}")
    runs = [
        run
        for run in runs
        if run.size in (sizes or SIZES) and (not languages or run.language in languages)
    ]
    if not runs:
        names = " or ".join(f"LANGUAGE-train-{size}" for size in sizes or SIZES)
        raise InputError(f"{folder} has no file named {names}")
    return runs
