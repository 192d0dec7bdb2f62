"""Scores answers as Fam's thesis does: by accuracy, Levenshtein distance, and overlap of tags."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean
from typing import Protocol

from rapidfuzz.distance import Levenshtein

from fst_analogy.errors import InputError
from fst_analogy.records import Reading, Triple
from fst_analogy.tags.glosses import categories
from fst_analogy.tags.sets import parse_tags

METRICS = {
    "inflect": ("accuracy", "levenshtein"),
    "analyze": ("accuracy", "levenshtein", "precision", "recall", "f1"),
}
TASKS = tuple(METRICS)


class System(Protocol):
    def inflect_batch(self, queries: list[tuple[str, str]], /) -> list[str | None]: ...

    def analyze_batch(self, forms: list[str], n: int, /) -> list[list[Reading]]: ...


def check_task(task: str) -> None:
    if task not in TASKS:
        raise InputError(f"unknown task {task!r}; choose {' or '.join(TASKS)}")


def evaluate(system: System, gold: Sequence[Triple], task: str) -> dict[str, float]:
    """Scores a system with one question for each gold row. A missing answer counts as empty."""
    check_task(task)
    if not gold:
        raise InputError("there is no gold form to compare with")
    if task == "inflect":
        return score_forms(system.inflect_batch([(row.lemma, row.tags) for row in gold]), gold)
    found = system.analyze_batch([row.form for row in gold], 1)
    return score_analyses([readings[0] if readings else None for readings in found], gold)


def score_forms(forms: Sequence[str | None], gold: Sequence[Triple]) -> dict[str, float]:
    """Any form that the gold rows list for a cell is right."""
    variants: dict[tuple[str, str], list[str]] = defaultdict(list)
    for lemma, form, tags in gold:
        variants[lemma, tags].append(form)
    return _string_scores(
        [
            min(_distance(form or "", right) for right in variants[row.lemma, row.tags])
            for form, row in zip(forms, gold, strict=True)
        ]
    )


def score_analyses(readings: Sequence[Reading | None], gold: Sequence[Triple]) -> dict[str, float]:
    """Compares lemmas as strings and tags as sets. Precision, recall and F1 are means over rows."""
    distances, overlaps = [], []
    for reading, row in zip(readings, gold, strict=True):
        distances.append(_distance(reading.lemma if reading else "", row.lemma))
        overlaps.append(_overlap(reading.tags, row.tags) if reading else (0.0, 0.0, 0.0))
    means = map(fmean, zip(*overlaps, strict=True))
    return _string_scores(distances) | dict(zip(("precision", "recall", "f1"), means, strict=True))


def _distance(a: str, b: str) -> int:
    same = unicodedata.normalize("NFC", a) == unicodedata.normalize("NFC", b)
    return 0 if same else Levenshtein.distance(a, b)


def _string_scores(distances: list[int]) -> dict[str, float]:
    return {"accuracy": 100 * distances.count(0) / len(distances), "levenshtein": fmean(distances)}


@lru_cache(maxsize=65536)
def _overlap(found: str, wanted: str) -> tuple[float, float, float]:
    ours, theirs = (set(categories(parse_tags(text))) for text in (found, wanted))
    shared = len(ours & theirs)
    return shared / len(ours), shared / len(theirs), 2 * shared / (len(ours) + len(theirs))
