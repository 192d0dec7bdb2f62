"""Compiles tables with this version and with an earlier release, and times each archive.

    python benchmarks/release.py [--release PYTHON] TABLE ...

PYTHON is an interpreter that has the release installed. A table may be a treebank.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from common import row

# Both versions run this, on every 50th row of the table.
TIMING = """
import json, sys, time, pynini
from fst_analogy import Morphology, labels
from fst_analogy.formats.triples import read_table
def micros(call, queries, repeats):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        for query in queries:
            call(*query)
        times.append(1e6 * (time.process_time() - start) / len(queries))
    return min(times)
morphology, rows = Morphology.load(sys.argv[1]), read_table(sys.argv[2]).triples[::50][:200]
found = [micros(morphology.inflect, [(r.lemma, r.tags) for r in rows], 20)]
found.append(micros(morphology.analyze, [(r.form,) for r in rows], 20))
inputs = [morphology.spell(r.lemma, r.tags) for r in rows], [labels.escape(r.form) for r in rows]
for key, texts in zip(("INFLECT", "ANALYZE"), inputs):
    fst, queries = morphology.fst(key), [(pynini.escape(text),) for text in texts]
    found.append(micros(lambda text: pynini.shortestpath(text @ fst), queries, 2))
print(json.dumps(found))
"""
HEADINGS = "Compile, CPU s", "Archive, MB", "`inflect`, µs", "`analyze`, µs"
STOCK = "Pynini on `INFLECT`, µs", "On `ANALYZE`, µs"
FORMATS = ".1f", ".1f", ".1f", ".1f", ",.0f", ",.0f"


def cpu_seconds():
    times = os.times()
    return times.children_user + times.children_system


def measure(python, table, archive):
    archive.unlink(missing_ok=True)
    before = cpu_seconds()
    command = ["-m", "fst_analogy", "compile", "-q", table, "-o", archive]
    subprocess.run([python, "-P", *command], check=True)
    seconds = cpu_seconds() - before
    timings = subprocess.check_output([python, "-P", "-c", TIMING, archive, table])
    return seconds, archive.stat().st_size / 1e6, *json.loads(timings)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, nargs="+")
    parser.add_argument("--release")
    args = parser.parse_args()
    row("Table", *HEADINGS, *STOCK)
    row(*["---"] * 7)
    for path in args.tables:
        with tempfile.TemporaryDirectory() as name:
            archive = Path(name, "language.far")
            runs = [measure(p, path, archive) for p in (args.release, sys.executable) if p]
        figures = zip(FORMATS, *runs, strict=True)
        row(path.name, *(" → ".join(format(x, form) for x in both) for form, *both in figures))


if __name__ == "__main__":
    main()
