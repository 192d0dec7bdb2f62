"""Compiles about 120,000 and 1.2 million rows of Russian, and times the archives' use.

    python benchmarks/scale.py

The rows come from OpenCorpora, so this needs `pip install pymorphy3 pymorphy3-dicts-ru`.
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import command, row, seconds

from fst_analogy import Morphology

# In a child, so that this process stays small: a child's peak memory starts from its parent's.
WRITE_TABLES = """
import sys, zlib, pymorphy3
d = pymorphy3.MorphAnalyzer().dictionary
names = {"NOUN": "N", "ADJF": "ADJ", "ADJS": "ADJ;SHORT", "VERB": "V", "INFN": "V;NFIN"}
tags = {}
small, large = (open(path, "w", encoding="utf-8") for path in sys.argv[1:])
for form, (paradigm, index) in d.words.iteritems():
    if (paradigm, index) not in tags:
        t = d.build_tag_info(paradigm, index)
        gender = t.POS != "NOUN" and t.gender
        kept = names.get(t.POS), t.mood, t.tense, t.person, t.case, gender, t.number
        tags[paradigm, index] = kept[0] and ";".join(str(x).upper() for x in kept if x)
    if tags[paradigm, index]:
        lemma = d.build_normal_form(paradigm, index, form)
        draw = zlib.crc32(lemma.encode()) % 1000
        for file, share in (small, 43), (large, 430):
            if draw < share:
                print(lemma, form, tags[paradigm, index], sep="\\t", file=file)
"""


def use(table, archive):
    with table.open(encoding="utf-8") as file:
        rows = [line.rstrip("\n").split("\t") for line in file]
    queries = [(lemma, tags) for lemma, _, tags in random.Random(0).sample(rows, 5000)]
    start = time.perf_counter()
    inflect = Morphology.load(archive).inflect
    inflect(*queries[0])
    load = time.perf_counter() - start
    return (
        len(rows),
        load,
        seconds(lambda: [inflect(*query) for query in queries], 9) / len(queries),
    )


def main():
    with tempfile.TemporaryDirectory() as folder:
        tables = [Path(folder, name) for name in ("small", "large")]
        subprocess.run([sys.executable, "-c", WRITE_TABLES, *tables], check=True)
        costs = []
        for table in tables:
            far = table.with_suffix(".far")
            costs.append(
                (
                    *command("compile", "-q", table, "-o", far),
                    *command("inflect", far, "а", "V;NFIN"),
                )
            )
        row(
            "Rows",
            "Compile",
            "Peak memory",
            "Archive",
            "Load",
            "Cold command",
            "Its memory",
            "Known lookup",
        )
        row(*["---"] * 8)
        for table, (cpu, peak, cold, resident) in zip(tables, costs, strict=True):
            count, load, lookup = use(table, table.with_suffix(".far"))
            size = table.with_suffix(".far").stat().st_size / 1e6
            compiled = f"{count:,}", f"{cpu:.0f} s", f"{peak:.0f} MB", f"{size:.0f} MB"
            row(
                *compiled,
                f"{load:.2f} s",
                f"{cold:.2f} s",
                f"{resident:.0f} MB",
                f"{1e6 * lookup:.1f} µs",
            )


if __name__ == "__main__":
    main()
