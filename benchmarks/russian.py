"""Compiles all of pymorphy3's Russian dictionary, from OpenCorpora, and races pymorphy3 on it.

    python benchmarks/russian.py FOLDER

Needs `pip install pymorphy3[fast] pymorphy3-dicts-ru`. The table and the archives are kept in
FOLDER; delete them to compile again.
"""

import json
import random
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

from common import command, row

# Each runs in a new process, and prints its first answer's delay, its memory and its speeds.
RACE = """
import sys, time
start = time.perf_counter()
{}
analyze("стали")
first = time.perf_counter() - start
import json
figures = []
for words in json.load(sys.stdin):
    times = []
    for _ in range(3):
        start = time.process_time()
        for word in words:
            analyze(word)
        times.append(1e6 * (time.process_time() - start) / len(words))
    figures.append(min(times))
memory = dict(line.split()[:2] for line in open("/proc/self/status") if line.startswith("Vm"))
print(json.dumps([first, int(memory["VmRSS:"]) / 1e3, int(memory["VmHWM:"]) / 1e3, *figures]))
"""
OURS = "from fst_analogy import Morphology; analyze = Morphology.load(sys.argv[1]).analyze"
THEIRS = "import pymorphy3; analyze = pymorphy3.MorphAnalyzer().parse"
PLAIN = f"sys.modules['dawg'] = None; {THEIRS}"
"""As `pip install pymorphy3` gives it, without its optional C extension."""
NAMES = "First answer, s", "Resident memory, MB", "Its peak, MB"
SPEEDS = "Known word, µs", "With a capital, µs", "Unknown, µs"


def write_table(path):
    import pymorphy3

    dictionary, tag_sets = pymorphy3.MorphAnalyzer().dictionary, {}
    with path.open("w", encoding="utf-8") as file:
        file.write("lemma\tform\ttags\n")
        for form, slot in dictionary.words.iteritems():
            if slot not in tag_sets:
                tags = str(dictionary.build_tag_info(*slot))
                tag_sets[slot] = tags.replace(" ", ";").replace(",", ";")
            file.write(f"{dictionary.build_normal_form(*slot, form)}\t{form}\t{tag_sets[slot]}\n")


def queries(table):
    """Random forms, also with a capital; and non-words that differ from them in two letters."""
    import pymorphy3

    choice, knows = random.Random(0), pymorphy3.MorphAnalyzer().word_is_known
    with table.open(encoding="utf-8") as file:
        known = [line.split("\t")[1] for line in file if choice.random() < 0.001]
    choice.shuffle(known)
    changed = (w[0] + choice.choice("аоуи") + choice.choice("бвгдж") + w[3:] for w in known)
    unknown = [word for word in changed if len(word) > 5 and not knows(word)]
    return known, [word.capitalize() for word in known], unknown


def race(systems, words):
    """Each system's best figures. They take turns, so that a busy moment harms none alone."""
    runs = defaultdict(list)
    for setup, path in systems * 5:
        argv = [sys.executable, "-P", "-c", RACE.format(setup), path]
        output = subprocess.check_output(argv, input=json.dumps(words), text=True)
        runs[setup, path].append(json.loads(output))
    return [map(min, *own) for own in runs.values()]


def main():
    import pymorphy3_dicts_ru

    table, whole, half = (Path(sys.argv[1], n) for n in ("ru.tsv", "ru.far", "analyser.far"))
    if not table.exists():
        write_table(table)
    if not whole.exists():
        start = time.perf_counter()
        cpu, peak = command("compile", table, "-o", whole)
        wall, size = time.perf_counter() - start, whole.stat().st_size / 1e6
        print(f"Compiled in {wall:.0f} s, {cpu:.0f} s of CPU and {peak:,.0f} MB, to {size:.0f} MB")
    image = half.with_suffix(".fsta")
    for kind, path in ("far", half), ("lookup", image):
        command("export", whole, "--to", kind, "--fst", "ANALYZE", "-o", path)
    words, data = queries(table), Path(pymorphy3_dicts_ru.get_path()).iterdir()
    sizes = image.stat().st_size, half.stat().st_size, *[sum(p.stat().st_size for p in data)] * 2
    runs = race([(OURS, image), (OURS, half), (PLAIN, ""), (THEIRS, "")], words)
    row("", "Our image", "Our archive", "pymorphy3", "With its C extension", "Ratios")
    row(*["---"] * 6)
    for name, *figures in [
        ("On disk, MB", *(s / 1e6 for s in sizes)),
        *zip(NAMES + SPEEDS, *runs, strict=True),
    ]:
        row(
            name,
            *(f"{figure:.3g}" for figure in figures),
            "; ".join(f"{theirs / figures[0]:.1f}×" for theirs in figures[2:]),
        )


if __name__ == "__main__":
    main()
