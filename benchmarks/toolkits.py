"""Times lookups beside HFST, foma and lttoolbox, on exports of the same archive and the same words.

    python benchmarks/toolkits.py SIGMORPHON2018 [LANGUAGE ...]

Needs Debian's hfst, foma and lttoolbox-dev, and the `hfst` package from PyPI.
"""

import itertools
import json
import random
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

from common import arguments, row, seconds

from fst_analogy import LeftOutWarning, Morphology
from fst_analogy.formats.triples import read_table
from fst_analogy.interop import export

PIPED_WORDS = 200_000

# HFST hangs in a process that has Pynini.
HFST_CALLS = """
import json, sys, time, hfst
lookup = hfst.HfstInputStream(sys.argv[1]).read().lookup
for queries in json.load(sys.stdin):
    start = time.process_time()
    for query in queries:
        lookup(query)
    print((time.process_time() - start) / len(queries))
"""


def calls(morphology, folder, groups):
    inflect, analyze = morphology.inflect, morphology.analyze
    for key in "INFLECT", "ANALYZE":
        spell = (
            (lambda r: morphology.spell(r.lemma, r.tags)) if key == "INFLECT" else lambda r: r.form
        )
        queries = json.dumps([[spell(r) for r in rows] for rows in groups.values()])
        command = [sys.executable, "-c", HFST_CALLS, folder / f"{key}.hfst"]
        peer = subprocess.run(command, input=queries, capture_output=True, text=True, check=True)
        for (kind, rows), theirs in zip(
            groups.items(), map(float, peer.stdout.split()), strict=True
        ):
            if key == "INFLECT":
                ours = seconds(lambda rows=rows: [inflect(x, t) for x, _, t in rows], 5)
            else:
                ours = seconds(lambda rows=rows: [analyze(x) for _, x, _ in rows], 5)
            report(
                f"`{key.lower()}` call, {kind} lemma", ours / len(rows), "`hfst` package", theirs
            )


def piped(command, words, folder):
    """Seconds a word, start-up and loading included."""
    (folder / "words").write_text("".join(f"{word}\n" for word in words), encoding="utf-8")
    with (folder / "words").open() as stdin:
        start = time.perf_counter()
        subprocess.run(command, stdin=stdin, stdout=subprocess.DEVNULL, cwd=folder, check=True)
    return (time.perf_counter() - start) / len(words)


def pipes(folder, groups):
    ours = [sys.executable, "-P", "-m", "fst_analogy", "analyze", "ours.fsta", "--format"]
    forms = {kind: [r.form for r in rows if r.form.isalpha()] for kind, rows in groups.items()}
    mixed = forms["known"] + forms["unknown"]
    for name, peer, form, words, count in [
        ("mixed", ["hfst-optimized-lookup", "ANALYZE.hfst"], "hfst", mixed, PIPED_WORDS // 4),
        ("mixed", ["lt-proc", "ANALYZE.lttoolbox"], "apertium", mixed, PIPED_WORDS // 4),
        # foma's export has no guesser.
        ("known", ["flookup", "ANALYZE.foma"], "hfst", forms["known"], 5 * PIPED_WORDS),
    ]:
        words = list(itertools.islice(itertools.cycle(words), count))
        turns = [[piped(argv, words, folder) for argv in ([*ours, form], peer)] for _ in range(3)]
        times = list(map(min, *turns))
        report(f"Pipe of {count:,} {name} words", times[0], f"`{peer[0]}`", times[1])


def report(what, ours, peer, theirs):
    row(what, f"{1e6 * ours:.1f}", peer, f"{1e6 * theirs:.1f}", f"{theirs / ours:.1f}×")


def main():
    args = arguments(__doc__, ["spanish"])
    warnings.simplefilter("ignore", LeftOutWarning)
    for language in args.languages:
        train = read_table(args.data / f"{language}-train-medium").triples
        more = read_table(args.data / f"{language}-train-high").triples
        lemmas, columns = {r.lemma for r in train}, {r.tags for r in train}
        groups = {
            kind: random.Random(0).sample(
                [r for r in more if r.tags in columns and (r.lemma in lemmas) == known], 1000
            )
            for kind, known in (("known", True), ("unknown", False))
        }
        morphology = Morphology.learn(train)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            export(morphology, "lookup", folder / "ours.fsta", "ANALYZE")
            export(morphology, "hfst", folder / "INFLECT.hfst")
            for target in "hfst", "foma", "lttoolbox":
                export(morphology, target, folder / f"ANALYZE.{target}", "ANALYZE")
            row(language.title(), "Ours, µs", "Peer", "Peer, µs", "Ratio")
            row(*["---"] * 5)
            calls(morphology, folder, groups)
            pipes(folder, groups)


if __name__ == "__main__":
    main()
