"""Fits the ranker on a folder of languages. It reads training and dev files only."""

import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np
from joblib import Parallel, delayed

from fst_analogy.errors import InputError
from fst_analogy.evaluation.datasets import Run, find_runs
from fst_analogy.evaluation.training import train
from fst_analogy.extras import import_extra
from fst_analogy.filling import ranker
from fst_analogy.filling.arrays import Reals
from fst_analogy.filling.budget import cells_to_fill
from fst_analogy.filling.cells import positions
from fst_analogy.filling.filler import PASSES, Filler
from fst_analogy.filling.layout import lay_out, nearest_part
from fst_analogy.filling.ranker import Example
from fst_analogy.formats.triples import read_table
from fst_analogy.records import Progress, silent
from fst_analogy.tags.sets import TagSet, parse_tags, part_of_speech

_CELLS = 1200
"""Each run gives at most this many cells as training examples."""
_UNKNOWN_LEMMAS = 50
"""At most this many lemmas that the training file lacks are added to a run's grid."""
_FILLED = 30_000
"""If a grid has more cells to fill than this, only the rows that hold an example are filled."""


class Lesson:
    """One run's grid, and a sample of its empty cells whose right forms are known.

    The right forms come from the language's dev file and its other training files.
    """

    def __init__(self, run: Run) -> None:
        self.language = run.language
        train = read_table(run.train).triples
        others = [other.train for other in find_runs(run.train.parent, (), [run.language])]
        gold: dict[tuple[str, str], set[str]] = defaultdict(set)
        for lemma, form, text in read_table(run.split("dev"), *others).triples:
            gold[lemma, text].add(form)
        for lemma, _, text in train:
            gold.pop((lemma, text), None)
        questions = sorted(gold)
        random.Random(0).shuffle(questions)
        parsed = {text: parse_tags(text) for _, text in questions}

        # Add a few lemmas with no attested form. The ranker meets such rows when a user gives
        # --lemmas, or asks `candidates` about an unknown lemma.
        known = {triple.lemma for triple in train}
        parts = {part_of_speech(parse_tags(text)) for text in {triple.tags for triple in train}}
        named = ((lemma, part_of_speech(parsed[text])) for lemma, text in questions)
        unknown = [(lemma, part) for lemma, part in named if lemma not in known and part in parts]
        grid = lay_out(train, unknown[:_UNKNOWN_LEMMAS])

        inventory = {tag for tags in grid.columns for tag in tags}
        columns = {part.name: part.columns for part in grid.parts}
        rows = {
            (part.name, lemma): (number, row)
            for number, (part, span, _) in enumerate(grid.spans())
            for row, lemma in zip(span, part.lemmas, strict=True)
        }
        home = {tags: part.name for part in grid.parts for tags in part.columns}
        self._cells: list[tuple[TagSet, int, int, set[str]]] = []
        for lemma, text in questions:
            tags = parsed[text]
            if len(self._cells) < _CELLS and inventory.issuperset(tags):
                if tags not in home:
                    home[tags] = nearest_part(tags, columns)
                if place := rows.get((home[tags], lemma)):
                    self._cells.append((tags, *place, gold[lemma, text]))
        self._cells.sort(key=lambda cell: cell[:3])
        if len(cells := cells_to_fill(grid)) > _FILLED:
            cells = cells[np.isin(positions(cells)[0], [cell[2] for cell in self._cells])]
        self.filler = Filler(grid, cells, np.zeros((PASSES, ranker.SIZE)))

    def examples(self, fitted: Sequence[Reals]) -> list[Example]:
        """Returns the training examples for the next pass.

        `fitted` has the weights of the passes so far. The grid is first filled with the latest
        weights, so that the examples see the cells that this pass fills.
        """
        if fitted:
            self.filler.fill_once(len(fitted) - 1, fitted[-1])
        found = (
            self.filler.example(part, row, tags, right) for tags, part, row, right in self._cells
        )
        return [example for example in found if len(example.features)]


def fit_ranker(
    runs: Sequence[Run], folds: int = 0, jobs: int = -1, progress: Progress = silent
) -> ranker.Rankers:
    """Fits one set of weights on all the languages, and one set without each fold of languages.

    With folds, each grid is filled between passes by the weights that never saw its language, just
    as a user's language would be.
    """
    import_extra("optax", "fit")
    languages = sorted({run.language for run in runs})
    if folds == 1 or folds > len(languages):
        raise InputError(f"cannot part {len(languages)} languages into {folds} folds")
    held_out = {name: 1 + number % folds for number, name in enumerate(languages) if folds}
    lessons = []
    for run in runs:
        lessons.append(Lesson(run))
        progress("Reading", len(lessons), len(runs))
    fitted: list[list[Reals]] = [[] for _ in range(1 + folds)]
    own = [held_out.get(lesson.language, 0) for lesson in lessons]
    for number in range(1, PASSES + 1):
        examples: list[list[Example]] = []
        threads = Parallel(jobs, prefer="threads", return_as="generator")
        asked = zip(lessons, own, strict=True)
        for found in threads(delayed(lesson.examples)(fitted[fold]) for lesson, fold in asked):
            examples.append(found)
            progress(f"Pass {number}", len(examples), len(lessons))
        for fold, weights in enumerate(fitted):
            others = (
                found for found, its in zip(examples, own, strict=True) if not 0 < fold == its
            )
            weights.append(train(list(chain(*others))))
    return ranker.Rankers(np.array(fitted), held_out)
