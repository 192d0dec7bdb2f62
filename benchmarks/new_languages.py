"""Inflection on SIGMORPHON 2020's languages, which the ranker was never fitted on.

    python benchmarks/new_languages.py SIGMORPHON2020 [--split dev]

As in that task, a row is right only with its own form. Some rows ask for another variant of a cell
that training has, which an attested form always outranks; the second figure leaves these out.
"""

import argparse
import csv
import tempfile
from pathlib import Path
from statistics import fmean

from common import row
from joblib import Parallel, delayed

from fst_analogy import Morphology
from fst_analogy.evaluation.datasets import find_runs
from fst_analogy.formats.triples import read_table


def accuracies(run, split):
    train, gold = (read_table(path).triples for path in (run.train, run.split(split)))
    with tempfile.TemporaryDirectory() as folder:
        Morphology.learn(train).save(path := Path(folder, "language.far"))
        morphology = Morphology.load(path, unknown_tags="ignore")
    cells, rows = {(r.lemma, r.tags) for r in train}, set(train)
    forms = morphology.inflect_batch([(r.lemma, r.tags) for r in gold])
    right = [(r, form == r.form) for r, form in zip(gold, forms, strict=True)]
    fair = [x for r, x in right if r in rows or (r.lemma, r.tags) not in cells]
    return [100 * fmean(x for _, x in right), 100 * fmean(fair)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    args = parser.parse_args()
    header, *lines = csv.reader((args.data / "published.tsv").read_text().splitlines(), "excel-tab")
    published = {name: list(map(float, figures)) for name, *figures in lines}
    runs = find_runs(args.data)
    table = Parallel(-1)(delayed(accuracies)(run, args.split) for run in runs)
    row("Language", "Ours", "Without variants", *(header[1:] if args.split == "test" else ()))
    row(*["---"] * (3 + 3 * (args.split == "test")))
    for run, figures in zip(runs, table, strict=True):
        figures += published[run.language] * (args.split == "test")
        row(run.language, *(f"{x:.1f}" for x in figures))
    row("Mean", *(f"{fmean(column):.1f}" for column in zip(*table, strict=True)))


if __name__ == "__main__":
    main()
