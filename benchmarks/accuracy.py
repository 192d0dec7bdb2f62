"""Prints the per-language table of docs/results.md.

python benchmarks/accuracy.py SIGMORPHON2018 [--cache FOLDER]
"""

import argparse
from collections import defaultdict
from pathlib import Path

from common import row
from platformdirs import user_cache_path

from fst_analogy import Morphology
from fst_analogy.evaluation.datasets import SIZES

COLUMNS = [("inflect", "accuracy", ".1f"), ("analyze", "accuracy", ".1f"), ("analyze", "f1", ".2f")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", default=user_cache_path("fst-analogy") / "benchmark")
    args = parser.parse_args()
    runs = defaultdict(dict)
    for task in "inflect", "analyze":
        for run in Morphology.benchmark(args.data, task=task, cache=args.cache)["languages"]:
            runs[run["language"]][task, run["size"]] = run
    row("Language", "Inflection", "Lemma", "Tag F1")
    row(*["---"] * 4)
    for language, found in sorted(runs.items()):
        cells = [
            " / ".join(
                format(found[task, s][key], form) if (task, s) in found else "–" for s in SIZES
            )
            for task, key, form in COLUMNS
        ]
        row(language, *cells)


if __name__ == "__main__":
    main()
