"""Compiles about 120,000 and 1.2 million rows of Russian, and times the archives' use.

    python benchmarks/scale.py

The rows come from OpenCorpora, so this needs `pip install pymorphy3 pymorphy3-dicts-ru`.
"""

import multiprocessing
import random
import tempfile
import time
import zlib
from pathlib import Path

from common import command, row, seconds

from fst_analogy import Morphology

PARTS = {"NOUN": "N", "ADJF": "ADJ", "ADJS": "ADJ;SHORT", "VERB": "V", "INFN": "V;NFIN"}
SHARES = 39, 390
"""Of every thousand lemmas, in each table."""


def write_tables(paths):
    import pymorphy3

    dictionary, tag_sets = pymorphy3.MorphAnalyzer().dictionary, {}
    lines = [[] for _ in paths]
    for form, slot in dictionary.words.iteritems():
        if slot not in tag_sets:
            t = dictionary.build_tag_info(*slot)
            gender = t.POS != "NOUN" and t.gender
            kept = PARTS.get(t.POS), t.mood, t.tense, t.person, t.case, gender, t.number
            tag_sets[slot] = kept[0] and ";".join(str(tag).upper() for tag in kept if tag)
        if tag_sets[slot]:
            lemma = dictionary.build_normal_form(*slot, form)
            for table, share in zip(lines, SHARES, strict=True):
                if zlib.crc32(lemma.encode()) % 1000 < share:
                    table.append(f"{lemma}\t{form}\t{tag_sets[slot]}\n")
    for path, table in zip(paths, lines, strict=True):
        path.write_text("".join(table), "utf-8")


def use(table, archive):
    """Rows; seconds to the first answer; and seconds for a known lemma, ours and a dict's."""
    rows = [line.split("\t") for line in table.read_text("utf-8").splitlines()]
    forms = {(lemma, tags): form for lemma, form, tags in rows}
    queries = random.Random(0).sample(sorted(forms), 20_000)
    start = time.perf_counter()
    inflect = Morphology.load(archive).inflect
    inflect(*queries[0])
    load = time.perf_counter() - start
    ours = seconds(lambda: [inflect(lemma, tags) for lemma, tags in queries], 15)
    peer = seconds(lambda: [forms[lemma, tags] for lemma, tags in queries], 15)
    return len(rows), load, ours / len(queries), peer / len(queries)


def main():
    with tempfile.TemporaryDirectory() as folder:
        tables = [Path(folder, name) for name in ("small", "large")]
        # In a child, so that this process stays small: a child's peak memory starts from it.
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            pool.apply(write_tables, [tables])
        figures = []
        for table in tables:
            far = table.with_suffix(".far")
            compiled = command("compile", "-q", table, "-o", far)
            resident = command("inflect", far, "а", "V;NFIN")[1]
            figures.append([*compiled, far.stat().st_size / 1e6, resident])
        for table, found in zip(tables, figures, strict=True):
            count, load, ours, peer = use(table, table.with_suffix(".far"))
            found[:] = count, *found, load, 1e6 * ours, 1e6 * peer
    names = ["Rows", "Compile, s", "Its peak memory, MB", "Archive, MB"]
    names += ["Resident memory of `inflect`, MB", "Load and first answer, s"]
    names += ["Known lemma, µs", "The same in a `dict`, µs"]
    row("", "Small", "Large", "Ratio")
    row(*["---"] * 4)
    for name, small, large in zip(names, *figures, strict=True):
        form = ",.0f" if small > 5 else ".2f"
        row(name, format(small, form), format(large, form), f"{large / small:.1f}×")


if __name__ == "__main__":
    main()
