"""Measures clusters, grids and the solver, beside the figures of Fam and Lepage's `nlg` 3.3.0.

    python benchmarks/grids.py WORDS [soundness coverage speed solving zulu]

`nlg` is not on PyPI, so its figures are quoted, from one core of the same kind of machine.
Analogies are checked by tests/definition.py, which shares no code with the package.
"""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from common import command, row, seconds

from fst_analogy import LimitError, build_grids, find_clusters, solve, solve_batch
from fst_analogy.formats.text.words import read_words

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import definition


def words(data, language, count=None):
    return read_words(data / f"{language}.txt")[:count]


def speed(data):
    """Whole commands: start-up, reading and printing included."""
    with tempfile.TemporaryDirectory() as folder:

        def cluster(language, count):
            path = Path(folder, language)
            path.write_text("\n".join(words(data, language, count)), encoding="utf-8")
            with Path(folder, "clusters").open("w") as output:
                return command("clusters", path, "--min-size", 3, "--format", "nlg", output=output)

        for count, theirs in (4000, 15), (8000, 100):
            cpu, memory = cluster("indonesian", count)
            ours = f"{cpu:.1f} s ({theirs / cpu:.0f}× less), {memory:.0f} MB"
            row(f"Clusters, Indonesian, {count:,} words", ours, f"{theirs} s")
        cluster("latvian", 4000)
        cpu, _ = command("grids", Path(folder, "clusters"), "--format", "nlg")
        row(
            "Grids from clusters, Latvian, 4,000 words",
            f"{cpu:.1f} s ({203 / cpu:.0f}× less)",
            "203 s",
        )


def zulu(data):
    cpu, memory = command("grids", data / "zulu.txt", "--min-size", 3, "--format", "nlg")
    row("Clusters and grids, all Zulu words", f"{cpu / 60:.1f} min, {memory:.0f} MB", "")


def soundness(data):
    for language in "indonesian", "latvian", "zulu":
        grids = build_grids(find_clusters(words(data, language, 2000), min_size=3))
        verdicts = [definition.holds(*t) for g in grids for t in definition.rectangles(g.rows())]
        ours = f"{verdicts.count(False)} of {len(verdicts):,}"
        row(f"False rectangles, {language.title()}, 2,000 words", ours, "3% to 26%")


def coverage(data):
    for language, theirs in ("indonesian", "96.1%"), ("latvian", "99.8%"):
        some = words(data, language, 1000)
        true = definition.all_analogies(some)
        found = len(true & definition.in_clusters(find_clusters(some)))
        ours = f"{found / len(true):.2%} of {len(true):,}"
        row(f"Analogies in a cluster, {language.title()}, 1,000 words", ours, theirs)


def solving(data):
    """Two random pairs of a random cluster make each equation."""
    for language, theirs in ("indonesian", "27%"), ("latvian", "87%"):
        clusters, rng = find_clusters(words(data, language, 4000), min_size=3), random.Random(0)
        drawn = [rng.sample(clusters[rng.randrange(len(clusters))], 2) for _ in range(50_000)]
        equations = [(a, b, c) for (a, b), (c, _) in drawn]
        fourth = [d for _, (_, d) in drawn]
        found = sum(produces(*terms, d) for terms, d in zip(equations[:2000], fourth, strict=False))
        row(f"Fourth word among the solutions, {language.title()}", f"{found / 2000:.1%}", theirs)
        best = solve_batch(equations)
        first = [e for e, x, d in zip(equations, best, fourth, strict=True) if x == d]
        for name, some in ("all equations", equations), ("those it ranks first", first):
            rate = len(some) / seconds(lambda some=some: solve_batch(some), 5) / 1e6
            what = f"Bulk solving, {language.title()}, {name} ({len(some) / len(drawn):.0%})"
            row(what, f"{rate:.2f} million a second", "0.6 to 1.0")


def produces(a, b, c, d):
    try:
        return d in dict(solve(a, b, c, max_steps=10**9))
    except LimitError:
        return False


PARTS = {part.__name__: part for part in (speed, zulu, soundness, coverage, solving)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of word lists")
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    args = parser.parse_args()
    row("What", "Ours", "`nlg`")
    row(*["---"] * 3)
    for part in args.parts:
        PARTS[part](args.data)


if __name__ == "__main__":
    main()
