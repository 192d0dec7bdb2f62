"""Counts an archive's errors by kind, and checks whether its probabilities match its accuracy.

The tables hold totals and not shares, so that those of several runs can be added.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from fst_analogy.errors import InputError
from fst_analogy.evaluation.model import Model
from fst_analogy.records import Reading, Triple
from fst_analogy.tags.sets import parse_tags

Counts = dict[str, dict[str, float]]

_BANDS = (0.95, 0.85, 0.7, 0.5, 0.25, 0.0)
"""The lower bounds of the bands of probability into which `calibration` groups the answers."""


def analyse_errors(
    morphology: Model, train: Sequence[Triple], gold: Sequence[Triple], task: str
) -> dict[str, Any]:
    """Returns `breakdown`, `calibration` and `top3` for an archive's answers to the gold rows.

    `breakdown` counts right and wrong answers by whether training had the lemma and the tag set. A
    wrong answer counts as `outranked` if the right one is among the archive's other answers or, in
    inflection, among the grid's candidates. Otherwise it counts as `never_proposed`.

    `calibration` has, for each band of stated probability, the number of answers, how many of them
    are expected to be right, and how many are. `top3` is the percentage of questions whose right
    answer is among the first three.
    """
    lemmas = {row.lemma for row in train}
    columns = {_members(text) for text in {row.tags for row in train}}
    variants: dict[tuple[str, str], set[str]] = defaultdict(set)
    for lemma, form, tags in gold:
        variants[lemma, tags].add(form)
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    bands: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    top3 = 0
    # Rows are sorted by tags so that `candidates` can reuse the donors it gathers for a column.
    for row in sorted(gold, key=lambda row: row.tags):
        readings = _readings(morphology, row, task)
        if task == "inflect":
            right = variants[row.lemma, row.tags]
            hits = [reading.form in right for reading in readings]
            whole = hits[:1] == [True]
            proposed = any(hits) or (bool(readings) and _is_candidate(morphology, row, right))
        else:
            hits = [lemma == row.lemma for lemma in dict.fromkeys(r.lemma for r in readings)]
            whole = hits[:1] == [True] and _members(readings[0].tags) == _members(row.tags)
            proposed = any(hits)
        top3 += any(hits[:3])
        lemma_kind = "known" if row.lemma in lemmas else "unknown"
        tags_kind = "seen" if _members(row.tags) in columns else "unseen"
        verdict = "right" if hits[:1] == [True] else "outranked" if proposed else "never_proposed"
        kinds[f"{lemma_kind} lemma, {tags_kind} tags"].update(("questions", verdict))
        if readings:
            probability = math.exp(-readings[0].cost)
            band = bands[f"{next(low for low in _BANDS if probability >= low):.2f}"]
            band["answers"] += 1
            band["expected"] += probability
            band["right"] += whole
    return {
        "top3": 100 * top3 / len(gold),
        "breakdown": pool([kinds]),
        "calibration": pool([bands]),
    }


def pool(tables: Iterable[Any]) -> Counts:
    """Adds tables of counts, cell by cell."""
    total: Counts = defaultdict(dict)
    for table in tables:
        for name, counts in table.items():
            for key, count in counts.items():
                total[name][key] = total[name].get(key, 0) + count
    return dict(sorted(total.items()))


def _members(tags: str) -> tuple[str, ...]:
    return tuple(sorted(parse_tags(tags)))


def _readings(morphology: Model, row: Triple, task: str) -> list[Reading]:
    try:
        if task == "inflect":
            return morphology.inflections(row.lemma, row.tags, 10)
        return morphology.analyze(row.form, 30)
    except InputError:
        return []


def _is_candidate(morphology: Model, row: Triple, right: set[str]) -> bool:
    return any(reading.form in right for reading in morphology.candidates(row.lemma, row.tags))
